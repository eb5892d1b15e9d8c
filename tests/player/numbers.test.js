import assert from "node:assert/strict";
import { test } from "node:test";
import { format, ticks, tidy } from "../../linreg_ui/player/web/numbers.js";

test("numbers are written as on paper", () => {
  const written = [0, -0, 0.0005, 0.00005, -1234.56, 12345678, NaN, Infinity].map((value) => format(value));
  assert.deepEqual(written, ["0", "0", "0.0005", "5×10⁻⁵", "−1,235", "1.235×10⁷", "–", "–"]);
});

test("ticks are round, inside the range, and a year has no comma", () => {
  assert.deepEqual(ticks(-0.1, 0.45, 3), [
    [0, "0"],
    [0.2, "0.2"],
    [0.4, "0.4"],
  ]);
  assert.deepEqual(
    ticks(1999, 2021, 3).map(([, text]) => text),
    ["2000", "2010", "2020"],
  );
});

test("ticks of a narrow range far from zero all differ", () => {
  const texts = ticks(1e9, 1e9 + 0.01, 5).map(([, text]) => text);
  assert.ok(texts.length >= 3);
  assert.equal(new Set(texts).size, texts.length);
});

test("a range without width has no ticks", () => {
  for (const [low, high] of [
    [1, 1],
    [0, Infinity],
    [NaN, 1],
  ])
    assert.deepEqual(ticks(low, high, 5), []);
});

test("tidying drops only the digits finer than the grain", () => {
  assert.deepEqual([tidy(0.1 + 0.2, 0.004), tidy(-12345.6, 250), tidy(1.23456e-20, 1e-22)], [0.3, -12300, 1.23e-20]);
});

test("even a narrow axis has two numbers to give it a scale", () => {
  for (const [low, high] of [
    [-3.6, 3.2],
    [-0.9, 0.7],
    [0.11, 0.19],
  ])
    assert.ok(ticks(low, high, 1).length >= 2);
});
