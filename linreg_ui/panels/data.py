"""The Data tab: the table itself, how a file was read, and how to read it otherwise."""

import math
from functools import partial

import streamlit as st

from linreg_core.features import Column, date_text
from linreg_ui.lab.sources import CREDITS, Source
from linreg_ui.panels.data_controls import wanted_source
from linreg_ui.panels.markup import bullets, paragraph, show, table
from linreg_ui.panels.widgets import choose, type_in
from linreg_ui.visit import Visit
from linreg_ui.words import count, number

PREVIEW_ROWS, PREVIEW_COLUMNS, MOST_NOTES = 50, 40, 40
SEPARATORS = {"comma": "Comma", "semicolon": "Semicolon", "tab": "Tab", "pipe": "Vertical bar", "spaces": "Spaces"}
DECIMALS = {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
DATE_ORDERS = {"day_first": "Day first", "month_first": "Month first"}
ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "windows-1252": "Western European", "windows-1250": "Central European",
    "windows-1251": "Cyrillic", "windows-1253": "Greek", "windows-1254": "Turkish", "shift_jis": "Japanese",
    "gb18030": "Chinese, simplified", "big5": "Chinese, traditional", "euc-kr": "Korean", "mac-roman": "Old Macintosh",
}  # fmt: skip


def data_tab(visit: Visit) -> None:
    source = wanted_source(visit)
    if visit.wanted.data == "file" and visit.upload and not visit.needs_file:
        _reading_options(visit, source)
    if source is None:
        return
    notes = list(source.table.notes) if source.table else []
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"And {len(notes) - MOST_NOTES} more notes like these."]
    if not visit.trouble:
        design = visit.shown.study.design
        notes += [design.account, *(term.note for term in (*design.terms, design.target))]
    show(bullets(filter(None, [*notes, CREDITS.get(visit.wanted.data)])), _preview(source))


def _reading_options(visit: Visit, source: Source | None) -> None:
    used = source.table.used if source and source.table else None
    settings = visit.wanted
    pickers = [
        ("separator", "Separator", SEPARATORS, used.separator if used else None),
        ("decimal", "Decimal mark", DECIMALS, used.decimal if used else None),
        ("encoding", "Encoding", ENCODINGS, used.encoding if used else None),
        ("dates", "Dates", DATE_ORDERS, used.date_order if used else None),
    ]
    if used and used.sheet is not None:  # a workbook has neither
        pickers = [picker for picker in pickers if picker[0] not in ("separator", "encoding")]
    *columns, last = st.columns(len(pickers) + 1)
    for column, (name, label, options, decided) in zip(columns, pickers, strict=True):
        automatic = f"Auto: {options.get(decided, decided)}" if decided and getattr(settings, name) is None else "Auto"
        with column:
            choose(visit, name, label, {None: automatic, **options})
    with last:
        decided = f"Auto: {used.header_row or 'none'}" if used else "Auto"
        type_in(
            visit,
            "header",
            "Header row",
            "The line that holds the column names, or 0 if none does.",
            placeholder=decided,
        )
    if settings.missing:
        markers = ", ".join(number(value, 9) for value in settings.missing)
        st.button(f"Stop treating {markers} as missing", on_click=partial(visit.change, missing=()))


def _cells(column: Column, source: Source) -> list[str]:
    values = column.values[:PREVIEW_ROWS].tolist()
    if column.kind == "category":
        texts = (
            source.table.frame[column.name][:PREVIEW_ROWS].tolist()
            if source.table
            else [column.labels[int(v)] for v in values]
        )
    elif column.kind == "date":
        clock = column.is_clock
        texts = ["" if math.isnan(value) else date_text(value, clock) for value in values]
    else:
        texts = [f"{value:.{15 if source.table else 6}g}" for value in values]
    return ["missing" if math.isnan(value) else text[:200] for value, text in zip(values, texts, strict=True)]


def _preview(source: Source) -> str:
    columns = list(source.columns.values())
    rows, shown = len(columns[0].values), columns[:PREVIEW_COLUMNS]
    kinds = ["kind", *({"category": "text"}.get(column.kind, column.kind) for column in shown)]
    numbers = map(str, range(1, min(rows, PREVIEW_ROWS) + 1))
    body = [kinds, *zip(numbers, *(_cells(column, source) for column in shown), strict=True)]
    cut = rows > PREVIEW_ROWS or len(columns) > PREVIEW_COLUMNS
    note = f"Showing the first {len(body) - 1} rows of {count(len(shown), 'column')}." if cut else ""
    title = f"{count(rows, 'row')}, {count(len(columns), 'column')}"
    return table(title, ["", *(column.name for column in shown)], body) + paragraph(note)
