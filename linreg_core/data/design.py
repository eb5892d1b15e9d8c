"""From chosen columns to X and y: drop incomplete rows, hold some out, apply edits, encode."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice, product

import numpy as np
from numpy.typing import NDArray

from linreg_core.data.features import Column, Term, centre_powers, make_term
from linreg_core.data.seeds import random_stream
from linreg_core.numerics.arrays import Array, Indices

MAX_FEATURES = 100
MAX_CELLS = 20_000_000
FEWEST_ROWS_TO_SPLIT = 30
TOO_FEW_POINTS = "A fit needs at least two training points."


@dataclass(frozen=True)
class Edit:
    """Put a row at `point`, or remove it if that is None. Added rows are numbered −1, −2…"""

    row: int
    point: tuple[float, float] | None


@dataclass(frozen=True)
class DesignOptions:
    degree: int = 1
    log_x: bool = False
    log_y: bool = False
    intercept: bool = True
    plain_powers: bool = False
    """Centre a column's powers only where the fit would otherwise be wrong, not also where descent would crawl."""
    test_share: float | None = 0.0
    """None holds out a fifth, unless the rows are too few to spare."""
    seed: int = 0
    edits: tuple[Edit, ...] = ()
    interactions: bool = False


@dataclass(frozen=True)
class DesignMatrix:
    """Training rows first, then the held-out ones. The column of ones is left to the scaling."""

    X: Array
    y: Array
    train: int
    rows: Indices
    """Where each row stands in the table, from 0."""
    terms: tuple[Term, ...]
    target: Term
    test_share: float
    complete_rows: int
    """How many rows have a value in every chosen column, before any edit."""
    gaps: dict[str, int]
    """How many values each incomplete column lacks, most first."""
    products: tuple[tuple[int, int], ...] = ()
    """The pairs of columns whose products follow the terms' own columns."""

    @property
    def names(self) -> list[str]:
        names = [name for term in self.terms for name in term.names]
        return names + [f"{names[first]} × {names[second]}" for first, second in self.products]

    def encode(self, values: Sequence[Array]) -> Array:
        """Rows like those of X, from each feature's values."""
        return _encode(self.terms, self.products, values, len(values[0]) if values else 1)

    @property
    def has_one_axis(self) -> bool:
        """Whether the fit is a curve over one measured quantity, X[:, 0]."""
        return len(self.terms) == 1 and (not self.terms[0].levels or self.terms[0].width == 1)

    @property
    def editable(self) -> bool:
        return _editable(self.terms)


def _editable(terms: Sequence[Term]) -> bool:
    return len(terms) == 1 and not terms[0].levels


def make_design(target: Column, features: Sequence[Column], options: DesignOptions) -> DesignMatrix:
    if not features and not options.intercept:
        raise ValueError("With no features and no intercept, there is nothing to fit. Pick a feature.")
    if target.kind != "number":
        raise ValueError(f"The target must be a column of numbers, and “{target.name}” is not.")
    complete, gaps = _complete_rows([target, *features])
    share = usual_test_share(len(complete)) if options.test_share is None else options.test_share
    latest = {edit.row: edit.point for edit in options.edits}
    kept = ~np.isin(complete, [row for row, point in latest.items() if point is None])
    rows, held = complete[kept], held_out(len(complete), share, options.seed)[kept]
    if len(rows) == 0:
        raise ValueError(TOO_FEW_POINTS)

    terms = _terms(features, complete, rows, options)
    products = _products(terms) if options.interactions else ()
    _require_room(terms, len(products), len(rows))
    target_term = make_term(target, target.values[complete], log=options.log_y)
    if held.any():
        _keep_every_level(held, terms, rows)
        rows = np.concatenate([rows[~held], rows[held]])
    train, y = int((~held).sum()), target_term.measure(target.values[rows])
    if _editable(terms) and (placed := {row: point for row, point in latest.items() if point}):
        points = np.column_stack([terms[0].measure(features[0].values[rows]), y])
        points, rows, train = _with_points(points, rows, train, placed)
        X, y = terms[0].expand(points[:, 0]), points[:, 1]
    else:
        X = _encode(terms, products, (term.column.values[rows] for term in terms), len(rows))
    _require_fittable(X, y[:train], target.name)
    return DesignMatrix(X, y, train, rows, terms, target_term, share, len(complete), gaps, products)


def _terms(features: Sequence[Column], complete: Indices, kept: Indices, options: DesignOptions) -> tuple[Term, ...]:
    terms, has_level = [], options.intercept
    for column in features:
        # Leaving a row out may empty a category, but must not move the axis that other edits are placed on.
        used = column.values[kept if column.kind == "category" else complete]
        term = make_term(column, used, log=options.log_x, degree=options.degree)
        if term.levels and not has_level:
            # With no intercept to stand for the baseline, the first category gets a weight for every level.
            term, has_level = replace(term, baseline=False, note=""), True
        terms.append(centre_powers(term, used, 1e9 if options.plain_powers else 30, options.intercept))
    return tuple(terms)


def _products(terms: Sequence[Term]) -> tuple[tuple[int, int], ...]:
    """Each feature times each other one: every indicator of a category, and only the first power of a number."""
    firsts = np.cumsum([0, *(term.width for term in terms)]).tolist()
    columns = [range(at, at + (term.width if term.levels else 1)) for at, term in zip(firsts, terms, strict=False)]
    pairs = (pair for one, other in combinations(columns, 2) for pair in product(one, other))
    return tuple(islice(pairs, 100 * MAX_FEATURES))


def _encode(terms: Sequence[Term], products: Sequence[tuple[int, int]], values: Iterable[Array], rows: int) -> Array:
    X, first = np.empty((rows, sum(term.width for term in terms) + len(products)), order="F"), 0
    for term, column in zip(terms, values, strict=True):
        X[:, first : first + term.width] = term.expand(term.measure(column))
        first += term.width
    with np.errstate(over="ignore"):
        for place, (one, other) in enumerate(products, first):
            X[:, place] = X[:, one] * X[:, other]
    return X


def usual_test_share(rows: int) -> float:
    return 0.2 if rows >= FEWEST_ROWS_TO_SPLIT else 0.0


def held_out(rows: int, share: float, seed: int) -> NDArray[np.bool_]:
    """A seeded choice of rows. Raising the share only adds to it, and two rows always stay."""
    held = np.zeros(rows, dtype=bool)
    if count := min(round(rows * share), rows - 2):
        held[np.argpartition(random_stream(seed, "split").random_sample(rows), count)[:count]] = True
    return held


def _keep_every_level(held: NDArray[np.bool_], terms: Sequence[Term], rows: Indices) -> None:
    """A value that only held-out rows have could never get a weight, so one such row is fitted after all."""
    for term in terms:
        values = term.column.values[rows]
        seen = values[~held]
        if term.levels or not len(seen) or seen.min() == seen.max():
            for level in np.setdiff1d(values[held], seen)[: len(term.levels) or 1]:
                held[np.argmax(values == level)] = False


def _complete_rows(columns: Sequence[Column]) -> tuple[Indices, dict[str, int]]:
    total = len(columns[0].values)
    incomplete, counts = np.zeros(total, dtype=bool), {}
    for column in columns:
        missing = np.isnan(column.values)
        incomplete |= missing
        if count := int(missing.sum()):
            counts[column.name] = count
    rows, gaps = np.flatnonzero(~incomplete), dict(sorted(counts.items(), key=lambda gap: -gap[1]))
    if len(rows) < 2:
        worst = "".join(f": “{name}” is missing in {count:,}" for name, count in list(gaps.items())[:1])
        raise ValueError(f"Fewer than two of the {total:,} rows have a value in every chosen column{worst}.")
    return rows, gaps


def _require_room(terms: Sequence[Term], products: int, rows: int) -> None:
    if (width := sum(term.width for term in terms) + products) > MAX_FEATURES:
        widest = max(terms, key=lambda term: term.width)
        cause = f" “{widest.column.name}” alone makes {widest.width:,}." if widest.width > 1 else ""
        cause = " Most of them are interactions." if 2 * products > width else cause
        raise ValueError(f"That makes {width:,} features, and the limit is {MAX_FEATURES}.{cause}")
    if width * rows > MAX_CELLS:
        raise ValueError(
            f"{rows:,} rows × {width} features is past the limit of {MAX_CELLS:,} cells. Pick fewer features."
        )


def _require_fittable(X: Array, training_y: Array, target: str) -> None:
    if len(training_y) < 2:
        raise ValueError(TOO_FEW_POINTS)
    if training_y.min() == training_y.max():
        raise ValueError(
            f"The target “{target}” is constant ({training_y[0]:g} in every training row), "
            "so there is nothing to predict."
        )
    if not max(X.max(initial=0), -X.min(initial=0)) <= 1e75:
        raise ValueError("Some feature values are too large (beyond 1e75). Lower the degree, or change units.")


def _with_points(
    points: Array, rows: Indices, train: int, placed: dict[int, tuple[float, float]]
) -> tuple[Array, Indices, int]:
    """Move the rows that exist, and add the others to the training rows."""
    added = np.array([row for row in placed if row < 0], dtype=np.intp)
    rows = np.insert(rows, train, added)
    points = np.insert(points, [train] * len(added), 0.0, axis=0)
    for place in np.flatnonzero(np.isin(rows, list(placed))):
        points[place] = placed[int(rows[place])]
    return points, rows, train + len(added)
