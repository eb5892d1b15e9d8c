/** @import { Gesture } from "./types.js" */
import { Outbox } from "./outbox.js";
import { Player } from "./player.js";

/** A player and its conversation with Python, whichever host carries the messages. */
export class Stage {
  /** @type {Player | undefined} */
  player;
  /** @type {any} The large parts, which Python sends only when they change. */
  #parts = {};

  /**
   * @param {HTMLElement} host
   * @param {(report: unknown) => void} deliver
   * @param {{guest?: boolean}} [options]
   */
  constructor(host, deliver, options) {
    this.host = host;
    this.outbox = new Outbox(deliver);
    this.options = options;
  }

  /** @param {Gesture} gesture */
  send(gesture) {
    this.outbox.send(gesture);
  }

  /** @type {(message: any) => boolean} Whether Python has heard every gesture so far. */
  receive({ ids, fresh, moment, receipt }) {
    const current = this.outbox.heard(receipt);
    // The same message comes again when the theme changes; its parts must stay the same objects.
    const changed = Object.entries(fresh).filter(([name, part]) => this.#parts[name]?.id !== part.id);
    const parts = { ...this.#parts, ...Object.fromEntries(changed) };
    this.#parts = parts;
    if (Object.entries(ids).some(([name, id]) => parts[name]?.id !== id)) this.send({ resend: true });
    else if (this.player) this.player.update(parts, moment, current);
    else this.player = new Player(this.host, parts, moment, (gesture) => this.send(gesture), this.options);
    return current;
  }

  remove() {
    this.outbox.close();
    this.player?.remove();
  }
}
