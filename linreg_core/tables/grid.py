"""The untyped cells that text files and workbooks both turn into."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .model import Separator

Strings: TypeAlias = Any  # a pyarrow string array; pyarrow ships no types
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.int64]


@dataclass(frozen=True)
class Grid:
    """Trimmed cells by column, with "" for an empty one."""

    columns: list[Strings]
    lines: Indices  # where each row starts in the file, counted from 1
    widths: Indices  # how many cells each row was written with
    separator: Separator | None = None  # None in a workbook
    quoted: bool = False  # whether the file opens with a quotation mark
    stored_numbers: list[Mask] | None = None  # workbook cells whose value needs no interpreting

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def noun(self) -> str:
        return "line" if self.separator else "row"

    def __getitem__(self, rows: slice | Indices) -> "Grid":
        stored = self.stored_numbers
        return replace(
            self,
            columns=[c[rows] if isinstance(rows, slice) else c.take(rows) for c in self.columns],
            lines=self.lines[rows],
            widths=self.widths[rows],
            stored_numbers=stored and [mask[rows] for mask in stored],
        )

    def rows(self) -> list[list[str]]:
        return [list(row) for row in zip(*(column.to_pylist() for column in self.columns), strict=True)]

    def skipped(self, what: str) -> list[str]:
        """A note that these rows are left out, if there are any."""
        if not len(self):
            return []
        sample = " ".join(filter(None, self[:1].rows()[0]))
        return [f"Skipped {what}: {places(self.noun, self.lines)}{f' ({quote(sample)})' if sample else ''}."]


def mask(flags: Any) -> Mask:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False), dtype=bool)


def matches(cells: Strings, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(cells, pattern))


def equals(cells: Strings, text: str) -> Mask:
    return mask(pc.equal(cells, text))


def may_hold(cells: Strings, *characters: bytes) -> bool:
    """A quick look at the raw bytes, which spares a pass over the cells when it says no."""
    if not len(cells):
        return False
    offsets = np.frombuffer(cells.buffers()[1], np.int32)[cells.offset :]
    raw = bytes(memoryview(cells.buffers()[2] or b"")[offsets[0] : offsets[len(cells)]])
    return any(character in raw for character in characters)


def text_lines(data: bytes) -> Strings:
    return pc.split_pattern(pa.array([data], pa.string()), "\n").flatten()


def main_block(blocks: list[list[bool]]) -> int:
    """Which run of non-empty rows holds the table, given which rows hold values.

    A report may open with small tables of its own. A later block wins if it has names and more values.
    """
    named = [i for i, valued in enumerate(blocks) if not valued[0] and sum(valued) > 1]
    return max([0, *named], key=lambda i: sum(blocks[i])) if named else 0


def quote(text: str) -> str:
    text = " ".join(text[:200].split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Sequence[str], total: int | None = None) -> str:
    """“a, b and c”, cut short after five."""
    shown = list(items[:5])
    if (more := (total or len(items)) - len(shown)) > 0:
        shown.append(f"{more:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def places(noun: str, lines: Indices) -> str:
    if len(lines) > 2 and lines[-1] - lines[0] == len(lines) - 1:
        return f"{noun}s {lines[0]}–{lines[-1]}"
    return f"{noun}{'s' * (len(lines) > 1)} {listing([str(line) for line in lines[:5]], len(lines))}"
