/**
 * What every panel's moving layer is drawn from, and the path that two of them share.
 *
 * @import { Pair, Parts } from "./types.js"
 * @import { Plot } from "./plot.js"
 * @import { Shape } from "./shapes.js"
 * @import { Place, Track } from "./track.js"
 * @typedef {object} Instant
 * @property {Parts} parts
 * @property {{track: Track, place: Place}[]} runs The current run first.
 * @property {boolean} whole Draw the current run's path to its end, as during a drag.
 * @property {boolean} hide Keep the answer secret.
 * @property {boolean} movable Whether the start can be dragged.
 * @property {string} residuals
 * @property {Pair | undefined} picked The data point being edited.
 */
import { circle, inside, polyline } from "./shapes.js";

/** @type {Record<string, number[]>} Pinned runs differ by dash as well as by colour. */
export const DASHES = { pin0: [7, 5], pin1: [1, 5], pin2: [10, 5, 1, 5] };

/**
 * The travelled part of a path in full colour, over a faint trace of what is to come.
 * @type {(plot: Plot, now: Instant, track: Track, points: Pair[], index: number, head: Pair) => Shape[]}
 */
export function trail(plot, now, track, points, index, head) {
  const whole = now.whole && !track.letter && !now.hide;
  const done = whole ? points : [...points.slice(0, index + 1), head];
  const ahead = whole || now.hide ? [] : [head, ...points.slice(index + 1)];
  const dash = DASHES[track.colour];
  return [
    { d: polyline(ahead, plot.frame), stroke: `${track.colour}/0.3`, width: 1.2, dash },
    { d: polyline(done, plot.frame), stroke: track.colour, width: track.letter ? 1.8 : 2.4, dash },
  ];
}

/** @type {(plot: Plot, point: Pair, colour: string, radius: number) => Shape} */
export const ball = (plot, point, colour, radius) => ({
  d: inside(point, plot.frame) ? circle(point, radius * plot.scale) : "",
  fill: colour,
  stroke: "paper",
  width: 1.5,
});
