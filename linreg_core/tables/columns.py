"""Give each column its type, settling ambiguous cells by the rest of the file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .dates import read_dates
from .grid import Grid, Mask, Strings, count, listing, mask, matches, places, quote
from .model import NO_NUMBERS, Question, ReadOptions, TableError
from .numerals import Readings, plain_numbers, written_numbers
from .spellings import MISSING, kind_of

Option = Literal["decimal", "date_order"]
_READABLE_SHARE = 0.66  # of the cells present, for a column to count as numbers or dates
_COMMON_GAPS = pa.array(["", "NA", "NaN", "nan", "N/A", "n/a", "null", "NULL", "?"])
_SETTINGS = {
    "point": "a decimal point",
    "comma": "a decimal comma",
    "day_first": "the day first",
    "month_first": "the month first",
}


@dataclass(frozen=True)
class _Column:
    name: str
    cells: Strings  # null where missing
    notes: list[str]
    option: Option | None = None  # None for text
    readings: Readings | None = None


def type_columns(
    names: list[str], body: Grid, options: ReadOptions
) -> tuple[dict[str, Any], ReadOptions, list[str], list[Question]]:
    """The values by column name, the options as decided, notes and questions."""
    stored: Sequence[Mask | None] = body.stored_numbers or [None] * len(names)
    columns = [_read_column(*column, body) for column in zip(names, body.columns, stored, strict=True)]
    notes = [note for column in columns for note in column.notes]
    if not any(column.option == "decimal" for column in columns):
        raise TableError(" ".join([NO_NUMBERS, *notes[:3]]))

    decimal, sure_of_decimal = _settle(columns, "decimal", options.decimal)
    # A comma-separated file uses points unless it shows otherwise; semicolons hint at decimal commas.
    sure_of_decimal |= decimal is None and body.separator == "comma"
    decimal = decimal or ("comma" if body.separator == "semicolon" else "point")
    order, sure_of_order = _settle(columns, "date_order", options.date_order)
    order = order or ("day_first" if decimal == "comma" else "month_first")
    decided = {"decimal": (decimal, sure_of_decimal), "date_order": (order, sure_of_order)}

    values: dict[str, Any] = {}
    questions = []
    read_with: dict[str, list[str]] = {}
    for column in columns:
        if column.option is None or column.readings is None:
            values[column.name] = pd.array(column.cells, dtype="str")
            continue
        setting, sure = decided[column.option]
        evidence = column.readings.evidence
        if len(evidence) == 1:
            (setting,), sure = evidence, True
        ambiguous = _first_ambiguous(column.readings)
        if ambiguous is not None and not sure:
            questions.append(_ask(column, column.option, column.readings, ambiguous, setting))
        if ambiguous is not None or evidence - {"point"}:
            read_with.setdefault(setting, []).append(quote(column.name))
        values[column.name] = column.readings.values[setting]
    notes += [f"Read with {_SETTINGS[setting]}: {listing(names)}." for setting, names in read_with.items()]
    has_dates = any(column.option == "date_order" for column in columns)
    settings: dict[str, Any] = {"decimal": decimal, "date_order": order if has_dates else options.date_order}
    used = replace(options, **settings)
    return values, used, notes, questions


def _read_column(name: str, written: Strings, stored: Mask | None, body: Grid) -> _Column:
    if (readings := plain_numbers(written)) and stored is None and not _is_compact_date(name, written):
        cells = _without(written, np.isnan(readings.values["point"]))
        return _Column(name, cells, _gap_notes(name, written, cells), "decimal", readings)
    cells = _without(written, mask(pc.is_in(written, _COMMON_GAPS)))
    present = cells.drop_null()
    spread = present.take(np.linspace(0, len(present) - 1, min(len(present), 100)).astype(int))
    kinds = Counter(map(kind_of, spread.to_pylist()))
    if not kinds["number"] + kinds["date"] or kinds["text"] > 4 * (kinds["number"] + kinds["date"]):
        # "None" and "-" can be categories, so text loses only the plainest markers.
        return _Column(name, _compose_accents(cells), _gap_notes(name, written, cells))

    option: Option = "date_order"
    if _is_compact_date(name, present):
        readings = read_dates(pc.replace_substring_regex(cells, r"^(\d{4})(\d\d)", r"\1-\2-"), name)
    elif kinds["date"] > kinds["number"]:
        readings = read_dates(cells, name)
    else:
        option, readings = "decimal", _read_numbers(cells, stored)
    unread = np.isnan(next(iter(readings.values.values()))) & mask(cells.is_valid())
    gaps = unread.copy()
    gaps[unread] = matches(cells.filter(unread), MISSING)
    unread &= ~gaps
    notes = [f"{quote(name)} {remark}." for remark in readings.remarks]
    if unread.any():
        first = cells[int(unread.argmax())].as_py()
        what = f"{count(int(unread.sum()), 'cell')} ({places(body.noun, body.lines[unread])})"
        what += f" could not be read as {'a number' if option == 'decimal' else 'a date'}, such as {quote(first)}"
        if unread.sum() > (1 - _READABLE_SHARE) * (len(present) - gaps.sum()):
            causes = [remark for remark in readings.remarks if remark.startswith(("mixes units", "needs"))]
            notes = [f"{quote(name)} {cause}, so it stays text." for cause in causes]
            notes = (notes or [f"{quote(name)} stays text: {what}."]) + _gap_notes(name, written, cells)
            return _Column(name, cells, notes)
        notes.append(f"In {quote(name)}, {what}. Such cells count as missing.")
    cells = _without(cells, gaps)
    return _Column(name, cells, notes + _gap_notes(name, written, cells), option, readings)


def _read_numbers(cells: Strings, stored: Mask | None) -> Readings:
    if stored is None:
        return plain_numbers(cells) or written_numbers(cells)
    # A workbook's own numbers are never ambiguous, and say nothing of how its text cells are spelled.
    exact = pc.cast(_without(cells, ~stored), pa.float64()).to_numpy(zero_copy_only=False)
    readings = _read_numbers(pc.if_else(stored, "1", cells), None)
    return replace(readings, values={mark: np.where(stored, exact, v) for mark, v in readings.values.items()})


def _is_compact_date(name: str, cells: Strings) -> bool:
    """20240131 is a date only under a name that says so."""
    named = re.search(r"(?i)date|datum|fecha|day", name)
    return bool(named and matches(cells, r"^[12]\d{3}(0[1-9]|1[0-2])[0-3]\d$").all())


def _without(cells: Strings, gaps: Mask) -> Strings:
    return pc.if_else(gaps, None, cells) if gaps.any() else cells


def _compose_accents(cells: Strings) -> Strings:
    """macOS stores é as two characters, which would make it a category of its own."""
    unusual = cells.filter(pc.invert(pc.string_is_ascii(cells)))
    return pc.utf8_normalize(cells, "NFC") if matches(unusual, r"\pM").any() else cells


def _gap_notes(name: str, written: Strings, cells: Strings) -> list[str]:
    if not cells.null_count:
        return []
    markers = [quote(m) if m else "empty" for m in written.filter(cells.is_null()).unique()[:6].to_pylist()]
    return [f"{quote(name)} has {count(cells.null_count, 'missing value')} ({listing(markers)})."]


def _settle(columns: list[_Column], option: Option, chosen: str | None) -> tuple[Any, bool]:
    """The file's setting for an option, if anything points to one, and whether it is beyond doubt."""
    if chosen:
        return chosen, True
    votes = Counter(s for c in columns if c.option == option and c.readings for s in sorted(c.readings.evidence))
    return max(votes, key=lambda setting: votes[setting], default=None), len(votes) == 1


def _first_ambiguous(readings: Readings) -> int | None:
    one, other = readings.values.values()
    if one is other:
        return None
    differs = (one != other) & ~np.isnan(one)
    return int(differs.argmax()) if differs.any() else None


def _ask(column: _Column, option: Option, readings: Readings, row: int, assumed: str) -> Question:
    def label(setting: str) -> str:
        value = readings.values[setting][row]
        shown = f"{value:g}" if option == "decimal" else f"{value.item().day} {value.item():%B %Y}"
        return f"{shown} (with {_SETTINGS[setting]})"

    settings = sorted(readings.values, key=lambda setting: setting != assumed)
    text = f"What does {quote(column.cells[row].as_py())} in column {quote(column.name)} mean?"
    return Question(column.name, option, text, tuple((setting, label(setting)) for setting in settings))
