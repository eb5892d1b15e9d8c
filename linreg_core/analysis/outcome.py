"""How a run ended, judged against the lowest loss."""

import math
from typing import Literal

import numpy as np

from linreg_core.analysis.objective import Objective
from linreg_core.analysis.rates import zones
from linreg_core.gradient_descent import Method
from linreg_core.numerics.arrays import Array, Indices

Status = Literal["converged", "unfinished", "hovering", "diverged"]
# A run can fly through the optimum, so it has arrived only once it stays there for this many steps.
STAY = 50


def arrivals(objective: Objective, excess: Array) -> Indices:
    """The first step from which the loss stays negligibly above its minimum, or −1. A column per run."""
    if len(excess) < STAY:
        return np.full(excess.shape[1:], -1)
    close = np.cumsum(excess <= objective.tolerance, axis=0)
    stays = close[STAY - 1 :] - np.concatenate([0 * close[:1], close[:-STAY]]) == STAY
    return np.where(stays.any(axis=0), stays.argmax(axis=0), -1)


def ordinary_loss(objective: Objective, first_excess: float) -> float:
    """What a run's loss is measured against: that of its start or, if higher, of predicting the mean."""
    return max(objective.minimum + first_excess, objective.loss_of_the_mean) + objective.tolerance


def ending(objective: Objective, method: Method, rate: float, first: float, last: float, arrived: bool) -> Status:
    """From the first and the last excess loss. Telling "hovering" from "unfinished" takes the whole path."""
    marks = zones(objective, method)
    if not math.isfinite(last) or (marks and rate > marks.diverges_above):
        return "diverged"
    if arrived:
        return "converged" if last <= objective.tolerance else "hovering"
    # Where no limit is exact, what happened decides.
    return "diverged" if not marks and objective.minimum + last > 2 * ordinary_loss(objective, first) else "unfinished"


def hovers(objective: Objective, method: Method, path: Array, excess: Array) -> bool:
    """In its second half the run has stopped improving, and it is scattered around the optimum."""
    quarter, stochastic = len(path) // 4, objective.is_stochastic(method)
    can_hover = stochastic or method.rule.limits is None or not objective.loss.is_quadratic
    if not can_hover or quarter < (5 if stochastic else 25):
        return False
    earlier, late = excess[-2 * quarter : -quarter].mean(), excess[-quarter:].mean()
    came_and_went = (excess[: 2 * quarter] <= objective.tolerance).any()
    improving = late < (0.1 if stochastic else 0.7) * earlier and not came_and_went
    if improving or late > ordinary_loss(objective, excess[0]):
        return False
    # Noise across a narrow valley must not hide that the run is still far up along it.
    shape = objective.curvature
    errors = (path[-2 * quarter :] - objective.optimum) @ shape.directions.T
    offsets = errors.mean(axis=0)
    behind = np.abs(offsets) > 2 * errors.std(axis=0)
    left_to_gain = float(objective.excess(objective.optimum + (offsets * behind) @ shape.directions))
    restless = np.mean(np.diff(excess[-2 * quarter :]) >= 0) > 0.1
    return bool(restless and (left_to_gain <= 0.2 * late or _rattles(objective, path[-quarter:], late)))


def _rattles(objective: Objective, path: Array, excess: float) -> bool:
    """Around a corner, a run can be caught in a cycle that lies to one side of the optimum."""
    if objective.loss.is_squared:
        return False
    stride = float(np.linalg.norm(np.diff(path, axis=0), axis=1).mean())
    near = np.linalg.norm(path.mean(axis=0) - objective.optimum) <= 30 * stride
    return bool(near or excess <= 100 * objective.tolerance)


def overshoots(objective: Objective, path: Array) -> bool:
    """Whether the path crosses the valley's floor by more than a negligible amount."""
    shape = objective.curvature
    errors = (path - objective.optimum) @ shape.directions.T
    crossed = np.where(np.sign(errors) * np.sign(errors[0]) < 0, errors, 0)
    return bool((np.abs(crossed) * np.sqrt(shape.eigenvalues / 2) > objective.tolerance**0.5).any())
