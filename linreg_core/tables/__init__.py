"""Bytes in, a typed table out, with an account of everything decided or skipped."""

from .model import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, LeftOut, Question, ReadOptions, Suspect, Table, TableError
from .reader import read_table

__all__ = [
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
