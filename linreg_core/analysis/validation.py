"""Cross-validation: the error on rows that the fit has not seen, with every row taking a turn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_core.closed_form import solve_normal_equation
from linreg_core.data.checks import require_number
from linreg_core.data.seeds import random_stream
from linreg_core.numerics.arrays import Array, Indices, row_blocks
from linreg_core.numerics.factorization import Factorization, factorize, pooled
from linreg_core.numerics.shrinkage import shrink
from linreg_core.scaling import ScalingName, learn_scaling

FOLDS = 5
CURVE_POINTS = 10
MOST_CURVE_ROWS = 20_000


def folds(rows: int) -> list[Indices]:
    """Always the same shuffle, so that everyone with the same table gets the same figure."""
    fold_of = random_stream(0, "folds").permutation(rows) % FOLDS
    return [np.flatnonzero(fold_of == fold) for fold in range(min(FOLDS, rows))]


def _fits(training: Factorization, scaling: ScalingName, ridges: Sequence[float]) -> tuple[Array, Array]:
    """An intercept and a row of weights per ridge penalty. The scaling is learned on the training rows alone."""
    summary = solve_normal_equation(training)
    units = learn_scaling(scaling, training.means, summary.factorization.spreads, training.intercept).scale
    biases, weights = map(np.array, zip(*(shrink(summary, ridge, units) for ridge in ridges), strict=True))
    return biases, weights


def cross_validated_mse(X: Array, y: Array, intercept: bool, scaling: ScalingName, ridges: Sequence[float]) -> Array:
    """For each ridge penalty, the MSE when each fold is predicted by the closed form of the other folds."""
    parts = folds(len(y))
    factorizations = [factorize(X[rows], y[rows], intercept) for rows in parts]
    squares = np.zeros(len(ridges))
    for fold, rows in enumerate(parts):
        biases, weights = _fits(pooled(factorizations[:fold] + factorizations[fold + 1 :]), scaling, ridges)
        for block in row_blocks(len(rows), X.shape[1]):
            squares += np.sum((X[rows[block]] @ weights.T + biases - y[rows[block], None]) ** 2, axis=0)
    return squares / len(y)


@dataclass(frozen=True)
class LearningCurve:
    sizes: Indices
    training: Array
    """The MSE on the rows that were fitted, averaged over the folds."""
    validation: Array
    """The MSE on the folds that were left out."""


def learning_curve(X: Array, y: Array, intercept: bool, scaling: ScalingName, ridge: float) -> LearningCurve:
    """Predict each fold from more and more rows of the other folds. Large data is sampled first."""
    require_number(ridge, "ridge")
    if len(y) < 2:
        raise ValueError("A learning curve needs at least 2 rows: one to fit and one to predict.")
    stream = random_stream(0, "learning curve")
    if len(y) > MOST_CURVE_ROWS:
        sample = stream.permutation(len(y))[:MOST_CURVE_ROWS]
        X, y = X[sample], y[sample]
    parts, order = folds(len(y)), stream.permutation(len(y))
    most = len(y) - len(parts[0])
    # With barely more rows than parameters, the error on new rows is so wild that it would hide the rest.
    fewest = min(X.shape[1] + intercept + 3, max(most // 2, 1))
    sizes = np.unique(np.geomspace(fewest, most, CURVE_POINTS).round().astype(np.intp))
    training, validation = np.zeros((2, len(sizes)))
    for rows in parts:
        others, X_out, y_out = order[~np.isin(order, rows)], X[rows], y[rows]
        X_in, y_in = X[others], y[others]
        for point, size in enumerate(sizes):
            (bias,), (weights,) = _fits(factorize(X_in[:size], y_in[:size], intercept), scaling, [ridge])
            training[point] += np.mean((X_in[:size] @ weights + bias - y_in[:size]) ** 2)
            validation[point] += np.sum((X_out @ weights + bias - y_out) ** 2)
    return LearningCurve(sizes, training / len(parts), validation / len(y))
