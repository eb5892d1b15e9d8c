"""What goes into the reader, what comes out, and how much it accepts."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MAX_BYTES = 50 * 1024 * 1024
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
SPARE_LINES = 1_000  # room for titles and footers, so that a file can be refused before its layout is known

Separator = Literal["comma", "semicolon", "tab", "pipe", "spaces"]
Century = Literal["1900s", "2000s", "split"]  # split: 1969 to 2068


class TableError(ValueError):
    """The input cannot be read as a table. The message is plain text that names the cause."""


def check_size(rows: int = 0, columns: int = 0) -> None:
    if rows > MAX_ROWS:
        raise TableError(f"The table has more than {MAX_ROWS:,} rows. Keep a sample of them and try again.")
    if columns > MAX_COLUMNS:
        raise TableError(f"The table has more than {MAX_COLUMNS:,} columns. Keep those you need and try again.")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None leaves the decision to the reader."""

    separator: Separator | None = None
    decimal: Literal["point", "comma"] | None = None
    header_row: int | None = None  # counted from 1; 0 means no header
    encoding: str | None = None
    sheet: str | None = None
    date_order: Literal["day_first", "month_first"] | None = None
    missing: tuple[float, ...] = ()  # numbers to treat as missing
    layout: Literal["columns", "rows"] | None = None  # which of the two hold the variables
    century: Century | None = None  # of two-digit years
    keep: tuple[int, ...] = ()  # lines to put in although the reader would leave them out
    midnight: Literal["continue", "restart"] | None = None  # whether 1:00 after 23:00 is 25:00


@dataclass(frozen=True)
class Question:
    """A reading that the file cannot settle. The frame holds the first choice."""

    column: str  # "" when it concerns the whole table
    option: str  # a field of ReadOptions
    text: str
    choices: tuple[tuple[str | int, str], ...]  # (value for the option, label)


@dataclass(frozen=True)
class LeftOut:
    """A row that holds values but is not in the frame."""

    line: int
    reason: str  # completes "left out because it …"
    cells: tuple[str, ...]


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
    lines: NDArray[np.int64]  # the line or sheet row of each row of the frame
    notes: tuple[str, ...]
    questions: tuple[Question, ...] = ()
    suspects: tuple[Suspect, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    doubts: dict[str, str] = field(default_factory=dict)  # by column: why it stays text, or which cells are odd
    sheets: tuple[str, ...] = ()
