/** @import { Figure, Palette } from "./types.js" */

/** @typedef {{colours: Record<string, string>, font: string, scale: number}} Theme */

/**
 * Choose light or dark from the text colour that the host page gives `element`, and pass it on to CSS.
 * @param {HTMLElement} element
 * @param {Palette} palette
 * @param {number} [scale] For type and strokes.
 * @returns {Theme}
 */
export function applyTheme(element, palette, scale = 1) {
  const style = getComputedStyle(element);
  // Green runs from 0 to 255 in rgb(…), and from 0 to 1 in color(srgb …).
  const green = Number(style.color.match(/[\d.]+/g)?.[1]) / (style.color.startsWith("color(") ? 1 : 255);
  const mode = green > 0.5 ? "dark" : "light";
  const theme = { colours: palette[mode], font: style.fontFamily, scale };
  if (element.style.colorScheme === mode) return theme;
  for (const [name, colour] of Object.entries(theme.colours)) element.style.setProperty(`--${name}`, colour);
  element.style.colorScheme = mode;
  return theme;
}

/** @type {(hex: string) => number[]} */
export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/**
 * @param {Theme} theme
 * @param {string} name Such as "descent", or "descent/0.3" with an opacity.
 */
export function colour(theme, name) {
  const [idea, opacity = "1"] = name.split("/");
  return `rgba(${channels(theme.colours[idea])},${opacity})`;
}

/**
 * A copy of the figure in the theme's colours and sizes.
 * @param {Figure} figure
 * @param {Theme} theme
 * @returns {Figure}
 */
export function themed(figure, theme) {
  /** @type {(value: any, key: string) => any} */
  const copy = (value, key) => {
    if (Array.isArray(value)) return value.map((item) => copy(item, key));
    if (value?.constructor === Object) {
      return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, copy(item, name)]));
    }
    if (key.includes("color") && value?.[0] === "@") return colour(theme, value.slice(1));
    return (key === "size" || key === "width") && typeof value === "number" ? value * theme.scale : value;
  };
  const font = { family: theme.font, size: 12, color: "@muted" };
  const clear = { paper_bgcolor: "@paper/0", plot_bgcolor: "@paper/0" };
  const { data, layout } = copy({ data: figure.data, layout: { font, ...clear, ...figure.layout } }, "");
  for (const axis of [layout.xaxis, layout.yaxis]) if (axis?.title) axis.title.font = { size: 13 * theme.scale };
  return { data, layout };
}
