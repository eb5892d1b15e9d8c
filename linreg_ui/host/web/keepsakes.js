/**
 * What the address does not hold stays in the visitor's own browser for the life of the tab, so that it survives a
 * reload or a restart: their table, their work on other data, and the prediction that they have just made.
 *
 * @import { Gesture } from "../../player/web/types.js"
 * @typedef {{cue: string, work: object | null, wanted: string | null, known: string[],
 *   store?: {digest: string, packed: string}}} Order
 */

const [TABLE, DIGEST, WORK] = ["linreg-table", "linreg-table-digest", "linreg-work"];
let [visit, offeredAt] = ["", ""];

/** @type {(key: string, value?: string | null) => void} */
const keep = (key, value) => (value ? sessionStorage.setItem(key, value) : sessionStorage.removeItem(key));

/**
 * @param {Order} order Its cue names the visit, then counts the screens that were opened in it.
 * @param {boolean} current Python has heard every gesture, so whatever it no longer knows can go.
 * @param {(gesture: Gesture) => void} send
 */
export function keepInBrowser({ cue, work, wanted, known, store }, current, send) {
  try {
    const [earlier, digest] = [sessionStorage.getItem(WORK), sessionStorage.getItem(DIGEST)];
    const recalling = earlier && visit !== cue.split("-")[0];
    [visit] = cue.split("-");
    if (recalling) send({ recall: JSON.parse(earlier) });
    const settled = current && !recalling;
    if (settled) keep(WORK, work && JSON.stringify(work));

    if (store) {
      keep(TABLE, store.packed);
      keep(DIGEST, store.digest);
    } else if (wanted && wanted === digest) {
      if (offeredAt !== cue) send({ file: sessionStorage.getItem(TABLE) ?? "" });
      offeredAt = cue;
    } else if (settled && digest && !known.includes(digest)) {
      for (const key of [TABLE, DIGEST]) keep(key);
    }
  } catch {
    // Storage is full or forbidden. The page will ask for the file, as it does for a large one.
  }
}
