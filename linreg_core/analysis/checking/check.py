"""Check someone's own descent. A right loop is tried first, and a slip is named only if it reproduces the path."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.analysis.checking import messages
from linreg_core.analysis.checking.conventions import Convention, conventions
from linreg_core.analysis.checking.integers import integer_match
from linreg_core.analysis.checking.loops import Cause, right_loop, stable_loop, unstable_loop, wrong_loops
from linreg_core.analysis.checking.matching import ALLOWED_IF_RIGHT, CLOSE, Match, find_match, polished, rough_matches
from linreg_core.analysis.checking.printout import SINGLE_NOISE, Printout, as_printout
from linreg_core.closed_form import least_squares
from linreg_core.data.checks import as_data, require_number
from linreg_core.losses import FACTORS
from linreg_core.numerics.arrays import Array, Indices
from linreg_core.scaling import ScalingName


@dataclass(frozen=True)
class DescentCheck:
    cause: Cause | None
    """None if the loop is right."""
    first_wrong_step: int | None
    message: str
    lr: float | None
    """Given or inferred. None only for a single row, if none was given."""
    loss: str
    scaling: ScalingName
    steps: Indices
    """The step number of each row."""
    path: Array
    """Their rows in the data's own units, intercept first."""
    expected: Array
    """The right loop's rows, likewise. For a single row, the optimum."""


def check_descent(
    X: ArrayLike,
    y: ArrayLike,
    path: ArrayLike,
    *,
    lr: float | None = None,
    steps: ArrayLike | None = None,
    intercept_first: bool | None = None,
) -> DescentCheck:
    """Check the parameters that a loop printed, a row per step, against plain descent on squared error.

    Whatever is not given is inferred: the rate, the step numbers, the intercept's place and the scaling.
    """
    features, target = as_data(X, y)
    if lr is not None:
        require_number(lr, "lr (the learning rate)", positive=True)
    if intercept_first not in (None, True, False):
        raise ValueError(f"intercept_first must be True, False or None, not {intercept_first!r}.")
    printout = as_printout(path, steps, features.shape[1])
    ways = conventions(least_squares(features, target), printout.rows.shape[1], intercept_first)
    with np.errstate(all="ignore"):  # wrong guesses overflow, and so may the path itself
        if not all(np.isfinite(way.hessian).all() and np.isfinite(way.mse.minimum) for way in ways):
            raise ValueError("The values of X or y are too large for descent. Give them in other units.")
        if not printout.usable:
            return _from_overflow(printout, ways, lr)
        if len(printout.rows) == 1:
            return _place(printout, ways, lr)
        return _diagnose(printout, ways, lr)


def _diagnose(printout: Printout, ways: list[Convention], lr: float | None) -> DescentCheck:
    if printout.is_still:
        return _diagnose_still(printout, ways, lr)
    if printout.usable == 1:  # almost any slip can overflow, so only a rate past the limit is named
        match = find_match(printout, [unstable_loop(way) for way in ways], lr)
        match = match or _blamed(_nearest_first_step(printout, ways, lr), "unknown")
        return _report(printout, match, lr, messages.OVERFLOWED, "None of your rows shows why.")
    stable = [stable_loop(way) for way in ways]
    match = find_match(printout, stable, lr)
    if not match and printout.is_whole:
        cut, printout = integer_match(printout, ways, lr), replace(printout, whole_decimals=0)
        # A right loop printed without decimals can agree with an integer one by chance, but not for long.
        convincing = cut and np.count_nonzero(np.diff(printout.finite, axis=0)) >= 8
        match = None if convincing else find_match(printout, stable, lr)
        if cut and not (match and match.misfit <= CLOSE):
            return _report(replace(printout, whole_decimals=2), cut, lr)
    if not match:
        match = find_match(printout, [loop for way in ways for loop in wrong_loops(way, printout.finite, bool(lr))], lr)
    if not match and (printout.noise == SINGLE_NOISE or printout.digits[1].max() <= 9):
        # So few digits may come from float32, whose rounding adds up over a long run.
        printout = replace(printout, noise=5 * SINGLE_NOISE)
        match = find_match(printout, stable + [unstable_loop(way) for way in ways], lr)
    if not match:
        return _unknown(printout, ways, lr)
    if lr is None and printout.steps is None:
        match = _with_a_round_rate(printout, match)
    return _report(printout, _from_zero(printout, match, lr), lr, _doubt(printout, match, lr))


def _with_a_round_rate(printout: Printout, match: Match) -> Match:
    """A few long steps can pass through the same rows as many short ones. People choose round numbers for both."""
    digits, loops = 1 + (printout.digits[1].min() > 7), [match.loop]
    if match.loop.cause not in (None, "rate", "sign", "frozen_intercept") or _rounded(printout, match, 2):
        return match
    if match.loop.cause == "sign":  # rows an even number of steps apart hide the zig-zag of too high a rate
        loops.append(unstable_loop(match.loop.convention))
    for interval in (10, 100, 1000, 50, 5, 20, 500, 200, 25, 2):
        for loop in loops:
            for rough in rough_matches(printout, loop, None, np.array([interval]))[:1]:
                if found := _rounded(printout, rough, digits):
                    return found[2]
    return match


def _rounded(printout: Printout, match: Match, most_digits: int) -> tuple[str, float, Match] | None:
    """The roundest lr near the match's rate that still reproduces the path, with its loss."""
    for digits in range(1, most_digits + 1):
        options = [(loss, float(f"{match.rate / (2 * FACTORS[loss]):.{digits}g}")) for loss in ("mse", "half_mse")]
        # 0.01 on half the MSE is likelier than 0.005 on the MSE.
        for loss, lr in options[:: -1 if digits == 1 and f"{options[1][1]:e}"[0] in "13" else 1]:
            tried = replace(match, rate=2 * FACTORS[loss] * lr)
            if match.loop.cause == "integer":  # its rate was chosen from a list
                tried = replace(tried, misfit=0.0 if np.isclose(tried.rate, match.rate, atol=0) else np.inf)
            else:
                tried = polished(printout, tried, False)
            if tried.misfit <= CLOSE:
                return loss, lr, tried
    return None


def _doubt(printout: Printout, match: Match, lr: float | None) -> str:
    """Another reading of the same numbers, which the student can rule out and the check cannot."""
    way, cause, labelled = match.loop.convention, match.loop.cause, printout.steps is not None
    if lr is None and cause in (None, "rate"):
        or_sum = messages.OR_SUM.format(rows=way.rows)
        return or_sum if labelled or match.interval == 1 else f"{messages.ESTIMATED} {or_sum}"
    if lr is None and cause == "sign" and not labelled and find_match(printout, [unstable_loop(way)], None):
        return messages.RATE_FITS_TOO
    if cause is None and match.interval > 1 and not labelled:
        summed = find_match(printout, [replace(right_loop(way), cause="sum", gain=way.rows)], lr, thinned=False)
        return messages.SUM_FITS_TOO.format(rows=way.rows) if summed else ""
    return ""


def _from_zero(printout: Printout, match: Match, lr: float | None) -> Match:
    """Most loops begin at zero, and many print only after a step. Then the first row is not step 0."""
    if match.steps[0] or not printout.rows[0].any():
        return match
    label = None if printout.steps is None else int(printout.steps[0])
    for first in (1, match.interval) if label is None else (label or 1, label + 1):
        longer = replace(match, start=0 * match.start, steps=np.append(0, first + match.steps))
        longer = polished(printout.after_zeros(), longer, lr is None)
        if longer.reproduces:
            return replace(longer, steps=longer.steps[1:])
    return match


def _rate_as_written(printout: Printout, match: Match, lr: float | None) -> tuple[str, float]:
    """The loss and the lr. An inferred rate fits both losses, so it is the roundest that reproduces the path."""
    if lr is not None:
        return ("mse" if match.rate > 1.5 * lr else "half_mse"), float(lr)
    found = _rounded(printout, match, 3) if match.reproduces else None
    return found[:2] if found else ("mse", match.rate / 2)


def _report(printout: Printout, match: Match, lr: float | None, note: str = "", hint: str = "") -> DescentCheck:
    way, cause, rows = match.loop.convention, match.loop.cause, printout.rows
    loss, rate = _rate_as_written(printout, match, lr)
    expected = replace(match, loop=right_loop(way)).path()
    steps = match.steps if printout.steps is None or match.steps[0] else printout.steps
    if cause is None:
        wrong, verdict = None, "Your loop is right: every row is where gradient descent puts it."
    elif cause == "rate":
        rises = ~(way.mse(rows) <= np.append(way.mse(match.start), way.mse(rows[:-1])) * (1 + 1e-9))
        rises[0] &= bool(match.steps[0])
        wrong = int(rises.argmax()) if rises.any() else len(rows) - 1
        limit = way.curvature.stability_limit / (2 * FACTORS[loss])
        verdict = messages.too_fast(steps[wrong], rows[wrong], way.nearest_optimum(match.start), rate, limit)
    else:
        wrong = _first_wrong_row(printout, expected)
        verdict = messages.comparison(steps[wrong], expected[wrong], rows[wrong])
        verdict += " " + (hint or messages.HINTS[cause].format(rows=way.rows))
    message = f"{verdict} {messages.reading(way, steps, loss, rate, lr is None)} {note}".strip()
    step = None if wrong is None else int(steps[wrong])
    return DescentCheck(
        cause, step, message, rate, loss, way.scaling, steps, _original(rows, way), _original(expected, way)
    )


def _original(rows: Array, way: Convention) -> Array:
    """A matrix product would let one infinite parameter spoil the others, as 0 × ∞ is NaN."""
    original = np.zeros((len(rows), way.to_original.shape[1]))
    for column, shares in zip(rows.T, way.to_original, strict=True):
        original[:, shares != 0] += np.outer(column, shares[shares != 0])
    return original


def _first_wrong_row(printout: Printout, expected: Array) -> int:
    misses = np.full(len(expected), np.inf)
    misses[: printout.usable] = (np.abs(expected[: printout.usable] - printout.finite) / printout.tolerance).max(axis=1)
    return int(np.argmax(~(misses < min(ALLOWED_IF_RIGHT, np.fmax.reduce(misses)))))


def _blamed(match: Match, cause: Cause) -> Match:
    """The right loop that a path is compared with, where no slip was fitted to it."""
    return replace(match, loop=replace(right_loop(match.loop.convention), cause=cause), misfit=np.inf)


def _row_numbers(printout: Printout, interval: int = 1) -> Indices:
    return interval * np.arange(len(printout.rows)) if printout.steps is None else printout.steps - printout.steps[0]


def _unknown(printout: Printout, ways: list[Convention], lr: float | None) -> DescentCheck:
    """Compare with the right loop that follows the path furthest."""
    loops = [right_loop(way) for way in ways]
    if lr is not None and (other := find_match(printout, loops, None, thinned=False)):
        match = _blamed(replace(_from_zero(printout, other, None), rate=2 * lr), "unknown")
        return _report(printout, match, lr, hint=messages.other_rate(lr, other.rate / (2 * lr)))
    begun = printout.usable > 3 and find_match(printout.first(3), loops, lr)
    if begun:
        steps = _row_numbers(printout, begun.interval)
        if printout.steps is None:
            steps[1:] += begun.steps[1] - steps[1]
        match, right, wrong = begun, 3, printout.usable + 1
        while wrong - right > 1:  # bisect for the longest beginning that is right
            count = (right + wrong) // 2
            part = replace(printout.first(count), steps=steps[:count])
            longer = polished(part, replace(match, steps=steps[:count]), lr is None)
            match, right, wrong = (longer, count, wrong) if longer.reproduces else (match, right, count)
        return _report(printout, _blamed(replace(match, steps=steps), "unknown"), lr)
    return _report(printout, _blamed(_nearest_first_step(printout, ways, lr), "unknown"), lr)


def _nearest_first_step(printout: Printout, ways: list[Convention], lr: float | None) -> Match:
    rows, steps, tries = printout.finite[:2], _row_numbers(printout), []
    for way in ways:
        loop, limit = right_loop(way), way.curvature.stability_limit
        rates = [2 * lr, lr] if lr else [limit / 20]
        if not lr and len(rows) > 1:
            rates += [guess[0] for guess in loop.rate_guesses(rows, printout.tolerance[:2], steps[None, :2])]
        for rate in (rate for rate in rates if 0 < rate < np.inf):
            match = Match(loop, rows[0], float(rate), steps[:2], np.inf)
            miss = np.abs(match.path()[-1] - rows[-1]).max() / printout.tolerance[:2].max()
            tries.append(replace(match, steps=steps, misfit=max(float(np.nan_to_num(miss, nan=np.inf)), 1.0)))
    return min(tries, key=lambda match: match.misfit)


def _diagnose_still(printout: Printout, ways: list[Convention], lr: float | None) -> DescentCheck:
    """Rows that never change. A right loop gives those too, once it has arrived or where it only creeps."""
    for way in ways:
        for rate in (lr or 0.0, way.curvature.stability_limit / 8):
            still = Match(stable_loop(way), printout.rows[0], rate, _row_numbers(printout), np.inf)
            if (still := polished(printout, still, False)).reproduces:
                return _report(printout, replace(still, misfit=np.inf), lr, messages.STILL)
    if match := integer_match(printout, ways, lr):
        return _report(printout, match, lr)
    if not printout.rows.any():  # no loop that moves at all would end where it began
        return _report(printout, _blamed(_nearest_first_step(printout, ways, lr), "unknown"), lr, hint=messages.STILL)

    # The row is where the loop ended, which may tell its conventions and its rate.
    numbers, ends = (
        _row_numbers(printout) if printout.steps is None else printout.steps,
        printout.first(1).after_zeros(),
    )
    for steps in (numbers + 1, numbers):
        whole_run = replace(ends, steps=np.array([0, steps[-1]]))
        if match := find_match(whole_run, [right_loop(way) for way in ways], lr):
            return _report(printout, _blamed(replace(match, steps=steps), "aliased"), lr)
    way = _likeliest(printout.rows[0], ways)
    rate = 2 * lr if lr else way.curvature.stability_limit / 20
    return _report(printout, _blamed(Match(right_loop(way), 0 * printout.rows[0], rate, numbers, 0), "aliased"), lr)


def _from_overflow(printout: Printout, ways: list[Convention], lr: float | None) -> DescentCheck:
    """Even the first row has overflowed, so the usual start of zeros is assumed."""
    longer, labels = printout.after_zeros(), printout.steps
    if labels is not None:
        longer = replace(longer, steps=np.append(0, labels + (labels[0] == 0)))
    check = _diagnose(longer, ways, lr)
    return replace(check, steps=check.steps[1:], path=check.path[1:], expected=check.expected[1:])


def _likeliest(row: Array, ways: list[Convention]) -> Convention:
    """The one in which the row fits best. Scaled features must fit clearly better, or chance could pick them."""

    def distance(way: Convention) -> float:
        excess = float(way.mse.excess(row) - way.mse.excess(way.nearest_optimum(row)))
        return excess * (1 if way.scaling == "raw" else 10)

    return min(ways, key=distance)


def _place(printout: Printout, ways: list[Convention], lr: float | None) -> DescentCheck:
    """Final parameters alone: how far are they from the best?"""
    row = printout.rows[0]
    # Each number shows its own precision, since one row does not reveal a shared format.
    alone = [replace(printout, rows=value[None, None]) for value in row]
    tolerance = np.maximum([value.tolerance[0, 0] for value in alone], printout.tolerance[0])
    tolerance = np.where(row == 0, printout.tolerance[0], tolerance) + 1e-9 * np.abs(row).max()
    arrived = [way for way in ways if _is_optimum(row, tolerance, way)]
    way = arrived[0] if arrived else _likeliest(row, ways)
    optimum = way.nearest_optimum(row)
    excess = max(float(way.mse.excess(row) - way.mse.excess(optimum)), 0.0)
    message = messages.final(row, optimum, float(way.mse(row)), excess, way, bool(arrived))
    steps = np.zeros(1, np.intp) if printout.steps is None else printout.steps
    paths = _original(row[None], way), _original(optimum[None], way)
    return DescentCheck(None if arrived else "unknown", None, message, lr, "mse", way.scaling, steps, *paths)


def _is_optimum(row: Array, tolerance: Array, way: Convention) -> bool:
    return bool((np.abs(way.nearest_optimum(row) - row) <= 1.01 * tolerance).all())
