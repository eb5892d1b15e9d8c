"""What both solvers return: a line, or a plane."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import Array, as_features, as_vector


def predict(X: ArrayLike, intercept: float, coef: ArrayLike) -> Array:
    """ŷ = intercept + X · coef, one value per row of X."""
    features, weights = as_features(X), as_vector(np.atleast_1d(coef), "coef")
    if features.shape[1] != len(weights):
        raise ValueError(
            f"Mismatched shapes: X has {features.shape[1]} columns but the model has {len(weights)}. "
            "Write a single row as [[a, b, …]]."
        )
    return intercept + features @ weights


@dataclass(frozen=True)
class LinearModel:
    intercept: float
    coef: Array

    def predict(self, X: ArrayLike) -> Array:
        return predict(X, self.intercept, self.coef)
