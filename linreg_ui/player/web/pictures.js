/**
 * The moving layer of each panel.
 *
 * @import { Pair, Parts, Vector } from "./types.js"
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
import { arrowhead, circle, clamp, clip, inside, polygon, polyline, star } from "./shapes.js";
import { dot, excess, times } from "./track.js";

/** @type {Record<string, number[]>} Pinned runs differ by dash as well as by colour. */
const DASHES = { pin0: [7, 5], pin1: [1, 5], pin2: [10, 5, 1, 5] };

/** @type {(parts: Parts, theta: Vector) => Pair} */
export function onSurface({ surface, scene }, theta) {
  const height = surface.parabola ? scene.loss.minimum + excess(scene.loss, theta) : dot(surface.axes[1], theta);
  return [dot(surface.axes[0], theta), height];
}

/**
 * The travelled part of a path in full colour, over a faint trace of what is to come.
 * @type {(plot: Plot, now: Instant, track: Track, points: Pair[], index: number, head: Pair) => Shape[]}
 */
function trail(plot, now, track, points, index, head) {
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
const ball = (plot, point, colour, radius) => ({
  d: inside(point, plot.frame) ? circle(point, radius * plot.scale) : "",
  fill: colour,
  stroke: "paper",
  width: 1.5,
});

/** @type {(plot: Plot, now: Instant) => Shape[]} */
export function surfacePicture(plot, now) {
  const { frame, scale } = plot;
  const { surface, scene } = now.parts;
  /** @type {(theta: Vector) => Pair} */
  const pixel = (theta) => plot.toPixel(...onSurface(now.parts, theta));
  const [best, start] = [pixel(scene.optimum), pixel(now.runs[0].track.path[0])];
  /** @type {Shape[][]} */
  const [lines, landmarks, balls] = [[], [], []];

  if (!now.hide) {
    const truth = surface.truth && pixel(surface.truth);
    const side = truth && truth[1] < best[1] ? 1 : -1; // the two labels go on opposite sides
    landmarks.push(
      { d: star(best, 10 * scale, 5), fill: "closed", stroke: "paper" },
      { text: "closed form", x: best[0] + 9 * scale, y: best[1] + 16 * side * scale, fill: "closed" },
    );
    if (truth && inside(truth, frame)) {
      landmarks.push(
        { d: star(truth, 6.5 * scale, 2, 0.8), stroke: "truth", width: 1.8 },
        { text: "true", x: truth[0] + 9 * scale, y: truth[1] - 13 * side * scale, fill: "truth" },
      );
    }
  }
  landmarks.push(
    { d: circle(start, 8 * scale), fill: "paper/0.8", stroke: "descent", width: 2 },
    {
      text: now.movable ? "start (drag me)" : "start",
      x: start[0],
      y: start[1] + 20 * scale,
      fill: "descent",
      align: 0.5,
    },
  );

  for (const { track, place } of now.runs.toReversed()) {
    const points = track.path.map(pixel);
    const head = pixel(place.theta);
    lines.push(...trail(plot, now, track, points, place.index, head));
    if (!track.letter) {
      const early = points.slice(1, Math.min(now.whole && !now.hide ? 40 : place.index, 40) + 1);
      const apart = early.filter((point, index) => inside(point, frame) && distance(point, points[index]) > 5 * scale);
      lines.push({ d: apart.map((point) => circle(point, 2.8 * scale)).join(""), fill: "descent" });
    }
    if (inside(head, frame)) {
      if (!track.letter && !now.hide && track.excess[place.index] > scene.tolerance)
        balls.push(...downhill(plot, now, head, best));
      balls.push(ball(plot, head, track.colour, track.letter ? 4.5 : 5.5));
      if (track.letter)
        balls.push({
          text: track.letter,
          x: head[0] - 8 * scale,
          y: head[1] - 10 * scale,
          fill: track.colour,
          align: 1,
        });
    } else {
      const edge = clip(best, head, frame)?.[1] ?? best;
      const angle = Math.atan2(head[1] - best[1], head[0] - best[0]);
      const [x, y] = [edge[0] - 30 * scale * Math.cos(angle), edge[1] - 30 * scale * Math.sin(angle)];
      balls.push(
        { d: arrowhead(edge, angle, 18 * scale), fill: track.colour, stroke: "paper" },
        { text: track.letter ?? "off the map", x, y, fill: track.colour, align: 0.5 },
      );
    }
  }
  return [...lines, ...landmarks, ...balls];
}

/** @type {(a: Pair, b: Pair) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * An arrow against the gradient, which shortens as the ground flattens.
 * @type {(plot: Plot, now: Instant, head: Pair, best: Pair) => Shape[]}
 */
function downhill(plot, now, head, best) {
  const { rows, offset } = now.parts.surface.downhill;
  const { track, place } = now.runs[0];
  const {
    frame,
    ranges: [xs, ys],
    scale,
  } = plot;
  /** @type {(theta: Vector) => Pair} */
  const pull = (theta) => {
    const [across, up] = times(rows, theta).map((value, axis) => value + offset[axis]);
    return [
      (across * (frame.right - frame.left)) / (xs[1] - xs[0]),
      (-up * (frame.bottom - frame.top)) / (ys[1] - ys[0]),
    ];
  };
  const [dx, dy] = pull(place.theta);
  const length = 58 * scale * Math.min(1, Math.hypot(dx, dy) / Math.hypot(...pull(track.path[0]))) ** 0.18;
  if (!(length > 16 * scale) || distance(head, best) < 8 * scale) return [];
  /** @type {(reach: number) => Pair} */
  const along = (reach) => [head[0] + (reach * dx) / Math.hypot(dx, dy), head[1] + (reach * dy) / Math.hypot(dx, dy)];
  const tip = along(length);
  /** @type {Shape[]} */
  const arrow = [
    { d: polyline([head, along(length - 6 * scale)], frame), stroke: "ink", width: 1.6 },
    { d: inside(tip, frame) ? arrowhead(tip, Math.atan2(dy, dx), 10 * scale) : "", fill: "ink" },
  ];
  const [x, y] = along(0.75 * length);
  const name = {
    text: "−gradient",
    x: x - 12 * scale,
    y: y - 12 * scale * Math.sign(-dx * dy || 1),
    fill: "ink",
    align: 1,
  };
  return distance(head, best) > 90 * scale ? [...arrow, name] : arrow;
}

/** @type {(plot: Plot, now: Instant) => Shape[]} */
export function fitPicture(plot, now) {
  const { frame, scale } = plot;
  const { fit, scene } = now.parts;
  const { track, place } = now.runs[0];
  const actual = Array.from(fit.x, (x, row) => plot.toPixel(x, fit.y[row]));
  /** @type {(theta: Vector) => Pair[]} */
  const predicted = (theta) => times(fit.rows, theta).map((value, row) => plot.toPixel(fit.x[row], value));
  const guesses = predicted(place.theta);
  const shapes = residualMarks(plot, now, actual, guesses);

  if (fit.grid && fit.gridRows) {
    const { grid, gridRows } = fit;
    /** @type {(theta: Vector, colour: string, name: string, share: number, width: number, dash?: number[]) => Shape[]} */
    const curve = (theta, colour, name, share, width, dash) => {
      const points = times(gridRows, theta).map((value, index) => plot.toPixel(grid[index], value));
      const spots = [share, 0.5, 1 - share, 0.9, 0.1].map((along) =>
        crossing(points, frame.left + along * (frame.right - frame.left)),
      );
      const { x, y, slope } = spots.find((spot) => inside([spot.x, spot.y], frame)) ?? spots[0];
      const side = colour === "closed" ? -1 : 1;
      const away = y < frame.top ? " ↑" : y > frame.bottom ? " ↓" : "";
      return [
        { d: polyline(points, frame), stroke: colour, width, dash },
        { text: name + away, x, y: y + 14 * side * scale, fill: colour, align: slope * side > 0 ? 1 : 0 },
      ];
    };
    now.runs.slice(1).forEach((run, index) => {
      shapes.push(
        ...curve(
          run.place.theta,
          run.track.colour,
          run.track.letter ?? "",
          0.45 + 0.07 * index,
          1.5,
          DASHES[run.track.colour],
        ),
      );
    });
    shapes.push(...curve(place.theta, "descent", now.hide && place.index === 0 ? "your line" : "descent", 0.72, 3));
    if (!now.hide) shapes.push(...curve(scene.optimum, "closed", "closed form", 0.3, 1.8, [6, 6]));
  } else {
    const radius = (actual.length > 300 ? 1.8 : 3) * scale;
    /** @type {(points: Pair[], held?: number) => Pair[]} */
    const visible = (points, held) =>
      points.filter((point, row) => (held ?? fit.held[row]) === fit.held[row] && inside(point, frame));
    /** @type {(points: Pair[]) => string} */
    const specks = (points) =>
      points.map((point) => (actual.length > 300 ? star(point, 1.3 * radius, 2, 1) : circle(point, radius))).join("");
    const diagonal = plot.ranges[0].map((end) => plot.toPixel(end, end));
    shapes.push({ d: polyline(diagonal, frame), stroke: "muted/0.6", dash: [4, 5] });
    if (!now.hide) {
      shapes.push(
        {
          d: visible(predicted(scene.optimum))
            .map((point) => star(point, 1.6 * radius, 4, 0.4))
            .join(""),
          fill: "closed/0.7",
        },
        { text: "✦ closed form", x: frame.left + 8, y: frame.top + 26 * scale, fill: "closed" },
      );
    }
    shapes.push(
      { d: specks(visible(guesses, 0)), fill: "descent/0.7" },
      { d: specks(visible(guesses, 1)), stroke: "descent" },
      { text: "● descent", x: frame.left + 8, y: frame.top + 10 * scale, fill: "descent" },
    );
  }

  const bits = track.batches?.[place.index];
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
    shapes.push({ d: circle(plot.toPixel(...now.picked), 7 * scale), fill: "points", stroke: "ink", width: 2 });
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

/** @type {(plot: Plot, now: Instant, actual: Pair[], guesses: Pair[]) => Shape[]} */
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
