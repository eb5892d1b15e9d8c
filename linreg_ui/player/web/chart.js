/**
 * @import { Figure, Palette, Spelled } from "./types.js"
 * @typedef {{chart: {title: string, summary: string, figure: Figure, height: number, grows?: boolean, picks: [number, Spelled][]},
 *   palette: Palette}} ChartMessage
 */
import { mark, part, provided, write } from "./dom.js";
import { offerSaving, SAVE_MENU } from "./save.js";
import { applyTheme, themed } from "./theme.js";

/** @type {Promise<unknown> | undefined} */
let loading;

/** plotly.js is fetched when the first plot needs it, so that the stage never waits for it. */
function loadPlotly() {
  loading ??= provided.linregPlotly().then((code) => {
    const src = URL.createObjectURL(new Blob([code], { type: "text/javascript;charset=utf-8" }));
    return new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
    );
  });
  return loading;
}

/** A Plotly plot in a tab. It stays mounted when its figure changes. */
export class Chart {
  #listening = false;
  /** @type {ChartMessage | undefined} */
  #message;

  /**
   * @param {HTMLElement} host
   * @param {(settings: Spelled) => void} apply Called with a clicked point's settings.
   */
  constructor(host, apply) {
    host.innerHTML = `
      <section class="lp-panel lp-chart">
        <div class="lp-head"><h2 data-part="title"></h2>${SAVE_MENU}</div>
        <div data-part="graph" role="img"></div>
        <p class="lp-note" data-part="note"></p>
      </section>`;
    this.apply = apply;
    this.root = /** @type {HTMLElement} */ (host.firstElementChild);
    const graph = part(host, "graph");
    this.graph = graph;
    offerSaving(this.root, async () => {
      const { width, height } = graph.layout;
      const paper_bgcolor = this.root.style.getPropertyValue("--paper");
      const figure = { data: graph.data, layout: { ...graph.layout, paper_bgcolor } };
      const svg = await provided.Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
      return { title: this.#message?.chart.title ?? "", svg, size: [width, height] };
    });
    this.resizing = new ResizeObserver(() => graph.layout && graph.clientWidth !== graph.layout.width && this.#plot());
    this.resizing.observe(graph);
  }

  /** @param {ChartMessage} message */
  update(message) {
    const { chart, palette } = message;
    this.#message = message;
    applyTheme(this.root, palette);
    write(part(this.root, "title"), chart.title);
    write(part(this.root, "note"), chart.summary);
    mark(this.graph, "aria-label", chart.title);
    this.#resize(chart);
    loadPlotly().then(
      () => message === this.#message && this.#plot(),
      () => {
        loading = undefined;
        write(part(this.root, "note"), "This plot could not be loaded. Check the connection, then open it again.");
      },
    );
  }

  /** @type {(chart: ChartMessage["chart"]) => number} The plot's height. A map grows with its width. */
  #resize({ height, grows }) {
    const pixels = Math.max(height, grows ? Math.round(Math.min(0.8 * this.graph.clientWidth, 0.22 * innerWidth)) : 0);
    this.graph.style.height = `${pixels}px`;
    return pixels;
  }

  #plot() {
    const { graph } = this;
    if (!this.#message || !graph.clientWidth) return;
    const { chart, palette } = this.#message;
    const scale = Number(getComputedStyle(graph).getPropertyValue("--scale")) || 1;
    const { data, layout } = themed(chart.figure, applyTheme(this.root, palette, scale));
    const margin = layout.scene ? { l: 0, r: 0, t: 0, b: 0 } : { l: 10, r: 16, t: 10, b: 10 };
    Object.assign(layout, { width: graph.clientWidth, height: this.#resize(chart), margin });
    if (!layout.scene) layout.dragmode = false;
    for (const axis of [layout.xaxis, layout.yaxis]) if (axis) axis.automargin = true;
    // Plotly forgets a camera turned by touch or by the wheel, so it is handed back.
    if (layout.scene && graph.layout?.scene) layout.scene.camera = graph.layout.scene.camera;
    provided.Plotly.react(graph, data, layout, { displayModeBar: false, scrollZoom: false, showTips: false });
    if (this.#listening) return;
    this.#listening = true;
    graph.on("plotly_click", (/** @type {any} */ { points }) => {
      const pick = this.#message?.chart.picks.find(([x]) => x === points[0].x);
      if (pick) this.apply(pick[1]);
    });
    if (layout.scene) this.#turnByKeys();
  }

  #turnByKeys() {
    const { graph } = this;
    graph.tabIndex = 0;
    graph.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
      const [turn, lift] =
        { ArrowLeft: [0.2, 0], ArrowRight: [-0.2, 0], ArrowUp: [0, 0.2], ArrowDown: [0, -0.2] }[event.key] ?? [];
      if (turn === undefined) return;
      event.preventDefault();
      const { x, y, z } = graph.layout.scene.camera.eye;
      const eye = {
        x: x * Math.cos(turn) - y * Math.sin(turn),
        y: x * Math.sin(turn) + y * Math.cos(turn),
        z: z + lift,
      };
      provided.Plotly.relayout(graph, { "scene.camera.eye": eye });
    });
  }

  remove() {
    this.#message = undefined;
    this.resizing.disconnect();
    // Freeing a WebGL scene is slow, so whatever replaces this plot is painted first.
    setTimeout(() => provided.Plotly?.purge(this.graph), 500);
  }
}
