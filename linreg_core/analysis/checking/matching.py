"""Find the start, the rate and the step numbers with which a loop reproduces a printout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from linreg_core.analysis.checking.loops import Loop
from linreg_core.analysis.checking.printout import OVERFLOW, Printout, spread_over
from linreg_core.numerics.arrays import Array, Indices

# Misfits are counted in tolerances. The true loop scores at most 1, and a fit to rounded numbers a little more.
# A right loop gets the benefit of the doubt.
CLOSE, ALLOWED_IF_WRONG, ALLOWED_IF_RIGHT = 1.3, 1.8, 2.5
EVERY_STEP = np.array([1])
INTERVALS = np.union1d(np.arange(1, 13), np.outer([10, 100, 1000, 10_000], [1.5, 2, 2.5, 3, 5, 7.5, 10]).astype(int))


@dataclass(frozen=True)
class Match:
    loop: Loop
    start: Array
    rate: float
    steps: Indices
    """How many steps lie between the start and each row."""
    misfit: float

    @property
    def interval(self) -> int:
        """The usual number of steps between rows."""
        return int(np.diff(self.steps[:4]).max(initial=1))

    @property
    def reproduces(self) -> bool:
        return self.misfit <= (ALLOWED_IF_WRONG if self.loop.cause else ALLOWED_IF_RIGHT)

    def path(self) -> Array:
        path: Array = self.loop.path(self.start[None], np.array([self.rate]), self.steps[None])[0]
        return path


@dataclass(frozen=True)
class Schedules:
    """Ways to number the rows: row 0 is step `firsts`, row 1 is step `seconds`, and the rest are `intervals` apart."""

    firsts: Indices
    seconds: Indices
    intervals: Indices
    labels: Indices | None
    """If the rows are numbered in print, only `firsts` is left to find."""

    def steps(self, rows: Indices, which: Indices) -> Indices:
        if self.labels is not None:
            return np.asarray(self.firsts[which, None] + self.labels[rows] - self.labels[0])
        later = self.seconds[which, None] + self.intervals[which, None] * (rows - 1)
        return np.where(rows == 0, self.firsts[which, None], later)


def _schedules(printout: Printout, loop: Loop, intervals: Indices) -> Schedules:
    # Without a memory, any row serves as the start, so only the gaps between rows matter.
    hidden_start = loop.has_memory and printout.rows[0].any()
    if printout.steps is not None:
        firsts = np.unique([0, printout.steps[0], printout.steps[0] + 1] if hidden_start else [0])
        return Schedules(firsts, firsts, np.ones_like(firsts), printout.steps)
    ways = []
    for k in intervals.tolist():
        # `i % k == 0` after the update gives steps 1, k + 1…, and the start or step 1 may be printed as well.
        pairs = [(0, k), (0, 1)] + ([(1, k + 1), (k, 2 * k)] if hidden_start else [(0, max(k - 1, 1))])
        pairs += [(0, k + 1)] * (len(printout.rows) == 3)  # a last row one step early, as in 0, 500, 999
        ways += [(*pair, k) for pair in dict.fromkeys(pairs) if len(printout.rows) > 2 or pair[1] - pair[0] == k]
    firsts, seconds, gaps = np.array(ways).T
    return Schedules(firsts, seconds, gaps, None)


def _regular_rows(printout: Printout) -> int:
    """A last row is often printed out of turn, so it takes no part in the fit."""
    return printout.usable - (printout.steps is None and printout.usable == len(printout.rows) > 3)


def _overflows(printout: Printout, paths: Array) -> NDArray[np.bool_]:
    """A loop that was seen growing, but never beyond float32's 10³⁸, may have overflowed there."""
    early = printout.usable > 1 and np.abs(printout.finite).max() < 1e39
    return np.asarray(~(np.abs(paths) < (1e30 if early else OVERFLOW / 2)).all(axis=-1))


def rough_matches(printout: Printout, loop: Loop, lr: float | None, intervals: Indices) -> list[Match]:
    """The most promising schedules, judged on a few rows. Their misfit is a root mean square."""
    schedules, sample = _schedules(printout, loop, intervals), spread_over(_regular_rows(printout), 6)
    rows, tolerance = printout.rows[sample], printout.tolerance[sample]
    # The start is rounded too, and part of each parameter's rounding spreads to the others.
    blur = tolerance + np.sqrt(tolerance[0] * tolerance[0].max())
    steps = schedules.steps(sample, np.arange(len(schedules.firsts)))
    moves = np.abs(rows - rows[0]) / blur
    early = max(3, int(np.argmax(np.append(moves.max(axis=1), np.inf) > 100)) + 1)

    def misses(rates: Array, steps: Indices, count: int) -> Array:
        paths = loop.path(loop.starts(rows, rates, steps), rates, steps[:, :count])
        return np.reshape((paths - rows[:count]) / blur[:count], (len(rates), -1))

    def scores(rates: Array, steps: Indices, count: int) -> Array:
        size = np.sqrt(np.mean(misses(rates, steps, count) ** 2, axis=1))
        return np.where((rates > loop.lowest_rate) & (rates <= loop.highest_rate) & (size < np.inf), size, np.inf)

    if lr is not None:
        guesses = np.outer([2 * lr, lr], np.ones(len(steps)))
    elif len(rows) > 1:
        guesses = np.array(loop.rate_guesses(rows, tolerance, steps))
    else:  # all that is known is an overflow
        guesses = np.full((1, len(steps)), 1.5 * loop.lowest_rate)
    first_look = len(rows) if lr is not None else early
    table = np.full(guesses.shape, np.inf)
    tried = np.nonzero((guesses > loop.lowest_rate) & (guesses <= loop.highest_rate))
    if not len(tried[0]):
        return []
    table[tried] = scores(guesses[tried], steps[tried[1]], first_look)
    which = np.arange(len(steps))
    rates, score = guesses[table.argmin(axis=0), which], table.min(axis=0)

    if lr is None and len(rows) > 1:
        # Newton's method on the rate: on the early rows first, since late ones can mislead it from afar.
        for count, share in ((early, 0.7), (early, 0.3), (len(rows), 0.1), (len(rows), 0.1)):
            keep = score < share * np.sqrt(np.mean(moves[:first_look] ** 2)) + 10
            which, rates, steps, first_look = which[keep], rates[keep], steps[keep], count
            if not len(which):
                return []
            here, nearby = np.split(misses(np.append(rates, rates * (1 + 1e-7)), np.vstack([steps, steps]), count), 2)
            slope = (nearby - here) / 1e-7
            better = rates * (1 - np.clip(np.vecdot(slope, here) / np.vecdot(slope, slope), -0.5, 0.5))
            before, after = np.sqrt(np.mean(here**2, axis=1)), scores(better, steps, count)
            rates, score = np.where(after < before, better, rates), np.fmin(before, after)

    starts = loop.starts(rows, rates, steps)
    if printout.usable < len(printout.rows):
        lost = schedules.steps(np.array([printout.usable]), which)
        score = np.where(_overflows(printout, loop.path(starts, rates, lost))[:, 0], score, np.inf)
    if not score.min() < 0.2 * np.sqrt(np.mean(moves**2)) + 10:
        return []
    tied = np.flatnonzero(score <= _as_good_as(score.min())).tolist()
    tied.sort(key=lambda index: _oddness(int(schedules.intervals[which[index]])))
    chosen = list(dict.fromkeys([*tied[:2], int(score.argmin())]))
    numbers = schedules.steps(np.arange(len(printout.rows)), which[chosen])
    return [
        Match(loop, starts[i], float(rates[i]), row, float(score[i])) for i, row in zip(chosen, numbers, strict=True)
    ]


_misfit = attrgetter("misfit")


def _as_good_as(score: float) -> float:
    return 1.3 * score + 0.2


def _oddness(interval: int) -> tuple[bool, int, bool, int]:
    """People print every step, or else every 10th or 500th sooner than every 7th or 137th."""
    digits = str(interval).rstrip("0")
    return interval > 1, len(digits), digits not in "125", interval


def polished(printout: Printout, match: Match, free_rate: bool) -> Match:
    """Fit the start, and perhaps the rate, by Gauss-Newton. The misfit is then that of the worst number of all."""
    match = _fitted(printout, match, free_rate, spread_over(_regular_rows(printout), 60))
    if not match.reproduces:
        return match
    match = _on_all_rows(printout, match)
    if CLOSE < match.misfit < np.inf:  # now that the last row has its number, it can take part
        again = _fitted(printout, match, free_rate, spread_over(printout.usable, 300))
        match = min(match, _on_all_rows(printout, again) if again.reproduces else match, key=_misfit)
    return match


def _fitted(printout: Printout, match: Match, free_rate: bool, sample: Indices) -> Match:
    loop, size = match.loop, len(match.start)
    rows, tolerance = printout.rows[sample], printout.tolerance[sample]
    nudges = np.diag(np.append(tolerance[0], 1e-8 * match.rate))[: size + free_rate]
    nudges = np.vstack([np.zeros(size + 1), nudges])
    unknowns, steps = np.append(match.start, match.rate), np.tile(match.steps[sample], (len(nudges), 1))
    best, last = replace(match, misfit=np.inf), np.inf
    for _ in range(8):
        tries = unknowns + nudges
        misses = ((loop.path(tries[:, :size], tries[:, size], steps) - rows) / tolerance).reshape(len(tries), -1)
        if not np.abs(misses).max() < 1e100:
            break
        worst, total = float(np.abs(misses[0]).max()), float(misses[0] @ misses[0])
        if worst < best.misfit and loop.lowest_rate < unknowns[size] <= loop.highest_rate:
            best = replace(match, start=unknowns[:size], rate=float(unknowns[size]), misfit=worst)
        if total > 0.9 * last or worst < 0.01:
            break
        slopes, last = (misses[1:] - misses[0]).T, total
        lengths = np.linalg.norm(slopes, axis=0) + 1e-300
        unknowns = unknowns - np.linalg.lstsq(slopes / lengths, misses[0])[0] / lengths @ nudges[1:]
    return best


def _on_all_rows(printout: Printout, match: Match) -> Match:
    if _regular_rows(printout) < printout.usable and match.interval > 1:
        ends = match.steps[-2] + np.arange(match.interval, 0, -1)
        misses = (np.abs(replace(match, steps=ends).path() - printout.rows[-1]) / printout.tolerance[-1]).max(axis=1)
        if not misses[0] <= ALLOWED_IF_WRONG:
            match = replace(match, steps=np.append(match.steps[:-1], ends[np.nan_to_num(misses, nan=np.inf).argmin()]))
    path, usable = match.path(), printout.usable
    worst = float((np.abs(path[:usable] - printout.finite) / printout.tolerance).max())
    ends_alike = (
        _overflows(printout, path[usable:][:1]).all() and _overflows(printout, printout.rows[usable:][-1:]).all()
    )
    return replace(match, misfit=worst if worst < np.inf and ends_alike else np.inf)


def _likely_intervals(printout: Printout, loop: Loop, lr: float | None) -> Indices:
    """The usual ones, and those that the rows point to. A right loop is searched for more thoroughly."""
    # Above half the limit a loop zig-zags, and then an odd interval looks nothing like its even neighbours.
    intervals = [INTERVALS, INTERVALS + 1, np.arange(1, 50)] if loop.cause in (None, "rate") else [INTERVALS]
    sample = spread_over(_regular_rows(printout), 6)
    for rate in (lr, 2 * lr) if lr and not loop.has_memory else ():
        for row, elapsed in loop.elapsed_guesses(printout.rows[sample], printout.tolerance[sample], rate):
            if 1 <= elapsed < 1e9 and row:
                gaps = np.array([[sample[row]], [max(sample[row] - 1, 1)]])  # the first gap may be a single step
                intervals.append((np.round(elapsed / gaps).astype(np.intp) + np.arange(-1, 3)).ravel())
    return np.unique(np.concatenate(intervals).clip(1))


def _between_intervals(printout: Printout, match: Match, lr: float | None) -> list[Match]:
    """Close in on an interval that is not among the usual ones."""
    found, width = [match], 0.4 * match.interval
    while width >= 1 and found:
        best = min(found, key=_misfit).interval
        around = np.linspace(best - width, best + width, 17).round().astype(np.intp)
        found, width = rough_matches(printout, match.loop, lr, np.union1d(around, around + 1)), width / 8
    return found


def _first_that_reproduces(printout: Printout, rough: list[Match], lr: float | None) -> Match | None:
    good_enough = _as_good_as(min((match.misfit for match in rough), default=0))
    rough = sorted(rough, key=lambda m: (max(m.misfit, good_enough), _oddness(m.interval)))
    fair = None
    for match in rough[:6]:
        match = polished(printout, match, lr is None)
        if match.misfit <= CLOSE:
            return match
        fair = fair or (match if match.reproduces else None)
    return fair


def _every_step(printout: Printout, loops: Sequence[Loop], lr: float | None) -> Match | None:
    rough = [match for loop in loops for match in rough_matches(printout, loop, lr, EVERY_STEP)]
    return _first_that_reproduces(printout, rough, lr)


def _every_kth_step(printout: Printout, loops: Sequence[Loop], lr: float | None) -> Match | None:
    by_loop = [rough_matches(printout, loop, lr, _likely_intervals(printout, loop, lr)) for loop in loops]
    match = _first_that_reproduces(printout, [match for found in by_loop for match in found], lr)
    nearest = sorted((min(found, key=_misfit) for found in by_loop if found), key=_misfit)
    for near in nearest[: 1 if loops[0].cause else 3]:
        if not match and near.interval >= 12:
            match = _first_that_reproduces(printout, _between_intervals(printout, near, lr), lr)
    # Where a right loop fits the sampled rows at many intervals, only the other rows can choose among them.
    for near in nearest[:2] if not loops[0].cause else ():
        for interval in sorted(INTERVALS[1:].tolist(), key=_oddness) if near.misfit < ALLOWED_IF_RIGHT else ():
            if not match:
                match = _first_that_reproduces(
                    printout, rough_matches(printout, near.loop, lr, np.array([interval])), lr
                )
    return match


def find_match(printout: Printout, loops: Sequence[Loop], lr: float | None, thinned: bool = True) -> Match | None:
    """The plainest way for one of the loops to reproduce the printout. `thinned` allows for every k-th step."""
    fair = None
    for search in (_every_step, _every_kth_step) if thinned and printout.steps is None else (_every_step,):
        for cause in dict.fromkeys(loop.cause for loop in loops):
            match = search(printout, [loop for loop in loops if loop.cause == cause], lr)
            if match and match.misfit <= CLOSE:
                return match
            fair = fair or match
    return fair
