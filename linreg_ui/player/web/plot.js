/**
 * @import { Box, Pair, Panel } from "./types.js"
 * @import { Shape } from "./shapes.js"
 * @import { Theme } from "./theme.js"
 */
import { mark, part, provided, write } from "./dom.js";
import { offerSaving, SAVE_MENU } from "./save.js";
import { arrange, paint, toSvg } from "./shapes.js";
import { themed } from "./theme.js";

/** @type {(name: string, tools?: string, handles?: string) => string} */
export const plotMarkup = (name, tools = "", handles = "") => `
  <section class="lp-panel lp-${name}" data-part="${name}">
    <div class="lp-head"><h2 data-part="title"></h2>${tools}${SAVE_MENU}</div>
    <div class="lp-area" data-part="area">
      <div class="lp-still" data-part="still" aria-hidden="true"></div>
      <canvas role="img"></canvas>${handles}
    </div>
    <p class="lp-note" data-part="note"></p>
  </section>`;

/** One panel: a Plotly figure for what stays still, under a canvas for what moves. */
export class Plot {
  frame = { left: 0, top: 0, right: 1, bottom: 1 };
  /** @type {Box} In the axes' own units, so logarithms on a log axis. */
  ranges = [
    [0, 1],
    [0, 1],
  ];
  /** Set during a gesture, so that the axes stay put under the pointer. */
  locked = false;
  #logs = [false, false];
  /** @type {Shape[]} */
  #shapes = [];
  /** @type {{panel: Panel, theme: Theme, signature: string} | undefined} */
  #shown;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    /** @type {HTMLElement} */
    this.area = part(element, "area");
    this.canvas = /** @type {HTMLCanvasElement} */ (element.querySelector("canvas"));
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    offerSaving(element, () => {
      const { panel, theme } = this.#current;
      return {
        title: panel.title,
        graph: part(element, "still"),
        theme,
        overlay: toSvg(
          this.#shapes.filter((shape) => !("hint" in shape)),
          theme,
        ),
      };
    });
  }

  get #current() {
    if (!this.#shown) throw new Error("The plot has not been shown yet.");
    return this.#shown;
  }

  get scale() {
    return this.#current.theme.scale;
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
   * @param {Pair[]} [mustShow] Points that widen the view if they lie outside it.
   */
  show(panel, theme, mustShow = []) {
    const { clientWidth: width, clientHeight: height } = this.area;
    const { xaxis, yaxis } = panel.figure.layout;
    this.#logs = [xaxis.type === "log", yaxis.type === "log"];
    if (!this.locked) {
      let box = /** @type {Box} */ (panel.box.map((range, axis) => range.map((end) => this.#along(axis, end))));
      this.#fit(box, panel, theme.scale, width, height);
      for (const point of mustShow) {
        if (this.ranges.every(([low, high], axis) => point[axis] >= low && point[axis] <= high)) continue;
        box = /** @type {Box} */ (box.map((range, axis) => widened(range, point[axis])));
        this.#fit(box, panel, theme.scale, width, height);
      }
    }
    const signature = JSON.stringify([this.ranges, width, height, theme, devicePixelRatio]);
    if (this.#shown?.panel === panel && this.#shown.signature === signature) return;
    this.#shown = { panel, theme, signature };
    if (width < 40 || height < 40) return;

    Object.assign(this.canvas, {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    });
    const { data, layout } = themed(panel.figure, theme);
    const { left, top, right, bottom } = this.frame;
    Object.assign(layout, {
      width,
      height,
      margin: { l: left, t: top, r: width - right, b: height - bottom, autoexpand: false },
    });
    Object.assign(layout.xaxis, { range: [...this.ranges[0]], showline: true, tickangle: 0 });
    layout.xaxis.nticks = Math.max(3, Math.floor((right - left) / theme.scale / (30 + 8 * tickLength(this.ranges[0]))));
    Object.assign(layout.yaxis, { range: [...this.ranges[1]], showline: true, ticklabelstandoff: 3 });
    provided.Plotly.react(part(this.element, "still"), data, layout, { staticPlot: true });
  }

  /** @type {(box: Box, panel: Panel, scale: number, width: number, height: number) => void} */
  #fit(box, panel, scale, width, height) {
    const { xaxis, yaxis } = panel.figure.layout;
    const digits = panel.nameLength || (this.#logs[1] ? 4.5 : tickLength(panel.equal ? widest(box) : box[1]));
    const left = Math.round(scale * (12 + 6.5 * digits + (yaxis.title.text ? 20 : 0)));
    this.frame = {
      left,
      top: 2,
      right: width - Math.round(12 * scale),
      bottom: height - Math.round(scale * (xaxis.title.text ? 38 : 20)),
    };
    const pixels = [this.frame.right - left, this.frame.bottom - this.frame.top];
    const perPixel = Math.max(...box.map(([low, high], axis) => (high - low) / pixels[axis]));
    this.ranges = /** @type {Box} */ (
      box.map(([low, high], axis) => {
        const spare = panel.equal ? (perPixel * pixels[axis] - (high - low)) / 2 : 0;
        return [low - spare, high + spare];
      })
    );
  }

  /** @type {(axis: number, value: number) => number} */
  #along(axis, value) {
    return this.#logs[axis] ? Math.log10(Math.max(value, 1e-300)) : value;
  }

  /** @type {(x: number, y: number) => Pair} */
  toPixel(x, y) {
    const {
      frame,
      ranges: [xs, ys],
    } = this;
    return [
      frame.left + ((this.#along(0, x) - xs[0]) / (xs[1] - xs[0])) * (frame.right - frame.left),
      frame.bottom - ((this.#along(1, y) - ys[0]) / (ys[1] - ys[0])) * (frame.bottom - frame.top),
    ];
  }

  /**
   * The point under a pixel, kept in view and rounded to what a pixel can tell apart.
   * @param {Pair} pixel
   * @returns {Pair}
   */
  toPoint([x, y]) {
    const { left, top, right, bottom } = this.frame;
    const shares = [(x - left) / (right - left), (bottom - y) / (bottom - top)];
    return /** @type {Pair} */ (
      this.ranges.map(([low, high], axis) =>
        tidy(low + Math.min(Math.max(shares[axis], 0.01), 0.99) * (high - low), (high - low) / 1000),
      )
    );
  }

  /** @type {(event: MouseEvent) => Pair} */
  pixelOf(event) {
    const { left, top } = this.area.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {Shape[]} shapes */
  draw(shapes) {
    const { theme } = this.#current;
    this.#shapes = arrange(shapes, this.frame, theme);
    this.context.reset();
    this.context.scale(devicePixelRatio, devicePixelRatio);
    paint(this.context, this.#shapes, theme);
  }
}

/**
 * `value` without the digits finer than `grain`, so that links stay short.
 * @type {(value: number, grain: number) => number}
 */
export function tidy(value, grain) {
  const power = Math.floor(Math.log10(grain));
  return Number(`${Math.round(value / 10 ** power)}e${power}`);
}

/** @type {(range: Pair, value: number) => Pair} */
function widened([low, high], value) {
  const room = 0.08 * (Math.max(high, value) - Math.min(low, value));
  return [Math.min(low, value - room), Math.max(high, value + room)];
}

/** @type {(box: Box) => Pair} */
function widest([xs, ys]) {
  const spare = Math.max(0, xs[1] - xs[0] - (ys[1] - ys[0])) / 2;
  return [ys[0] - spare, ys[1] + spare];
}

/**
 * About how many characters the longest tick label has.
 * @param {Pair} range
 */
function tickLength([low, high]) {
  const largest = Math.floor(Math.log10(Math.max(Math.abs(low), Math.abs(high))));
  const finest = Math.floor(Math.log10((high - low) / 5));
  const sign = low < 0 ? 1 : 0;
  if (Math.abs(largest) > 5) return sign + largest - finest + 7;
  return sign + Math.max(largest, 0) + 1 + (finest < 0 ? 0.5 - finest : 0);
}
