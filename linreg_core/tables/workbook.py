"""Workbooks (xlsx, xls, ods): turn a sheet into a grid."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineWorkbook, MergedCellsNotSupported, PasswordError, SheetTypeEnum, SheetVisibleEnum

from .grid import Grid, Strings, fill_down
from .model import TableError
from .unpacking import check_unpacked_size

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BATCH_CELLS = 100_000  # bounds the Python objects alive at once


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
            try:
                merges = (sheet := self._book.get_sheet_by_name(name, load_merged_cells=True)).merged_cell_ranges
            except MergedCellsNotSupported:  # in ods
                sheet, merges = self._book.get_sheet_by_name(name, load_merged_cells=False), []
            if sheet.start is None or sheet.end is None:
                raise TableError("The sheet is empty.")
            rows = sheet.iter_rows(preserve_errors=True)
            batches = []
            while batch := list(islice(rows, _BATCH_CELLS // sheet.width)):
                batches.append([_spell(cells) for cells in zip(*batch, strict=True)])
        columns = [pa.concat_arrays(parts)[-sheet.height :] for parts in zip(*batches, strict=True)]
        # A merged cell holds its value in its top row only, yet means it for all of them.
        top_row, left = sheet.start[0], sheet.end[1] + 1 - len(columns)
        covered = np.zeros((len(columns), sheet.height), bool)
        for (top, column), (bottom, _) in merges:
            if top >= top_row and left <= column <= sheet.end[1]:
                covered[column - left, top - top_row + 1 : bottom - top_row + 1] = True
        lines = np.arange(sheet.height) + top_row + 1
        return Grid(list(map(fill_down, columns, covered)), lines, np.full(sheet.height, len(columns)), noun="row")


def _spell(cells: Sequence[object]) -> Strings:
    """Cells as text, which loses no digit. A stored 1.234 gains a zero, so that it cannot be taken for 1234."""
    numbers = pc.cast(pa.array([cell if type(cell) is float else None for cell in cells], pa.float64()), pa.string())
    others = [None if type(cell) is float else str(getattr(cell, "value", cell)).strip() for cell in cells]
    return pc.coalesce(pc.replace_substring_regex(numbers, r"^-?[1-9]\d?\d?\.\d{3}$", r"\00"), pa.array(others, "str"))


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
