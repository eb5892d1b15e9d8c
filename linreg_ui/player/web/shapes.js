/**
 * What moves is a list of shapes, so that one description serves the canvas and exported SVG.
 *
 * @import { Pair } from "./types.js"
 * @import { Theme } from "./theme.js"
 * @typedef {{left: number, top: number, right: number, bottom: number}} Frame
 * @typedef {{d: string, stroke?: string, fill?: string, width?: number, dash?: number[]}} Outline
 * @typedef {{text: string, x: number, y: number, fill: string, align?: number, hint?: true}} Label
 *   `align` is the share of the text that lies left of x. A hint is left out of saved pictures.
 * @typedef {Outline | Label} Shape
 */
import { colour } from "./theme.js";

const TEXT_SIZE = 13;
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @type {(point: Pair, frame: Frame) => boolean} */
export const inside = ([x, y], frame) => x >= frame.left && x <= frame.right && y >= frame.top && y <= frame.bottom;
/** @type {(a: Pair, b: Pair) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @type {(x: number, y: number) => string} */
const at = (x, y) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;
/** @type {(points: Pair[]) => string} */
export const polygon = (points) => `M${points.map(([x, y]) => at(x, y)).join("L")}Z`;

/**
 * The part of a segment that lies in the frame.
 * @param {Pair} from
 * @param {Pair} to
 * @param {Frame} frame
 * @returns {[Pair, Pair] | null}
 */
export function clip(from, to, frame) {
  if (inside(from, frame) && inside(to, frame)) return [from, to];
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  let [enter, leave] = [0, 1];
  for (const [step, start, low, high] of [
    [dx, from[0], frame.left, frame.right],
    [dy, from[1], frame.top, frame.bottom],
  ]) {
    if (step === 0 && (start < low || start > high)) return null;
    if (step === 0) continue;
    const [a, b] = [(low - start) / step, (high - start) / step];
    [enter, leave] = [Math.max(enter, Math.min(a, b)), Math.min(leave, Math.max(a, b))];
  }
  if (!(enter < leave)) return null;
  return [
    [from[0] + enter * dx, from[1] + enter * dy],
    [from[0] + leave * dx, from[1] + leave * dy],
  ];
}

/**
 * Clipped here because a diverging path runs to coordinates that a canvas cannot handle.
 * @param {Pair[]} points
 * @param {Frame} frame
 */
export function polyline(points, frame) {
  let [d, pen] = ["", ""];
  for (let index = 1; index < points.length; index++) {
    const part = clip(points[index - 1], points[index], frame);
    if (!part) continue;
    const [from, to] = [at(...part[0]), at(...part[1])];
    if (from === to) continue;
    d += from === pen ? `L${to}` : `M${from}L${to}`;
    pen = to;
  }
  return d;
}

/** @type {(centre: Pair, radius: number) => string} */
export const circle = ([x, y], radius) =>
  `M${at(x - radius, y)}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

/** @type {(centre: Pair, radius: number, corners: number, dent?: number) => string} */
export const star = ([x, y], radius, corners, dent = 0.45) =>
  polygon(
    Array.from({ length: 2 * corners }, (_, index) => {
      const [angle, reach] = [(Math.PI * index) / corners, index % 2 ? radius * dent : radius];
      return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
    }),
  );

/** @type {(tip: Pair, angle: number, size: number) => string} */
export const arrowhead = ([x, y], angle, size) =>
  polygon([
    [x, y],
    ...[0.42, -0.42].map(
      (turn) => /** @type {Pair} */ ([x - size * Math.cos(angle + turn), y - size * Math.sin(angle + turn)]),
    ),
  ]);

/**
 * Keep each label inside the frame, and move it up or down until it is clear of the ones before it.
 * @param {Shape[]} shapes
 * @param {Frame} frame
 * @param {Theme} theme
 * @returns {Shape[]}
 */
export function arrange(shapes, frame, theme) {
  const height = TEXT_SIZE * theme.scale * 1.1;
  ruler.font = font(theme);
  /** @type {(Label & {width: number})[]} */
  const placed = [];
  for (const label of shapes.filter((shape) => "text" in shape)) {
    const { width } = ruler.measureText(label.text);
    const x = clamp(label.x - width * (label.align ?? 0), frame.left + 3, frame.right - width - 3);
    const y = [0, 1, -1, 2, -2, 3, -3]
      .map((lines) => clamp(label.y + lines * height, frame.top + height * 0.6, frame.bottom - height * 0.6))
      .find(
        (y) =>
          !placed.some(
            (other) => Math.abs(other.y - y) < height - 1 && other.x < x + width + 2 && x < other.x + other.width + 2,
          ),
      );
    if (y !== undefined) placed.push({ ...label, x, y, width });
  }
  return [...shapes.filter((shape) => "d" in shape), ...placed];
}

/** @type {(theme: Theme) => string} */
const font = (theme) => `600 ${TEXT_SIZE * theme.scale}px ${theme.font}`;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shape[]} shapes
 * @param {Theme} theme
 */
export function paint(context, shapes, theme) {
  Object.assign(context, { lineJoin: "round", lineCap: "round", textBaseline: "middle", font: font(theme) });
  for (const shape of shapes) {
    if (shape.fill) context.fillStyle = colour(theme, shape.fill);
    if ("text" in shape) {
      context.setLineDash([]);
      Object.assign(context, { strokeStyle: colour(theme, "paper/0.8"), lineWidth: 3 * theme.scale });
      context.strokeText(shape.text, shape.x, shape.y);
      context.fillText(shape.text, shape.x, shape.y);
      continue;
    }
    const path = new Path2D(shape.d);
    if (shape.fill) context.fill(path);
    if (!shape.stroke) continue;
    Object.assign(context, { strokeStyle: colour(theme, shape.stroke), lineWidth: (shape.width ?? 1) * theme.scale });
    context.setLineDash((shape.dash ?? []).map((length) => length * theme.scale));
    context.stroke(path);
  }
}

/**
 * @param {Shape[]} shapes
 * @param {Theme} theme
 */
export function toSvg(shapes, theme) {
  const group = document.createElementNS("http://www.w3.org/2000/svg", "g");
  group.setAttribute("style", `stroke-linejoin:round;stroke-linecap:round;font:${font(theme)}`);
  for (const shape of shapes) {
    const element = document.createElementNS(group.namespaceURI, "text" in shape ? "text" : "path");
    const attributes =
      "text" in shape
        ? { x: shape.x, y: shape.y, "dominant-baseline": "middle" }
        : {
            d: shape.d,
            stroke: shape.stroke ? colour(theme, shape.stroke) : "none",
            "stroke-width": (shape.width ?? 1) * theme.scale,
            "stroke-dasharray": shape.dash?.map((length) => length * theme.scale).join(" ") ?? "none",
          };
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.setAttribute("fill", shape.fill ? colour(theme, shape.fill) : "none");
    if ("text" in shape) element.textContent = shape.text;
    group.append(element);
  }
  return new XMLSerializer().serializeToString(group);
}
