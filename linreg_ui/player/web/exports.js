/**
 * The two files that the player makes of itself: an animation, and a page that replays the run with no network.
 * @import { Player } from "./player.js"
 */
import { Axes } from "./axes.js";
import { Clock } from "./clock.js";
import { provided } from "./dom.js";
import { fitPicture } from "./fit-picture.js";
import { Gif } from "./gif.js";
import { mapPicture, onMap } from "./map-picture.js";
import { format } from "./numbers.js";
import { arrange, paint } from "./paint.js";
import { locate } from "./runs.js";
import { channels } from "./theme.js";

const [WIDTH, HEIGHT, FRAMES_PER_SECOND] = [440, 380, 10];

/** @param {Player} player */
export async function animation({ parts, moment, view, root }) {
  const theme = { colours: parts.scene.palette.light, font: getComputedStyle(root).fontFamily, scale: 1 };
  const top = 16 + 18 * moment.runs.length;
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * WIDTH, height: top + HEIGHT });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  const gif = new Gif(canvas.width, canvas.height, Object.values(theme.colours).map(channels));
  const starts = moment.runs.map(({ path }) => onMap(parts, path[0]));
  const panels = [
    { axes: new Axes(parts.map, theme, [WIDTH, HEIGHT], starts), picture: mapPicture },
    { axes: new Axes(parts.fit, theme, [WIDTH, HEIGHT]), picture: fitPicture },
  ].map((panel) => ({ ...panel, still: panel.axes.still() }));
  const clock = new Clock();
  clock.follow(moment.timetable, moment.runs);
  const frames = Math.ceil(clock.duration * FRAMES_PER_SECOND);
  for (let frame = 0; frame <= frames; frame++) {
    clock.progress = frame / frames;
    const runs = moment.runs.map((run) => ({ run, place: locate(run, clock.tick, false) }));
    const now = { parts, runs, hide: view.hide, secret: view.hide, residuals: view.residuals, rings: true };
    context.fillStyle = theme.colours.paper;
    context.fillRect(0, 0, canvas.width, canvas.height);
    const captions = runs.flatMap(({ run, place }, line) => {
      const loss = `${parts.scene.lossName} ${format(parts.scene.lowest + run.excess[place.index])}`;
      const texts = [`${run.letter} ${run.name}`.trim(), `step ${format(run.steps[place.index], 7)}, ${loss}`];
      return texts.map((text, side) => ({ text, x: 46 + side * WIDTH, y: 16 + 18 * line, fill: run.colour, size: 15 }));
    });
    paint(context, captions, theme);
    panels.forEach(({ axes, picture, still }, side) => {
      context.setTransform(1, 0, 0, 1, side * WIDTH, top);
      paint(context, [...still, ...arrange(picture(axes, now), axes.frame, theme)], theme);
    });
    context.resetTransform();
    gif.add(
      context.getImageData(0, 0, canvas.width, canvas.height).data,
      frame < frames ? 100 / FRAMES_PER_SECOND : 150,
    );
    await new Promise((done) => setTimeout(done)); // so that the page stays alive
  }
  return gif.finish();
}

/**
 * A value as JavaScript source. With "<" escaped, no text in it can close the script or become markup.
 * @param {unknown} value
 */
export const literal = (value) =>
  JSON.stringify(value, (_, item) =>
    ArrayBuffer.isView(item) ? Array.from(/** @type {Float64Array} */ (item)) : item,
  ).replaceAll("<", "\\u003c");

/** @param {Player} player */
export function offlinePage({ parts, moment, view }) {
  const { light, dark } = parts.scene.palette;
  const shown = {
    ...moment,
    view: { ...view, tab: "fit", qr: false },
    qr: "",
    advice: null,
    staging: { panels: null },
  };
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gradient descent</title>
<style>
body { margin: 16px; background: ${light.paper}; color: ${light.ink}; }
main { --stage-height: max(480px, 100vh - 32px); }
@media (prefers-color-scheme: dark) { body { background: ${dark.paper}; color: ${dark.ink}; } }
</style>
<main></main>
<script type="module">
${provided.linregSources["link.js"]}
const { Player } = await link(${literal(provided.linregSources)}, "player.js");
new Player(document.querySelector("main"), ${literal(parts)}, ${literal(shown)});
</script>
</html>
`;
  return new Blob([page], { type: "text/html" });
}
