"""Smaller weights than plain least squares gives: ridge, and the shortest of many equally good answers."""

import numpy as np
from scipy.linalg import qr, solve_triangular

from linreg_core.numerics.arrays import Array
from linreg_core.numerics.summary import Summary

# Rounding may blur the predictions by this share of y's spread before weights count as unusable.
MOST_BLUR = 1e-5


def shrink(summary: Summary, ridge: float, units: Array | None = None) -> tuple[float, Array]:
    """The intercept and the weights that minimise MSE + ridge·‖weights × units‖²."""
    data = summary.factorization
    if not ridge and not len(summary.dependence.redundant):
        return summary.bias, summary.weights
    units = np.ones(len(summary.weights)) if units is None else units
    weights = _penalised(summary, np.sqrt(ridge) * units) if ridge else _shortest(summary, units)
    if np.abs(weights) @ data.rounding > MOST_BLUR * data.y_spread:
        # Huge terms that cancel on paper do not cancel in float64, so each weight also pays for its rounding.
        weights = _penalised(summary, np.hypot(np.sqrt(ridge) * units, data.rounding))
    return data.y_mean - float(data.means @ weights), weights


def _shortest(summary: Summary, units: Array) -> Array:
    """Share the basis columns' weight with the columns that repeat them."""
    basis, redundant = summary.dependence.basis, summary.dependence.redundant
    weights = summary.weights.copy()
    if len(basis):
        combinations = summary.dependence.combinations * units[basis, None] / units[redundant]
        rotation, triangle = np.linalg.qr(np.vstack([np.eye(len(basis)), combinations.T]))
        shared = rotation[len(basis) :] @ solve_triangular(triangle, (weights * units)[basis], trans="T")
        weights[redundant] = shared / units[redundant]
        weights[basis] -= summary.dependence.combinations @ weights[redundant]
    return weights


def _penalised(summary: Summary, prices: Array) -> Array:
    """Ridge is least squares with one more row per weight, which asks that weight to be 0."""
    data = summary.factorization
    stacked = np.vstack([data.root / prices, np.eye(len(prices))])
    order = np.argsort(-np.abs(stacked).max(axis=1))  # QR keeps small rows accurate only if they come last
    rotation, triangle, pivots = qr(stacked[order], mode="economic", pivoting=True)
    weights = np.empty(len(prices))
    weights[pivots] = solve_triangular(triangle, rotation.T @ np.pad(data.target, (0, len(prices)))[order])
    return weights / prices
