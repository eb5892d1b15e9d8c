/** @import { Run, Timetable, Vector } from "./types.js" */
import { floorIndex } from "./runs.js";

/** @type {(value: number, from: Vector, to: Vector) => number} */
function lookUp(value, from, to) {
  const index = floorIndex(from, value);
  if (index === from.length - 1) return to[index];
  return to[index] + ((value - from[index]) / (from[index + 1] - from[index])) * (to[index + 1] - to[index]);
}

/** The playhead. */
export class Clock {
  tick = 0;
  playing = false;
  /** @type {Timetable} */
  timetable = { seconds: [0, 1], ticks: [0, 1] };
  /** @type {Vector} The ticks at which some run has a step to show. */
  stops = [0];
  /** Ticks in one step of the current run. */
  pace = 1;

  /** @type {(timetable: Timetable, runs: Pick<Run, "steps" | "pace">[]) => void} */
  follow(timetable, runs) {
    const stops = runs.flatMap(({ steps, pace }) => Array.from(steps, (step) => step * pace));
    Object.assign(this, { timetable, pace: runs[0].pace, stops: [...new Set(stops)].sort((a, b) => a - b) });
  }

  get end() {
    return this.stops[this.stops.length - 1];
  }

  get duration() {
    return this.timetable.seconds[this.timetable.seconds.length - 1];
  }

  /** From 0 to 1, in playing time, which gives the early steps room on the scrubber. */
  get progress() {
    return lookUp(this.tick, this.timetable.ticks, this.timetable.seconds) / this.duration;
  }

  set progress(share) {
    this.tick = share >= 1 ? this.end : lookUp(share * this.duration, this.timetable.seconds, this.timetable.ticks);
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.progress += seconds / this.duration;
    if (this.tick >= this.end) this.playing = false;
  }

  /** @param {number} tick */
  jump(tick) {
    this.tick = Math.min(Math.max(tick, 0), this.end);
    this.playing = false;
  }

  /** @param {number} by Whole steps, even where the path has been thinned. */
  step(by) {
    const steps = Math.min(this.tick, this.end) / this.pace;
    // A faster run can leave the playhead between two steps of this one.
    const from = by < 0 && !this.playing ? Math.ceil(steps - 1e-6) : Math.floor(steps + 1e-6);
    this.jump((from + by) * this.pace);
  }

  /** @param {number} [by] Stops to move on from the one under the playhead. */
  stop(by = 0) {
    const index = floorIndex(this.stops, this.tick + 1e-6) + by;
    this.tick = this.stops[Math.min(Math.max(index, 0), this.stops.length - 1)];
    this.playing = false;
  }
}
