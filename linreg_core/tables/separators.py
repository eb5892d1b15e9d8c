"""Choose the separator that turns the most of a sample into numbers."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import main_block, matches, text_lines
from .model import MAX_COLUMNS, Separator
from .spellings import RULE, kind_of

DELIMITERS: dict[Separator, str] = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ","}
_SAMPLE_BYTES = 40_000


@dataclass(frozen=True)
class Dialect:
    """One way to split a file, and how well it suits the sample."""

    separator: Separator
    delimiter: str
    prepare: Callable[[bytes], bytes]  # rewrites the text so that `delimiter` alone separates cells
    width: int  # cells in a typical data line
    header_width: int  # cells in the line of names above the data, or 0
    score: float

    def split(self, line: bytes) -> list[str]:
        return next(iter(_split(self.prepare(line), self.delimiter)), [])


def choose_dialect(data: bytes, wanted: Separator | None) -> Dialect:
    sample = _sample(data)
    marked = [
        _judge(sample, separator, delimiter, _quote_tightener(sample, delimiter.encode()))
        for separator, delimiter in DELIMITERS.items()
        if wanted in (None, separator)
    ]
    best = max(marked, key=lambda dialect: dialect.score, default=None)
    lines = sample.splitlines()
    padded_with_tabs = b"\t\t" in lines[0].strip() and len({line.count(b"\t") for line in lines if line}) > 1
    # Spaces also occur inside text, so they never beat a mark that explains both names and numbers.
    if best and (wanted or (best.header_width and best.score and not padded_with_tabs)):
        return best
    spaced = [
        _judge(sample, "spaces", " ", _single_spaces),
        _judge(sample, "spaces", "\t", _wide_gaps_to_tabs),
        _judge(sample, "spaces", "\t", partial(_cut_at, _gutters(sample))),
    ]
    best = max(marked + spaced, key=lambda dialect: dialect.score)
    return best if best.score or wanted else _judge(sample, *_fallback(sample), bytes)


def _fallback(sample: bytes) -> tuple[Separator, str]:
    return max(reversed(DELIMITERS.items()), key=lambda item: sample.count(item[1].encode()))


def _sample(data: bytes) -> bytes:
    lines = data[: 10 * _SAMPLE_BYTES].lstrip(b"\n").split(b"\n", 300)
    lines = lines[:-1] or lines  # the last one may be cut short
    fitting = int(np.searchsorted(np.cumsum([len(line) for line in lines]), _SAMPLE_BYTES))
    lines = lines[: max(fitting, 8)]
    blocks = [list(block) for filled, block in groupby(lines, key=lambda line: bool(line.strip())) if filled]
    if main := main_block([[bool(re.search(rb"(?<![A-Za-z])\d", line)) for line in b] for b in blocks]):
        lines = blocks[main]
    return b"\n".join(lines).decode(errors="ignore").encode() + b"\n"


def _split(text: bytes, delimiter: str) -> list[list[str]]:
    rows = []
    try:
        for row in csv.reader(text.decode().split("\n"), delimiter=delimiter):
            rows.append([cell.strip() for cell in row[: 2 * MAX_COLUMNS]])
    except csv.Error:
        pass  # an enormous cell ends the sample early
    return [row for row in rows if any(row) and not re.match(RULE, "".join(row)[:200])]


def _is_value(cell: str) -> bool:
    return kind_of(cell) in ("number", "date")


def _judge(sample: bytes, separator: Separator, delimiter: str, prepare: Callable[[bytes], bytes]) -> Dialect:
    rows = _split(prepare(sample), delimiter)
    # Characters rather than cells, or splitting "1,5" in two would count as a gain.
    covered = [sum(len(cell) - cell.count(" ") + 1 for cell in row[:50] if _is_value(cell)) for row in rows]
    votes = Counter(len(row) for row, size in zip(rows, covered, strict=True) if size)
    width = max(votes, key=lambda n: votes[n], default=max(map(len, rows), default=1))
    fitting = [i for i, row in enumerate(rows) if len(row) == width and covered[i]]
    if width < 2 or not fitting:
        return Dialect(separator, delimiter, prepare, width, 0, 0)
    first = next(i for i in range(fitting[0] + 1) if all(covered[i : fitting[0] + 1]))
    above = len(rows[first - 1]) if first else 0
    header_width = above if above >= max(2, width - 1) else 0
    bonus = 1.5 if header_width == width else 1.25 if header_width else 1
    score = bonus * sum(covered[i] for i in fitting) * len(fitting) / votes.total()
    return Dialect(separator, delimiter, prepare, width, header_width, score)


def _quote_tightener(sample: bytes, delimiter: bytes) -> Callable[[bytes], bytes]:
    """A quotation mark only protects a cell when it directly follows the separator."""
    loose = re.compile(re.escape(delimiter) + b' +"')
    return partial(loose.sub, delimiter + b'"') if loose.search(sample) else bytes


def _single_spaces(data: bytes) -> bytes:
    codes = np.frombuffer(data.replace(b"\t", b" "), np.uint8)
    repeated = codes == ord(" ")
    repeated[1:] &= (codes[:-1] == ord(" ")) | (codes[:-1] == ord("\n"))
    return bytes(codes[~repeated]).replace(b" \n", b"\n")


def _wide_gaps_to_tabs(data: bytes) -> bytes:
    lines = pc.ascii_trim_whitespace(text_lines(data))
    return _join_lines(pc.replace_substring_regex(lines, r"[ \t]{2,}", "\t"))


def _gutters(sample: bytes) -> list[int]:
    """Where columns start, judged by the positions that are blank in every line of the longest block."""
    blocks = [list(block) for filled, block in groupby(sample.decode().split("\n"), key=bool) if filled]
    lines = [line[:2000] for line in max(blocks, key=len, default=[""]) if not re.match(RULE, line[:200])]
    inked = {i for line in lines for i, character in enumerate(line) if character != " "}
    return sorted(i for i in inked if i - 1 not in inked)[1:100]


def _cut_at(starts: list[int], data: bytes) -> bytes:
    lines = pc.replace_substring(text_lines(data), "\t", " ")
    cells = [pc.utf8_slice_codeunits(lines, a, b) for a, b in zip([0, *starts], [*starts, None], strict=True)]
    aligned = np.ones(len(lines), bool)
    for start in starts:
        aligned &= ~matches(pc.utf8_slice_codeunits(lines, start - 1, start), r"\S")
    # Cutting a line that is out of step would slice its numbers apart.
    by_words = pc.binary_join(pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines)), "\t")
    return _join_lines(pc.if_else(aligned, pc.binary_join_element_wise(*cells, "\t"), by_words))


def _join_lines(lines: pa.Array) -> bytes:
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(lines) - 1], lines), "\n")
    return bytes(joined[0].as_buffer()) + b"\n"
