"""The controls: a few at first sight, and the rest folded, each only where it applies."""

from functools import partial

import numpy as np
import streamlit as st

from linreg_ui.host.session import Session
from linreg_ui.panels.controls import CONTROLS, control, textbook_button
from linreg_ui.panels.markup import literal
from linreg_ui.panels.model_line import pick_features, pick_target
from linreg_ui.panels.own_data import own_data
from linreg_ui.panels.widgets import folded, tied
from linreg_ui.state.settings import GENERATED
from linreg_ui.text.names import parameter_titles
from linreg_ui.visit import Visit

MOST_TYPED_STARTS = 12
SHAPES = {
    "line": ("slope", "intercept", "centre", "spread", "outliers", "curve", "uneven", "seed"),
    "many": ("correlation", "scales", "duplicate", "seed"),
}


def sidebar_shows(session: Session) -> object:
    """Everything that the sidebar is drawn from, to tell when it must be drawn again."""
    settings, trouble = session.visit.requested, session.visit.screen.trouble
    model = settings.of("generate", "read", "design", "objective", "method", but=["edits"])
    steps = None if "steps" in settings.auto else settings.steps
    start = (settings.start, settings.start_scaling) if st.session_state.get("fold-descent") else None
    return model, steps, start, settings.plane, settings.samples, trouble, session.uploads


def sidebar(session: Session) -> None:
    visit, data = session.visit, session.visit.requested.data
    session.sidebar = sidebar_shows(session)
    with st.sidebar:
        control(visit, "data")
        own_data(session)
        if data in GENERATED:
            for name in ("features",) * (data == "many") + ("rows", "noise"):
                control(visit, name)
            st.button(
                "New sample", width="stretch", on_click=lambda: visit.change(seed=(visit.requested.seed + 1) % 2**32)
            )
        control(visit, "scaling")
        groups = [("Shape of the data", _shape)] if data in GENERATED else []
        for label, controls in [*groups, ("Model", _model), ("Descent", _descent)]:
            group = folded(label, label.split()[0].lower())
            if group.open:
                with group:
                    controls(visit)


def _shape(visit: Visit) -> None:
    for name in SHAPES[visit.requested.data]:
        control(visit, name)


def _model(visit: Visit) -> None:
    settings, design = visit.requested, visit.shown.data.design
    if settings.data in GENERATED or settings.lesson:
        if settings.data != "line":
            pick_target(visit)
        pick_features(visit)
    if settings.degree > 1 or any(not term.levels for term in design.terms):
        control(visit, "degree")
    if len(design.terms) > 1 or settings.interactions:
        control(visit, "interactions")
    control(visit, "ridge")
    control(visit, "lasso")
    control(visit, "test")
    for name, terms in (("logx", design.terms), ("logy", [design.target])):
        if getattr(settings, name) or any(t.column.kind == "number" and np.nanmin(t.column.values) > 0 for t in terms):
            control(visit, name)
    control(visit, "origin")
    control(visit, "samples")
    if settings.data not in GENERATED and (settings.test != 0 or settings.batch):
        control(visit, "seed")
    if not visit.screen.trouble and len(names := parameter_titles(visit.shown.data, visit.shown.objective)) > 2:
        _plane_picker(visit, names)


def _plane_picker(visit: Visit, names: list[str]) -> None:
    usual, plane = "Flattest and steepest mixes", visit.shown.settings.plane

    def pick(across: str, up: str) -> None:
        first = names.index(across) if across != usual else None
        second = names.index(up) if up != across else int(first == 0)
        visit.change(plane=() if first is None else (first, second))

    across, up = (names[plane[0]], names[plane[1]]) if plane else (usual, names[-1])
    st.selectbox("Map: across", [usual, *names], **tied("plane-across", across, lambda name: pick(name, up)))
    if plane:
        others = [name for name in names if name != across]
        st.selectbox("Map: up", others, **tied("plane-up", up, lambda name: pick(across, name)))


def _descent(visit: Visit) -> None:
    constants = [name for name in visit.shown.trace.method.constants if name in CONTROLS]
    textbook_button(visit, "sidebar")
    for name in (
        "optimizer",
        *constants,
        "batch",
        "decay",
        "steps",
        "loss",
        *["delta"] * (visit.requested.loss == "huber"),
    ):
        control(visit, name)
    if not visit.screen.trouble:
        _start(visit)


def _start(visit: Visit) -> None:
    titles = parameter_titles(visit.shown.data, visit.shown.objective)
    start = visit.shown.settings.start or (0.0,) * len(titles)

    def move(place: int, value: float) -> None:
        moved = (*start[:place], min(max(value, -1e100), 1e100), *start[place + 1 :])
        visit.change(start=moved if any(moved) else ())

    for place, title in enumerate(titles[:MOST_TYPED_STARTS]):
        wiring = tied(f"start-{place}", float(start[place]), partial(move, place))
        st.number_input(f"Start: {literal(title)}", step=0.5, format="%g", **wiring)
    if any(start):
        st.button("Start from zero", on_click=lambda: visit.change(start=()))
