"""Streamlit widgets tied to settings. The settings are the truth, and each widget is brought into line."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def tied(key: str, value: Any, changed: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value` and pass on what is entered."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: changed(st.session_state[key])}


def folded(label: str, key: str) -> Any:
    """An expander whose `.open` says whether its contents need computing."""
    return st.expander(label, key=f"fold-{key}", on_change="rerun")
