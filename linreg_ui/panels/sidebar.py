"""The controls: a few at first sight, and the rest folded, each only where it applies."""

from functools import partial

import numpy as np
import streamlit as st

from linreg_ui.figures.surface import parameter_titles
from linreg_ui.lab.trace import most_steps
from linreg_ui.panels.data_controls import column_pickers, data_controls, shape_controls, wanted_source
from linreg_ui.panels.markup import literal
from linreg_ui.panels.widgets import choose, folded, setting, slide, slide_over, tied, type_in
from linreg_ui.state.settings import GENERATED
from linreg_ui.visit import Visit
from linreg_ui.words import OPTIMIZER_LABELS

RIDGES = [0.0, *(float(f"{digit}e{power}") for power in range(-6, 3) for digit in (1, 2, 5)), 1000.0]
DECAYS = [0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0]
MOST_TYPED_STARTS = 12


def sidebar(visit: Visit) -> None:
    with st.sidebar:
        data_controls(visit)
        scalings = {
            "raw": "Raw: as they are",
            "centred": "Centred: mean 0",
            "standardised": "Standardised: mean 0, spread 1",
        }
        if visit.wanted.origin:
            scalings = {"raw": scalings["raw"], "standardised": "Standardised: typical size 1"}
        choose(
            visit,
            "scaling",
            "Feature scaling",
            scalings,
            "Reshapes the valley that descent walks. Without ridge, the best line stays the same.",
        )
        groups = [("Shape of the data", shape_controls)] if visit.wanted.data in GENERATED else []
        for label, controls in [*groups, ("Model", _model), ("Descent", _descent)]:
            group = folded(label, label.split()[0].lower())
            if group.open:
                with group:
                    controls(visit)


def _model(visit: Visit) -> None:
    settings, source = visit.wanted, wanted_source(visit)
    if settings.data == "many" and source:
        column_pickers(visit, source)
    design = visit.shown.study.design
    if settings.degree > 1 or any(not term.levels for term in design.terms):
        slide(
            visit,
            "degree",
            "Polynomial degree",
            1,
            15,
            1,
            "Adds x², x³… as further features, so that the fit can bend.",
        )
    slide_over(
        visit,
        "ridge",
        "Ridge penalty λ",
        RIDGES,
        lambda value: f"{value:g}" if value else "off",
        "Adds λ × the sum of squared weights to the loss, which shrinks them.",
    )
    slide_over(
        visit,
        "test",
        "Held out for testing",
        [share / 20 for share in range(11)],
        lambda share: f"{100 * share:g}%",
        "These rows play no part in the fit, so they show how it does on new data.",
    )
    for name, label, terms in (
        ("logx", "Logarithm of the features", design.terms),
        ("logy", "Logarithm of the target", [design.target]),
    ):
        possible = any(term.column.kind == "number" and np.nanmin(term.column.values) > 0 for term in terms)
        if possible or getattr(settings, name):
            st.checkbox(label, **setting(visit, name))
    scaling = "raw" if settings.scaling == "centred" else settings.scaling
    st.checkbox(
        "No intercept", **tied("setting-origin", settings.origin, lambda on: visit.change(origin=on, scaling=scaling))
    )
    if settings.data not in GENERATED and settings.test:
        type_in(visit, "seed", "Seed", "Chooses the held-out rows and the batches.")
    if not visit.trouble and len(names := parameter_titles(visit.shown.terrain)) > 2:
        _plane_picker(visit, [f"{place + 1}. {name}" for place, name in enumerate(names)])


def _plane_picker(visit: Visit, names: list[str]) -> None:
    usual, plane = "Flattest and steepest directions", visit.wanted.plane

    def pick(across: str, up: str) -> None:
        first = names.index(across) if across != usual else None
        second = names.index(up) if up != across else int(first == 0)
        visit.change(plane=() if first is None else (first, second))

    across, up = (names[plane[0]], names[plane[1]]) if plane else (usual, names[-1])
    st.selectbox("Contours: across", [usual, *names], **tied("plane-across", across, lambda name: pick(name, up)))
    if plane:
        others = [name for name in names if name != across]
        st.selectbox("Contours: up", others, **tied("plane-up", up, lambda name: pick(across, name)))


def _descent(visit: Visit) -> None:
    settings, problem = visit.wanted, visit.shown.problem
    choose(visit, "optimizer", "Optimizer", OPTIMIZER_LABELS)
    sizes = [
        size for size in (1, 2, 5, 10, 20, 32, 64, 128, 256, 1024) if size < len(problem.y) or size == settings.batch
    ]
    choose(
        visit,
        "batch",
        "Rows per step",
        {None: "All of them", **{size: f"Batch of {size}" for size in sizes}},
        "With a batch, each step sees only that many rows, chosen at random.",
    )
    slide_over(
        visit,
        "decay",
        "Rate decay",
        DECAYS,
        lambda value: f"{value:g}" if value else "off",
        "After k steps the rate is divided by 1 + decay × k.",
    )
    automatic = "steps" in settings.auto
    advice = f"Up to {most_steps(problem, settings.batch):,}. Leave it empty and the page works out enough."
    st.number_input(
        "Steps",
        1,
        100_000,
        None,
        step=10,
        placeholder=f"{visit.shown.trace.spec.steps:,} (automatic)",
        help=advice,
        **setting(visit, "steps", None if automatic else settings.steps),
    )
    choose(
        visit,
        "loss",
        "Loss convention",
        {"mse": "MSE: 1/n", "half_mse": "Half MSE: 1/2n"},
        "Courses differ by a factor of two. Halving the loss is the same as halving the rate.",
    )
    if not visit.trouble:
        _start(visit)


def _start(visit: Visit) -> None:
    titles = parameter_titles(visit.shown.terrain)

    def move(place: int, value: float) -> None:
        start = list(visit.wanted.start or [0.0] * len(titles))
        start[place] = min(max(value, -1e100), 1e100)
        visit.change(start=tuple(start) if any(start) else ())

    start = visit.wanted.start or (0.0,) * len(titles)
    for place, title in enumerate(titles[:MOST_TYPED_STARTS]):
        name = title if title in ("intercept", "slope") else literal(title)
        wiring = tied(f"start-{place}", float(start[place]), partial(move, place))
        st.number_input(f"Start: {name}", step=0.5, format="%g", **wiring)
    if visit.wanted.start:
        st.button("Start from zero", on_click=lambda: visit.change(start=()))
