import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, floorIndex, locate, preview } from "../../linreg_ui/player/web/runs.js";

// The loss is 1 + (θ − 2)², so each step at rate r leaves 1 − 2r of the error.
const loss = { root: [[1]], target: [2], minimum: 1 };
const scene = { optimum: [2], loss, tooFar: 100 };
const steps = [0, 1, 2, 3];
const shares = (rate) => steps.map((step) => [(1 - 2 * rate) ** step]);
const previews = { rates: [0.25, 2], steps, directions: [[1]], shares: [shares(0.25), shares(2)] };
const parts = { scene, previews, outcomes: { statuses: ["converged", "diverged"] } };
const run = { lr: 0.1, steps: [0, 1, 10], path: [[0], [1], [4]], pace: 2 };
const slider = { extra: [] };

test("a form is its minimum plus a square", () => assert.equal(evaluate(loss, [5]), 10));

test("a preview from another start is the textbook's path, with no claim on how it ends", () => {
  const { path, excess, status } = preview(run, 0.25, [10], parts, slider);
  assert.deepEqual([path, excess, status], [[[10], [6], [4], [3]], [64, 16, 4, 1], ""]);
  assert.equal(preview(run, 0.25, [0], parts, slider).status, "converged");
});

test("a diverging preview is cut once it is too far to show", () => {
  const { path, steps, status } = preview(run, 2, [0], parts, slider);
  assert.deepEqual([path, steps, status], [[[0], [8], [-16]], [0, 1, 2], "diverged"]);
});

test("nothing is made up for a rate that Python has not sent", () => {
  assert.equal(preview(run, 0.3, [0], parts, slider), undefined);
  const extra = [{ lr: 0.5, status: "converged", shares: shares(0.5) }];
  assert.deepEqual(preview(run, 0.5, [0], parts, { extra }).path, [[0], [2], [2], [2]]);
});

test("whole paths serve only their own start, and bring their heights under another loss", () => {
  const outcomes = { statuses: ["hovering"], paths: [[[0], [1], [3], [1]]], excess: [[2, 1, 1, 1]] };
  const other = { scene: { ...scene, loss: null }, previews: { rates: [0.25], steps }, outcomes };
  assert.deepEqual(preview(run, 0.25, [0], other, slider).excess, [2, 1, 1, 1]);
  assert.equal(preview(run, 0.25, [1], other, slider), undefined);
});

test("the floor index stays inside the list", () => {
  assert.deepEqual(
    [-1, 0, 0.9, 1, 9, 10, 99].map((value) => floorIndex([0, 1, 10], value)),
    [0, 0, 0, 1, 1, 2, 2],
  );
});

test("a step in the gap of a thinned path is not known, but can be glided through", () => {
  assert.deepEqual(
    [2, 8, 20, 99].map((tick) => locate(run, tick, false).known),
    [true, false, true, true],
  );
  assert.ok(Math.abs(locate(run, 8, true).theta[0] - 2) < 1e-6);
  assert.deepEqual(locate(run, 99, true).theta, [4]);
});
