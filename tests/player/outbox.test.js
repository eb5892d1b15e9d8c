import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../../linreg_ui/player/web/outbox.js";

function opened(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const reports = [];
  const outbox = new Outbox((report) => reports.push(report));
  return { outbox, reports, confirm: (number) => outbox.heard([reports[0].sender, number]) };
}

test("one message is on its way at a time, and settings that wait are merged", (context) => {
  const { outbox, reports, confirm } = opened(context);
  for (const set of [{ lr: ["1"] }, { lr: ["2"], step: ["3"] }, { lr: ["4"] }]) outbox.send({ set });
  assert.equal(reports.length, 1);
  assert.equal(confirm(1), false);
  assert.deepEqual(reports[1].gestures, [{ set: { lr: ["4"], step: ["3"] }, number: 2 }]);
  assert.equal(confirm(2), true);
});

test("gestures on different data, and different points, are never merged", (context) => {
  const { outbox, reports, confirm } = opened(context);
  outbox.send({ pin: true });
  outbox.send({ set: { lr: ["1"] }, on: "a" });
  outbox.send({ set: { lr: ["2"] }, on: "b" });
  for (const [edit, continues] of [
    ["1_0_0", false],
    ["1_5_5", true],
    ["2_0_0", false],
  ])
    outbox.send({ edit, continues });
  confirm(1);
  assert.deepEqual(
    reports[1].gestures.map(({ on, edit }) => on ?? edit),
    ["a", "b", "1_5_5", "2_0_0"],
  );
});

test("what is not confirmed goes again under the same number", (context) => {
  const { outbox, reports, confirm } = opened(context);
  outbox.send({ pin: true });
  assert.equal(outbox.heard(["someone else", 7]), false);
  assert.equal(outbox.heard(null), false);
  context.mock.timers.tick(4000);
  assert.deepEqual(reports[1], reports[0]);
  confirm(1);
  context.mock.timers.tick(60_000);
  assert.equal(reports.length, 2);
});
