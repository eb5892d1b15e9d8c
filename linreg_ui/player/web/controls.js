/**
 * Buttons and keys, and what each asks of the player.
 * @import { Player } from "./player.js"
 */
import { part } from "./dom.js";
import { clamp } from "./shapes.js";

const RESIDUALS = ["off", "lines", "squares"];
const CONTROLS = "button, a, input, summary, canvas, [role=slider], [role=region], [tabindex='0']";

/** @type {(options: string[], now: string, by?: number) => string} */
const next = (options, now, by = 1) => options[(options.indexOf(now) + by + options.length) % options.length];

/**
 * @param {Player} player
 * @param {EventTarget} keyboard Where keys are heard: the whole page, or in a notebook only the player.
 * @param {AbortSignal} signal Ends the listening.
 */
export function attachControls(player, keyboard, signal) {
  const { root, clock } = player;
  /** @type {(on: boolean) => void} */
  const project = (on) => {
    player.setView({ projector: on });
    // An iframe may forbid full screen. The stage then fills the frame.
    if (on) (keyboard === root ? root : document.documentElement).requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  };
  /** @type {(by: number) => void} */
  const hurry = (by) => player.setView({ speed: clamp(player.view.speed * by, 0.25, 4) });
  /** @type {(name: "stretch" | "bowl" | "excess" | "qr") => () => void} */
  const flip = (name) => () => player.setView({ [name]: !player.view[name] });
  /** @type {Record<string, () => void>} */
  const actions = {
    first: () => player.pause(-Infinity),
    back: () => player.pause(-1),
    play: () => (clock.playing ? player.pause() : player.play()),
    forward: () => player.pause(1),
    hide: () => player.moment.staging.waiting || player.setView({ hide: !player.view.hide }),
    stretch: flip("stretch"),
    bowl: flip("bowl"),
    excess: flip("excess"),
    qr: flip("qr"),
    residuals: () => player.setView({ residuals: next(RESIDUALS, player.view.residuals) }),
    projector: () => project(!player.view.projector),
    auto: () => player.send({ set: { lr: [] } }),
    pin: () => player.send({ pin: true }),
    undo: () => player.editor.drop({ undo: true }),
    redo: () => player.editor.drop({ redo: true }),
  };
  for (const [name, action] of Object.entries(actions)) part(root, name).addEventListener("click", action);
  part(root, "advice").addEventListener("click", (/** @type {MouseEvent} */ { detail }) => {
    if (detail < 2 && player.moment.advice) player.send({ set: player.moment.advice.set });
  });
  for (const tab of root.querySelectorAll("[role=tab]"))
    tab.addEventListener("click", () => player.setView({ tab: String(tab.getAttribute("value")) }));

  const scrubber = part(root, "scrubber");
  scrubber.addEventListener("input", () => {
    clock.progress = scrubber.value / 1000;
    player.pause(0, false);
  });
  // A drag that ends where it began has paused the run too, though it is no change.
  for (const ending of ["change", "pointerup"]) scrubber.addEventListener(ending, () => player.pause());
  part(root, "speed").addEventListener("change", () => player.setView({ speed: Number(part(root, "speed").value) }));

  /** @type {(by: number) => () => void} In a lesson, a clicker goes through the lesson. */
  const click = (by) => () => (player.moment.staging.clicker ? player.send({ advance: by }) : player.pause(by));
  /** @type {Record<string, () => void>} A control that was reached by keyboard has its own use for these. */
  const shared = {
    " ": actions.play,
    ArrowLeft: actions.back,
    ArrowRight: actions.forward,
    Home: actions.first,
    End: () => player.pause(Infinity),
  };
  /** @type {Record<string, () => void>} */
  const letters = {
    b: actions.hide,
    ".": actions.hide,
    e: actions.residuals,
    f: actions.projector,
    q: actions.qr,
    t: () => player.report && player.setView({ tab: next(player.moment.tabs, player.view.tab) }),
    "-": () => player.rate.nudge(-1),
    "+": () => player.rate.nudge(1),
    "=": () => player.rate.nudge(1),
    "[": () => hurry(0.5),
    "]": () => hurry(2),
  };
  /** @type {Record<string, () => void>} A clicker sends these, and B or a full stop. Elsewhere they scroll or reload. */
  const clicker = {
    PageUp: click(-1),
    PageDown: click(1),
    ArrowDown: actions.back,
    ArrowUp: actions.forward,
    F5: actions.play,
    Escape: () => (player.view.qr ? actions.qr() : project(false)),
  };

  /** @param {KeyboardEvent} event */
  const pressed = (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
    const typing = target.closest("input:not([type=range], [type=radio], [type=checkbox]), textarea, select");
    if (event.defaultPrevented || event.altKey || typing || document.querySelector("[role=dialog]")) return;
    if (key === "Escape") root.querySelector("details[open]")?.removeAttribute("open");
    const within = root.contains(target);
    const taken =
      target !== scrubber &&
      target.closest(CONTROLS) &&
      (!within || (key === " " && !target.matches(".lp-handle, canvas, [role=slider]")));
    const clicking =
      player.view.projector || (target === scrubber && key !== "F5") || (within && key.startsWith("Page"));
    const history = { z: event.shiftKey ? actions.redo : actions.undo, y: actions.redo }[key];
    const plain = letters[key] ?? (clicking ? clicker[key] : undefined) ?? (taken ? undefined : shared[key]);
    const action = event.ctrlKey || event.metaKey ? history : plain;
    if (!action) return;
    event.preventDefault();
    action();
  };
  keyboard.addEventListener("keydown", /** @type {EventListener} */ (pressed), { signal });

  keyboard.addEventListener(
    "click",
    (event) => {
      const target = /** @type {Element} */ (event.target);
      for (const menu of document.querySelectorAll(".lp-menu[open]"))
        if (!menu.contains(target)) menu.removeAttribute("open");
      // A button that was merely clicked must not keep the keys: Space would press it again.
      const keeps = target.closest(
        "[aria-haspopup], [role=combobox], [data-part=edit], [data-part=remove], .lp-editing canvas",
      );
      if (!(/** @type {MouseEvent} */ (event).detail) || keeps) return;
      if (
        target.closest(
          "button, summary, canvas, [role=slider], [role=option], label:has([type=radio], [type=checkbox])",
        )
      )
        setTimeout(
          () =>
            document.querySelector("[role=dialog], [role=listbox]") ||
            (target.matches("canvas") && /** @type {PointerEvent} */ (event).pointerType === "touch") ||
            root.focus({ preventScroll: true }),
          30,
        );
    },
    { signal, capture: true },
  );
  document.addEventListener(
    "fullscreenchange",
    () => document.fullscreenElement || player.setView({ projector: false }),
    { signal },
  );
}
