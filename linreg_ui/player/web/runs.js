/**
 * Pick and blend among the paths that Python computed. Python also says how each one ends.
 * @import { Form, Matrix, Parts, Run, Slider, Vector } from "./types.js"
 * @typedef {{index: number, share: number, theta: Vector, known: boolean}} Place `share` of the way on from row
 *   `index`. A step is not `known` while it lies in a gap of a thinned path, which Python is about to fill.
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

/** @type {(form: Form, theta: Vector) => number} */
export const evaluate = (form, theta) => form.minimum + excess(form, theta);

/**
 * The run for another rate or start. Nothing if Python has not sent what that takes.
 * @type {(confirmed: Run, lr: number, start: Vector, parts: Parts, slider: Slider) => Run | undefined}
 */
export function preview(confirmed, lr, start, { scene, previews, outcomes }, slider) {
  const stop = previews.rates.indexOf(lr);
  const extra = slider.extra.find((other) => other.lr === lr);
  const sameStart = start.every((value, index) => value === confirmed.path[0][index]);
  const [shares, ending] = [extra?.shares ?? previews.shares?.[stop], extra?.status ?? outcomes.statuses?.[stop]];
  const { directions = [] } = previews;
  const error = times(
    directions,
    scene.optimum.map((best, index) => start[index] - best),
  );
  /** @type {(left: Vector) => Vector} */
  const withLeft = (left) =>
    moved(
      scene.optimum,
      error.map((size, index) => size * left[index]),
      directions,
    );
  const whole = shares?.map(withLeft) ?? (sameStart ? outcomes.paths?.[stop] : undefined);
  if (!whole) return undefined;
  const { loss } = scene;
  const heights = loss ? whole.map((theta) => excess(loss, theta)) : Array.from(outcomes.excess?.[stop] ?? []);
  const length = (ending === "diverged" && heights.findIndex((height) => height > scene.tooFar) + 1) || whole.length;
  return {
    ...confirmed,
    lr,
    path: [start, ...whole.slice(1, length)],
    steps: previews.steps.slice(0, length),
    excess: heights.slice(0, length),
    // Past the limit, every start diverges. Nothing else is known about another start until Python has run it.
    status: sameStart || ending === "diverged" ? (ending ?? "") : "",
    slowdown: null,
    batches: undefined,
  };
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

/** @type {(run: Run, tick: number, gliding: boolean) => Place} */
export function locate({ steps, path, pace }, tick, gliding) {
  const step = tick / pace + 1e-9;
  const index = floorIndex(steps, step);
  const known = index === steps.length - 1 || step < steps[index] + 1;
  if (!gliding || index === steps.length - 1) return { index, share: 0, theta: path[index], known };
  const share = (step - steps[index]) / (steps[index + 1] - steps[index]);
  return {
    index,
    share,
    theta: path[index].map((value, column) => value + share * (path[index + 1][column] - value)),
    known: true,
  };
}
