/** @import { Ladder } from "./types.js" */
import { format, mark, onDrag, part, write } from "./dom.js";
import { clamp } from "./shapes.js";

export const RATE_MARKUP = `
  <div class="lp-rate" data-part="rate">
    <span class="lp-label" aria-hidden="true">Learning rate</span>
    <div class="lp-slider" data-part="slider" role="slider" tabindex="0" aria-label="Learning rate">
      <div class="lp-zones"><span></span><span></span><span></span></div>
      <div class="lp-fastest" data-part="fastest"><span>fastest</span></div>
      <div class="lp-thumb" data-part="thumb"></div>
    </div>
    <input data-part="typed" aria-label="Type a rate" inputmode="decimal" autocomplete="off" spellcheck="false">
    <button class="lp-tool lp-live" data-part="auto" title="Let the page choose the rate">Auto</button>
    <button class="lp-tool lp-live" data-part="pin" title="Keep this run on the stage, to race it against the next">Pin run</button>
    <p class="lp-problem" data-part="problem" role="alert"></p>
  </div>`;

/** @type {Record<string, number>} */
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -Infinity, End: Infinity };

/** The log slider with its zones, and the box for an exact rate. */
export class RateControl {
  /** @type {number[]} */
  #rates = [1];
  #rate = 1;
  /** @type {Ladder | undefined} */
  #ladder;

  /**
   * @param {HTMLElement} element
   * @param {(rate: number, done: boolean) => void} choose
   */
  constructor(element, choose) {
    this.element = element;
    this.choose = choose;
    /** @type {HTMLElement} */
    this.slider = part(element, "slider");
    /** @type {HTMLInputElement} */
    this.typed = part(element, "typed");

    onDrag(this.slider, (press) => {
      /** @type {(event: PointerEvent, released: boolean) => void} */
      const follow = (event, released) => {
        const { left, width } = this.slider.getBoundingClientRect();
        const gaps = this.#rates.map((rate) => Math.abs(this.#share(rate) - (event.clientX - left) / width));
        choose(this.#rates[gaps.indexOf(Math.min(...gaps))], released);
      };
      follow(press, false);
      return follow;
    });
    this.slider.addEventListener("keydown", (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      this.nudge(KEYS[event.key] * (event.shiftKey ? 5 : 1));
    });
    this.typed.addEventListener("change", () => {
      const rate = Number(this.typed.value.replace(",", "."));
      const valid = rate >= 1e-300 && rate <= 1e300;
      this.#complain(valid ? "" : "The learning rate must be a number above 0, such as 0.05 or 1e-3.");
      if (valid) choose(rate, true);
    });
    this.typed.addEventListener("keydown", (event) => {
      // Leaving the box commits it, and hands the keys back to the stage.
      if (event.key !== "Enter") return;
      /** @type {HTMLElement | null} */ (element.closest(".lp-player"))?.focus({ preventScroll: true });
    });
    this.typed.addEventListener("focus", () => this.typed.select());
  }

  /** @param {number} rungs */
  nudge(rungs) {
    const beyond = this.#rates.filter((rate) => (rate - this.#rate) * Math.sign(rungs) > 0);
    if (rungs < 0) beyond.reverse();
    if (beyond.length) this.choose(beyond[Math.min(Math.abs(rungs), beyond.length) - 1], true);
  }

  /** @param {string} problem */
  #complain(problem) {
    write(part(this.element, "problem"), problem);
    mark(this.typed, "aria-invalid", Boolean(problem));
  }

  /** @param {number} rate */
  #share(rate) {
    const [low, high] = [this.#rates[0], this.#rates[this.#rates.length - 1]];
    return clamp(Math.log(rate / low) / Math.log(high / low), 0, 1);
  }

  /** The name of the zone that the rate lies in, where there are zones. */
  get zone() {
    const zones = this.#ladder?.zones;
    return zones?.names[Number(this.#rate > zones.smoothBelow) + Number(this.#rate > zones.limit)];
  }

  /**
   * @param {Ladder} ladder
   * @param {number} rate
   * @param {boolean} secret Leave out the zones, for a class that is to predict them.
   */
  show(ladder, rate, secret) {
    if (rate !== this.#rate || !this.typed.value) {
      this.typed.value = String(rate);
      this.#complain("");
    }
    this.#ladder = ladder;
    this.#rates = Array.from(ladder.rates);
    this.#rate = rate;
    const zones = secret ? undefined : ladder.zones;
    const edges = zones ? [0, this.#share(zones.smoothBelow), this.#share(zones.limit), 1] : [0, 1, 1, 1];
    this.slider.querySelectorAll(".lp-zones span").forEach((band, index) => {
      mark(band, "style", `width:${100 * (edges[index + 1] - edges[index])}%`);
      write(band, zones?.names[index] ?? "");
    });
    this.slider.classList.toggle("lp-plain", !zones);
    mark(
      part(this.element, "fastest"),
      "style",
      zones?.fastest ? `left:${100 * this.#share(zones.fastest)}%` : "display:none",
    );
    mark(part(this.element, "thumb"), "style", `left:${100 * this.#share(rate)}%`);
    mark(this.slider, "aria-valuemin", Math.min(rate, this.#rates[0]));
    mark(this.slider, "aria-valuemax", Math.max(rate, ...this.#rates));
    mark(this.slider, "aria-valuenow", rate);
    mark(this.slider, "aria-valuetext", zones ? `${rate}: ${this.zone}` : rate);
    mark(
      this.slider,
      "title",
      zones ? `Smooth below ${format(zones.smoothBelow, 3)}, diverges above ${format(zones.limit, 3)}` : "",
    );
  }
}
