/**
 * @import { Pair, Panel } from "./types.js"
 * @import { Shape } from "./shapes.js"
 * @import { Theme } from "./theme.js"
 */
import { Axes } from "./axes.js";
import { mark, part, write } from "./dom.js";
import { arrange, paint, toSvg } from "./paint.js";
import { offerSaving, SAVE_MENU } from "./save.js";

/** @type {(name: string, tools?: string, handles?: string) => string} */
export const plotMarkup = (name, tools = "", handles = "") => `
  <section class="lp-panel lp-${name}" data-part="${name}">
    <div class="lp-head"><h2 data-part="title"></h2>${tools}${SAVE_MENU}</div>
    <div class="lp-area" data-part="area">
      <canvas class="lp-still" data-part="still" aria-hidden="true"></canvas>
      <canvas class="lp-moving" data-part="moving" role="img"></canvas>${handles}
    </div>
    <p class="lp-note" data-part="note"></p>
  </section>`;

/** One panel on the page: a canvas for what stays still, under one for what moves. */
export class Plot {
  /** Set during a gesture, so that the axes stay put under the pointer. */
  locked = false;
  /** @type {{still: Shape[], moving: Shape[]}} What each canvas shows now. */
  shapes = { still: [], moving: [] };
  /** @type {Axes | undefined} */
  #axes;
  #signature = "";

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = Object.assign(element, { plot: this });
    /** @type {HTMLElement} */
    this.area = part(element, "area");
    /** @type {HTMLCanvasElement} */
    this.canvas = part(element, "moving");
    offerSaving(element, async () => {
      const { panel, theme, size } = this.axes;
      const shapes = [...this.shapes.still, ...this.shapes.moving.filter((shape) => !("hint" in shape))];
      return { title: panel.title, svg: toSvg(shapes, theme, size), size };
    });
  }

  get axes() {
    if (!this.#axes) throw new Error("The plot has not been shown yet.");
    return this.#axes;
  }

  get visible() {
    return this.axes.size.every((length) => length >= 40);
  }

  /**
   * Write the words first, for every plot, since they decide how much room is left.
   * @param {Panel} panel
   * @param {string} [note]
   */
  caption(panel, note = panel.note ?? "") {
    write(part(this.element, "title"), panel.title);
    write(part(this.element, "note"), note);
    mark(this.canvas, "aria-label", panel.summary);
  }

  /**
   * Redraws the still layer only if something about it has changed.
   * @param {Panel} panel
   * @param {Theme} theme
   * @param {{mustShow?: Pair[], layer?: "all" | "axes" | "none"}} [options]
   */
  show(panel, theme, { mustShow = [], layer = "all" } = {}) {
    /** @type {Pair} */
    const size = [this.area.clientWidth, this.area.clientHeight];
    const before = this.#axes;
    const held = this.locked && before && String(before.size) === String(size);
    if (held && before.panel === panel) return;
    this.#axes = new Axes(panel, theme, size, mustShow);
    if (held) Object.assign(this.#axes, { frame: before.frame, ranges: before.ranges });
    const signature = JSON.stringify([this.#axes.ranges, size, theme, devicePixelRatio, layer, document.fonts.status]);
    if (before?.panel === panel && signature === this.#signature) return;
    this.#signature = signature;
    if (this.visible) this.#paint("still", layer === "none" ? [] : this.#axes.still(layer === "all"));
  }

  /** @type {(event: MouseEvent) => Pair} */
  pixelOf(event) {
    const { left, top } = this.area.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {(axes: Axes) => Shape[]} picture */
  draw(picture) {
    if (this.visible) this.#paint("moving", arrange(picture(this.axes), this.axes.frame, this.axes.theme));
  }

  /** @type {(layer: "still" | "moving", shapes: Shape[]) => void} */
  #paint(layer, shapes) {
    const canvas = layer === "moving" ? this.canvas : part(this.element, layer);
    const [width, height] = this.axes.size.map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    paint(context, shapes, this.axes.theme);
    this.shapes[layer] = shapes;
  }
}
