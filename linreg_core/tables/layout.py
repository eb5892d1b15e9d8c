"""From a grid with titles, gaps and footers to named columns of data."""

import re
import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from .body import keep_data_rows
from .grid import Grid, count, listing, mask, matches, places, quote
from .header import find_head
from .model import MAX_COLUMNS, MAX_ROWS, TOO_MANY_COLUMNS, TOO_MANY_ROWS, TableError


@dataclass(frozen=True)
class Layout:
    names: list[str]
    body: Grid
    header_row: int
    notes: list[str]


def find_layout(grid: Grid, header_row: int | None) -> Layout:
    head = find_head(grid, header_row)
    names: list[str] = []
    if head.header is None:
        notes = grid[: head.start].skipped("text above the table")
        notes.append("There is no header, so the columns are numbered.")
    else:
        header = grid[head.header : head.header + 1]
        header_row = int(header.lines[0])
        names = header.rows()[0][: header.widths[0]]
        notes = grid[: head.header].skipped("text above the table")

        notes.append(f"The column names are in {grid.noun} {header_row}.")
        if names == ["0", "1"]:
            notes.append("“0” and “1” are taken as names, as pandas writes them. If they are data, choose no header.")
        notes += grid[head.header + 1 : head.start].skipped("the units below the names")

    body, skipped = keep_data_rows(grid[head.start :], names, head.value_columns)
    notes += skipped
    if len(body) < 2:
        raise TableError(f"There is {'only one row' if len(body) else 'no row'} of data. A fit needs at least two.")
    if len(body) > MAX_ROWS:
        raise TableError(TOO_MANY_ROWS)

    filled = [pc.max(pc.binary_length(column)).as_py() > 0 for column in body.columns]
    if body.separator == "spaces" and names:
        names = _mend_spaced_names(names, int(body.widths[0]), filled[0])
    if _has_row_names(body, names, filled):
        names = ["", *names]
        notes.append("The header is one name short, so the first column holds row names.")
    notes += _check_widths(body, len(names) or int(np.bincount(body.widths).argmax()), bool(names))

    names += [""] * (len(filled) - len(names))
    kept = [i for i, name in enumerate(names) if name or filled[i]]
    if len(kept) > MAX_COLUMNS:
        raise TableError(TOO_MANY_COLUMNS)
    if (unused := int(body.widths.max()) - len(kept)) > 0 and body.separator != "pipe":
        notes.append(f"Skipped {count(unused, 'column')} with no name and no values.")
    stored = body.stored_numbers
    body = replace(body, columns=[body.columns[i] for i in kept], stored_numbers=stored and [stored[i] for i in kept])
    unique, renamed = _unique_names([_tidy(names[i], body.separator == "pipe") for i in kept])
    return Layout(unique, body, header_row or 0, notes + renamed)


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


def _check_widths(body: Grid, width: int, has_header: bool) -> list[str]:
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
        )
        raise TableError(f"{found}, but {expected}. {remedy}.")
    if short.any():
        return [f"Too few cells in {places('line', body.lines[short])}: the last columns count as missing."]
    return []


def _tidy(name: str, markdown: bool) -> str:
    name = unicodedata.normalize("NFC", re.sub(r"\s+", " ", name))
    return re.sub(r"^(\*\*|`)(.+)\1$", r"\2", name) if markdown else name


def _unique_names(names: list[str]) -> tuple[list[str], list[str]]:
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
    return unique, [f"Repeated names are numbered: {listing(renamed)}."] if renamed else []
