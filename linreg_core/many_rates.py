"""Many learning rates in one pass of the loop, which costs little more than one."""

import numpy as np

from linreg_core.arrays import Array, Indices
from linreg_core.gradient_descent import descend, stretches
from linreg_core.objective import Objective
from linreg_core.problem import Method, Problem


def remaining_error(objective: Objective, method: Method, rates: Array, at_steps: Indices) -> Array:
    """The share of the starting error left along each curvature direction: (rates, steps, directions).

    For full-batch rules that are not adaptive, the directions do not interact and the path is linear
    in the start. So this one table holds the path from every start.
    """
    eigenvalues = objective.curvature.eigenvalues
    # Walking from 0 to 1, not from 1 to 0, avoids the slow arithmetic of numbers near underflow.
    start = np.zeros((len(rates), len(eigenvalues)))
    walk = descend(lambda covered: eigenvalues * (covered - 1), start, rates[:, None], method)
    kept, first = [], 0
    for stretch in stretches(walk, int(at_steps[-1])):
        kept.append(stretch[at_steps[(at_steps >= first) & (at_steps < first + len(stretch))] - first])
        first += len(stretch)
    return 1 - np.concatenate(kept).transpose(1, 0, 2)


def sweep(problem: Problem, method: Method, rates: Array, steps: int, start: Array, within: float) -> Array:
    """For each rate, the step from which the excess loss stays below `within`; NaN if there is none."""
    walk = descend(problem.gradient(method), np.tile(start, (len(rates), 1)), rates[:, None], method)
    settled, first = np.zeros(len(rates)), 0
    for stretch in stretches(walk, steps):
        with np.errstate(all="ignore"):
            above = ~(problem.objective.loss.excess(stretch) <= within)
        first += len(stretch)
        settled = np.where(above.any(axis=0), first - above[::-1].argmax(axis=0), settled)
    return np.where(settled <= steps, settled, np.nan)
