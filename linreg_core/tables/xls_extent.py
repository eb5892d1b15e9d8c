"""Measure the sheets of an old Excel file (xls) without loading their cells."""

import io
import struct
from collections.abc import Iterator

import olefile

_SHEET, _END, _PASSWORD, _DIMENSIONS, _NUMBER_RUN = 0x85, 0x0A, 0x2F, 0x200, 0xBD
_CELLS = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, _NUMBER_RUN}


def sheet_sizes(data: bytes) -> Iterator[int]:
    """The number of cells that each sheet spans or declares."""
    with olefile.OleFileIO(io.BytesIO(data)) as archive:
        names = [path for path in archive.listdir() if path[-1].lower() in ("workbook", "book")]
        if sum(map(archive.get_size, names)) > len(data):
            raise ValueError("the streams claim more bytes than the file has")
        streams = [archive.openstream(name).read() for name in names]
    for stream in streams:
        for kind, position, _ in _records(stream, 0):
            if kind == _PASSWORD:  # the cells are scrambled, and the workbook reader says so
                return
            if kind == _SHEET:
                yield _size(stream, struct.unpack_from("<I", stream, position)[0])


def _size(stream: bytes, start: int) -> int:
    last_row = last_column = 0
    for kind, position, size in _records(stream, start):
        if kind in _CELLS:
            row, column = struct.unpack_from("<HH", stream, position)
            column += (size - 12) // 6 if kind == _NUMBER_RUN else 0
        elif kind == _DIMENSIONS:
            row, column = struct.unpack_from("<4xI2xH" if size == 14 else "<2xH2xH", stream, position)
        else:
            continue
        last_row, last_column = max(last_row, row), max(last_column, column)
    return (last_row + 1) * (last_column + 1)


def _records(stream: bytes, position: int) -> Iterator[tuple[int, int, int]]:
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        if kind == _END:
            return
        yield kind, position + 4, size
        position += 4 + size
