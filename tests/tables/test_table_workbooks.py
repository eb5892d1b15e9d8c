"""Workbooks, and the limits on every kind of file."""

import io
import struct
import subprocess
import sys
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from linreg_core.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, ReadOptions, TableError, read_table
from linreg_core.tables.unpacking import check_unpacked_size

ROWS = [["x", "y"], [1.234, 2], [0.1, 4]]
EXPECTED = {"x": [1.234, 0.1], "y": [2, 4]}


def xlsx(cells=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for address in cells:
            sheet[address] = 1
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def ods(rows, extra=""):
    def cell(value):
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        return f'<table:table-cell office:value-type="{kind}"><text:p>{value}</text:p></table:table-cell>'

    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}{padding}</table:table-row>" for row in rows)
    table = f'<table:table table:name="Data">{body}{extra}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{table}</office:document-content>",
        }
    )


def xls(rows, far_cell=None):
    """One BIFF8 sheet in a compound file: a header, one allocation sector, the directory, the stream."""

    def record(kind, content=b""):
        return struct.pack("<HH", kind, len(content)) + content

    def cell(row, column, value):
        place = struct.pack("<HHH", row, column, 0)
        if isinstance(value, str):
            return record(0x204, place + struct.pack("<HB", len(value), 0) + value.encode())
        return record(0x203, place + struct.pack("<d", value))

    def opening(part):
        return record(0x809, struct.pack("<HH12x", 0x600, part))

    def entry(name, kind, child, start, size):
        title = (name + "\0").encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiQ", title, len(title), kind, 1, -1, -1, child, start, size)

    cells = [cell(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row)]
    cells += [cell(*far_cell, 1)] if far_cell else []
    book = opening(5) + record(0x85, struct.pack("<IBBBB", 40, 0, 0, 4, 0) + b"Data") + record(10)
    stream = (book + opening(16) + b"".join(cells) + record(10)).ljust(4096, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<9i", 0, 1, 1, 0, 4096, -2, 0, -2, 0) + struct.pack("<i", 0)
    allocation = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    return header.ljust(512, b"\xff") + allocation.ljust(512, b"\xff") + directory.ljust(512, b"\0") + stream


EMPTY_ROWS = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'


@pytest.mark.parametrize("data", [xlsx(Data=ROWS), ods(ROWS, EMPTY_ROWS), xls(ROWS)], ids=["xlsx", "ods", "xls"])
def test_each_format_whatever_its_name(data):
    table = read_table(data, "wrong.csv")
    assert table.frame.to_dict("list") == EXPECTED
    assert (table.sheets, table.used.sheet, table.questions) == (("Data",), "Data", ())


def test_first_sheet_with_a_table_unless_one_is_chosen():
    data = xlsx(Cover=[["Read me"], ["Version", 2], ["Pages", 3]], Blank=[], Data=ROWS, More=[[1, 2], [3, 4]])
    assert read_table(data, "a.xlsx").used.sheet == "Data"
    assert read_table(data, "a.xlsx", ReadOptions(sheet="More")).frame.to_numpy().tolist() == [[1, 2], [3, 4]]
    with pytest.raises(TableError, match="no sheet named"):
        read_table(data, "a.xlsx", ReadOptions(sheet="Gone"))


def test_offset_table_keeps_the_sheets_row_numbers():
    table = read_table(xlsx(Data=[[], [None, "Title"], [], *[[None, *row] for row in ROWS]]), "a.xlsx")
    assert (table.frame.to_dict("list"), table.used.header_row) == (EXPECTED, 4)


def test_stored_values_beside_typed_ones():
    rows = [["day", "y"], [date(2024, 3, 4), 1.234], [datetime(2024, 3, 5, 6), "2,5"], ["2024-03-06", "#DIV/0!"]]
    table = read_table(xlsx(Data=rows), "a.xlsx")
    assert table.frame["day"].tolist() == [pd.Timestamp(2024, 3, *rest) for rest in ([4], [5, 6], [6])]
    assert table.frame["y"].fillna(0).tolist() == [1.234, 2.5, 0]
    assert any("#DIV/0!" in note for note in table.notes)


def test_time_and_duration_cells():
    rows = [["at", "took", "y"], [time(9), timedelta(minutes=5), 1], [time(14, 30), timedelta(hours=26), 2]]
    frame = read_table(xlsx(Data=rows), "a.xlsx").frame
    assert frame["at"].tolist() == [pd.Timestamp("1970-01-01 09:00"), pd.Timestamp("1970-01-01 14:30")]
    assert frame["took"].tolist() == [pd.Timestamp("1970-01-01 00:05"), pd.Timestamp("1970-01-02 02:00")]


def test_time_cell_past_midnight():
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Data=[["at", "y"], [0.75, 1], [1, 2], [1.25, 3]])))
    for cell in book.active["A"][1:]:
        cell.number_format = "h:mm"
    book.save(buffer := io.BytesIO())
    hours = (read_table(buffer.getvalue(), "a.xlsx").frame["at"] - pd.Timestamp(0)) / pd.Timedelta(hours=1)
    assert hours.tolist() == [18, 24, 30]


def shared_text_everywhere():
    rows = "".join(f'<row r="{i}"><c r="A{i}" t="s"><v>0</v></c></row>' for i in range(1, 10_000))
    strings = f"<sst><si><t>{'a' * 30_000}</t></si></sst>"
    return zipped({"xl/worksheets/sheet1.xml": f"<sheetData>{rows}</sheetData>", "xl/sharedStrings.xml": strings})


def test_formatting_far_from_the_table_is_harmless():
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Data=ROWS)))
    book.active["XFD1048576"].number_format = "0.00"
    book.save(buffer := io.BytesIO())
    assert read_table(buffer.getvalue(), "a.xlsx").frame.to_dict("list") == EXPECTED


REPEATED_VALUES = (
    '<table:table-row table:number-rows-repeated="900000"><table:table-cell office:value-type="float" '
    'office:value="1" table:number-columns-repeated="900"/></table:table-row>'
)
REFUSED = {
    "bytes": (lambda: b"1" * (MAX_BYTES + 1), "50 MB"),
    "rows": (lambda: b"x,y\n" + b"1,2\n" * (MAX_ROWS + 1), "1,000,000 rows"),
    "columns": (lambda: (b"1," * MAX_COLUMNS + b"1\n") * 3, "1,000 columns"),
    "far corner": (lambda: xlsx(["XFD500000"], Data=ROWS), "1,000 columns"),
    "far row": (lambda: xlsx(["A1048576"], Data=ROWS), "1,000,000 rows"),
    "sparse xlsx": (lambda: xlsx(["ZZ900000"], Data=ROWS), "too many cells"),
    "sparse narrow xlsx": (lambda: xlsx(["T999999"], Data=ROWS), "too many cells"),
    "two addresses on one cell": (
        lambda: zipped({"sheet1.xml": '<sheetData><c r="A1" r="zz900000"><v>1</v></c></sheetData>'}),
        "too many cells",
    ),
    "one text in many cells": (shared_text_everywhere, "unpacks"),
    "sparse xls": (lambda: xls(ROWS, far_cell=(60000, 900)), "too many cells"),
    "repeated ods cells": (lambda: ods(ROWS, REPEATED_VALUES), "too many cells"),
    "unpacks far larger": (lambda: zipped({"xl/worksheets/sheet1.xml": bytes(201 * 2**20)}), "unpacks"),
    "cut short": (lambda: xlsx(Data=ROWS)[:-100], "damaged"),
    "other archive": (lambda: zipped({"a.csv": "x,y"}), "unpack it first"),
}


@pytest.mark.parametrize(("build", "cause"), REFUSED.values(), ids=REFUSED)
def test_refusal(build, cause):
    with pytest.raises(TableError, match=cause):
        read_table(build(), "a")


def tall_sheet(height):
    def words(i):
        return f'<row r="{i}"><c r="A{i}" t="s"><v>0</v></c></row>'

    rows = "".join(f'<row r="{i}"><c r="A{i}"><v>1</v></c></row>' for i in range(3, height + 3))
    return zipped({"xl/worksheets/sheet1.xml": f"<sheetData>{words(1)}{words(2)}{rows}{words(height + 3)}</sheetData>"})


def test_one_row_too_many_is_refused_before_loading():
    check_unpacked_size(tall_sheet(MAX_ROWS))
    with pytest.raises(TableError, match="1,000,000 rows"):
        check_unpacked_size(tall_sheet(MAX_ROWS + 1))


def test_limits_themselves_are_accepted():
    assert read_table(b"x,y\n" + b"1,2\n" * MAX_ROWS + b",\n" * 48_575, "a").frame.shape == (MAX_ROWS, 2)
    assert read_table((b"1," * (MAX_COLUMNS - 1) + b"1\n") * 3, "a").frame.shape == (3, MAX_COLUMNS)


def test_core_alone_does_not_import_pandas():
    check = "import sys, linreg_core; assert 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=Path(__file__).parents[2])
