import assert from "node:assert/strict";
import { test } from "node:test";
import { nextStep } from "../../linreg_ui/player/web/arithmetic.js";

const scene = { names: ["intercept", "slope"], scaled: false };
const run = {
  steps: [0, 1, 9],
  path: [
    [1, 0],
    [0.98, 0.6533],
    [0, 2],
  ],
  lr: 0.01,
  slowdown: null,
};
const first = { index: 0, known: true };

test("a step reads as the update rule", () => {
  const sums = "new intercept = 1 − 0.01 × 2 = 0.98,   new slope = 0 − 0.01 × (−65.33) = 0.6533";
  assert.equal(nextStep(scene, run, first, 2), `Next step:  ${sums}`);
});

test("a narrow stage keeps the slope, and a decayed rate is the one shown", () => {
  const text = nextStep({ ...scene, scaled: true }, { ...run, slowdown: [2] }, first, 1);
  assert.equal(text, "Next step, in scaled units:  new slope = 0 − 0.005 × (−130.7) = 0.6533");
});

test("no sum is shown across a gap, or past the end", () => {
  assert.equal(nextStep(scene, run, { index: 1, known: true }, 2), "");
  assert.equal(nextStep(scene, run, { index: 2, known: true }, 2), "That was the last step.");
});

test("a scaled parameter that is only rounding reads as 0", () => {
  const rounded = {
    ...run,
    path: [
      [3, 8e-16],
      [4, 1e-15],
    ],
  };
  assert.match(nextStep({ ...scene, scaled: true }, rounded, first, 1), /new slope = 0 − 0.01 × 0 = 0$/);
});
