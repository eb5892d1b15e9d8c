// Runs in the page before its own scripts, so that no time is spent talking to the browser.
let began = 0;
for (const name of ["keydown", "pointerup", "change"]) {
  addEventListener(
    name,
    (event) => {
      if (name !== "change" || event.target.type === "file") began = event.timeStamp;
    },
    true,
  );
}

/** Milliseconds from the latest gesture (or from navigation) to the first animation frame in which `isDrawn` holds. */
globalThis.until = (isDrawn) =>
  new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`Never drawn: ${isDrawn}`)), 20_000);
    const look = () => (isDrawn() ? resolve(performance.now() - began) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  });

globalThis.shows = (selector) => [...document.querySelectorAll(selector)].some((found) => found.checkVisibility());

/** What the stage says that only Python can change. */
globalThis.answer = () =>
  [".lp-closed", ".lp-verdict", ".lp-lead"].map((part) => document.querySelector(part).textContent).join() +
  document.querySelector(".lp-player").dataset.lr;

/** The time that each move of the pointer takes to handle and draw, without the wait for the next frame. */
globalThis.moves = [];
addEventListener(
  "pointermove",
  () => {
    const from = performance.now();
    // Moves are handled at the start of a frame, and a message is delivered after that frame is drawn.
    requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => globalThis.moves.push(performance.now() - from);
      port2.postMessage(0);
    });
  },
  true,
);

globalThis.framesPerSecond = (seconds) =>
  new Promise((resolve) => {
    const times = [];
    const count = (time) => {
      times.push(time);
      if (time - times[0] < 1000 * seconds) requestAnimationFrame(count);
      else resolve((1000 * (times.length - 1)) / (time - times[0]));
    };
    requestAnimationFrame(count);
  });
