"""Tell the rows of data from the other things that stand below a header, by how they are written."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Grid, Indices, Mask, Strings, equals, mask, matches, may_hold
from .report import Report
from .spellings import ACCOUNTING_ZERO, COMMENT, DITTO, EXCUSE, MISSING, RULE

_FOOTER_ROWS = 100
_VALUE = rf"^[^\pL]*\d|{ACCOUNTING_ZERO}"
_REMARK = r"(?i)^\W*(?:source|note|quelle|generated|exported|copyright|page|last updated)|©|: "


def sort_rows(grid: Grid, names: list[str], value_columns: list[int], report: Report) -> Grid:
    """The rows of data. The report says why the others are left out."""
    if not len(grid) or not value_columns:
        return grid
    # Nearly every row of a large file is cleared by its first characters: from "-." to "9…".
    lead, first = grid.columns[value_columns[0]], grid.columns[0]
    unusual = ~mask(pc.and_(pc.greater_equal(lead, "-."), pc.less(lead, ":")))
    marked = _is_marked(first) if value_columns[0] or unusual.any() else np.zeros(len(grid), bool)
    unusual |= marked | (equals(first, names[0]) if names else False)
    unusual[-_FOOTER_ROWS:] = True
    rows = np.flatnonzero(unusual)
    odd = grid[rows]
    label, cells = pc.coalesce(*(pc.if_else(equals(c, ""), None, c) for c in odd.columns)), odd.columns

    filled, valued = _count(cells, "."), _count([cells[i] for i in value_columns], r"\d")
    values = _count([cells[i] for i in value_columns], _VALUE)
    words = len(value_columns) - _count([cells[i] for i in value_columns], f"{_VALUE}|{MISSING}|{EXCUSE}|{DITTO}")
    repeated = np.all([equals(c, name) for c, name in zip(cells, names, strict=False)], axis=0) & bool(names)
    ruled = _count(cells, RULE + "|^```") == filled
    # "#ai" beside a full set of values is a label, while "#12" in a column of numbers is commented out.
    comment = marked[rows] & ((values == 0) | (words > 0) | matches(cells[0], "^(#+|//) ") | (value_columns[0] == 0))
    lone = (filled == 1) & (values == 0) & ~matches(label, f"{MISSING}|{EXCUSE}|{_VALUE}")
    prose = lone & (len(grid.columns) > 1) & ((odd.widths == 1) | ((words == 1) & (len(value_columns) > 1)))

    gaps = rows[filled == 0] if (filled == 0).sum() < len(grid) / 3 else rows[:0]  # unless the file is double-spaced
    new_names = np.isin(rows - 1, [*gaps, *rows[prose]]) & (words == len(value_columns)) & (valued < words)
    second = np.logical_or.accumulate(new_names & (filled > 1) & (rows > 1) & ~repeated & ~comment)
    apart = rows > max(gaps[gaps >= len(grid) // 2], default=len(grid))
    note = (lone & matches(label, " .* ")) | ((words > 0) & ((values == 0) | matches(label, _REMARK)))
    note |= (apart & (words >= np.maximum(values, 1))) | (matches(label, r"\pL:$") & ~matches(first[:1], ":$"))
    footer = np.logical_and.accumulate((note | ruled | prose | comment | second)[::-1])[::-1]
    footer &= rows >= len(grid) - _FOOTER_ROWS

    is_data, end = np.ones(len(grid), bool), rows[second].min(initial=len(grid))
    for what, chosen, reason in (
        ("empty rows", rows[filled == 0], ""),
        ("ruled lines", rows[ruled], ""),
        ("repeats of the header", rows[repeated], ""),
        ("a second table", np.arange(end, len(grid)), "belongs to a second table below the first"),
        ("comments", rows[comment], "is marked as a comment"),
        ("notes below the table", rows[footer], "is a note below the table"),
        ("text between the rows", rows[prose], ""),
    ):
        if len(chosen := chosen[is_data[chosen]]):
            is_data[chosen] = False
            report.skipped(what, dropped := grid[chosen])
            holds_value = _count([dropped.columns[i] for i in value_columns], _VALUE) > 0
            report.left_out |= dict.fromkeys(dropped.lines[holds_value].tolist() if reason else [], reason)
    return grid if is_data.all() else grid[np.flatnonzero(is_data)]


def _is_marked(cells: Strings) -> Mask:
    """Which cells start like a comment. If most do, they are labels such as "#1" or "#ff0000"."""
    marked = matches(cells, COMMENT) if may_hold(cells, b"#", b"/", b"%") else np.zeros(len(cells), bool)
    return marked & ~matches(cells, MISSING) if 0 < marked.mean() <= 0.5 else np.zeros_like(marked)


def _count(columns: list[Strings], pattern: str) -> Indices:
    """For each row, how many of its cells match. One search is far quicker than one for each column."""
    return np.asarray(matches(pa.concat_arrays(columns), pattern).reshape(len(columns), -1).sum(axis=0))
