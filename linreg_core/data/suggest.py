"""A first choice of target and features that gives a sensible fit, which descent can reach."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from linreg_core.data.design import MAX_CELLS
from linreg_core.data.features import Column, make_term
from linreg_core.numerics.arrays import Array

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
FEW_COLUMNS = 8  # up to this many are all taken, as a spreadsheet or R would
SAMPLE_ROWS = 2000
MOST_TRIES = 100  # the best columns come first, so the rest of a wide table has little to add
MOST_FEATURES = 20
MOST_CATEGORIES = 12
WORST_CONDITION = 5000  # of the standardised features: some 30,000 steps


def suggest(columns: Sequence[Column], target: str | None = None) -> tuple[str, tuple[str, ...]]:
    """The target (the given one, else the last fit for it) and the features that explain it."""
    varying = [column for column in columns if _varies(column)]
    filled = [column for column in varying if np.isnan(column.values).mean() < 0.5]
    informative = [column for column in filled if not _identifies(column)]
    if target is None:
        target = _target([column for column in informative if not _counts_rows(column)], filled, varying, columns).name
    goal = next(column for column in columns if column.name == target)
    for candidates in (informative, filled, varying):
        pool = [column for column in candidates if column is not goal and _has_few_levels(column)]
        # The target may be restated more than once, such as in two other units.
        for _ in range(5):
            if not (restated := restating(goal, pool)):
                break
            pool = [column for column in pool if column.name not in restated]
        if chosen := _features(goal, pool):
            return target, tuple(column.name for column in pool if column.name in chosen)
    if pool and len(goal.values) > SAMPLE_ROWS:  # the sample can miss the few rows in which a column varies
        return target, (pool[0].name,)
    texts = [f"“{c.name}” (such as “{c.labels[0][:40]}”)" for c in columns if c.labels and c is not goal]
    named = f" These columns are text: {', '.join(texts[:5])}{' and more' * (len(texts) > 5)}." if texts else ""
    raise ValueError(
        f"A fit of “{target}” needs a second column that varies, of numbers, dates or a few categories.{named}"
    )


def restating(target: Column, features: Sequence[Column]) -> tuple[str, ...]:
    """The fewest features from which the target is simply worked out, if that leaves others to learn from."""
    usable = [c for c in features if c.name != target.name and _has_few_levels(c) and _varies(c)]
    numbers = [column for column in usable if column.kind == "number"]
    if target.kind != "number" or len(usable) < 2 or not numbers or not _varies(target):
        return ()
    rows = _sample_rows(target)
    y, parts = target.values[rows], {column.name: column.values[rows] for column in numbers}
    names: list[str] = []
    search = _Search(target, numbers)
    for column in islice(search.best_first(), MOST_TRIES):
        if len(names) == min(30, len(rows) - 3):
            return ()
        if search.add(column, penalty=None, worst_condition=1e12):
            names.append(column.name)
            if _is_worked_out(y, [parts[name] for name in names]):
                break
    else:
        return ()
    for name in names[::-1]:
        if len(names) > 1 and _is_worked_out(y, [parts[other] for other in names if other != name]):
            names.remove(name)
    # Whoever set a time or a dose in even steps did not work it out from the target.
    was_set = len(names) == 1 and _evenly_spaced(parts[names[0]])
    others = [c for c in usable if c.name not in names and not (_identifies(c) or _counts_rows(c))]
    return tuple(column.name for column in numbers if column.name in names) if others and not was_set else ()


def _is_worked_out(y: Array, parts: list[Array]) -> bool:
    """Whether a linear formula of the parts gives y, exactly or but for the rounding of a converted column."""
    table = np.column_stack([*parts, y])
    table = table[~np.isnan(table).any(axis=1)]
    if len(table) < len(parts) + 3:
        return False
    scaled, spreads = _standardize(table)
    weights = np.linalg.lstsq(scaled[:, :-1], scaled[:, -1])[0]
    error = np.abs(scaled[:, -1] - scaled[:, :-1] @ weights).max()
    if error > 0.05 or len(np.unique(table, axis=0)) < len(parts) + 3:
        return False
    if error < 1e-7 or len(table) < len(parts) + 7:
        return bool(error < 1e-7)
    rounded = range(-2 if len(parts) == 1 and error < 0.02 else -1, 0)
    if any(error * spreads[j] <= 0.7 * _last_digit(table[:, j]) for j in rounded):
        return True
    shares = weights * spreads[-1] / np.where(spreads[:-1] > 0, spreads[:-1], np.inf)
    return _is_total(table[:, -1], table[:, :-1][:, shares > shares.max() / 2])


def _is_total(y: Array, parts: Array) -> bool:
    """Whether y is the sum or the mean of the parts, which were each rounded afterwards."""
    count, slack = parts.shape[1], sum(map(_last_digit, parts.T)) / 2
    gaps = ((np.abs(y - parts.sum(axis=1) / divisor).max() - slack / divisor) for divisor in (1, count))
    return count > 1 and any(gap <= 0.51 * _last_digit(y) for gap in gaps)


def _last_digit(values: Array) -> float:
    """Such as 0.01 for values with two decimals."""
    return next((10.0**-n for n in range(7) if (np.round(values.clip(-1e15, 1e15), n) == values).all()), 0.0)


def _evenly_spaced(values: Array) -> bool:
    steps = np.diff(np.unique(values[~np.isnan(values)]) / 2)
    return len(steps) > 1 and bool(np.allclose(steps, steps[0], rtol=1e-6, atol=0))


def _has_few_levels(column: Column) -> bool:
    return len(column.labels) <= min(MOST_CATEGORIES, max(2, len(column.values) // 2))


def _varies(column: Column) -> bool:
    return bool(np.fmin.reduce(column.values) < np.fmax.reduce(column.values))


def _identifies(column: Column) -> bool:
    values = column.values
    if IDENTIFIER.search(column.name):
        return True
    if column.kind != "number" or not MAYBE_IDENTIFIER.search(column.name) or (values % 1).any():
        return False
    rises = np.diff(values)
    return bool((rises == 1).all() or (len(values) >= 10 and (rises > 0).all() and rises.mean() < 2))


def _counts_rows(column: Column) -> bool:
    """0, 1, 2 and so on may be seconds or row numbers. Only the target can tell."""
    values = column.values
    counts = len(values) >= 10 and values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    return bool(counts and column.name.lower() not in ("x", "y") and (np.diff(values) == 1).all())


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
        years = np.fmin.reduce(column.values) >= 1900 and np.fmax.reduce(column.values) <= 2100
        return not (years or POOR_TARGET.search(column.name)), bool(USUAL_TARGET.search(column.name)), _measures(column)

    return max(reversed(candidates), key=promise)


def _features(target: Column, pool: Sequence[Column]) -> list[str]:
    """Forward selection: add the column that explains the most of what is left, while it earns its place."""
    if not pool or np.isnan(target.values).all():
        return []
    # Beside real measurements, a date or a count of the rows is taken only for what it explains.
    optional = {column.name for column in pool if column.kind == "date" or _counts_rows(column)}
    if not any(_measures(column) and column.name not in optional for column in pool):
        optional.clear()
    few = len(pool) - len(optional) <= FEW_COLUMNS
    search, chosen = _Search(target, pool), list[str]()
    room = max(1, min(MOST_FEATURES, MAX_CELLS // len(target.values), len(search.y) // (2 if few else 3)))
    # This is the Bayesian information criterion, raised because the best of many columns looks good by luck.
    penalty = np.log(len(search.y)) + 2 * np.log(len(pool))
    for column in islice(search.best_first(), MOST_TRIES):
        if chosen and search.X.shape[1] + max(len(column.labels) - 1, 1) > room:
            continue
        free = column.name not in optional and (few or not chosen)
        if search.add(column, None if free else penalty, WORST_CONDITION):
            chosen.append(column.name)
    return chosen


def _sample_rows(target: Column) -> NDArray[np.intp]:
    """Drawn at random, since every 12th row of a monthly table would always be January."""
    rows = np.flatnonzero(~np.isnan(target.values))
    return rows if len(rows) <= SAMPLE_ROWS else np.sort(np.random.default_rng(0).choice(rows, SAMPLE_ROWS, False))


def _standardize(X: Array) -> tuple[Array, Array]:
    """Each column with mean 0 and spread 1, and its spread before. A constant column becomes 0."""
    size = np.abs(X).max(axis=0).clip(1e-300)  # dividing by it first keeps the squares from overflowing
    centred = X / size - (X / size).mean(axis=0)
    spread = centred.std(axis=0)
    return centred / np.where(spread > 1e-14, spread, np.inf), spread * size


class _Search:
    """A least-squares fit on a sample of the rows, which grows by one column at a time."""

    def __init__(self, target: Column, pool: Sequence[Column]) -> None:
        rows = _sample_rows(target)
        self.y = _standardize(target.values[rows, None])[0][:, 0]
        self.residual, self.X = self.y, np.empty((len(rows), 0))
        self.complete = np.ones(len(rows), bool)  # the rows that no chosen column lacks
        self.pool, self.blocks, self.present = list[Column](), dict[str, Array](), dict[str, NDArray[np.bool_]]()
        for column in pool:
            present = ~np.isnan(values := column.values[rows])
            if present.any() and values[present].min() < values[present].max():
                term = make_term(column, values[present])
                expanded = _standardize(term.expand(term.measure(values[present])))[0]
                block = np.zeros((len(rows), expanded.shape[1]))  # a gap stands at the mean, and explains nothing
                block[present] = expanded
                self.pool.append(column)
                self.blocks[column.name], self.present[column.name] = block, present

    def best_first(self) -> Iterator[Column]:
        """Each column once, always the one that would now take the most out of the residual."""
        if not self.pool:
            return
        blocks = list(self.blocks.values())
        Z, starts = np.hstack(blocks), np.cumsum([0, *(block.shape[1] for block in blocks[:-1])])
        lengths, waiting = np.einsum("ij,ij->j", Z, Z), list(range(len(blocks)))
        while waiting:
            # A column can only add the part of it that the chosen ones do not already hold.
            held = ((np.linalg.qr(self.X)[0].T @ Z) ** 2).sum(axis=0)
            gains = np.add.reduceat((self.residual @ Z) ** 2 / np.maximum(lengths - held, 1e-9), starts)
            gains = np.round(gains / (self.residual @ self.residual + 1e-12), 9)  # of two twins, the first wins
            waiting.sort(key=lambda j: (-gains[j], j))
            width = self.X.shape[1]
            while waiting and self.X.shape[1] == width:
                yield self.pool[waiting.pop(0)]

    def add(self, column: Column, penalty: float | None, worst_condition: float) -> bool:
        """Take the column, unless it costs many rows, nearly repeats the others, or explains too little."""
        rows, block = self.complete & self.present[column.name], self.blocks[column.name]
        if self.X.shape[1] and rows.sum() < 0.7 * len(rows):
            return False
        X, y = _standardize(np.hstack([self.X, block])[rows])[0], self.y[rows] - self.y[rows].mean()
        eigenvalues, axes = np.linalg.eigh(X.T @ X)
        if eigenvalues[0] * worst_condition <= eigenvalues[-1]:
            return False
        residual = y - X @ (axes @ (axes.T @ (X.T @ y) / eigenvalues))
        before, after = self.residual[rows].var() + 1e-20, residual.var() + 1e-20
        if penalty is not None and len(y) * np.log(before / after) <= penalty * block.shape[1]:
            return False
        self.X, self.complete, self.residual = np.hstack([self.X, block]), rows, np.zeros(len(rows))
        self.residual[rows] = residual
        return True
