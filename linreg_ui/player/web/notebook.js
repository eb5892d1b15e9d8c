/**
 * The player's adapter for notebooks, through anywidget. Each view of a widget gets a stage of its own.
 *
 * @typedef {{get: (name: string) => DataView, send: (report: unknown) => void,
 *   on: (event: string, listener: () => void) => void, off: (event: string, listener: () => void) => void}} Model
 */
import { part, provided, write } from "./dom.js";
import { Stage } from "./stage.js";
import { decode } from "./wire.js";

const PATIENCE_MS = 2500;
const WAITING = "Waiting for Python. Let the running cell finish or, if the kernel was restarted, run this cell again.";
const STYLE = `
  .lp-notebook { --stage-height: 570px; color: var(--jp-content-font-color1, inherit); }
  .lp-notebook .lp-player { box-sizing: border-box; padding: 0.6em; border-radius: 0.4em; background: var(--paper); }
  .lp-notebook > p { margin: 0; font: 14px / 1.3 system-ui, sans-serif; }
  .lp-notebook > p:not(:empty) { margin: 0.4em 0; padding: 0.4em 0.8em; border-left: 4px solid #8889; }`;

/** @type {(view: {model: Model, el: HTMLElement}) => () => void} Returns what to do when the view closes. */
export function render({ model, el }) {
  const frame = Object.assign(document.createElement("div"), {
    className: "lp-notebook",
    innerHTML: `<div data-part="stage"></div><p role="status" data-part="notices"></p>`,
  });
  // The styles go beside the player, because those of the page do not reach into marimo's shadow DOM.
  const textContent = provided.linregSources["player.css"] + STYLE;
  el.append(Object.assign(document.createElement("style"), { textContent }), frame);

  let [delivered, patience] = [0, 0];
  /** @param {any} report */
  const deliver = (report) => {
    // A busy kernel queues messages and loses none. Sent twice, a gesture could count twice when two views take turns.
    const gestures = report.gestures.filter((/** @type {{number: number}} */ { number }) => number > delivered);
    if (!gestures.length) return;
    delivered = gestures.at(-1).number;
    patience ||= setTimeout(() => write(part(frame, "notices"), WAITING), PATIENCE_MS);
    model.send({ ...report, gestures });
  };
  const stage = new Stage(part(frame, "stage"), deliver, { guest: true });
  const receive = () => {
    const { buffer, byteOffset, byteLength } = model.get("message");
    const message = decode(new Uint8Array(buffer, byteOffset, byteLength));
    clearTimeout(patience);
    patience = 0;
    write(part(frame, "notices"), message.notices.join(" "));
    stage.receive(message);
  };
  model.on("change:message", receive);
  receive();

  // Notebooks announce a new theme only by changing an attribute at the top of the page.
  const themes = new MutationObserver(() => stage.player?.layOut());
  themes.observe(document.documentElement, { attributeFilter: ["theme"] });
  themes.observe(document.body, { attributeFilter: ["class", "data-jp-theme-name"] });
  frame.addEventListener("keydown", keepFromNotebook);
  return () => {
    model.off("change:message", receive);
    clearTimeout(patience);
    themes.disconnect();
    stage.remove();
  };
}

/**
 * To a notebook, B adds a cell and D D deletes one. It may still hear Escape, and keys such as Ctrl+S and Shift+Enter.
 * @param {KeyboardEvent} event
 */
function keepFromNotebook(event) {
  const theirs = event.ctrlKey || event.metaKey || event.key === "Escape" || (event.shiftKey && event.key === "Enter");
  if (event.defaultPrevented || !theirs) event.stopPropagation();
}
