"""Many learning rates at once, which costs little more than one."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from linreg_core.analysis.objective import Objective
from linreg_core.analysis.outcome import STAY, arrivals
from linreg_core.analysis.rates import step_matrix
from linreg_core.gradient_descent import Method
from linreg_core.numerics.arrays import Array, Indices


def remaining_error(objective: Objective, method: Method, rates: Array, at_steps: Indices) -> Array:
    """The share of the starting error left along each curvature direction: (rates, steps, directions).

    For rules with zones the directions do not interact, and the path is linear in the start. So this
    one table holds the path from every start. k steps are the step matrix to the power k, by squaring.
    """
    power = step_matrix(objective, method, rates)[:, :, :, None]
    with np.errstate(all="ignore"):
        if not method.rule.state:  # with no velocity, the matrix is the one number 1 − rate × λ
            return np.asarray(power[0, 0] ** at_steps[:, None])
        error = np.ones((len(rates), len(at_steps), len(objective.optimum)))
        velocity = np.zeros_like(error)
        for bit in range(int(at_steps[-1]).bit_length()):
            now = np.s_[:, (at_steps >> bit) & 1 == 1]
            error[now], velocity[now] = power[:, 0] * error[now] + power[:, 1] * velocity[now]
            power = power[:, :1] * power[0] + power[:, 1:] * power[1]
    return error


@dataclass(frozen=True)
class Sweep:
    arrivals: Indices
    """For each rate, the step at which it reaches the lowest loss, or −1."""
    paths: Array
    """θ at the steps that were asked for: (rates, steps, parameters)."""


def sweep(
    objective: Objective, method: Method, rates: Array, start: Array, at_steps: Indices, first_only: bool = False
) -> Sweep:
    """Descend up to the last of `at_steps`. With `first_only`, stop as soon as any rate has arrived."""
    walk = objective.walk(method, rates[:, None], np.tile(start, (len(rates), 1)))
    arrived, kept, recent, end = np.full(len(rates), -1), [], np.empty((0, len(rates))), int(at_steps[-1]) + STAY
    for first in range(0, end, 2 * STAY):
        with np.errstate(all="ignore"):
            thetas = np.array([theta for theta, _ in islice(walk, min(2 * STAY, end - first))])
            recent = np.concatenate([recent[-STAY:], objective.excess(thetas)])
        found = arrivals(objective, recent)
        arrived = np.where((arrived < 0) & (found >= 0), found + first + len(thetas) - len(recent), arrived)
        kept.append(thetas[at_steps[(at_steps >= first) & (at_steps < first + len(thetas))] - first])
        if first_only and (arrived >= 0).any():
            break
    return Sweep(arrived, np.concatenate(kept).transpose(1, 0, 2))
