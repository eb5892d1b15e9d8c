"""From a grid with titles, gaps and footers to named columns of data."""

import re
import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from .grid import Grid, mask, matches
from .header import find_head
from .model import MAX_COLUMNS, TOO_MANY_COLUMNS, ReadOptions, TableError
from .repairs import join_decimal_commas, turn_if_in_rows
from .report import Report, count, listing, places, quote
from .rows import sort_rows


@dataclass(frozen=True)
class Layout:
    names: list[str]
    below: Grid  # every row below the header
    body: Grid  # those written like data
    reasons: dict[int, str]  # why the others that hold values are left out, by line


def find_layout(grid: Grid, options: ReadOptions, report: Report) -> tuple[Layout, ReadOptions]:
    head = find_head(grid, options.header_row)
    options = replace(options, header_row=0 if head.header is None else int(grid.lines[head.header]))
    report.skipped("text above the table", grid[: head.start if head.header is None else head.header])
    if turned := turn_if_in_rows(grid, head, options, report):
        grid, head, options = turned, find_head(turned, None), replace(options, layout="rows")
    names: list[str] = []
    if head.header is None:
        report.notes.append("There is no header, so the columns are numbered.")
    else:
        names = grid[head.header :][:1].rows()[0][: grid.widths[head.header]]
        report.notes.append(f"The column names are in {grid.noun} {grid.lines[head.header]}.")
        if names == ["0", "1"]:
            report.notes.append("“0” and “1” are taken as names, as in pandas. If they are data, choose no header.")
        report.skipped("the units below the names", grid[head.header + 1 : head.start])

    below = grid[head.start :]
    body, reasons = sort_rows(below, names, head.value_columns, report)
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
    if too_wide and (joined := join_decimal_commas(body, len(names), options, report)):
        below, body, reasons, options = joined, joined, {}, replace(options, decimal="comma")
        filled = [True] * len(names)
    _check_widths(body, len(names) or int(np.bincount(body.widths).argmax()), bool(names), report)

    names += [""] * (len(filled) - len(names))
    kept = [i for i, name in enumerate(names) if name or filled[i]]
    if len(kept) > MAX_COLUMNS:
        raise TableError(TOO_MANY_COLUMNS)
    if (unused := int(body.widths.max()) - len(kept)) > 0 and body.separator != "pipe":
        report.notes.append(f"Skipped {count(unused, 'column')} with no name and no values.")
    below, body = (replace(rows, columns=[rows.columns[i] for i in kept]) for rows in (below, body))
    names = _unique_names([_tidy(names[i], body.separator == "pipe") for i in kept], report)
    return Layout(names, below, body, reasons), options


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
    wrong = np.zeros(len(body), bool)
    for column in body.columns[width:]:
        wrong |= mask(pc.not_equal(column, ""))
    short = body.widths < width
    if body.separator == "spaces":
        wrong |= short
    if wrong.any():
        row = int(wrong.argmax())
        found = f"The table breaks at line {body.lines[row]}: it has {count(int(body.widths[row]), 'cell')}"
        expected = f"{'the header has' if has_header else 'the other lines have'} {width}"
        remedy = (
            "Write NA where a value is missing, and put quotation marks around text with spaces"
            if body.separator == "spaces"
            else f"Remove the extra cell, or put quotation marks around a value with a {body.separator}"
            + ", such as a decimal comma" * (body.separator == "comma")
        )
        raise TableError(f"{found}, but {expected}. {remedy}.")
    if short.any():
        report.notes.append(f"Too few cells in {places(body[np.flatnonzero(short)])}: the last ones count as missing.")


def _tidy(name: str, markdown: bool) -> str:
    name = unicodedata.normalize("NFC", re.sub(r"\s+", " ", name))
    return re.sub(r"^(\*\*|`)(.+)\1$", r"\2", name) if markdown else name


def _unique_names(names: list[str], report: Report) -> list[str]:
    unique: list[str] = []
    taken, renamed = set(names), []
    for position, name in enumerate(names, 1):
        chosen = base = name or f"Column {position}"
        if not name or name in unique:
            copy = 1
            while chosen in taken:
                copy += 1
                chosen = f"{base} ({copy})"
            renamed += [quote(chosen)] if name else []
        taken.add(chosen)
        unique.append(chosen)
    report.notes += [f"Repeated names are numbered: {listing(renamed)}."] if renamed else []
    return unique
