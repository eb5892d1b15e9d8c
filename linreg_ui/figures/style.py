"""One colour per idea, and the pieces that every figure shares.

A figure names a colour as "@descent", or "@descent/0.3" with an opacity. Whatever draws it looks
the name up for the viewer's theme, which the server cannot know for sure.
"""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.numerics.arrays import Array
from linreg_ui.text.names import short

Json = dict[str, Any]
Box = list[tuple[float, float]]

# After Okabe and Ito's colour-blind-safe set, with enough contrast to serve as text.
PALETTE = {
    "light": {
        "paper": "#ffffff", "ink": "#1c2430", "muted": "#566173", "grid": "#e6e9ef", "contour": "#5b7aa8",
        "points": "#66758a", "descent": "#c44a00", "closed": "#0067a5", "truth": "#00795a", "danger": "#b3261e",
        "pin0": "#a3407f", "pin1": "#876900", "pin2": "#5b4bc4",
    },
    "dark": {
        "paper": "#10141b", "ink": "#e8ecf2", "muted": "#a3aebf", "grid": "#252c38", "contour": "#7f9fd1",
        "points": "#97a5ba", "descent": "#ff9552", "closed": "#5cb8f0", "truth": "#3fd0a4", "danger": "#ff8a80",
        "pin0": "#e592c4", "pin1": "#e3cc4b", "pin2": "#ab9dff",
    },
}  # fmt: skip
# The current run, then the pinned ones, which differ by dash as well as by colour.
RUN_STYLES = [("descent", []), ("pin0", [7, 5]), ("pin1", [1, 5]), ("pin2", [10, 5, 1, 5])]


def label(text: str) -> str:
    """Plotly reads tags, links and entities in any text."""
    return html.escape(short(text, 60), quote=False)


def axis(title: str, **more: Any) -> Json:
    return {
        "title": {"text": label(title), "standoff": 6},
        "gridcolor": "@grid",
        "linecolor": "@grid",
        "zeroline": False,
        "exponentformat": "power",
        "minexponent": 6,
        **more,
    }


def log_axis(title: str, values: ArrayLike, most_ticks: int = 6, **more: Any) -> Json:
    """With a few round ticks across `values`. Plotly's own crowd together over a decade or two."""
    low, high = np.log10([np.min(values), np.max(values)])
    stride = max(1, math.ceil((high - low) / most_ticks))
    if high - low < 0.7:
        return axis(title, type="log", nticks=most_ticks, tickformat=".3~g", **more)
    leading = (1, 2, 5) if high - low < most_ticks / 3 else (1,)
    powers = range(math.floor(low / stride) * stride, math.ceil(high) + 1, stride)
    ticks = [digit * 10.0**power for power in powers for digit in leading]
    return axis(title, type="log", tickvals=ticks, ticktext=list(map(_log_tick, ticks)), **more)


def _log_tick(value: float) -> str:
    if 0.001 <= value < 10_000:
        return f"{value:,g}"
    digit, power = f"{value:.0e}".split("e")
    return f"{digit}×".removeprefix("1×") + f"10<sup>{int(power)}</sup>".replace("-", "−")


def figure(traces: Sequence[Json], x: Json, y: Json, **layout: Any) -> Json:
    return {"data": list(traces), "layout": {"xaxis": x, "yaxis": y, "showlegend": False, **layout}}


def line(x: Any, y: Any, colour: str, width: float = 2, dash: str = "solid", **more: Any) -> Json:
    stroke = {"color": f"@{colour}", "width": width, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": stroke, "hoverinfo": "x+y", **more}


def dots(x: Any, y: Any, colour: str, size: float = 6, symbol: str = "circle", **more: Any) -> Json:
    marker = {"color": f"@{colour}", "size": size, "symbol": symbol}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, "hoverinfo": "x+y", **more}


def tagged(trace: Json, text: str, place: str = "top left", at: int = -1) -> list[Json]:
    """The trace, with its name written beside one of its points instead of in a legend."""
    colour = (trace.get("line") or trace["marker"])["color"].partition("/")[0]
    tag = {
        "type": "scatter", "mode": "markers+text", "x": [float(trace["x"][at])], "y": [float(trace["y"][at])],
        "text": [f" {label(text)} "], "textposition": place, "textfont": {"color": colour, "weight": 600},
        "cliponaxis": False, "hoverinfo": "skip",
        "marker": {"size": 8, "opacity": 0},  # unseen, and keeps the text off the curve
    }  # fmt: skip
    return [trace, tag]


def upright(x: float, text: str, colour: str, side: str = "right", end: str = "end") -> Json:
    """A labelled vertical line, for layout.shapes."""
    return {
        "type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper",
        "line": {"color": f"@{colour}", "width": 1.5, "dash": "dash"},
        "label": {
            "text": label(text), "textposition": end, "textangle": 0, "xanchor": side,
            "yanchor": {"end": "top", "start": "bottom"}.get(end, end),
            "font": {"color": f"@{colour}"},
        },
    }  # fmt: skip


def padded(values: Array, share: float = 0.08) -> tuple[float, float]:
    low, high = float(np.min(values)), float(np.max(values))
    room = share * (high - low) or 0.1 * abs(high) or 1.0
    return low - room, high + room


def chart(title: str, summary: str, plotted: Json, height: int = 300) -> Json:
    """A figure with its heading and the text summary that stands in for it."""
    return {"title": title, "summary": summary, "figure": plotted, "height": height}
