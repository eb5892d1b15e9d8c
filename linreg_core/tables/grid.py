"""The untyped cells that text files and workbooks both turn into, and the readings of a column of them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from .model import Question, Separator

Strings: TypeAlias = Any  # a pyarrow string array; pyarrow ships no types
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Grid:
    """Trimmed cells by column, with "" for an empty one."""

    columns: list[Strings]
    lines: Indices  # where each row starts in the file, counted from 1
    widths: Indices  # how many cells each row was written with
    separator: Separator | None = None  # None in a workbook
    quoted: bool = False  # whether the file opens with a quotation mark
    noun: str = "line"  # what `lines` counts

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | Indices) -> "Grid":
        columns = [c[rows] if isinstance(rows, slice) else c.take(rows) for c in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows], widths=self.widths[rows])

    def rows(self) -> list[list[str]]:
        return [list(row) for row in zip(*(column.to_pylist() for column in self.columns), strict=True)]


@dataclass
class Readings:
    """A column's values under both settings of one option. They differ only where a cell is ambiguous."""

    option: str
    values: dict[str, Any]
    votes: dict[str, int] = field(default_factory=dict)  # the cells that only this setting can read
    remarks: list[str] = field(default_factory=list)
    question: Question | None = None  # about another option

    @classmethod
    def of(
        cls, option: str, strict: dict[str, Any], remarks: list[str], question: Question | None = None
    ) -> "Readings":
        """From values that are NaN where a setting cannot read the cell. Such a cell takes the other's value."""
        (a, one), (b, other) = strict.items()
        votes = {a: int((np.isnan(other) > np.isnan(one)).sum()), b: int((np.isnan(one) > np.isnan(other)).sum())}
        values = {a: np.where(np.isnan(one), other, one), b: np.where(np.isnan(other), one, other)}
        mixed = ["is written in two ways, so each cell is read in the way that it allows"] * all(votes.values())
        return cls(option, values, votes, remarks + mixed, question)

    @cached_property
    def ambiguous(self) -> Mask:
        one, other = self.values.values()
        return np.zeros(1, bool) if one is other else (one != other) & ~(np.isnan(one) & np.isnan(other))

    @cached_property
    def verdict(self) -> str | None:
        """The setting that the column's own cells call for. One odd cell among many cannot decide."""
        setting = max(self.votes, key=self.votes.__getitem__, default=None)
        lead, unsettled = 2 * max(self.votes.values(), default=0) - sum(self.votes.values()), self.ambiguous.sum()
        return setting if lead and lead >= min(unsettled / 2, max(2, unsettled / 20)) else None


def mask(flags: Any) -> Mask:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False), dtype=bool)


def matches(cells: Strings, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(cells, pattern))


def equals(cells: Strings, text: str) -> Mask:
    return mask(pc.equal(cells, text))


def spellings_of(cells: Strings) -> tuple[Strings, Indices]:
    """The distinct cells, so that each is read once, and which of them each row holds."""
    encoded = pc.dictionary_encode(cells.fill_null(""))
    return encoded.dictionary, encoded.indices.to_numpy()


def fill_down(cells: Strings, covered: Mask) -> Strings:
    """Each covered cell repeats the one above it."""
    return cells.take(np.maximum.accumulate(np.arange(len(cells)) * ~covered)) if covered.any() else cells


def may_hold(cells: Strings, *characters: bytes) -> bool:
    """A quick look at the raw bytes, which spares a pass over the cells when it says no."""
    offsets = np.frombuffer(cells.buffers()[1], np.int32)[cells.offset :]
    raw = bytes(memoryview(cells.buffers()[2] or b"")[offsets[0] : offsets[len(cells)]])
    return any(character in raw for character in characters)


def main_block(blocks: list[list[bool]]) -> int:
    """Which run of non-empty rows holds the table, given which rows hold values.

    A report may open with small tables of its own. A later block wins if it has names and more values.
    """
    named = [i for i, valued in enumerate(blocks) if not valued[0] and sum(valued) > 1]
    return max([0, *named], key=lambda i: sum(blocks[i])) if named else 0
