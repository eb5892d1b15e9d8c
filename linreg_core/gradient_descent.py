"""Gradient descent: look which way is downhill, take a step, repeat."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import Array, as_data, as_vector, own_names, require_count, require_number
from linreg_core.model import LinearModel
from linreg_core.objective import make_objective
from linreg_core.outcome import Status, judge, settled_step
from linreg_core.problem import Gradient, Method, Problem
from linreg_core.rates import quick_rate
from linreg_core.summary import summarize

LARGEST_LOSS = 1e290  # leaves room to add losses up


def descend(gradient: Gradient, start: Array, rate: float | Array, method: Method) -> Iterator[Array]:
    """The start, then θ after each step. A row per run in `start` and `rate` carries many runs at once."""
    theta, update = start, method.rule.update
    state = (np.zeros_like(start),) * method.rule.state_size
    for taken in count():
        yield theta
        direction, state = update(gradient(theta), state, taken + 1)
        theta = theta - (rate / method.slowdown(taken) if method.decay else rate) * direction


def stretches(walk: Iterator[Array], steps: int) -> Iterator[Array]:
    """The start and `steps` steps of a walk, stacked a few hundred at a time. Overflow is let through."""
    for first in range(0, steps + 1, 256):
        with np.errstate(all="ignore"):
            stretch = np.array(list(islice(walk, min(256, steps + 1 - first))))
        yield stretch


@dataclass(frozen=True)
class Run:
    path: Array
    excess: Array
    status: Status
    settled: int | None


def run(problem: Problem, method: Method, rate: float, steps: int, start: Array) -> Run:
    """One descent in the problem's scaled parameters, up to any overflow."""
    objective = problem.objective
    path, excess, end = np.empty((steps + 1, len(start))), np.empty(steps + 1), 0
    for stretch in stretches(descend(problem.gradient(method), start, rate, method), steps):
        rows = slice(end, end + len(stretch))
        with np.errstate(all="ignore"):
            path[rows], excess[rows] = stretch, objective.loss.excess(stretch)
        finite = excess[rows] < LARGEST_LOSS
        end += len(stretch) if finite.all() else int(finite.argmin())
        if end < rows.stop:
            break
    if end == 0:
        raise ValueError("The start is so far away that its loss overflows.")
    path, excess = path[:end], excess[:end]
    status = judge(objective, method, rate, steps, path, excess)
    return Run(path, excess, status, settled_step(objective, excess) if status == "converged" else None)


@dataclass(frozen=True)
class DescentFit(LinearModel):
    path: Array
    """The start, then a row per step. The first column is the intercept (0 if there is none)."""
    losses: Array
    """The loss at each row of `path`, over all the data."""
    status: Status
    lr: float
    converged_at: int | None


def fit_gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    *,
    lr: float | None = None,
    steps: int = 1000,
    loss: str = "mse",
    start: ArrayLike | None = None,
    intercept: bool = True,
    ridge: float = 0.0,
    optimizer: str = "gd",
    batch_size: int | None = None,
    seed: int = 0,
    decay: float = 0.0,
) -> DescentFit:
    """Descend MSE + ridge·‖coef‖² ("half_mse" halves all of it) from `start`, intercept first.

    `lr=None` picks a safe, quick rate. After k steps the rate is lr/(1 + decay·k).
    """
    method = Method(optimizer, batch_size, decay, seed)
    require_count(steps, "steps", 0)
    if lr is not None:
        require_number(lr, "lr (the learning rate)", positive=True)
    features, target = as_data(X, y)
    theta = _starting_point(start, features.shape[1], intercept)
    objective = make_objective(summarize(features, target, intercept), loss=loss, ridge=ridge)
    problem = Problem(features, target, objective)
    rate = quick_rate(problem, method, theta) if lr is None else float(lr)

    result = run(problem, method, rate, steps, theta)
    path = result.path if intercept else np.insert(result.path, 0, 0.0, axis=1)
    losses = objective.loss.minimum + result.excess
    return DescentFit(
        float(path[-1, 0]), path[-1, 1:].copy(), path, losses, result.status, rate, result.settled, columns=own_names(X)
    )


def _starting_point(start: ArrayLike | None, features: int, intercept: bool) -> Array:
    size = features + bool(intercept)
    theta = np.zeros(size) if start is None else as_vector(start, "start")
    if not intercept and len(theta) == size + 1 and theta[0] == 0:
        return theta[1:]  # a row of an earlier path
    if len(theta) != size:
        order = "the intercept, then a weight per feature" if intercept else "a weight per feature"
        raise ValueError(f"Mismatched shapes: start needs {size} values ({order}) but has {len(theta)}.")
    return theta
