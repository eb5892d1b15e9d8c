"""A descent's path, a stretch of steps at a time, with a shortcut for long runs.

On a bowl, a step of plain descent or momentum multiplies the row (θ, velocity, 1) by a fixed matrix. That
matrix to the power k therefore turns the last k steps into the next k. A test holds this equal to the loop.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from linreg_core.analysis.objective import Objective
from linreg_core.analysis.rates import zones
from linreg_core.gradient_descent import Method
from linreg_core.numerics.arrays import Array
from linreg_core.optimizers import State

STRETCH, LONGEST_LEAP = 64, 4096


def can_leap(objective: Objective, method: Method, rate: float, start: Array) -> bool:
    """Not where rounding would decide: a diverging run can grow out of it, and from very far away it blurs a leap."""
    marks = zones(objective, method)
    if marks is None or rate >= marks.diverges_above:
        return False
    return bool(objective.excess(start) < 1e18 * objective.tolerance)


def stretches(
    objective: Objective, method: Method, rate: float, start: Array
) -> Iterator[tuple[Array, Iterable[State]]]:
    """θ as rows, and the optimizer's state beside each: at the start, then after each step, without end."""
    walk, size, leaps = objective.walk(method, rate, start), len(start), can_leap(objective, method, rate, start)
    walked: list[Array] = []
    # The matrix grows with the parameters, and so do the steps that it takes to be worth making.
    first_leap = min(STRETCH << (size // 16).bit_length(), LONGEST_LEAP)
    while not leaps or STRETCH * len(walked) < first_leap:
        thetas, states = zip(*islice(walk, STRETCH), strict=True)
        yield (path := np.array(thetas)), states
        if leaps:
            walked.append(np.hstack([path, np.reshape(states, (STRETCH, -1)), np.ones((STRETCH, 1))]))

    recent, change, span = np.vstack(walked), _change_in_a_step(objective, method, rate), 1
    while True:
        while span < len(recent):
            change, span = 2 * change + change @ change, 2 * span  # (I + C)² = I + 2C + C²
        following = recent + recent @ change
        yield following[:, :size], map(tuple, following[:, size:-1].reshape(len(following), -1, size))
        recent = np.vstack([recent, following]) if len(recent) < LONGEST_LEAP else following


def _change_in_a_step(objective: Objective, method: Method, rate: float) -> Array:
    """The step's matrix minus the identity, beside which a tiny step would be rounded away."""
    size, kept = len(objective.optimum), len(method.rule.state)
    theta, *state, one = np.hsplit(np.eye(size * (1 + kept) + 1), size * np.arange(1, kept + 2))
    gradient = theta @ objective.hessian - one * objective.downhill_at_zero
    direction, after = method.rule.update(gradient, tuple(state), 1, **method.constants)
    return np.hstack([-rate * direction, *(new - old for new, old in zip(after, state, strict=True)), 0 * one])
