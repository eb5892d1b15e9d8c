"""A first choice of target and features that gives a sensible fit, which descent can reach."""

import re
from collections.abc import Sequence

import numpy as np

from linreg_core.design import MAX_CELLS
from linreg_core.features import Column, make_term

IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|idx|key|uuid|zip|phone)$|(zip|post|postal)[\W_]?code$|^id[\W_]|^unnamed|^index$)|[a-z]I[dD]$"
)
# These also end the names of real measurements, so the values must look the part too.
MAYBE_IDENTIFIER = re.compile(
    r"(?i)((^|[\W_])(no|nr|num|number|code|index|obs|case|row|record|rank)\.?|id|#|^column 1)$"
)
TARGET = re.compile(r"(?i)y|target|response|outcome|label")
USUAL_TARGET = re.compile(r"(?i)(^|[\W_])(price|sales|revenue|profit|salary|charges|score|yield|mpg)($|[\W_])")
POOR_TARGET = re.compile(r"(?i)(^|[\W_])(year|month|day|week|time|n?days|unc|uncertainty|sd|sdev|std|stdev|error)$")
MOST_FEATURES = 20
MOST_CATEGORIES = 12
WORST_CONDITION = 5000  # of the standardised features: some 30,000 steps


def suggest(columns: Sequence[Column], target: str | None = None) -> tuple[str, tuple[str, ...]]:
    """The target (the given one, else the last fit for it) and features for it."""
    varying = [column for column in columns if _varies(column)]
    filled = [column for column in varying if np.isnan(column.values).mean() < 0.5]
    informative = [column for column in filled if not _identifies(column)]
    if target is None:
        target = _target(informative, filled, varying, columns).name
    goal = next(column for column in columns if column.name == target)
    undated = [column for column in informative if column.kind != "date"]
    has_numbers = any(_measures(column) and column is not goal for column in undated)
    for pool in (undated if has_numbers else informative, filled, varying):
        if chosen := _features(goal, [column for column in pool if column is not goal]):
            return target, chosen
    raise ValueError(
        f"There is nothing to predict “{target}” from: a fit needs a second column that varies, "
        "of numbers, dates or a few categories."
    )


def _varies(column: Column) -> bool:
    return bool(np.fmin.reduce(column.values) < np.fmax.reduce(column.values))


def _identifies(column: Column) -> bool:
    values = column.values
    if IDENTIFIER.search(column.name):
        return True
    if column.kind != "number" or column.name.lower() in ("x", "y"):
        return False
    if (values % 1).any():
        return False
    rises = np.diff(values)
    if MAYBE_IDENTIFIER.search(column.name):
        return bool((rises == 1).all() or (len(values) >= 10 and (rises > 0).all() and rises.mean() < 2))
    return bool(len(values) >= 10 and values[0] in (0, 1) and (rises == 1).all())


def _measures(column: Column) -> bool:
    """A yes/no or a three-way code is a poor thing to fit a line to."""
    return column.kind == "number" and len(np.unique(column.values[:: len(column.values) // 2000 + 1])) > 3


def _target(*pools: Sequence[Column]) -> Column:
    numbers = [column for column in pools[-1] if column.kind == "number"]
    if not numbers:
        raise ValueError("No column holds numbers, and the target must.")
    if named := [column for column in numbers if TARGET.fullmatch(column.name)]:
        return named[0]
    if len(pools[-1]) == 2:
        return numbers[-1]
    candidates = next(found for pool in pools if (found := [c for c in pool if c.kind == "number"]))

    def promise(column: Column) -> tuple[bool, bool, bool]:
        years = np.nanmin(column.values) >= 1900 and np.nanmax(column.values) <= 2100
        return not (years or POOR_TARGET.search(column.name)), bool(USUAL_TARGET.search(column.name)), _measures(column)

    return max(reversed(candidates), key=promise)


def _features(target: Column, pool: Sequence[Column]) -> tuple[str, ...]:
    """In the table's order, each column that costs few rows and does not nearly repeat the others."""
    total = len(target.values)
    rows = np.flatnonzero(~np.isnan(target.values))
    room = max(1, min(MOST_FEATURES, len(rows) // 3, MAX_CELLS // total))
    rows = rows[:: len(rows) // 2000 + 1]
    least_rows, X = 0.7 * len(rows), np.empty((len(rows), 0))
    chosen: list[str] = []
    for column in sorted(pool, key=lambda column: (np.isnan(column.values).mean() > 0.3, column.kind == "category")):
        present = ~np.isnan(column.values[rows])
        values = column.values[rows][present]
        if len(np.unique(values)) < 2 or (chosen and len(values) < least_rows):
            continue
        if len(column.labels) > min(MOST_CATEGORIES, max(2, total // 2)):
            continue
        if X.shape[1] + max(len(column.labels) - 1, 1) > room and chosen:
            continue
        term = make_term(column, values)
        wider = np.hstack([X[present], term.expand(term.measure(values))])
        with np.errstate(all="ignore"):
            correlations = np.nan_to_num(np.atleast_2d(np.corrcoef(wider, rowvar=False)))
        eigenvalues = np.linalg.eigvalsh(correlations)
        if not chosen or eigenvalues[0] * WORST_CONDITION > eigenvalues[-1]:
            X, rows = wider, rows[present]
            chosen.append(column.name)
    return tuple(column.name for column in pool if column.name in chosen)
