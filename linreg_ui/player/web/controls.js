/**
 * What the viewer can ask of the player, and the buttons that ask for it.
 * @import { Player } from "./player.js"
 * @typedef {ReturnType<typeof actionsOf>} Actions
 */
import { part } from "./dom.js";
import { attachKeys } from "./keys.js";
import { clamp } from "./shapes.js";

const RESIDUALS = ["off", "lines", "squares"];

/** @type {(options: string[], now: string) => string} */
const after = (options, now) => options[(options.indexOf(now) + 1) % options.length];

/**
 * @param {Player} player
 * @param {Element} screen What fills the screen at the projector.
 */
function actionsOf(player, screen) {
  /** @type {(name: "stretch" | "bowl" | "excess" | "qr") => () => void} */
  const flip = (name) => () => player.setView({ [name]: !player.view[name] });
  /** @type {(by: number) => () => void} */
  const hurry = (by) => () => player.setView({ speed: clamp(player.view.speed * by, 0.25, 4) });
  /** @type {(by: number) => () => void} In a lesson, a clicker goes through the lesson. */
  const turnPage = (by) => () => (player.moment.staging.clicker ? player.send({ advance: by }) : player.pause(by));
  return {
    first: () => player.pause(-Infinity),
    back: () => player.pause(-1),
    play: () => (player.clock.playing ? player.pause() : player.play()),
    forward: () => player.pause(1),
    last: () => player.pause(Infinity),
    previous: turnPage(-1),
    next: turnPage(1),
    slower: hurry(0.5),
    faster: hurry(2),
    lowerRate: () => player.rate.nudge(-1),
    raiseRate: () => player.rate.nudge(1),
    auto: () => player.send({ set: { lr: [] } }),
    pin: () => player.send({ pin: true }),
    undo: () => player.editor.drop({ undo: true }),
    redo: () => player.editor.drop({ redo: true }),
    hide: () => player.moment.staging.waiting || player.setView({ hide: !player.view.hide }),
    stretch: flip("stretch"),
    bowl: flip("bowl"),
    excess: flip("excess"),
    qr: flip("qr"),
    residuals: () => player.setView({ residuals: after(RESIDUALS, player.view.residuals) }),
    nextTab: () => player.report && player.setView({ tab: after(player.moment.tabs, player.view.tab) }),
    projector: () => {
      player.setView({ projector: !player.view.projector });
      // An iframe may forbid full screen. The stage then fills the frame.
      if (player.view.projector) screen.requestFullscreen?.().catch(() => {});
      else if (document.fullscreenElement) document.exitFullscreen();
    },
  };
}

/**
 * @param {Player} player
 * @param {boolean} guest The page belongs to someone else, so only keys pressed inside the player count.
 * @param {AbortSignal} signal Ends the listening.
 */
export function attachControls(player, guest, signal) {
  const { root, clock } = player;
  const actions = actionsOf(player, guest ? root : document.documentElement);
  attachKeys(player, actions, guest ? root : document, signal);
  for (const [name, action] of Object.entries(actions)) part(root, name)?.addEventListener("click", action);
  part(root, "advice").addEventListener("click", (/** @type {MouseEvent} */ { detail }) => {
    if (detail < 2 && player.moment.advice) player.send({ set: player.moment.advice.set });
  });
  for (const tab of root.querySelectorAll("[role=tab]"))
    tab.addEventListener("click", () => player.setView({ tab: String(tab.getAttribute("value")) }));
  part(root, "speed").addEventListener("change", () => player.setView({ speed: Number(part(root, "speed").value) }));

  const scrubber = part(root, "scrubber");
  scrubber.addEventListener("input", () => {
    clock.progress = scrubber.value / 1000;
    player.pause(0, false);
  });
  // A drag that ends where it began has paused the run too, though it is no change.
  for (const ending of ["change", "pointerup"]) scrubber.addEventListener(ending, () => player.pause());

  /** @param {Event} event */
  const closeMenus = (event) => {
    const page = /** @type {Document | ShadowRoot} */ (root.getRootNode());
    for (const menu of page.querySelectorAll(".lp-menu[open]"))
      if (event.type === "keydown" || !event.composedPath().includes(menu)) menu.removeAttribute("open");
  };
  addEventListener("click", closeMenus, { signal, capture: true });
  addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(event), { signal, capture: true });
  // In full screen the browser keeps Escape for itself.
  const leaveWithFullScreen = () => !document.fullscreenElement && player.view.projector && actions.projector();
  document.addEventListener("fullscreenchange", leaveWithFullScreen, { signal });
}
