"""Bytes in, a typed table out, with an account of everything decided or skipped."""

from .model import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, LeftOut, Question, ReadOptions, Suspect, Table, TableError
from .reader import EXACT, read_table

__all__ = [
    "EXACT",
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "LeftOut",
    "Question",
    "ReadOptions",
    "Suspect",
    "Table",
    "TableError",
    "read_table",
]
