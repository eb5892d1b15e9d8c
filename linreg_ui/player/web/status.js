/**
 * Keep the stage's words and buttons in line with its state.
 *
 * @import { Clock } from "./clock.js"
 * @import { Moment, Parts, Run, View } from "./types.js"
 */
import { ICONS, mark, part, write, writeDefined } from "./dom.js";
import { format } from "./numbers.js";

const PANELS = ["lead", "map", "tabs", "fit", "loss", "playback", "arithmetic", "rate", "numbers", "verdict"];

/** @type {(view: View, moment: Moment) => string} */
export function whyWithheld({ hide }, { staging }) {
  if (staging.waiting) return "Make your prediction first.";
  if (hide) return "The answer is hidden. Where is the lowest point, and will descent get there?";
  return "Which run will get there first? Play the race to find out.";
}

/** @type {(root: HTMLElement, run: Run, moment: Moment, parts: Parts, withheld: string) => void} */
export function showVerdict(root, run, moment, parts, withheld) {
  const confirmed = run === moment.runs[0];
  const ending = parts.previews.endings[run.status];
  const early = ending ? `At rate ${format(run.lr, 12)} ${ending}.` : "This is the path from the new start.";
  writeDefined(part(root, "verdict"), withheld || !confirmed ? [[withheld || early, ""]] : moment.verdict);
  mark(part(root, "judgement"), "data-status", withheld ? "hidden" : run.status);
  part(root, "advice").hidden = Boolean(withheld) || !confirmed || !moment.advice;
  write(part(root, "advice"), moment.advice?.label ?? "");
}

/** @type {(root: HTMLElement, view: View, moment: Moment, parts: Parts) => void} */
export function showSwitches(root, view, moment, parts) {
  const { panels, waiting, fit_first } = moment.staging;
  for (const name of PANELS) root.classList.toggle(`lp-no-${name}`, Boolean(panels && !panels.includes(name)));
  root.classList.toggle("lp-fit-first", Boolean(fit_first));
  root.classList.toggle("lp-weighted", Boolean(parts.scene.weights));
  root.classList.toggle("lp-projector", view.projector);
  document.documentElement.classList.toggle("lp-projecting", view.projector);
  mark(root, "data-tab", view.tab);
  for (const tab of root.querySelectorAll("[role=tab]"))
    mark(tab, "aria-selected", tab.getAttribute("value") === view.tab);
  writeDefined(part(root, "lead"), moment.lead);
  writeDefined(part(root, "rate-label"), parts.scene.terms["Learning rate"]);
  write(part(root, "hide"), view.hide ? "Reveal answer" : "Hide answer");
  part(root, "hide").classList.toggle("lp-invite", view.hide && !waiting);
  write(part(root, "residuals"), view.residuals === "squares" ? "Squares" : "Errors");
  write(part(root, "projector"), view.projector ? "Exit projector" : "Projector");
  const pressed = {
    residuals: view.residuals !== "off",
    stretch: view.stretch,
    bowl: view.bowl,
    excess: view.excess,
    auto: moment.autoRate,
  };
  for (const [name, on] of Object.entries(pressed)) mark(part(root, name), "aria-pressed", on);
  part(root, "stretch").hidden = parts.map.parabola || !(parts.map.thin || view.stretch);
  part(root, "bowl").hidden = parts.map.parabola || !view.rings;
  for (const name of ["undo", "redo"]) part(root, name).hidden = !moment.canUndo && !moment.canRedo;
  const disabled = { pin: !moment.canPin, undo: !moment.canUndo, redo: !moment.canRedo };
  for (const [name, off] of Object.entries(disabled)) part(root, name).disabled = off;
  for (const name of ["play", "forward", "scrubber", "hide"]) part(root, name).disabled = waiting;
  part(root, "speed").value = String(2 ** Math.round(Math.log2(view.speed)));
  part(root, "qr").hidden = !(view.qr && moment.qr);
  if (moment.qr) mark(part(root, "qr").firstElementChild, "src", moment.qr);
  write(part(root, "qr-caption"), moment.qrCaption ?? "");
}

/** @type {(root: HTMLElement, clock: Clock, parts: Parts) => void} */
export function showPlayhead(root, clock, parts) {
  const { ticksPerUnit, unit } = parts.loss;
  /** @type {(tick: number) => string} */
  const count = (tick) => (unit === "step" ? format(Math.floor(tick + 1e-6), 7) : format(tick / ticksPerUnit));
  const text = `${unit} ${count(clock.tick)} of ${count(clock.end)}`;
  write(part(root, "count"), text);
  part(root, "scrubber").value = String(Math.round(1000 * clock.progress));
  mark(part(root, "scrubber"), "aria-valuetext", clock.playing ? "playing" : text);
  const [button, action] = [part(root, "play"), clock.playing ? "Pause" : "Play"];
  if (button.getAttribute("aria-label") === action) return;
  mark(button, "aria-label", action);
  button.title = `${action} (Space)`;
  button.querySelector("path").setAttribute("d", clock.playing ? ICONS.pause : ICONS.play);
}
