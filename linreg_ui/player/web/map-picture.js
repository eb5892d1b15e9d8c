/**
 * What moves over the map.
 *
 * @import { Axes } from "./axes.js"
 * @import { Label, Shape } from "./shapes.js"
 * @import { Instant } from "./trail.js"
 * @import { Pair, Parts, Run, Vector } from "./types.js"
 */
import { format } from "./numbers.js";
import { dot, evaluate, times } from "./runs.js";
import { arrowhead, circle, clip, distance, inside, polyline, star } from "./shapes.js";
import { ball, headOf, trail } from "./trail.js";

/** @type {(parts: Parts, theta: Vector) => Pair} */
export function onMap({ map, scene }, theta) {
  const x = dot(map.axes[0], theta);
  if (!map.parabola) return [x, dot(map.axes[1], theta)];
  if (scene.loss) return [x, evaluate(scene.loss, theta)];
  // Other losses have no formula here, so the height is read off their curve.
  const [{ x: xs, y: ys }] = map.figure.data;
  const next =
    x >= xs[xs.length - 1]
      ? xs.length - 1
      : Math.max(
          1,
          xs.findIndex((/** @type {number} */ at) => at > x),
        );
  return [x, ys[next] + ((x - xs[next]) * (ys[next] - ys[next - 1])) / (xs[next] - xs[next - 1])];
}

/**
 * What the view must hold of a run: its start and, if it goes wrong, the steps that show how.
 * @type {(parts: Parts, run: Run) => Pair[]}
 */
export function landmarks(parts, { path, flag }) {
  const [start, ...steps] = path.slice(0, flag ? flag.index + 5 : 1).map((theta) => onMap(parts, theta));
  const near = 2 * Math.max(...parts.map.box.map(([low, high]) => high - low));
  return [start, ...steps.filter((point) => distance(point, start) < near)];
}

/** @type {(axes: Axes, now: Instant) => Shape[]} */
export function mapPicture(axes, now) {
  const { frame, scale } = axes;
  const { map, scene } = now.parts;
  /** @type {(theta: Vector) => Pair} */
  const pixel = (theta) => axes.toPixel(...onMap(now.parts, theta));
  const [current, best] = [now.runs[0], pixel(scene.optimum)];
  const paths = now.runs.map(({ run }) => run.path.map(pixel));
  const head = pixel(current.place.theta);
  const moving = !now.hide && !now.secret && current.run.excess[current.place.index] > scene.tolerance;
  /** @type {Shape[]} */
  const tried = (now.tried ?? []).flatMap((theta) => {
    const [x, y] = pixel(theta);
    const text = format(evaluate(scene.mse, theta), 3);
    return [ball(axes, [x, y], "contour", 5), { text, x, y: y - 13 * scale, fill: "contour", align: 0.5 }];
  });
  const { lines, balls } = travellers(axes, now, paths, best);
  return [
    ...pointedAt(axes, now, now.pointed && pixel(now.pointed)),
    ...(now.hide ? [] : guides(axes, now)),
    ...lines,
    ...tried,
    ...(now.hide ? [] : answer(axes, now, pixel)),
    ...startRing(axes, now, paths[0][0], paths[0][1] ?? best),
    ...(map.parabola && now.rings ? tangent(axes, now, head) : []),
    ...(moving && !map.parabola && inside(head, frame) ? downhill(axes, now, head, best) : []),
    ...balls,
    ...(now.rings ? ringLabels(axes, now, paths[0], best) : []),
  ];
}

/**
 * Each run's path and its ball, from their pixels.
 * @type {(axes: Axes, now: Instant, paths: Pair[][], best: Pair) => {lines: Shape[], balls: Shape[]}}
 */
export function travellers(axes, now, paths, best) {
  const { frame, scale } = axes;
  /** @type {Shape[][]} */
  const [lines, balls] = [[], []];
  for (const [order, { run, place }] of [...now.runs.entries()].reverse()) {
    const [points, head] = [paths[order], headOf(paths[order], place)];
    lines.push(...trail(axes, now, run, points, place.index, head));
    if (!run.letter) {
      const early = points.slice(1, Math.min(now.whole && !now.secret ? 40 : place.index, 40) + 1);
      const apart = early.filter((point, index) => inside(point, frame) && distance(point, points[index]) > 5 * scale);
      lines.push({ d: apart.map((point) => circle(point, 2.8 * scale)).join(""), fill: run.colour });
    }
    if (run.flag && !now.secret && inside(points[run.flag.index], frame)) {
      const [x, y] = points[run.flag.index];
      balls.push(
        { d: circle([x, y], 9 * scale), stroke: "danger", width: 2.5 },
        { text: run.flag.text, x: x + 13 * scale, y, fill: "danger" },
      );
    }
    const racing = now.runs.length > 1;
    if (inside(head, frame)) {
      balls.push(ball(axes, head, run.colour, run.letter ? 4.5 : 5.5));
      // Whole names would bury the star.
      const text = distance(head, best) < 25 * scale ? run.letter : run.label;
      if (racing && text)
        balls.push({ text, x: head[0] - 10 * scale, y: head[1] - 12 * scale, fill: run.colour, align: 1 });
      continue;
    }
    const edge = clip(best, head, frame)?.[1] ?? best;
    const angle = Math.atan2(head[1] - best[1], head[0] - best[0]);
    const [x, y] = [edge[0] - 30 * scale * Math.cos(angle), edge[1] - 30 * scale * Math.sin(angle)];
    balls.push(
      { d: arrowhead(edge, angle, 18 * scale), fill: run.colour, stroke: "paper" },
      { text: racing ? run.label : "off the map", x, y, fill: run.colour, align: 0.5 },
    );
  }
  return { lines, balls };
}

/** @type {(axes: Axes, now: Instant) => Shape[]} */
function guides(axes, now) {
  return now.parts.map.guides.flatMap(({ points, dash, label, colour = "closed", dots }) => {
    const pixels = points.map(([x, y]) => axes.toPixel(x, y));
    const visible = pixels.filter((point) => inside(point, axes.frame));
    const [x, y] = visible.at(-1) ?? [0, 0];
    return [
      dots
        ? { d: visible.map((point) => circle(point, 1.8 * axes.scale)).join(""), fill: `${colour}/0.55` }
        : { d: polyline(pixels, axes.frame), stroke: colour, width: 1.6, dash },
      ...(label && visible.length
        ? [{ text: label, x: x + 12, y: y - 10 * axes.scale, fill: colour, weight: 400 }]
        : []),
    ];
  });
}

/** @type {(axes: Axes, now: Instant, pixel: (theta: Vector) => Pair) => Shape[]} */
function answer({ frame, scale }, { parts: { map, scene } }, pixel) {
  const [best, truth] = [pixel(scene.optimum), map.truth && pixel(map.truth)];
  const side = truth && truth[1] < best[1] ? 1 : -1; // the two labels go on opposite sides
  /** @type {Shape[]} */
  const shapes = [];
  // With a second star, the optimum's label points away from it.
  const other = scene.leastSquares && pixel(scene.leastSquares);
  const away = other && other[0] > best[0] ? -1 : 1;
  if (other) {
    const [x, y] = other;
    shapes.push(
      { d: star([x, y], 9 * scale, 5), fill: "paper", stroke: "closed", width: 1.5 },
      { text: "least squares", x, y: y + (y > best[1] ? 19 : -19) * scale, fill: "closed", align: 0.5, weight: 400 },
    );
  }
  shapes.push(
    { d: star(best, 10 * scale, 5), fill: "closed", stroke: "paper" },
    {
      text: scene.bestName,
      x: best[0] + 9 * away * scale,
      y: best[1] + 16 * side * scale,
      fill: "closed",
      align: (1 - away) / 2,
    },
  );
  if (truth && inside(truth, frame)) {
    shapes.push(
      { d: star(truth, 6.5 * scale, 2, 0.8), stroke: "truth", width: 1.8 },
      { text: "true", x: truth[0] + 9 * scale, y: truth[1] - 13 * side * scale, fill: "truth" },
    );
  }
  return shapes;
}

/** @type {(axes: Axes, now: Instant, start: Pair, next: Pair) => Shape[]} */
function startRing({ frame, scale }, now, start, next) {
  const [dx, dy] = [next[0] - start[0], next[1] - start[1]];
  const atTop = start[1] < frame.top + 25 * scale;
  const atEdge = atTop || start[1] > frame.bottom - 25 * scale;
  // The name stands on the side away from the path, if the frame leaves room there.
  const above = atEdge ? !atTop : dy > Math.abs(dx) / 2;
  /** @type {Shape[]} */
  const shapes = [{ d: circle(start, 8 * scale), fill: "paper/0.8", stroke: "descent", width: 2 }];
  if (now.runs.length === 1 || now.runs[0].place.index)
    shapes.push({
      text: "start",
      x: start[0],
      y: start[1] + (above ? -19 : 19) * scale,
      fill: "descent",
      align: 0.5,
    });
  if (now.invites) {
    // To the right of the ring, unless the path leaves that way or the frame ends there.
    const crowded = dx > 2 * Math.abs(dy) || start[0] > frame.right - 80 * scale;
    const [across, down] = crowded && !atEdge ? [0, above ? 1 : -1] : [crowded ? -1 : 1, 0];
    const [x, y] = [start[0] + 14 * across * scale, start[1] + 18 * down * scale];
    shapes.push({ text: "drag me", x, y, fill: "muted", align: (1 - across) / 2, hint: true });
  }
  return shapes;
}

/** @type {(axes: Axes, now: Instant, point: Pair | undefined) => Shape[]} */
function pointedAt({ scale }, { parts, pointed }, point) {
  if (!point || !pointed) return [];
  const text = `this ${parts.scene.noun}: MSE ${format(evaluate(parts.scene.mse, pointed), 3)}`;
  return [
    { d: circle(point, 5 * scale), fill: "paper", stroke: "ink", width: 2 },
    { text, x: point[0], y: point[1] - 20 * scale, fill: "ink", align: 0.5 },
  ];
}

/** @type {WeakMap<Axes, Label[]>} */
const labelled = new WeakMap();

/**
 * A few rings' values, each where its ring is furthest from the way down and from the other labels.
 * @type {(axes: Axes, now: Instant, path: Pair[], best: Pair) => Shape[]}
 */
function ringLabels(axes, { parts }, path, best) {
  const { frame, scale } = axes;
  const shapes = labelled.get(axes) ?? [];
  if (labelled.has(axes)) return shapes;
  const room = {
    left: frame.left + 36 * scale,
    right: frame.right - 36 * scale,
    top: frame.top + 12 * scale,
    bottom: frame.bottom - 12 * scale,
  };
  /** @type {Pair[]} */
  const taken = [0, 0.25, 0.5, 0.75, 1].map((share) =>
    headOf([path[0], best], { index: 0, share, theta: [], known: true }),
  );
  taken.push([best[0] + 50 * scale, best[1]], ...path.slice(0, 30).filter((point) => inside(point, frame)));
  /** @type {(point: Pair) => number} */
  const clearance = (point) => Math.min(...taken.map((other) => distance(point, other)), 75 * scale);
  for (let ring = parts.map.ringLabels.length - 1; ring >= 0 && shapes.length < 4; ring--) {
    if (!parts.map.ringLabels[ring]) continue;
    const spots = axes
      .pixels(parts.map.figure.data[ring])
      .filter((point) => inside(point, room))
      .map((point) => ({ point, clear: clearance(point), far: distance(point, best) }))
      .filter(({ clear }) => clear >= 45 * scale);
    const spot = spots.sort((a, b) => b.clear - a.clear || a.far - b.far)[0]?.point;
    if (!spot) continue;
    shapes.push({
      text: parts.map.ringLabels[ring],
      x: spot[0],
      y: spot[1],
      fill: "muted",
      align: 0.5,
      size: 12,
      fixed: true,
    });
    taken.push(spot);
    ring--;
  }
  // The outermost has room to say what the numbers are.
  for (const label of shapes.slice(-1)) label.text = `error ${label.text}`;
  labelled.set(axes, shapes);
  return shapes;
}

/**
 * Minus the gradient, along the map's two axes.
 * @type {(now: Instant, theta: Vector) => number[]}
 */
function pull({ parts: { map } }, theta) {
  const { rows = [], offset = [] } = map.downhill ?? {};
  return times(rows, theta).map((value, axis) => value + offset[axis]);
}

/**
 * With one parameter, the gradient is the slope of the line that touches the curve.
 * @type {(axes: Axes, now: Instant, head: Pair) => Shape[]}
 */
function tangent(axes, now, head) {
  const { theta } = now.runs[0].place;
  const [[x, y], slope, reach] = [
    onMap(now.parts, theta),
    -pull(now, theta)[0],
    (axes.ranges[0][1] - axes.ranges[0][0]) / 6,
  ];
  if (!inside(head, axes.frame) || Number.isNaN(slope)) return [];
  const ends = [-reach, reach].map((run) => axes.toPixel(x + run, y + run * slope));
  const text = `gradient ${format(Math.abs(slope * reach) < now.parts.scene.tolerance ? 0 : slope, 3)}`;
  return [
    { d: polyline(ends, axes.frame), stroke: "ink", width: 1.6 },
    {
      text,
      x: head[0] - 16 * Math.sign(slope) * axes.scale,
      y: head[1] - 34 * axes.scale,
      fill: "ink",
      align: slope > 0 ? 1 : 0,
    },
  ];
}

/**
 * An arrow against the gradient, which shortens as the ground flattens.
 * @type {(axes: Axes, now: Instant, head: Pair, best: Pair) => Shape[]}
 */
function downhill(axes, now, head, best) {
  const [{ run, place }, { frame, scale }, [xs, ys]] = [now.runs[0], axes, axes.ranges];
  /** @type {(theta: Vector) => Pair} */
  const inPixels = (theta) => {
    const [across, up] = pull(now, theta);
    return [
      (across * (frame.right - frame.left)) / (xs[1] - xs[0]),
      (-up * (frame.bottom - frame.top)) / (ys[1] - ys[0]),
    ];
  };
  const [dx, dy] = inPixels(place.theta);
  const length = 58 * scale * Math.min(1, Math.hypot(dx, dy) / Math.hypot(...inPixels(run.path[0]))) ** 0.18;
  if (!(length > 16 * scale) || distance(head, best) < 8 * scale) return [];
  /** @type {(reach: number) => Pair} */
  const along = (reach) => [head[0] + (reach * dx) / Math.hypot(dx, dy), head[1] + (reach * dy) / Math.hypot(dx, dy)];
  const [tip, [x, y]] = [along(length), along(0.75 * length)];
  /** @type {Shape[]} */
  const arrow = [
    { d: polyline([head, along(length - 6 * scale)], frame), stroke: "ink", width: 1.6 },
    { d: inside(tip, frame) ? arrowhead(tip, Math.atan2(dy, dx), 10 * scale) : "", fill: "ink" },
  ];
  const name = {
    text: "downhill",
    x: x - 12 * scale,
    y: y - 12 * scale * Math.sign(-dx * dy || 1),
    fill: "ink",
    align: 1,
  };
  return distance(head, best) > 110 * scale && now.runs.length === 1 ? [...arrow, name] : arrow;
}
