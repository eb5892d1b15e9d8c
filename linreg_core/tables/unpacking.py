"""Refuse a workbook that would fill the memory, before the workbook reader sees it.

The reader holds a sheet as a full rectangle and aborts the process when that does not fit,
so two far-apart cells in a tiny file are as costly as a huge one.
"""

import io
import re
import zipfile
from itertools import accumulate, filterfalse, product
from string import ascii_uppercase

import pyarrow as pa

from .grid import matches
from .model import MAX_COLUMNS, MAX_LINES, MAX_ROWS, TOO_MANY_COLUMNS, TOO_MANY_ROWS, TableError
from .xls_extent import sheet_sizes

MAX_UNPACKED_BYTES = 200 * 2**20
MAX_CELLS = 8 * MAX_LINES  # about as many as that much XML can spell out
_END_BYTES = 200_000  # of a sheet's XML, enough for its titles or its footer
_TOO_LARGE = f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB. Save the sheet as CSV instead."
_TOO_SPARSE = "A sheet spans too many cells. Delete stray cells far from the table, or save the sheet as CSV."
_COLUMN_LETTERS = ["".join(letters) for n in (1, 2, 3) for letters in product(ascii_uppercase, repeat=n)]
# Trying every width would cost a search each, so they grow by a fifth.
_WIDTHS = sorted({min(MAX_COLUMNS, round(1.2**step)) for step in range(40)})


def check_unpacked_size(data: bytes) -> None:
    if not data.startswith(b"PK"):
        # Every sheet of an xls file is loaded at once.
        if any(cells > MAX_CELLS for cells in accumulate(sheet_sizes(data))):
            raise TableError(_TOO_SPARSE)
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES or len(members) > 10_000:
            raise TableError(_TOO_LARGE)
        if any(member.filename.lower().endswith("workbook.bin") for member in members):
            raise TableError("Binary workbooks (xlsb) are not supported. Save it as xlsx or CSV.")
        # Asking for a size stops the unpacking there, even where the archive understates it.
        parts = {member.filename: archive.open(member).read(member.file_size + 1) for member in members}
    strings = b"".join(xml for name, xml in parts.items() if name.lower().endswith("sharedstrings.xml"))
    for name, xml in parts.items():
        if name == "content.xml":
            _check_ods(xml)
        elif b"sheetData" in xml:
            _check_xlsx(xml)
            _check_shared_strings(xml, strings)


def _check_shape(height: int, width: int) -> None:
    if height > MAX_LINES or width > MAX_COLUMNS:
        raise TableError(TOO_MANY_ROWS if height > MAX_LINES else TOO_MANY_COLUMNS)
    if height * width > MAX_CELLS:
        raise TableError(_TOO_SPARSE)


def _beyond(label: str, first: str, last: str) -> str:
    """A pattern for the row numbers or column letters that come after `label`."""
    anything = f"[{first}-{last}]"
    same_length = [
        f"{label[:i]}[{chr(ord(character) + 1)}-{last}]{anything}{{{len(label) - i - 1}}}"
        for i, character in enumerate(label)
        if character < last
    ]
    return f"(?:{'|'.join([f'{anything}{{{len(label) + 1},}}', *same_length])})"


def _check_xlsx(xml: bytes) -> None:
    sheet = pa.array([xml], pa.large_binary())

    def has_cell(column: str = "[A-Z]+", row: str = r"\d+") -> bool:
        # Cells that only carry formatting close themselves, and cost nothing.
        return bool(matches(sheet, rf"""\sr\s*=\s*["'](?i:{column}){row}["'](?:[^>]*[^/>])?>""")[0])

    def is_wider(width: int) -> bool:
        return has_cell(column=_beyond(_COLUMN_LETTERS[width - 1], "A", "Z"))

    def is_taller(height: int) -> bool:
        return has_cell(row=_beyond(str(height), "0", "9"))

    if is_taller(MAX_ROWS) and (is_taller(MAX_LINES) or _count_data_rows(xml) > MAX_ROWS):
        raise TableError(TOO_MANY_ROWS)
    width = next(filterfalse(is_wider, _WIDTHS), None)
    if width is None:
        raise TableError(TOO_MANY_COLUMNS)
    # A filled cell takes over 20 bytes, so this admits a large rectangle only if much of it is filled.
    cells = min(MAX_CELLS, 2 * MAX_LINES + len(xml) // 8)
    if cells // width < MAX_LINES and is_taller(cells // width):
        raise TableError(_TOO_SPARSE)
    if matches(sheet, r"<(?:\w+:)?c(?:\s+[^r\s][^\s>]*)*\s*>")[0]:  # cells placed by their order alone
        rows = re.split(rb"</(?:\w+:)?row>", xml, maxsplit=MAX_LINES + 1)
        last = max(map(int, re.findall(rb"""row\s[^>]*?\br=["'](\d+)[^>]*(?<!/)>""", xml)), default=0)
        _check_shape(max(last, len(rows) - 1), max(row.count(b"<c") + row.count(b":c") for row in rows))


def _count_data_rows(xml: bytes) -> int:
    """The filled rows, less those near either end whose cells are unlike the middle's: titles, names, totals."""

    def kinds(start: int) -> list[tuple[bytes, ...]]:
        rows = xml[start : start + _END_BYTES].split(b"</row>")[:-1]
        return [tuple(re.findall(rb'\bt="\w+"|<f\b|<v>', row.rpartition(b"<row")[2])) for row in rows]

    usual = set(kinds(len(xml) // 2)[1:])
    ends = kinds(0) + kinds(max(0, len(xml) - _END_BYTES))[1:]
    return xml.count(b"</c></row>") - sum(kind not in usual for kind in ends)


def _check_shared_strings(xml: bytes, strings: bytes) -> None:
    """Text is stored once, but copied into every cell that uses it."""
    if not matches(pa.array([strings], pa.large_binary()), r"[^<>]{200}|</(?:\w+:)?r>")[0]:
        return
    sizes = [len(item) for item in re.split(rb"<(?:\w+:)?si\b", strings)[1:]]
    if max(sizes, default=0) * (xml.count(b'"s"') + xml.count(b"'s'")) > MAX_UNPACKED_BYTES:
        total = 0
        for use in re.finditer(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""", xml):
            total += sizes[int(use[1])]
            if total > MAX_UNPACKED_BYTES:
                raise TableError(_TOO_LARGE)


def _check_ods(xml: bytes) -> None:
    """Rows, cells and spaces carry repeat counts. Those after the last value cost nothing."""
    if xml.count(b"</table:table-row>") > MAX_LINES:
        raise TableError(TOO_MANY_ROWS)
    size = sum(map(int, re.findall(rb"""text:c=["'](\d+)""", xml)))
    cells = 0
    for sheet in xml.split(b"</table:table>"):
        position = height = width = 0
        for row in sheet.split(b"<table:table-row")[1:]:
            repeat = re.search(rb"""rows-repeated=["'](\d+)""", row)
            copies = int(repeat[1]) if repeat else 1
            position += copies
            if (last_value := row.rfind(b"value-type")) >= 0:
                used = row[: row.find(b">", last_value)]
                runs = [int(n) for n in re.findall(rb"""columns-repeated=["'](\d+)""", used)]
                width = max(width, used.count(b"<table:table-cell") + used.count(b"<table:cov") + sum(runs) - len(runs))
                height = position
                size += copies * max(runs, default=1) * (len(row) - len(used)) + copies * len(used)
                _check_shape(height, width)
        cells += height * width
    if cells > MAX_CELLS or size > 2 * MAX_UNPACKED_BYTES:
        raise TableError(_TOO_SPARSE if cells > MAX_CELLS else _TOO_LARGE)
