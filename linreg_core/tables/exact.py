"""A CSV file that a program wrote from its own arrays. Its first line tells the reader to guess nothing."""

import csv
import io
from dataclasses import replace

import pandas as pd

from .grid import Floats, Grid
from .model import MAX_ROWS, ReadOptions, Table
from .numerals import plain_numbers

EXACT = b"# Exact numbers: one line of names, then every row is data.\n"


def write_exact(names: list[str], rows: Floats) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows([names, *rows.tolist()])
    return EXACT + text.getvalue().encode(errors="replace")


def read_exact(grid: Grid, used: ReadOptions) -> Table | None:
    """None if the file has since been edited into something else."""
    names, body = grid[:1].rows()[0], grid[1:]
    columns = {name: plain_numbers(cells) for name, cells in zip(names, body.columns, strict=True) if name}
    values = {name: column.values["point"] for name, column in columns.items() if column}
    if len(values) < len(names) or not 2 <= len(body) <= MAX_ROWS:
        return None
    used = replace(used, decimal="point", header_row=int(grid.lines[0]))
    return Table(pd.DataFrame(values), used, body.lines, ("The numbers are read exactly as written.",))
