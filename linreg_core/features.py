"""How a table's column becomes numbers: as it is, as a logarithm, as elapsed time or as indicators."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_core.arrays import Array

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
    levels: tuple[int, ...] = ()
    """The categories present. The first is the baseline, and each other gets an indicator."""
    degree: int = 1

    @property
    def width(self) -> int:
        return len(self.levels) - 1 if self.levels else self.degree

    @property
    def names(self) -> list[str]:
        if self.levels:
            return [f"{self.label} = {self.column.labels[level]}" for level in self.levels[1:]]
        base = f"({self.label})" if " " in self.label else self.label
        return [self.label, *(base + str(power).translate(SUPERSCRIPTS) for power in range(2, self.degree + 1))]

    def measure(self, values: Array) -> Array:
        """The column's values on the axis that `label` names."""
        return np.log(values) if self.log else (values - self.origin) / self.unit

    def expand(self, measured: Array) -> Array:
        """Shape (rows, width)."""
        if self.levels:
            return np.asarray(measured[:, None] == np.array(self.levels[1:]), np.float64)
        with np.errstate(over="ignore"):
            return measured[:, None] ** np.arange(1.0, self.degree + 1) if self.degree > 1 else measured[:, None]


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
        return Term(column, f"{name} ({unit})", note, origin=low, unit=TIME_UNITS[unit], degree=degree)
    if log and low > 0:
        return Term(column, f"ln({name})", log=True, degree=degree)
    note = f"{name} has values of 0 or less, so it has no logarithm and is used as it is." if log else ""
    return Term(column, name, note, degree=degree)
