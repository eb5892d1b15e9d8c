"""How a run ended, judged against the closed form's minimum."""

from typing import Literal

import numpy as np

from linreg_core.arrays import Array
from linreg_core.objective import Objective
from linreg_core.problem import Method

Status = Literal["converged", "unfinished", "hovering", "diverged"]


def blow_up_level(objective: Objective, first_excess: float) -> float:
    """An excess loss a million times that of the start, or of predicting 0."""
    return 1e6 * (first_excess + float(objective.loss(np.zeros_like(objective.optimum))) + objective.tolerance)


def settled_step(objective: Objective, excess: Array) -> int | None:
    """The step from which the loss stays negligibly above the minimum."""
    above = np.flatnonzero(~(excess <= objective.tolerance))
    step = int(above[-1]) + 1 if len(above) else 0
    return step if step < len(excess) else None


def judge(objective: Objective, method: Method, rate: float, steps: int, path: Array, excess: Array) -> Status:
    limit, stochastic = method.rule.diverges_above, method.stochastic(objective.summary.rows)
    if len(path) <= steps:
        return "diverged"
    if limit is not None:
        last_rate = rate / method.slowdown(max(steps - 1, 0))
        if last_rate > limit / objective.curvature.steepest:
            return "diverged"
        if stochastic and excess[-1] > blow_up_level(objective, excess[0]):
            return "diverged"
    # One lucky batch can land on the optimum; it has to stay.
    if (excess[-10 if stochastic else -1 :] <= objective.tolerance).all():
        return "converged"
    if (stochastic or method.adaptive) and _hovers(objective, path, excess):
        return "hovering"
    return "unfinished"


def _hovers(objective: Objective, path: Array, excess: Array) -> bool:
    """In its second half the run has stopped improving, and it is scattered around the optimum."""
    quarter = len(path) // 4
    if quarter < 5:
        return False
    earlier, late = excess[-2 * quarter : -quarter].mean(), excess[-quarter:].mean()
    both = (earlier + late) / 2
    centred = objective.loss.excess(path[-2 * quarter :].mean(axis=0)) < 0.6 * both
    # Slow wandering need not average out, but it does go uphill about as often as down.
    uphill = np.mean(np.diff(excess[-quarter:]) > 0)
    wandering = uphill > 0.3 and late < 0.05 * objective.loss.minimum
    return bool(late > 0.1 * earlier and (centred or wandering))
