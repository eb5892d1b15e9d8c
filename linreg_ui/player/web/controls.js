/**
 * Buttons and keys, and what each asks of the player.
 * @import { Player } from "./player.js"
 */
import { part } from "./dom.js";
import { clamp } from "./shapes.js";

const RESIDUALS = ["off", "lines", "squares"];

/**
 * @param {Player} player
 * @param {AbortSignal} signal Ends the listening.
 */
export function attachControls(player, signal) {
  const { root, clock } = player;
  /** @type {(on: boolean) => void} */
  const project = (on) => {
    player.setView({ projector: on });
    // An iframe may forbid full screen. The stage then fills the frame.
    if (on) root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  };
  /** @type {(by: number) => void} */
  const hurry = (by) => player.setView({ speed: clamp(player.view.speed * by, 0.25, 4) });
  /** @type {Record<string, () => void>} */
  const actions = {
    first: () => player.pause(-Infinity),
    back: () => player.pause(-1),
    play: () => (clock.playing ? player.pause() : player.play()),
    forward: () => player.pause(1),
    hide: () => player.setView({ hide: !player.view.hide }),
    stretch: () => player.setView({ stretch: !player.view.stretch }),
    residuals: () => player.setView({ residuals: RESIDUALS[(RESIDUALS.indexOf(player.view.residuals) + 1) % 3] }),
    projector: () => project(!player.view.projector),
    auto: () => player.send({ set: { lr: "" } }),
    pin: () => player.send({ pin: true }),
  };
  for (const [name, action] of Object.entries(actions)) part(root, name).addEventListener("click", action);

  const scrubber = part(root, "scrubber");
  scrubber.addEventListener("input", () => {
    clock.progress = scrubber.value / 1000;
    player.pause(0, false);
  });
  // A drag that ends where it began has paused the run too, though it is no change.
  for (const ending of ["change", "pointerup"]) scrubber.addEventListener(ending, () => player.pause());
  part(root, "speed").addEventListener("change", () => player.setView({ speed: Number(part(root, "speed").value) }));

  /** @type {Record<string, () => void>} A clicker sends PageUp, PageDown, F5, and B or a full stop. */
  const keys = {
    " ": actions.play,
    ArrowLeft: actions.back,
    ArrowRight: actions.forward,
    Home: actions.first,
    End: () => player.pause(Infinity),
    b: actions.hide,
    ".": actions.hide,
    e: actions.residuals,
    f: actions.projector,
    "-": () => player.rate.nudge(-1),
    "+": () => player.rate.nudge(1),
    "=": () => player.rate.nudge(1),
    "[": () => hurry(0.5),
    "]": () => hurry(2),
  };
  /** @type {Record<string, () => void>} Elsewhere these keep their usual jobs, such as scrolling. */
  const clicker = {
    PageUp: actions.back,
    PageDown: actions.forward,
    ArrowDown: actions.back,
    ArrowUp: actions.forward,
    F5: actions.play,
    Escape: () => project(false),
  };

  document.addEventListener(
    "keydown",
    (event) => {
      const target = /** @type {HTMLElement} */ (event.target);
      const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
      const within = root.contains(target);
      const typing = target.closest("input:not([type=range]), textarea, select");
      const elsewhere = !within && target.closest("button, a, input, summary, canvas, [role]:not([role=tabpanel])");
      const { top, bottom } = root.getBoundingClientRect();
      if (event.defaultPrevented || event.altKey || typing || elsewhere || (!within && bottom < (bottom - top) / 2))
        return;
      if (event.ctrlKey || event.metaKey) {
        if (key === "z" && player.moment.edits) player.editor.undo();
        return;
      }
      if (key === "Escape") root.querySelector("details[open]")?.removeAttribute("open");
      // Space presses a button that was reached by keyboard, but not one that was merely clicked last.
      if (key === " " && target.matches("button:not(.lp-handle), summary") && target !== clicked) return;
      const clicking =
        player.view.projector || (target === scrubber && key !== "F5") || (within && key.startsWith("Page"));
      const action = keys[key] ?? (clicking ? clicker[key] : undefined);
      if (!action) return;
      event.preventDefault();
      action();
    },
    { signal },
  );

  /** @type {Element | null} */
  let clicked = null;
  document.addEventListener(
    "pointerdown",
    (event) => {
      const target = /** @type {Element} */ (event.target);
      clicked = target.closest("button");
      for (const menu of document.querySelectorAll(".lp-menu[open]"))
        if (!menu.contains(target)) menu.removeAttribute("open");
    },
    { signal, capture: true },
  );
  root.addEventListener("focusout", (event) => {
    if (event.target === clicked) clicked = null;
  });
  root.addEventListener("fullscreenchange", () => document.fullscreenElement || player.setView({ projector: false }));
}
