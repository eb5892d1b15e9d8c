"""What both solvers return: a line, or a plane."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import Array, as_features, as_vector, own_names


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

    columns: tuple[str, ...] = field(default=(), kw_only=True)
    """The names of the data frame that was fitted, if it was one."""

    def predict(self, X: ArrayLike) -> Array:
        """A data frame with the fitted columns in another order is matched by name."""
        names = own_names(X)
        if names != self.columns and len(set(names)) == len(self.columns) and set(names) == set(self.columns):
            return predict(X, self.intercept, self.coef[[self.columns.index(name) for name in names]])
        return predict(X, self.intercept, self.coef)
