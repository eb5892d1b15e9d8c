"""How each kind of value is spelled in a link. Reading raises ValueError for anything out of bounds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from linreg_core.data.design import Edit

MOST_EDITS = 200


@dataclass(frozen=True)
class Spelling:
    read: Callable[[str], Any]
    write: Callable[[Any], str]
    expects: str
    repeats: int = 0
    """If not 0, the value is a tuple, and its key appears once per item, up to this often."""
    bounds: tuple[float, float] = (0, 0)
    options: tuple[str, ...] = ()
    blank: bool = False
    """Whether an empty tuple is written, as a key with no text. Otherwise it is left out."""

    def read_all(self, texts: Sequence[str]) -> Any:
        if self.blank and list(texts) == [""]:
            return ()
        if len(texts) > (self.repeats or len(texts)):
            raise ValueError(texts)
        return tuple(map(self.read, texts)) if self.repeats else self.read(texts[-1])

    def write_all(self, value: Any) -> list[str]:
        if value in (None, ()):
            return [""] if self.blank and value == () else []
        return [self.write(item) for item in (value if self.repeats else [value])]


def write_number(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


def _bounded(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        if not low <= (value := kind(text.replace("−", "-"))) <= high:
            raise ValueError(text)
        return value

    return read


def number(low: float, high: float) -> Spelling:
    expects = f"a number from {write_number(low)} to {write_number(high)}"
    return Spelling(_bounded(float, low, high), write_number, expects, bounds=(low, high))


def whole(low: int, high: int) -> Spelling:
    return Spelling(_bounded(int, low, high), str, f"a whole number from {low:,} to {high:,}", bounds=(low, high))


def choice(*options: str) -> Spelling:
    return Spelling(lambda text: options[options.index(text)], str, f"one of {', '.join(options)}", options=options)


def text(longest: int) -> Spelling:
    def read(value: str) -> str:
        if not 0 < len(value) <= longest:
            raise ValueError(value)
        return value

    return Spelling(read, str, f"text of up to {longest:,} characters")


def repeated(item: Spelling, most: int, blank: bool = False) -> Spelling:
    return Spelling(item.read, item.write, f"{item.expects}, up to {most} times", repeats=most, blank=blank)


def joined(item: Spelling, most: int, joint: str = "_") -> Spelling:
    def read(value: str) -> tuple[Any, ...]:
        if len(parts := re.split(f"[{joint},]", value)) > most:
            raise ValueError(value)
        return tuple(map(item.read, parts))

    expects = f"up to {most} values joined by {joint}, each {item.expects}"
    return Spelling(read, lambda values: joint.join(map(item.write, values)), expects)


FLAG = Spelling(lambda value: bool(("0", "1").index(value)), lambda value: str(int(value)), "0 or 1")
COORDINATE = number(-1e100, 1e100)


def _read_edit(value: str) -> Edit:
    row, *point = value.split("_")
    if len(point) not in (0, 2):
        raise ValueError(value)
    place = (COORDINATE.read(point[0]), COORDINATE.read(point[1])) if point else None
    return Edit(whole(-MOST_EDITS, 1_000_000).read(row), place)


def _write_edit(edit: Edit) -> str:
    return "_".join([str(edit.row), *map(write_number, edit.point or ())])


EDITS = joined(Spelling(_read_edit, _write_edit, "row_x_y, or a row alone"), MOST_EDITS, "~")
