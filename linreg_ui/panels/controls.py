"""The control for each setting, defined once for the sidebar, the line above the stage and the lessons' cards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from linreg_core.optimizers import OPTIMIZERS
from linreg_ui.lab.sources import LABELS
from linreg_ui.panels.widgets import tied
from linreg_ui.state.settings import SPELLINGS, Settings
from linreg_ui.text.names import SCALINGS
from linreg_ui.visit import Visit


@dataclass(frozen=True)
class Field:
    """One setting, as a widget sees it."""

    name: str
    value: Any
    key: str
    change: Callable[[Any], None]

    def wiring(self, shown: Any = ..., meaning: Callable[[Any], Any] = lambda entered: entered) -> dict[str, Any]:
        return tied(self.key, self.value if shown is ... else shown, lambda entered: self.change(meaning(entered)))


def choose(label: str, labels: Mapping[Any, str], field: Field, help: str | None = None) -> None:
    """A select box, whose options are plain text even when they come from a file."""
    names = labels if field.value in labels else {field.value: str(field.value), **labels}
    # Streamlit tells options apart by their text, and takes None for "nothing chosen".
    by_text = {text: value for value, text in names.items()}
    st.selectbox(label, list(by_text), help=help, **field.wiring(names[field.value], by_text.__getitem__))


def slide(label: str, low: float, high: float, step: float, field: Field, help: str | None = None) -> None:
    """A link may hold a value past the usual range, which then widens to show it."""
    st.slider(label, min(low, field.value), max(high, field.value), step=step, format="%g", help=help, **field.wiring())


def slide_over(
    label: str, stops: Sequence[float], write: Callable[[float], str], field: Field, help: str | None = None
) -> None:
    value = field.value
    by_text = {write(stop): stop for stop in sorted({*stops, value}) if stop == value or write(stop) != write(value)}
    st.select_slider(label, list(by_text), help=help, **field.wiring(write(value), by_text.__getitem__))


def tick(label: str, field: Field) -> None:
    st.checkbox(label, **field.wiring())


def type_in(label: str, field: Field, help: str | None = None, **more: Any) -> None:
    usual = getattr(Settings, field.name)
    wiring = field.wiring(meaning=lambda typed: usual if typed is None else typed)
    low, high = SPELLINGS[field.name].bounds
    st.number_input(label, low, high, None, help=help, **more, **wiring)


def _or_off(value: float) -> str:
    return f"{value:g}" if value else "off"


PENALTIES = [0.0, *(float(f"{digit}e{power}") for power in range(-6, 3) for digit in (1, 2, 5)), 1000.0]
BATCHES = {None: "All of them", 1: "One (stochastic)"}
BATCHES |= {size: f"Mini-batch of {size}" for size in (2, 5, 10, 20, 32, 64, 256)}
CONTROLS: dict[str, Callable[..., None]] = {
    "data": partial(choose, "Data", LABELS),
    "rows": partial(slide_over, "Points", (5, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 5000, 20_000), "{:,}".format),
    "noise": partial(slide, "Noise", 0.0, 5.0, 0.1),
    "features": partial(slide, "Features", 2, 50, 1),
    "correlation": partial(slide, "Correlation between features", 0.0, 0.99, 0.01),
    "scales": partial(slide_over, "Largest feature ÷ smallest", (1, 3, 10, 30, 100, 1000), "{:g}×".format),
    "duplicate": partial(tick, "Last feature copies the first"),
    "slope": partial(slide, "True slope", -5.0, 5.0, 0.1),
    "intercept": partial(slide, "True intercept", -10.0, 10.0, 0.5),
    "centre": partial(slide, "Centre of x", -10.0, 10.0, 0.5),
    "spread": partial(slide, "Spread of x", 0.1, 10.0, 0.1),
    "outliers": partial(slide, "Outliers", 0, 10, 1),
    "curve": partial(slide, "Curve in the truth", -3.0, 3.0, 0.1),
    "uneven": partial(slide, "Noise grows with x", 0.0, 1.0, 0.1),
    "seed": partial(type_in, "Seed", help="The same seed always gives the same points, held-out rows and batches."),
    "scaling": partial(
        choose, "Feature scaling", SCALINGS,
        help="Reshapes the valley that descent walks. Without a penalty, the best line stays the same.",
    ),
    "degree": partial(slide, "Polynomial degree", 1, 15, 1, help="Adds x², x³… so that the fit can bend."),
    "ridge": partial(
        slide_over, "Ridge penalty", PENALTIES, _or_off,
        help="Adds this × the sum of squared weights to the loss, which shrinks them. "
        "scikit-learn's alpha is this × the number of rows.",
    ),
    "lasso": partial(
        slide_over, "Lasso penalty", PENALTIES, _or_off,
        help="Adds this × the sum of the weights' sizes to the loss, which takes some to exactly 0. "
        "scikit-learn's alpha is half of this.",
    ),
    "delta": partial(
        slide_over, "Huber's δ", PENALTIES[13:], "{:g}".format,
        help="Errors up to this size, in the target's units, count by their square. Larger ones count by their size.",
    ),
    "interactions": partial(tick, "Products of pairs of features"),
    "samples": partial(tick, "Many samples"),
    "test": partial(
        slide_over, "Held out for testing", [share / 20 for share in range(11)], lambda share: f"{100 * share:g}%",
        help="These rows play no part in the fit, so they show how it does on new data.",
    ),
    "logx": partial(tick, "Logarithm of the features"),
    "logy": partial(tick, "Logarithm of the target"),
    "origin": partial(tick, "No intercept"),
    "optimizer": partial(choose, "Optimizer", {name: rule.label for name, rule in OPTIMIZERS.items()}),
    "momentum": partial(slide, "Momentum", 0.0, 0.99, 0.01, help="The share of its velocity that each step keeps."),
    "batch": partial(
        choose, "Rows per step", BATCHES,
        help="With a mini-batch, each step sees only that many rows, chosen at random. An epoch uses every row once.",
    ),
    "decay": partial(
        slide_over, "Rate decay", (0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0), _or_off,
        help="After k steps the rate is divided by 1 + decay × k.",
    ),
    "steps": partial(type_in, "Steps", help="Left empty, the page works out enough.", step=10, placeholder="Automatic"),
    "loss": partial(
        choose, "Loss",
        {"mse": "Mean squared error: 1/n", "half_mse": "Half of it: 1/2n",
         "mae": "Mean absolute error", "huber": "Huber"},
        help="Courses differ by a factor of two, and halving the loss is the same as halving the rate. "
        "The last two are swayed less by outliers, and have no closed form.",
    ),
}  # fmt: skip


def field_of(visit: Visit, name: str, place: str = "setting") -> Field:
    """`place` tells apart the controls of one setting that stand in different parts of the page."""
    settings = visit.requested
    value = None if name == "steps" and name in settings.auto else getattr(settings, name)
    value = visit.shown.settings.test if name == "test" and value is None else value
    return Field(name, value, f"{place}-{name}", lambda entered: visit.change(**{name: entered}))


def control(visit: Visit, name: str, place: str = "setting") -> None:
    field = field_of(visit, name, place)
    if name == "scaling" and visit.requested.origin:  # without an intercept, nothing could undo a shift
        choose("Feature scaling", {"raw": SCALINGS["raw"], "standardised": "Standardised: typical size 1"}, field)
    else:
        CONTROLS[name](field)


def textbook_button(visit: Visit, place: str) -> None:
    """The conventions of a course's exercise in one click. A question about the factor of two follows."""
    plain = partial(visit.change, scaling="raw", test=0.0, textbook=True)
    st.button("As in the textbook", f"{place}-textbook", "Raw features and all the rows.", plain, width="stretch")
