/**
 * @import { Gesture, Moment, Parts, Vector } from "./types.js"
 * @typedef {{lr?: number, start?: Vector}} Wish
 */
import { preview } from "./runs.js";

/** The rate and the start that the viewer has asked for, until Python confirms them. */
export class Draft {
  /** @type {Wish} */
  asked = {};
  dragging = false;
  /** Python has heard of this drag already, so the rest of it belongs to the same undo. */
  #reported = false;

  /**
   * The run that was asked for. Nothing if Python has not sent what it takes to draw it.
   * @param {Moment} moment
   * @param {Parts} parts
   */
  run({ runs: [confirmed], slider }, parts) {
    const { lr = confirmed.lr, start = confirmed.path[0] } = this.asked;
    const same = lr === confirmed.lr && start.every((value, index) => value === confirmed.path[0][index]);
    return same ? confirmed : preview(confirmed, lr, start, parts, slider);
  }

  /** @type {(wish: Wish, done: boolean) => boolean} Whether there is anything new to draw or to report. */
  add(wish, done) {
    const before = JSON.stringify(this.asked);
    this.asked = { ...this.asked, ...wish };
    this.dragging = !done;
    return done || before !== JSON.stringify(this.asked);
  }

  /** @type {(wish: Wish) => Gesture} */
  gesture(wish) {
    const continues = this.#reported;
    this.#reported = this.dragging;
    return { set: Object.fromEntries(Object.entries(wish).map(([name, value]) => [name, [String(value)]])), continues };
  }

  /**
   * Forget what Python has answered, and what cannot apply to a new scene.
   * @param {boolean} current Python has heard every gesture so far.
   * @param {boolean} newScene
   * @param {number} parameters
   */
  settle(current, newScene, parameters) {
    if ((current && !this.dragging) || this.asked.start?.length !== parameters) delete this.asked.start;
    if ((current || newScene) && !this.dragging) delete this.asked.lr;
  }
}
