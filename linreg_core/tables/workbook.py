"""Workbooks (xlsx, xls, ods): turn a sheet into a grid."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from .grid import Grid, Mask, Strings
from .model import MAX_COLUMNS, MAX_LINES, TOO_MANY_COLUMNS, TOO_MANY_ROWS, TableError
from .unpacking import check_unpacked_size

_BATCH_CELLS = 100_000  # bounds the Python objects alive at once


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


class Workbook:
    def __init__(self, data: bytes) -> None:
        with _explained():
            check_unpacked_size(data)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in sheets)

    def grid(self, name: str) -> Grid:
        with _explained():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.start is None or sheet.end is None:
                raise TableError("The sheet is empty.")
            if sheet.height > MAX_LINES or sheet.width > MAX_COLUMNS:
                raise TableError(TOO_MANY_ROWS if sheet.height > MAX_LINES else TOO_MANY_COLUMNS)
            rows = sheet.iter_rows(preserve_errors=True)
            batches = []
            while batch := list(islice(rows, _BATCH_CELLS // sheet.width)):
                batches.append([_spell(cells) for cells in zip(*batch, strict=True)])
        parts = list(zip(*batches, strict=True))
        columns = [pa.concat_arrays([cells for cells, _ in part]) for part in parts]
        stored = [np.concatenate([is_number for _, is_number in part]) for part in parts]
        height = len(columns[0])
        lines = np.arange(height) + sheet.end[0] + 2 - height
        grid = Grid(columns, lines, np.full(height, len(columns)), stored_numbers=stored)
        return grid[height - sheet.height :]


def _spell(cells: Sequence[object]) -> tuple[Strings, Mask]:
    """Cells as text, which loses no digit, and which of them were numbers."""
    if set(map(type, cells)) == {float}:
        numbers = pa.array(cells, pa.float64())
        return pc.cast(numbers, pa.string()), np.isfinite(numbers.to_numpy())
    texts = [
        repr(cell).removesuffix(".0") if type(cell) is float else str(getattr(cell, "value", cell)).strip()
        for cell in cells
    ]
    is_number = [type(cell) in (int, float) and text[-1].isdigit() for cell, text in zip(cells, texts, strict=True)]
    return pa.array(texts, pa.string()), np.array(is_number)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (TableError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError as error:
        raise TableError("The workbook is protected by a password. Save a copy without one.") from error
    except BaseException as error:  # a panic in the Rust reader is not an Exception
        raise TableError(
            "This binary file is damaged, or is not an xlsx, xls or ods workbook. "
            "If it is a zip archive, unpack it first."
        ) from error
