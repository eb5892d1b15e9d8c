"""Reduce the data once. For squared error, nothing afterwards depends on the number of rows."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Array
from linreg_core.dependence import Dependence, find_dependence
from linreg_core.factor import Factor, factorize
from linreg_core.refinement import solve_accurately


@dataclass(frozen=True)
class Summary:
    rows: int
    intercept: bool
    factor: Factor
    dependence: Dependence
    bias: float
    weights: Array
    """With `bias`, one least-squares solution: the one that gives redundant columns no weight."""
    rmse: float

    @property
    def rank(self) -> int:
        """Of the design matrix, so the intercept counts."""
        return len(self.dependence.basis) + self.intercept

    @property
    def parameters(self) -> int:
        return len(self.weights) + self.intercept


def summarize(X: Array, y: Array, intercept: bool = True) -> Summary:
    """X has shape (rows, features) and y (rows,), both finite."""
    dependence, factor = find_dependence(factorize(X, y, intercept), len(y))
    weights = np.zeros(X.shape[1])
    bias, weights[dependence.basis], rmse = solve_accurately(X, y, factor, dependence.basis, intercept)
    return Summary(len(y), bool(intercept), factor, dependence, bias, weights, rmse)
