"""What the reader has to tell the visitor, and the helpers that word it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .grid import Grid
from .model import Question


@dataclass
class Report:
    """Each step of the reader adds to it."""

    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)
    left_out: dict[int, str] = field(default_factory=dict)  # by line: why a row that holds values is not data

    def skipped(self, what: str, rows: Grid) -> None:
        if len(rows):
            sample = " ".join(filter(None, rows[:1].rows()[0]))
            self.notes.append(f"Skipped {what}: {places(rows)}{f' ({quote(sample)})' if sample else ''}.")


def quote(text: str) -> str:
    text = " ".join(text[:200].split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Sequence[str], total: int | None = None) -> str:
    """“a, b and c”, cut short after five."""
    shown = list(items[:5])
    if (more := (total or len(items)) - len(shown)) > 0:
        shown.append(f"{more:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def places(rows: Grid) -> str:
    lines = rows.lines
    if len(lines) > 2 and lines[-1] - lines[0] == len(lines) - 1:
        return f"{rows.noun}s {lines[0]}–{lines[-1]}"
    return f"{rows.noun}{'s' * (len(lines) > 1)} {listing([str(line) for line in lines[:5]], len(lines))}"
