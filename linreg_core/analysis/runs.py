"""Record a descent, and judge it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.analysis.objective import Objective, objective_of
from linreg_core.analysis.outcome import STAY, Status, arrivals, ending, hovers
from linreg_core.analysis.rates import quick_rate
from linreg_core.analysis.stretches import LONGEST_LEAP, STRETCH, stretches
from linreg_core.data.checks import as_vector, column_names, require_count, require_number
from linreg_core.gradient_descent import Method
from linreg_core.losses import Loss
from linreg_core.model import LinearModel
from linreg_core.numerics.arrays import Array

LARGEST_LOSS = 1e290  # leaves room to add losses up


@dataclass(frozen=True)
class Run:
    path: Array
    excess: Array
    """The loss above its minimum, at each row of `path`."""
    status: Status
    arrived_at: int | None
    """The step at which it reached the lowest loss, even if it left again later."""

    @property
    def converged_at(self) -> int | None:
        return self.arrived_at if self.status == "converged" else None


class Recorder:
    """One descent in the objective's scaled parameters, taken only as far as it is asked for."""

    def __init__(self, objective: Objective, method: Method, rate: float, start: Array) -> None:
        self.objective, self.method, self.rate = objective, method, rate
        self._stretches = stretches(objective, method, rate, start)
        self._path, self._excess, self._overflowed = np.empty((0, len(start))), np.empty(0), False

    def _reach(self, step: int) -> None:
        taken = len(self._excess)
        if step < taken or self._overflowed:
            return
        room = step + 1 + min(max(step, STRETCH), LONGEST_LEAP)  # the last stretch may reach past the step
        path, excess = np.empty((room, self._path.shape[1])), np.empty(room)
        path[:taken], excess[:taken] = self._path, self._excess
        with np.errstate(all="ignore"):
            while taken <= step and not self._overflowed:
                thetas, _ = next(self._stretches)
                rows = slice(taken, taken + len(thetas))
                path[rows], excess[rows] = thetas, self.objective.excess(thetas)
                finite = excess[rows] < LARGEST_LOSS
                self._overflowed = not finite.all()
                taken += int(finite.argmin()) if self._overflowed else len(finite)
        if taken == 0:
            raise ValueError("The start is so far away that its loss overflows.")
        self._path, self._excess = path[:taken], excess[:taken]

    def run(self, steps: int) -> Run:
        """The first `steps` steps, or as many as come before an overflow."""
        # Looking past the end means that the step of arrival never depends on where the run is cut off.
        self._reach(steps + STAY)
        path, excess = self._path[: steps + 1], self._excess[: steps + 1]
        arrival = int(arrivals(self.objective, self._excess[: steps + STAY]))
        last = excess[-1] if len(excess) > steps else np.inf
        status = ending(self.objective, self.method, self.rate, excess[0], last, arrival >= 0)
        if status == "unfinished" and hovers(self.objective, self.method, path, excess):
            status = "hovering"
        return Run(path, excess, status, arrival if arrival >= 0 else None)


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
    lasso: float = 0.0,
    delta: float = 1.0,
    optimizer: str = "gd",
    batch_size: int | None = None,
    seed: int = 0,
    decay: float = 0.0,
    momentum: float = 0.9,
) -> DescentFit:
    """Descend the loss + ridge·‖coef‖² + lasso·‖coef‖₁ ("half_mse" halves all of it) from `start`, intercept first.

    `lr=None` picks a safe, quick rate. After k steps the rate is lr/(1 + decay·k).
    """
    method = Method(optimizer, batch_size, decay, seed, momentum)
    require_count(steps, "steps", 0)
    if lr is not None:
        require_number(lr, "lr (the learning rate)", positive=True)
    objective = objective_of(X, y, Loss(loss, ridge, bool(intercept), delta, lasso))
    theta = _starting_point(start, len(objective.optimum), intercept)
    rate = quick_rate(objective, method, theta) if lr is None else float(lr)

    run = Recorder(objective, method, rate, theta).run(steps)
    path = run.path if intercept else np.insert(run.path, 0, 0.0, axis=1)
    end, losses = (float(path[-1, 0]), path[-1, 1:].copy()), objective.minimum + run.excess
    return DescentFit(*end, path, losses, run.status, rate, run.converged_at, columns=column_names(X))


def _starting_point(start: ArrayLike | None, size: int, intercept: bool) -> Array:
    theta = np.zeros(size) if start is None else as_vector(start, "start")
    if not intercept and len(theta) == size + 1 and theta[0] == 0:
        return theta[1:]  # a row of an earlier path
    if len(theta) != size:
        order = "the intercept, then a weight per feature" if intercept else "a weight per feature"
        raise ValueError(f"Mismatched shapes: start needs {size} values ({order}) but has {len(theta)}.")
    return theta
