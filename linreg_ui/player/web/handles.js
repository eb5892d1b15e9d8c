/**
 * The two ways to move the start: on the map, or by the ends of its line.
 *
 * @import { Pair, Parts, Vector } from "./types.js"
 * @import { Plot } from "./plot.js"
 * @typedef {{parts: Parts, start: Vector}} Situation
 */
import { ARROWS, mark, onDrag } from "./dom.js";
import { onMap } from "./map-picture.js";
import { tidy } from "./numbers.js";
import { dot, moved } from "./runs.js";
import { clamp, inside } from "./shapes.js";

export const START_HANDLE = `<button class="lp-handle" aria-label="Start point. Arrow keys move it." title="Drag the start"></button>`;
export const LINE_HANDLES = ["Left", "Right"]
  .map(
    (end) =>
      `<button class="lp-handle lp-knob" aria-label="${end} end of the starting line. Up and down arrows move it." title="Drag the line" hidden></button>`,
  )
  .join("");

export class StartHandles {
  /**
   * @param {Plot} map
   * @param {Plot} fit
   * @param {() => Situation} situation
   * @param {(start: Vector, done: boolean) => void} move
   */
  constructor(map, fit, situation, move) {
    this.map = map;
    this.fit = fit;
    this.situation = situation;
    this.move = move;
    this.ring = /** @type {HTMLElement} */ (map.area.querySelector(".lp-handle"));
    this.knobs = /** @type {HTMLElement[]} */ ([...fit.area.querySelectorAll(".lp-handle")]);

    /** @type {(point: Pair, from: Situation) => Vector} */
    const toStart = (point, { parts, start }) => {
      const { axes } = parts.map;
      const grain = Math.min(...map.axes.ranges.slice(0, start.length).map(([low, high]) => high - low)) / 1e4;
      return moved(
        start,
        axes.map((axis, index) => point[index] - dot(axis, start)),
        axes,
      ).map((value) => tidy(value, grain));
    };
    this.#attach(this.ring, map, () => this.#ringPixel(), toStart);
    onDrag(map.canvas, (press) => {
      // A finger on the plot is scrolling the page, so only the ring itself answers to touch.
      if (press.pointerType === "touch" || this.ring.hidden || !inside(map.pixelOf(press), map.axes.frame))
        return undefined;
      const follow = this.#follower(map, [0, 0], toStart);
      follow(press, false);
      return follow;
    });
    this.knobs.forEach((knob, end) => {
      this.#attach(
        knob,
        fit,
        () => this.#knobPixel(end),
        ([, y], { parts, start }) => {
          const { rows = [], moves = [] } = parts.fit.handles ?? {};
          const [low, high] = fit.axes.ranges[1];
          return moved(start, [y - dot(rows[end], start)], [moves[end]]).map((value, column) =>
            tidy(value, (high - low) / 1e3 / Math.max(...rows.map((row) => Math.abs(row[column])))),
          );
        },
      );
    });
  }

  /** @type {(plot: Plot, grip: Pair, toStart: (point: Pair, from: Situation) => Vector) => (event: PointerEvent, released: boolean) => void} */
  #follower(plot, grip, toStart) {
    const from = this.situation();
    return (event, released) => {
      const [x, y] = plot.pixelOf(event);
      this.move(toStart(plot.axes.toPoint([x + grip[0], y + grip[1]]), from), released);
    };
  }

  /** @type {(handle: HTMLElement, plot: Plot, where: () => Pair, toStart: (point: Pair, from: Situation) => Vector) => void} */
  #attach(handle, plot, where, toStart) {
    onDrag(handle, (press) => {
      const [centre, pointer] = [where(), plot.pixelOf(press)];
      return this.#follower(plot, [centre[0] - pointer[0], centre[1] - pointer[1]], toStart);
    });
    handle.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const [[x, y], [dx, dy], reach] = [where(), ARROWS[event.key], event.shiftKey ? 30 : 5];
      this.move(toStart(plot.axes.toPoint([x + reach * dx, y + reach * dy]), this.situation()), true);
    });
  }

  #ringPixel() {
    const { parts, start } = this.situation();
    return this.map.axes.toPixel(...onMap(parts, start));
  }

  /** @type {(end: number) => Pair} */
  #knobPixel(end) {
    const { parts, start } = this.situation();
    const { x: places = [], rows = [] } = parts.fit.handles ?? {};
    const [x, y] = this.fit.axes.toPixel(places[end], dot(rows[end], start));
    return [x, clamp(y, this.fit.axes.frame.top, this.fit.axes.frame.bottom)];
  }

  /**
   * @param {boolean} movable
   * @param {boolean} atStart The line on screen is the starting one, so it can be taken by its ends.
   */
  show(movable, atStart) {
    /** @type {(handle: HTMLElement, pixel: Pair | false) => void} */
    const put = (handle, pixel) => {
      if (handle.hidden !== !pixel) handle.hidden = !pixel;
      if (pixel) mark(handle, "style", `left:${pixel[0].toFixed(1)}px;top:${pixel[1].toFixed(1)}px`);
    };
    const ends = (movable && atStart && this.fit.visible && this.situation().parts.fit.handles?.x.length) || 0;
    put(this.ring, movable && this.#ringPixel());
    for (const [end, knob] of this.knobs.entries()) put(knob, end < ends && this.#knobPixel(end));
  }
}
