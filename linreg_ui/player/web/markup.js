import { icon } from "./dom.js";
import { EDITOR_TOOLS } from "./editor.js";
import { LINE_HANDLES, START_HANDLE } from "./handles.js";
import { plotMarkup } from "./plot.js";
import { RATE_MARKUP } from "./rate.js";
import { READOUT_MARKUP } from "./readout.js";

const SHORTCUTS = [
  ["Space", "play or pause"],
  ["← → or a clicker", "one step"],
  ["Home, End", "first or last step"],
  ["− +", "lower or raise the rate"],
  ["[ ]", "slower or faster"],
  ["B or .", "hide or reveal the answer"],
  ["E", "residuals"],
  ["F", "projector"],
];

/** @type {(name: Parameters<typeof icon>[0], label: string, key: string) => string} */
const button = (name, label, key) =>
  `<button class="lp-tool lp-icon" data-part="${name}" aria-label="${label}" title="${label} (${key})">${icon(name)}</button>`;

export const MARKUP = `
  <div class="lp-plots">
    ${plotMarkup(
      "surface",
      `
      <button class="lp-tool" data-part="hide" title="Keep the optimum secret until the class has guessed (B)"></button>
      <button class="lp-tool lp-live" data-part="stretch" title="Stretch the axes, to see into a thin valley">Stretch</button>`,
      START_HANDLE,
    )}
    ${plotMarkup(
      "fit",
      `${EDITOR_TOOLS}
      <button class="lp-tool" data-part="residuals" title="Show each point's miss as a line, then as a square (E)"></button>`,
      LINE_HANDLES,
    )}
    <div class="lp-lower">${plotMarkup("loss")}${plotMarkup("weights")}</div>
  </div>
  <div class="lp-transport">
    ${button("first", "Back to the start", "Home")}${button("back", "Step back", "←")}
    ${button("play", "Play", "Space")}${button("forward", "Step forward", "→")}
    <input type="range" data-part="scrubber" aria-label="Step" min="0" max="1000">
    <span class="lp-count" data-part="count"></span>
    <select class="lp-tool" data-part="speed" aria-label="Playback speed" title="Playback speed">
      ${[0.25, 0.5, 1, 2, 4].map((speed) => `<option value="${speed}">${speed}× speed</option>`).join("")}
    </select>
    <button class="lp-tool" data-part="projector" title="The stage alone, full screen (F)"></button>
    <details class="lp-menu lp-keys" name="lp-menu">
      <summary class="lp-tool">Keys</summary>
      <dl>${SHORTCUTS.map(([keys, effect]) => `<dt>${keys}</dt><dd>${effect}</dd>`).join("")}</dl>
    </details>
  </div>
  ${RATE_MARKUP}
  ${READOUT_MARKUP}`;
