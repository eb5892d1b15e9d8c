"""Streamlit widgets tied to settings. The settings are the truth, and each widget is brought into line."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from linreg_ui.state.settings import SPELLINGS, Settings
from linreg_ui.visit import Visit


def tied(key: str, value: Any, changed: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value` and pass on what is entered."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: changed(st.session_state[key])}


def setting(visit: Visit, name: str, value: Any = ...) -> dict[str, Any]:
    shown = getattr(visit.wanted, name) if value is ... else value
    return tied(f"setting-{name}", shown, lambda entered: visit.change(**{name: entered}))


def choose(visit: Visit, name: str, label: str, labels: Mapping[Any, str], help: str | None = None) -> None:
    """A select box, whose options are plain text even when they come from a file."""
    current = getattr(visit.wanted, name)
    names = {current: str(current), **labels} if current not in labels else labels
    # Streamlit tells options apart by their text, and takes None for "nothing chosen".
    by_text = {text: value for value, text in names.items()}
    wiring = tied(f"setting-{name}", names[current], lambda text: visit.change(**{name: by_text[text]}))
    st.selectbox(label, list(by_text), help=help, **wiring)


def slide(visit: Visit, name: str, label: str, low: float, high: float, step: float, help: str | None = None) -> None:
    """A link may hold a value past the usual range, which then widens to show it."""
    value = getattr(visit.wanted, name)
    st.slider(label, min(low, value), max(high, value), step=step, format="%g", help=help, **setting(visit, name))


def slide_over(
    visit: Visit, name: str, label: str, stops: Sequence[float], show: Callable[[float], str], help: str | None = None
) -> None:
    value = getattr(visit.wanted, name) or 0
    by_text = {show(stop): stop for stop in sorted({*stops, value}) if stop == value or show(stop) != show(value)}
    wiring = tied(f"setting-{name}", show(value), lambda text: visit.change(**{name: by_text[text]}))
    st.select_slider(label, list(by_text), help=help, **wiring)


def type_in(visit: Visit, name: str, label: str, help: str | None = None, **more: Any) -> None:
    low, high = SPELLINGS[name].bounds
    usual = getattr(Settings, name)
    wiring = tied(
        f"setting-{name}",
        getattr(visit.wanted, name),
        lambda typed: visit.change(**{name: usual if typed is None else typed}),
    )
    st.number_input(label, low, high, None, help=help, **more, **wiring)


def folded(label: str, key: str) -> Any:
    """An expander whose `.open` says whether its contents need computing."""
    return st.expander(label, key=f"fold-{key}", on_change="rerun")
