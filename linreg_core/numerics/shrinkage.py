"""Smaller weights than plain least squares gives: ridge, and the shortest of many equally good answers."""

import numpy as np
from scipy.linalg import qr, qr_multiply, solve_triangular

from linreg_core.numerics.arrays import Array
from linreg_core.numerics.summary import Summary

# Rounding may blur the predictions by this share of y's spread before weights count as unusable.
MOST_BLUR = 1e-5


def blurs(weights: Array, rounding: Array, y_spread: float) -> bool:
    return bool(np.abs(weights) @ rounding > MOST_BLUR * y_spread)


def shrink(summary: Summary, ridge: float, units: Array | None = None) -> tuple[float, Array]:
    """The intercept and the weights that minimise MSE + ridge·‖weights × units‖²."""
    data = summary.factorization
    if not ridge and not len(summary.dependence.redundant):
        return summary.bias, summary.weights
    units = np.ones(len(summary.weights)) if units is None else units
    weights = _penalised(summary, np.sqrt(ridge) * units) if ridge else _shortest(summary, units)
    if blurs(weights, data.rounding, data.y_spread):
        # Huge terms that cancel on paper do not cancel in float64, so each weight also pays for its rounding.
        weights = _penalised(summary, np.hypot(np.sqrt(ridge) * units, data.rounding))
    return data.y_mean - float(data.means @ weights), weights


def _shortest(summary: Summary, units: Array) -> Array:
    """Share the basis columns' weight with the columns that repeat them."""
    basis, redundant = summary.dependence.basis, summary.dependence.redundant
    weights = summary.weights.copy()
    if len(basis):
        combinations = summary.dependence.combinations * units[basis, None] / units[redundant]
        # The lengths are |w − Cs|² + |s|², for the share s. That is a ridge problem too.
        shared = _unit_ridge(combinations, (weights * units)[basis])
        weights[redundant] = shared / units[redundant]
        weights[basis] -= summary.dependence.combinations @ weights[redundant]
    return weights


def _penalised(summary: Summary, prices: Array) -> Array:
    data = summary.factorization
    return _unit_ridge(data.root / prices, data.target) / prices


def _unit_ridge(matrix: Array, target: Array) -> Array:
    """The w that minimises ‖matrix·w − target‖² + ‖w‖², at a cost set by the matrix's shorter side."""
    rows, columns = matrix.shape
    if not rows:
        return np.zeros(columns)
    wide = columns > 2 * rows
    stacked = np.vstack([matrix.T, np.eye(rows)] if wide else [matrix, np.eye(columns)])
    order = np.argsort(-np.abs(stacked).max(axis=1))  # QR keeps small rows accurate only if they come last
    if wide:
        # The weights and the misses together are the shortest solution of matrix·w + misses = target.
        rotation, triangle, pivots = qr(stacked[order], mode="economic", pivoting=True)
        return np.asarray(rotation @ solve_triangular(triangle, target[pivots], trans="T"))[np.argsort(order)[:columns]]
    # This is least squares with one more row per weight, which asks that weight to be 0.
    rotated, triangle, pivots = qr_multiply(stacked[order], np.pad(target, (0, columns))[order], pivoting=True)
    return np.asarray(solve_triangular(triangle, rotated))[np.argsort(pivots)]
