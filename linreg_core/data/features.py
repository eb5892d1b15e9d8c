"""How a table's column becomes numbers: as it is, as a logarithm, as elapsed time or as indicators."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from linreg_core.numerics.arrays import Array

DAY = 86_400.0
TIME_UNITS = {"years": 365.25 * DAY, "days": DAY, "hours": 3600.0, "minutes": 60.0, "seconds": 1.0}
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Column:
    name: str
    values: Array
    """NaN where missing. Dates are seconds since 1970, and categories are positions in `labels`."""
    kind: Literal["number", "date", "category"] = "number"
    labels: tuple[str, ...] = ()

    @property
    def is_clock(self) -> bool:
        """The reader gives times of day and durations as dates around 1 January 1970."""
        return self.kind == "date" and bool(np.fmax.reduce(np.abs(self.values)) < 30 * DAY)


@dataclass(frozen=True)
class Term:
    """One column's share of the design matrix."""

    column: Column
    label: str
    note: str = ""
    log: bool = False
    origin: float = 0.0
    unit: float = 1.0
    yearly: bool = False
    """Every date is 1 January, so each year counts as 1, leap year or not."""
    levels: tuple[int, ...] = ()
    """The categories present. Each gets an indicator, except that the first is usually the baseline."""
    baseline: bool = True
    degree: int = 1
    centre: float = 0.0
    """The square and the higher powers are those of the distance from here."""
    through_origin: bool = False
    """With no intercept the curves must stay 0 at x = 0, so one factor of each power stays x itself."""

    @property
    def width(self) -> int:
        return len(self.levels) - self.baseline if self.levels else self.degree

    @property
    def names(self) -> list[str]:
        if self.levels:
            return [f"{self.label} = {self.column.labels[level]}" for level in self.levels[self.baseline :]]
        base = f"{self.label} {'−' if self.centre > 0 else '+'} {abs(self.centre):.15g}" if self.centre else self.label
        base = f"({base})" if " " in base else base
        powers = [base, *(base + str(power).translate(SUPERSCRIPTS) for power in range(2, self.degree + 1))]
        higher = [f"{self.label} × {power}" for power in powers[:-1]] if self.through_origin else powers[1:]
        return [self.label, *higher]

    def measure(self, values: Array) -> Array:
        """The column's values on the axis that `label` names."""
        if self.yearly:
            return decimal_years(values) - decimal_years(np.array([self.origin]))
        return np.log(values) if self.log else (values - self.origin) / self.unit

    def expand(self, measured: Array) -> Array:
        """Shape (rows, width)."""
        if self.levels:
            return np.asarray(measured[:, None] == np.array(self.levels[self.baseline :]), np.float64)
        with np.errstate(over="ignore"):
            x, exponents = measured[:, None], np.arange(2.0, self.degree + 1)
            powers = x * (x - self.centre) ** (exponents - 1) if self.through_origin else (x - self.centre) ** exponents
        return np.column_stack([measured, powers]) if self.degree > 1 else measured[:, None]


def decimal_years(seconds: Array) -> Array:
    """Whole calendar years since 1970, plus the share of the current one that has passed."""
    year = seconds.astype("datetime64[s]").astype("datetime64[Y]")
    start, end = (edge.astype("datetime64[s]").astype(float) for edge in (year, year + 1))
    years: Array = year.astype(float) + (seconds - start) / np.maximum(end - start, 1)
    return years


def date_text(seconds: float, clock: bool = False) -> str:
    if clock:
        minutes, second = divmod(round(abs(seconds)), 60)
        return f"{'−' * (seconds < 0)}{minutes // 60}:{minutes % 60:02}:{second:02}"
    return str(np.datetime64(round(seconds), "s")).replace("T", " ").removesuffix(" 00:00:00")


def make_term(column: Column, used: Array, *, log: bool = False, degree: int = 1) -> Term:
    """`used` holds the column's values on the rows that the fit keeps."""
    name = column.name
    if column.kind == "category":
        levels = tuple(np.flatnonzero(np.bincount(used.astype(np.intp))).tolist())
        baseline = column.labels[levels[0]]
        if len(levels) == 1:
            raise ValueError(f"“{name}” is “{baseline}” in every row, so it cannot be a feature.")
        return Term(column, name, f"Each weight of {name} is measured against “{baseline}”.", levels=levels)

    low, high = float(used.min()), float(used.max())
    if degree > 1 and ((used == low) | (used == high)).all():
        degree = 1  # powers of a two-valued column only repeat it
    if column.kind == "date":
        unit = next((unit for unit, length in TIME_UNITS.items() if high - low >= 3 * length), "seconds")
        note = f"{name} is counted in {unit} since {date_text(low, column.is_clock)}."
        yearly = unit == "years" and not (decimal_years(used) % 1).any()
        return Term(column, f"{name} ({unit})", note, origin=low, unit=TIME_UNITS[unit], yearly=yearly, degree=degree)
    if log and low > 0:
        return Term(column, f"ln({name})", log=True, degree=degree)
    note = f"{name} has values of 0 or less, so it has no logarithm and is used as it is." if log else ""
    return Term(column, name, note, degree=degree)


def centre_powers(term: Term, used: Array, worst_condition: float, intercept: bool) -> Term:
    """Far from 0, x and x² are nearly the same column. Powers of x − centre give the same curves without that."""
    if term.degree == 1:
        return term
    x = term.measure(used[:: len(used) // 2000 + 1])
    if not 0 < x.std() < abs(x.mean()):
        return term
    with np.errstate(all="ignore"):
        powers = term.expand(x / np.abs(x).max())
        powers = powers - intercept * powers.mean(axis=0)
        if np.linalg.cond(powers / np.linalg.norm(powers, axis=0)) < worst_condition:
            return term
    centre = round(float(x.mean()), -math.floor(math.log10(x.std())))
    note = f"Powers are taken of the distance of {term.label} from {centre:.15g}: the same curves, with less rounding."
    centred = replace(term, centre=centre, through_origin=not intercept, note=f"{term.note} {note}".strip())
    return centred if centre else term
