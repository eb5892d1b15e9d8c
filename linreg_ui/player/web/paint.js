/**
 * Put shapes on a canvas or into SVG. The screen, saved pictures and the GIF all come from here.
 *
 * @import { Frame, Label, Shape } from "./shapes.js"
 * @import { Theme } from "./theme.js"
 * @typedef {Pick<Label, "text" | "size" | "weight">} Words
 */
import { clamp } from "./shapes.js";
import { colour } from "./theme.js";

const TEXT_SIZE = 13;
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @type {(words: Words, theme: Theme) => string} */
const font = ({ size = TEXT_SIZE, weight = 600 }, theme) => `${weight} ${size * theme.scale}px ${theme.font}`;

/** @type {(words: Words, theme: Theme) => number} */
export function textWidth(words, theme) {
  ruler.font = font(words, theme);
  return ruler.measureText(words.text).width;
}

/**
 * Keep each label inside the frame, and move it up or down until it is clear of the ones before it.
 * @type {(shapes: Shape[], frame: Frame, theme: Theme) => Shape[]}
 */
export function arrange(shapes, frame, theme) {
  const height = TEXT_SIZE * theme.scale * 1.1;
  /** @type {(Label & {span: number})[]} */
  const placed = [];
  for (const label of shapes.filter((shape) => "text" in shape)) {
    const span = textWidth(label, theme);
    const x = Math.max(frame.left + 3, Math.min(label.x - span * (label.align ?? 0), frame.right - span - 3));
    /** @type {(y: number) => boolean} */
    const isClear = (y) =>
      !placed.some(
        (other) => Math.abs(other.y - y) < height - 1 && other.x < x + span + 2 && x < other.x + other.span + 2,
      );
    // A fixed label means something only where it is, so it gives way altogether.
    const y = (label.fixed ? [0] : [0, 1, -1, 2, -2, 3, -3])
      .map((lines) => clamp(label.y + lines * height, frame.top + height * 0.6, frame.bottom - height * 0.6))
      .find(isClear);
    if (y !== undefined) placed.push({ ...label, x, y, span, align: 0, most: frame.right - x });
  }
  return [...shapes.filter((shape) => "d" in shape), ...placed];
}

/** @type {(context: CanvasRenderingContext2D, shapes: Shape[], theme: Theme) => void} */
export function paint(context, shapes, theme) {
  Object.assign(context, { lineJoin: "round", lineCap: "round", textBaseline: "middle" });
  for (const shape of shapes) {
    context.save();
    if (shape.fill) context.fillStyle = colour(theme, shape.fill);
    if ("text" in shape) {
      context.translate(shape.x, shape.y);
      if (shape.upright) context.rotate(-Math.PI / 2);
      const textAlign = ["left", "center", "right"][2 * (shape.align ?? 0)];
      const halo = { strokeStyle: colour(theme, "paper/0.85"), lineWidth: 3 * theme.scale };
      Object.assign(context, { font: font(shape, theme), textAlign, ...halo });
      context.strokeText(shape.text, 0, 0, shape.most);
      context.fillText(shape.text, 0, 0, shape.most);
    } else {
      const path = new Path2D(shape.d);
      if (shape.clip) context.clip(new Path2D(outline(shape.clip)));
      if (shape.fill) context.fill(path);
      if (shape.stroke) {
        Object.assign(context, {
          strokeStyle: colour(theme, shape.stroke),
          lineWidth: (shape.width ?? 1) * theme.scale,
        });
        context.setLineDash((shape.dash ?? []).map((length) => length * theme.scale));
        context.stroke(path);
      }
    }
    context.restore();
  }
}

/** @type {(frame: Frame) => string} */
const outline = ({ left, top, right, bottom }) => `M${left} ${top}H${right}V${bottom}H${left}Z`;

/** @type {(shapes: Shape[], theme: Theme, size: number[]) => string} */
export function toSvg(shapes, theme, [width, height]) {
  /** @type {(parent: Element | null, tag: string, attributes: Record<string, unknown>) => Element} */
  const add = (parent, tag, attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes))
      if (value !== undefined) element.setAttribute(name, String(value));
    return parent?.appendChild(element) ?? element;
  };
  const svg = add(null, "svg", { width, height, style: "stroke-linejoin:round;stroke-linecap:round" });
  add(svg, "rect", { width, height, fill: theme.colours.paper });
  shapes.forEach((shape, index) => {
    const fill = shape.fill ? colour(theme, shape.fill) : "none";
    if ("text" in shape) {
      add(svg, "text", {
        fill,
        transform: `translate(${shape.x} ${shape.y})${shape.upright ? " rotate(-90)" : ""}`,
        style: `font:${font(shape, theme)}`,
        "text-anchor": ["start", "middle", "end"][2 * (shape.align ?? 0)],
        "dominant-baseline": "middle",
      }).textContent = shape.text;
      return;
    }
    if (shape.clip) add(add(svg, "clipPath", { id: `clip${index}` }), "path", { d: outline(shape.clip) });
    add(svg, "path", {
      d: shape.d,
      fill,
      stroke: shape.stroke && colour(theme, shape.stroke),
      "stroke-width": (shape.width ?? 1) * theme.scale,
      "stroke-dasharray": shape.dash?.map((length) => length * theme.scale).join(" "),
      "clip-path": shape.clip && `url(#clip${index})`,
    });
  });
  return new XMLSerializer().serializeToString(svg);
}
