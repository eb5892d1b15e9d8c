"""How far predictions are from the truth."""

import math

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import as_vector


def mse(y: ArrayLike, predicted: ArrayLike) -> float:
    """The mean squared error: always the plain mean, whichever loss was descended."""
    actual, guess = as_vector(y, "y"), as_vector(predicted, "predicted")
    if len(actual) != len(guess):
        raise ValueError(f"Mismatched shapes: y has {len(actual)} values but predicted has {len(guess)}.")
    return float(np.mean((actual - guess) ** 2))


def rmse(y: ArrayLike, predicted: ArrayLike) -> float:
    return math.sqrt(mse(y, predicted))


def r_squared(y: ArrayLike, predicted: ArrayLike) -> float:
    """1 is perfect, 0 is as good as predicting y's mean, and less is worse. NaN if y is constant."""
    return explained(mse(y, predicted), variance(y))


def variance(y: ArrayLike) -> float:
    """The MSE of predicting the mean. Exactly 0 for a constant, which rounding could otherwise hide."""
    actual = as_vector(y, "y")
    return float(np.var(actual - actual[0]))


def explained(error: float, y_variance: float) -> float:
    """R² from the MSE."""
    return 1 - error / y_variance if y_variance > 0 else math.nan
