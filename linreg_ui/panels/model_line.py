"""One line above the stage that says what is predicted from what. Each part opens its own control."""

from collections.abc import Callable

import streamlit as st

from linreg_ui.panels.controls import control, textbook_button
from linreg_ui.panels.markup import literal, paragraph, show
from linreg_ui.panels.widgets import tied
from linreg_ui.text.names import short, shortened
from linreg_ui.text.numbers import count, listed
from linreg_ui.text.story import rows_account, rows_fitted
from linreg_ui.visit import Visit


def model_line(visit: Visit) -> None:
    screen, settings = visit.screen, visit.requested
    y, x = _chosen(visit)
    names = listed(shortened(x, 16), 3) if len(x) <= 3 else count(len(x), "feature")
    parts: list[tuple[str, str, Callable[[Visit], None]]] = [
        ("Predict", short(y, 20) if y else "choose a target", pick_target),
        ("from", names or "no features", pick_features),
        ("", "rows" if screen.trouble else rows_fitted(screen.shown.data), _rows),
        ("", f"{settings.scaling} features", _scaling),
    ]
    with st.container(key="model-line", horizontal=True, vertical_alignment="center"):
        for place, (word, label, contents) in enumerate(parts):
            if word:
                st.html(paragraph(word, "text"), width="content")
            key = f"model-{place}"
            st.session_state[key] = st.session_state.get(key, False)  # or a pick that changes the label would close it
            part = st.popover(literal(label), key=key, on_change="rerun")
            if part.open:
                with part:
                    contents(visit)


def _chosen(visit: Visit) -> tuple[str | None, tuple[str, ...]]:
    if visit.screen.trouble:
        return visit.requested.y, visit.requested.x or ()
    return visit.shown.data.y, visit.shown.data.x


def pick_target(visit: Visit) -> None:
    (y, x), dataset = _chosen(visit), visit.screen.dataset
    numbers = [name for name, column in (dataset.columns if dataset else {}).items() if column.kind == "number"]

    def picked(name: str) -> None:
        # Features that were only suggested are suggested anew. The old target steps in for a lone feature.
        rest = tuple(other for other in x if other != name) or ((y,) if y and x else None)
        visit.change(y=name, x=None if visit.requested.x is None else rest)

    st.selectbox("Target (y)", numbers, None, **tied("setting-y", y if y in numbers else None, picked))


def pick_features(visit: Visit) -> None:
    (y, x), dataset = _chosen(visit), visit.screen.dataset
    others = [name for name in (dataset.columns if dataset else ()) if name != y]
    wiring = tied("setting-x", [name for name in x if name in others], lambda names: visit.change(y=y, x=tuple(names)))
    st.multiselect("Features (x)", others, **wiring)


def _scaling(visit: Visit) -> None:
    control(visit, "scaling", "line")
    textbook_button(visit, "line")


def _rows(visit: Visit) -> None:
    def open_data() -> None:
        st.session_state["model-2"] = False
        visit.change(tab="data")

    if not visit.screen.trouble:
        show(paragraph(rows_account(visit.shown.data), "text"))
    control(visit, "test", "line")
    st.button("Put rows in or leave them out", on_click=open_data)
