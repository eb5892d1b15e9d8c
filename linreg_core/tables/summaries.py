"""Find totals, averages and subtotals by their arithmetic, which is the same in every language.

A row is a summary when its cells repeat statistics of the rows beside it, and chance is a poor
explanation for that. Its label can only add to the evidence, unless it plainly says "total".
"""

import re
from functools import cache

import numpy as np

from .grid import Floats, Grid, Indices, Readings, matches, may_hold
from .report import quote

_CHANCE = 1e-4  # a match that is less likely than this is no accident
_END_ROWS = 10  # summaries under a table are looked for this far up
_SEARCHED_ROWS = 5_000  # the longest group whose subtotal is found
_LONG_TABLE = 20_000
_TOTAL = r"(?i)^\W*(?:(?:grand |sub-? ?)?total[es]?|sum(?:me|a)?|(?:ins)?gesamt|totaal|somme|итого|合[计計])[^\pL]*$"
_WORDS = {
    "sum": "total|sum|gesamt",
    "average": "mean|average|avg|mittel|moyenne|m[eé]di[ao]",
    "standard deviation": r"std|\bsd\b|dev",
    "minimum": "min",
    "maximum": "max",
    "median": "median",
    "count": r"count|\bn\b",
}
_is_word = re.compile(r"[^\W\d]|[∑⌀]").search


def find_summaries(body: Grid, readings: list[Readings | None]) -> dict[int, str]:
    """Why each summary is one, by its line. `readings` has None for a column of text."""
    numbers = [r.values[r.verdict or "point"] for r in readings if r and r.option == "decimal"][:12]
    labels = sorted({0, *[i for i, r in enumerate(readings) if not r][:3]})
    ends = np.unique(np.r_[0, max(0, len(body) - _END_ROWS) : len(body)])
    found = _by_label(body, labels, ends)
    with np.errstate(all="ignore"):
        # A long table is searched in full only if its ends or its first groups give cause.
        last = (_standing_out(numbers, ends) if len(body) > _LONG_TABLE else ends).tolist()
        if numbers and (last or _by_arithmetic(body[:_SEARCHED_ROWS], numbers, labels, [])):
            found |= _by_arithmetic(body, numbers, labels, last)
    return found if len(body) - len(found) > 1 else {}  # in a table of nothing but subtotals, they are the data


def _by_label(body: Grid, labels: list[int], ends: Indices) -> dict[int, str]:
    found: dict[int, str] = {}
    for cells in (body.columns[i] for i in labels):
        if matches(cells.take(ends), _TOTAL).any() or may_hold(cells[:_LONG_TABLE], b"ubt", b"UBT"):
            rows = np.flatnonzero(matches(cells, _TOTAL))
            # A "Total" that recurs between the rows may be a category, so there the arithmetic decides.
            rows = rows[matches(cells.take(rows), "(?i)sub") | (np.isin(rows, ends) & (len(rows) <= 2 < len(body)))]
            found |= {int(body.lines[i]): f"is labelled {quote(cells[i].as_py())}" for i in rows}
    return found


def _by_arithmetic(body: Grid, numbers: list[Floats], labels: list[int], last: list[int]) -> dict[int, str]:
    values = np.column_stack([column[: len(body)] for column in numbers])
    found = _Scan(body, values, labels, "above").run(last)
    # A pivot table puts each sum over its rows, so read what is left from the bottom up.
    rest = np.flatnonzero(~np.isin(body.lines, list(found)))[::-1]
    return found | _Scan(body[rest], values[rest], labels, "below").run([len(rest) - 1] if last else [])


def _standing_out(numbers: list[Floats], rows: Indices) -> Indices:
    """Those of a long table's rows that are huge, or right on the mean, in half of their cells."""
    odd, filled = np.zeros((2, len(rows)))
    for column in numbers:
        middle = column[_END_ROWS:-_END_ROWS]
        if np.isnan(total := middle.sum()):
            total = (middle := middle[~np.isnan(middle)]).sum()
        spread = np.ptp(middle[:: len(middle) // 500 + 1]) if len(middle) else np.nan
        distance = abs(column[rows] - total / len(middle)) / spread
        odd, filled = odd + ((distance < 2e-3) | (distance > 3)), filled + ~np.isnan(distance)
    return rows[2 * odd >= np.maximum(filled, 1)]


class _Scan:
    """One pass down the rows, which compares a row with the group of data that it closes."""

    def __init__(self, body: Grid, values: Floats, labels: list[int], side: str) -> None:
        self.lines, self.values, self.side = body.lines, values, side
        self.label = cache(lambda row: " ".join(filter(_is_word, (body.columns[i][row].as_py()[:80] for i in labels))))
        self.is_data = np.ones(len(values), bool)
        self.found: dict[int, str] = {}
        self.unit = _last_digit(values[:50])

    def run(self, last: list[int]) -> dict[int, str]:
        """`last` are rows near the end, which are compared with every statistic."""
        starts, size = [0], len(self.values)
        while row := next((i for i in self._candidates(starts[-1], last) if self._take(starts, i)), None):
            starts.append(row + int(np.argmax(np.append(self.is_data[row : row + _END_ROWS + 1], True))))
        # "Per student" or "Share" under the last summary is worked out from it, in ways that no list covers.
        below = range(starts[-1], size)
        if len(starts) > 1 and self.side == "above" and len(below) <= min(5, (starts[-1] - starts[-2]) // 3):
            known = set(map(self.label, range(max(0, starts[-1] - 100), starts[-1])))
            if not any(self.label(row) in known for row in below):
                self.found |= dict.fromkeys(self.lines[starts[-1] :].tolist(), "stands below the table's summary")
        return self.found

    def _candidates(self, start: int, last: list[int]) -> list[int]:
        """The last rows, and those that come close to the running sum or mean since `start`."""
        window = self.values[start : start + _SEARCHED_ROWS]
        sums, counts, cells = np.nancumsum(window, axis=0)[:-1], np.cumsum(window == window, axis=0)[:-1], window[1:]
        close = (abs(cells - sums) <= 0.005 * abs(cells)) & (cells != 0)
        close |= (abs(cells - sums / counts) <= self.unit / 2) & (abs(sums) > 20 * self.unit * counts)
        rows = start + 1 + np.flatnonzero(2 * close.sum(axis=1) >= np.maximum((cells == cells).sum(axis=1), 1))
        return sorted({*rows[:20].tolist(), *(row for row in last if row > start)})

    def _take(self, starts: list[int], first: int) -> bool:
        """Mark the run of summaries that begins at `first`, if any of them convinces."""
        # After a subtotal may come the total of several groups, or of all.
        groups = [self.values[start:first][self.is_data[start:first]] for start in {*starts[-8:], 0}]
        taken = {self.label(row) for row in range(max(0, first - 30), first) if self.is_data[row]} - {""}
        run: list[tuple[float, str]] = []
        for row in range(first, min(first + _END_ROWS, len(self.values))):
            chance, name = min(self._judge(row, first, group) for group in groups)
            at_end = len(self.values) - first <= _END_ROWS and self.label(row)
            if not name or self.label(row) in taken or (run and chance > 0.01 and not at_end):
                break
            run.append((chance, name))
        # Among many rows, one will match by accident. That is no excuse where a summary is to be expected.
        expected = len(starts) > 1 or first + len(run) == len(self.values) or "total" in self.label(first).lower()
        tries = 1 if expected else len(self.values)
        if not run or min(run)[0] * tries >= _CHANCE:
            return False
        for row, (_, name) in enumerate(run, first):
            self.is_data[row] = False
            self.found[int(self.lines[row])] = f"is the {name} of the rows {self.side}"
        return True

    def _judge(self, row: int, first: int, group: Floats) -> tuple[float, str]:
        """The chance that an ordinary row would match the group so well, and the statistic that it matches."""
        label, before = self.label(row), self.label(first - 1)
        extends = set() < set(before.split()) < set(label.split())  # "East Total" under "East"
        set_off = extends or bool(label) != bool(before) or abs(self.lines[first] - self.lines[first - 1]) > 1
        present = np.isfinite(self.values[row]) & np.isfinite(group).any(axis=0)
        cells, group = self.values[row, present], group[:, present]
        if not present.any() or len(group) < (1 if extends else 2 if label else 4):
            return np.inf, ""
        size, total = np.isfinite(group).sum(axis=0), np.nansum(group, axis=0)
        low, high = np.nanmin(group, axis=0), np.nanmax(group, axis=0)
        statistics = [total, total / size]  # in the order of _WORDS
        if label and len(group) > 2:
            deviation = np.sqrt(np.nansum((group - total / size) ** 2, axis=0) / (size - 1))
            statistics += [deviation, low, high, np.nanmedian(group, axis=0), size]
        unit = _last_digit(np.vstack([group[-50:], cells]))
        errors = abs(np.array(statistics) - cells)
        if len(group) > 5 and row == len(self.values) - 1:  # the group may still hold subtotals, which double it
            errors[0] = np.minimum(errors[0], abs(total / 2 - cells))
        hits = errors <= unit / 2 + 1e-9 * abs(cells)
        hits[0] |= errors[0] <= np.minimum(unit * np.sqrt(size), 0.002 * abs(cells))  # the parts were rounded
        named = np.array([bool(re.search(words, label.lower())) for words in _WORDS.values()][: len(hits)])
        best = int((hits.sum(axis=1) + named / 2).argmax())
        fits = hits[best] | (hits[1] if best == 0 else False)  # a row of totals may average its prices
        # 1, 2, 3 and 0, 5, 10, 15 add up too, but they only go on in even steps.
        steady = len(group) > 1 and (np.ptp(np.diff([*group[-3:], cells], axis=0), axis=0) < unit / 2) & (low < high)
        needed = len(cells) if best > 1 and not named[best] else len(cells) / 2
        if fits.sum() < needed or ((fits & steady).any() and not named[best]) or (best and not (label or set_off)):
            return np.inf, ""
        # A cell could as well have been any other multiple of its column's step, within the column's range.
        step = unit * np.gcd.reduce(np.nan_to_num(np.vstack([group[-50:], cells]) / unit).round().astype(int))
        odds = np.fmin(1, (step + 2 * errors[best] * hits[best]) / (np.fmax(high, cells) - np.fmin(low, cells)))
        # Proportional columns have the same odds and count once. An ordinary row can well repeat a maximum.
        chance = float(np.prod(np.unique(odds[fits].round(12))) if best < 3 else 1) * 10.0 ** int((~fits).sum())
        chance *= 0.01 if best == 0 and (hits[0] & (low > 0) & (cells > 1.8 * high)).any() else 1
        return chance * (5e-5 if named[best] else 0.01 if set_off else 1), list(_WORDS)[best]


def _last_digit(values: Floats) -> Floats:
    """For each column, the place of its last written digit, such as 0.01."""
    scale = 10 ** np.ceil(np.log10(np.fmax.reduce(abs(values), initial=1e-200)))
    units = scale * 10.0 ** -np.arange(13)[:, None]
    steps = np.nan_to_num(values[:, None] / units)
    exact = (abs(steps - steps.round()) <= 1e-14 * abs(steps)).all(axis=0) & (units < 2)
    return np.asarray(np.where(exact, units, units[-1]).max(axis=0))
