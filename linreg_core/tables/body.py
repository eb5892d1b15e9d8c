"""Keep the rows that hold data, and say which others were skipped."""

import re

import numpy as np
import pyarrow.compute as pc

from .grid import Grid, Indices, Mask, Strings, equals, mask, matches, may_hold
from .spellings import ACCOUNTING_ZERO, COMMENT, EXCUSE, MISSING, RULE, kind_of

_SUMMARY = re.compile(
    r"(?i)\W*(?:(?:grand |sub-?)?totals?|sums?|summe|gesamt|insgesamt|totale|totaal|suma|somme|итого"
    r"|合计|合計|mean|average|avg|median|mittelwert|moyenne)(?: ?\(.*\))?\W*"
    r"|(?:\w+ ){0,3}\w+:|(?:source|note)s?:.*"
)
# These may as well be a name or a category, so they only count below a clearer sign of a footer.
_MAYBE_SUMMARY = re.compile(r"(?i)std\.? ?(?:dev)?|sd|min|max|minimum|maximum|count|n")
_REMARK = re.compile(r"(?i)\W*(?:source|note|quelle|generated|exported|copyright|page|last updated)|©")
_SUBTOTAL = r"(?i)^(?:sub-?|sub |grand )total"


def keep_data_rows(grid: Grid, names: list[str], value_columns: list[int]) -> tuple[Grid, list[str]]:
    """`grid` holds everything below the header, and `names` the header's cells, if there is one."""
    if not len(grid) or not value_columns:
        return grid, []
    # Nearly every row of a large file is cleared by its first characters.
    first = grid.columns[0]
    unusual = ~_starts_like_number(grid.columns[value_columns[0]])
    marked = np.zeros(len(grid), bool)
    if value_columns[0] or unusual.any():
        marked = _is_comment(first)
        if may_hold(first, b"otal", b"OTAL"):
            marked |= matches(first, _SUBTOTAL)
    if names:
        unusual |= equals(first, names[0])
    rows = np.flatnonzero(unusual | marked)
    doubtful = grid[rows]

    filled = _count(doubtful.columns, r".")
    worded = _count([_words(doubtful.columns[i]) for i in value_columns], r".")
    valued = _count([doubtful.columns[i] for i in value_columns], r"\d")
    empty = filled == 0
    repeats = [equals(column, name) for column, name in zip(doubtful.columns, names, strict=False)]
    repeated = np.all(repeats, axis=0) if names else np.zeros(len(rows), bool)
    after_gap = np.isin(rows - 1, rows[empty])
    other_table = after_gap & ~repeated & ~marked[rows] & (filled > 1) & (worded == len(value_columns))
    other_table &= empty.sum() < len(grid) / 3  # in a double-spaced file every row follows a gap
    other_table &= (valued < worded) & (rows > 1) & (filled >= len(value_columns))
    reasons = {
        "empty rows": empty,
        "ruled lines": _count(doubtful.columns, RULE) == filled,
        "comments and subtotals": marked[rows],
        "repeats of the header": repeated,
        "text between the rows": (filled == 1) & (worded == 1) & (len(value_columns) > 1),
    }

    end = int(rows[other_table][0]) if other_table.any() else len(grid)
    notes = grid[end:].skipped("a second table or notes below the first")
    footer = _footer_start(grid[:end], value_columns)
    notes += grid[footer:end].skipped("totals or notes below the table")
    keep = np.ones(footer, bool)
    for reason, applies in reasons.items():
        dropped = rows[applies & (rows < footer)]
        dropped = dropped[keep[dropped]]
        keep[dropped] = False
        notes += grid[dropped].skipped(reason) if len(dropped) else []
    return grid[:footer] if keep.all() else grid[np.flatnonzero(keep)], notes


def _starts_like_number(cells: Strings) -> Mask:
    """True from "-." to "9…", which leaves out ruled lines."""
    return mask(pc.and_(pc.greater_equal(cells, "-."), pc.less(cells, ":")))


def _is_comment(cells: Strings) -> Mask:
    marked = matches(cells, COMMENT) if may_hold(cells, b"#", b"/", b"%") else np.zeros(len(cells), bool)
    if not marked.any() or marked.mean() > 0.5:  # labels such as "#1" or "#ff0000"
        return np.zeros_like(marked)
    return marked & ~matches(cells, MISSING)


def _words(cells: Strings) -> Strings:
    """The cells, blanked where they are missing or start like a value."""
    return pc.if_else(matches(cells, MISSING) | matches(cells, rf"^[^\pL]*\d|{ACCOUNTING_ZERO}"), "", cells)


def _count(columns: list[Strings], pattern: str) -> Indices:
    return np.asarray(np.count_nonzero([matches(column, pattern) for column in columns], axis=0))


def _footer_start(grid: Grid, value_columns: list[int]) -> int:
    offset = max(0, len(grid) - max(10, min(100, 5_000 // len(grid.columns))))
    rows = grid[offset:].rows()
    start = len(rows)
    for i in reversed(range(len(rows))):
        cells = [(column, cell) for column, cell in enumerate(rows[i]) if cell]
        if not cells:
            continue
        column, label = cells[0][0], cells[0][1][:200]
        kinds = ["gap" if j > column and EXCUSE.fullmatch(rows[i][j]) else kind_of(rows[i][j]) for j in value_columns]
        words = kinds.count("text")
        values = len(kinds) - words - kinds.count("gap")
        set_apart = not any(any(row) for row in rows[max(0, i - 1) : i]) and i > 0
        if kind_of(label) != "text":
            is_footer = bool(re.match(RULE + "|`", "".join(rows[i])[:200])) and len(label) > 1
        elif _SUMMARY.fullmatch(label):
            # "Average" may be a category like any other.
            is_footer = column in value_columns or not values or equals(grid.columns[column], label).sum() == 1
        elif _MAYBE_SUMMARY.fullmatch(label):
            if not (is_footer := set_apart or column in value_columns):
                continue
        else:
            is_prose = len(cells) == 1 and (label.count(" ") > 1 or grid.widths[offset + i] == 1)
            is_footer = (not values and (is_prose or words > 0)) or (set_apart and words >= values)
            is_footer |= words > 0 and bool(_REMARK.match(label))
        if not is_footer:
            break
        start = i
    return offset + start
