// Runs in the page before its own scripts, so that no time is spent talking to the browser.
let began = 0;
for (const name of ["keydown", "click", "pointermove"]) {
  addEventListener(
    name,
    (event) => {
      if (name !== "pointermove" || event.buttons) began = event.timeStamp;
    },
    true,
  );
}

/** Milliseconds from the latest gesture (or from navigation) to the first animation frame in which `isDrawn` holds. */
globalThis.until = (isDrawn) =>
  new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`Never drawn: ${isDrawn}`)), 30_000);
    const look = () => (isDrawn() ? resolve(performance.now() - began) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  });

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
