/**
 * The map in three dimensions: each ring lifted to the height of its error.
 *
 * @import { Axes } from "./axes.js"
 * @import { Shape } from "./shapes.js"
 * @import { Instant } from "./trail.js"
 * @import { Pair } from "./types.js"
 */
import { onMap, travellers } from "./map-picture.js";
import { dot } from "./runs.js";
import { circle, clamp, distance, polygon, polyline, star } from "./shapes.js";

export const BOWL_NOTE = "The same map, with the error as height. Drag to turn it.";
/** The bowl's depth on screen, as a share of its height. */
const TILT = 0.16;
/** A climbing path stays in view until its excess is this many times the start's. */
const MOST_CLIMB = 25;

/**
 * From a place on the map and a height to a pixel. The view looks along the valley, where a zig-zag shows best.
 * @param {Axes} axes
 * @param {Pair} centre
 * @param {Pair[]} rim
 * @param {[Pair, number][]} marks Places, with their heights, that must fit the frame. The first is the start.
 * @param {number} turn
 * @returns {(place: Pair, height: number) => Pair}
 */
function camera({ ranges, panel, size, scale }, centre, rim, marks, turn) {
  const units = ranges.map(([low, high]) => (panel.equal ? 1 : high - low));
  /** @type {(place: Pair) => Pair} */
  const offset = (place) => [(place[0] - centre[0]) / units[0], (place[1] - centre[1]) / units[1]];
  const spokes = rim.map(offset).sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
  const [steepest = [1, 0], flattest = [0, 1]] = [spokes[0], spokes.at(-1)];
  const side = dot(steepest, offset(marks[0][0])) > 0 ? -1 : 1; // the start is on the left
  const angle = turn - Math.atan2(side * steepest[1], side * steepest[0]);
  const [top, depth] = [Math.max(...marks.map(([, height]) => height)) || 1, Math.hypot(...flattest)];
  /** @type {(place: Pair, height: number) => Pair} */
  const seen = (place, height) => {
    const [x, y] = offset(place);
    const back = x * Math.sin(angle) + y * Math.cos(angle);
    return [x * Math.cos(angle) - y * Math.sin(angle), -height / top - (TILT * back) / depth];
  };
  const corners = [seen(centre, 0), ...marks.map((mark) => seen(...mark))];
  const [across, down] = [0, 1].map((axis) => {
    const [low, high] = [Math.min, Math.max].map((pick) => pick(...corners.map((corner) => corner[axis])));
    const [from, to] = axis ? [32 * scale, size[1] - 64 * scale] : [56 * scale, size[0] - 20 * scale];
    return (/** @type {number} */ value) => from + ((value - low) / (high - low || 1)) * (to - from);
  });
  return (place, height) => {
    const [x, y] = seen(place, height);
    return [across(x), down(y)];
  };
}

/**
 * A rib goes on below its last ring as it bends between the last two: round for squared error, pointed for absolute.
 * @type {(centre: Pair, rib: [Pair, number][]) => [Pair, number][]}
 */
function bottom(centre, rib) {
  const [[outer, above], [inner, height] = [outer, above]] = rib.slice(-2);
  const bend = Math.log(above / height) / Math.log(distance(outer, centre) / distance(inner, centre));
  return [0.8, 0.6, 0.4, 0.2, 0].map((share) => [
    [centre[0] + share * (inner[0] - centre[0]), centre[1] + share * (inner[1] - centre[1])],
    height * share ** clamp(bend || 1, 1, 2),
  ]);
}

/** @type {(axes: Axes, now: Instant, turn: number) => Shape[]} */
export function bowlPicture(axes, now, turn) {
  const [{ frame, scale }, { map, scene }] = [axes, now.parts];
  const centre = onMap(now.parts, scene.optimum);
  const ceiling = MOST_CLIMB * Math.max(...now.runs.map(({ run }) => run.excess[0]));
  // While the outcome is a secret, the bowl's size must not tell how high a path will climb.
  const early = now.runs.flatMap(({ run }) =>
    run.path
      .slice(0, now.secret ? 1 : 60)
      .map((theta, index) => /** @type {[Pair, number]} */ ([onMap(now.parts, theta), run.excess[index]]))
      .filter(([, height]) => height <= ceiling),
  );
  const heights = Array.from(map.levels, (level) => level - scene.lowest);
  const peak = Math.max(...early.map(([, height]) => height), heights.at(-4) ?? 0);
  const outer = Math.max(
    0,
    heights.findLastIndex((height) => height >= peak),
  );
  const contours = map.figure.data
    .map(({ x, y }, ring) =>
      Array.from(x, (_, index) => /** @type {[Pair, number]} */ ([[x[index], y[index]], heights[ring]])),
    )
    .slice(outer);
  const rim = contours[0] ?? [];
  const project = camera(
    axes,
    centre,
    rim.map(([place]) => place),
    [...early, ...rim],
    turn,
  );

  const rings = contours.map((contour) => contour.map((mark) => project(...mark)));
  const best = project(centre, 0);
  const ribs = rim.flatMap((_, index) => {
    if (index % Math.ceil(rim.length / 12)) return [];
    const marks = contours.map((contour) => contour[index]).filter(Boolean);
    return polyline(
      [...marks, ...bottom(centre, marks)].map((mark) => project(...mark)),
      frame,
    );
  });
  /** @type {Shape[]} Each of the map's axes, as a short line along the floor. */
  const compass = [0, 1].flatMap((axis) => {
    const stride = Math.abs(axes.ranges[axis][1] - axes.ranges[axis][0]);
    const far = project([centre[0] + (1 - axis) * stride, centre[1] + axis * stride], 0);
    const share = (80 * scale) / distance(best, far);
    /** @type {Pair} */
    const tip = [best[0] + share * (far[0] - best[0]), best[1] + share * (far[1] - best[1])];
    const name = {
      text: map.titles[axis],
      x: tip[0],
      y: tip[1],
      fill: "muted",
      align: +(far[0] < best[0]),
      weight: 400,
    };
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
