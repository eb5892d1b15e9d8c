/**
 * The loss curve and the weights: how near each run has come.
 *
 * @import { Pair } from "./types.js"
 * @import { Plot } from "./plot.js"
 * @import { Shape } from "./shapes.js"
 * @import { Instant } from "./trail.js"
 */
import { arrowhead, clamp, distance, polygon, polyline, star } from "./shapes.js";
import { ball, trail } from "./trail.js";

/** @type {(plot: Plot, now: Instant) => Shape[]} */
export function lossPicture(plot, now) {
  const { frame, scale } = plot;
  const { loss, scene } = now.parts;
  const level = plot.toPixel(1, scene.tolerance)[1];
  /** @type {Shape[]} */
  const shapes = [
    {
      d: polyline(
        [
          [frame.left, level],
          [frame.right, level],
        ],
        frame,
      ),
      stroke: "closed",
      width: 1.2,
      dash: [4, 5],
    },
    { text: "converged", x: frame.left + 6, y: level - 9 * scale, fill: "closed" },
  ];
  for (const { track, place } of now.runs.toReversed()) {
    const points = track.excess.map((height, index) => {
      const [x, y] = plot.toPixel((track.steps[index] * track.pace) / loss.ticksPerUnit, height);
      return /** @type {Pair} */ ([clamp(x, frame.left, frame.right), Math.min(y, frame.bottom - 1)]);
    });
    const [from, to = from] = points.slice(place.index, place.index + 2);
    /** @type {Pair} */
    const head = [from[0] + place.share * (to[0] - from[0]), from[1] + place.share * (to[1] - from[1])];
    shapes.push(...trail(plot, now, track, points, place.index, head), ball(plot, head, track.colour, 4));
    if (head[1] < frame.top)
      shapes.push({ d: arrowhead([head[0], frame.top], -Math.PI / 2, 11 * scale), fill: track.colour });
    if (track.letter)
      shapes.push({ text: track.letter, x: head[0] + 6 * scale, y: head[1] - 9 * scale, fill: track.colour });
  }
  return shapes;
}

/** @type {(plot: Plot, now: Instant) => Shape[]} */
export function weightsPicture(plot, now) {
  const { frame, scale } = plot;
  const { optimum, weights } = now.parts.scene;
  const sideways = Boolean(weights?.nameLength);
  /** @type {(place: number, size: number) => Pair} */
  const pixel = (place, size) => {
    const [x, y] = sideways ? plot.toPixel(size, place) : plot.toPixel(place, size);
    return [clamp(x, frame.left, frame.right), clamp(y, frame.top, frame.bottom)];
  };
  const [current, best] = [now.runs[0].place.theta, optimum].map((theta) => Array.from(theta.slice(weights?.first)));
  const room = distance(pixel(0.5, 0), pixel(1.5, 0));
  const half = Math.min(0.3, (8 * scale) / room);
  const bars = current.map((size, index) => {
    const [low, high] = [index + 1 - half, index + 1 + half];
    return polygon([pixel(low, 0), pixel(high, 0), pixel(high, size), pixel(low, size)]);
  });
  const stars = best.map((size, index) => star(pixel(index + 1, size), clamp(0.5 * room, 2.5, 7 * scale), 5));
  return [
    { d: bars.join(""), fill: "descent/0.8" },
    { d: now.hide ? "" : stars.join(""), fill: "closed", stroke: "paper", width: 0.5 },
  ];
}
