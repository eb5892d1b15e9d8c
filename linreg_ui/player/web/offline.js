/** The entry point of an exported page. */
import { Player } from "./player.js";
import { decode } from "./wire.js";

/**
 * @param {HTMLElement} host
 * @param {string} base64 The whole message.
 */
export function replay(host, base64) {
  const { parts, moment } = decode(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
  const player = new Player(host, parts, moment);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.setView({}));
}
