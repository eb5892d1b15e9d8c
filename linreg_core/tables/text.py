"""Text files: decode the bytes, and split them into a grid."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from bs4 import UnicodeDammit
from pyarrow import csv

from .grid import Grid, Indices, Strings, matches, may_hold
from .model import MAX_BYTES, MAX_ROWS, SPARE_LINES, Question, ReadOptions, TableError, check_size
from .report import Report, count, places, quote
from .separators import DELIMITERS, Dialect, choose_dialect

_CONTROL_BYTES = re.compile(rb"[\x01-\x08\x0e-\x19]")
_UNCLOSED = 'A quotation mark (") on line {} is never closed. Close it or remove it.'
_FILLER = b" \t\n,;"
_BLANKS = " \t\n\u00a0\u200b\u202f\u3000\ufeff"
# A spreadsheet that opened a CSV file as one column saves each line as one quoted cell.
_QUOTED_LINES = re.compile(rb'(?:"(?=[^\n]*[,;\t])(?:[^"\n]|"")*+"\n){3}')
_MARKDOWN = re.compile(rb"(?m)\A\||^[ |:]*-[-: ]*\|[-:| ]*$")
_EMPHASIS = re.compile(rb"(?<![^|\n]) *[*_`]{1,4}((?=[^*_`|\n]{0,4}\d)[^*_`|\n]+)[*_`]{1,4}(?= *[|\n]| \w|%)")
_SENTENCE = re.compile(rb"(?i) (?:the|of|from|by|for|and|with|von|der|und|de|du|par|vs) |[ ,]\d+\s*$|[.!]$|: ")
_OTHER_FORMATS = {
    "a PDF": rb"%PDF-",
    "JSON": rb'\s*(\{\s*"|\[\s*[\[{])',
    "a web page or XML": rb"(?i)\s*<(\?xml|!doctype|html|table)",
}
# "#,name,…" and "# of rooms,…" are headers, and "#N/A,…" is data.
_OPENING_COMMENTS = re.compile(rb"(?:\n| *(?:#(?![,;\t|][^,;\t|\n]| of |N/A|\w*[,;\t|]-?\d)|//|%[ %\n]).*\n)*+")


def read_text(data: bytes, options: ReadOptions, report: Report) -> tuple[Grid, ReadOptions]:
    data, encoding = _decode(data, options.encoding)
    data, empty_lines = _trim_end(data)
    line_count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))  # quicker than bytes.count
    if line_count > MAX_ROWS + SPARE_LINES:
        check_size(line_count - data.count(b"\n\n") - SPARE_LINES)

    if _QUOTED_LINES.match(data):
        data = data[1:].removesuffix(b'"\n').replace(b'"\n"', b"\n").replace(b'""', b'"') + b"\n"
    if data.startswith(b"|"):
        data = data.replace(rb"\|", "¦".encode())  # Markdown's way to write a bar inside a cell
    if _MARKDOWN.search(data, 0, 4096) and any(mark in data for mark in (b"*", b"_", b"`")):
        data = _EMPHASIS.sub(rb"\1", data)
    hint = re.match(rb'"?sep=(.)"?[,;]*\n', data)
    hinted = next((name for name, mark in DELIMITERS.items() if hint and mark.encode() == hint[1]), None)
    opening = _OPENING_COMMENTS.match(data)
    start = opening.end() if opening and opening.end() < len(data) else 0
    dialect = choose_dialect(data[start:], options.separator or hinted)
    comments, body = _part_comments(data[:start], data[start:], dialect, options.header_row, report)
    first_line = comments.count(b"\n") + 1

    report.notes.append(f"Read as {encoding} text, with {dialect.separator.removesuffix('s')}s between the columns.")
    if comments.strip():
        report.notes.append(f"Skipped {count(first_line - 1, 'line')} of comments at the top.")
    if empty_lines:
        report.notes.append(f"Skipped {count(empty_lines, 'empty line')} at the end.")
    grid = _split(_protect_dittos(dialect.prepare(body), dialect), dialect, first_line, line_count)
    if len(joined := np.flatnonzero((heights := np.diff(grid.lines, append=line_count + 1)) > 1)):
        # A stray quotation mark swallows the lines after it into one cell.
        lines = pc.split_pattern(pa.array([data], pa.string()), "\n").flatten()
        last_lines = lines.take((grid.lines + heights)[joined] - 2)
        if len(unclosed := joined[~matches(last_lines, r'" *(?:[,;\t| ]|$)')]):
            raise TableError(_UNCLOSED.format(grid.lines[unclosed[0]]))
        report.notes.append(f"A quoted cell continues on the next line after {places(grid[joined])}.")
    return grid, replace(options, separator=dialect.separator, encoding=encoding)


def _decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 with plain line ends, and the encoding it came in."""
    head = data[:4096]
    if len(_CONTROL_BYTES.findall(head)) > len(head) / 50 and head[:2] not in (b"\xff\xfe", b"\xfe\xff"):
        raise TableError("This is a binary file, not a table. Save the data as CSV or as an Excel workbook.")
    for kind, signature in _OTHER_FORMATS.items():
        if re.match(signature, head):
            raise TableError(f"This is {kind}, not a table. Save the data as CSV, or copy and paste it.")
    decoded = UnicodeDammit(data, [encoding] if encoding else [], user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if not (text.isascii() and len(text) == len(data)):  # ASCII is UTF-8 already
        data = text.lstrip("\ufeff").encode(errors="replace")
    data = data.replace(b"\0", b"").rstrip(b"\x1a")
    if b"\r" in data:
        only_pairs = data.count(b"\r") == data.count(b"\r\n")
        data = data.translate(None, b"\r") if only_pairs else re.sub(rb"\r\r\n|\r\n?", b"\n", data)
    return data, decoded.original_encoding or "utf-8"


def _trim_end(data: bytes) -> tuple[bytes, int]:
    """Spreadsheets can export a million lines of bare separators, which must not count as rows."""
    tail = max(0, len(data) - 4096)  # spares a copy of the whole file
    content = tail + n if (n := len(data[tail:].rstrip(_FILLER))) else len(data.rstrip(_FILLER))
    if not content:
        raise TableError("The file is empty.")
    end = data.find(b"\n", content) + 1
    return (data[:end], len(data[end:].splitlines())) if end else (data + b"\n", 0)


def _part_comments(comments: bytes, body: bytes, dialect: Dialect, header: int | None, report: Report) -> list[bytes]:
    """Hand a comment that holds the column names, as NumPy writes them, over to the body."""
    lines = comments.splitlines(keepends=True)
    index = len(lines) - 1 if header is None else header - 1
    if not 0 <= index < len(lines):
        return [comments, body]
    names = lines[index].lstrip(b"#/% " if dialect.separator == "spaces" else b"#/ ")  # "% fat" is a name
    if not header and (dialect.has_header or dialect.width < 2 or [*map(len, dialect.split(names))] != [dialect.width]):
        return [comments, body]
    # A sentence, or a heading with wide gaps between its phrases, may have one word for each column by luck.
    phrases = len(re.split(rb"  +", names.strip())) if dialect.separator == "spaces" else 1
    if not header and (phrases not in (1, dialect.width) or (b" " in names and _SENTENCE.search(names))):
        text = f"Does the comment {quote(names.decode())} in line {index + 1} name the columns?"
        report.questions.append(Question("", "header_row", text, ((0, "No, number them"), (index + 1, "Yes"))))
        return [comments, body]
    return [b"".join(lines[:index]), b"".join([names, *lines[index + 1 :], body])]


def _protect_dittos(data: bytes, dialect: Dialect) -> bytes:
    """A quotation mark alone in a cell means "as above". It must not open a quotation that swallows lines."""
    mark = dialect.delimiter.encode()
    if not any(a + b'"' + b in data[:100_000] for a in (mark, b"\n") for b in (mark, b"\n")):
        return data
    lines, inside = data.split(b"\n"), False
    for i, line in enumerate(lines):
        cells = line.split(mark)
        if not inside and len(cells) == dialect.width and cells.count(b'"') == line.count(b'"'):
            lines[i] = line.replace(b'"', b'""""')
        inside ^= lines[i].count(b'"') % 2 == 1
    return b"\n".join(lines)


def _split(data: bytes, dialect: Dialect, first_line: int, last_line: int) -> Grid:
    columns, odd_rows = _parse([data], dialect.delimiter, dialect.width, last_line)
    widths = np.full(len(columns[0]) + len(odd_rows), dialect.width)
    if odd_rows:  # they are padded to the widest row, parsed by themselves, and put back in their places
        positions, size = np.array([row.number - 1 for row in odd_rows]), len(columns[0])
        widths[positions] = [row.actual_columns for row in odd_rows]
        widest = int(widths.max(initial=dialect.width))
        padded = (f"{row.text}{dialect.delimiter * (widest - row.actual_columns)}\n".encode() for row in odd_rows)
        others, unclosed = _parse(padded, dialect.delimiter, widest, len(widths))
        if unclosed:
            raise TableError(_UNCLOSED.format(last_line - odd_rows[-1].text.removesuffix("\n").count("\n")))
        order = np.insert(np.arange(size), positions - np.arange(len(positions)), np.arange(size, len(widths)))
        pairs = zip_longest(columns, others, fillvalue=pa.repeat("", size))
        columns = [pa.concat_arrays(pair).take(order) for pair in pairs]
    lines: Indices = np.arange(first_line, first_line + len(widths))
    if first_line + len(widths) <= last_line:
        breaks = sum(pc.count_substring(column, "\n").to_numpy() for column in columns)
        lines += np.cumsum(breaks) - breaks
    return Grid(list(map(_trim, columns)), lines, widths, dialect.separator, quoted=data.startswith(b'"'))


def _parse(text: Iterable[bytes], mark: str, width: int, height: int) -> tuple[list[Strings], list[csv.InvalidRow]]:
    """Columns of the rows that have `width` cells, and the other rows. The size is checked before `text` is read."""
    check_size(columns=(width + 1) // 2)  # half may yet turn out to be borders, or empty
    if width * height > MAX_BYTES:
        raise TableError(f"The lines differ too much to form a table: some have {width:,} cells, most far fewer.")
    data, names, odd_rows = b"".join(text), [str(i) for i in range(width)], []

    def skip(row: csv.InvalidRow) -> str:
        odd_rows.append(row)
        return "skip"

    table = csv.read_csv(
        pa.BufferReader(data),
        # One thread and one block, so that rows are numbered and none straddles a boundary.
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        csv.ParseOptions(delimiter=mark, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=skip),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    return [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns], odd_rows


def _trim(cells: Strings) -> Strings:
    if may_hold(cells, *(blank.encode()[:1] for blank in _BLANKS[3:])):
        return pc.utf8_trim(cells, _BLANKS)
    return pc.ascii_trim_whitespace(cells) if may_hold(cells, b" ", b"\t", b"\n") else cells
