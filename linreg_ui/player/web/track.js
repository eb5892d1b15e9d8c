/**
 * Pick and blend among the paths that Python computed.
 * @import { Form, Ladder, Matrix, Run, Scene, Vector } from "./types.js"
 * @typedef {Run & {excess: number[], colour: string}} Track
 * @typedef {{index: number, share: number, theta: Vector}} Place `share` of the way on from row `index`.
 */

/** @type {(a: Vector, b: Vector) => number} */
export function dot(a, b) {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

/** @type {(rows: Matrix, vector: Vector) => number[]} */
export const times = (rows, vector) => rows.map((row) => dot(row, vector));

/** @type {(base: Vector, amounts: Vector, rows: Matrix) => number[]} */
export function moved(base, amounts, rows) {
  const result = Array.from(base);
  rows.forEach((row, index) => {
    for (let column = 0; column < row.length; column++) result[column] += amounts[index] * row[column];
  });
  return result;
}

/** @type {(form: Form, theta: Vector) => number} */
export const excess = (form, theta) =>
  form.root.reduce((sum, row, index) => sum + (dot(row, theta) - form.target[index]) ** 2, 0);

/** @type {(run: Run, scene: Scene, colour: string) => Track} */
export const toTrack = (run, scene, colour) => ({
  ...run,
  colour,
  excess: run.path.map((theta) => excess(scene.loss, theta)),
});

/**
 * The run for another rate or start, from the ladder. Nothing if the ladder does not hold it.
 * @param {Track} confirmed
 * @param {number} lr
 * @param {Vector} start
 * @param {Scene} scene
 * @param {Ladder} ladder
 * @returns {Track | undefined}
 */
export function blend(confirmed, lr, start, scene, ladder) {
  const shares = ladder.shares?.[ladder.rates.indexOf(lr)] ?? (lr === confirmed.lr ? confirmed.shares : undefined);
  if (!shares || !ladder.zones) return undefined;
  const error = times(
    ladder.directions,
    scene.optimum.map((best, index) => start[index] - best),
  );
  const diverges = lr > ladder.zones.limit;
  /** @type {Matrix} */
  const path = [start];
  const losses = [excess(scene.loss, start)];
  for (const left of shares.slice(1)) {
    path.push(
      moved(
        scene.optimum,
        error.map((size, index) => size * left[index]),
        ladder.directions,
      ),
    );
    losses.push(excess(scene.loss, path[path.length - 1]));
    if (diverges && losses[losses.length - 1] > scene.tooFar) break;
  }
  const arrived = losses[losses.length - 1] <= scene.tolerance ? "converged" : "unfinished";
  const steps = ladder.steps.slice(0, path.length);
  return { ...confirmed, lr, path, steps, excess: losses, status: diverges ? "diverged" : arrived };
}

/**
 * The last index whose value is at most `value`.
 * @type {(sorted: Vector, value: number) => number}
 */
export function floorIndex(sorted, value) {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (sorted[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** @type {(track: Track, tick: number, gliding: boolean) => Place} */
export function locate({ steps, path, pace }, tick, gliding) {
  const step = tick / pace + 1e-9;
  const index = floorIndex(steps, step);
  if (!gliding || index === steps.length - 1) return { index, share: 0, theta: path[index] };
  const share = (step - steps[index]) / (steps[index + 1] - steps[index]);
  return { index, share, theta: path[index].map((value, column) => value + share * (path[index + 1][column] - value)) };
}
