/**
 * What every panel's moving layer is drawn from, and the path that several of them share.
 *
 * @import { Axes } from "./axes.js"
 * @import { Place } from "./runs.js"
 * @import { Shape } from "./shapes.js"
 * @import { Pair, Parts, Run, Vector } from "./types.js"
 * @typedef {object} Instant
 * @property {Parts} parts
 * @property {{run: Run, place: Place}[]} runs The current run first.
 * @property {boolean} hide Keep the optimum secret.
 * @property {boolean} secret Keep secret where the runs are going.
 * @property {boolean} rings
 * @property {string} residuals
 * @property {boolean} [whole] Draw the current run's path to its end, as during a drag.
 * @property {boolean} [invites] Whether to say that the start can be dragged.
 * @property {Pair} [picked] The data point being edited.
 * @property {Vector} [pointed] The parameters under the pointer on the map.
 * @property {Vector[]} [tried] The starts tried so far, while the rings are not drawn.
 */
import { circle, inside, polyline } from "./shapes.js";

/**
 * The travelled part of a path in full colour, over a faint trace of what is to come.
 * @type {(axes: Axes, now: Instant, run: Run, points: Pair[], index: number, head: Pair) => Shape[]}
 */
export function trail({ frame }, now, { letter, colour, dash }, points, index, head) {
  const whole = now.whole && !letter && !now.secret;
  const done = whole ? points : [...points.slice(0, index + 1), head];
  const ahead = whole || now.secret ? [] : [head, ...points.slice(index + 1)];
  return [
    { d: polyline(ahead, frame), stroke: `${colour}/0.3`, width: 1.2, dash },
    { d: polyline(done, frame), stroke: colour, width: letter ? 1.8 : 2.4, dash },
  ];
}

/** @type {(axes: Axes, point: Pair, colour: string, radius: number) => Shape} */
export const ball = ({ frame, scale }, point, colour, radius) => ({
  d: inside(point, frame) ? circle(point, radius * scale) : "",
  fill: colour,
  stroke: "paper",
  width: 1.5,
});

/** @type {(points: Pair[], place: Place) => Pair} */
export function headOf(points, { index, share }) {
  const [from, to = from] = points.slice(index, index + 2);
  return [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
}
