/**
 * What moves over the contours.
 *
 * @import { Pair, Parts, Vector } from "./types.js"
 * @import { Plot } from "./plot.js"
 * @import { Shape } from "./shapes.js"
 * @import { Instant } from "./trail.js"
 */
import { arrowhead, circle, clip, distance, inside, polyline, star } from "./shapes.js";
import { dot, excess, times } from "./track.js";
import { ball, trail } from "./trail.js";

/** @type {(parts: Parts, theta: Vector) => Pair} */
export function onSurface({ surface, scene }, theta) {
  const height = surface.parabola ? scene.loss.minimum + excess(scene.loss, theta) : dot(surface.axes[1], theta);
  return [dot(surface.axes[0], theta), height];
}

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
  const [dx, dy] = pixel(now.runs[0].track.path[1] ?? scene.optimum).map((value, axis) => value - start[axis]);
  const downwards = dy > Math.abs(dx) / 2;
  landmarks.push(
    { d: circle(start, 8 * scale), fill: "paper/0.8", stroke: "descent", width: 2 },
    { text: "start", x: start[0], y: start[1] + (downwards ? -19 : 19) * scale, fill: "descent", align: 0.5 },
  );
  if (now.movable) {
    // Beside the ring, unless the path leaves that way or the frame ends there.
    const crowded = dx > 2 * Math.abs(dy) || start[0] > frame.right - 80 * scale;
    const [x, y] = crowded ? [start[0], start[1] + (downwards ? 18 : -18) * scale] : [start[0] + 14 * scale, start[1]];
    landmarks.push({ text: "drag me", x, y, fill: "muted", align: crowded ? 0.5 : 0, hint: true });
  }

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
  return distance(head, best) > 130 * scale ? [...arrow, name] : arrow;
}
