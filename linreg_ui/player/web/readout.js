/**
 * @import { Run, Scene, Vector } from "./types.js"
 */
import { format, mark, part, write } from "./dom.js";
import { excess, times } from "./track.js";

export const READOUT_MARKUP = `
  <div class="lp-readout" data-part="readout">
    <table>
      <thead><tr><td></td></tr></thead>
      <tbody>
        <tr class="lp-descent"><th scope="row">● Descent</th></tr>
        <tr class="lp-closed"><th scope="row">★ Closed form</th></tr>
      </tbody>
    </table>
    <p class="lp-verdict" data-part="verdict" aria-live="polite"></p>
    <ul class="lp-pins" data-part="pins" aria-label="Pinned runs"></ul>
  </div>`;

/** Both solvers' numbers in the data's own units, and the pinned runs. */
export class Readout {
  #columns = 0;
  #pins = "";

  /**
   * @param {HTMLElement} element
   * @param {((place: number) => void) | undefined} unpin
   */
  constructor(element, unpin) {
    this.element = element;
    this.unpin = unpin;
    this.rows = [...element.querySelectorAll("tr")];
  }

  /** @type {(row: number, texts: string[]) => void} */
  #fill(row, texts) {
    const line = this.rows[row];
    while (line.cells.length > texts.length + 1) line.deleteCell(-1);
    while (line.cells.length < texts.length + 1) line.append(document.createElement(row ? "td" : "th"));
    for (const [index, text] of texts.entries()) write(line.cells[index + 1], text);
  }

  /** @type {(values: Vector, mse: number, scene: Scene) => string[]} */
  #numbers(values, mse, scene) {
    // What is left of an exact fit's error is rounding, which would only puzzle.
    const error = mse < 1e-12 * scene.tolerance ? 0 : mse;
    return [
      ...Array.from(values.slice(0, this.#columns), (value, index) =>
        format(Math.abs(value) < scene.dust[index] ? 0 : value),
      ),
      format(error),
    ];
  }

  /** @type {(scene: Scene, hide: boolean, pinned: Run[]) => void} */
  show(scene, hide, pinned) {
    const room = this.element.clientWidth < 500 ? 2 : scene.names.every((name) => name.length < 10) ? 4 : 3;
    this.#columns = scene.names.length <= room ? scene.names.length : Math.min(room, 3);
    const names = scene.names.slice(0, this.#columns);
    this.#fill(0, [...names, "MSE"]);

    write(
      this.rows[0].cells[0],
      names.length < scene.names.length ? `first ${names.length} of ${scene.names.length}` : "",
    );
    this.#fill(
      2,
      this.#numbers(scene.best, scene.bestMse, scene).map((text) => (hide ? "?" : text)),
    );
    this.element.classList.toggle("lp-wide", names.length > 2);

    const labels = pinned.map((run) => `${run.name}${hide ? "" : `: ${run.outcome}`}`);
    if (labels.join() === this.#pins) return;
    this.#pins = labels.join();
    part(this.element, "pins").replaceChildren(
      ...pinned.map((run, place) => {
        const item = document.createElement("li");
        item.innerHTML = `<b style="color:var(--pin${place})"></b><span></span><button class="lp-tool lp-live">×</button>`;
        const [letter, words, button] = item.children;
        write(letter, run.letter ?? "");
        write(words, labels[place]);
        mark(button, "aria-label", `Unpin run ${run.letter}`);
        button.addEventListener("click", () => this.unpin?.(place));
        return item;
      }),
    );
  }

  /** @type {(scene: Scene, theta: Vector) => void} */
  follow(scene, theta) {
    this.#fill(1, this.#numbers(times(scene.toOriginal, theta), scene.mse.minimum + excess(scene.mse, theta), scene));
  }
}
