"""Refuse a workbook that would fill the memory, before the workbook reader sees it.

The reader holds a sheet as a full rectangle and aborts the process when that does not fit,
so two far-apart cells in a tiny file are as costly as a huge one.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from itertools import accumulate, product

import olefile
import pyarrow as pa

from .grid import matches
from .model import MAX_ROWS, SPARE_LINES, TableError, check_size

MAX_UNPACKED_BYTES = 200 * 2**20
_MAX_LINES = MAX_ROWS + SPARE_LINES
MAX_CELLS = 8 * _MAX_LINES  # about as many as that much XML can spell out
_END_BYTES = 200_000  # of a sheet's XML, enough for its titles or its footer
_TOO_LARGE = f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB. Save the sheet as CSV instead."
_LETTERS = (bytes(letters) for n in (1, 2, 3) for letters in product(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ", repeat=n))
_COLUMNS = {letters: number for number, letters in enumerate(_LETTERS, 1)}
# A cell's address, such as r="B7". Cells that only carry formatting close themselves, and cost nothing.
_ADDRESS = re.compile(rb"""r(?<=\sr)\s*=\s*["']([A-Za-z]+)(\d+)["'](?![^>]{0,100}+(?<=/)>)""")
# The kinds of record in an old Excel file (xls).
_SHEET, _END, _PASSWORD, _DIMENSIONS, _NUMBER_RUN = 0x85, 0x0A, 0x2F, 0x200, 0xBD
_CELLS = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, _NUMBER_RUN}


def check_unpacked_size(data: bytes) -> None:
    if not data.startswith(b"PK"):
        _check_xls(data)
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


def _check_shape(height: int, width: int, room: int) -> int:
    """How many cells there is still room for after a sheet of this shape."""
    check_size(height - SPARE_LINES, width)
    if height * width > room:
        raise TableError("A sheet spans too many cells. Delete stray cells far from the table, or save it as CSV.")
    return room - height * width


def _check_xlsx(xml: bytes) -> None:
    height = width = 0
    for cell in _ADDRESS.finditer(xml):
        height, width = max(height, int(cell[2])), max(width, _COLUMNS.get(cell[1].upper(), len(_COLUMNS)))
    check_size(_count_data_rows(xml) if height > MAX_ROWS else 0)
    # A filled cell takes over 20 bytes, so this admits a large rectangle only if much of it is filled.
    _check_shape(height, width, min(MAX_CELLS, 2 * _MAX_LINES + len(xml) // 8))
    if matches(pa.array([xml], pa.large_binary()), r"<(?:\w+:)?c(?:\s+[^r\s][^\s>]*)*\s*>")[0]:  # cells with no address
        rows = re.split(rb"</(?:\w+:)?row>", xml, maxsplit=_MAX_LINES + 1)
        last = max(map(int, re.findall(rb"""row\s[^>]*?\br=["'](\d+)[^>]*(?<!/)>""", xml)), default=0)
        _check_shape(max(last, len(rows) - 1), max(row.count(b"<c") + row.count(b":c") for row in rows), MAX_CELLS)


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
        uses = re.finditer(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""", xml)
        if any(total > MAX_UNPACKED_BYTES for total in accumulate(sizes[int(use[1])] for use in uses)):
            raise TableError(_TOO_LARGE)


def _check_ods(xml: bytes) -> None:
    """Rows, cells and spaces carry repeat counts. Those after the last value cost nothing."""
    check_size(xml.count(b"</table:table-row>") - SPARE_LINES)
    size, room = sum(map(int, re.findall(rb"""text:c=["'](\d+)""", xml))), MAX_CELLS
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
        room = _check_shape(height, width, room)
    if size > 2 * MAX_UNPACKED_BYTES:
        raise TableError(_TOO_LARGE)


def _check_xls(data: bytes) -> None:
    """Every sheet is loaded at once, so they share the room."""
    with olefile.OleFileIO(io.BytesIO(data)) as archive:
        names = [path for path in archive.listdir() if path[-1].lower() in ("workbook", "book")]
        if sum(map(archive.get_size, names)) > len(data):
            raise ValueError("the streams claim more bytes than the file has")
        streams, room = [archive.openstream(name).read() for name in names], MAX_CELLS
    for stream in streams:
        # After a password the cells are scrambled, and the workbook reader says so.
        for sheet in (record for kind, record in _records(stream, 0, (_END, _PASSWORD)) if kind == _SHEET):
            height = width = 0
            for kind, record in _records(stream, int.from_bytes(sheet[:4], "little"), (_END,)):
                if kind in _CELLS or kind == _DIMENSIONS:
                    layout = "<HH" if kind in _CELLS else "<4xI2xH" if len(record) == 14 else "<2xH2xH"
                    row, column = struct.unpack_from(layout, record)
                    column += (len(record) - 12) // 6 if kind == _NUMBER_RUN else 0
                    height, width = max(height, row), max(width, column)
            room = _check_shape(height + 1, width + 1, room)


def _records(stream: bytes, position: int, endings: tuple[int, ...]) -> Iterator[tuple[int, bytes]]:
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        if kind in endings:
            return
        yield kind, stream[position + 4 : position + 4 + size]
        position += 4 + size
