/**
 * @import { Fit, Gesture, Moment, Pair } from "./types.js"
 * @import { Plot } from "./plot.js"
 */
import { ARROWS, mark, onDrag, part } from "./dom.js";
import { distance, inside } from "./shapes.js";

export const EDITOR_TOOLS = `
  <button class="lp-tool lp-live" data-part="remove" hidden>Remove</button>
  <button class="lp-tool lp-live" data-part="edit" aria-pressed="false">Edit points</button>`;
const HINT = matchMedia("(pointer: coarse)").matches
  ? "Drag a point, or tap to add one."
  : "Drag a point, or click to add one. Keys: N next, A add, Delete.";

/** Dragging, adding and removing data points. Python refits; this only says what was done. */
export class PointEditor {
  open = false;
  dragging = false;
  /** @type {{row: number, point: Pair} | undefined} */
  picked;
  #lastAdded = 0;
  #addedAt = -Infinity;
  /** @type {Pair | undefined} Where the last press was, if it added a point. */
  #addedPixel;
  /** The last press came straight after an addition in the same place, as in a double click. */
  #again = false;

  /**
   * @param {Plot} plot
   * @param {() => {fit: Fit, moment: Moment}} situation
   * @param {(gesture?: Gesture) => void} changed
   */
  constructor(plot, situation, changed) {
    this.plot = plot;
    this.situation = situation;
    this.changed = changed;
    part(plot.element, "edit").addEventListener("click", () => {
      this.open = !this.open;
      this.picked = undefined;
      changed();
      if (this.open) plot.canvas.focus({ preventScroll: true });
    });
    part(plot.element, "remove").addEventListener("click", () => this.#remove());
    plot.canvas.addEventListener("dblclick", () => this.open && !this.#again && this.#remove());
    plot.canvas.addEventListener("keydown", (event) => this.open && this.#key(event) && event.preventDefault());
    plot.canvas.addEventListener("pointermove", (event) => {
      plot.canvas.style.cursor = this.#near(plot.pixelOf(event), 8) ? "grab" : this.open ? "copy" : "";
    });
    onDrag(plot.canvas, (press) => this.#begin(press));
  }

  get #points() {
    const { ids = [], x, y } = this.situation().fit;
    return Array.from(ids, (row, index) => ({ row, point: /** @type {Pair} */ ([x[index], y[index]]) }));
  }

  /** @type {(pixel: Pair, reach: number) => {row: number, point: Pair} | undefined} */
  #near(pixel, reach) {
    if (part(this.plot.element, "edit").hidden) return undefined;
    const points = this.#points;
    const gaps = points.map(({ point }) => distance(this.plot.axes.toPixel(...point), pixel));
    const least = Math.min(...gaps);
    return least <= reach * this.plot.axes.scale ? points[gaps.indexOf(least)] : undefined;
  }

  /** @param {PointerEvent} press */
  #begin(press) {
    const touch = press.pointerType === "touch";
    const pixel = this.plot.pixelOf(press);
    // The new point may not be back from Python yet, or may have moved the axes. It is still the one that is meant.
    this.#again = Boolean(this.picked && this.#addedPixel && distance(pixel, this.#addedPixel) < 12);
    this.#addedPixel = undefined;
    const hit = this.#again ? this.picked : this.#near(pixel, touch ? 18 : 8);
    if (!inside(pixel, this.plot.axes.frame) || (!this.open && (touch || !hit))) return undefined;
    let continues = !hit;
    this.picked = hit;
    this.dragging = true;
    if (hit) this.changed();
    else {
      this.#add(pixel);
      this.#addedPixel = pixel;
    }
    /** @type {(event: PointerEvent, released: boolean) => void} */
    return (event, released) => {
      const now = this.plot.pixelOf(event);
      this.dragging = !released;
      if (distance(now, pixel) > 3 || continues) {
        this.#put(this.plot.axes.toPoint(now), continues);
        continues = true;
      }
      if (released && !this.open) this.picked = undefined;
      if (released) this.changed();
    };
  }

  /** @param {Pair} pixel */
  #add(pixel) {
    const { moment } = this.situation();
    // Python's count is behind while an earlier addition is still on its way.
    this.#lastAdded =
      performance.now() - this.#addedAt < 5000 ? Math.min(moment.newRow, this.#lastAdded - 1) : moment.newRow;
    this.#addedAt = performance.now();
    this.picked = { row: this.#lastAdded, point: [0, 0] };
    this.#put(this.plot.axes.toPoint(pixel), false);
  }

  /** @type {(point: Pair, continues: boolean) => void} */
  #put(point, continues) {
    if (!this.picked) return;
    this.picked = { row: this.picked.row, point };
    this.changed({ edit: [this.picked.row, ...point].join("_"), continues });
  }

  #remove() {
    if (this.picked) this.drop({ edit: String(this.picked.row) });
  }

  /** @param {Gesture} gesture One after which the picked point may no longer be there. */
  drop(gesture) {
    this.picked = undefined;
    this.changed(gesture);
  }

  close() {
    [this.open, this.picked] = [false, undefined];
  }

  /** @type {(event: KeyboardEvent) => boolean} Whether the key was one of the editor's. */
  #key({ key, shiftKey, repeat, ctrlKey, metaKey }) {
    const { left, right, top, bottom } = this.plot.axes.frame;
    if (ctrlKey || metaKey) return false;
    if (key in ARROWS && this.picked) {
      const [[x, y], [dx, dy], reach] = [this.plot.axes.toPixel(...this.picked.point), ARROWS[key], shiftKey ? 30 : 5];
      this.#put(this.plot.axes.toPoint([x + reach * dx, y + reach * dy]), repeat);
    } else if (key.toLowerCase() === "n") {
      const points = this.#points.sort((a, b) => a.point[0] - b.point[0]);
      const place = points.findIndex(({ row }) => row === this.picked?.row);
      this.picked = points.at((shiftKey ? Math.max(place, 0) - 1 : place + 1) % points.length);
      this.changed();
    } else if (key.toLowerCase() === "a") this.#add([(left + right) / 2, (top + bottom) / 2]);
    else if (key === "Delete" || key === "Backspace") this.#remove();
    else return false;
    return true;
  }

  /**
   * @param {boolean} offered
   * @returns {string | undefined} A hint to write under the plot.
   */
  show(offered) {
    const { element, canvas } = this.plot;
    if (!offered) this.close();
    part(element, "edit").hidden = !offered;
    mark(part(element, "edit"), "aria-pressed", this.open);
    Object.assign(part(element, "remove"), { hidden: !this.open, disabled: !this.picked });
    element.classList.toggle("lp-editing", this.open);
    mark(canvas, "role", this.open ? "application" : "img");
    canvas.tabIndex = this.open ? 0 : -1;
    return this.open ? HINT : undefined;
  }
}
