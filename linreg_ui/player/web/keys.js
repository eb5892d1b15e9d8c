/**
 * What each key does, and whether it is meant for the stage or for the control that has the focus.
 * @import { Actions } from "./controls.js"
 * @import { Player } from "./player.js"
 */

export const SHORTCUTS = [
  ["Space", "play or pause"],
  ["← → or a clicker", "one step"],
  ["Home, End", "first or last step"],
  ["− +", "lower or raise the rate"],
  ["[ ]", "slower or faster"],
  ["B or .", "hide or reveal the answer"],
  ["E", "errors as lines, then squares"],
  ["T", "next tab"],
  ["F, Q", "projector, QR code"],
  ["Ctrl+Z, Ctrl+Y", "undo, redo"],
];

/** @typedef {Record<string, keyof Actions | undefined>} Keys */
/** @type {Keys} */
const LETTERS = {
  b: "hide",
  ".": "hide",
  e: "residuals",
  f: "projector",
  q: "qr",
  t: "nextTab",
  "-": "lowerRate",
  "+": "raiseRate",
  "=": "raiseRate",
  "[": "slower",
  "]": "faster",
};
/** @type {Keys} A control that was reached by keyboard has its own use for these. */
const PLAYBACK = { " ": "play", ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };
/** @type {Keys} */
const PAGES = { PageUp: "previous", PageDown: "next" };
/** @type {Keys} Clickers send these too. Away from the projector they scroll or reload, as on any page. */
const CLICKER = { ...PAGES, ArrowDown: "back", ArrowUp: "forward", F5: "play" };

const TEXT_BOXES = "input:not([type=range], [type=radio], [type=checkbox]), textarea, select";
const CLOSED_LISTS = "select, [role=combobox][aria-expanded=false]";
const CONTROLS = "button, a, input, summary, canvas, [role=slider], [role=region], [tabindex='0']";
const MOVED_BY_ARROWS = ".lp-handle, canvas, [role=slider]";
const STEERED = ".lp-editing canvas, .js-plotly-plot";

/**
 * @param {Player} player
 * @param {KeyboardEvent} event
 * @param {boolean} clicked The focus got where it is by a click, so the control there is done with.
 * @returns {keyof Actions | undefined}
 */
function meaning({ root, view }, event, clicked) {
  const target = /** @type {HTMLElement} */ (event.target);
  const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
  const typing = target.matches(TEXT_BOXES) && !(clicked && target.matches(CLOSED_LISTS));
  if (typing || event.altKey || document.querySelector("[role=dialog]")) return undefined;
  if (event.ctrlKey || event.metaKey)
    return /** @type {Keys} */ ({ z: event.shiftKey ? "redo" : "undo", y: "redo" })[key];
  if (key === "Escape") return view.qr ? "qr" : view.projector ? "projector" : undefined;

  const onStage = root.contains(target);
  const idle =
    !target.matches(CONTROLS) || target.matches("[data-part=scrubber]") || (clicked && !target.closest(STEERED));
  // The stage's plain buttons need only Space, and the controls that arrows move need all but Space.
  const spare = onStage && target.matches(MOVED_BY_ARROWS) === (key === " ");
  const free = idle || spare;
  const clicker = view.projector && free ? CLICKER : view.projector || onStage ? PAGES : {};
  return LETTERS[key] ?? clicker[key] ?? (free ? PLAYBACK[key] : undefined);
}

/**
 * @param {Player} player
 * @param {Actions} actions
 * @param {EventTarget} keyboard Where keys are heard: the whole page, or in a notebook only the player.
 * @param {AbortSignal} signal Ends the listening.
 */
export function attachKeys(player, actions, keyboard, signal) {
  let clicked = false;
  /** @param {KeyboardEvent} event */
  const pressed = (event) => {
    if (event.key === "Tab") clicked = false;
    const action = meaning(player, event, clicked);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    // A button that kept the focus would be pressed again when Space comes up.
    if (clicked && !(/** @type {Element} */ (event.target).closest(STEERED)))
      player.root.focus({ preventScroll: true });
    actions[action]();
  };
  const early = { signal, capture: true };
  keyboard.addEventListener("keydown", /** @type {EventListener} */ (pressed), early);
  keyboard.addEventListener(
    "pointerdown",
    () => {
      clicked = true;
    },
    early,
  );
}
