"""Data with no more rows than columns, where the n×n matrix ZZᵀ is the smaller one to factor.

With Z and t the centred X and y, the weights are a mix of the rows: w = Zᵀa, where (ZZᵀ + n·ridge·I)a = t.
Without ridge that gives the shortest weights that fit every row.
"""

import math

import numpy as np
from scipy.linalg import solve_triangular

from linreg_core.numerics import precise
from linreg_core.numerics.arrays import EPSILON, SMALL_CELLS, Array, row_blocks, workspace
from linreg_core.numerics.products import CROSS_PRODUCT_CONDITION, REFINABLE_CONDITION
from linreg_core.numerics.refinement import MOST_PASSES
from linreg_core.numerics.row_products import RowProducts
from linreg_core.numerics.shrinkage import blurs
from linreg_core.numerics.triangle import Triangle, cholesky, qr_triangle


class LargeWeights:
    """The weights of the large columns L, as unknowns beside a. Computing them as Lᵀa would cancel too many digits.

    Damping left the share c of each one's weight to the rows' mix. The rest, v, solves the small
    ridge problem (BᵀB + I/(1 − c))v = BᵀR⁻ᵀt, where B = R⁻ᵀL.
    """

    def __init__(self, data: RowProducts, R: Triangle, units: Array, y: Array, precision: float) -> None:
        X, self.units, self.shares = data.X[:, data.large], units[data.large], data.factors[data.large] ** 2
        self.R, self.L = R, data.centred(X - data.means[data.large])
        self.B = B = solve_triangular(R.matrix, self.L, trans="T", check_finite=False)
        prices = np.diag(1 / (1 - self.shares))
        quick = cholesky(B.T @ B + prices, 0.0, CROSS_PRODUCT_CONDITION)
        self.triangle = quick or Triangle(qr_triangle(np.vstack([B, np.sqrt(prices)])))

        # The more of y these columns explain, the more digits cancel in what they leave to the others.
        self.high = self.low = np.zeros(len(data.large))
        left = float(np.abs(self.improve(data.centred(y), self.low)[1]).max())
        cancelling = max(float(np.abs(self.high) @ self.units) / max(left, 1e-99), self.triangle.condition**2)
        slices = np.empty((precise.slices_for(precision * cancelling), *X.shape[::-1])).mT
        np.divide(X, self.units, out=slices[-1])
        self.slices = precise.cut(slices, 1.0)

    def fitted(self) -> list[Array]:
        """Terms that add up to these columns' part of the predictions."""
        return precise.product_terms(self.slices, self.high * self.units, self.low * self.units)

    def gaps(self, high: Array, low: Array) -> Array:
        """Lᵀa minus the weights, which is 0 at the answer."""
        mixed, lost = precise.product(self.slices.mT, high, low)
        return (mixed * self.units - self.high) + (lost * self.units - self.low)

    def improve(self, misses: Array, gaps: Array) -> tuple[Array, Array]:
        """Move the weights. The result is their change, and the misses that are left to the rows' mix."""
        pull = self.R.solve(misses, transposed=True) @ self.B + gaps / (1 - self.shares)
        v = self.triangle.solve(self.triangle.solve(pull, transposed=True))
        change = (v - self.shares * gaps) / (1 - self.shares)
        self.high, self.low = precise.two_sum(self.high, self.low + change)
        return change, misses - self.L @ v


def solve_wide(data: RowProducts, R: Triangle, y: Array, ridge: float) -> tuple[float, Array] | None:
    """The intercept and the weights, refined. None where they are too large for float64 to predict with."""
    (n, d), varies = data.X.shape, data.factors > 0
    y_unit = float(precise.power_of_two_above(np.abs(y).max()))
    y = y / y_unit
    units = precise.power_of_two_above(np.abs(data.means) * varies + data.spreads * math.sqrt(n))
    per_spread = 1 / np.where(varies, data.spreads, np.inf)  # a weight, and its error, grow with its column's spread
    offset = 1 + float((np.abs(data.means) * per_spread).max())
    condition = R.condition * float(R.lengths.max() / R.lengths.min())
    squared = min(condition, REFINABLE_CONDITION) ** 2
    # The smallest of d weights is about d times smaller than the others, so it needs that much more precision.
    precision = EPSILON * condition**2 * offset * math.sqrt(n) * d / 1e-13

    misses, large = data.centred(y), LargeWeights(data, R, units, y, precision) if len(data.large) else None
    if large:
        misses = large.improve(_misses(data, y, large.fitted())[1], -large.high)[1]
        precision, squared = precision * large.triangle.condition, squared * large.triangle.condition**2
        per_spread[data.large] += data.spreads[data.large] / R.lengths.max() ** 2  # these weights shrink instead
    slices = max(precise.slices_for(precision), 2 + (n * d <= SMALL_CELLS))
    left = min(100 * EPSILON * (condition * offset + squared), 1.0)  # the share of an error that a step leaves

    ordinary = np.floor(data.factors)  # 0 for the large and the constant columns, and 1 for the others
    high, low = data.mix(R, misses), np.zeros(n)
    for _ in range(MOST_PASSES):
        if data.intercept:
            low -= math.fsum(high.tolist() + low.tolist()) / n  # when a adds up to 0, Xᵀa is Zᵀa
        weights, fitted = _mix_and_predict(data.X, units, ordinary / units, high, low, slices)
        fitted += precise.penalty_terms(n, ridge, high, low) + (large.fitted() if large else [])
        bias, misses = _misses(data, y, fitted)
        if large:
            moved, misses = large.improve(misses, large.gaps(high, low))
        step = data.mix(R, misses)
        high, low = precise.two_sum(high, low + step)
        change = step @ data.X * ordinary
        weights += change
        if large:
            change[data.large], weights[data.large] = moved, large.high

        # Stop when the next step could change no wanted digit or, where that is hard to tell, this one changed none.
        sizes = np.abs(weights) * per_spread
        doubt = left * np.abs(change * per_spread).max() + EPSILON * np.abs(step).sum() * (offset + math.sqrt(n))
        sure = doubt <= 1e-14 * (sizes[varies].min() + EPSILON * sizes.max())
        if sure or (left > 1e-3 and (np.abs(change) <= 1e-14 * np.abs(weights)).all()):
            bias -= float(data.means @ change)
            return None if blurs(weights, data.rounding, float(np.std(y))) else (bias * y_unit, weights * y_unit)
    return None


def _misses(data: RowProducts, y: Array, fitted: list[Array]) -> tuple[float, Array]:
    """What the terms leave of y: its mean, and the rest."""
    misses, lost = precise.add_up([y, *(-term for term in fitted)])
    first = float(misses[0]) * data.intercept
    misses = misses - first + lost
    return first + float(misses.sum()) / len(y) * data.intercept, data.centred(misses)


def _mix_and_predict(
    X: Array, units: Array, inverses: Array, high: Array, low: Array, slices: int
) -> tuple[Array, list[Array]]:
    """The weights w = Xᵀ(high + low), and terms that add up to Xw. An inverse unit of 0 leaves a column out."""
    n, d = X.shape
    blocks = row_blocks(d, n, least=64)
    room = workspace(slices, blocks[0].stop, n, X.T)
    weights, total, rest = np.empty(d), np.zeros(n), np.zeros(n)
    for columns in blocks:
        A, squares = room[:, : columns.stop - columns.start], units[columns] ** 2
        np.multiply(X[:, columns], inverses[columns], out=A[-1].T)
        mixed, lost = precise.product(precise.cut(A, 1.0), high, low)
        weights[columns] = mixed
        total, rest = precise.add_up([total, *precise.product_terms(A.mT, mixed * squares, lost * squares)], rest)
    return weights * units, [total, rest]


def merge_repeated_rows(X: Array, y: Array) -> tuple[Array, Array] | None:
    """One of each row, with the mean of its y. Weights that fit those exactly are the best for all the rows."""
    groups: dict[int, list[int]] = {}
    for index, row in enumerate(X):
        groups.setdefault(hash(row.tobytes()), []).append(index)
    if len(groups) == len(X) or any((X[rows[1:]] != X[rows[0]]).any() for rows in groups.values()):
        return None
    return X[[rows[0] for rows in groups.values()]], np.array([y[rows].mean() for rows in groups.values()])
