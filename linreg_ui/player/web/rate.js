/** @import { Previews, Slider } from "./types.js" */
import { mark, onDrag, part, write } from "./dom.js";
import { format } from "./numbers.js";
import { clamp } from "./shapes.js";

export const RATE_MARKUP = `
  <div class="lp-rate" data-part="rate">
    <span class="lp-label" data-part="rate-label"></span>
    <div class="lp-slider" data-part="slider" role="slider" tabindex="0" aria-label="Learning rate">
      <div class="lp-zones">${"<span><b></b></span>".repeat(4)}</div>
      <div class="lp-ticks" data-part="ticks"></div>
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
const SHOW_PROBLEM_MS = 6000;

/** The log slider with its zones, and the box for an exact rate. */
export class RateControl {
  /** @type {number[]} */
  #rates = [1];
  #rate = 1;
  #drawn = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #clearing;

  /**
   * @param {HTMLElement} element
   * @param {(rate: number, done: boolean) => void} choose
   * @param {(text: string) => void} type Python reads what was typed.
   */
  constructor(element, choose, type) {
    this.element = element;
    this.choose = choose;
    /** @type {HTMLElement} */
    this.slider = part(element, "slider");
    /** @type {HTMLInputElement} */
    this.typed = part(element, "typed");

    onDrag(this.slider, (press) => {
      // A finger may only be scrolling past, so it counts once it has moved sideways or lifted.
      let meant = press.pointerType !== "touch";
      /** @type {(event: PointerEvent, released: boolean, cancelled?: boolean) => void} */
      const follow = (event, released, cancelled) => {
        const [dx, dy] = [Math.abs(event.clientX - press.clientX), Math.abs(event.clientY - press.clientY)];
        meant ||= !cancelled && (released || (dx > 8 && dx > dy));
        const { left, width } = this.slider.getBoundingClientRect();
        const gaps = this.#rates.map((rate) => Math.abs(this.#share(rate) - (event.clientX - left) / width));
        if (meant) choose(this.#rates[gaps.indexOf(Math.min(...gaps))], released);
      };
      follow(press, false);
      return follow;
    });
    this.slider.addEventListener("keydown", (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      this.nudge(KEYS[event.key] * (event.shiftKey ? 5 : 1));
    });
    this.typed.addEventListener("change", () => type(this.typed.value));
    this.typed.addEventListener("keydown", (event) => {
      // Leaving the box commits it, and hands the keys back to the stage.
      if (event.key === "Enter")
        /** @type {HTMLElement | null} */ (element.closest(".lp-player"))?.focus({ preventScroll: true });
    });
    this.typed.addEventListener("focus", () => this.typed.select());
  }

  /** @param {number} stops */
  nudge(stops) {
    const beyond = this.#rates.filter((rate) => (rate - this.#rate) * Math.sign(stops) > 0);
    if (stops < 0) beyond.reverse();
    if (beyond.length) this.choose(beyond[Math.min(Math.abs(stops), beyond.length) - 1], true);
  }

  /** @param {string} problem Why what was typed was refused. The box goes back to the rate in use. */
  complain(problem) {
    this.typed.value = String(this.#rate);
    write(part(this.element, "problem"), problem);
    clearTimeout(this.#clearing);
    if (problem) this.#clearing = setTimeout(() => write(part(this.element, "problem"), ""), SHOW_PROBLEM_MS);
  }

  /** @param {number} rate */
  #share(rate) {
    const [low, high] = [this.#rates[0], this.#rates[this.#rates.length - 1]];
    return clamp(Math.log(rate / low) / Math.log(high / low), 0, 1);
  }

  /**
   * @param {Previews} previews
   * @param {Slider} marks
   * @param {number} rate
   * @param {boolean} secret Leave out the zones, for a class that is to predict them.
   */
  show(previews, marks, rate, secret) {
    const changed = rate !== this.#rate || !this.typed.value;
    this.#rate = rate;
    if (changed) this.complain("");
    const { zones, fastest, title } = secret ? { zones: [], fastest: null, title: "" } : marks;
    this.#rates = [...new Set([...previews.rates, ...(fastest ? [fastest] : [])])].sort((a, b) => a - b);
    const zone = (zones.find(({ upTo }) => rate <= upTo) ?? zones.at(-1))?.name;
    mark(part(this.element, "thumb"), "style", `left:${100 * this.#share(rate)}%`);
    mark(this.slider, "aria-valuemin", Math.min(rate, this.#rates[0]));
    mark(this.slider, "aria-valuemax", Math.max(rate, ...this.#rates));
    mark(this.slider, "aria-valuenow", rate);
    mark(this.slider, "aria-valuetext", zone ? `${rate}: ${zone}` : rate);
    mark(this.slider, "title", title ?? "");
    const width = this.slider.clientWidth;
    const drawn = JSON.stringify([previews.id, zones, fastest, width, document.fonts.status]);
    if (drawn !== this.#drawn) this.#drawScale(zones, fastest, width);
    this.#drawn = drawn;
  }

  /** @type {(zones: Slider["zones"], fastest: number | null | undefined, width: number) => void} */
  #drawScale(zones, fastest, width) {
    const edges = [0, ...zones.map(({ upTo }) => this.#share(upTo))];
    let room = width;
    for (const [index, band] of [...this.slider.querySelectorAll(".lp-zones span").entries()].reverse()) {
      const share = zones.length ? edges[index + 1] - edges[index] : Number(!index);
      const name = /** @type {HTMLElement} */ (band.firstElementChild);
      mark(band, "style", `width:${100 * share}%`);
      write(name, share * width > 8 ? (zones[index]?.name ?? "") : "");
      if (!name.textContent) continue;
      // A name that is wider than its zone pushes the names before it to the left.
      const left = Math.min(width * (edges[index] + share / 2) - name.offsetWidth / 2, room - name.offsetWidth);
      mark(name, "style", `left:${Math.max(left, 0)}px`);
      room = left - 6;
    }
    mark(part(this.element, "fastest"), "style", fastest ? `left:${100 * this.#share(fastest)}%` : "display:none");
    const [low, high] = [this.#rates[0], this.#rates[this.#rates.length - 1]].map(Math.log10);
    const powers = Array.from({ length: Math.floor(high) - Math.ceil(low) + 1 }, (_, index) => Math.ceil(low) + index);
    const stride = Math.ceil((60 * (high - low)) / Math.max(width, 1));
    // A number at either end would be cut off.
    const ticks = powers
      .filter((power) => power % stride === 0 && width * (0.5 - Math.abs(this.#share(10 ** power) - 0.5)) > 10)
      .map((power) => {
        const tick = document.createElement("span");
        const gap = fastest ? width * (this.#share(10 ** power) - this.#share(fastest)) : Infinity;
        write(tick, gap > -14 && gap < 62 ? "" : format(10 ** power).replace(/^1×/, "")); // room for the word "fastest"
        mark(tick, "style", `left:${100 * this.#share(10 ** power)}%`);
        return tick;
      });
    part(this.element, "ticks").replaceChildren(...ticks);
  }
}
