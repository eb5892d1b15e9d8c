"""Someone's rows of parameters, and how far rounding in print may have moved each number."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.data.checks import as_floats, as_vector
from linreg_core.numerics.arrays import Array, Indices

OVERFLOW = 1e100  # a row beyond this says only that the loop overflowed
# The share of a path's size by which a loop's own arithmetic may stray.
DOUBLE_NOISE, SINGLE_NOISE = 1e-10, 2e-5


@dataclass(frozen=True)
class Printout:
    rows: Array
    steps: Indices | None
    whole_decimals: int = 2
    """How many decimals are assumed if every number is whole, which shows nothing of the format."""
    noise: float = DOUBLE_NOISE
    known_tolerance: Array | None = None
    """For rows taken from a longer printout, which shows its format better."""

    @cached_property
    def usable(self) -> int:
        """How many rows come before an overflow."""
        return int(np.append((np.abs(self.rows) < OVERFLOW).all(axis=1), False).argmin())

    @property
    def finite(self) -> Array:
        return self.rows[: self.usable]

    @property
    def is_whole(self) -> bool:
        return bool((self.finite == self.finite.round()).all())

    @property
    def is_still(self) -> bool:
        return bool((self.rows == self.rows[0]).all()) and self.usable > 0

    @cached_property
    def digits(self) -> tuple[Array, Array]:
        """Per column, the most decimals and the most significant digits that were printed."""
        sample = self.finite[spread_over(self.usable, 16)]
        decimals, significant = np.array([_digits(column) for column in sample.T], float).T
        # A column that hardly changes, like 0 or 1.5, shows nothing of its format.
        silent = [len(np.unique(column)) < 3 for column in sample.T]
        decimals = np.maximum(np.where(silent, decimals.max(), decimals), self.whole_decimals * self.is_whole)
        return decimals, np.where(silent, significant.max(), significant)

    @cached_property
    def tolerance(self) -> Array:
        """Half a unit in each number's last place, whether the format fixed the decimals or the digits."""
        if self.known_tolerance is not None:
            return self.known_tolerance
        (decimals, significant), rows = self.digits, self.finite
        leading = np.floor(np.log10(np.maximum(np.abs(rows), 1e-300)))
        # Whole numbers that end in zeros, like 300, are seldom the result of printing one digit.
        unit = np.maximum(10.0**-decimals, 10.0 ** (leading + 1 - np.maximum(significant, 3)))
        unit = np.maximum.accumulate(unit)  # a number that shrinks towards 0 still carries the earlier rounding
        # NumPy prints 8 decimals and PyTorch 4, but both switch between 0.0123 and 1.2345e-02 from row to row.
        changing = (rows != 0) & (rows != rows[0]).any(axis=0) & (significant < 15)
        for last_place in (1e-8, 1e-4, 10.0 ** (leading - 8), 10.0 ** (leading - 4)):
            count = rows / last_place
            ends_there = changing & (np.abs(count - count.round()) <= 1e-15 * np.abs(count))
            unit = np.where(ends_there, np.maximum(unit, last_place), unit)
        size = np.maximum.accumulate(np.abs(rows).max(axis=1))
        size = np.maximum(size, size[size > 0].min(initial=1.0))
        tolerance: Array = unit / 2 + self.noise * size[:, None]
        return tolerance

    def first(self, count: int) -> "Printout":
        steps = None if self.steps is None else self.steps[:count]
        return replace(self, rows=self.rows[:count], steps=steps, known_tolerance=self.tolerance[:count])

    def after_zeros(self) -> "Printout":
        """With a start of exact zeros put in front."""
        rows = np.vstack([np.zeros(self.rows.shape[1]), self.rows])
        tolerance = np.vstack([self.tolerance[:1] / 100, self.tolerance]) if self.usable else None
        return replace(self, rows=rows, steps=None, known_tolerance=tolerance)


def spread_over(count: int, about: int) -> Indices:
    """The first few of `count` rows, where most happens, and then sparser ones up to the last."""
    spaced = np.geomspace(1, max(count, 1), about).round().astype(np.intp) - 1
    return np.union1d(np.arange(min(count, 5)), spaced[spaced < count])


def _digits(values: Array) -> tuple[int, int]:
    parts = [Decimal(repr(value)).normalize().as_tuple() for value in values.tolist() if value]
    return max((-int(part.exponent) for part in parts), default=0), max((len(part.digits) for part in parts), default=1)


def as_printout(path: ArrayLike, steps: ArrayLike | None, features: int) -> Printout:
    rows = _as_rows(path, features)
    with np.errstate(over="ignore"):
        single = np.array_equal(rows.astype(np.float32), rows, equal_nan=True)
    printout = Printout(rows, None if steps is None else _as_steps(steps, len(rows)))
    in_float32 = single and printout.usable and printout.digits[1].max() > 9
    return replace(printout, noise=SINGLE_NOISE) if in_float32 else printout


def _as_rows(path: ArrayLike, features: int) -> Array:
    if isinstance(path, list | tuple) and path and all(isinstance(row, list | tuple) for row in path):
        path = [_flattened(row) for row in path]  # a history of (w, b) pairs, where w is an array
    rows = np.atleast_1d(as_floats(path, "path"))
    if rows.size == 0:
        raise ValueError("path is empty.")
    rows = rows.reshape(len(rows), -1)
    widths = (features + 1, features)
    if rows.shape[1] == 1 and (len(rows) == features + 1 or (len(rows) in widths and 1 not in widths)):
        rows = rows.T  # one set of parameters
    if rows.shape[1] not in widths:
        raise ValueError(
            f"Mismatched shapes: each row of path needs {features + 1} values (the intercept and a weight per "
            f"feature), or {features} without an intercept, but it has {rows.shape[1]}."
        )
    return rows


def _flattened(row: Iterable[ArrayLike]) -> list[float]:
    return [value for part in row for value in ([part] if isinstance(part, float) else np.ravel(part).tolist())]


def _as_steps(steps: ArrayLike, rows: int) -> Indices:
    numbers = as_vector(steps, "steps")
    if len(numbers) != rows:
        raise ValueError(f"Mismatched shapes: path has {rows} rows but steps has {len(numbers)}.")
    if (numbers != numbers.round()).any() or numbers[0] < 0 or numbers[-1] > 1e12 or (np.diff(numbers) <= 0).any():
        raise ValueError("steps must be whole numbers from 0 to 10¹², each above the one before.")
    return numbers.astype(np.intp)
