"""From a grid with titles, gaps and footers to named columns of data."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Grid, equals, matches
from .header import find_head
from .model import Question, ReadOptions, TableError, check_size
from .report import Report, count, listing, places, quote
from .rows import sort_rows
from .spellings import MONTH_NUMBERS, kind_of


def find_layout(grid: Grid, options: ReadOptions, report: Report) -> tuple[list[str], Grid, Grid, ReadOptions]:
    """The names, every row below them, those of the rows that are written like data, and the options as decided."""
    header, start, value_columns = find_head(grid, options.header_row)
    options = replace(options, header_row=0 if header is None else int(grid.lines[header]))
    top = start if header is None else header
    report.skipped("text above the table", grid[:top])
    if turned := _turn_if_in_rows(grid[top:], value_columns, options, report):
        grid, options = turned, replace(options, layout="rows")
        header, start, value_columns = find_head(grid, None)
    names: list[str] = []
    if header is None:
        report.notes.append("There is no header, so the columns are numbered.")
    else:
        names = grid[header:][:1].rows()[0][: grid.widths[header]]
        report.notes.append(f"The column names are in {grid.noun} {grid.lines[header]}.")
        if names == ["0", "1"]:
            report.notes.append("“0” and “1” are taken as names, as in pandas. If they are data, choose no header.")
        report.skipped("the units below the names", grid[header + 1 : start])

    below = grid[start:]
    body = sort_rows(below, names, value_columns, report)
    if len(body) < 2:
        found = "only one row" if len(body) or len(grid) == 1 else "no row"
        raise TableError(f"There is {found} of data. A fit needs at least two.")
    filled = [pc.max(pc.binary_length(column)).as_py() > 0 for column in body.columns]
    if body.separator == "spaces" and names:
        names = _mend_spaced_names(names, int(body.widths[0]), filled[0])
    if _has_row_names(body, names, filled):
        names = ["", *names]
        report.notes.append("The header is one name short, so the first column holds row names.")
    too_wide = body.separator == "comma" and names and any(filled[len(names) :])
    if too_wide and (joined := _join_decimal_commas(body, len(names), options, report)):
        below, body, filled = joined, joined, [True] * len(names)
        options, report.left_out = replace(options, decimal="comma"), {}
    _check_widths(body, len(names) or int(np.bincount(body.widths).argmax()), bool(names), report)

    names += [""] * (len(filled) - len(names))
    kept = [i for i, name in enumerate(names) if name or filled[i]]
    check_size(columns=len(kept))
    if (unused := int(body.widths.max()) - len(kept)) > 0 and body.separator != "pipe":
        report.notes.append(f"Skipped {count(unused, 'column')} with no name and no values.")
    below, body = (replace(rows, columns=[rows.columns[i] for i in kept]) for rows in (below, body))
    return _tidy_names([names[i] for i in kept], body.separator == "pipe", report), below, body, options


def _turn_if_in_rows(top: Grid, value_columns: list[int], options: ReadOptions, report: Report) -> Grid | None:
    """The table with rows and columns exchanged, if each of its rows is a variable."""
    if options.layout == "columns" or (options.layout is None and (len(top) > 50 or len(value_columns) < 3)):
        return None
    rows = [row for row in top[:2000].rows() if sum(map(bool, row)) > 1 and not all(set(c) <= set("-:") for c in row)]
    if options.layout is None:
        first, width, height = value_columns[0], len(value_columns), len(rows) - bool(options.header_row)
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
    columns, size = [pa.array(row, pa.string()) for row in rows or top[:1].rows()], len(top.columns)
    return replace(top, columns=columns, lines=np.arange(size) + 1, widths=np.full(size, len(columns)), noun="column")


def _join_decimal_commas(body: Grid, width: int, options: ReadOptions, report: Report) -> Grid | None:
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


def _mend_spaced_names(names: list[str], width: int, first_is_filled: bool) -> list[str]:
    """Not every word of a header is a column: "Data: y x" and "mass (kg) height (m)" each name two."""
    if names[0].endswith(":") and (len(names) > width or not first_is_filled):
        names = names[1:] if len(names) > width else ["", *names[1:]]
    line = "\t".join(names).rstrip("\t")
    return (re.sub(r"\t(?=[(\[])", " ", line) if len(names) > width else line).split("\t")


def _has_row_names(body: Grid, names: list[str], filled: list[bool]) -> bool:
    """R and pandas write no name above the row labels."""
    if not names or (body.widths != len(names) + 1).any() or not filled[len(names)]:
        return False
    top = [column[:1000] for column in body.columns]
    if not body.quoted and matches(top[len(names)], "^$").mean() >= 0.5:  # stray cells, not a column
        return False
    if len(top[0].unique()) < len(top[0]) or (body.separator != "spaces" and matches(top[0], r"^-?\d*[.,]\d+$").any()):
        return False
    if body.separator != "comma" or body.quoted:
        return True
    # The extra cell could as well come from a comma inside a number.
    has_points = any(matches(column, r"\d\.\d").any() for column in top)
    return has_points and not any(matches(column, r"^\d{3}(\.\d+)?$").all() for column in top[1:])


def _check_widths(body: Grid, width: int, has_header: bool, report: Report) -> None:
    """Refuse a row whose cells cannot be told apart, since guessing would shift numbers between columns."""
    short = body.widths < width
    wrong = np.any([short & (body.separator == "spaces"), *(~equals(c, "") for c in body.columns[width:])], axis=0)
    if wrong.any():
        row = int(wrong.argmax())
        found = f"The table breaks at line {body.lines[row]}: it has {count(int(body.widths[row]), 'cell')}"
        expected = f"{'the header has' if has_header else 'the other lines have'} {width}"
        remedy = f"Remove the extra cell, or put quotation marks around a value with a {body.separator}"
        remedy += ", such as a decimal comma" * (body.separator == "comma")
        if body.separator == "spaces":
            remedy = "Write NA where a value is missing, and put quotation marks around text with spaces"
        raise TableError(f"{found}, but {expected}. {remedy}.")
    if short.any():
        report.notes.append(f"Too few cells in {places(body[np.flatnonzero(short)])}: the last ones count as missing.")


def _tidy_names(written: list[str], markdown: bool, report: Report) -> list[str]:
    """Every column gets a plain name of its own."""
    names = [unicodedata.normalize("NFC", re.sub(r"\s+", " ", name)) for name in written]
    names = [re.sub(r"^(\*\*|`)(.+)\1$", r"\2", name) for name in names] if markdown else names
    unique, taken = list(names), set(names)
    for i in (i for i, name in enumerate(names) if not name or name in names[:i]):
        base = names[i] or f"Column {i + 1}"
        numbered = (f"{base} ({copy})" if copy > 1 else base for copy in range(1, len(taken) + 2))
        unique[i] = next(name for name in numbered if name not in taken)
        taken.add(unique[i])
    if renamed := [quote(new) for old, new in zip(names, unique, strict=True) if old and old != new]:
        report.notes.append(f"Repeated names are numbered: {listing(renamed)}.")
    return unique
