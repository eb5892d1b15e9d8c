import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../../linreg_ui/player/web/clock.js";

function following(...runs) {
  const clock = new Clock();
  clock.follow({ seconds: [0, 2, 4], ticks: [0, 10, 100] }, runs);
  return clock;
}
const thinned = { steps: [0, 1, 2, 10, 100], pace: 1 };

test("early steps play slowly, and playing stops at the end", () => {
  const clock = Object.assign(following(thinned), { playing: true });
  const seen = [1, 1, 1, 9].map((seconds) => {
    clock.advance(seconds);
    return [clock.tick, clock.playing];
  });
  assert.deepEqual(seen, [
    [5, true],
    [10, true],
    [55, true],
    [100, false],
  ]);
});

test("one step is one step in a gap, and a stop is the next that can be shown", () => {
  const clock = Object.assign(following(thinned), { tick: 10 });
  clock.step(1);
  assert.equal(clock.tick, 11);
  clock.stop(1);
  assert.equal(clock.tick, 100);
  clock.step(-Infinity);
  assert.equal(clock.tick, 0);
});

test("stepping goes back from the end of a longer pinned run", () => {
  const clock = following({ steps: [0, 1, 2], pace: 1 }, thinned);
  clock.step(Infinity);
  clock.step(-1);
  assert.equal(clock.tick, 99);
});

test("in a race by epochs, a step back from a ragged end lands on the last whole step", () => {
  const clock = following({ steps: [0, 1, 2], pace: 20 }, { steps: [0, 45], pace: 1 });
  clock.step(Infinity);
  clock.step(-1);
  assert.equal(clock.tick, 40);
});
