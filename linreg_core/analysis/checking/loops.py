"""The loops that students write, right and wrong. Each gives θ after any number of steps, without taking them.

The methods try many guesses at once: `rates` has one value per guess, `steps` has a row per guess, and a
path has the shape (guesses, steps, parameters).
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from linreg_core.analysis.checking.conventions import Convention
from linreg_core.numerics.arrays import Array, Indices

Cause = Literal[
    "sign", "sum", "sequential", "stale", "accumulated", "frozen_intercept", "broadcast", "integer", "aliased",
    "rate", "unknown",
]  # fmt: skip


@dataclass(frozen=True)
class Loop:
    """θ ← θ − gain × rate × (hessian·θ − pull), which treats each of the Hessian's directions by itself."""

    cause: Cause | None
    convention: Convention
    hessian: Array
    pull: Array
    curves: Array
    directions: Array
    gain: float = 1.0
    kept: float = 0.0
    """The share of the last gradient that is still in this one."""
    lowest_rate: float = 0.0
    highest_rate: float = np.inf

    @property
    def has_memory(self) -> bool:
        """Whether a step depends on more than the row before it."""
        return bool(self.kept)

    def _travel(self, rates: Array, steps: Indices) -> Array:
        """How far the loop has moved along each direction, per unit of the first gradient."""
        rate, t = self.gain * rates[:, None, None], steps[:, :, None]
        shrink = rate * self.curves
        if not self.kept:
            return rate * _geometric_sum(shrink, t)
        # With a memory, the steps follow a second-order recurrence, which has two roots.
        middle = (1 + self.kept - np.maximum(shrink, 1e-13)) / 2
        gap = np.emath.sqrt(middle**2 - self.kept) + 1e-9 * (middle**2 == self.kept)
        up, down = (root * (root**t - 1) / (root - 1) for root in (middle + gap, middle - gap))
        travel: Array = rate * np.real((up - down) / (2 * gap))
        return travel

    def path(self, starts: Array, rates: Array, steps: Indices) -> Array:
        gradients = (starts @ self.hessian.T - self.pull) @ self.directions.T
        path: Array = starts[:, None] - (self._travel(rates, steps) * gradients[:, None]) @ self.directions
        return path

    def starts(self, rows: Array, rates: Array, steps: Indices) -> Array:
        """Where the loop began, if these were its rows."""
        if not steps[:, 0].any():
            return np.broadcast_to(rows[0], (len(rates), rows.shape[1]))
        travel = self._travel(rates, steps[:, :2])
        left = 1 - travel * self.curves  # the share of the start that remains
        seen = rows[:2] @ self.directions.T - travel * (self.directions @ self.pull)
        starts: Array = (np.sum(left * seen, axis=1) / np.sum(left**2, axis=1)) @ self.directions
        return np.where(steps[:, :1] == 0, rows[0], starts)

    def rate_guesses(self, rows: Array, tolerance: Array, steps: Indices) -> list[Array]:
        """Rates worth trying, each with a value per row of `steps`."""
        moved = int(
            np.argmax(np.abs(rows - rows[0]).max(axis=1) >= min(np.abs(rows - rows[0]).max(), 20 * tolerance[0].max()))
        )
        gradient, elapsed = self.hessian @ rows[0] - self.pull, steps - steps[:, :1]
        as_if_straight = (rows[0] - rows[moved]) @ gradient / (gradient @ gradient)
        pushes = steps * (steps + 1) / 2 if self.kept == 1 else steps
        guesses = [as_if_straight / (pushes[:, moved] - pushes[:, 0])]

        along, sizes, noise = self._gradients(rows, tolerance)
        if self.kept == 1 and len(rows) > 2:
            clarity, gaps = (sizes[:5] / noise[:5]).min(axis=0) * self._curved, steps[:, 2] - steps[:, 1]
            for mode in {int(clarity.argmax()), int(np.argmax(clarity * self.curves))}:
                guesses += [shrink / self.curves[mode] for shrink in _swings(along[:5, mode], gaps)]
        else:
            for row, curve, change in self._clearest_changes(rows, tolerance):
                factor = change ** (1 / elapsed[:, row])
                guesses += [(1 + self.kept - z - self.kept / z) / curve for z in (factor, -factor)]
        return [guess / self.gain for guess in guesses]

    def elapsed_guesses(self, rows: Array, tolerance: Array, rate: float) -> list[tuple[int, float]]:
        """At a known rate: some rows, each with about how many steps lie between the first row and it."""
        changes = self._clearest_changes(rows, tolerance)
        return [(row, np.log(change) / np.log(abs(1 - self.gain * rate * curve))) for row, curve, change in changes]

    @property
    def _curved(self) -> Array:
        return np.where(self.curves > 1e-14 * self.curves.max(), 1.0, 0.0)

    def _gradients(self, rows: Array, tolerance: Array) -> tuple[Array, Array, Array]:
        """At each row and along each direction: the gradient, its size, and how far rounding may have moved it."""
        along = (rows @ self.hessian.T - self.pull) @ self.directions.T
        noise = tolerance @ np.abs(self.directions @ self.hessian).T + 1e-300
        return along, np.maximum(np.abs(along), noise / 10), noise

    def _clearest_changes(self, rows: Array, tolerance: Array) -> list[tuple[int, float, float]]:
        """A gradient changes by one factor per step. Where that shows best: the row, the curvature, the change."""
        _, sizes, noise = self._gradients(rows, tolerance)
        clarity = np.abs(np.log(sizes / sizes[0])) / (noise / sizes + noise[0] / sizes[0]) * self._curved
        places = {divmod(int(clarity[:count].argmax()), len(self.curves)) for count in (3, len(rows))}
        return [(row, self.curves[mode], sizes[row, mode] / sizes[0, mode]) for row, mode in sorted(places)]


def _geometric_sum(shrink: Array, t: Indices) -> Array:
    """1 + z + … + z^(t − 1) for z = 1 − shrink, with its digits kept where z is close to 1."""
    logarithm = np.maximum(np.log1p(np.where(shrink < 1, -shrink, shrink - 2)), -1e3)
    change = np.expm1(t * logarithm)
    change = np.where((shrink > 1) & (t % 2 == 1), -2 - change, change)
    return np.where(shrink == 0, t, -change / shrink)


def _swings(values: Array, gaps: Indices) -> list[Array]:
    """A swing by ω per step has v₋ + v₊ = 2cos(kω)·v. Rows k steps apart can hide whole turns."""
    values = values[1:] if len(values) > 3 else values  # the first gap may be shorter than the rest
    cosine = (values[:-2] + values[2:]) @ values[1:-1] / (2 * values[1:-1] @ values[1:-1])
    angle = np.arccos(complex(cosine))
    return [np.real(2 - 2 * np.cos((angle + 2 * np.pi * turns) / gaps)) for turns in range(-3, 4)]


class StaleLoop(Loop):
    """Every step uses the first gradient."""

    has_memory = True

    def _travel(self, rates: Array, steps: Indices) -> Array:
        return rates[:, None, None] * steps[:, :, None]

    def rate_guesses(self, rows: Array, tolerance: Array, steps: Indices) -> list[Array]:
        strides = (rows[0] - rows[-1]) / (steps[:, -1:] - steps[:, :1])
        gradients = (rows[0] + steps[:, :1] * strides) @ self.hessian - self.pull
        return [np.vecdot(strides, gradients) / np.vecdot(gradients, gradients)]


@dataclass(frozen=True)
class SequentialLoop(Loop):
    """Each parameter's gradient already sees the new values of those that were updated before it."""

    turns: tuple[int, ...] = ()

    @cached_property
    def _earlier(self) -> Array:
        return self.hessian * np.greater.outer(self.turns, self.turns)

    def path(self, starts: Array, rates: Array, steps: Indices) -> Array:
        # One step is a matrix on (θ − start, 1), and k steps are its k-th power, found by squaring.
        size, rate = len(self.pull), np.nan_to_num(rates[:, None, None], posinf=0)
        moves = np.empty((len(rates), size, size + 1))
        moves[..., :size], moves[..., size] = self.hessian, starts @ self.hessian - self.pull
        moves *= rate
        for j in np.argsort(self.turns)[1:]:
            moves[:, j] -= rate[:, 0] * (self._earlier[j] @ moves)
        power = np.tile(np.eye(size + 1), (len(rates), 1, 1))
        power[..., :size] -= moves.mT
        state = np.zeros((*steps.shape, size + 1))
        state[..., size] = 1
        for bit in range(int(steps.max()).bit_length()):
            state = np.where(steps[..., None] >> bit & 1, state @ power, state)
            power = power @ power
        path: Array = starts[:, None] + state[..., :size]
        return path


def right_loop(convention: Convention) -> Loop:
    """At any rate."""
    shape = convention.curvature
    return Loop(None, convention, convention.hessian, convention.pull, shape.eigenvalues, shape.directions)


def stable_loop(convention: Convention) -> Loop:
    return replace(right_loop(convention), highest_rate=convention.curvature.stability_limit * (1 + 1e-12))


def unstable_loop(convention: Convention) -> Loop:
    return replace(right_loop(convention), cause="rate", lowest_rate=convention.curvature.stability_limit)


def wrong_loops(convention: Convention, rows: Array, rate_is_known: bool) -> list[Loop]:
    """Every slip that could have given these rows. Without the rate, a factor of n is only another rate."""
    right, n, at = right_loop(convention), convention.rows, convention.intercept_at
    parts = convention, right.hessian, right.pull, right.curves, right.directions
    loops = [unstable_loop(convention), replace(right, cause="sign", gain=-1.0)]
    loops += [replace(right, cause="sum", gain=n)] * rate_is_known
    if (np.diff(np.sign(np.diff(rows, axis=0)), axis=0) ** 2 < 4).all():  # no parameter ever turns back
        loops.append(StaleLoop("stale", *parts))
    if at is not None and (rows[:, at] == rows[0, at]).all():
        free = np.arange(len(right.pull)) != at
        loops.append(_with_gradient(right, "frozen_intercept", right.hessian * free[:, None], right.pull * free, free))

    # An n × n table of errors pairs every prediction with every target. Summing it one way replaces each
    # target by the mean target, and the other way replaces each prediction by the mean prediction.
    means, y_mean = convention.mse.root[0], convention.mse.target[0]
    of_mean_target = replace(right, cause="broadcast", pull=means * y_mean)
    of_mean_prediction = _with_gradient(right, "broadcast", np.outer(means, means), right.pull, means * 0 == 0)
    for gain in (1, n) if rate_is_known else (1,):
        loops += [replace(of_mean_target, gain=gain), replace(of_mean_prediction, gain=gain)]

    # A running total may be of the means, or it may itself be divided by n at each step.
    loops += [replace(right, cause="accumulated", kept=kept) for kept in (1.0, 1 / n)]
    return loops + [SequentialLoop("sequential", *parts, turns=turns) for turns in _update_orders(convention)]


def _with_gradient(right: Loop, cause: Cause, hessian: Array, pull: Array, moving: Array) -> Loop:
    curves, directions = np.linalg.eigh(hessian * moving)
    curves = np.where(curves > 1e-15 * curves.max(), curves, 0.0)
    return Loop(cause, right.convention, hessian, pull, curves, directions.T)


def _update_orders(convention: Convention) -> list[tuple[int, ...]]:
    """Each parameter's turn: the weights together or one by one, with the intercept before or after them."""
    size, at = len(convention.pull), convention.intercept_at
    orders = {}
    for weights in ([0] * size, list(range(size))):
        for intercept in (-1, size):
            turns = tuple(intercept if j == at else turn for j, turn in enumerate(weights))
            # Uncorrelated columns do not feel each other's updates, so many orders are the same loop.
            felt = np.greater.outer(turns, turns) & (np.abs(convention.hessian) > 1e-12 * convention.hessian.max())
            if felt.any():
                orders[felt.tobytes()] = turns
    return list(orders.values())
