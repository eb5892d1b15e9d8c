"""Streamlit widgets tied to settings. The settings are the truth, and each widget is brought into line."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def tied(key: str, value: Any, changed: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value` and pass on what is entered."""
    # A widget that is overruled gets a new key. Otherwise a quick gesture would carry the browser's old value back,
    # and that would count as something entered.
    turns = st.session_state.setdefault("widget-turns", {})
    if st.session_state.get(f"{key}-{turns.setdefault(key, 0)}", value) != value:
        turns[key] += 1
    name = f"{key}-{turns[key]}"
    st.session_state.setdefault(name, value)
    return {"key": name, "on_change": lambda: changed(st.session_state[name])}


def folded(label: str, key: str) -> Any:
    """An expander whose `.open` says whether its contents need computing."""
    return st.expander(label, key=f"fold-{key}", on_change="rerun")
