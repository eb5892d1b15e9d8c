/** @import { Theme } from "./theme.js" */
import { icon, provided } from "./dom.js";

export const SAVE_MENU = `
  <details class="lp-menu" name="lp-menu">
    <summary class="lp-tool lp-icon" aria-label="Save this plot" title="Save this plot">${icon("save")}</summary>
    <div><button class="lp-tool" value="png">PNG</button><button class="lp-tool" value="svg">SVG</button></div>
  </details>`;

/**
 * Make the save menu inside `panel` download its plot.
 * @param {HTMLElement} panel
 * @param {() => {title: string, graph: any, theme: Theme, overlay?: string}} describe
 */
export function offerSaving(panel, describe) {
  for (const button of panel.querySelectorAll(".lp-menu button")) {
    button.addEventListener("click", async () => {
      button.closest("details")?.removeAttribute("open");
      const { title, graph, theme, overlay = "" } = describe();
      const { width, height } = graph.getBoundingClientRect();
      const figure = { data: graph.data, layout: { ...graph.layout, paper_bgcolor: theme.colours.paper } };
      const svg = await provided.Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
      const blob = new Blob([svg.slice(0, svg.lastIndexOf("</svg>")), overlay, "</svg>"], { type: "image/svg+xml" });
      const format = button.getAttribute("value");
      const link = document.createElement("a");
      link.href = URL.createObjectURL(format === "svg" ? blob : await toPng(blob, width, height));
      link.download = `${title
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, "-")
        .replace(/^-|-$/g, "")}.${format}`;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    });
  }
}

/** @type {(svg: Blob, width: number, height: number) => Promise<Blob>} */
async function toPng(svg, width, height) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const canvas = new OffscreenCanvas(3 * width, 3 * height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
