import { icon } from "./dom.js";
import { EDITOR_TOOLS } from "./editor.js";
import { LINE_HANDLES, START_HANDLE } from "./handles.js";
import { SHORTCUTS } from "./keys.js";
import { plotMarkup } from "./plot.js";
import { RATE_MARKUP } from "./rate.js";
import { READOUT_MARKUP } from "./readout.js";

/** @type {(name: Parameters<typeof icon>[0], label: string, key: string, more?: string) => string} */
const button = (name, label, key, more = "") =>
  `<button class="lp-tool lp-icon ${more}" data-part="${name}" aria-label="${label}" title="${label} (${key})">${icon(name)}</button>`;

/** @type {(tabs: string[]) => string} */
export const markup = (tabs) => `
  <p class="lp-lead" data-part="lead"></p>
  <div class="lp-plots">
    ${plotMarkup(
      "map",
      `<button class="lp-tool" data-part="bowl" title="Show the error as height">3-D</button>
      <button class="lp-tool lp-live" data-part="stretch" title="Stretch the axes, to see into a thin valley">Stretch</button>
      <button class="lp-tool" data-part="hide" title="Keep the optimum secret until the class has guessed (B)"></button>`,
      `${START_HANDLE}<span class="lp-unseen" data-part="pointed" aria-live="polite"></span>`,
    )}
    <div class="lp-side">
      <div class="lp-tabs lp-paged" role="tablist" aria-label="Beside the map">
        ${tabs.map((tab) => `<button role="tab" value="${tab}">${tab[0].toUpperCase()}${tab.slice(1)}</button>`).join("")}
      </div>
      <div class="lp-fits" data-part="space">
        ${plotMarkup(
          "fit",
          `${EDITOR_TOOLS}
          <button class="lp-tool" data-part="residuals" title="Show each point's error as a line, then as a square (E)"></button>`,
          LINE_HANDLES,
        )}
        ${plotMarkup("weights")}
        ${plotMarkup("loss", `<button class="lp-tool lp-live" data-part="excess" title="How far the loss is above its minimum, on a logarithmic axis">Log</button>`)}
      </div>
    </div>
  </div>
  <div class="lp-transport">
    <div class="lp-playback">
      ${button("first", "Back to the start", "Home")}${button("back", "Step back", "←")}
      ${button("play", "Play", "Space")}${button("forward", "Step forward", "→")}
      <input type="range" data-part="scrubber" aria-label="Step" min="0" max="1000">
      <span class="lp-count" data-part="count"></span>
      <select class="lp-tool" data-part="speed" aria-label="Playback speed" title="Playback speed">
        ${[0.25, 0.5, 1, 2, 4].map((speed) => `<option value="${speed}">${speed}× speed</option>`).join("")}
      </select>
    </div>
    ${button("undo", "Undo", "Ctrl+Z", "lp-live")}${button("redo", "Redo", "Ctrl+Y", "lp-live")}
    <button class="lp-tool" data-part="projector" title="Large type, full screen (F)"></button>
    <details class="lp-menu lp-keys" name="lp-menu">
      <summary class="lp-tool">Keys</summary>
      <dl>${SHORTCUTS.map(([keys, effect]) => `<dt>${keys}</dt><dd>${effect}</dd>`).join("")}</dl>
    </details>
  </div>
  <p class="lp-arithmetic" data-part="arithmetic"></p>
  ${RATE_MARKUP}
  ${READOUT_MARKUP}
  <button class="lp-qr" data-part="qr" aria-label="Close the QR code" hidden><img alt="QR code of this screen's link"><span data-part="qr-caption"></span></button>`;
