/**
 * @import { Place } from "./runs.js"
 * @import { Run, Scene } from "./types.js"
 */
import { format, withoutRounding } from "./numbers.js";

/**
 * The next step as scalar arithmetic, read off two rows of Python's path.
 * @type {(scene: Scene, run: Run, place: Place, most: number) => string}
 */
export function nextStep({ names, scaled }, { steps, path, lr, slowdown }, { index, known }, most) {
  if (index === steps.length - 1) return "That was the last step.";
  if (!known || steps[index + 1] !== steps[index] + 1) return "";
  const rate = lr / (slowdown?.[index] ?? 1);
  const [now, next] = [path[index], path[index + 1]].map((row) => (scaled ? withoutRounding(row) : row));
  const sums = names.slice(0, 2).map((name, place) => {
    const [before, after] = [now[place], next[place]];
    const direction = format((before - after) / rate);
    const factor = direction.startsWith("−") ? `(${direction})` : direction;
    return `new ${name} = ${format(before)} − ${format(rate)} × ${factor} = ${format(after)}`;
  });
  return `Next step${scaled ? ", in scaled units" : ""}:  ${sums.slice(-most).join(",   ")}`;
}
