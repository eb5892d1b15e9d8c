"""What the curvature says about learning rates and step counts, before a step is taken."""

import math
from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Array
from linreg_core.objective import Objective
from linreg_core.problem import Method, Problem

MOST_STEPS = 100_000


@dataclass(frozen=True)
class Zones:
    smooth_below: float
    diverges_above: float
    fastest: float | None
    """For plain descent. With momentum a wide range of rates is about equally quick."""


def zones(objective: Objective, method: Method) -> Zones | None:
    """None where no exact limit exists: adaptive rules, batches and a decaying rate."""
    rule, shape = method.rule, objective.curvature
    if rule.overshoots_above is None or rule.diverges_above is None:
        return None
    if method.stochastic(objective.summary.rows) or method.decay:
        return None
    fastest = shape.fastest_rate if method.optimizer == "gd" else None
    return Zones(rule.overshoots_above / shape.steepest, rule.diverges_above / shape.steepest, fastest)


def quick_rate(problem: Problem, method: Method, start: Array) -> float:
    """Safe and quick."""
    objective, rows = problem.objective, len(problem.y)
    shape = objective.curvature
    if method.adaptive:
        # These move each parameter by about the rate per step, whatever the gradient's size.
        distance = float(np.abs(objective.optimum - start).max()) or 1.0
        return distance / (25 if method.optimizer == "adam" else 100)
    if method.batch_size is not None and method.stochastic(rows):
        # A batch is as steep as the whole data, plus its share of the steepest row. Momentum adds up
        # ten steps, and the odd rows at the end of a pass form a smaller batch.
        smallest = rows % method.batch_size or method.batch_size
        steepness = shape.steepest + problem.steepest_row / math.sqrt(smallest * method.batch_size)
        return (0.5 if method.optimizer == "gd" else 0.05) / steepness
    if method.optimizer == "gd":
        # In a narrow valley the fastest rate is a hair below the limit, where the zig-zag barely fades.
        return min(shape.fastest_rate, 0.95 * shape.stability_limit)
    return 1 / shape.steepest


def watchable_rate(problem: Problem, method: Method, start: Array) -> float:
    """A round rate that leaves a path worth watching, where the quickest might arrive in one jump."""
    rate, shape = quick_rate(problem, method, start), problem.objective.curvature
    if not method.adaptive:
        rate = min(rate, (0.09 if method.optimizer == "gd" else 0.03) / shape.flattest)
        if method.optimizer == "gd" and shape.condition_number < 100:
            # With time to spare, a smooth curve says more than a zig-zag.
            rate = min(rate, (0.65 if shape.condition_number < 12 else 0.95) / shape.steepest)
    exponent = math.floor(math.log10(rate)) - 1
    return float(f"{math.floor(rate / 10.0**exponent)}e{exponent}")


def fading(objective: Objective, method: Method, rate: float) -> Array:
    """ln of the factor by which a step shrinks the error along each direction, for rules with zones."""
    rule, scaled = method.rule, rate * objective.curvature.eigenvalues
    # These rules are linear, so their answers to a unit error and a unit velocity say everything.
    one, zero = np.ones_like(scaled), np.zeros_like(scaled)
    from_error, state_from_error = rule.update(scaled, (zero,), 1)
    from_state, state_from_state = rule.update(zero, (one,), 1)
    keeps = rule.state_size
    step = np.array([[1 - from_error, -from_state], [keeps * state_from_error[0], keeps * state_from_state[0]]])
    shrink = np.abs(np.linalg.eigvals(step.transpose(2, 0, 1))).max(axis=1)
    return np.where(scaled < 1e-12, -scaled * (10 if keeps else 1), np.log(np.maximum(shrink, 1e-9)))


def steps_needed(objective: Objective, method: Method, rate: float, start: Array) -> float:
    """About how many steps convergence takes, for rules with zones. Infinite if it never comes."""
    shape = objective.curvature
    errors = shape.eigenvalues / 2 * (shape.directions @ (start - objective.optimum)) ** 2
    large = errors > objective.tolerance / len(errors)
    speeds = -2 * fading(objective, method, rate)[large]
    if (speeds <= 1e-300).any():
        return math.inf
    return float((np.log(errors[large] * len(errors) / objective.tolerance) / speeds).max(initial=0))


def enough_steps(problem: Problem, method: Method, start: Array) -> int:
    """A round step count in which the watchable rate converges, from `start` or from near it."""
    objective = problem.objective
    steady = Method("gd" if method.adaptive else method.optimizer)
    rate = watchable_rate(problem, steady, start)
    distance = float(np.linalg.norm(start - objective.optimum))
    all_ways = objective.optimum + distance * objective.curvature.directions.sum(axis=0)
    needed = 1.15 * max(steps_needed(objective, steady, rate, theta) for theta in (start, all_ways))
    if zones(objective, method) is None:
        needed = min(max(needed, 400), 5000)  # nothing says when, or whether, these will settle
    needed = min(max(needed, 30), MOST_STEPS)
    unit = max(10, 10 ** (len(str(int(needed))) - 2))
    return int(math.ceil(needed / unit) * unit)
