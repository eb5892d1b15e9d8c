"""Cross-validation: the error on rows that the fit has not seen, with every row taking a turn."""

from collections.abc import Sequence

import numpy as np

from linreg_core.closed_form import solve_normal_equation
from linreg_core.data.seeds import random_stream
from linreg_core.numerics.arrays import Array, Indices, row_blocks
from linreg_core.numerics.factorization import factorize, pooled
from linreg_core.numerics.shrinkage import shrink
from linreg_core.scaling import ScalingName, learn_scaling

FOLDS = 5


def folds(rows: int) -> list[Indices]:
    """Always the same shuffle, so that everyone with the same table gets the same figure."""
    fold_of = random_stream(0, "folds").permutation(rows) % FOLDS
    return [np.flatnonzero(fold_of == fold) for fold in range(min(FOLDS, rows))]


def cross_validated_mse(X: Array, y: Array, intercept: bool, scaling: ScalingName, ridges: Sequence[float]) -> Array:
    """For each ridge penalty, the MSE when each fold is predicted by the closed form of the other folds."""
    parts = folds(len(y))
    factorizations = [factorize(X[rows], y[rows], intercept) for rows in parts]
    squares = np.zeros(len(ridges))
    for fold, rows in enumerate(parts):
        summary = solve_normal_equation(pooled(factorizations[:fold] + factorizations[fold + 1 :]))
        units = learn_scaling(scaling, summary.factorization.means, summary.factorization.spreads, intercept).scale
        biases, weights = map(np.array, zip(*(shrink(summary, ridge, units) for ridge in ridges), strict=True))
        for block in row_blocks(len(rows), X.shape[1]):
            squares += np.sum((X[rows[block]] @ weights.T + biases - y[rows[block], None]) ** 2, axis=0)
    return squares / len(y)
