/**
 * What the stage needs of the page around it, which Streamlit offers no setting for.
 * @import { Gesture } from "../../player/web/types.js"
 */

const SETTING_CHANGERS = "[role=option], [data-testid=stSidebar] :is([data-testid=stButton], [data-testid=stSlider])";
const ADDRESS_MS = 350;
const NARROW = 1000;
const MARGIN_PIXELS = 20;

/** @type {(id: string, rest?: string) => HTMLElement | null} */
const find = (id, rest = "") => document.querySelector(`[data-testid=${id}] ${rest}`);

/** The page's address, without the inner path of the frame that Community Cloud puts around it. */
export const ownAddress = () => location.origin + location.pathname.replace(/(\/~\/\+)?\/?$/, "/");

/**
 * Streamlit adds a history entry for every change of address, so Back would never leave the page.
 * Safari also refuses more than about three changes a second.
 */
function replaceAddresses() {
  /** @type {string | URL | null | undefined} */
  let waiting;
  let resting = false;
  const write = () => {
    resting = Boolean(waiting);
    if (!waiting) return;
    history.replaceState({}, "", waiting);
    waiting = null;
    setTimeout(write, ADDRESS_MS);
  };
  history.pushState = (_state, _unused, address) => {
    waiting = address;
    if (!resting) write();
  };
}

/**
 * Streamlit shows a failed upload only as a red chip. This reports it, so that the page can say why.
 * @param {(gesture: Gesture) => void} send
 */
function watchUploads(send) {
  const failed = () => find("stFileChipIconError");
  /** @param {File | undefined} file */
  const watch = (file) => {
    const uploader = find("stFileUploader");
    if (!file || !uploader) return;
    const watching = new MutationObserver(() => {
      if (!failed()) return;
      watching.disconnect();
      send({ failedUpload: { name: file.name, size: file.size, blocked: top !== window && navigator.onLine } });
    });
    watching.observe(uploader, { childList: true, subtree: true });
  };
  addEventListener("change", ({ target }) => target instanceof HTMLInputElement && watch(target.files?.[0]), true);
  addEventListener("drop", ({ dataTransfer }) => watch(dataTransfer?.files[0]), true);
}

/** What scrolls the open tab. */
export const tabPane = () => document.querySelector(".st-key-side")?.parentElement;

/**
 * A clicker cannot scroll, so in a lesson it pages through the formulas before it goes on.
 * @param {KeyboardEvent} event
 */
function pageThroughFormulas(event) {
  const [by, pane] = [{ PageDown: 1, PageUp: -1 }[event.key], tabPane()];
  const lecturing = document.querySelector(".lp-projecting .st-key-lesson");
  if (!by || !lecturing || !pane?.querySelector(".st-key-tab-mathematics")) return;
  const unseen = by > 0 ? pane.scrollHeight - pane.clientHeight - pane.scrollTop : pane.scrollTop;
  if (unseen < MARGIN_PIXELS) return;
  pane.scrollBy(0, 0.8 * by * pane.clientHeight);
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * @param {(gesture: Gesture) => void} send
 * @param {() => void} rest Called when a control is about to replace the run.
 */
export function tendPage(send, rest) {
  const showStage = () => {
    // Only an open sidebar has this button.
    if (innerWidth < NARROW) find("stSidebarCollapseButton", "button")?.click();
  };
  replaceAddresses();
  watchUploads(send);
  addEventListener("keydown", pageThroughFormulas, true);
  addEventListener(
    "pointerup",
    ({ target }) => target instanceof Element && target.closest(SETTING_CHANGERS) && rest(),
    true,
  );
  // A dialog hears Escape only while the focus is inside it.
  addEventListener(
    "keydown",
    ({ key, target }) =>
      key === "Escape" && target === document.body && find("stDialog", "[aria-label=Close]")?.click(),
  );
  // The sidebar is drawn after the stage. On a tablet it would leave the stage too little room.
  const sidebar = new MutationObserver(() => find("stSidebar") && arrived());
  const arrived = () => {
    sidebar.disconnect();
    showStage();
  };
  if (find("stSidebar")) arrived();
  else sidebar.observe(document.body, { childList: true, subtree: true });
  return { showStage };
}

/**
 * Let the stage take the rest of the window, and lay the open tab over the space that it leaves beside the map.
 * @param {HTMLElement} host
 */
export function fitStage(host) {
  const stage = /** @type {HTMLElement} */ (host.closest(".st-key-stage"));
  const main = /** @type {HTMLElement} */ (find("stMainBlockContainer"));
  const measure = () => {
    const box = stage.getBoundingClientRect();
    const room = innerHeight - (box.top - main.getBoundingClientRect().top) - 8;
    /** @type {Record<string, number>} */
    const sizes = { "stage-height": Math.max(Math.min(room, box.width * 0.9), 430) };
    const space = host.querySelector("[data-part=space]");
    if (space) {
      const { left, top, width, height } = space.getBoundingClientRect();
      Object.assign(sizes, {
        "side-left": left - box.left,
        "side-top": top - box.top,
        "side-width": width,
        "side-height": height,
      });
      if (space !== watched) resizing.observe(space);
      watched = space;
    }
    for (const [name, pixels] of Object.entries(sizes)) stage.style.setProperty(`--${name}`, `${Math.round(pixels)}px`);
  };
  /** @type {Element | undefined} */
  let watched;
  const resizing = new ResizeObserver(() => requestAnimationFrame(measure));
  for (const element of [main, host]) resizing.observe(element);
  addEventListener("resize", measure);
  measure();
}
