/**
 * @import { Place } from "./runs.js"
 * @import { Parts, Run, Scene, Vector } from "./types.js"
 */
import { mark, part, write, writeDefined } from "./dom.js";
import { onMap } from "./map-picture.js";
import { format, withoutRounding } from "./numbers.js";
import { evaluate, times } from "./runs.js";

export const READOUT_MARKUP = `
  <div class="lp-readout" data-part="readout">
    <table class="lp-numbers">
      <thead><tr><td></td></tr></thead>
      <tbody>
        <tr class="lp-descent"><th scope="row">● Descent</th></tr>
        <tr class="lp-closed"><th scope="row"></th></tr>
      </tbody>
    </table>
    <div class="lp-judgement" data-part="judgement">
      <p class="lp-verdict" data-part="verdict" aria-live="polite"></p>
      <button class="lp-tool lp-invite lp-live" data-part="advice" hidden></button>
    </div>
    <ul class="lp-pins" data-part="pins" aria-label="Pinned runs"></ul>
  </div>`;

/**
 * θ in the data's own units and its MSE, as the page writes them. What differs from the optimum, or from 0,
 * only by rounding is given their digits.
 * @type {(scene: Scene, theta: Vector) => {values: number[], mse: number, arrived: boolean}}
 */
export function shownNumbers(scene, theta) {
  const values = times(scene.toOriginal, theta).map((value, index) => {
    if (Math.abs(value - scene.best[index]) <= scene.sameWithin[index]) return scene.best[index];
    return Math.abs(value) < scene.zeroBelow.parameters[index] ? 0 : value;
  });
  const [arrived, mse] = [values.every((value, index) => value === scene.best[index]), evaluate(scene.mse, theta)];
  return { values, mse: arrived ? scene.bestMse : mse <= scene.zeroBelow.error ? 0 : mse, arrived };
}

/** Both solvers' numbers in the data's own units, and the pinned runs. */
export class Readout {
  /** @type {[number, number]} The parameters that there is room for, as a slice. */
  #columns = [0, 0];
  #onMap = false;
  #pins = "";

  /**
   * @param {HTMLElement} element
   * @param {(run: Run) => void} unpin
   */
  constructor(element, unpin) {
    this.element = element;
    this.unpin = unpin;
    this.rows = [...element.querySelectorAll("tr")];
  }

  /** @type {(row: number, count: number) => HTMLElement[]} */
  #cells(row, count) {
    const line = this.rows[row];
    while (line.cells.length > count + 1) line.deleteCell(-1);
    while (line.cells.length < count + 1) line.append(document.createElement(row ? "td" : "th"));
    return [...line.cells].slice(1);
  }

  /** @type {(row: number, parts: Parts, theta: Vector, excess: number, instead?: string) => void} */
  #fill(row, parts, theta, excess, instead) {
    const { scene } = parts;
    const { values, mse, arrived } =
      row === 2 ? { values: scene.best, mse: scene.bestMse, arrived: true } : shownNumbers(scene, theta);
    const texts = [...values.slice(...this.#columns), mse].map((value) => format(value));
    const loss = scene.lowest + (arrived ? 0 : excess);
    if (scene.lossName !== "MSE") texts.push(format(loss <= scene.zeroBelow.error ? 0 : loss));
    const place = withoutRounding(onMap(parts, arrived ? scene.optimum : theta).slice(0, theta.length));
    if (this.#onMap) texts.push(`(${place.map((value) => format(value, 3)).join(", ")})`);
    for (const [index, cell] of this.#cells(row, texts.length).entries()) write(cell, instead ?? texts[index]);
  }

  /** @type {(parts: Parts, hide: boolean, secret: boolean, pinned: Run[]) => void} */
  show(parts, hide, secret, pinned) {
    const { scene } = parts;
    const [narrow, size] = [this.element.clientWidth < 640, scene.names.length];
    this.#onMap = scene.scaled && size <= 2;
    const room = Math.min(size, narrow ? 2 : size <= 4 && scene.names.every((name) => name.length < 10) ? 4 : 3);
    // If leaving out the intercept makes room for every weight, the weights win.
    const skipped = +(room === size - 1 && scene.names[0] === "intercept");
    this.#columns = [skipped, skipped + room];
    const names = [...scene.names.slice(...this.#columns), "MSE"];
    const loss = scene.lossName.length > 10 ? "loss" : scene.lossName; // the plot above has its whole name
    names.push(...(loss === "MSE" ? [] : [loss]), ...(this.#onMap ? ["on the map"] : []));
    for (const [index, cell] of this.#cells(0, names.length).entries())
      writeDefined(cell, scene.terms[names[index]] ?? [[names[index], ""]]);
    write(
      this.rows[0].cells[0],
      skipped ? "weights" : room < size ? `first ${room} of ${size}` : scene.scaled ? "data's units" : "",
    );
    writeDefined(this.rows[2].cells[0], [["★ ", ""], ...scene.terms.best]);
    this.#fill(2, parts, scene.optimum, 0, hide ? "?" : undefined);
    this.element.classList.toggle("lp-wide", names.length > 3);
    this.element.classList.toggle("lp-mapped", this.#onMap);

    const labels = pinned.map((run) => `${run.name}${secret ? "" : `: ${run.outcome}`}`);
    if (JSON.stringify([labels, pinned.map((run) => run.spelled)]) === this.#pins) return;
    this.#pins = JSON.stringify([labels, pinned.map((run) => run.spelled)]);
    part(this.element, "pins").replaceChildren(
      ...pinned.map((run, place) => {
        const item = document.createElement("li");
        item.innerHTML = `<b></b><span></span><button class="lp-tool lp-live">×</button>`;
        const [letter, words, button] = item.children;
        write(letter, run.letter);
        mark(letter, "style", `color:var(--${run.colour})`);
        write(words, labels[place]);
        mark(button, "aria-label", `Unpin run ${run.letter}`);
        // The second click of a double click lands on whichever pin has slid under the pointer.
        button.addEventListener("click", (event) => /** @type {MouseEvent} */ (event).detail > 1 || this.unpin(run));
        return item;
      }),
    );
  }

  /** @type {(parts: Parts, run: Run, place: Place) => void} */
  follow(parts, run, { index, known }) {
    this.#fill(1, parts, run.path[index], run.excess[index], known ? undefined : "…");
  }
}
