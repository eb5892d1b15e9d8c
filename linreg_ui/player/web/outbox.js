/** @import { Gesture } from "./types.js" */

const RETRY_MS = 4000;

/** Gestures on their way to Python: one message at a time, numbered so that none is lost or counted twice. */
export class Outbox {
  #sender = Math.random().toString(36).slice(2);
  #count = 0;
  /** @type {(Gesture & {number: number})[]} */
  #waiting = [];
  #sent = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;

  /** @param {(report: object) => void} deliver */
  constructor(deliver) {
    this.deliver = deliver;
  }

  /** @param {Gesture} gesture */
  send(gesture) {
    const last = this.#waiting.at(-1);
    const open = last && last.number > this.#sent && last.on === gesture.on;
    if (open && last.set && gesture.set) last.set = { ...last.set, ...gesture.set };
    else if (open && last.edit && gesture.edit && gesture.continues) last.edit = gesture.edit;
    else this.#waiting.push({ ...gesture, number: ++this.#count });
    if (!this.#retry) this.#flush();
  }

  /**
   * @param {[string, number] | null} receipt The last gesture that Python has followed.
   * @returns {boolean} Whether that was all of them.
   */
  heard(receipt) {
    if (receipt?.[0] === this.#sender && this.#retry && receipt[1] >= this.#sent) {
      this.#waiting = this.#waiting.filter(({ number }) => number > receipt[1]);
      this.#flush();
    }
    return !this.#waiting.length;
  }

  #flush() {
    this.close();
    if (!this.#waiting.length) return;
    this.#sent = this.#count;
    this.#retry = setTimeout(() => this.#flush(), RETRY_MS);
    this.deliver({ sender: this.#sender, gestures: structuredClone(this.#waiting) });
  }

  close() {
    clearTimeout(this.#retry);
    this.#retry = undefined;
  }
}
