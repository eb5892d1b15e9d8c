"""From chosen columns to X and y: drop incomplete rows, hold some out, apply edits, encode."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linreg_core.arrays import Array, Indices
from linreg_core.features import Column, Term, make_term
from linreg_core.seeds import random_stream

MAX_FEATURES = 100
MAX_CELLS = 20_000_000
FEWEST_ROWS_TO_SPLIT = 30


@dataclass(frozen=True)
class Edit:
    """Put a row at `point`, or remove it if that is None. Added rows are numbered −1, −2…"""

    row: int
    point: tuple[float, float] | None


@dataclass(frozen=True)
class Recipe:
    degree: int = 1
    log_x: bool = False
    log_y: bool = False
    test_share: float | None = None
    """None holds out a fifth, unless the rows are too few to spare."""
    seed: int = 0
    edits: tuple[Edit, ...] = ()


@dataclass(frozen=True)
class Design:
    """Training rows first, then the held-out ones."""

    X: Array
    y: Array
    train: int
    rows: Indices
    """Where each row stands in the table, from 0."""
    terms: tuple[Term, ...]
    target: Term
    test_share: float
    complete_rows: int
    """Before any edit."""
    account: str

    @property
    def names(self) -> list[str]:
        return [name for term in self.terms for name in term.names]

    @property
    def has_one_axis(self) -> bool:
        """Whether the fit is a curve over one measured quantity, X[:, 0]."""
        return len(self.terms) == 1 and len(self.terms[0].levels) <= 2

    @property
    def editable(self) -> bool:
        return _editable(self.terms)


def _editable(terms: Sequence[Term]) -> bool:
    return len(terms) == 1 and not terms[0].levels


def make_design(target: Column, features: Sequence[Column], recipe: Recipe) -> Design:
    if not features:
        raise ValueError("Pick at least one feature to predict from.")
    if target.kind != "number":
        raise ValueError(f"The target must be a column of numbers, and “{target.name}” is not.")
    rows, account = _complete_rows([target, *features])
    terms = tuple(make_term(column, column.values[rows], log=recipe.log_x, degree=recipe.degree) for column in features)
    _require_room(terms, len(rows))
    target_term = make_term(target, target.values[rows], log=recipe.log_y)

    complete = len(rows)
    share = usual_test_share(complete) if recipe.test_share is None else recipe.test_share
    held = held_out(len(rows), share, recipe.seed)
    rows, train = np.concatenate([rows[~held], rows[held]]), int((~held).sum())
    y = target_term.measure(target.values[rows])
    if recipe.edits and _editable(terms):
        points = np.column_stack([terms[0].measure(features[0].values[rows]), y])
        points, rows, train = _edited(points, rows, train, recipe.edits)
        X, y = terms[0].expand(points[:, 0]), points[:, 1]
        account += f" With your edits there are {len(rows):,}."
    else:
        X, first = np.empty((len(rows), sum(term.width for term in terms)), order="F"), 0
        for term in terms:
            X[:, first : first + term.width] = term.expand(term.measure(term.column.values[rows]))
            first += term.width
    _require_fittable(X, y[:train], target.name)
    return Design(X, y, train, rows, terms, target_term, share, complete, account)


def usual_test_share(rows: int) -> float:
    return 0.2 if rows >= FEWEST_ROWS_TO_SPLIT else 0.0


def held_out(rows: int, share: float, seed: int) -> NDArray[np.bool_]:
    """A seeded choice of rows. Raising the share only adds to it, and two rows always stay."""
    held = np.zeros(rows, dtype=bool)
    if count := min(round(rows * share), rows - 2):
        held[np.argpartition(random_stream(seed, "split").random_sample(rows), count)[:count]] = True
    return held


def _complete_rows(columns: Sequence[Column]) -> tuple[Indices, str]:
    total = len(columns[0].values)
    incomplete, counts = np.zeros(total, dtype=bool), {}
    for column in columns:
        missing = np.isnan(column.values)
        incomplete |= missing
        if count := int(missing.sum()):
            counts[column.name] = count
    worst = sorted(counts, key=lambda name: -counts[name])
    gaps = [f"{counts[name]:,} {'has' if counts[name] == 1 else 'have'} no {name}" for name in worst[:4]]
    gaps += [f"and {len(worst) - 4} more of the columns have gaps"] * (len(worst) > 4)
    rows = np.flatnonzero(~incomplete)
    if len(rows) < 2:
        raise ValueError(f"Fewer than two of the {total:,} rows are complete: {', '.join(gaps)}.")
    return (rows, f"{len(rows):,} of {total:,} rows used; {', '.join(gaps)}." if gaps else f"All {total:,} rows used.")


def _require_room(terms: Sequence[Term], rows: int) -> None:
    width, widest = sum(term.width for term in terms), max(terms, key=lambda term: term.width)
    if width > MAX_FEATURES:
        cause = f" “{widest.column.name}” alone makes {widest.width:,}." if widest.width > 1 else ""
        raise ValueError(f"That makes {width:,} features, and the limit is {MAX_FEATURES}.{cause}")
    if width * rows > MAX_CELLS:
        raise ValueError(
            f"{rows:,} rows × {width} features is past the limit of {MAX_CELLS:,} cells. Pick fewer features."
        )


def _require_fittable(X: Array, training_y: Array, target: str) -> None:
    if len(training_y) < 2:
        raise ValueError("A fit needs at least two training points.")
    if training_y.min() == training_y.max():
        raise ValueError(
            f"The target “{target}” is constant ({training_y[0]:g} in every training row), "
            "so there is nothing to predict."
        )
    if max(X.max(), -X.min()) > 1e75:
        raise ValueError("Some feature values are too large (beyond 1e75). Lower the degree, or change units.")


def _edited(points: Array, rows: Indices, train: int, edits: Sequence[Edit]) -> tuple[Array, Indices, int]:
    latest = {edit.row: edit.point for edit in edits}
    added = np.array([row for row in latest if row < 0], dtype=np.intp)
    rows = np.insert(rows, train, added)
    points = np.insert(points, [train] * len(added), 0.0, axis=0)
    for place in np.flatnonzero(np.isin(rows, list(latest))):
        points[place] = latest[int(rows[place])] or np.nan
    kept = ~np.isnan(points[:, 0])
    return points[kept], rows[kept], int(kept[: train + len(added)].sum())
