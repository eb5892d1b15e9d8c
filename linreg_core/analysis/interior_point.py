"""The exact minimum of a loss with corners, by Mehrotra's primal-dual interior-point method.

At the minimum, each term's error is width × slope + above − below, with its slope between −1 and 1. `above`
may be positive only where the slope is 1, and `below` only where it is −1. Newton's method solves a softened
form of these conditions, which is tightened at each step. Ties and repeated rows do not trouble it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dgeqrf, dpotrs

from linreg_core.analysis.piecewise import Piecewise
from linreg_core.numerics.arrays import EPSILON, Array

MOST_ITERATIONS = 100
GAP = 1e-14  # the share of the loss that may be left to gain
SIDES = np.array([[1.0], [-1.0]])


@dataclass(frozen=True)
class Point:
    """The unknowns, or a change in them."""

    theta: Array
    slopes: Array
    parts: Array
    """Two rows: `above` and `below`."""
    room: Array
    """Two rows: 1 − slope and 1 + slope. They are kept apart from the slope, in which they would round to 0."""

    @property
    def gap(self) -> float:
        """A bound on how far the loss is above its minimum."""
        return float(np.vdot(self.parts, self.room))

    def moved(self, change: "Point", margin: float) -> "Point":
        """Take the whole change, or as much of it as keeps `parts` and `room` positive."""
        share = 1 / max(1.0, -min((change.parts / self.parts).min(), (change.room / self.room).min()) / margin)
        theta, slopes = self.theta + share * change.theta, self.slopes + share * change.slopes
        return Point(theta, slopes, self.parts + share * change.parts, self.room + share * change.room)


def minimise(f: Piecewise, start: Array) -> Array:
    """A θ at which f is lowest. No direction may leave all of f's rows unchanged."""
    best, lowest, errors = start, f(start), f.rows @ start - f.offsets
    parts = np.maximum(SIDES * errors, 0) + lowest / len(errors)
    point = Point(start, np.zeros_like(errors), parts, np.ones_like(parts))
    with np.errstate(all="ignore"):  # the last steps can run out of digits, so the best θ so far is kept
        for _ in range(MOST_ITERATIONS):
            rounding = EPSILON * np.abs(point.slopes) @ np.abs(f.offsets)
            if not (lowest > 0 and point.gap > GAP * lowest + rounding):
                break
            point = _step(f, point)
            if (value := f(point.theta)) <= lowest * (1 + GAP):
                best, lowest = point.theta, value
    return best


def _step(f: Piecewise, at: Point) -> Point:
    ratios, size = at.parts / at.room, len(at.theta)
    stiffness = 1 / (f.widths + ratios[0] + ratios[1])
    # QR gives the Hessian's triangular root without squaring its condition number.
    triangle = dgeqrf(np.vstack([f.rows * np.sqrt(stiffness)[:, None], 2**0.5 * f.root]))[0][:size]
    errors = f.rows @ at.theta - f.offsets - f.widths * at.slopes
    gradient = at.slopes @ f.rows + 2 * (f.root @ at.theta - f.target) @ f.root

    def newton(products: Array) -> Point:
        """The change after which parts × room would equal `products`."""
        wanted = products / at.room
        misses = errors - wanted[0] + wanted[1]
        theta = -dpotrs(triangle, gradient + (stiffness * misses) @ f.rows)[0]
        slopes = stiffness * (f.rows @ theta + misses)
        room = -SIDES * slopes
        return Point(theta, slopes, wanted - at.parts - ratios * room, room)

    # A trial step straight at the minimum shows how much the conditions can be tightened.
    trial = newton(np.zeros_like(at.parts))
    softness = (at.moved(trial, 1.0).gap / at.gap) ** 3 * at.gap / at.parts.size
    return at.moved(newton(softness - trial.parts * trial.room), 0.995)
