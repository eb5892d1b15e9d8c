/**
 * Where things go in one panel, and the shapes of its Plotly figure. The stage draws those itself, because
 * plotly.js takes longer to start than all the rest of the page.
 *
 * @import { Box, Pair, Panel } from "./types.js"
 * @import { Shape } from "./shapes.js"
 * @import { Theme } from "./theme.js"
 */
import { format, ticks, tidy } from "./numbers.js";
import { textWidth } from "./paint.js";
import { circle, clamp, inside, polygon, polyline } from "./shapes.js";

const TICK = { size: 12, weight: 400, fill: "muted", fixed: true };

/** @type {(text: string) => string} Figures escape their text for Plotly. */
const plain = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

export class Axes {
  frame = { left: 0, top: 0, right: 1, bottom: 1 };
  /** @type {Box} In the axes' own units, so logarithms on a log axis. */
  ranges = [
    [0, 1],
    [0, 1],
  ];

  /**
   * @param {Panel} panel
   * @param {Theme} theme
   * @param {Pair} size
   * @param {Pair[]} [mustShow] Points that widen the view if they lie outside it.
   */
  constructor(panel, theme, size, mustShow = []) {
    this.panel = panel;
    this.theme = theme;
    this.scale = theme.scale;
    this.size = size;
    this.layouts = [panel.figure.layout.xaxis, panel.figure.layout.yaxis];
    this.logs = this.layouts.map((layout) => layout.type === "log");
    let box = /** @type {Box} */ (panel.box.map((range, axis) => range.map((end) => this.#along(axis, end))));
    this.#fit(box);
    for (const point of mustShow) {
      if (inside(this.toPixel(...point), this.frame)) continue;
      box = /** @type {Box} */ (box.map((range, axis) => widened(range, point[axis])));
      this.#fit(box);
    }
  }

  /** @param {Box} box */
  #fit(box) {
    const [{ scale }, [width, height]] = [this, this.size];
    const [across, up] = this.layouts.map((layout) => Boolean(layout.title.text));
    let labels = 20 * scale;
    // The labels' width decides the frame, which decides the labels. Twice round is enough.
    for (let round = 0; round < 2; round++) {
      const [left, bottom] = [
        Math.round(labels + scale * (up ? 26 : 9)),
        height - Math.round(scale * (across ? 36 : 20)),
      ];
      this.frame = { left, top: Math.round(6 * scale), right: width - Math.round(12 * scale), bottom };
      const pixels = [this.frame.right - left, bottom - this.frame.top];
      const perPixel = Math.max(...box.map(([low, high], axis) => (high - low) / pixels[axis]));
      this.ranges = /** @type {Box} */ (
        box.map(([low, high], axis) => {
          const spare = this.panel.equal ? (perPixel * pixels[axis] - (high - low)) / 2 : 0;
          return [low - spare, high + spare];
        })
      );
      labels = Math.max(14 * scale, ...this.#ticks(1).map(([, text]) => textWidth({ text, ...TICK }, this.theme)));
    }
  }

  /** @type {(axis: number) => [number, string][]} */
  #ticks(axis) {
    const [{ tickvals, ticktext }, [low, high]] = [this.layouts[axis], this.ranges[axis]];
    if (tickvals) {
      return tickvals
        .map((/** @type {number} */ value, /** @type {number} */ index) => [
          value,
          this.logs[axis] ? format(value).replace(/^1×/, "") : plain(ticktext[index]),
        ])
        .filter(
          (/** @type {[number, string]} */ [value]) =>
            (this.#along(axis, value) - low) * (high - this.#along(axis, value)) >= -1e-9,
        );
    }
    const { left, right, top, bottom } = this.frame;
    const [from, to] = this.logs[axis] ? [10 ** low, 10 ** high] : [low, high];
    const longest = Math.max(...ticks(from, to, 5).map(([, text]) => text.length), 1);
    const room = axis ? (bottom - top) / 30 : (right - left) / (30 + 7 * longest);
    const found = ticks(from, to, Math.min(7, Math.floor(room / this.scale)));
    return this.layouts[axis].tickformat === "d" ? found.filter(([value]) => Number.isInteger(value)) : found;
  }

  /** @type {(axis: number, value: number) => number} */
  #along(axis, value) {
    return this.logs[axis] ? Math.log10(Math.max(value, 1e-300)) : value;
  }

  /** @type {(x: number, y: number) => Pair} */
  toPixel(x, y) {
    const [frame, [xs, ys]] = [this.frame, this.ranges];
    return [
      frame.left + ((this.#along(0, x) - xs[0]) / (xs[1] - xs[0])) * (frame.right - frame.left),
      frame.bottom - ((this.#along(1, y) - ys[0]) / (ys[1] - ys[0])) * (frame.bottom - frame.top),
    ];
  }

  /**
   * The point under a pixel, kept in view and rounded to what a pixel can tell apart.
   * @type {(pixel: Pair) => Pair}
   */
  toPoint([x, y]) {
    const { left, top, right, bottom } = this.frame;
    const shares = [(x - left) / (right - left), (bottom - y) / (bottom - top)];
    return /** @type {Pair} */ (
      this.ranges.map(([low, high], axis) =>
        tidy(low + clamp(shares[axis], 0.01, 0.99) * (high - low), (high - low) / 1000),
      )
    );
  }

  /** @type {(trace: {x: ArrayLike<number>, y: ArrayLike<number>}) => Pair[]} */
  pixels({ x, y }) {
    return Array.from(x, (value, index) => this.toPixel(value, y[index]));
  }

  /**
   * @param {boolean} [traces] False leaves only the axes.
   * @returns {Shape[]}
   */
  still(traces = true) {
    const [{ scale, frame }, [width, height]] = [this, this.size];
    const { left, top, right, bottom } = frame;
    /** @type {Shape[]} */
    const shapes = [{ d: `M${left} ${top}V${bottom}H${right}`, stroke: "grid" }];
    for (const [value, text] of this.#ticks(0)) {
      const [x] = this.toPixel(value, 1);
      const half = textWidth({ text, ...TICK }, this.theme) / 2;
      shapes.push({ text, x: Math.min(x, width - half), y: bottom + 10 * scale, align: 0.5, ...TICK });
      if (this.layouts[0].showgrid !== false) shapes.push({ d: `M${x} ${top}V${bottom}`, stroke: "grid" });
    }
    for (const [value, text] of this.#ticks(1)) {
      const [, y] = this.toPixel(1, value);
      shapes.push({ text, x: left - 4 * scale, y, align: 1, ...TICK });
      if (this.layouts[1].showgrid !== false) shapes.push({ d: `M${left} ${y}H${right}`, stroke: "grid" });
    }
    const title = { ...TICK, size: 13, align: 0.5 };
    const [across, up] = [right - left, bottom - top].map((room, axis) => {
      const text = plain(this.layouts[axis].title.text);
      // A title can be squeezed a little. Past that, it loses the explanation after its colon.
      return textWidth({ text, ...title }, this.theme) > 1.3 * room ? text.split(": ")[0] : text;
    });
    shapes.push(
      { text: across, x: (left + right) / 2, y: height - 9 * scale, most: right - left + 20, ...title },
      { text: up, x: 9 * scale, y: (top + bottom) / 2, upright: true, most: bottom - top + 10, ...title },
    );
    for (const trace of traces ? this.panel.figure.data : []) {
      const points = this.pixels(trace);
      if (trace.fill) shapes.push({ d: polygon(points), fill: trace.fillcolor.slice(1), clip: frame });
      if (trace.line)
        shapes.push({ d: polyline(points, frame), stroke: trace.line.color.slice(1), width: trace.line.width });
      if (!trace.marker) continue;
      const d = points
        .map((point) => (inside(point, frame) ? circle(point, (trace.marker.size / 2) * scale) : ""))
        .join("");
      shapes.push({ d, [trace.marker.symbol.endsWith("open") ? "stroke" : "fill"]: trace.marker.color.slice(1) });
    }
    return shapes;
  }
}

/** @type {(range: Pair, value: number) => Pair} */
function widened([low, high], value) {
  const room = 0.08 * (Math.max(high, value) - Math.min(low, value));
  return [Math.min(low, value - room), Math.max(high, value + room)];
}
