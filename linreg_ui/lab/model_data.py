"""The chosen columns as the model sees them: everything that does not depend on how they are descended."""

from dataclasses import dataclass

import numpy as np

from linreg_core.closed_form import least_squares
from linreg_core.data.design import MAX_CELLS, MAX_FEATURES, DesignMatrix, DesignOptions, make_design
from linreg_core.data.seeds import random_stream
from linreg_core.data.suggest import restating, suggest
from linreg_core.model import LinearModel
from linreg_core.numerics.arrays import Indices
from linreg_core.numerics.summary import Summary
from linreg_ui.lab.cache import cached
from linreg_ui.lab.jobs import working
from linreg_ui.lab.sources import Dataset
from linreg_ui.state.settings import Settings

MOST_DRAWN = 1000


@dataclass(frozen=True, eq=False)
class ModelData:
    dataset: Dataset
    design: DesignMatrix
    summary: Summary
    test_summary: Summary | None
    truth: LinearModel | None
    drawn: Indices
    """The rows that plots show."""

    @property
    def y(self) -> str:
        return self.design.target.column.name

    @property
    def x(self) -> tuple[str, ...]:
        return tuple(term.column.name for term in self.design.terms)

    @property
    def parameter_names(self) -> list[str]:
        is_line = self.design.X.shape[1] == 1 and not self.design.terms[0].levels
        names = ["intercept"] * self.summary.intercept
        for name in ["slope"] if is_line else self.design.names:
            while name in names:  # a column may itself be called "intercept" or "ln(x)"
                name += "′"
            names.append(name)
        return names


def design_options(settings: Settings) -> DesignOptions:
    s, seed = settings, settings.seed * (settings.test != 0)
    return DesignOptions(
        s.degree, s.logx, s.logy, not s.origin, s.powers == "plain", s.test, seed, s.edits, s.interactions
    )


@cached
def choose_columns(dataset: Dataset, y: str | None, x: tuple[str, ...] | None) -> tuple[str, tuple[str, ...]]:
    """The target and the features, with the usual choice for any that are left open or that the data lacks."""
    columns = dataset.columns
    if any(name is not None and name not in columns for name in (y, *(x or ()))):
        y, x = y if y in columns else None, None
    if dataset.truth and y in (None, "y") and x is None:
        return "y", tuple(columns)[:-1]
    if y is None or x is None:
        try:
            y, suggested = suggest(list(columns.values()), y)
        except ValueError as error:
            doubts = list(dataset.table.doubts.values()) if dataset.table else []
            raise ValueError(" ".join([str(error), *doubts[:2]])) from None
        x = suggested if x is None else x
    return y, tuple(name for name in dict.fromkeys(x) if name != y)


@cached
def restating_columns(dataset: Dataset, y: str) -> tuple[str, ...]:
    """The columns that give the target away, as its parts do a total."""
    return restating(dataset.columns[y], [column for name, column in dataset.columns.items() if name != y])


@cached
def prepare(dataset: Dataset, y: str, x: tuple[str, ...], options: DesignOptions) -> ModelData:
    width = min(sum(len(dataset.columns[name].labels) or options.degree for name in x), MAX_FEATURES)
    cells = min(dataset.rows * width, MAX_CELLS)  # anything larger is refused before it is built
    with working("Fitting every row…", 20 * cells, 10 * cells + 48 * dataset.rows):
        design = make_design(dataset.columns[y], [dataset.columns[name] for name in x], options)
        X, target, train = design.X, design.y, design.train
        summary = least_squares(X[:train], target[:train], options.intercept)
        test = least_squares(X[train:], target[train:], options.intercept) if train < len(target) else None
        return ModelData(dataset, design, summary, test, _truth(dataset, design, options), _drawn(design, options))


def _truth(dataset: Dataset, design: DesignMatrix, options: DesignOptions) -> LinearModel | None:
    """The true parameters, where the model as chosen is able to hold them."""
    truth, features = dataset.truth, list(dataset.columns)[:-1]
    if truth is None or sorted(term.column.name for term in design.terms) != sorted(features):
        return None
    if any(term.log for term in (design.target, *design.terms)):
        return None
    intercept, blocks = truth.intercept, [np.zeros(term.width) for term in design.terms]
    for block, term in zip(blocks, design.terms, strict=True):
        block[0] = truth.coef[features.index(term.column.name)]
    if dataset.bend:
        if len(blocks[0]) < 2:
            return None
        # bend·(x − vertex)² + drop, written in x and the model's second column, (x − a)(x − b)
        (bend, vertex, drop), term = dataset.bend, design.terms[0]
        a, b = term.centre, 0.0 if term.through_origin else term.centre
        intercept += bend * ((vertex - a) * (vertex + b) + vertex * (a - b)) + drop
        blocks[0][:2] += [bend * (a + b - 2 * vertex), bend]
    return (
        None
        if intercept and not options.intercept
        else LinearModel(intercept, np.concatenate([*blocks, np.zeros(len(design.products))]))
    )


def _drawn(design: DesignMatrix, options: DesignOptions) -> Indices:
    total = len(design.y)
    if total <= MOST_DRAWN:
        return np.arange(total)
    # Chosen by place in the table, so that editing a point does not redraw the sample.
    luck = random_stream(0, "drawn").random_sample(len(design.target.column.values))[np.maximum(design.rows, 0)]
    if options.edits:
        luck[np.isin(design.rows, [edit.row for edit in options.edits])] = -1
    return np.sort(np.argpartition(luck, MOST_DRAWN)[:MOST_DRAWN])
