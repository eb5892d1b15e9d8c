"""How a run ended, judged against the closed form's minimum."""

from typing import Literal

import numpy as np

from linreg_core.arrays import Array
from linreg_core.objective import Objective
from linreg_core.problem import Method

Status = Literal["converged", "unfinished", "hovering", "diverged"]


def ordinary_level(objective: Objective, first_excess: float) -> float:
    """The size of loss that a run has to deal with: that of its start, and of predicting 0."""
    return first_excess + float(objective.loss(np.zeros_like(objective.optimum))) + objective.tolerance


def settled_step(objective: Objective, excess: Array) -> int | None:
    """The step from which the loss stays negligibly above the minimum."""
    above = np.flatnonzero(~(excess <= objective.tolerance))
    step = int(above[-1]) + 1 if len(above) else 0
    return step if step < len(excess) else None


def judge(objective: Objective, method: Method, rate: float, steps: int, path: Array, excess: Array) -> Status:
    limit, stochastic = method.rule.diverges_above, method.stochastic(objective.summary.rows)
    too_fast = limit is not None and rate > limit / objective.curvature.steepest
    if len(path) <= steps or (too_fast and not stochastic and not method.decay):
        return "diverged"
    # One lucky batch can land on the optimum; it has to stay.
    if (excess[-10 if stochastic else -1 :] <= objective.tolerance).all():
        return "converged"
    # With batches or decay no limit is exact, so what happened decides.
    ordinary, late = ordinary_level(objective, excess[0]), excess[3 * len(excess) // 4 :]
    if limit is not None and (np.median(late) > 10 * ordinary or (too_fast and excess[-1] > ordinary)):
        return "diverged"
    if (stochastic or method.adaptive) and late.mean() < ordinary and _hovers(objective, path, excess, stochastic):
        return "hovering"
    return "unfinished"


def _hovers(objective: Objective, path: Array, excess: Array, stochastic: bool) -> bool:
    """In its second half the run has stopped improving, and it is scattered around the optimum."""
    quarter = len(path) // 4
    if quarter < (5 if stochastic else 25):
        return False
    earlier, late = excess[-2 * quarter : -quarter].mean(), excess[-quarter:].mean()
    came_and_went = (excess[: 2 * quarter] <= objective.tolerance).any()
    if late < (0.1 if stochastic else 0.7) * earlier and not came_and_went:
        return False
    # Noise across a narrow valley must not hide that the run is still far up along it.
    shape = objective.curvature
    errors = (path[-2 * quarter :] - objective.optimum) @ shape.directions.T
    offsets = errors.mean(axis=0)
    behind = np.abs(offsets) > 2 * errors.std(axis=0)
    left_to_gain = float(np.sum((shape.eigenvalues / 2 * offsets**2)[behind]))
    restless = np.mean(np.diff(excess[-2 * quarter :]) >= 0) > 0.1
    return bool(restless and left_to_gain <= 0.2 * late)
