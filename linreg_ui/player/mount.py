"""The Streamlit component that carries the stage, and every other plot."""

from collections.abc import Callable
from typing import Any

import streamlit as st
import streamlit.components.v1 as components

from linreg_ui.figures.style import PALETTE, Json
from linreg_ui.player import assets
from linreg_ui.player.wire import encode

# Streamlit resends this with every message, so it only fetches the rest, all at once.
_LOADER = """
const base = new URL("%s/", location.origin + location.pathname.replace(/\\/?$/, "/"));
const ready = (globalThis.linregReady ??= (() => {
  const load = (tag, properties) => new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })));
  globalThis.linregAssets = Promise.all([
    fetch(new URL("plotly.js.gz", base))
      .then(({ body }) => new Response(body.pipeThrough(new DecompressionStream("gzip"))).blob())
      .then((code) => URL.createObjectURL(new Blob([code], { type: "text/javascript;charset=utf-8" })))
      .then((src) => load("script", { src })),
    load("link", { rel: "stylesheet", href: new URL("player.css", base) }),
  ]);
  for (const name of %s) import(new URL(name + ".js", base).href);
  return import(new URL("streamlit.js", base).href);
})());
export default (component) => {
  ready.then((adapter) => adapter.update(component));
  return () => ready.then((adapter) => adapter.remove(component));
};
"""


class Component:
    """Registered once per visit: that is cheap, and outlives a restart of Streamlit's runtime in tests."""

    def __init__(self) -> None:
        folder = assets.served_folder()
        files = components.declare_component("files", path=folder.parent)
        names = [name.removesuffix(".js") for name in assets.modules() if name not in ("types.js", "offline.js")]
        loader = _LOADER % (f"component/{files.name}/{folder.name}", f'"{" ".join(names)}".split(" ")')
        self._mount = st.components.v2.component("linreg_player", js=loader, isolate_styles=False)

    def show(self, key: str, message: Json, on_report: Callable[[Any], None] | None = None) -> None:
        def reported() -> None:
            if on_report and (report := st.session_state[key].get("report")) is not None:
                on_report(report)

        self._mount(key=key, data=encode(message), on_report_change=reported)

    def chart(self, key: str, chart: Json, on_click: Callable[[Any], None] | None = None) -> None:
        self.show(f"chart-{key}", {"chart": chart, "palette": PALETTE, "clickable": bool(on_click)}, on_click)
