/**
 * The player's adapter for Streamlit: it mounts the stage, the other plots and downloads as components.
 *
 * @typedef {{key: string, data: Uint8Array, parentElement: HTMLElement,
 *   setTriggerValue: (name: string, value: unknown) => void}} Component
 * @typedef {{component: Component, host: HTMLElement, stage?: Stage, chart?: Chart}} Mount
 */
import { Chart } from "../../player/web/chart.js";
import { animation, offlinePage } from "../../player/web/exports.js";
import { download } from "../../player/web/save.js";
import { Stage } from "../../player/web/stage.js";
import { decode } from "../../player/web/wire.js";
import { keepInBrowser } from "./keepsakes.js";
import { fitStage, ownAddress, tabPane, tendPage } from "./streamlit-page.js";

/** @type {WeakMap<HTMLElement, Mount>} */
const mounts = new WeakMap();
/** @type {Stage | undefined} */
let stage;
let uploads = 0;
let pane = "";
/** @type {{id: string, got: Map<number, Blob>}} */
let arriving = { id: "", got: new Map() };
const page = tendPage(
  (gesture) => stage?.send(gesture),
  () => stage?.player?.rest(),
);

/** @param {Component} component */
export function update(component) {
  const { parentElement } = component;
  const mount = mounts.get(parentElement) ?? {
    component,
    host: parentElement.appendChild(document.createElement("div")),
  };
  mounts.set(parentElement, Object.assign(mount, { component }));
  const message = decode(component.data);
  if (message.download) collect(message.download);
  else if (message.chart) {
    mount.chart ??= new Chart(mount.host, (set) => stage?.player?.send({ set }));
    mount.chart.update(message);
  } else showStage(mount, message);
}

/**
 * A file comes in pieces, in any order, and a piece comes again when the theme changes.
 * @param {{id: string, name: string, place: number, pieces: number, content: BlobPart}} piece
 */
function collect({ id, name, place, pieces, content }) {
  if (id !== arriving.id) arriving = { id, got: new Map() };
  const { got } = arriving;
  if (got.has(place)) return;
  got.set(place, new Blob([content]));
  if (got.size === pieces) download(name, new Blob([...got].sort(([a], [b]) => a - b).map(([, blob]) => blob)));
}

/** @type {(mount: Mount, message: any) => void} */
function showStage(mount, message) {
  const first = !mount.stage;
  mount.stage ??= new Stage(mount.host, (report) => mount.component.setTriggerValue("report", report));
  stage = mount.stage;
  if (first) fitStage(mount.host);
  const current = stage.receive(message);
  if (current && message.here !== ownAddress()) stage.send({ here: ownAddress() });
  if (message.uploads > uploads) page.showStage();
  uploads = message.uploads;
  if (message.pane !== pane) tabPane()?.scrollTo(0, 0);
  pane = message.pane;
  keepInBrowser(message.keep, current, (gesture) => stage?.send(gesture));
  // Keys should work on arrival, but a page that merely embeds the stage must not be scrolled to it.
  if (first) stage.player?.root.focus({ preventScroll: true });
}

/** @param {Component} component */
export function remove({ parentElement }) {
  const mount = mounts.get(parentElement);
  mounts.delete(parentElement);
  (mount?.stage ?? mount?.chart)?.remove();
  mount?.host.remove();
}

// Python marks plain buttons in its HTML with what they do.
document.addEventListener("click", async ({ target, detail }) => {
  const button = target instanceof Element && target.closest("[data-gesture], [data-copy], [data-export]");
  if (!(button instanceof HTMLButtonElement) || detail > 1) return;
  const [label, { gesture, export: format }] = [button.textContent, button.dataset];
  if (gesture) {
    stage?.send(JSON.parse(gesture));
    stage?.player?.rest();
  } else if (format && stage?.player) {
    if (button.textContent === "Drawing…") return;
    button.textContent = "Drawing…";
    download(`descent.${format}`, format === "gif" ? await animation(stage.player) : offlinePage(stage.player));
    button.textContent = label;
  } else if (button.previousElementSibling) {
    // The clipboard API needs https, and this does not.
    getSelection()?.selectAllChildren(button.previousElementSibling);
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    setTimeout(() => Object.assign(button, { textContent: "Copy" }), 2000);
  }
});
