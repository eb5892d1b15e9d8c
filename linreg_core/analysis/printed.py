"""Read parameters out of whatever a training loop printed. The text is only scanned, and never evaluated."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from linreg_core.data.checks import require_count
from linreg_core.numerics.arrays import Array, Indices

Role = Literal["step", "ignored", "intercept", "weight", "parameters", "other", "bare"]
NAMED: tuple[Role, ...] = ("intercept", "weight", "parameters")

# Every repeat is possessive, so that no text can make the scan go back over itself.
TOKEN = re.compile(
    r"""(?P<skip> \x1b\[[0-9;]{0,20}m | Parameter\ containing
        | (?:dtype|device|requires_grad|grad_fn|shape)=(?:\([0-9, ]{0,20}\)|[^\s,)]{1,40}+)
        | \b(?:(?:np|numpy|torch|tf|jnp)\.)?(?:array|matrix|tensor|float\d{0,3}|int\d{0,3})(?=\())
      | (?P<gap> \.\.\.|…)
      | (?P<number> [-+]?(?:(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?\d++)?+ | (?:nan|inf(?:inity)?+)\b))
      | (?P<word> [^\W\d]\w*+(?:[./][^\W\d]\w*+)*+(?:\[\d{1,4}\])*+)
      | (?P<open> [\[({]) | (?P<close> [\])}])""",
    re.VERBOSE | re.IGNORECASE,
)
_INDEX = r"_?(?:\d*|\[.*)"
LABELS: dict[Role, re.Pattern[str]] = {
    "step": re.compile(r"i|k|t|it|itr|iters?|iterations?|epochs?|steps?|after"),
    "ignored": re.compile(
        r".*(?:cost|loss|grad|deriv|error|mse|rate|time).*|d_?[jlcef]?[_/]?d?_?(?:[wbmc]|theta|θ|beta).{0,5}"
        r"|j|l|j_.*|err|mae|sse|rss|r2|lr|alpha|eta|α|η|norm|delta|acc|accuracy"
    ),
    "intercept": re.compile(r"b|c|bias|intercept|const|constant|(?:theta|θ|beta|β|b|t)_?0"),
    "weight": re.compile(rf"(?:w|m|slope|weights?|coefs?|coefficients?){_INDEX}|(?:theta|θ|beta|β|b|t)_?\d+"),
    "parameters": re.compile(rf"(?:thetas?|θ|betas?|β|params?|parameters?){_INDEX}"),
}
AFFIX = re.compile(r"^(?:\w*\.|(?:new|current|final|initial|updated|best)_)|_(?:new|now|curr|current|final|hat|init)?$")
PLAIN = str.maketrans("−₀₁₂₃₄₅₆₇₈₉", "-0123456789")


@dataclass(frozen=True)
class Printed:
    path: Array
    steps: Indices | None
    intercept_first: bool | None
    """None where the labels do not say."""


@dataclass(frozen=True, slots=True)
class _Value:
    number: float
    role: Role
    label: str


@dataclass(slots=True)
class _Row:
    line: int
    values: list[_Value]
    step: float | None


@dataclass(slots=True)
class _Record:
    """A line, with the further lines that its brackets run over."""

    line: int
    values: list[_Value] = field(default_factory=list)
    groups: list[_Row] = field(default_factory=list)  # brackets that hold a whole row
    words: list[str] = field(default_factory=list)
    step: float | None = None


def read_printed(text: str, parameters: int) -> Printed:
    """A row of `parameters` values per printed step, counting the intercept. Costs and gradients are left out."""
    require_count(parameters, "parameters", 1)
    records = list(_records(text, parameters))
    rows = _labelled_rows(records, parameters) or _table_rows(records, parameters)
    if not rows:
        raise ValueError(f"No parameters were found in the text. Print {parameters} per step, as in: print(b, w)")
    if parameters == 1 and len(rows) == 1 and len(rows[0].values) > 1:
        rows = [_Row(rows[0].line, [value], None) for value in rows[0].values]
    rows = _without_extra_columns(rows, parameters)
    rows, steps = _numbered(rows)
    roles = [value.role for value in rows[0].values]
    first = None
    if roles.count("intercept") == 1 and not {"a", "b"} <= {value.label for value in rows[0].values}:
        first = roles.index("intercept") < parameters - 1 or parameters == 1
    return Printed(np.array([_in_order(row, first) for row in rows]), steps, first)


def _in_order(row: _Row, intercept_first: bool | None) -> list[float]:
    """Labels win over position, since a closing line often lists the parameters in another order."""
    if intercept_first is None:
        return [value.number for value in row.values]
    return [value.number for value in sorted(row.values, key=lambda v: (v.role == "intercept") != intercept_first)]


def _role(word: str) -> Role:
    if LABELS["ignored"].fullmatch(word[:60]):
        return "ignored"
    name = AFFIX.sub("", word[-60:])
    return next((role for role, pattern in LABELS.items() if pattern.fullmatch(name)), "other")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Without Python's warnings, each of which quotes a line of code."""
    after_warning = False
    for number, line in enumerate(text.translate(PLAIN).splitlines(), 1):
        is_warning = "Warning:" in line
        if not (is_warning or (after_warning and line.startswith("  ") and re.search("[=*@]", line))):
            yield number, line
        after_warning = is_warning


def _records(text: str, parameters: int) -> Iterator[_Record]:
    roles: dict[str, Role] = {}
    opened: list[tuple[int, int]] = []  # for each open bracket: its line, and how many values came before it
    record, label, depth = _Record(1), "", 0
    role: Role = "bare"
    for line, content in _lines(text):
        if not opened:
            record, role, label = _Record(line), "bare", ""
        for token in TOKEN.finditer(content):
            kind = token.lastgroup
            if kind == "word":
                label, before = token[0].lower(), role
                role = roles.get(label) or roles.setdefault(label, _role(label))
                role, depth = "ignored" if before == "ignored" and role in NAMED else role, len(opened)  # "grad w"
                record.words.append(label)
            elif kind == "number":
                if role == "step":
                    record.step = float(token[0]) if record.step is None else record.step
                elif role != "ignored":
                    record.values.append(_Value(float(token[0]), role, label))
                total = role == "step" and content.startswith("/", token.end())  # "Epoch 3/100"
                if len(opened) <= depth and role in ("step", "ignored", "intercept") and not total:
                    role = "bare"
            elif kind == "open":
                opened.append((line, len(record.values)))
            elif kind == "close" and opened:
                began, count = opened.pop()
                if len(record.values) - count >= parameters:
                    record.groups.append(_Row(began, record.values[count:], record.step))
                    record.step = None if opened else record.step  # each entry of a list has its own
                    del record.values[count:]
                if len(opened) <= depth and role != "other":
                    role = "bare"
            elif kind == "gap" and opened:
                raise ValueError(f"Line {line} has '...' in place of some values. Print fewer rows, or one at a time.")
        if not opened and (record.values or record.groups or record.words):
            yield record
    if opened:
        raise ValueError(f"Line {opened[0][0]} opens a bracket that is never closed.")


def _labelled_rows(records: list[_Record], parameters: int) -> list[_Row]:
    """Rows that are marked as such, by names or by brackets. A row's names may be spread over several lines."""
    rows: list[_Row] = []
    pending, step = _Row(0, [], None), None
    for record in records:
        named = [value for value in record.values if value.role in NAMED]
        if named and len(named) < parameters == len(record.values):
            named = record.values  # the rest go by their features' names
        if pending.values and (record.step is not None or (named and named[0].label == pending.values[0].label)):
            if pending.step is not None or not rows:
                _require_width(pending, parameters)
            pending = _Row(0, [], None)
        step = step if record.step is None else record.step

        groups = [group for group in record.groups if any(v.role in NAMED for v in group.values)]
        groups = groups or ([] if len(named) >= parameters else record.groups)
        if groups:
            if step is None and len(groups) == 1 and record.values and _counts(record.values[0].number):
                step = record.values[0].number
            if len(groups) == 1 and groups[0].step is None:
                groups[0].step = step
            rows += groups
            step = None
        elif named:
            if step is None and record.values[0] is not named[0] and record.values[0].role == "bare":
                step = record.values[0].number if _counts(record.values[0].number) else None
            pending = pending if pending.values else _Row(record.line, [], step)
            pending.values += named
            if len(pending.values) >= parameters:
                rows.append(pending)
                pending, step = _Row(0, [], None), None
    if pending.values and (pending.step is not None or not rows):
        _require_width(pending, parameters)
    # One marked line, like "Final: w=…, b=…", does not outweigh a table above it.
    return [] if len(rows) == 1 and sum(not r.words and len(r.values) >= parameters for r in records) > 1 else rows


def _table_rows(records: list[_Record], parameters: int) -> list[_Row]:
    """Lines of numbers, perhaps under a header."""
    plain = [r for r in records if r.values and not r.words]
    if not plain:  # every line has words, so those with the right count are taken
        fitting = [r for r in records if len(r.values) == parameters]
        fitting = [r for r in fitting if r.step is not None] or fitting
        return [_Row(r.line, r.values, r.step) for r in fitting]
    headers = [r.words for r in records if r.line < plain[0].line and not r.values and r.step is None]
    width, rows = len(plain[0].values), []
    names = headers[-1] if headers else []
    names = ["i", *names] if len(names) == width - 1 >= parameters else names  # a data frame's index has no name
    roles = [_role(name) for name in names] if len(names) == width else []
    for record in plain:
        row = _Row(record.line, record.values, None)
        if len(row.values) != width:
            raise ValueError(f"Line {row.line} has {len(row.values)} values, but line {plain[0].line} has {width}.")
        if roles:
            cells = [_Value(value.number, roles[j], names[j]) for j, value in enumerate(row.values)]
            row.values = [cell for cell in cells if cell.role not in ("step", "ignored")]
            row.step = next((cell.number for cell in reversed(cells) if cell.role == "step"), None)
        rows.append(row)
    return rows


def _counts(number: float) -> bool:
    return 0 <= number <= 1e12 and number.is_integer()


def _without_extra_columns(rows: list[_Row], parameters: int) -> list[_Row]:
    """Unnamed columns beside the parameters: step numbers rise in the first, and a cost only falls, or soars."""
    for row in rows:
        if sum(value.role in NAMED for value in row.values) == parameters:
            row.values = [value for value in row.values if value.role in NAMED]
    width = Counter(len(row.values) for row in rows).most_common(1)[0][0]
    if width > parameters and len(rows) > 1 and not any(value.role in NAMED[:2] for value in rows[0].values):
        rows = [row for row in rows if len(row.values) != parameters]  # a closing line with the parameters alone
        if all(len(row.values) == width for row in rows):
            columns = np.array([[value.number for value in row.values] for row in rows]).T
            kept = list(range(width))
            if all(map(_counts, columns[0].tolist())) and (np.diff(columns[0]) > 0).all():
                for row, step in zip(rows, columns[kept.pop(0)].tolist(), strict=True):
                    row.step = step
            if len(kept) == parameters + 1:
                costs = sorted((_unlike_a_cost(columns[j]), -j) for j in (kept[0], kept[-1]))
                kept = [j for j in kept if j != -costs[0][1] or costs[0][0] == 2]
            for row in rows if len(kept) == parameters else ():
                row.values = [row.values[j] for j in kept]
    for row in rows:
        _require_width(row, parameters)
    return rows


def _unlike_a_cost(column: Array) -> int:
    """0 if it falls, 1 if it soars as in a run that diverges, and otherwise 2."""
    finite = column[np.isfinite(column)]
    if len(finite) < 2 or finite.min() < 0 or finite[0] in (0, finite[-1]):
        return 2
    changes = np.diff(finite)
    return 0 if (changes <= 0).all() else 1 if (changes >= 0).all() and finite[-1] / 1e4 > finite[0] else 2


def _require_width(row: _Row, parameters: int) -> None:
    if len(row.values) != parameters:
        count = f"{len(row.values)} value{'s' * (len(row.values) != 1)}"
        raise ValueError(f"Line {row.line} has {count} for the parameters, but the model has {parameters}.")


def _numbered(rows: list[_Row]) -> tuple[list[_Row], Indices | None]:
    """Where steps are numbered, a row before them is the start, and rows after them repeat the result."""
    at = [index for index, row in enumerate(rows) if row.step is not None]
    if not at or 2 * len(at) < len(rows):
        return rows, None
    numbered = [rows[index] for index in at]
    kept: list[_Row] = []
    steps: list[int] = []
    for row in numbered:
        if row.step is None or not _counts(row.step):
            raise ValueError(f"Line {row.line} has a step number that is not a whole number of 0 or more.")
        if steps and row.step < steps[-1]:
            raise ValueError(f"Line {row.line} goes back to step {row.step:.0f}. Paste one run at a time.")
        if not steps or row.step > steps[-1]:
            kept.append(row)
            steps.append(int(row.step))
    if at[0] > 0:  # if step 0 follows the start, it was printed after its update
        start = rows[at[0] - 1]
        if _in_order(start, True) != _in_order(kept[0], True):
            return [start, *kept], np.array([0, *np.add(steps, steps[0] == 0)], np.intp)
    return kept, np.array(steps, np.intp)
