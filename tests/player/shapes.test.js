import assert from "node:assert/strict";
import { test } from "node:test";
import { clip, polyline } from "../../linreg_ui/player/web/shapes.js";

const frame = { left: 0, top: 0, right: 100, bottom: 100 };

test("a segment is cut at the frame", () => {
  assert.deepEqual(clip([-100, 50], [300, 50], frame), [
    [0, 50],
    [100, 50],
  ]);
  assert.equal(clip([-10, 5], [5, -10], frame), null);
  assert.equal(clip([200, 0], [200, 100], frame), null);
});

test("a path that leaves and returns lifts the pen", () => {
  assert.equal(
    polyline(
      [
        [50, 50],
        [150, 50],
        [150, 80],
        [50, 80],
      ],
      frame,
    ),
    "M50 50L100 50M100 80L50 80",
  );
});

test("a diverging path gives the canvas only numbers that it can draw", () => {
  const path = polyline(
    [
      [50, 50],
      [1e300, 50],
      [Infinity, -Infinity],
      [NaN, NaN],
      [10, 10],
    ],
    frame,
  );
  assert.equal(path, "M50 50L100 50");
});
