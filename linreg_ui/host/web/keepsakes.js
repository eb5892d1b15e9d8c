/** The visitor's table stays in their own browser for the life of the tab, so that it survives a reload or a restart. */

const KEY = "linreg-table";
let offeredAt = "";

/**
 * @param {{wanted: string | null, known: string[], store?: {digest: string, packed: string}}} order
 * @param {string} cue Changes with each visit to the server, so that the file is offered once per visit.
 * @param {(packed: string) => void} offer
 */
export function keepFile({ wanted, known, store }, cue, offer) {
  try {
    const digest = sessionStorage.getItem(`${KEY}-digest`);
    if (store) {
      sessionStorage.setItem(KEY, store.packed);
      sessionStorage.setItem(`${KEY}-digest`, store.digest);
    } else if (wanted && wanted === digest) {
      if (offeredAt !== cue) offer(sessionStorage.getItem(KEY) ?? "");
      offeredAt = cue;
    } else if (digest && !known.includes(digest)) {
      for (const key of [KEY, `${KEY}-digest`]) sessionStorage.removeItem(key);
    }
  } catch {
    // Storage is full or forbidden. The page will ask for the file, as it does for a large one.
  }
}
