"""What the curvature says about learning rates and step counts, before a step is taken."""

import math
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from linreg_core.analysis.objective import Objective
from linreg_core.gradient_descent import Method
from linreg_core.numerics.arrays import Array

MOST_STEPS = 100_000
TRIAL_STEPS = 1000  # without a closed form, the steps needed are found by trying this many
MOST_CELLS_READ = 200_000_000  # steps × rows × parameters, for a loss that reads rows


@dataclass(frozen=True)
class Zones:
    smooth_below: float
    diverges_above: float


def zones(objective: Objective, method: Method) -> Zones | None:
    """None where no exact limit exists: adaptive rules, batches, a decaying rate, and a loss that is not a bowl."""
    if not (method.rule.limits and _is_steady(objective, method) and objective.loss.is_quadratic):
        return None
    return Zones(*(limit / objective.curvature.steepest for limit in method.rule.limits(**method.constants)))


def _is_steady(objective: Objective, method: Method) -> bool:
    return not (objective.is_stochastic(method) or method.decay)


def quick_rate(objective: Objective, method: Method, start: Array) -> float:
    """A rate that stays clear of diverging, and is close to the quickest."""
    shape, rows = objective.curvature_from(start), len(objective.y)
    if method.rule.limits is None:
        # Adaptive rules move each parameter by about the rate per step, whatever the gradient's size.
        return (float(np.abs(objective.optimum - start).max()) or 1.0) / method.rule.strides
    if method.batch_size is not None and objective.is_stochastic(method):
        # A batch is as steep as the whole data, plus its share of the steepest row. The odd rows at the
        # end of an epoch form a smaller batch.
        smallest = rows % method.batch_size or method.batch_size
        steepness = shape.steepest + objective.steepest_row / math.sqrt(smallest * method.batch_size)
        return 0.5 / _gain(method) / steepness
    if method.rule.state:
        # Where the curvature changes along the way, a velocity is sure to settle only below 2(1 − μ)/λmax.
        return (1 if objective.loss.is_quadratic else min(1, 1.9 / _gain(method))) / shape.steepest
    if objective.loss.name == "mae":
        return 1 / shape.steepest  # a higher rate only hovers further from the optimum
    # In a narrow valley the fastest rate is a hair below the limit, where the zig-zag barely fades.
    return min(shape.fastest_rate, 0.95 * shape.stability_limit)


def _gain(method: Method) -> float:
    """How many steps' worth of a steady gradient a velocity adds up to."""
    return 1 / (1 - method.constants.get("momentum", 0.0))


def watchable_rate(objective: Objective, method: Method, start: Array) -> float:
    """A round rate that leaves a path worth watching, where the quickest might arrive in one jump."""
    rate, shape = quick_rate(objective, method, start), objective.curvature_from(start)
    if method.rule.limits is not None:
        gentle = (0.03 if method.rule.state else 0.09) / shape.flattest
        if objective.loss.name == "mae":
            gentle *= 2  # shorter steps creep along the last crease, and hover too finely to see
        if not objective.loss.is_squared:
            # The gradient is no larger far away than nearby, so the rate must also cover the distance.
            speed = _gain(method) * float(np.linalg.norm(objective.gradient(start)))
            gentle = max(gentle, float(np.linalg.norm(start - objective.optimum)) / (40 * speed) if speed else 0)
        rate = min(rate, gentle)
        if not method.rule.state and shape.condition_number < 100:
            # With time to spare, a smooth curve says more than a zig-zag.
            rate = min(rate, (0.65 if shape.condition_number < 12 else 0.95) / shape.steepest)
    exponent = math.floor(math.log10(rate)) - 1
    return float(f"{math.floor(rate / 10.0**exponent)}e{exponent}")


def step_matrix(objective: Objective, method: Method, rates: Array) -> Array:
    """For rules with zones, a step multiplies each direction's (error, velocity) by a matrix.

    The shape is (2, 2, rates, directions). The rules are linear, so their answers to a unit error and to
    a unit velocity say everything.
    """
    scaled = rates[:, None] * objective.curvature.eigenvalues
    one, zero, kept = np.ones_like(scaled), np.zeros_like(scaled), len(method.rule.state)
    from_error, (velocity_from_error,) = method.rule.update(scaled, (zero,), 1, **method.constants)
    from_velocity, (velocity_left,) = method.rule.update(zero, (one,), 1, **method.constants)
    return np.array([[1 - from_error, -from_velocity], [kept * velocity_from_error, kept * velocity_left]])


def steps_needed(objective: Objective, method: Method, rate: float, start: Array) -> float:
    """An estimate for rules with zones, good for planning a run but not for quoting. Infinite if it never ends."""
    shape = objective.curvature
    errors, scaled = (
        shape.eigenvalues / 2 * (shape.directions @ (start - objective.optimum)) ** 2,
        rate * shape.eigenvalues,
    )
    matrices = step_matrix(objective, method, np.array([rate]))[:, :, 0].transpose(2, 0, 1)
    shrink = np.maximum(np.abs(np.linalg.eigvals(matrices)).max(axis=1), 1e-9)
    large = errors > objective.tolerance / len(errors)
    speeds = 2 * np.where(scaled < 1e-12, scaled * _gain(method), -np.log(shrink))[large]
    if (speeds <= 1e-300).any():
        return math.inf
    return float((np.log(errors[large] * len(errors) / objective.tolerance) / speeds).max(initial=0))


def most_steps(objective: Objective) -> int:
    """The longest run that is quick enough for a page."""
    if objective.loss.is_quadratic:
        return MOST_STEPS
    cells = 1 if objective.loss.is_squared else len(objective.y) * len(objective.optimum)
    return min(max(MOST_CELLS_READ // cells, 400), MOST_STEPS // 5)


def _steps_in_a_trial(objective: Objective, method: Method, rate: float, start: Array) -> float:
    """Run until the loss is at its minimum, or rattles around a corner. A longer run is estimated from its pace."""
    walk, stride = objective.walk(method, rate, start), 10
    thetas = (theta for theta, _ in islice(walk, 0, None, stride))
    highs: list[float] = []
    while 2 * stride * len(highs) < TRIAL_STEPS:
        # The higher of two readings, since a run with a velocity can fly through the optimum.
        highs.append(float(objective.excess(np.array([next(thetas), next(thetas)])).max()))
        rattles = objective.loss.name == "mae" and len(highs) > 1 and highs[-1] >= highs[-2]
        if highs[-1] <= objective.tolerance or rattles:
            return 2 * stride * len(highs)
    pace = math.log(highs[-len(highs) // 4 - 1] / highs[-1]) / (TRIAL_STEPS / 4)
    return TRIAL_STEPS + math.log(highs[-1] / objective.tolerance) / pace if pace > 0 else math.inf


def enough_steps(objective: Objective, method: Method, start: Array) -> int:
    """A round step count in which the watchable rate converges, from `start` or from near it."""
    steady = Method() if method.rule.limits is None else replace(method, batch_size=None, decay=0.0)
    rate = watchable_rate(objective, steady, start)
    if objective.loss.is_quadratic:
        distance = float(np.linalg.norm(start - objective.optimum))
        all_ways = objective.optimum + distance * objective.curvature.directions.sum(axis=0)
        needed = 1.15 * max(steps_needed(objective, steady, rate, theta) for theta in (start, all_ways))
    elif objective.loss.name == "mae":
        # Hovering takes a while to show, and a decaying rate takes longer still to shrink.
        needed = max(3 * _steps_in_a_trial(objective, steady, rate, start), 2000 if method.decay else 500)
    else:
        needed = 1.3 * _steps_in_a_trial(objective, steady, rate, start)
    if not (method.rule.limits and _is_steady(objective, method)):
        needed = min(max(needed, 400), 5000)  # nothing says when, or whether, these will settle
    needed = min(max(needed, 30), most_steps(objective))
    unit = max(10, 10 ** (len(str(int(needed))) - 2))
    return int(math.ceil(needed / unit) * unit)
