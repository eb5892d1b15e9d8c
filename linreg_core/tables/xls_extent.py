"""Measure the sheets of an old Excel file (xls) without loading their cells."""

import struct
from collections.abc import Iterator

import numpy as np

_SHEET, _END, _PASSWORD, _DIMENSIONS, _NUMBER_RUN = 0x85, 0x0A, 0x2F, 0x200, 0xBD
_CELLS = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, _NUMBER_RUN}
_MINI_SECTOR, _MINI_LIMIT = 64, 4096  # short streams are packed inside one ordinary stream


def sheet_extents(data: bytes) -> Iterator[tuple[int, int]]:
    """Rows and columns that each sheet spans or declares."""
    for stream in _workbook_streams(data):
        for kind, position, _ in _records(stream, 0):
            if kind == _PASSWORD:  # the cells are scrambled, and the workbook reader says so
                return
            if kind == _SHEET:
                yield _extent(stream, struct.unpack_from("<I", stream, position)[0])


def _extent(stream: bytes, start: int) -> tuple[int, int]:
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
    return last_row + 1, last_column + 1


def _records(stream: bytes, position: int) -> Iterator[tuple[int, int, int]]:
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        if kind == _END:
            return
        yield kind, position + 4, size
        position += 4 + size


def _workbook_streams(data: bytes) -> Iterator[bytes]:
    """An xls file is a small file system: sectors, a table that chains them, and a directory."""
    size = 512 if data[30] == 9 else 4096
    first_entry, first_mini_link, more = struct.unpack_from("<I8xI4xI", data, 48)
    sectors, index = data[size:], data[76:512]
    while (more + 1) * size <= len(sectors) and len(index) < len(sectors):
        sector = sectors[more * size : (more + 1) * size]
        index, more = index + sector[:-4], int.from_bytes(sector[-4:], "little")
    needed = _integers(index)[: len(sectors) // size // (size // 4) + 1]
    links = _integers(b"".join(sectors[i * size : (i + 1) * size] for i in needed))
    directory = _follow(sectors, size, links, first_entry)
    entries = list(struct.iter_unpack("<116sII4x", directory))
    for name, first, length in entries:
        if name[:64].decode("utf-16-le", "ignore").split("\0")[0].lower() not in ("workbook", "book"):
            continue
        if length >= _MINI_LIMIT:
            yield _follow(sectors, size, links, first)
        else:
            mini_links = _integers(_follow(sectors, size, links, first_mini_link))
            yield _follow(_follow(sectors, size, links, entries[0][1]), _MINI_SECTOR, mini_links, first)


def _integers(data: bytes) -> list[int]:
    return list(np.frombuffer(data, "<u4").tolist())


def _follow(sectors: bytes, size: int, links: list[int], sector: int) -> bytes:
    parts: list[bytes] = []
    while sector < len(links):
        if len(parts) > len(links):
            raise ValueError("the sectors form a loop")
        parts.append(sectors[sector * size : (sector + 1) * size])
        sector = links[sector]
    return b"".join(parts)
