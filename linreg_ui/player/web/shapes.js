/**
 * Everything drawn is a list of shapes, so that one description serves the canvas, saved pictures and the GIF.
 *
 * @import { Pair } from "./types.js"
 * @typedef {{left: number, top: number, right: number, bottom: number}} Frame
 * @typedef {{d: string, stroke?: string, fill?: string, width?: number, dash?: number[], clip?: Frame}} Outline
 * @typedef {{text: string, x: number, y: number, fill: string, align?: number, size?: number, weight?: number,
 *   most?: number, upright?: boolean, fixed?: boolean, hint?: boolean}} Label `align` is the share of the text that
 *   lies left of x, and `most` its greatest width. A hint is left out of saved pictures.
 * @typedef {Outline | Label} Shape
 */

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
