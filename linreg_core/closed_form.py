"""The closed form: the parameters at which the gradient is zero, XᵀXθ = Xᵀy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr, solve_triangular

from linreg_core.arrays import Array, as_data, own_names, require_number
from linreg_core.model import LinearModel
from linreg_core.summary import Summary, summarize


@dataclass(frozen=True)
class ClosedFormFit(LinearModel):
    rank: int
    """Of the design matrix. The intercept counts, so a line has rank 2."""
    dependent: tuple[str, ...]
    """The columns that are constant or combinations of one another."""


def fit_closed_form(X: ArrayLike, y: ArrayLike, *, intercept: bool = True, ridge: float = 0.0) -> ClosedFormFit:
    """Minimise MSE + ridge·‖coef‖².

    Where many answers fit equally well (dependent columns, or fewer rows than parameters), this is
    the one with the shortest `coef`. The intercept is neither penalised nor counted in that length.
    """
    require_number(ridge, "ridge")
    features, target = as_data(X, y)
    summary = summarize(features, target, intercept)
    model = solve(summary, ridge, np.ones(features.shape[1]))
    names = own_names(X)
    dependent = tuple(names[j] if names else f"x{j + 1}" for j in summary.dependence.involved)
    return ClosedFormFit(model.intercept, model.coef, summary.rank, dependent, columns=names)


def solve(summary: Summary, ridge: float, units: Array) -> LinearModel:
    """The optimum in the data's own units, where the length of the weights is ‖coef × units‖."""
    coef = _shrunk(summary, ridge, units) if ridge else _shortest(summary, units)
    # The fit passes through the means, so the intercept makes up for any change of weights.
    return LinearModel(summary.bias + float(summary.factor.means @ (summary.weights - coef)), coef)


def _shortest(summary: Summary, units: Array) -> Array:
    """Share the basis columns' weight with the columns that repeat them."""
    basis, redundant = summary.dependence.basis, summary.dependence.redundant
    coef = summary.weights.copy()
    if len(basis) and len(redundant):
        recipe = summary.dependence.recipe * units[basis, None] / units[redundant]
        rotation, triangle = np.linalg.qr(np.vstack([np.eye(len(basis)), recipe.T]))
        shared = rotation[len(basis) :] @ solve_triangular(triangle, (coef * units)[basis], trans="T")
        coef[redundant] = shared / units[redundant]
        coef[basis] -= summary.dependence.recipe @ coef[redundant]
    return coef


def _shrunk(summary: Summary, ridge: float, units: Array) -> Array:
    """Ridge is least squares with one more row per weight, which asks that weight to be 0."""
    root, target = summary.factor.root / units, summary.factor.target
    stacked = np.vstack([root, np.sqrt(ridge) * np.eye(len(units))])
    heavy_first = np.argsort(-np.abs(stacked).max(axis=1))  # keeps light rows from drowning
    rotation, triangle, order = qr(stacked[heavy_first], mode="economic", pivoting=True)
    weights = np.empty(len(units))
    weights[order] = solve_triangular(triangle, rotation.T @ np.pad(target, (0, len(units)))[heavy_first])
    return weights / units
