/** @import { Defined, Pair } from "./types.js" */

export const ICONS = {
  first: "M6 5h2v14H6zM19 5v14L9 12z",
  back: "M15 5l1.6 1.6L11.2 12l5.4 5.4L15 19l-7-7z",
  play: "M8 4.5v15L20 12z",
  pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  forward: "M9 5L7.4 6.6l5.4 5.4-5.4 5.4L9 19l7-7z",
  undo: "M9 4L3 9.5 9 15v-4.4h5.5a3.7 3.7 0 0 1 0 7.4H10v2.2h4.5a5.9 5.9 0 0 0 0-11.8H9z",
  redo: "M15 4l6 5.5-6 5.5v-4.4H9.5a3.7 3.7 0 0 0 0 7.4H14v2.2H9.5a5.9 5.9 0 0 1 0-11.8H15z",
  save: "M11 4h2v8l3-3 1.4 1.4L12 15.8l-5.4-5.4L8 9l3 3zM5 18h14v2H5z",
};

/** @type {(name: keyof typeof ICONS) => string} */
export const icon = (name) => `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;

/**
 * The element marked data-part="name".
 * @param {Element} root
 * @param {string} name
 * @returns {any}
 */
export const part = (root, name) => root.querySelector(`[data-part="${name}"]`);

/**
 * Text only ever enters the page this way, so a column's name cannot become markup.
 * @param {Node} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(element: Element, name: string, value: unknown) => void} */
export function mark(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/** @type {WeakMap<Element, string>} */
const written = new WeakMap();

/** @type {(element: Element, pieces: Defined) => void} The glossary's words become buttons that define them. */
export function writeDefined(element, pieces) {
  if (written.get(element) === String(pieces)) return;
  written.set(element, String(pieces));
  element.replaceChildren(
    ...pieces.map(([text, definition]) => {
      const word = Object.assign(document.createElement("button"), { className: "lp-term", textContent: text });
      word.dataset.define = definition;
      return definition ? word : text;
    }),
  );
}

/** @type {Record<string, Pair>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Follow a pointer from press to release.
 * @param {HTMLElement} element
 * @param {(press: PointerEvent) => ((event: PointerEvent, released: boolean, cancelled?: boolean) => void) | undefined} begin
 *   Returns what to do on each move and on the release, or nothing to let the press go.
 */
export function onDrag(element, begin) {
  element.addEventListener("pointerdown", (press) => {
    const follow = press.button === 0 && begin(press);
    if (!follow) return;
    press.preventDefault();
    element.focus({ preventScroll: true, focusVisible: false });
    element.setPointerCapture(press.pointerId);
    const drag = new AbortController();
    let latest = press;
    element.addEventListener(
      "pointermove",
      (event) => {
        latest = event;
        follow(event, false);
      },
      drag,
    );
    for (const ending of ["pointerup", "pointercancel", "lostpointercapture"]) {
      element.addEventListener(
        ending,
        () => {
          drag.abort();
          follow(latest, true, ending === "pointercancel");
        },
        drag,
      );
    }
  });
}

/** @type {{Plotly: any, linregPlotly: () => Promise<Blob>, linregSources: Record<string, string>}} What the scripts outside these modules provide. */
export const provided = /** @type {any} */ (globalThis);
