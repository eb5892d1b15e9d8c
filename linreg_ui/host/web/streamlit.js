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
import { keepFile } from "./stored-file.js";
import { fitStage, ownAddress, tendPage } from "./streamlit-page.js";

/** @type {WeakMap<HTMLElement, Mount>} */
const mounts = new WeakMap();
/** @type {Stage | undefined} */
let stage;
let [downloaded, uploads] = ["", 0];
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
  if (message.download) {
    if (message.download.id !== downloaded) download(message.download.name, new Blob([message.download.content]));
    downloaded = message.download.id;
  } else if (message.chart) {
    mount.chart ??= new Chart(mount.host, (set) => stage?.player?.send({ set }));
    mount.chart.update(message);
  } else showStage(mount, message);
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
  keepFile(message.file, message.moment.cue, (file) => stage?.send({ file }));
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
