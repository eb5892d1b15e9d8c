"""The Streamlit component that carries the stage, and every other plot."""

import re
import secrets
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st
import streamlit.components.v1 as components

from linreg_ui.figures.style import PALETTE, Json
from linreg_ui.host.assets import served_folder
from linreg_ui.player.assets import sources
from linreg_ui.player.gestures import spelled
from linreg_ui.player.wire import encode

PIECE_BYTES = 2**21


@cache
def _loader() -> str:
    code = sources()["link.js"] + (Path(__file__).parent / "web" / "loader.js").read_text(encoding="utf-8")
    return re.sub(r"(?ms)^ */\*.*?\*/\n|^ *//[^\n]*\n|^ +", "", code)


class Component:
    """Registered once per visit: that is cheap, and outlives a restart of Streamlit's runtime in tests."""

    def __init__(self) -> None:
        folder = served_folder()
        files = components.declare_component("files", path=folder.parent)
        loader = f'const FOLDER = "component/{files.name}/{folder.name}";\n{_loader()}'
        self._mount = st.components.v2.component("linreg_player", js=loader, isolate_styles=False)

    def show(self, key: str, message: Json, on_report: Callable[[Any], None] | None = None) -> None:
        def reported() -> None:
            if on_report and (report := st.session_state[key].get("report")) is not None:
                on_report(report)

        self._mount(key=key, data=encode(message), on_report_change=reported)

    def chart(self, key: str, chart: Json) -> None:
        picks = [(x, spelled(values)) for x, values in chart.get("picks", ())]
        self.show(f"chart-{key}", {"chart": chart | {"picks": picks}, "palette": PALETTE})

    def download(self, name: str, content: bytes) -> None:
        """In pieces, because Streamlit copies each message several times on its way out."""
        whole, starts = np.frombuffer(content, np.uint8), range(0, len(content), PIECE_BYTES)
        file = {"name": name, "id": secrets.token_hex(4), "pieces": len(starts)}
        with st.container(gap=None):
            for place, start in enumerate(starts):
                piece = {"place": place, "content": whole[start : start + PIECE_BYTES]}
                self.show(f"download-{place}", {"download": file | piece})
