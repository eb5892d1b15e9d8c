/**
 * The map in three dimensions: each ring lifted to the height of its error.
 *
 * @import { Axes } from "./axes.js"
 * @import { Shape } from "./shapes.js"
 * @import { Instant } from "./trail.js"
 * @import { Pair } from "./types.js"
 */
import { onMap, travellers } from "./map-picture.js";
import { circle, polygon, polyline, star } from "./shapes.js";

export const BOWL_NOTE = "The same map with the error as height, so descent really goes downhill. Drag to turn it.";
const TILT = 0.3;

/** @type {(axes: Axes, now: Instant, turn: number) => Shape[]} */
export function bowlPicture(axes, now, turn) {
  const [{ frame, scale }, { map, scene }] = [axes, now.parts];
  const heights = Array.from(map.levels, (level) => level - scene.lowest);
  const start = Math.max(...now.runs.map(({ run }) => run.excess[0]));
  // The rim holds every start, and as much of a climbing path as the map has rings for.
  const peak = Math.min(Math.max(...now.runs.flatMap(({ run }) => Array.from(run.excess.slice(0, 60)))), 12 * start);
  const outer = Math.max(
    0,
    heights.findLastIndex((height) => height >= Math.max(peak, heights[heights.length - 4])),
  );
  const [rim, centre] = [Math.max(heights[outer] ?? 1, start), onMap(now.parts, scene.optimum)];
  const spans = axes.ranges.map(([low, high]) => high - low);
  const units = map.equal ? [1, 1].map(() => Math.max(...spans)) : spans;
  const { x: xs = [], y: ys = [] } = map.figure.data[outer] ?? {};
  const radii = Array.from(xs, (x, index) =>
    Math.hypot((Number(x) - centre[0]) / units[0], (ys[index] - centre[1]) / units[1]),
  );
  const radius = Math.max(Math.min(Math.max(...radii), 3), 0.1);
  const [width, height] = [frame.right - frame.left, frame.bottom - frame.top];
  const reach = Math.min(0.5 * width, 0.7 * height);

  /** @type {(point: ArrayLike<number>, above: number) => Pair} */
  const project = (point, above) => {
    const [x, y] = [0, 1].map((axis) => (point[axis] - centre[axis]) / units[axis] / radius);
    const [across, back] = [x * Math.cos(turn) - y * Math.sin(turn), x * Math.sin(turn) + y * Math.cos(turn)];
    return [
      frame.left + width / 2 + reach * across,
      frame.bottom - height * (0.12 + (0.62 * above) / rim) - TILT * reach * back,
    ];
  };
  const rings = map.figure.data
    .map(({ x, y }, ring) => Array.from(x, (_, index) => project([x[index], y[index]], heights[ring])))
    .slice(outer);
  const best = project(centre, 0);
  const ribs = (rings[0] ?? []).flatMap((_, index) =>
    index % 8 ? [] : polyline([...rings.map((ring) => ring[index]), best], frame),
  );
  /** @type {Shape[]} */
  const compass = [0, 1].flatMap((axis) => {
    const tip = project(
      [centre[0] + (1 - axis) * 0.55 * units[0] * radius, centre[1] + axis * 0.55 * units[1] * radius],
      0,
    );
    const name = { text: map.titles[axis], x: tip[0], y: tip[1] + 10 * scale, fill: "muted", align: 0.5, weight: 400 };
    return [{ d: polyline([best, tip], frame), stroke: "muted/0.6" }, name];
  });
  const paths = now.runs.map(({ run }) =>
    run.path.map((theta, index) => project(onMap(now.parts, theta), run.excess[index])),
  );
  const { lines, balls } = travellers(axes, now, paths, best);
  /** @type {Shape[]} */
  const answer = [
    { d: star(best, 10 * scale, 5), fill: "closed", stroke: "paper" },
    { text: scene.bestName, x: best[0], y: best[1] + 20 * scale, fill: "closed", align: 0.5 },
  ];
  return [
    ...rings.map((ring) => ({ d: polygon(ring), fill: "contour/0.04", stroke: "contour/0.55", clip: frame })),
    { d: ribs.join(""), stroke: "contour/0.3" },
    { d: circle(paths[0][0], 8 * scale), fill: "paper/0.8", stroke: "descent", width: 2, clip: frame },
    { text: "start", x: paths[0][0][0], y: paths[0][0][1] - 19 * scale, fill: "descent", align: 0.5 },
    ...lines,
    ...(now.hide ? [] : answer),
    ...balls,
    ...compass,
    { text: "↑ error", x: frame.left, y: frame.top, fill: "muted", weight: 400 },
  ];
}
