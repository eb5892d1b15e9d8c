"""Two ways of writing a table that need rearranging. Both are guesses, so both come with a question."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Grid, matches
from .header import Head
from .model import Question, ReadOptions
from .report import Report, quote
from .spellings import MONTH_NUMBERS, kind_of


def turn_if_in_rows(grid: Grid, head: Head, options: ReadOptions, report: Report) -> Grid | None:
    """The table with rows and columns exchanged, if each of its rows is a variable."""
    top = grid[head.start if head.header is None else head.header :]
    if options.layout == "columns" or (options.layout is None and (len(top) > 50 or len(head.value_columns) < 3)):
        return None
    rows = [row for row in top[:2000].rows() if sum(map(bool, row)) > 1 and not all(set(c) <= set("-:") for c in row)]
    if options.layout is None:
        first, width, height = head.value_columns[0], len(head.value_columns), len(rows) - (head.header is not None)
        labels = {row[first - 1] for row in rows} if first else set()
        # Values or months where the names should be run along a row, like the cases of a variable.
        named = any(kind_of(c) == "text" and c.lower() not in MONTH_NUMBERS for row in rows[:1] for c in row[first:])
        alone = sum(map(any, zip(*rows, strict=True))) == width + bool(labels)  # no other text beside the values
        if len(labels) == len(rows):
            in_rows = 2 <= height <= min(4, width / 2) if named else width > height
        else:
            in_rows = not labels and not named and len(rows) == 2 and width > 3
        if not (in_rows and alone and len(rows) > 1):
            return None
        text = "This table seems to have one variable in each row. Is that right?"
        choices = (("rows", "Each row is a variable"), ("columns", "Each column is a variable"))
        report.questions.append(Question("", "layout", text, choices))
    report.notes.append("Each row of the file is read as a column.")
    size = len(grid.columns)
    columns = [pa.array(row, pa.string()) for row in rows or top[:1].rows()]
    return replace(
        grid, columns=columns, lines=np.arange(1, size + 1), widths=np.full(size, len(columns)), noun="column"
    )


def join_decimal_commas(body: Grid, width: int, options: ReadOptions, report: Report) -> Grid | None:
    """Read 1,5,52,5 under two names as 1.5 and 52.5, if every line can be put together in just one way."""
    if options.decimal == "point" or width > 50 or (not options.decimal and (body.widths > width).mean() < 0.5):
        return None
    cells = [pc.if_else(body.widths > i, column, None) for i, column in enumerate(body.columns)]
    lines = pc.binary_join_element_wise(*cells, ",", null_handling="skip")
    # One search joins cells as early as it can, and the other as late. They agree when there is no choice.
    early, late = (
        pc.extract_regex(lines, "^" + ",".join(f"(?P<c{i}>{cell})" for i in range(width)) + "$")
        for cell in (r"-?\d+,\d+|[^,]*", r"[^,]*|-?\d+,\d+")
    )
    if early.null_count or not early.equals(late):
        return None
    if not options.decimal:
        if not any(matches(column, r",(\d\d?|\d{4,})$").any() for column in early.flatten()):
            return None  # 709,037 may as well be thousands
        example = quote(lines[int(body.widths.argmax())].as_py())
        text = f"The line {example} has more commas than the header. Are some of them decimal commas?"
        report.questions.append(Question("", "decimal", text, (("comma", "Decimal commas"), ("point", "Separators"))))
    return replace(body, columns=early.flatten(), widths=np.full(len(body), width))
