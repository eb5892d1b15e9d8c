/**
 * The loss curve and the weights: how near each run has come.
 *
 * @import { Axes } from "./axes.js"
 * @import { Shape } from "./shapes.js"
 * @import { Instant } from "./trail.js"
 * @import { Pair, Run } from "./types.js"
 */
import { format } from "./numbers.js";
import { evaluate } from "./runs.js";
import { arrowhead, clamp, distance, polygon, star } from "./shapes.js";
import { ball, headOf, trail } from "./trail.js";

/** @type {(axes: Axes, now: Instant) => Shape[]} */
export function lossPicture(axes, now) {
  const { frame, scale } = axes;
  const { loss, scene } = now.parts;
  /** @type {(run: Run, heights: number[]) => Pair[]} */
  const curve = (run, heights) =>
    heights.map((height, index) => {
      const [x, y] = axes.toPixel((run.steps[index] * run.pace) / loss.ticksPerUnit, height);
      return [Math.max(x, frame.left), Math.min(y, frame.bottom - 1)];
    });
  const level = axes.toPixel(1, loss.excess ? scene.tolerance : scene.lowest)[1];
  /** @type {Shape[][]} */
  const [shapes, names] = [[], []];
  if (!now.hide) {
    shapes.push({ d: `M${frame.left} ${level}H${frame.right}`, stroke: "closed", width: 1.2, dash: [4, 5] });
    const text = loss.excess ? "converged" : "lowest possible";
    names.push({
      text,
      x: frame.left + 0.45 * (frame.right - frame.left),
      y: level - 10 * scale,
      fill: "closed",
      weight: 400,
    });
  }
  const { test } = scene;
  if (test && !loss.excess) {
    const { run, place } = now.runs[0];
    const points = curve(
      run,
      run.path.map((theta) => scene.factor * evaluate(test, theta)),
    );
    const [head, style] = [headOf(points, place), { ...run, colour: "muted", dash: [5, 4] }];
    const text = `test ${format(scene.factor * evaluate(test, run.path[place.index]), 3)}`;
    shapes.push(...trail(axes, now, style, points, place.index, head));
    names.unshift({ text, x: head[0] + 8 * scale, y: head[1] - 24 * scale, fill: "muted" });
  }
  for (const { run, place } of [...now.runs].reverse()) {
    const heights = Array.from(run.excess, (height) => height + (loss.excess ? 0 : scene.lowest));
    const points = curve(run, heights);
    const [x, y] = headOf(points, place);
    /** @type {Pair} */
    const head = [Math.min(x, frame.right), y];
    shapes.push(...trail(axes, now, run, points, place.index, [x, y]), ball(axes, head, run.colour, 4));
    if (y < frame.top) shapes.push({ d: arrowhead([head[0], frame.top], -Math.PI / 2, 11 * scale), fill: run.colour });
    const value = heights[place.index] < scene.zeroBelow.error ? 0 : heights[place.index];
    const text = now.runs.length > 1 ? run.label : format(value, 3);
    shapes.push({ text, x: head[0] + 8 * scale, y: y - 10 * scale, fill: run.colour });
  }
  return [...shapes, ...names];
}

/** @type {(axes: Axes, now: Instant) => Shape[]} */
export function weightsPicture(axes, now) {
  const { frame, scale } = axes;
  const { optimum, weights } = now.parts.scene;
  /** @type {(row: number, size: number) => Pair} */
  const pixel = (row, size) => {
    const [x, y] = axes.toPixel(size, row);
    return [clamp(x, frame.left, frame.right), y];
  };
  const [current, best] = [now.runs[0].place.theta, optimum].map((theta) =>
    (weights?.places ?? []).map((place) => theta[place]),
  );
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
