"""The chosen data, reduced once: everything that does not depend on how it is descended."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Indices
from linreg_core.design import Design, Recipe, make_design
from linreg_core.metrics import variance
from linreg_core.model import LinearModel
from linreg_core.seeds import random_stream
from linreg_core.suggest import suggest
from linreg_core.summary import Summary, summarize
from linreg_ui.lab.sources import Source
from linreg_ui.state.settings import Settings

MOST_DRAWN = 1000


@dataclass(frozen=True, eq=False)
class Study:
    source: Source
    design: Design
    summary: Summary
    test_summary: Summary | None
    variances: tuple[float, float]
    """Of y on the training and the test rows."""
    truth: LinearModel | None
    drawn: Indices
    """The rows that plots show."""
    notices: tuple[str, ...]

    @property
    def y(self) -> str:
        return self.design.target.column.name

    @property
    def x(self) -> tuple[str, ...]:
        return tuple(term.column.name for term in self.design.terms)

    @property
    def parameter_names(self) -> list[str]:
        names = ["slope"] if self.design.X.shape[1] == 1 else self.design.names
        return ["intercept"] * self.summary.intercept + names

    @property
    def sample_note(self) -> str:
        total = len(self.design.y)
        return f"A sample of {len(self.drawn):,} of {total:,} rows is drawn." if len(self.drawn) < total else ""


def recipe_of(settings: Settings) -> Recipe:
    return Recipe(settings.degree, settings.logx, settings.logy, settings.test, settings.seed, settings.edits)


def choose_columns(source: Source, settings: Settings) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """The target, the features, and a notice about any that the data lacks."""
    columns, y, x = source.columns, settings.y, settings.x
    notices: tuple[str, ...] = ()
    if unknown := [name for name in (y, *(x or ())) if name is not None and name not in columns]:
        notices = (f"The data has no column “{unknown[0][:60]}”, so the usual choice is used instead.",)
        y, x = y if y in columns else None, None
    if source.truth and y in (None, "y") and x is None:
        return "y", tuple(columns)[:-1], notices
    if y is None or x is None:
        y, suggested = suggest(list(columns.values()), y)
        x = suggested if x is None else x
    return y, tuple(name for name in dict.fromkeys(x) if name != y), notices


def make_study(source: Source, settings: Settings) -> Study:
    y, x, notices = choose_columns(source, settings)
    design = make_design(source.columns[y], [source.columns[name] for name in x], recipe_of(settings))
    summary, test_summary = summaries(design, not settings.origin)
    train = design.train
    variances = variance(design.y[:train]), variance(design.y[train:]) if test_summary else 0.0
    truth = _truth(source, settings, design)
    return Study(source, design, summary, test_summary, variances, truth, _drawn(design, settings), notices)


def summaries(design: Design, intercept: bool) -> tuple[Summary, Summary | None]:
    X, y, train = design.X, design.y, design.train
    return summarize(X[:train], y[:train], intercept), (
        summarize(X[train:], y[train:], intercept) if train < len(y) else None
    )


def _truth(source: Source, settings: Settings, design: Design) -> LinearModel | None:
    """The true parameters, where the model as chosen is able to hold them."""
    truth, features = source.truth, list(source.columns)[:-1]
    if truth is None or sorted(term.column.name for term in design.terms) != sorted(features):
        return None
    if any(term.log for term in (design.target, *design.terms)):
        return None
    intercept, blocks = truth.intercept, [np.zeros(term.width) for term in design.terms]
    for block, term in zip(blocks, design.terms, strict=True):
        block[0] = truth.coef[features.index(term.column.name)]
    if settings.data == "line" and settings.curve:
        if len(blocks[0]) < 2:
            return None
        bend = settings.curve / settings.spread**2
        intercept += bend * settings.centre**2 - settings.curve
        blocks[0][:2] += [-2 * bend * settings.centre, bend]
    return None if settings.origin and intercept else LinearModel(intercept, np.concatenate(blocks))


def _drawn(design: Design, settings: Settings) -> Indices:
    total = len(design.y)
    if total <= MOST_DRAWN:
        return np.arange(total)
    # Chosen by place in the table, so that editing a point does not redraw the sample.
    luck = random_stream(0, "drawn").random_sample(len(design.target.column.values))[np.maximum(design.rows, 0)]
    if settings.edits:
        luck[np.isin(design.rows, [edit.row for edit in settings.edits])] = -1
    return np.sort(np.argpartition(luck, MOST_DRAWN)[:MOST_DRAWN])
