"""The loss on one data set. Under squared error it is a bowl, known exactly from the data's summary.

That is a shortcut: it gives the numbers of losses.py, at a cost that does not depend on the rows.
Absolute error and Huber's loss have no such shortcut, and read every row at every step.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.analysis.interior_point import minimise
from linreg_core.analysis.piecewise import Piecewise
from linreg_core.closed_form import least_squares
from linreg_core.data.checks import as_data, as_features, require_choice
from linreg_core.gradient_descent import Gradient, Method, descend
from linreg_core.losses import Loss
from linreg_core.model import LinearModel
from linreg_core.numerics.arrays import EPSILON, Array, Indices, row_blocks
from linreg_core.numerics.shortcuts import refined_shrink
from linreg_core.numerics.shrinkage import blurs, shrink
from linreg_core.numerics.summary import Summary
from linreg_core.optimizers import State
from linreg_core.scaling import Scaling, ScalingName, learn_scaling

# Up to here, a loss that reads rows is quick enough for a page. The functions themselves take any size.
MOST_ROWS_READ = 10_000
MOST_ROW_CELLS = 100_000  # rows × parameters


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


def curvature_of(root: Array) -> Curvature:
    """That of ‖root·θ‖². The root's singular values keep small eigenvalues that the Hessian itself rounds away."""
    _, values, directions = np.linalg.svd(root, full_matrices=len(root) < root.shape[1])
    eigenvalues = np.zeros(root.shape[1])
    eigenvalues[: len(values)] = 2 * np.maximum(values, values.max(initial=0) * 1e-60) ** 2
    largest = directions[np.arange(len(directions)), np.abs(directions).argmax(axis=1)]
    return Curvature(eigenvalues, directions * np.sign(largest)[:, None])


def exact_fit_error(summary: Summary) -> float:
    """An MSE this small is only rounding, and counts as 0."""
    data = summary.factorization
    return 1e-24 * (data.y_spread or abs(data.y_mean) or 1.0) ** 2 + (16 * EPSILON * data.y_mean) ** 2


def is_exact(summary: Summary) -> bool:
    return summary.rmse * summary.rmse <= exact_fit_error(summary)


def mean_squared_error(summary: Summary, scaling: Scaling) -> Quadratic:
    """The MSE on the summarised rows, which need not be the rows that the scaling was learned on."""
    data = summary.factorization
    root, target = data.root / scaling.scale, summary.reconciled_target
    if summary.intercept:
        # MSE = (the miss at the means)² + the MSE of the centred data.
        at_means = scaling.design(data.means[None])
        root = np.vstack([at_means, np.hstack([np.zeros((len(root), 1)), root])])
        target = np.append(data.y_mean, target)
    return Quadratic(root, target, summary.rmse * summary.rmse)


class Objective:
    """A loss, the rows that it is measured on, and the scaled parameters θ that it is a function of.

    This class is for a quadratic loss. `make_objective` picks the class for any loss.
    """

    def __init__(self, X: Array, y: Array, summary: Summary, loss: Loss, scaling: ScalingName = "raw") -> None:
        data = summary.factorization
        self.X, self.y, self.summary, self.loss, self.scaling_name = X, y, summary, loss, scaling
        self.scaling = learn_scaling(scaling, data.means, data.spreads, summary.intercept)
        self.mse = mean_squared_error(summary, self.scaling)
        self._require_squarable()
        self.best, self.optimum = self._minimise()
        """The optimum in the data's own units, and as θ."""

    def _minimise(self) -> tuple[LinearModel, Array]:
        if not self.loss.is_quadratic:
            raise ValueError("This loss has no closed form. Build its objective with make_objective.")
        return self._closed_form

    @cached_property
    def _closed_form(self) -> tuple[LinearModel, Array]:
        model = LinearModel(*refined_shrink(self.summary, self.X, self.y, self.loss.ridge, self.scaling.scale))
        return self._in_both_units(model, self.summary.factorization.y_mean)

    def _in_both_units(self, model: LinearModel, at_means: float) -> tuple[LinearModel, Array]:
        theta = self.scaling.from_original(model)
        if self.summary.intercept and self.scaling.shift.any():
            theta[0] = at_means  # exact, where the general formula cancels
        return model, theta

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
        """The closed form with another penalty on the scaled weights. It reads no rows, so a ridge is not refined."""
        return LinearModel(*shrink(self.summary, ridge, self.scaling.scale))

    @property
    def _weight_rows(self) -> Array:
        return np.eye(self.summary.parameters)[self.summary.intercept :]

    @property
    def _ridge_rows(self) -> Array:
        rows: Array = np.sqrt(self.loss.ridge) * self._weight_rows
        return rows

    @cached_property
    def bowl(self) -> Quadratic:
        """Squared error with the ridge penalty, as a function of θ. For a quadratic loss, that is the loss."""
        root, target, minimum = self.mse.root, self.mse.target, self.mse.minimum
        if self.loss.ridge:
            root, lowest = np.vstack([root, self._ridge_rows]), self._closed_form[1]
            target, minimum = root @ lowest, float(self.mse(lowest) + np.sum((self._ridge_rows @ lowest) ** 2))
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
    def loss_of_the_mean(self) -> float:
        """The loss of a model that ignores the features."""
        return self.loss.factor * self.summary.factorization.y_spread**2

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

    @property
    def lasso_slopes(self) -> Array | None:
        """The slope of the lasso penalty for each parameter, where that parameter is above 0."""
        loss = self.loss
        slopes = loss.factor * loss.lasso * loss.weights(np.ones(loss.intercept + len(self.scaling.scale)))
        return slopes if slopes.any() else None

    def walk(self, method: Method, rate: float | Array, start: Array) -> Iterator[tuple[Array, State]]:
        """The loop, on this loss."""
        return descend(self.gradients(method), start, rate, method, self.lasso_slopes)

    @cached_property
    def curvature(self) -> Curvature:
        """That of the bowl."""
        return curvature_of(self.bowl.root)

    def curvature_from(self, start: Array) -> Curvature:
        """The curvature that a learning rate must allow for, on the way from `start`."""
        return self.curvature

    @cached_property
    def steepest_row(self) -> float:
        """The largest curvature that a batch of one row can have."""
        designs = (self.scaling.design(self.X[rows]) for rows in row_blocks(*self.X.shape))
        longest = max(float(np.einsum("ij,ij->i", design, design).max()) for design in designs)
        return 2 * self.loss.factor * (longest + self.loss.ridge)


class PiecewiseObjective(Objective):
    """A loss with no closed form. This class is squared error with a lasso, for which the summary still serves."""

    def _pieces(self, scaling: Scaling) -> Piecewise:
        """The loss without its penalties, up to a constant and its factor."""
        mse, none = mean_squared_error(self.summary, scaling), np.zeros(0)
        return Piecewise(mse.root, mse.target, mse.root[:0], none, none)

    def _penalised_pieces(self, scaling: Scaling) -> Piecewise:
        f, ridge = self._pieces(scaling), self._ridge_rows
        lasso = self.loss.lasso * self._weight_rows[: None if self.loss.lasso else 0]
        root, target, zeros = np.vstack([f.root, ridge]), np.append(f.target, np.zeros(len(ridge))), [0] * len(lasso)
        rows = np.asfortranarray(np.vstack([f.rows, lasso]))
        return Piecewise(root, target, rows, np.append(f.offsets, zeros), np.append(f.widths, zeros))

    @cached_property
    def pieces(self) -> Piecewise:
        """The loss divided by its factor, up to a constant, as a function of θ − optimum."""
        return self._penalised_pieces(self.scaling).around(self.optimum)

    def _minimise(self) -> tuple[LinearModel, Array]:
        data, first = self.summary.factorization, int(self.summary.intercept)
        if not len(data.means):
            return self._without_features()
        # Centring leaves the weights and their penalties as they are, and keeps large offsets from costing digits.
        centred = replace(self.scaling, shift=data.means)
        origin = np.append([data.y_mean] * first, np.zeros(len(data.means)))
        f = self._penalised_pieces(centred).around(origin)
        if self.loss.ridge or self.loss.lasso:
            start = min(0 * origin, centred.from_original(self.solve(self.loss.ridge)) - origin, key=f)
            step = minimise(f, start)
            rounding = data.rounding / centred.scale
            if len(self.summary.dependence.redundant) and blurs(step[first:], rounding, data.y_spread):
                # Huge terms that cancel in the summary do not cancel on the rows, so each pays for its rounding.
                root = np.vstack([f.root, rounding[:, None] * self._weight_rows])
                f = replace(f, root=root, target=np.append(f.target, 0 * rounding))
                step = minimise(f, min(0 * start, start, key=f))
            theta = origin + self._with_exact_zeros(f, step)
            model = centred.model(theta)
        else:
            # Without a penalty, nothing decides between dependent columns, so the solver gets only a basis.
            basis = np.eye(len(origin))[:, np.append(np.arange(first), first + self.summary.dependence.basis)]
            start = (centred.from_original(LinearModel(self.summary.bias, self.summary.weights)) - origin) @ basis
            theta = origin + basis @ (minimise(f.on_columns(basis), start) if len(start) else start)
            model = self._shortest(centred.model(theta), first * theta[0])
        return self._in_both_units(model, theta[0])

    def _without_features(self) -> tuple[LinearModel, Array]:
        return self._closed_form

    def _with_exact_zeros(self, f: Piecewise, theta: Array) -> Array:
        """The solver only nears the lasso's corners. A weight whose removal costs nothing belongs at exactly 0."""
        allowed = f(theta) * (1 + 1e-12) + 1e-12 * self.mse.minimum * self.loss.is_squared
        for j in range(self.summary.intercept, len(theta) if self.loss.lasso else 0):
            without = np.where(np.arange(len(theta)) == j, 0.0, theta)
            theta = without if f(without) <= allowed else theta
        return theta

    def _shortest(self, model: LinearModel, at_means: float) -> LinearModel:
        """The shortest weights with the same predictions: the closed form of those predictions."""
        data = self.summary.factorization
        data = replace(data, target=data.root @ model.coef, y_mean=float(at_means))
        predictions = replace(self.summary, factorization=data, bias=model.intercept, weights=model.coef)
        return LinearModel(*shrink(predictions, 0.0, self.scaling.scale))

    def _value(self, theta: Array) -> Array:
        return self.loss.factor * (self.mse(theta) + self.loss.penalty(theta))

    @cached_property
    def minimum(self) -> float:
        return float(self._value(self.optimum))

    def excess(self, theta: Array) -> Array:
        return np.maximum(self._value(theta) - self.minimum, 0)


class RowObjective(PiecewiseObjective):
    """Absolute error or Huber's loss, with any penalties."""

    @cached_property
    def design(self) -> Array:
        return np.asfortranarray(self.scaling.design(self.X))  # whole columns multiply more quickly

    def _pieces(self, scaling: Scaling) -> Piecewise:
        # Huber's loss is δ × the absolute error, with its corner rounded over ±δ.
        rows, delta = len(self.y), self.loss.delta * (self.loss.name == "huber")
        share = (delta or 1.0) / rows
        design = share * scaling.design(self.X)
        return Piecewise(design[:0], np.zeros(0), design, share * self.y, np.full(rows, share * delta))

    def _without_features(self) -> tuple[LinearModel, Array]:
        theta = np.array([np.median(self.y)])
        if self.loss.name == "huber":
            theta += minimise(self._pieces(self.scaling).around(theta), np.zeros(1))
        return self.scaling.model(theta), theta

    def _value(self, theta: Array) -> Array:
        thetas, size = theta.reshape(-1, theta.shape[-1]), max(1, 16_000 // len(self.y))
        blocks = [thetas[first : first + size] for first in range(0, max(len(thetas), 1), size)]
        values = np.concatenate([self.loss.value(self.design, self.y, block) for block in blocks])
        return values.reshape(theta.shape[:-1])

    def gradient(self, theta: Array) -> Array:
        return self.loss.gradient(self.design, self.y, theta)

    @cached_property
    def _error_sizes(self) -> Array:
        sizes: Array = np.abs(self.design @ self.optimum - self.y)
        return sizes

    @cached_property
    def typical_error(self) -> float:
        """The optimum's median error, which outliers do not inflate, plus a little so that it is never 0."""
        # Under absolute error the line passes through one row per parameter, and those rows say nothing of the noise.
        others = np.sort(self._error_sizes)[min(self.summary.rank, len(self.y) - 1) :]
        spread = np.median(np.abs(self.y - np.median(self.y))) or np.abs(self.y).max() or 1.0
        return float(np.median(others) + 0.01 * spread)

    @cached_property
    def tolerance(self) -> float:
        rounding = 16 * EPSILON * float(np.abs(self.y).mean() + np.abs(self.design).mean(axis=0) @ np.abs(self.optimum))
        if self.loss.name == "huber":
            return 1e-6 * self.minimum + float(self.loss.of_errors(np.array(1e-6 * self.typical_error + rounding)))
        # Steps of rate r rattle around a corner about r/n² above it. They pass once r is well below a typical error.
        return min(max(0.1 / len(self.y) ** 2, 1e-8), 1e-3) * self.typical_error + rounding

    @cached_property
    def loss_of_the_mean(self) -> float:
        return float(self.loss.of_errors(self.y - self.summary.factorization.y_mean).mean())

    def _row_curvatures(self, start: Array) -> Array:
        if self.loss.name == "huber":
            # Between any θ and the optimum, a row's slope changes by at most this much per unit of error.
            # So below 2/λmax, no step of plain descent ends further from the optimum than it began.
            return np.minimum(1, 2 * self.loss.delta / (self._error_sizes + self.loss.delta))
        # Corners have no curvature, but from a distance many of them look like a curve. A far start needs
        # longer steps, which see them from further off.
        distance = float(np.abs(self.design @ (start - self.optimum)).mean())
        return 1 / (self._error_sizes + max(self.typical_error, distance / 30))

    def curvature_from(self, start: Array) -> Curvature:
        rows = self.design * np.sqrt(self._row_curvatures(start) / (2 * len(self.y)))[:, None]
        shape = curvature_of(np.vstack([rows, self._ridge_rows]))
        return replace(shape, eigenvalues=shape.eigenvalues * (self.curvature.eigenvalues > 0))

    @cached_property
    def steepest_row(self) -> float:
        curvatures = self._row_curvatures(np.zeros_like(self.optimum))
        return float(np.max(np.vecdot(self.design, self.design)) * curvatures.mean()) + 2 * self.loss.ridge


def make_objective(X: Array, y: Array, summary: Summary, loss: Loss, scaling: ScalingName = "raw") -> Objective:
    """The objective for any loss. Penalties apply to the scaled weights."""
    kind = Objective if loss.is_quadratic else PiecewiseObjective if loss.is_squared else RowObjective
    return kind(X, y, summary, loss, scaling)


def objective_of(X: ArrayLike, y: ArrayLike, loss: Loss) -> Objective:
    features, target = as_data(X, y)
    if not (features.shape[1] or loss.intercept):
        raise ValueError("X is empty of features and there is no intercept, so the model has nothing to fit.")
    return make_objective(features, target, least_squares(features, target, loss.intercept), loss)


def curvature(X: ArrayLike, *, loss: str = "mse", intercept: bool = True, ridge: float = 0.0) -> Curvature:
    """The shape of the loss, which depends on X alone."""
    require_choice(loss, "loss", ("mse", "half_mse"))  # the others curve differently from place to place
    features = as_features(X)
    return objective_of(features, np.arange(len(features)), Loss(loss, ridge, intercept)).curvature
