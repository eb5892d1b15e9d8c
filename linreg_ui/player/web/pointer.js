/**
 * Pointing at the map by mouse, touch or keyboard. In 3-D, the same gestures turn the bowl.
 *
 * @import { Plot } from "./plot.js"
 * @import { Pair, Parts, Vector } from "./types.js"
 */
import { ARROWS, onDrag } from "./dom.js";
import { dot, moved } from "./runs.js";
import { inside } from "./shapes.js";

export class MapPointer {
  /** @type {Pair | undefined} */
  #pixel;
  turn = 0;

  /**
   * @param {Plot} plot
   * @param {() => boolean} inBowl
   * @param {(byKey: boolean) => void} changed
   */
  constructor(plot, inBowl, changed) {
    this.plot = plot;
    const { canvas } = plot;
    /** @type {(pixel: Pair | undefined, byKey?: boolean) => void} */
    const point = (pixel, byKey = false) => {
      const next = pixel && !inBowl() && inside(pixel, plot.axes.frame) ? pixel : undefined;
      if (!next && !this.#pixel) return;
      this.#pixel = next;
      changed(byKey);
    };
    canvas.tabIndex = 0;
    for (const name of /** @type {const} */ (["pointermove", "pointerdown"])) {
      // A pressed mouse is moving the start, whose own line is already drawn.
      canvas.addEventListener(name, (event) =>
        point(event.buttons && event.pointerType === "mouse" ? undefined : plot.pixelOf(event)),
      );
    }
    // A finger leaves as soon as it lifts, so its line stays until something else is touched.
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && point(undefined));
    for (const name of ["pointercancel", "blur"]) canvas.addEventListener(name, () => point(undefined));
    canvas.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const [[dx, dy], reach, { left, right, top, bottom }] = [
        ARROWS[event.key],
        event.shiftKey ? 30 : 8,
        plot.axes.frame,
      ];
      const [x, y] = this.#pixel ?? [(left + right) / 2, (top + bottom) / 2];
      /** @type {Pair} */
      const next = [x + reach * dx, y + reach * dy];
      if (inBowl()) this.turn += 0.2 * dx;
      else if (inside(next, plot.axes.frame)) this.#pixel = next;
      changed(true);
    });
    onDrag(canvas, (press) => {
      const from = this.turn;
      if (!inBowl()) return undefined;
      return (event) => {
        this.turn = from + (event.clientX - press.clientX) / 120;
        changed(false);
      };
    });
  }

  /** @type {(parts: Parts) => Vector | undefined} The parameters under the pointer. */
  pointed({ map, scene }) {
    const point = this.#pixel && this.plot.axes.toPoint(this.#pixel);
    return (
      point &&
      moved(
        scene.optimum,
        map.axes.map((axis, index) => point[index] - dot(axis, scene.optimum)),
        map.axes,
      )
    );
  }
}
