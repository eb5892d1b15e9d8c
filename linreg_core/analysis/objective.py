"""The loss on one data set. Under squared error it is a bowl, known exactly from the data's summary.

That is a shortcut: it gives the numbers of losses.py, at a cost that does not depend on the rows.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.closed_form import least_squares
from linreg_core.data.checks import as_data, as_features
from linreg_core.gradient_descent import Gradient, Method
from linreg_core.losses import Loss
from linreg_core.model import LinearModel
from linreg_core.numerics.arrays import EPSILON, Array, Indices, row_blocks
from linreg_core.numerics.shrinkage import shrink
from linreg_core.numerics.summary import Summary
from linreg_core.scaling import Scaling, ScalingName, learn_scaling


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
        """The best rate in the long run. From a given start, a slightly lower one may arrive first."""
        return 2 / (self.steepest + self.flattest)

    @property
    def condition_number(self) -> float:
        return self.steepest / self.flattest


def exact_fit_error(summary: Summary) -> float:
    """An MSE this small is only rounding, and counts as 0."""
    data = summary.factorization
    return 1e-24 * (data.y_spread or abs(data.y_mean) or 1.0) ** 2 + (16 * EPSILON * data.y_mean) ** 2


def is_exact(summary: Summary) -> bool:
    return summary.rmse * summary.rmse <= exact_fit_error(summary)


def mean_squared_error(summary: Summary, scaling: Scaling) -> Quadratic:
    """The MSE on the summarised rows, which need not be the rows that the scaling was learned on."""
    data = summary.factorization
    root, target = data.root / scaling.scale, data.target
    if summary.intercept:
        # MSE = (the miss at the means)² + the MSE of the centred data.
        at_means = scaling.design(data.means[None])
        root = np.vstack([at_means, np.hstack([np.zeros((len(root), 1)), root])])
        target = np.append(data.y_mean, target)
    return Quadratic(root, target, summary.rmse * summary.rmse)


class Objective:
    """A loss, the rows that it is measured on, and the scaled parameters θ that it is a function of."""

    def __init__(self, X: Array, y: Array, summary: Summary, loss: Loss, scaling: ScalingName = "raw") -> None:
        data = summary.factorization
        self.X, self.y, self.summary, self.loss = X, y, summary, loss
        self.scaling = learn_scaling(scaling, data.means, data.spreads, summary.intercept)
        self.mse = mean_squared_error(summary, self.scaling)
        self._require_squarable()
        self.best = self.solve(loss.ridge)
        """The optimum in the data's own units."""
        self.optimum = self.scaling.from_original(self.best)
        if summary.intercept and self.scaling.shift.any():
            self.optimum[0] = data.y_mean  # exact, where the general formula cancels

    def _require_squarable(self) -> None:
        data = self.summary.factorization
        sizes = {"features": np.abs(self.mse.root).max(initial=0), "target": max(abs(data.y_mean), data.y_spread)}
        for name, size in sizes.items():
            if size > 1e75 or 0 < size < 1e-75:
                raise ValueError(
                    f"The values of the {name} are too {'large' if size > 1 else 'small'} for descent "
                    f"(about {size:.0e}). Give them in other units."
                )

    def solve(self, ridge: float) -> LinearModel:
        """The closed form, with the penalty on the scaled weights."""
        return LinearModel(*shrink(self.summary, ridge, self.scaling.scale))

    @cached_property
    def bowl(self) -> Quadratic:
        """The loss as a function of θ."""
        root, target, minimum = self.mse.root, self.mse.target, self.mse.minimum
        if self.loss.ridge:
            penalty = np.sqrt(self.loss.ridge) * np.eye(len(self.optimum))[self.summary.intercept :]
            root = np.vstack([root, penalty])
            target, minimum = root @ self.optimum, float(self.mse(self.optimum) + np.sum((penalty @ self.optimum) ** 2))
        factor = self.loss.factor
        return Quadratic(factor**0.5 * root, factor**0.5 * target, factor * minimum)

    @property
    def minimum(self) -> float:
        return self.bowl.minimum

    def excess(self, theta: Array) -> Array:
        """How far the loss is above its minimum."""
        return self.bowl.excess(theta)

    @cached_property
    def tolerance(self) -> float:
        """A negligible excess: a millionth of the minimum, plus a little so that an exact fit can finish."""
        data = self.summary.factorization
        spread = data.y_spread or abs(data.y_mean) or 1.0
        return 1e-6 * self.minimum + 1e-12 * spread**2 + exact_fit_error(self.summary)

    @cached_property
    def hessian(self) -> Array:
        return 2 * self.bowl.root.T @ self.bowl.root

    @cached_property
    def downhill_at_zero(self) -> Array:
        return 2 * self.loss.factor * self.mse.target @ self.mse.root

    def gradient(self, theta: Array) -> Array:
        """(2/n)Xᵀ(Xθ − y) = (2/n)XᵀX·θ − (2/n)Xᵀy, with both products made in advance."""
        # vecmat rounds a run in a batch exactly as it rounds that run alone.
        gradient: Array = np.vecmat(theta, self.hessian) - self.downhill_at_zero
        return gradient

    def gradient_on(self, rows: Indices, theta: Array) -> Array:
        return self.loss.gradient(self.scaling.design(self.X[rows]), self.y[rows], theta)

    def is_stochastic(self, method: Method) -> bool:
        return method.steps_per_epoch(len(self.y)) > 1

    def gradients(self, method: Method) -> Gradient:
        """The function that the loop calls once per step. With batches, each call moves on to the next."""
        if not self.is_stochastic(method):
            return self.gradient
        batches = method.batches(len(self.y))
        return lambda theta: self.gradient_on(next(batches), theta)

    @cached_property
    def curvature(self) -> Curvature:
        # The root's singular values keep small eigenvalues that the Hessian itself has rounded away.
        _, values, directions = np.linalg.svd(self.bowl.root)
        eigenvalues = np.zeros(len(self.optimum))
        eigenvalues[: len(values)] = 2 * np.maximum(values, values.max(initial=0) * 1e-60) ** 2
        largest = directions[np.arange(len(directions)), np.abs(directions).argmax(axis=1)]
        return Curvature(eigenvalues, directions * np.sign(largest)[:, None])

    @cached_property
    def steepest_row(self) -> float:
        """The largest curvature that a batch of one row can have."""
        designs = (self.scaling.design(self.X[rows]) for rows in row_blocks(*self.X.shape))
        longest = max(float(np.einsum("ij,ij->i", design, design).max()) for design in designs)
        return 2 * self.loss.factor * (longest + self.loss.ridge)


def objective_of(X: ArrayLike, y: ArrayLike, loss: Loss) -> Objective:
    features, target = as_data(X, y)
    return Objective(features, target, least_squares(features, target, loss.intercept), loss)


def curvature(X: ArrayLike, *, loss: str = "mse", intercept: bool = True, ridge: float = 0.0) -> Curvature:
    """The shape of the loss, which depends on X alone."""
    features = as_features(X)
    return objective_of(features, np.arange(len(features)), Loss(loss, ridge, intercept)).curvature
