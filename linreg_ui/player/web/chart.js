/**
 * @import { Figure, Palette } from "./types.js"
 * @typedef {{chart: {title: string, summary: string, figure: Figure, height: number, equal?: boolean},
 *   palette: Palette, clickable: boolean}} ChartMessage
 */
import { mark, part, provided, write } from "./dom.js";
import { offerSaving, SAVE_MENU } from "./save.js";
import { applyTheme, themed } from "./theme.js";

/** A plot below the stage. It shares the stage's copy of plotly.js, and stays mounted when its figure changes. */
export class Chart {
  #listening = false;

  /**
   * @param {HTMLElement} host
   * @param {ChartMessage} message
   * @param {(x: number) => void} clicked
   */
  constructor(host, message, clicked) {
    host.innerHTML = `
      <section class="lp-panel lp-chart">
        <div class="lp-head"><h2 data-part="title"></h2>${SAVE_MENU}</div>
        <div data-part="graph" role="img"></div>
        <p class="lp-note" data-part="note"></p>
      </section>`;
    this.message = message;
    this.clicked = clicked;
    this.root = /** @type {HTMLElement} */ (host.firstElementChild);
    this.graph = part(host, "graph");
    this.theme = applyTheme(this.root, message.palette);
    offerSaving(this.root, () => ({ title: this.message.chart.title, graph: this.graph, theme: this.theme }));
    this.update(message);
    this.resizing = new ResizeObserver(
      () => this.graph.clientWidth !== this.graph.layout?.width && this.update(this.message),
    );
    this.resizing.observe(this.graph);
  }

  /** @param {ChartMessage} message */
  update(message) {
    this.message = message;
    const { chart, palette, clickable } = message;
    const { graph } = this;
    write(part(this.root, "title"), chart.title);
    write(part(this.root, "note"), chart.summary);
    mark(graph, "aria-label", chart.title);
    graph.style.height = `${chart.height}px`;
    if (!graph.clientWidth) return;
    this.theme = applyTheme(this.root, palette);
    const { data, layout } = themed(chart.figure, this.theme);
    const margin = layout.scene ? { l: 0, r: 0, t: 0, b: 0 } : { l: 10, r: 16, t: 10, b: 10 };
    Object.assign(layout, { width: graph.clientWidth, height: chart.height, margin });
    if (!layout.scene) layout.dragmode = false;
    for (const axis of [layout.xaxis, layout.yaxis]) if (axis) axis.automargin = true;
    // Plotly forgets a camera turned by touch or by the wheel, so it is handed back.
    if (layout.scene && graph.layout?.scene) layout.scene.camera = graph.layout.scene.camera;
    provided.Plotly.react(graph, data, layout, { displayModeBar: false, scrollZoom: false, showTips: false });
    if (this.#listening) return;
    this.#listening = true;
    if (clickable) graph.on("plotly_click", (/** @type {any} */ { points }) => this.clicked(points[0].x));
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
    this.resizing.disconnect();
    // Freeing a WebGL scene is slow, so whatever replaces this plot is painted first.
    setTimeout(() => provided.Plotly.purge(this.graph), 500);
  }
}
