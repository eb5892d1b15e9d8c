"""Choose the separator that turns the most of a sample into numbers."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import groupby, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import main_block
from .model import MAX_COLUMNS, Separator
from .spellings import RULE, VALUE_KINDS, kind_of

DELIMITERS: dict[Separator, str] = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ","}
_SAMPLE_BYTES = 40_000


class Dialect:
    """One way to split a file, and its score on a sample. After `prepare`, only `delimiter` separates cells."""

    def __init__(self, sample: bytes, separator: Separator, delimiter: str, prepare: Callable[[bytes], bytes]) -> None:
        self.separator, self.delimiter, self.prepare = separator, delimiter, prepare
        rows = self.split(sample)
        searched = 50 if any(len(row) > 1 for row in rows) else 0  # a mark that splits nothing scores nothing
        # Characters rather than cells, or splitting "1,5" in two would count as a gain.
        covered = [sum(len(c) - c.count(" ") + 1 for c in row[:searched] if kind_of(c) in VALUE_KINDS) for row in rows]
        votes = Counter(len(row) for row, size in zip(rows, covered, strict=True) if size)
        self.width = max(votes, key=lambda n: votes[n], default=max(map(len, rows), default=1))  # of a typical line
        self.has_header, self.score = False, 0.0
        if self.width > 1 and (fitting := [i for i, row in enumerate(rows) if len(row) == self.width and covered[i]]):
            above = next((len(rows[i]) for i in reversed(range(fitting[0])) if not covered[i]), 0)
            self.has_header = above >= max(2, self.width - 1)
            bonus = 1.5 if above == self.width else 1.25 if self.has_header else 1
            self.score = bonus * sum(covered[i] for i in fitting) * len(fitting) / votes.total()

    def split(self, text: bytes) -> list[list[str]]:
        rows = []
        with suppress(csv.Error):  # an enormous cell ends the sample early
            for row in csv.reader(self.prepare(text).decode().split("\n"), delimiter=self.delimiter):
                rows.append([cell.strip() for cell in row[: 2 * MAX_COLUMNS]])
        return [row for row in rows if any(row) and not re.match(RULE, "".join(row)[:200])]


def choose_dialect(data: bytes, wanted: Separator | None) -> Dialect:
    sample = _sample(data)
    marked = []
    for name, mark in (item for item in DELIMITERS.items() if wanted in (None, item[0])):
        # A quotation mark only protects a cell when it directly follows the separator.
        tighten = partial(_replace, loose := f'[{mark}] +"', f'{mark}"')
        marked.append(Dialect(sample, name, mark, tighten if re.search(loose.encode(), sample) else bytes))
    best = max(marked, key=lambda dialect: dialect.score, default=None)
    lines = sample.splitlines()
    padded_with_tabs = b"\t\t" in lines[0].strip() and len({line.count(b"\t") for line in lines if line}) > 1
    # Spaces also occur inside text, so they never beat a mark that explains both names and numbers.
    if best and (wanted or (best.has_header and not padded_with_tabs)):
        return best
    spaced = [
        Dialect(sample, "spaces", " ", partial(_close_gaps, r"[ \t]{2,}|\t", " ")),
        Dialect(sample, "spaces", "\t", partial(_close_gaps, r"[ \t]{2,}", "\t")),
        Dialect(sample, "spaces", "\t", partial(_cut_at, _gutters(sample))),
    ]
    best = max(marked + spaced, key=lambda dialect: dialect.score)
    # Where nothing yields numbers, the commonest mark is the best guess.
    return best if best.score or wanted else max(reversed(marked), key=lambda d: sample.count(d.delimiter.encode()))


def _sample(data: bytes) -> bytes:
    lines = data[: 10 * _SAMPLE_BYTES].lstrip(b"\n").split(b"\n", 300)
    lines = lines[:-1] or lines  # the last one may be cut short
    fitting = int(np.searchsorted(np.cumsum([len(line) for line in lines]), _SAMPLE_BYTES))
    lines = lines[: max(fitting, 8)]
    blocks = [list(block) for filled, block in groupby(lines, key=lambda line: bool(line.strip())) if filled]
    if main := main_block([[bool(re.search(rb"(?<![A-Za-z])\d", line)) for line in b] for b in blocks]):
        lines = blocks[main]
    return b"\n".join(lines).decode(errors="ignore").encode() + b"\n"


def _replace(pattern: str, replacement: str, data: bytes) -> bytes:
    return bytes(pc.replace_substring_regex(pa.scalar(data), pattern, replacement).as_buffer())


def _close_gaps(gap: str, delimiter: str, data: bytes) -> bytes:
    return _replace(gap, delimiter, _replace(r"(?m)^[ \t]+|[ \t]+$", "", data))


def _gutters(sample: bytes) -> list[int]:
    """Where columns start, judged by the positions that are blank in every line of the longest block."""
    blocks = [list(block) for filled, block in groupby(sample.decode().split("\n"), key=bool) if filled]
    lines = [line[:2000] for line in max(blocks, key=len, default=[""]) if not re.match(RULE, line[:200])]
    inked = {i for line in lines for i, character in enumerate(line) if character != " "}
    return sorted(i for i in inked if i - 1 not in inked)[1:100]


def _cut_at(starts: list[int], data: bytes) -> bytes:
    def cells(line: str) -> list[str]:
        if any(line[start - 1 : start].strip(" ") for start in starts):
            return re.findall("[^ ]+", line)  # cutting a line that is out of step would slice its numbers apart
        return [line[a:b] for a, b in pairwise([0, *starts, None])] if line else []

    return "\n".join("\t".join(cells(line)) for line in data.decode().replace("\t", " ").split("\n")).encode()
