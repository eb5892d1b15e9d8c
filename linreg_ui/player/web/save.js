import { icon } from "./dom.js";

export const SAVE_MENU = `
  <details class="lp-menu" name="lp-menu">
    <summary class="lp-tool lp-icon" aria-label="Save this plot" title="Save this plot">${icon("save")}</summary>
    <div><button class="lp-tool" value="png">PNG</button><button class="lp-tool" value="svg">SVG</button></div>
  </details>`;

/** @type {(name: string, content: Blob) => void} */
export function download(name, content) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Make the save menu inside `panel` download its plot.
 * @param {HTMLElement} panel
 * @param {() => Promise<{title: string, svg: string, size: number[]}>} describe
 */
export function offerSaving(panel, describe) {
  for (const button of panel.querySelectorAll(".lp-menu button")) {
    button.addEventListener("click", async () => {
      button.closest("details")?.removeAttribute("open");
      const { title, svg, size } = await describe();
      const [blob, format] = [new Blob([svg], { type: "image/svg+xml" }), button.getAttribute("value")];
      const name = (title.toLowerCase().match(/[a-z0-9]+/g) ?? ["plot"]).join("-");
      download(`${name}.${format}`, format === "svg" ? blob : await toPng(blob, size));
    });
  }
}

/** @type {(svg: Blob, size: number[]) => Promise<Blob>} */
async function toPng(svg, [width, height]) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const canvas = new OffscreenCanvas(3 * width, 3 * height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
