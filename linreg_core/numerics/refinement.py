"""Iterative refinement, which wins back the digits that rounding cost."""

import math
from dataclasses import replace

import numpy as np
from scipy.linalg import solve_triangular

from linreg_core.numerics.arrays import EPSILON, Array, Indices, row_blocks
from linreg_core.numerics.precise import SLICE_BITS, add_rows, cut, product_terms, two_sum
from linreg_core.numerics.summary import Summary

LARGE_CELLS = 1_000_000
ALWAYS_REFINE_CELLS = 2000  # it costs little here, and tidy data gets tidy answers
MOST_PASSES = 12


def refine(summary: Summary, X: Array, y: Array) -> Summary:
    """Each pass measures the gradient at the current answer precisely, and removes it with the factorization."""
    factor, basis, bias = summary.factorization, summary.dependence.basis, summary.bias
    root, means, spreads = factor.root[:, basis], factor.means[basis], factor.spreads[basis]
    weights = summary.weights[basis]
    condition = float(factor.singular_values[0] / factor.singular_values[-1]) if len(basis) else 1.0
    offset = float(np.hypot.reduce(means / spreads, initial=1.0))

    # How far does the smallest coefficient magnify an error? One lost in its own standard error, or
    # zero to rounding, has no digits to keep.
    y_spread = factor.y_spread or 1.0
    unexplained = max(1 - float(np.sum((factor.target / y_spread) ** 2)), 0.0)
    sizes = np.abs(np.append(weights * spreads, bias / offset)) / y_spread
    smallest = sizes[sizes > 8 * EPSILON].min(initial=1.0)
    error = EPSILON * condition**2 / max(smallest, math.sqrt(unexplained / len(y)))
    wanted = 1e-13 if X.size >= LARGE_CELLS else 1e-14  # the estimate is rough, and on less data caution is cheap
    small = X.size <= ALWAYS_REFINE_CELLS
    if error < wanted and unexplained > 1e-6 and not small:
        return replace(summary, rmse=factor.y_spread * math.sqrt(unexplained))

    # Rounding in separate rows averages out, but uncentred columns magnify it.
    pass_error = error * (offset + abs(factor.y_mean) / y_spread) / math.sqrt(len(y))
    if pass_error < wanted and not small:
        slices = 1
    else:
        missing_bits = math.log2(max(8 * pass_error * len(y) / wanted, 2))
        slices = min(max(1 + math.ceil(missing_bits / SLICE_BITS), 3 if small else 2), 5)

    # Powers of two bring every column of [1, X, y] within ±1 without changing a digit.
    reach = np.abs(np.append(means, factor.y_mean)) + np.append(spreads, factor.y_spread) * math.sqrt(len(y))
    units = np.ldexp(1.0, np.frexp(np.append(0.5, reach))[1])
    root, means = root / units[1:-1], means / units[1:-1]
    high = np.concatenate([[bias], weights * units[1:-1], [-units[-1]]]) / units[-1]
    low = np.zeros_like(high)
    for _ in range(MOST_PASSES):
        gradient, mse = _gradient(X, y, basis, units, high, low, slices)
        level = gradient[0] * summary.intercept
        half = solve_triangular(root, gradient[1:-1] - means * level, trans="T", check_finite=False)
        change = solve_triangular(root, half, check_finite=False)
        high, low = two_sum(high, low - np.concatenate([[level - means @ change], change, [0]]))
        gain = float(half @ half + level**2)
        left = math.sqrt(gain) * condition * min(1.0, 100 * EPSILON * (condition**2 + offset))
        if left <= EPSILON * smallest * y_spread / units[-1]:
            break
    answer, weights = high[:-1] * units[-1] / units[:-1], np.zeros(X.shape[1])
    weights[basis] = answer[1:]
    rmse = math.sqrt(max(mse - gain, 0.0)) * float(units[-1])
    return replace(summary, bias=float(answer[0]), weights=weights, rmse=rmse)


def _gradient(
    X: Array, y: Array, basis: Indices, units: Array, high: Array, low: Array, slices: int
) -> tuple[Array, float]:
    """Aᵀr/n and rᵀr/n, for A = [1, X, y]/units and the residuals r = A(high + low)."""
    if slices == 1:
        weights = np.zeros(X.shape[1])
        weights[basis] = high[1:-1] / units[1:-1]
    terms, squares = [], 0.0
    for rows in row_blocks(len(y), len(units)):
        if slices == 1:
            residuals = X[rows] @ weights + (high[0] - y[rows] / units[-1])
            terms.append(np.concatenate([[residuals.sum()], (residuals @ X[rows])[basis], [0]]) / units)
        else:
            columns = np.ones((len(units), rows.stop - rows.start))
            columns[1:-1], columns[-1] = X[rows].T[basis], y[rows]
            columns /= units[:, None]
            sliced = cut(columns, 1.0, slices)
            residuals, lost = add_rows(product_terms(sliced, high, low))
            terms.append(product_terms(sliced.transpose(0, 2, 1), residuals, lost))
        squares += float(residuals @ residuals)
    sums = [math.fsum(column) for column in np.vstack(terms).T.tolist()]
    return np.array(sums) / len(y), squares / len(y)
