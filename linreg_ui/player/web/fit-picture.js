/**
 * What moves over the data.
 *
 * @import { Pair, Vector } from "./types.js"
 * @import { Axes } from "./axes.js"
 * @import { Shape } from "./shapes.js"
 * @import { Instant } from "./trail.js"
 */
import { format } from "./numbers.js";
import { evaluate, times } from "./runs.js";
import { circle, clamp, inside, polygon, polyline, star } from "./shapes.js";

/** @type {(axes: Axes, now: Instant) => Shape[]} */
export function fitPicture(axes, now) {
  const { frame, scale } = axes;
  const { fit, scene } = now.parts;
  const { run, place } = now.runs[0];
  const actual = Array.from(fit.x, (x, row) => axes.toPixel(x, fit.y[row]));
  /** @type {(theta: Vector) => Pair[]} */
  const predicted = (theta) => times(fit.rows, theta).map((value, row) => axes.toPixel(fit.x[row], value));
  const guesses = predicted(place.theta);
  const shapes = residualMarks(axes, now, actual, guesses);

  /** @type {(theta: Vector) => string} */
  const pointedName = (theta) => `this ${scene.noun}: MSE ${format(evaluate(scene.mse, theta), 3)}`;

  if (fit.grid && fit.gridRows) {
    const { grid, gridRows } = fit;
    /** @type {(theta: Vector) => number} */
    const height = (theta) => times(gridRows, theta)[Math.floor(grid.length / 5)];
    // Where two answers are drawn, each label goes on the side away from the other line.
    const upper = scene.leastSquares && height(scene.leastSquares) > height(scene.optimum) ? -1 : 1;
    /** @type {(theta: Vector, colour: string, name: string, share: number, width: number, dash?: number[]) => Shape[]} */
    const curve = (theta, colour, name, share, width, dash) => {
      const points = times(gridRows, theta).map((value, index) => axes.toPixel(grid[index], value));
      const spots = [share, 0.5, 1 - share, 0.9, 0.1].map((along) =>
        crossing(points, frame.left + along * (frame.right - frame.left)),
      );
      const { x, y, slope } = spots.find((spot) => inside([spot.x, spot.y], frame)) ?? spots[1];
      const side = theta === scene.optimum ? -upper : theta === scene.leastSquares ? upper : 1;
      const away = y < frame.top ? " ↑" : y > frame.bottom ? " ↓" : "";
      return [
        { d: polyline(points, frame), stroke: colour, width, dash },
        { text: name + away, x, y: y + 14 * side * scale, fill: colour, align: slope * side > 0 ? 1 : 0 },
      ];
    };
    /** @type {(heights: Vector) => Pair[]} */
    const along = (heights) => Array.from(heights, (value, index) => axes.toPixel(grid[index], value));
    for (const theta of now.hide ? [] : (fit.fan ?? []))
      shapes.push({ d: polyline(along(times(gridRows, theta)), frame), stroke: "closed/0.14" });
    if (now.pointed) shapes.push(...curve(now.pointed, "ink", pointedName(now.pointed), 0.5, 2));
    now.runs.slice(1).forEach(({ run, place }, index) => {
      const [name] = run.label.split(","); // whole names would hide the data
      shapes.push(...curve(place.theta, run.colour, name, 0.4 + 0.1 * index, 1.5, run.dash));
    });
    const yours = now.hide && place.index === 0 && now.runs.length === 1;
    shapes.push(...curve(place.theta, run.colour, yours ? `your ${scene.noun}` : run.label, 0.72, 3));
    if (!now.hide) shapes.push(...curve(scene.optimum, "closed", scene.bestName, 0.3, 1.8, [6, 6]));
    if (!now.hide && scene.leastSquares)
      shapes.push(...curve(scene.leastSquares, "muted", "least squares", 0.1, 1.4, [2, 4]));
  } else {
    const radius = (actual.length > 300 ? 1.8 : 3) * scale;
    /** @type {(points: Pair[], held?: number) => Pair[]} */
    const visible = (points, held) =>
      points.filter((point, row) => (held ?? fit.held[row]) === fit.held[row] && inside(point, frame));
    /** @type {(points: Pair[]) => string} */
    const specks = (points) =>
      points.map((point) => (actual.length > 300 ? star(point, 1.3 * radius, 2, 1) : circle(point, radius))).join("");
    const diagonal = axes.ranges[0].map((end) => axes.toPixel(end, end));
    shapes.push({ d: polyline(diagonal, frame), stroke: "muted/0.6", dash: [4, 5] });
    if (!now.hide) {
      shapes.push(
        {
          d: visible(predicted(scene.optimum))
            .map((point) => star(point, 1.6 * radius, 4, 0.4))
            .join(""),
          fill: "closed/0.7",
        },
        { text: `✦ ${scene.bestName}`, x: frame.left + 8, y: frame.top + 26 * scale, fill: "closed" },
      );
    }
    shapes.push(
      { d: specks(visible(guesses, 0)), fill: "descent/0.7" },
      { d: specks(visible(guesses, 1)), stroke: "descent" },
      { text: `● ${run.label}`, x: frame.left + 8, y: frame.top + 10 * scale, fill: "descent" },
    );
    if (now.pointed) {
      shapes.push(
        { d: specks(visible(predicted(now.pointed))), fill: "ink/0.7" },
        { text: pointedName(now.pointed), x: frame.right, y: frame.bottom, fill: "ink", align: 1 },
      );
    }
  }

  const bits = run.batches?.[place.index];
  if (bits) {
    const batch = (fit.grid ? actual : guesses).filter(
      (point, row) => (bits[row >> 3] >> (row & 7)) & 1 && inside(point, frame),
    );
    shapes.push(
      { d: batch.map((point) => circle(point, 5.5 * scale)).join(""), fill: "descent/0.35", stroke: "ink", width: 1.4 },
      { text: "◎ this step's batch", x: frame.right, y: frame.bottom, fill: "ink", align: 1 },
    );
  }
  if (now.picked)
    shapes.push({ d: circle(axes.toPixel(...now.picked), 7 * scale), fill: "points", stroke: "ink", width: 2 });
  return shapes;
}

/**
 * Where a curve, given from left to right, passes `x`.
 * @type {(points: Pair[], x: number) => {x: number, y: number, slope: number}}
 */
function crossing(points, x) {
  const after = Math.max(
    1,
    points.findIndex((point) => point[0] >= x),
  );
  const [a, b] = [points[after - 1], points[after]];
  const slope = (b[1] - a[1]) / (b[0] - a[0]);
  return { x, y: a[1] + slope * (x - a[0]), slope };
}

/** @type {(axes: Axes, now: Instant, actual: Pair[], guesses: Pair[]) => Shape[]} */
function residualMarks({ frame }, now, actual, guesses) {
  if (now.residuals === "off") return [];
  const training = [...actual.keys()].filter((row) => !now.parts.fit.held[row]);
  /** @type {Shape} */
  const lines = {
    d: training.map((row) => polyline([actual[row], guesses[row]], frame)).join(""),
    stroke: "descent/0.5",
  };
  if (now.residuals === "lines") return [lines];
  // A square's side is its residual in pixels, so that it is square on screen. Overlaps darken, up to a point.
  const layers = Array.from({ length: Math.min(training.length, 12) }, () => "");
  training.forEach((row, index) => {
    const [[x, y], level] = [actual[row], guesses[row][1]];
    const far = x + Math.abs(level - y) * (x < (frame.left + frame.right) / 2 ? 1 : -1);
    const [left, right] = [x, far].sort((a, b) => a - b).map((value) => clamp(value, frame.left, frame.right));
    const [top, bottom] = [y, level].sort((a, b) => a - b).map((value) => clamp(value, frame.top, frame.bottom));
    layers[index % layers.length] += polygon([
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom],
    ]);
  });
  const outlined = training.length <= 40;
  return [
    ...layers.map((d) => ({
      d,
      fill: outlined ? "descent/0.12" : "descent/0.05",
      stroke: outlined ? "descent/0.4" : undefined,
    })),
    lines,
  ];
}
