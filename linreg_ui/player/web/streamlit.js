/**
 * The only module that knows Streamlit.
 *
 * @typedef {{key: string, data: Uint8Array, parentElement: HTMLElement,
 *   setTriggerValue: (name: string, value: unknown) => void}} Component
 * @typedef {{component: Component, host: HTMLElement, outbox?: Outbox, player?: Player, chart?: Chart}} Mount
 */
import { Chart } from "./chart.js";
import { provided } from "./dom.js";
import { Outbox } from "./outbox.js";
import { Player } from "./player.js";
import { decode } from "./wire.js";

const SETTING_CHANGERS = "[role=option], [data-testid=stSidebar] :is([data-testid=stButton], [data-testid=stSlider])";

/** @type {WeakMap<HTMLElement, Mount>} */
const mounts = new WeakMap();
/** @type {any} The large parts of the stage, which Python sends only when they change. */
let parts = {};

/** @param {Component} component */
export async function update(component) {
  const { parentElement } = component;
  const mount = mounts.get(parentElement) ?? {
    component,
    host: parentElement.appendChild(document.createElement("div")),
  };
  mounts.set(parentElement, Object.assign(mount, { component }));
  const message = decode(component.data);
  try {
    await provided.linregAssets;
  } catch {
    mount.host.textContent = "The plots could not be loaded. Check the connection, then reload the page.";
    return;
  }
  if (mounts.get(parentElement) !== mount) return;
  /** @type {(report: unknown) => void} */
  const deliver = (report) => mount.component.setTriggerValue("report", report);
  if (!message.chart) showStage(mount, message, deliver);
  else if (mount.chart) mount.chart.update(message);
  else mount.chart = new Chart(mount.host, message, deliver);
}

/** @type {(mount: Mount, message: any, deliver: (report: unknown) => void) => void} */
function showStage(mount, { ids, fresh, moment, receipt }, deliver) {
  if (!mount.outbox) {
    addEventListener("popstate", () => mount.outbox?.send({ link: location.search }));
    addEventListener(
      "pointerup",
      ({ target }) => {
        if (target instanceof Element && target.closest(SETTING_CHANGERS)) mount.player?.rest();
      },
      true,
    );
  }
  mount.outbox ??= new Outbox(deliver);
  const { outbox } = mount;
  const current = outbox.heard(receipt);
  // The same message comes again when the theme changes; its parts must stay the same objects.
  const changed = Object.entries(fresh).filter(([name, part]) => parts[name]?.id !== part.id);
  parts = { ...parts, ...Object.fromEntries(changed) };
  if (Object.entries(ids).some(([name, id]) => parts[name]?.id !== id)) outbox.send({ resend: true });
  else if (mount.player) mount.player.update(parts, moment, current);
  else mount.player = new Player(mount.host, parts, moment, (gesture) => outbox.send(gesture));
}

/** @param {Component} component */
export function remove({ parentElement }) {
  const mount = mounts.get(parentElement);
  mounts.delete(parentElement);
  mount?.outbox?.close();
  (mount?.player ?? mount?.chart)?.remove();
  mount?.host.remove();
  delete mount?.outbox;
}
