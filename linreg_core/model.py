"""The model, which is a line or a plane, and the scores of its predictions."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.data.checks import as_pair, as_rows_and_weights, column_order
from linreg_core.numerics.arrays import Array


def predict(X: ArrayLike, intercept: float, coef: ArrayLike) -> Array:
    """ŷ = intercept + X · coef, one value per row of X."""
    rows, weights = as_rows_and_weights(X, coef)
    return intercept + rows @ weights


@dataclass(frozen=True)
class LinearModel:
    intercept: float
    coef: Array
    columns: tuple[str, ...] = field(default=(), kw_only=True)  # the names, if a data frame was fitted

    def predict(self, X: ArrayLike) -> Array:
        return predict(X, self.intercept, self.coef[column_order(X, self.columns)])


def mse(y: ArrayLike, predicted: ArrayLike) -> float:
    """The mean squared error: always the plain mean, whichever loss was descended."""
    actual, guess = as_pair(y, predicted)
    return float(np.mean((actual - guess) ** 2))


def rmse(y: ArrayLike, predicted: ArrayLike) -> float:
    return math.sqrt(mse(y, predicted))


def mae(y: ArrayLike, predicted: ArrayLike) -> float:
    """The mean absolute error, which an outlier sways less than it does the MSE."""
    actual, guess = as_pair(y, predicted)
    return float(np.mean(np.abs(actual - guess)))


def r_squared(y: ArrayLike, predicted: ArrayLike) -> float:
    """1 is perfect, 0 is as good as predicting y's mean, and less is worse. NaN if y is constant."""
    actual, guess = as_pair(y, predicted)
    variance = float(np.var(actual - actual[0]))  # the subtraction makes it exactly 0 for a constant
    return 1 - mse(actual, guess) / variance if variance else math.nan
