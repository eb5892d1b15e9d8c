"""Loops on an array of integers, which cut off every fraction. They have no formula, so they are run."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from linreg_core.analysis.checking.conventions import Convention
from linreg_core.analysis.checking.loops import right_loop
from linreg_core.analysis.checking.matching import INTERVALS, Match
from linreg_core.analysis.checking.printout import Printout
from linreg_core.numerics.arrays import Array, Indices

MOST_STEPS_RUN = 400
LARGEST_EXACT = 1e9  # beyond this, rounding in the gradient can decide which whole number comes out
USUAL_RATES = np.outer(10.0 ** np.arange(-9, 1), [1, 2, 3, 4, 5, 6]).ravel()
TWO_DIGIT_RATES = np.outer(10.0 ** np.arange(-11, 1), np.append(np.arange(10, 100), np.arange(102, 200, 2))).ravel()

Cut = Callable[[Array, Array], Array]
# Either the new parameter or the change is stored as an integer.
CUTS: tuple[Cut, ...] = (lambda theta, change: np.trunc(theta - change), lambda theta, change: theta - np.trunc(change))


def integer_match(printout: Printout, conventions: Sequence[Convention], lr: float | None) -> Match | None:
    rows = printout.rows[: np.append((np.abs(printout.finite) < LARGEST_EXACT).all(axis=1), False).argmin()]
    if not printout.is_whole or len(rows) < 2:
        return None
    labelled = None if printout.steps is None else printout.steps - printout.steps[0]
    schedules = (
        [k * np.arange(len(printout.rows)) for k in INTERVALS[INTERVALS <= 1000]] if labelled is None else [labelled]
    )
    for check in (_rate_step_by_step, _rate_by_running):
        for convention in conventions:
            for cut in CUTS:
                rates = np.array([2 * lr, lr]) if lr else _likely_rates(rows, convention)
                if found := check(rows, convention, cut, rates, schedules):
                    return Match(replace(right_loop(convention), cause="integer"), rows[0], *found, 0.0)
    return None


def _likely_rates(rows: Array, convention: Convention) -> Array:
    """The usual ones, and one from each range of rates within which the early moves are cut alike."""
    gradients, moves = rows[:-1] @ convention.hessian - convention.pull, rows[:-1] - rows[1:]
    firm = np.abs(gradients[:40]).argmax()
    near = (moves.flat[firm] + np.array([-1, 1])) / gradients.flat[firm]
    edges = ((moves[:40, :, None] + [-1, 0, 1]) / gradients[:40, :, None]).ravel()
    edges = np.unique(edges[(edges >= near.min()) & (edges <= near.max())].clip(0))
    usual = USUAL_RATES[convention.curvature.stability_limit > USUAL_RATES][:-19:-1]
    rates = np.append(usual, (edges[1:] + edges[:-1]) / 2)
    return rates[rates < np.inf]


def _rate_step_by_step(
    rows: Array, convention: Convention, cut: Cut, rates: Array, schedules: list[Indices]
) -> tuple[float, Indices] | None:
    """With every step printed, each row must follow from the one before."""
    if (np.diff(schedules[0]) > 1).any():
        return None
    pairs = np.unique(np.hstack([rows[:-1], rows[1:]]), axis=0)
    before, after = np.split(pairs, 2, axis=1)
    changes = rates[:, None, None] * (before @ convention.hessian - convention.pull)
    # Tidy data can land exactly on a whole number, and then rounding decides.
    fits = ((cut(before, changes * (1 + 1e-12)) == after) | (cut(before, changes * (1 - 1e-12)) == after)).all((1, 2))
    return (float(rates[fits.argmax()]), schedules[0]) if fits.any() else None


def _rate_by_running(
    rows: Array, convention: Convention, cut: Cut, rates: Array, schedules: list[Indices]
) -> tuple[float, Indices] | None:
    if len(rates) > 2:  # a rate can only be guessed at from rows that are several steps apart
        shares = TWO_DIGIT_RATES / convention.curvature.stability_limit
        rates = np.append(rates[:18], TWO_DIGIT_RATES[(shares > 0.005) & (shares < 1)])
    paths, stuck = [np.tile(rows[0], (len(rates), 1))], False
    while not stuck and len(paths) <= min(MOST_STEPS_RUN, schedules[-1][-1]):
        theta = cut(paths[-1], rates[:, None] * (paths[-1] @ convention.hessian - convention.pull))
        stuck = len(paths) > 1 and np.array_equal(theta, paths[-2])
        paths.append(theta)
    table = np.array(paths)
    for steps in schedules:
        for shifted in (steps, np.maximum(steps - steps[1] + 1, 0))[: 1 + (len(schedules) > 1)]:
            at = shifted[: len(rows)]
            if stuck or at[-1] < len(table):  # a stuck loop repeats its last two rows for ever
                at = np.where(at < len(table), at, len(table) - 2 + (at - len(table)) % 2)
                likely = np.flatnonzero((table[at[-1]] == rows[-1]).all(axis=1))
                fits = likely[(table[:, likely][at] == rows[:, None]).all(axis=(0, 2))]
                if len(fits):
                    return float(rates[fits[0]]), shifted
    return None
