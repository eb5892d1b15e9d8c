"""The reader's steps in order: cells, layout, summaries, types, and what looks suspicious."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from .columns import Column, type_columns
from .grid import Floats, Grid, Indices
from .layout import find_layout
from .model import MAX_BYTES, LeftOut, ReadOptions, Table, TableError, check_size
from .numerals import plain_numbers
from .report import Report, count, places, quote
from .summaries import find_summaries
from .suspects import find_suspects
from .text import read_text
from .workbook import WORKBOOK_SIGNATURES, Workbook

# A program that writes its own arrays as CSV starts with this line, so that nothing is guessed.
EXACT = b"# Exact numbers: one line of names, then every row is data.\n"
_LISTED_CELLS = 200_000  # each cell of a row that is left out costs a Python string


def read_table(data: bytes, name: str, options: ReadOptions = ReadOptions()) -> Table:  # noqa: B008
    """Read a text table or a workbook, or raise TableError.

    The content decides the format, since extensions often lie. `name` appears only in messages.
    """
    if len(data) > MAX_BYTES:
        raise TableError(f"{quote(name)} is larger than {MAX_BYTES // 2**20} MB. Keep fewer rows or columns.")
    if data.startswith(WORKBOOK_SIGNATURES):
        return _read_workbook(Workbook(data), replace(options, separator=None, encoding=None))
    report = Report()
    grid, used = read_text(data, replace(options, sheet=None), report)
    if data.startswith(EXACT) and options == ReadOptions() and len(grid) > 2:
        names, body = grid[:1].rows()[0], grid[1:]
        check_size(len(body), len(names))
        readings = zip(names, map(plain_numbers, body.columns), strict=True)
        frame = pd.DataFrame({name: numbers.values["point"] for name, numbers in readings if name and numbers})
        if frame.shape[1] == len(names):  # or else the file has been edited since
            return Table(frame, replace(used, decimal="point", header_row=int(grid.lines[0])), body.lines, ())
    return _to_table(grid, used, report)


def _read_workbook(workbook: Workbook, options: ReadOptions) -> Table:
    """The chosen sheet, or else the first that holds a table."""
    if options.sheet is not None and options.sheet not in workbook.sheets:
        raise TableError(f"The workbook has no sheet named {quote(options.sheet)}.")
    tables, failures = [], []
    for sheet in workbook.sheets if options.sheet is None else [options.sheet]:
        notes = [f"Read sheet {quote(sheet)} of a workbook with {count(len(workbook.sheets), 'sheet')}."]
        try:
            tables.append(_to_table(workbook.grid(sheet), replace(options, sheet=sheet), Report(notes)))
        except TableError as error:
            failures.append(f"Sheet {quote(sheet)}: {error}")
            continue
        # A cover sheet can pass for a table, but rarely for one with two columns of numbers.
        if tables[-1].frame.select_dtypes(["number", "datetime"]).shape[1] > 1:
            tables = tables[-1:]
            break
    if not tables:
        raise TableError(" ".join(failures[:3]) or "The workbook has no sheets.")
    table = max(tables, key=lambda table: table.frame.size)
    passed_over = [f"Skipped a sheet. {failure}" for failure in failures[:3]]
    return replace(table, sheets=workbook.sheets, notes=(*table.notes, *passed_over))


def _to_table(grid: Grid, options: ReadOptions, report: Report) -> Table:
    names, below, body, options = find_layout(grid, options, report)
    columns = [Column(*column, options) for column in zip(names, body.columns, strict=True)]
    summaries = find_summaries(body, [column.readings for column in columns])
    report.left_out |= summaries
    kept = [line for line in dict.fromkeys(options.keep) if report.left_out.pop(line, None)]
    if summaries or kept:
        # Rows that are put back go last, so that the others stay in their places.
        lines = np.append(body.lines[~np.isin(body.lines, list(summaries))], np.array(kept, int))
        body = below[np.searchsorted(below.lines, lines)]
        columns = [Column(*column, options) for column in zip(names, body.columns, strict=True)]
    check_size(len(body))

    values, used = type_columns(columns, body, options, report)
    numbers = {name: column for name, column in values.items() if column.dtype == np.float64}
    if not numbers:
        example = f"{quote(names[-1])} holds cells such as {quote(body.columns[-1][0].as_py())}."
        causes = list(report.doubts.values())[:3] or [example]
        raise TableError(" ".join(["No column holds numbers, and a regression needs them.", *causes]))
    for marker, name in product(options.missing, numbers):
        if (hits := numbers[name] == marker).any():
            numbers[name] = np.where(hits, np.nan, numbers[name])
            report.notes.append(f"In {quote(name)}, {marker:g} counts as missing in {count(hits.sum(), 'cell')}.")
    values |= {name: _narrow(column) for name, column in numbers.items()}
    # Arrow lends read-only memory. Only that needs a copy.
    owned = {name: np.require(c, requirements="W") if isinstance(c, np.ndarray) else c for name, c in values.items()}
    left_out = _list_left_out(below[np.searchsorted(below.lines, sorted(report.left_out))], report)
    frame, notes, questions = pd.DataFrame(owned, copy=False), tuple(report.notes), tuple(report.questions)
    return Table(frame, used, body.lines, notes, questions, find_suspects(numbers), left_out, report.doubts)


def _list_left_out(rows: Grid, report: Report) -> tuple[LeftOut, ...]:
    listed = rows[: _LISTED_CELLS // len(rows.columns)]
    if len(rows):
        report.notes.append(f"Left out {count(len(rows), 'row')} with values: {places(rows)}.")
    if len(listed) < len(rows):
        report.notes.append(f"Only the first {len(listed):,} of the rows left out are listed.")
    pairs = zip(listed.lines.tolist(), listed.rows(), strict=True)
    return tuple(LeftOut(line, report.left_out[line], tuple(cells)) for line, cells in pairs)


def _narrow(values: Floats) -> Indices | Floats:
    """Whole numbers become int64 however they are spelled, as far as a float holds them exactly."""
    if (values[:100] != np.rint(values[:100])).any() or not -(2**53) <= values.min() <= values.max() <= 2**53:
        return values
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values
