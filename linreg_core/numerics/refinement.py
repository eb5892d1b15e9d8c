"""Iterative refinement, which wins back the digits that rounding cost."""

import math
from dataclasses import dataclass, replace

import numpy as np

from linreg_core.numerics.arrays import EPSILON, LARGE_CELLS, SMALL_CELLS, Array, row_blocks, workspace
from linreg_core.numerics.factorization import Factorization
from linreg_core.numerics.precise import (
    add_up,
    cut,
    penalty_terms,
    power_of_two_above,
    product,
    product_terms,
    slices_for,
    two_sum,
)
from linreg_core.numerics.summary import Summary
from linreg_core.numerics.triangle import Triangle

MOST_PASSES = 12


@dataclass(frozen=True)
class Penalty:
    """The ridge on each weight that a factorization includes, and the columns' spreads without it."""

    ridges: Array
    spreads: Array


@dataclass(frozen=True)
class Plan:
    slices: int
    """How precisely to read the rows. 0 means that the answer is good already."""
    last_step: float
    """After a step that moves the predictions less than this, the next would change nothing that matters."""
    rmse: float


def refine(summary: Summary, X: Array, y: Array) -> Summary:
    data = summary.factorization
    bias, weights, rmse = refined(
        data, Penalty(np.zeros(len(data.means)), data.spreads), summary.bias, summary.weights, X, y
    )
    return replace(summary, bias=bias, weights=weights, rmse=rmse)


def refined(
    data: Factorization, penalty: Penalty, bias: float, weights: Array, X: Array, y: Array
) -> tuple[float, Array, float]:
    """Each pass measures the gradient at the current answer precisely, and removes it with the factorization.

    The result is the intercept, the weights and, if there is no ridge, the RMSE.
    """
    plan = _plan(data, penalty, bias, weights, X.size)
    if not plan.slices:
        return bias, weights, plan.rmse

    # These units bring every column of [1, X, y] within ±1.
    n, R, basis = len(y), data.triangle, data.leading
    reach = np.abs(data.means) + penalty.spreads * math.sqrt(n)
    units = power_of_two_above(np.concatenate([[0.5], reach, [abs(data.y_mean) + data.y_spread * math.sqrt(n)]]))
    y_unit, means, varies = float(units[-1]), data.means[basis], penalty.spreads[basis] > 0
    high = np.concatenate([[bias / y_unit], weights / y_unit, [-1]])
    low, step = np.zeros_like(high), np.zeros_like(high)
    for _ in range(MOST_PASSES):
        terms, squares = _sums(X, y, units, high, low, plan.slices)
        level = float(sum(term[0] for term in terms)) / n * data.intercept
        terms = [term[1:] for term in terms]
        if penalty.ridges.any():
            terms += penalty_terms(n, penalty.ridges, high[1:-1], low[1:-1])
        gradient = np.add(*add_up(terms))[basis] / n
        half = R.solve((gradient - means * level) * varies, transposed=True)
        step[1 + basis] = change = R.solve(half) * varies
        step[0] = level - means @ change
        high, low = two_sum(high, low - step)
        gain = float(half @ half + level**2)
        if math.sqrt(gain) * y_unit <= plan.last_step:
            break
    return float(high[0]) * y_unit, high[1:-1] * y_unit, math.sqrt(max(squares / n - gain, 0.0)) * y_unit


def _plan(data: Factorization, penalty: Penalty, bias: float, weights: Array, cells: int) -> Plan:
    """Estimate what rounding has cost and would cost. Sizes here are shares of y's spread."""
    R, basis, n = data.triangle, data.leading, data.rows
    y_spread, means, condition = data.y_spread or 1.0, data.means[basis], R.condition
    offset = float(np.hypot.reduce(means / R.lengths, initial=1.0))
    unexplained = math.sqrt(max(1 - (float(np.hypot.reduce(data.target, initial=0.0)) / y_spread) ** 2, 0.0))
    rmse, small = data.y_spread * unexplained, cells <= SMALL_CELLS
    wanted = 1e-13 if cells >= LARGE_CELLS else 1e-14  # the estimates are rough, and on less data caution is cheap

    # A small coefficient magnifies an error. But one lost in its own standard error, or zero to
    # rounding, has no digits to keep.
    sizes = np.abs(np.append(weights[basis] * R.lengths, bias / offset)) / y_spread
    if not small:
        paid = float(np.hypot.reduce(np.sqrt(penalty.ridges) * weights, initial=0.0)) / y_spread
        noise = math.sqrt(max(unexplained**2 - paid**2, 0.0))  # the penalty is part of the loss, but it is not noise
        sizes = np.maximum(sizes, noise / math.sqrt(n) * np.append(penalty.spreads[basis] / R.lengths, 1))
    zero = 0.0 if penalty.ridges.any() else 8 * EPSILON  # a ridge can make a true weight smaller than rounding
    sizes = np.where(sizes > zero, np.maximum(sizes, 8 * EPSILON), 1.0)
    if EPSILON * condition**2 < wanted * min(sizes.min(), 1) and unexplained > 1e-3 and not small:
        return Plan(0, 0.0, rmse)

    # How far may the predictions be off before some coefficient loses a wanted digit?
    allowed = wanted * min(float((sizes / _magnifications(R, means / offset)).min()), 1)

    # A pass in float64 rounds the residuals, and then their products with the columns. Rounding in
    # separate rows averages out, except in the part of the gradient that balances the penalty.
    in_residuals = float(np.hypot.reduce(sizes)) * offset + abs(data.y_mean) / y_spread
    in_products = 8 * R.inverse_norm * offset * max(unexplained, 1e-7)
    pulls = penalty.ridges[basis] / R.lengths * weights[basis]
    in_balance = 8 * R.inverse_norm * float(np.hypot.reduce(pulls, initial=0.0))
    error = EPSILON * (in_residuals + in_products) / math.sqrt(n)
    if error + EPSILON * in_balance / y_spread < allowed and not small:
        slices = 1
    else:
        slices = max(slices_for(8 * math.sqrt(n) * error / allowed), 3 if small else 2)

    # The factorization is slightly wrong too, so each step leaves this share of the error behind.
    left = 100 * EPSILON * (condition * offset + min(condition, data.squared_up_to) ** 2)
    return Plan(slices, y_spread * allowed / 50 / min(left, 1.0), rmse)


def _magnifications(R: Triangle, means: Array) -> Array | float:
    """How far each weight, and then the intercept, moves with an error in the predictions."""
    if R.inverse_norm < 3:
        return R.inverse_norm  # this bounds them all
    return np.append(R.magnifications, np.hypot.reduce(R.solve(means, transposed=True), initial=1.0))


def _sums(X: Array, y: Array, units: Array, high: Array, low: Array, slices: int) -> tuple[list[Array], float]:
    """Terms that add up to [1, X]ᵀr, and rᵀr, for the residuals r = [1, X, y/y's unit] @ (high + low)."""
    if slices == 1:
        return _plain_sums(X, y, high, units[-1])
    blocks = row_blocks(len(y), len(units), least=64)
    room = workspace(slices, blocks[0].stop, len(units), X)
    scale = np.append(units[:-1], 1)
    high, low, inverses = high * scale, low * scale, 1 / units[1:-1, None]
    sums: list[Array] = []
    squares = 0.0
    for rows in blocks:
        A = room[:, : rows.stop - rows.start]
        A[-1, :, 0], A[-1, :, -1] = 1, y[rows] / units[-1]
        np.multiply(X[rows].T, inverses, out=A[-1, :, 1:-1].T)
        residuals, lost = product(cut(A, 1.0), high, low)
        sums = list(add_up(product_terms(A.transpose(0, 2, 1), residuals, lost) + sums[:1], *sums[1:]))
        squares += float(residuals @ residuals)
    return [(part * scale)[:-1] for part in sums], squares


def _plain_sums(X: Array, y: Array, parameters: Array, y_unit: float) -> tuple[list[Array], float]:
    """The same in float64, which needs no copy of the rows."""
    total, squares = np.zeros(len(parameters) - 1), 0.0
    for rows in row_blocks(len(y), X.shape[1], least=64):
        residuals = X[rows] @ parameters[1:-1] + (parameters[0] - y[rows] / y_unit)
        total += np.append(residuals.sum(), residuals @ X[rows])
        squares += float(residuals @ residuals)
    return [total], squares
