/**
 * Keep the stage's words and buttons in line with its state.
 *
 * @import { Clock } from "./clock.js"
 * @import { Place, Track } from "./track.js"
 * @import { Moment, Parts, View } from "./types.js"
 */
import { format, ICONS, mark, part, write } from "./dom.js";

/** @type {Record<string, string>} For a blended run, until Python has judged it. */
const ENDINGS = { converged: "it converges", diverged: "it diverges", unfinished: "it is not there by the last step" };
const SECRET = "The answer is hidden. Where is the lowest point, and will descent get there?";

/** @type {(root: HTMLElement, run: Track, verdict: string | undefined, hide: boolean) => void} */
export function showVerdict(root, run, verdict, hide) {
  write(part(root, "verdict"), hide ? SECRET : (verdict ?? `At rate ${run.lr} ${ENDINGS[run.status]}.`));
  mark(part(root, "verdict"), "data-status", hide ? "hidden" : run.status);
}

/** @type {(root: HTMLElement, view: View, moment: Moment, parts: Parts) => void} */
export function showSwitches(root, view, moment, parts) {
  write(part(root, "hide"), view.hide ? "Reveal answer" : "Hide answer");
  part(root, "hide").classList.toggle("lp-invite", view.hide);
  write(part(root, "residuals"), view.residuals === "squares" ? "Squares" : "Residuals");
  write(part(root, "projector"), view.projector ? "Exit projector" : "Projector");
  mark(part(root, "residuals"), "aria-pressed", view.residuals !== "off");
  mark(part(root, "stretch"), "aria-pressed", view.stretch);
  mark(part(root, "auto"), "aria-pressed", moment.autoRate);
  part(root, "stretch").hidden = parts.surface.parabola;
  part(root, "pin").disabled = !moment.canPin;
  part(root, "speed").value = String(2 ** Math.round(Math.log2(view.speed)));
}

/** @type {(root: HTMLElement, clock: Clock, track: Track, place: Place) => void} */
export function showPlayhead(root, clock, track, place) {
  const [step, last] = [track.steps[place.index], track.steps[track.steps.length - 1]];
  const count = `step ${step.toLocaleString("en")} of ${last.toLocaleString("en")}`;
  write(part(root, "count"), count);
  part(root, "scrubber").value = String(Math.round(1000 * clock.progress));
  mark(
    part(root, "scrubber"),
    "aria-valuetext",
    clock.playing ? "playing" : `${count}, loss ${format(track.excess[place.index], 2)} above its minimum`,
  );
  const [button, action] = [part(root, "play"), clock.playing ? "Pause" : "Play"];
  if (button.ariaLabel !== action) {
    Object.assign(button, { ariaLabel: action, title: `${action} (Space)` });
    button.querySelector("path").setAttribute("d", clock.playing ? ICONS.pause : ICONS.play);
  }
}
