"""Give each column its type. The majority of its cells decides, and what stays in doubt is asked."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .dates import read_dates, read_months
from .grid import Grid, Readings, Strings, fill_down, mask, matches
from .model import Question, ReadOptions
from .numerals import plain_numbers, written_numbers
from .report import Report, count, listing, places, quote
from .spellings import DITTOS, MISSING, MONTH_NUMBERS, kind_of

_READABLE_SHARE = 0.66  # of the cells present, for a column to count as numbers or dates
# "None" and "-" can be categories, so a text column loses only these plainest markers.
_GAPS = ["", "NA", "NaN", "nan", "N/A", "n/a", "null", "NULL", "?"]
_SETTINGS = {
    "point": "a decimal point",
    "comma": "a decimal comma",
    "day_first": "the day first",
    "month_first": "the month first",
}


class Column:
    """A column's cells, and every reading that they allow. A column of text has no readings."""

    def __init__(self, name: str, written: Strings, options: ReadOptions) -> None:
        self.name, self.written, self.cells, self.odd_cell = name, written, written, ""
        # 20240131 is a date only under a name that says so.
        named = re.search(r"(?i)date|datum|fecha|day", name)
        compact = named and matches(written[:200], r"^[12]\d{3}(0[1-9]|1[0-2])[0-3]\d$").mean() > _READABLE_SHARE
        self.readings = None if compact else plain_numbers(written)
        if self.readings:
            return
        if mask(pc.is_in(written, pa.array([*_GAPS, *DITTOS]))).any():
            filled = fill_down(written, mask(pc.is_in(written, pa.array(DITTOS))))
            self.cells = pc.if_else(pc.is_in(filled, pa.array(_GAPS)), None, filled)
        present = self.cells.drop_null()
        sample = present.take(np.linspace(0, len(present) - 1, min(len(present), 100)).astype(int)).to_pylist()
        kinds = Counter(map(kind_of, sample))
        if sum(cell.lower().rstrip(".") in MONTH_NUMBERS for cell in sample) > _READABLE_SHARE * len(sample):
            self.readings = read_months(self.cells)
        elif compact or (kinds["date"] > kinds["number"] and kinds["text"] <= 4 * kinds["date"]):
            self.readings = read_dates(self.cells, name, options)
        elif kinds["number"] and kinds["text"] <= 4 * kinds["number"]:
            self.readings = plain_numbers(self.cells) or written_numbers(self.cells, name)
        else:  # text that looks like numbers for the most part needs explaining
            odd = [cell for cell in sample if re.search(r"^\W*\d|\d{4}$", cell[:60]) and kind_of(cell) == "text"]
            self.odd_cell = odd[0] if 2 * len(odd) > len(sample) else ""


def settle(columns: list[Column], option: str, options: ReadOptions, usual: str, trusted: bool) -> tuple[str, bool]:
    """The file's setting for an option, and whether it is beyond doubt. Each column that can tell has one vote."""
    if chosen := getattr(options, option):
        return chosen, True
    votes = Counter(c.readings.verdict for c in columns if c.readings and c.readings.option == option)
    del votes[None]
    return str(max(votes, key=votes.__getitem__, default=usual)), len(votes) == 1 or (trusted and not votes)


def type_columns(
    columns: list[Column], body: Grid, options: ReadOptions, report: Report
) -> tuple[dict[str, Any], ReadOptions]:
    """The values by column name, and the options as decided."""
    # A workbook's own numbers always have points, which says nothing of how its text cells are spelled.
    voters = [c for c in columns if body.separator or (c.readings and c.readings.verdict != "point")]
    usual = "comma" if body.separator == "semicolon" else "point"
    decimal = settle(voters, "decimal", options, usual, trusted=body.separator == "comma")
    order = settle(columns, "date_order", options, "day_first" if decimal[0] == "comma" else "month_first", False)
    decided = {"decimal": decimal, "date_order": order}
    used: dict[str, Any] = {"decimal": decimal[0]}
    values: dict[str, Any] = {}
    read_with: dict[str, list[str]] = {}
    for column in columns:
        name, readings, typed = column.name, column.readings, None
        if readings:
            setting = _choose(column, readings, *decided[readings.option], options, report)
            typed = _accept(column, readings.values[setting], readings.remarks, body, report)
        elif column.odd_cell:
            report.doubts[name] = f"{quote(name)} stays text, since {quote(column.odd_cell)} is no number or date."
        if readings and typed is not None:
            used[readings.option] = decided[readings.option][0]
            if readings.ambiguous.any() or readings.verdict not in (None, "point"):
                read_with.setdefault(setting, []).append(quote(name))
            if readings.question:
                report.questions.append(readings.question)
                used[readings.question.option] = readings.question.choices[0][0]
        values[name] = pd.array(_compose_accents(column.cells), dtype="str") if typed is None else typed
        if (gaps := np.asarray(pd.isna(values[name]))).any():
            markers = [quote(m) if m else "empty" for m in column.written.filter(gaps).unique()[:6].to_pylist()]
            report.notes.append(f"{quote(name)} has {count(int(gaps.sum()), 'missing value')} ({listing(markers)}).")
    report.notes += [f"Read with {_SETTINGS[setting]}: {listing(names)}." for setting, names in read_with.items()]
    report.notes += report.doubts.values()
    return values, replace(options, **used)


def _choose(column: Column, readings: Readings, setting: str, sure: bool, options: ReadOptions, report: Report) -> str:
    """A column follows its own cells, and failing that the file. A few cells against the file raise a question."""
    (other,) = set(readings.values) - {setting}
    if readings.verdict or getattr(options, readings.option) or not readings.ambiguous.any():
        return readings.verdict or setting
    row = int(readings.ambiguous.argmax())
    against = readings.votes.get(other) or np.isnan(readings.values[setting][row])
    if not against and (sure or readings.votes.get(setting)):
        return setting

    def label(choice: str) -> str:
        value = readings.values[choice][row]
        if np.isnan(value):
            return "A list of answers"
        shown = f"{value:g}" if readings.option == "decimal" else f"{value.item().day} {value.item():%B %Y}"
        return f"{shown} (with {_SETTINGS[choice]})"

    # 13/06 is no odd cell if the day comes first, so that order is the better guess.
    choices = (other, setting) if against and not sure and readings.option == "date_order" else (setting, other)
    text = f"What does {quote(column.cells[row].as_py())} in column {quote(column.name)} mean?"
    report.questions.append(Question(column.name, readings.option, text, tuple((c, label(c)) for c in choices)))
    return choices[0]


def _accept(column: Column, values: Any, remarks: list[str], body: Grid, report: Report) -> Any:
    """The values if enough cells could be read, else None. Either way, the cells that could not are named."""
    name, odd = quote(column.name), np.isnan(values)
    if (readable := len(values) - np.count_nonzero(odd)) < len(values):
        odd[odd] = ~matches(column.cells.filter(odd).fill_null(""), MISSING)
    if odd.any():
        rows, cell = body[np.flatnonzero(odd)], quote(column.cells[int(odd.argmax())].as_py())
        what = f"{count(len(rows), 'cell')} ({places(rows)}) could not be read like the others, such as {cell}"
        if readable < _READABLE_SHARE * (readable + len(rows)):
            causes = [f"it {r}, as in {cell}" for r in remarks if r.startswith(("mixes units", "needs"))]
            kind = "a date" if values.dtype.kind == "M" else "a number"
            cause = causes[0] if causes else f"{cell} ({places(rows[:1])}) is not {kind}"
            report.doubts[column.name] = f"{name} stays text, since {cause}."
            return None
        report.doubts[column.name] = f"In {name}, {what}; such cells count as missing."
    report.notes += [f"{name} {remark}." for remark in remarks]
    return values


def _compose_accents(cells: Strings) -> Strings:
    """macOS stores é as two characters, which would make it a category of its own."""
    unusual = cells.filter(pc.invert(pc.string_is_ascii(cells)))
    return pc.utf8_normalize(cells, "NFC") if matches(unusual, r"\pM").any() else cells
