"""Find the column names, and where the data begins, from the top of a grid.

The rows further down show which columns hold values. The header is the row above them that has words there instead.
"""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from .grid import Grid, main_block
from .model import TableError
from .spellings import COMMENT, EXCUSE, RULE, UNIT, VALUE_KINDS, kind_of

_UNIT_CELL = re.compile(rf"[\[(].*[\])]|<\w+>|(?:{UNIT})(?:[/· ](?:{UNIT}))*|[-–]|(?i:[ymd/.-]{{8,10}}|text)")
_USUAL_NAME = re.compile(r"(?i)name|id|label|group|category|type|item|product|sample|site|city|country|region|student")


class _Sample:
    """The rows near the top that hold anything, and how many values and words each has in the value columns."""

    def __init__(self, grid: Grid, first: int) -> None:
        rows = dict(enumerate(grid[first : first + max(30, min(400, 20_000 // len(grid.columns)))].rows(), first))
        self.rows = {i: row for i, row in rows.items() if any(row) and not re.match(RULE, "".join(row)[:200])}
        self.ruled = {i for i, row in rows.items() if any(row) and i not in self.rows}
        kinds = {i: [kind_of(cell) for cell in row] for i, row in self.rows.items()}
        valued = [i for i in kinds if VALUE_KINDS & set(kinds[i])]
        blocks = np.split(list(kinds), np.flatnonzero(np.diff(list(kinds)) > 1) + 1) if valued else []
        if main := main_block([[i in valued for i in block] for block in blocks]):
            valued = [i for i in valued if i >= blocks[main][0]]
        typical = valued[len(valued) // 4 :]  # the first may be a title or a header that holds a year
        self.data = {i: self.rows[i] for i in typical}
        self.used = [c for c in range(len(grid.columns)) if sum(bool(rows[i][c]) for i in typical) * 4 > len(typical)]
        self.columns = {}
        for c in range(len(grid.columns)):
            votes = Counter(kinds[i][c] for i in typical)
            if votes[kind := "date" if votes["date"] > votes["number"] else "number"] >= max(1, votes["text"]):
                self.columns[c] = kind
                # Over bare numbers, "30d" is a name.
                if re.fullmatch(r"\d+[A-Za-z]+", rows[valued[0]][c]):
                    kinds[valued[0]][c] = "number" if any(rows[i][c][-1:].isalpha() for i in valued[1:]) else "text"
        self.values = {i: sum(kinds[i][c] == kind for c, kind in self.columns.items()) for i in kinds}
        self.words = {i: sum(kinds[i][c] not in (kind, "gap") for c, kind in self.columns.items()) for i in kinds}
        data = [i for i in valued if self.values[i] > self.words[i] and self.is_wide(i) and rows[i][0][-1:] != ":"]
        self.start = next(iter(data or typical or self.rows), first)

    def is_wide(self, i: int) -> bool:
        return i in self.rows and sum(map(bool, self.rows[i])) > len(self.used) / 2

    def is_names(self, i: int) -> bool:
        over_index = len(self.used) == 2 and not self.rows[i][self.used[0]]
        return (self.is_wide(i) or over_index) and self.words[i] > 0

    def is_units(self, i: int) -> bool:
        cells = {c: cell for c, cell in enumerate(self.rows[i]) if cell}
        known = [c for c, cell in cells.items() if _UNIT_CELL.fullmatch(cell[:60])]
        # Over text, "A" or "m" is a label rather than a unit.
        familiar = len(known) * 2 >= len(cells) and any(c in self.columns or not cells[c].isalpha() for c in known)
        only_words = self.words[i] == len(self.columns) > 1 and not self._has_label_and_words(i)
        return not self.values[i] and self.words[i] > 0 and (familiar or only_words) and not self._is_excused(i)

    def is_spoiled_data(self, i: int) -> bool:
        """A row of data with a word in place of a value, such as "Al,absent"."""
        if any(_USUAL_NAME.fullmatch(cell) for cell in self.rows[i]) or self.is_numbered(i):
            return False
        near_value = re.match(r"[a-z.]+ -?\d", self.rows[i][min(self.columns)])  # about 3
        lone_word = len(self.columns) == 1 and bool(near_value or self._has_label_and_words(i))
        return self._is_excused(i) or self.values[i] >= self.words[i] or lone_word

    def _is_excused(self, i: int) -> bool:
        """Every word that stands in place of a value is a usual one, or recurs in the data."""
        words = [(c, self.rows[i][c]) for c in self.columns if kind_of(self.rows[i][c]) == "text"]
        later = [row for j, row in self.data.items() if j > i]
        return bool(words) and all(re.match(EXCUSE, w[:60]) or any(row[c] == w for row in later) for c, w in words)

    def _has_label_and_words(self, i: int) -> bool:
        """The row's labels are spelled like those in the data. Names, unlike such a row, share one style."""
        row, labels = self.rows[i], [c for c in self.used if c not in self.columns]
        alike = [any(_shape(other[c]) == _shape(row[c]) for other in self.data.values()) and row[c] for c in labels]
        return bool(alike) and all(alike) and len({cell[0].isupper() for cell in row if cell}) > 1

    def is_numbered(self, i: int) -> bool:
        """Whether the row counts as names do: 2021, 2022, 2023, or the 0, 1, 2 of pandas."""
        cells = [self.rows[i][c] for c in self.columns if self.rows[i][c]]
        if not cells or not all(re.fullmatch(r"[0-9]{1,4}", cell) for cell in cells):
            return False
        numbers = [int(cell) for cell in cells]
        later = [row[c] for j, row in self.data.items() if j > i for c in self.columns]
        if min(numbers) >= 1800 and max(numbers) <= 2100:
            steps = {b - a for a, b in pairwise(numbers)}
            lone_year = len(self.used) > 1 and 1950 < numbers[0] < 2050 and numbers[0] != 2000
            unlike_data = not any(re.fullmatch(r"[1-3]\d{3}", cell) for cell in later)
            even = len(numbers) > 2 and steps in ({1}, {-1}, {5}, {10})
            return even or (unlike_data and (min(steps) > 0 if steps else lone_year))
        over_fractions = sum("." in cell for cell in later) >= 0.9 * len(later)
        if len(numbers) == 2:  # many a curve starts at the point 0, 1 and goes on in even steps
            top = [row[self.used[0]] for j, row in self.rows.items() if i <= j < i + 4]
            rises = np.diff([float(cell) for cell in top if re.fullmatch(r"-?\d*\.?\d+", cell)])
            over_fractions &= len(self.used) == 2 and len(rises) == 3 and not np.allclose(rises, rises[0], rtol=0.02)
        over_index = not self.rows[i][0] and 0 in self.columns
        return len(numbers) > 1 and (over_fractions or over_index) and numbers == list(range(len(numbers)))


def _shape(cell: str) -> tuple[bool, ...]:
    """Enough of a cell's spelling to tell "Al" and "S01" from "name"."""
    return cell[:1].isupper(), cell.isupper(), any(map(str.isdigit, cell[:60]))


def find_head(grid: Grid, header_row: int | None) -> tuple[int | None, int, list[int]]:
    """The header's index if there is one, the first row that may hold data, and the columns of numbers or dates."""
    header = int(np.searchsorted(grid.lines, header_row)) if header_row else None
    if header is not None and not (header_row or 0) > 0 <= len(grid) - header - 2:
        raise TableError(f"There is no data below {grid.noun} {header_row}. Choose another header row.")
    sample = _Sample(grid, 0 if header is None else header + 1)
    if header_row is None:
        # Without any values in sight, the first row is the best guess. Numbers may yet come further down.
        header = _choose_header(sample, grid) if sample.columns else sample.start
    if header is None:
        # A first row with gaps is still data, unlike a title.
        rows = [i for i in sample.rows if sample.values[i] >= max(1, sample.words[i]) or sample.is_wide(i)]
        return None, min([sample.start, *rows[:1]]), list(sample.columns)
    below = next((i for i in sample.rows if i > header), None)
    return header, 1 + (below if below is not None and sample.is_units(below) else header), list(sample.columns)


def _choose_header(sample: _Sample, grid: Grid) -> int | None:
    start = sample.start
    for i in reversed([i for i in sample.rows if i <= start and i + 1 in sample.ruled and grid.separator == "pipe"]):
        # Markdown rules off its header, whatever that holds. Some tables rule off every row.
        if sample.is_wide(i) and not sample.is_wide(i - 1) and not (i == start and i + 3 in sample.ruled):
            return i
    above = [i for i in sample.rows if i < start and sample.is_names(i)]
    above = [i for i in above if not re.match(COMMENT + " ", sample.rows[i][0] + "_")] or above
    if not above:
        # Unquoted decimal commas can give the data twice as many cells as the header.
        halved = grid.separator == "comma" and 2 < 2 * grid.widths[start - 1] == grid.widths[start]
        if halved and sample.words.get(start - 1, 0) > 1 and "." not in "".join(sample.rows[start]):
            return start - 1
        below = [i for i in sample.rows if i > start][:5]
        numbered = below and sample.is_numbered(start) and not any(map(sample.is_numbered, below))
        return start if sample.words[start] or numbered else None
    while len(above) > 1 and sample.is_spoiled_data(above[-1]):
        above.pop()
    # Only the rows that touch the last candidate compete: anything higher is a title.
    block = [i for i in above if all(j in sample.rows for j in range(i, above[-1]))][-6:]
    if len(block) > 1 and sample.is_units(block[-1]) and any(map(_UNIT_CELL.fullmatch, sample.rows[block[-1]])):
        block.pop()

    def merit(i: int) -> float:
        """There is one distinct name for each column."""
        names = len(set(sample.rows[i]) - {""})
        return min(names, len(sample.used)) - 0.1 * abs(names - len(sample.used))

    # A title rarely fills three cells exactly, so there a tie goes to the upper row.
    return max(block if len(sample.used) > 2 and grid.separator != "spaces" else reversed(block), key=merit)
