"""The reader's steps in order: cells, layout, types, and what looks suspicious."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .columns import type_columns
from .grid import Grid, count, quote
from .layout import find_layout
from .model import MAX_BYTES, ReadOptions, Table, TableError
from .numerals import Floats
from .suspects import ends_in_totals, find_suspects
from .text import read_text
from .workbook import Workbook, is_workbook


def read_table(data: bytes, name: str, options: ReadOptions = ReadOptions()) -> Table:  # noqa: B008
    """Read a text table or a workbook, or raise TableError.

    The content decides the format, since extensions often lie. `name` appears only in messages.
    """
    if len(data) > MAX_BYTES:
        raise TableError(f"{quote(name)} is larger than {MAX_BYTES // 2**20} MB. Keep fewer rows or columns.")
    if is_workbook(data):
        return _read_workbook(Workbook(data), replace(options, separator=None, encoding=None))
    return _to_table(*read_text(data, replace(options, sheet=None)))


def _read_workbook(workbook: Workbook, options: ReadOptions) -> Table:
    """The chosen sheet, or else the first that holds a table."""
    if options.sheet is not None and options.sheet not in workbook.sheets:
        raise TableError(f"The workbook has no sheet named {quote(options.sheet)}.")
    tables, failures = [], []
    for sheet in workbook.sheets if options.sheet is None else [options.sheet]:
        notes = [f"Read sheet {quote(sheet)} of a workbook with {count(len(workbook.sheets), 'sheet')}."]
        try:
            tables.append(_to_table(workbook.grid(sheet), replace(options, sheet=sheet), notes))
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


def _to_table(grid: Grid, options: ReadOptions, notes: list[str]) -> Table:
    layout = find_layout(grid, options.header_row)
    columns, used, typing_notes, questions = type_columns(layout.names, layout.body, options)
    notes = notes + layout.notes + typing_notes
    numbers = {name: values for name, values in columns.items() if values.dtype == np.float64}
    for marker in options.missing:
        for name, values in numbers.items():
            if hits := int((values == marker).sum()):
                numbers[name] = np.where(values == marker, np.nan, values)
                notes.append(f"In {quote(name)}, {marker:g} counts as missing in {count(hits, 'cell')}.")
    if ends_in_totals(numbers):
        where = f"{grid.noun} {layout.body.lines[-1]}"
        notes.append(f"The last row ({where}) equals the sum of the others. Remove it if it is a total.")
    columns |= {name: _narrow(values) for name, values in numbers.items()}
    # Arrow lends read-only memory. Only that needs a copy.
    owned = {name: np.require(c, requirements="W") if isinstance(c, np.ndarray) else c for name, c in columns.items()}
    frame = pd.DataFrame(owned, copy=False)
    used = replace(used, header_row=layout.header_row)
    return Table(frame, used, tuple(notes), tuple(questions), find_suspects(numbers), sheets=())


def _narrow(values: Floats) -> NDArray[np.int64] | Floats:
    """Whole numbers become int64 however they are spelled, as far as a float holds them exactly."""
    if (values[:100] != np.rint(values[:100])).any() or not -(2**53) <= values.min() <= values.max() <= 2**53:
        return values
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values
