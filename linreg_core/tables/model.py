"""What goes into the reader, what comes out, and how much it accepts."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

MAX_BYTES = 50 * 1024 * 1024
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
# Room for titles and footers, so that a file can be refused before its layout is known.
MAX_LINES = MAX_ROWS + 1_000

TOO_MANY_ROWS = f"The table has more than {MAX_ROWS:,} rows. Keep a sample of them and try again."
TOO_MANY_COLUMNS = f"The table has more than {MAX_COLUMNS:,} columns. Keep those you need and try again."
NO_NUMBERS = "No column holds numbers, and a regression needs them."

Separator = Literal["comma", "semicolon", "tab", "pipe", "spaces"]
DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day_first", "month_first"]


class TableError(ValueError):
    """The input cannot be read as a table. The message is plain text that names the cause."""


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None leaves the decision to the reader."""

    separator: Separator | None = None
    decimal: DecimalMark | None = None
    header_row: int | None = None  # counted from 1; 0 means no header
    encoding: str | None = None
    sheet: str | None = None
    date_order: DateOrder | None = None
    missing: tuple[float, ...] = ()  # numbers to treat as missing


@dataclass(frozen=True)
class Question:
    """A reading that the file cannot settle. The frame holds the first choice."""

    column: str
    option: Literal["decimal", "date_order"]
    text: str
    choices: tuple[tuple[str, str], ...]  # (value for the option, label)


@dataclass(frozen=True)
class Suspect:
    """A number that looks like a missing marker, with where and how often it occurs."""

    value: float
    columns: tuple[str, ...]
    count: int


@dataclass(frozen=True)
class Table:
    """A frame of int64, float64, datetime64 and str columns, and how it was read."""

    frame: pd.DataFrame
    used: ReadOptions
    notes: tuple[str, ...]
    questions: tuple[Question, ...]
    suspects: tuple[Suspect, ...]
    sheets: tuple[str, ...]
