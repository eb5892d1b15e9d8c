"""The Data tab: the rows, which of them are fitted, and how a file was read."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import streamlit as st

from linreg_core.data.features import Column, date_text
from linreg_ui.lab.sources import CREDITS, READ_OPTIONS, Dataset
from linreg_ui.panels.controls import choose, field_of, type_in
from linreg_ui.panels.markup import action, bullets, paragraph, show, table
from linreg_ui.panels.widgets import folded
from linreg_ui.player.gestures import spelled
from linreg_ui.state.reducer import data_key
from linreg_ui.state.spelling import MOST_EDITS
from linreg_ui.text.names import shortened
from linreg_ui.text.numbers import count, exactly
from linreg_ui.text.story import rows_account
from linreg_ui.visit import Visit

PAGE_ROWS, MOST_COLUMNS, MOST_NOTES = 50, 40, 40
SEPARATORS = {"comma": "Comma", "semicolon": "Semicolon", "tab": "Tab", "pipe": "Vertical bar", "spaces": "Spaces"}
DECIMALS = {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
DATE_ORDERS = {"day_first": "Day first", "month_first": "Month first"}
ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "windows-1252": "Western European", "windows-1250": "Central European",
    "windows-1251": "Cyrillic", "windows-1253": "Greek", "windows-1254": "Turkish", "shift_jis": "Japanese",
    "gb18030": "Chinese, simplified", "big5": "Chinese, traditional", "euc-kr": "Korean", "mac-roman": "Old Macintosh",
}  # fmt: skip


PICKERS = {
    "separator": ("Separator", SEPARATORS),
    "decimal": ("Decimal mark", DECIMALS),
    "encoding": ("Encoding", ENCODINGS),
    "date_order": ("Dates", DATE_ORDERS),
    "century": ("Two-digit years", {"1900s": "1900s", "2000s": "2000s", "split": "1969 to 2068"}),
    "midnight": ("Times after midnight", {"continue": "Go on from 24:00", "restart": "Start again from 0:00"}),
    "layout": ("Each variable is a", {"columns": "Column", "rows": "Row"}),
}


def data_tab(visit: Visit) -> None:
    screen, dataset = visit.screen, visit.screen.dataset
    if not screen.trouble:
        show(paragraph(rows_account(screen.shown.data), "text"))
    if visit.state.file_of(visit.requested) and (fold := folded("How the file was read", "reading")).open:
        with fold:
            _reading_options(visit, dataset)
    if dataset is None:
        return
    first = 1
    if dataset.rows > PAGE_ROWS:
        key = f"first-row-{data_key(visit.requested)}"
        first = st.number_input("Show from row", 1, dataset.rows, 1, PAGE_ROWS, key=key, width=200)
    design = screen.shown.data.design
    notes = [] if screen.trouble else [term.note for term in (*design.terms, design.target)]
    show(
        _left_out(visit, dataset),
        _rows(visit, dataset, first - 1),
        bullets(filter(None, [*notes, CREDITS.get(visit.requested.data)])),
    )


def _reading_options(visit: Visit, dataset: Dataset | None) -> None:
    table_read, columns = dataset.table if dataset else None, st.columns(2)
    used = table_read.used if table_read else None
    in_workbook = used is not None and used.sheet is not None
    options = [option for option in PICKERS if not (in_workbook and option in ("separator", "encoding"))]
    applies = {"century": used and used.date_order, "midnight": used and used.midnight}
    options = [option for option in options if applies.get(option, True)]
    for place, option in enumerate(options):
        (label, labels), field = PICKERS[option], field_of(visit, READ_OPTIONS[option])
        decided = getattr(used, option, None) if field.value is None else None
        with columns[place % 2]:
            choose(label, {None: f"Auto: {labels.get(decided, decided)}" if decided else "Auto", **labels}, field)
    decided = f"Auto: {used.header_row or 'none'}" if used else "Auto"
    type_in(
        "Header row",
        field_of(visit, "header"),
        "The line that holds the names, or 0 if none does.",
        placeholder=decided,
    )
    if markers := visit.requested.missing:
        st.button(
            f"Stop treating {', '.join(map(exactly, markers))} as missing", on_click=partial(visit.change, missing=())
        )
    notes = list(table_read.notes) if table_read else []
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"And {len(notes) - MOST_NOTES} more notes like these."]
    show(bullets(notes))


def _left_out(visit: Visit, dataset: Dataset) -> str:
    if not dataset.table or not (rows := dataset.table.left_out):
        return ""
    keep = visit.requested.keep
    body = [
        [
            f"line {row.line:,}",
            action("Put in", {"set": spelled({"keep": (*keep, row.line)})}, f"Put line {row.line} in")
            if len(keep) < MOST_EDITS
            else "",
            f"It {row.reason}.",
            " · ".join(filter(None, row.cells))[:200],
        ]
        for row in rows[:PAGE_ROWS]
    ]
    return table(f"Not taken as data: {count(len(rows), 'row')}", ["", "", "Why", "Cells"], body)


def _cells(column: Column, rows: range, digits: int) -> Iterator[str]:
    clock = column.is_clock
    for value in column.values[rows.start : rows.stop].tolist():
        if math.isnan(value):
            yield "missing"
        elif column.kind == "category":
            yield column.labels[int(value)][:200]
        else:
            yield date_text(value, clock) if column.kind == "date" else f"{value:.{digits}g}"


def _uses(visit: Visit, rows: range) -> Iterator[tuple[str, str]]:
    """What becomes of each row, and the button that changes it."""
    design, edits = visit.shown.data.design, {edit.row: edit.point for edit in visit.requested.edits}
    on_page = np.flatnonzero((design.rows >= rows.start) & (design.rows < rows.stop))
    held = {} if visit.screen.trouble else {int(design.rows[place]): place >= design.train for place in on_page}
    for row in rows:
        if row in edits:
            use, label = ("moved", "Put back") if edits[row] else ("left out", "Put in")
            yield use, action(label, {"restore": row}, f"{label} row {row + 1}")
        elif row in held or visit.screen.trouble:
            use = "" if row not in held else "held out" if held[row] else "fitted"
            yield use, action("Leave out", {"edit": str(row)}, f"Leave out row {row + 1}")
        else:
            yield "has a gap", ""


def _rows(visit: Visit, dataset: Dataset, first: int) -> str:
    rows, columns = range(first, min(first + PAGE_ROWS, dataset.rows)), list(dataset.columns.values())[:MOST_COLUMNS]
    kinds = ["kind", "", "", *({"category": "text"}.get(column.kind, column.kind) for column in columns)]
    cells = zip(*(_cells(column, rows, 15 if dataset.table else 6) for column in columns), strict=True)
    body = [[f"{row + 1:,}", *use, *values] for row, use, values in zip(rows, _uses(visit, rows), cells, strict=True)]
    title = f"{count(dataset.rows, 'row')}, {count(len(dataset.columns), 'column')}"
    note = f"Showing the first {MOST_COLUMNS} columns." * (len(dataset.columns) > MOST_COLUMNS)
    return table(
        title, ["", "Use", "", *shortened([column.name for column in columns], 40)], [kinds, *body]
    ) + paragraph(note)
