"""Find the column names, and where the data begins, from the top of a grid."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .grid import Grid, main_block
from .model import NO_NUMBERS, TableError
from .spellings import COMMENT, EXCUSE, RULE, UNIT, Kind, kind_of

_SAMPLE_ROWS = 400
_UNIT_CELL = re.compile(rf"[\[(].*[\])]|<\w+>|(?:{UNIT})(?:[/· ](?:{UNIT}))*|[-–]|(?i:[ymd/.-]{{8,10}}|text)")
_SPOILED_NUMBER = re.compile(r"^\W*\d|^[a-z.]+ -?\d")
_USUAL_NAME = re.compile(r"(?i)name|id|label|group|category|type|item|product|sample|site|city|country|region|student")
_DETAIL = re.compile(r"(?i).*:|title|author|source|report|project|table|notes?|exported|generated|created")


@dataclass(frozen=True)
class Head:
    """Row indices into the grid."""

    header: int | None
    units: int | None
    start: int  # the first row that may hold data
    value_columns: list[int]  # those holding numbers or dates


class _Sample:
    """The rows near the top that hold anything, with the kind of each cell and of each column."""

    def __init__(self, grid: Grid, first: int) -> None:
        rows = grid[first : first + max(30, min(_SAMPLE_ROWS, 20_000 // len(grid.columns)))].rows()
        self.rows = {i: row for i, row in enumerate(rows, first) if any(row) and not re.match(RULE, "".join(row)[:200])}
        self.ruled = [i for i, row in enumerate(rows, first) if re.fullmatch(r"(?::?-+:? ){2,}", _spread(row))]
        self.kinds = {i: [kind_of(cell) for cell in row] for i, row in self.rows.items()}
        valued = [i for i, kinds in self.kinds.items() if "number" in kinds or "date" in kinds]
        blocks = np.split(list(self.rows), np.flatnonzero(np.diff(list(self.rows)) > 1) + 1) if valued else []
        if main := main_block([[i in valued for i in block] for block in blocks]):
            valued = [i for i in valued if i >= blocks[main][0]]
        # The first of them may be a title or a header that holds a year.
        self.typical = valued[len(valued) // 4 :]
        self.first_valued = valued[0] if valued else first
        self.expected: dict[int, Kind] = {}
        self.used: set[int] = set()
        for column in range(len(grid.columns)):
            votes = Counter(self.kinds[i][column] for i in self.typical)
            if sum(bool(self.rows[i][column]) for i in self.typical) * 4 > len(self.typical):
                self.used.add(column)
            kind: Kind = "date" if votes["date"] > votes["number"] else "number"
            if votes[kind] >= max(1, votes["text"]):
                self.expected[column] = kind
                self._spot_ordinal_name(column, valued)

    def _spot_ordinal_name(self, column: int, valued: list[int]) -> None:
        """Over bare numbers, "1st" or "30d" is a name."""
        top, *below = (self.rows[i][column] for i in valued)
        if re.fullmatch(r"\d+[A-Za-z]+", top) and not any(cell[-1:].isalpha() for cell in below):
            self.kinds[valued[0]][column] = "text"

    def tally(self, i: int) -> tuple[int, int]:
        """How many of a row's value columns hold a value, and how many hold something else."""
        found = [(self.kinds[i][column], kind) for column, kind in self.expected.items()]
        return sum(got == kind for got, kind in found), sum(got not in (kind, "gap") for got, kind in found)

    def is_data(self, i: int) -> bool:
        values, others = self.tally(i)
        return values > others and self.is_wide(i) and not self.rows[i][0].endswith(":")

    def may_be_data(self, i: int) -> bool:
        values, others = self.tally(i)
        return values >= max(1, others) or (not others and (self.is_wide(i) or "text" not in self.kinds[i]))

    def is_wide(self, i: int) -> bool:
        return sum(map(bool, self.rows[i])) > len(self.used) / 2

    def is_names(self, i: int) -> bool:
        row = self.rows[i]
        over_index = len(self.used) == 2 and not row[min(self.used)]
        return (self.is_wide(i) or over_index) and self.tally(i)[1] > 0

    def is_units(self, i: int) -> bool:
        cells = [(column, cell) for column, cell in enumerate(self.rows[i]) if cell]
        known = [column for column, cell in cells if _UNIT_CELL.fullmatch(cell[:60])]
        values, words = self.tally(i)
        # Over text, "A" or "m" is a label rather than a unit.
        convinces = any(column in self.expected or not self.rows[i][column].isalpha() for column in known)
        return not values and words > 0 and len(known) * 2 >= len(cells) and convinces and not self.is_excused(i)

    def is_only_words(self, i: int) -> bool:
        only_words = self.tally(i)[1] == len(self.expected) > 1 and not {"number", "date"} & set(self.kinds[i])
        return only_words and not self.is_excused(i) and (self._in_one_style(i) or not self._has_data_labels(i))

    def _in_one_style(self, i: int) -> bool:
        return len({cell[0].isupper() for cell in self.rows[i] if cell}) == 1

    def _has_data_labels(self, i: int) -> bool:
        """The row's text cells are spelled like those in the data."""
        labels = {column: self.rows[i][column] for column in self.used - set(self.expected)}
        data = [self.rows[j] for j in self.typical if j != i]
        return bool(labels) and all(
            label and not _USUAL_NAME.fullmatch(label) and any(_shape(row[column]) == _shape(label) for row in data)
            for column, label in labels.items()
        )

    def is_excused(self, i: int) -> bool:
        """Every word that stands in place of a value is a usual one, or recurs in the data."""
        words = [(column, self.rows[i][column]) for column in self.expected if self.kinds[i][column] == "text"]
        data = [self.rows[j] for j in self.typical if j > i]
        return bool(words) and all(EXCUSE.fullmatch(w[:60]) or any(row[c] == w for row in data) for c, w in words)

    def is_spoiled_data(self, i: int, upper: int, spaced: bool) -> bool:
        """Whether row `i` is data with words for values, under the names in row `upper`."""
        row, names = self.rows[i], self.rows[upper]
        if self.tally(upper)[1] < len(self.expected) - (not names[0]) or _DETAIL.fullmatch(names[0][:60]):
            return False
        labels = sorted(self.used - set(self.expected))
        if labels and not self._has_data_labels(i):
            label = row[labels[0]]
            like_word = re.match("[A-Za-z]", label) and _shape(label) == _shape(row[min(self.expected)])
            return self.is_excused(i) and not like_word and not _USUAL_NAME.fullmatch(label)
        if self.is_excused(i):
            return True
        if self.tally(i)[0]:
            return not self._counts(i) and self.tally(i)[0] >= self.tally(i)[1]
        # Names share a style, and a title has several words.
        may_be_title = spaced or " " in names[0] or not names[0] or upper < i - 1
        return bool(labels) and len(self.expected) == 1 and not (self._in_one_style(i) and may_be_title)

    def merit(self, i: int) -> float:
        """Names are distinct, stand over the data, and do not look like it."""
        cells = [(column, cell) for column, cell in enumerate(self.rows[i]) if cell]
        like_data = sum(
            any(self.rows[j][column] == cell for j in self.typical if j != i)
            or (column in self.expected and bool(_SPOILED_NUMBER.search(cell[:60])))
            for column, cell in cells
        )
        distinct = len({cell for _, cell in cells})
        return min(distinct, len(self.used)) - 0.75 * like_data - 0.1 * abs(distinct - len(self.used))

    def is_numbered_names(self, i: int) -> bool:
        """Names such as 2021, 2022, 2023, or the 0, 1, 2 of pandas, over data that does not count so."""
        below = [j for j in self.rows if j > i][:5]
        return self.tally(i)[1] > 0 or (self._counts(i) and bool(below) and not any(map(self._counts, below)))

    def _counts(self, i: int) -> bool:
        cells = [self.rows[i][column] for column in self.expected if self.rows[i][column]]
        if not cells or not all(re.fullmatch(r"[0-9]{1,4}", cell) for cell in cells):
            return False
        numbers = [int(cell) for cell in cells]
        later = [self.rows[j][column] for j in self.typical if j > i for column in self.expected]
        if min(numbers) >= 1800 and max(numbers) <= 2100:
            steps = {b - a for a, b in pairwise(numbers)}
            if len(numbers) > 2 and steps in ({1}, {-1}, {5}, {10}):
                return True
            lone_year = "text" in self.kinds[i] and 1950 < numbers[0] < 2050 and numbers[0] != 2000
            could_be_years = min(steps) > 0 if steps else lone_year
            return could_be_years and not any(re.fullmatch(r"[1-3]\d{3}", cell) for cell in later)
        over_fractions = len(numbers) > 1 and sum("." in cell for cell in later) >= 0.9 * len(later)
        if len(numbers) == 2:
            over_fractions &= len(self.used) == 2 and not self._may_start_series(i)
        unnamed_index = len(numbers) > 1 and not self.rows[i][0] and 0 in self.expected
        return (over_fractions or unnamed_index) and numbers == list(range(len(numbers)))

    def _may_start_series(self, i: int) -> bool:
        """Many a curve starts at the point 0, 1 and goes on in even steps."""
        try:
            steps = np.diff([float(row[min(self.used)]) for j, row in self.rows.items() if i <= j < i + 4])
        except ValueError:
            return False
        return len(steps) < 3 or bool(np.allclose(steps, steps[0], rtol=0.02))


def _spread(row: list[str]) -> str:
    return "".join(f"{cell} " for cell in row if cell)


def _shape(cell: str) -> tuple[bool, ...]:
    """Enough of a cell's spelling to tell "Al" and "S01" from "name"."""
    return cell[:1].isupper(), cell.isupper(), any(map(str.isdigit, cell[:60]))


def find_head(grid: Grid, header_row: int | None) -> Head:
    header = None
    if header_row:
        header = int(np.searchsorted(grid.lines, header_row))
        if header_row < 0 or header >= len(grid) - 1:
            raise TableError(f"There is no data below {grid.noun} {header_row}. Choose another header row.")
    sample = _Sample(grid, 0 if header is None else header + 1)
    if not sample.expected:
        if len(sample.rows) == 1:
            raise TableError("There is only one row, and it holds no numbers. Add rows of data below it.")
        if len(grid) <= _SAMPLE_ROWS:
            raise TableError(NO_NUMBERS)
        if header_row is None:  # numbers may yet come further down
            header = next(iter(sample.rows), 0)
            return Head(header, None, header + 1, [])
    start = _first_data_row(sample)
    if header_row is None:
        header = _markdown_header(sample, start) if grid.separator == "pipe" else None
        if header is None:
            header = _choose_header(sample, start, spaced=grid.separator == "spaces")
    if header is None:
        # A first row with gaps is still data, unlike a title.
        accepts = sample.is_wide if header_row == 0 else sample.may_be_data
        start = next((i for i in sample.rows if i < start and accepts(i)), start)
        return Head(None, None, start, list(sample.expected))
    below = next((i for i in sample.rows if i > header), None)
    units = None
    if below is not None and (sample.is_units(below) or sample.is_only_words(below)):
        units = below
    return Head(header, units, (header if units is None else units) + 1, list(sample.expected))


def _first_data_row(sample: _Sample) -> int:
    data = [i for i in sample.rows if sample.is_data(i)] or sample.typical or list(sample.rows) or [0]
    start = data[0]
    for i, row in sample.rows.items():
        # Export details can pass for data. The real names then follow an empty row, over a longer block.
        before = bisect_left(data, i)
        is_preamble = before < min(20, len(data) - before) or i < sample.first_valued
        if 0 < before < len(data) and is_preamble and i - 1 not in sample.rows:
            is_new = not any(row == sample.rows[j] for j in sample.rows if j < i)
            if is_new and sample.is_wide(i) and sample.tally(i)[1] * 2 > len(sample.expected):
                start = data[before]
    return start


def _markdown_header(sample: _Sample, start: int) -> int | None:
    """The row that opens a table and has a ruled line below it, whatever it holds."""
    for i in reversed([rule - 1 for rule in sample.ruled if rule - 1 <= start and rule - 1 in sample.rows]):
        opens = i - 1 not in sample.rows or not sample.is_wide(i - 1)
        all_ruled = i + 3 in sample.ruled and sample.is_data(i)
        if opens and not all_ruled and (sample.is_wide(i) or sample.is_names(i)):
            return i
    return None


def _choose_header(sample: _Sample, start: int, spaced: bool) -> int | None:
    above = [i for i in sample.rows if i < start and sample.is_names(i)]
    above = [i for i in above if not re.match(COMMENT + " ", sample.rows[i][0] + "_")] or above
    if not above:
        return start if start in sample.rows and sample.is_numbered_names(start) else None
    for upper in above[-20:-1]:
        if all(sample.is_spoiled_data(i, upper, spaced) for i in above if i > upper):
            above = above[: above.index(upper) + 1]
            break
    # Only the rows that touch the last candidate compete: anything higher is a title.
    block = [i for i in above if all(j in sample.rows for j in range(i, above[-1]))][-6:]
    if len(block) > 1 and sample.is_units(block[-1]):
        block.pop()
    # A title rarely fills three cells exactly, so there a tie goes to the upper row.
    return max(block if len(sample.used) > 2 and not spaced else reversed(block), key=sample.merit)
