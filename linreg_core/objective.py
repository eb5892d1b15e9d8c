"""The loss that descent walks down: a quadratic bowl, known exactly from the data's summary."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import EPSILON, Array, as_features, require_number
from linreg_core.closed_form import solve
from linreg_core.model import LinearModel
from linreg_core.scaling import Scaling, learn_scaling
from linreg_core.summary import Summary, summarize

LossName = Literal["mse", "half_mse"]
LOSS_FACTORS = {"mse": 1.0, "half_mse": 0.5}


@dataclass(frozen=True)
class Quadratic:
    """f(θ) = minimum + ‖root·θ − target‖². Methods take one θ or a row per θ."""

    root: Array
    target: Array
    minimum: float

    def excess(self, theta: Array) -> Array:
        """f(θ) − minimum as a sum of squares, since subtracting two losses would leave only noise."""
        misses = theta @ self.root.T - self.target
        squares: Array = np.einsum("...i,...i->...", misses, misses)
        return squares

    def __call__(self, theta: Array) -> Array:
        return self.minimum + self.excess(theta)


@dataclass(frozen=True)
class Curvature:
    """The Hessian's eigenvalues, steepest first and exactly 0 where flat, and a direction (row) for each."""

    eigenvalues: Array
    directions: Array

    @property
    def steepest(self) -> float:
        return float(self.eigenvalues[0]) or 1.0  # on a wholly flat loss, any rate is as good as another

    @property
    def flattest(self) -> float:
        """Among the directions that curve at all: descent never moves along the others."""
        return float(self.eigenvalues[self.eigenvalues > 0].min(initial=self.steepest))

    @property
    def stability_limit(self) -> float:
        """Plain descent diverges above this rate."""
        return 2 / self.steepest

    @property
    def fastest_rate(self) -> float:
        return 2 / (self.steepest + self.flattest)

    @property
    def condition_number(self) -> float:
        return self.steepest / self.flattest


@dataclass(frozen=True)
class Objective:
    """factor × (MSE + ridge·‖w‖²) over the scaled parameters θ."""

    summary: Summary
    scaling: Scaling
    factor: float
    ridge: float
    mse: Quadratic
    loss: Quadratic
    optimum: Array
    best: LinearModel
    """The optimum in the data's own units."""

    @cached_property
    def hessian(self) -> Array:
        return 2 * self.loss.root.T @ self.loss.root

    @cached_property
    def pull(self) -> Array:
        """The downhill direction at θ = 0: (2/n)Xᵀy for MSE."""
        return 2 * self.factor * self.mse.target @ self.mse.root

    def gradient(self, theta: Array) -> Array:
        """(2/n)Xᵀ(Xθ − y) = (2/n)XᵀX·θ − (2/n)Xᵀy, with both products made in advance."""
        gradient: Array = theta.dot(self.hessian) - self.pull
        return gradient

    @cached_property
    def curvature(self) -> Curvature:
        # The root's singular values keep small eigenvalues that the Hessian itself has rounded away.
        _, values, directions = np.linalg.svd(self.loss.root)
        eigenvalues = np.zeros(len(self.optimum))
        eigenvalues[: len(values)] = 2 * np.maximum(values, values.max(initial=0) * 1e-60) ** 2
        largest = directions[np.arange(len(directions)), np.abs(directions).argmax(axis=1)]
        return Curvature(eigenvalues, directions * np.sign(largest)[:, None])

    @property
    def tolerance(self) -> float:
        """A negligible excess: a millionth of the minimum, plus a little so that an exact fit can finish."""
        data = self.summary.factor
        spread = data.y_spread or abs(data.y_mean) or 1.0
        return 1e-6 * self.loss.minimum + 1e-12 * spread**2 + (16 * EPSILON * data.y_mean) ** 2


def mean_squared_error(summary: Summary, scaling: Scaling) -> Quadratic:
    """The MSE on the summarised rows, which need not be the rows that the scaling was learned on."""
    data = summary.factor
    root, target = data.root / scaling.scale, data.target
    if summary.intercept:
        # MSE = (the miss at the means)² + the MSE of the centred data.
        at_means = scaling.design(data.means[None])
        root = np.vstack([at_means, np.hstack([np.zeros((len(root), 1)), root])])
        target = np.append(data.y_mean, target)
    return Quadratic(root, target, summary.rmse * summary.rmse)


def make_objective(
    summary: Summary, scaling: Scaling | None = None, loss: str = "mse", ridge: float = 0.0
) -> Objective:
    if loss not in LOSS_FACTORS:
        raise ValueError(f'loss must be "mse" or "half_mse", not {loss!r}.')
    require_number(ridge, "ridge")
    scaling = scaling or learn_scaling(summary)
    mse = mean_squared_error(summary, scaling)
    _require_squarable(mse, summary)
    best = solve(summary, ridge, scaling.scale)
    optimum = scaling.from_original(best)
    if summary.intercept and scaling.shift.any():
        optimum[0] = summary.factor.y_mean  # exact, where the general formula cancels

    root, target, minimum = mse.root, mse.target, mse.minimum
    if ridge:
        penalty = np.sqrt(ridge) * np.eye(len(optimum))[summary.intercept :]
        root = np.vstack([root, penalty])
        target, minimum = root @ optimum, float(mse(optimum) + np.sum((penalty @ optimum) ** 2))
    factor = LOSS_FACTORS[loss]
    scaled = Quadratic(factor**0.5 * root, factor**0.5 * target, factor * minimum)
    return Objective(summary, scaling, factor, ridge, mse, scaled, optimum, best)


def _require_squarable(mse: Quadratic, summary: Summary) -> None:
    y_size = max(abs(summary.factor.y_mean), summary.factor.y_spread)
    for name, size in (("features", np.abs(mse.root).max(initial=0)), ("target", y_size)):
        if size > 1e75 or 0 < size < 1e-75:
            raise ValueError(
                f"The values of the {name} are too {'large' if size > 1 else 'small'} for descent "
                f"(about {size:.0e}). Give them in other units."
            )


def curvature(X: ArrayLike, *, loss: str = "mse", intercept: bool = True, ridge: float = 0.0) -> Curvature:
    """The shape of the loss, which depends on X alone."""
    features = as_features(X)
    any_target = np.arange(len(features), dtype=np.float64)
    return make_objective(summarize(features, any_target, intercept), loss=loss, ridge=ridge).curvature
