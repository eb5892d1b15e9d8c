"""Data with no more rows than columns, where the n×n matrix ZZᵀ is the smaller one to factor.

With Z and t the centred X and y, the weights are a mix of the rows: w = Zᵀa, where (ZZᵀ + n·ridge·I)a = t.
Without ridge that gives the shortest weights that fit every row.
"""

import math
from dataclasses import dataclass

import numpy as np

from linreg_core.numerics import precise
from linreg_core.numerics.arrays import EPSILON, SMALL_CELLS, Array, rounding_of, row_blocks, squarable, workspace
from linreg_core.numerics.products import REFINABLE_CONDITION
from linreg_core.numerics.refinement import MOST_PASSES
from linreg_core.numerics.shrinkage import blurs
from linreg_core.numerics.triangle import Triangle, cholesky, probes, qr_triangle


@dataclass(frozen=True)
class RowProducts:
    X: Array
    intercept: bool
    means: Array
    spreads: Array
    rounding: Array
    products: Array
    """ZZᵀ. Centring leaves it singular, so a constant is added to every entry, which changes no solution."""

    def root(self, ridge: float) -> Triangle | None:
        """None unless the rows, helped by the ridge, stand far further apart than rounding could move them."""
        n, varies = len(self.X), self.spreads > 0
        R = cholesky(self.products, n * ridge, REFINABLE_CONDITION)
        # One column in far larger units makes all the rows look alike. QR can still tell them apart.
        unevenness = self.spreads.max() / self.spreads[varies].min()
        if R is None and unevenness > 100:
            R = self._root_by_qr(ridge)
            if R.condition > REFINABLE_CONDITION * unevenness:
                return None
        noise = math.sqrt(n) * float(np.linalg.norm(self.rounding[varies]))
        return R if R and 10 * noise * R.inverse_norm < R.lengths.min() else None

    def _root_by_qr(self, ridge: float) -> Triangle:
        n, d = self.X.shape
        constant = self.intercept * np.linalg.norm(self.spreads) / math.sqrt(n)
        triangle = np.vstack([np.full(n, constant), math.sqrt(n * ridge) * np.eye(n)])
        for columns in row_blocks(d, n):
            triangle = qr_triangle(np.hstack([triangle.T, self.X[:, columns] - self.means[columns]]).T)
        return Triangle(triangle)

    def centred(self, values: Array) -> Array:
        return values - values.sum() / len(values) if self.intercept else values

    def mix(self, R: Triangle, targets: Array) -> Array:
        return self.centred(R.solve(R.solve(self.centred(targets), transposed=True)))


@np.errstate(all="ignore")
def row_products(X: Array, intercept: bool) -> RowProducts | None:
    """None where squaring the values would overflow or underflow."""
    n, d = X.shape
    shift = X[0] * intercept  # any row is near enough to the mean to keep offsets from cancelling
    products, rest, variances = np.zeros((n, n)), np.zeros(d), np.empty(d)
    blocks = row_blocks(d, n, least=1024)
    room = workspace(1, blocks[0].stop, n, X.T)[0].T
    for columns in blocks:
        Z = np.subtract(X[:, columns], shift[columns], out=room[:, : columns.stop - columns.start])
        products += Z @ Z.T
        rest[columns] = np.full(n, intercept / n) @ Z
        variances[columns] = np.einsum("ij,ij->j", Z, Z) / n - rest[columns] ** 2
    flat = ~squarable(variances)
    if flat.all() or (X[:, flat] != shift[flat]).any():
        return None
    if intercept:
        middles = products.sum(axis=0) / n
        middles -= (middles.sum() / n + variances.sum() / n) / 2
        products -= middles
        products -= middles[:, None]
    means, spreads = shift + rest, np.sqrt(variances)
    return RowProducts(X, intercept, means, spreads, rounding_of(means, spreads, n), products)


def solve_wide(data: RowProducts, R: Triangle, y: Array, ridge: float) -> tuple[float, Array] | None:
    """The intercept and the weights, refined. None where they are too large for float64 to predict with."""
    (n, d), varies = data.X.shape, data.spreads > 0
    y_unit = float(precise.power_of_two_above(np.abs(y).max()))
    y = y / y_unit
    condition = R.condition * float(R.lengths.max() / R.lengths.min())
    offset = 1 + float(np.max(np.abs(data.means[varies]) / data.spreads[varies]))
    # The smallest of d weights is about d times smaller than the others, so it needs that much more precision.
    slices = max(
        precise.slices_for(EPSILON * condition**2 * offset * math.sqrt(n) * d / 1e-13), 2 + (n * d <= SMALL_CELLS)
    )
    left = min(100 * EPSILON * (condition * offset + min(condition, REFINABLE_CONDITION) ** 2), 1.0)  # of each error
    units = precise.power_of_two_above(np.abs(data.means) + data.spreads * math.sqrt(n))

    high, low = data.mix(R, data.centred(y)), np.zeros(n)
    for _ in range(MOST_PASSES):
        if data.intercept:
            low -= math.fsum(high.tolist() + low.tolist()) / n  # when a adds up to 0, Xᵀa is Zᵀa
        weights, fitted = _mix_and_predict(data.X, units, high, low, slices)
        misses, lost = precise.add_up([y, *(-term for term in fitted + precise.penalty_terms(n, ridge, high, low))])
        bias = float(misses[0]) * data.intercept
        misses = misses - bias + lost
        step = data.mix(R, misses)
        change = step @ data.X * varies
        weights = weights * varies + change
        bias += (float(misses.sum()) / n - float(data.means @ change)) * data.intercept
        high, low = precise.two_sum(high, low + step)
        doubt = left * np.abs(change).max() + EPSILON * np.abs(step).sum() * units
        if (doubt <= 1e-14 * (np.abs(weights) + EPSILON * np.abs(weights).max()))[varies].all():
            return None if blurs(weights, data.rounding, float(np.std(y))) else (bias * y_unit, weights * y_unit)
    return None


def _mix_and_predict(X: Array, units: Array, high: Array, low: Array, slices: int) -> tuple[Array, list[Array]]:
    """The weights w = Xᵀ(high + low), and terms that add up to Xw."""
    n, d = X.shape
    blocks = row_blocks(d, n, least=64)
    room = workspace(slices, blocks[0].stop, n, X.T)
    weights, total, rest = np.empty(d), np.zeros(n), np.zeros(n)
    for columns in blocks:
        A, unit = room[:, : columns.stop - columns.start], units[columns]
        np.multiply(X[:, columns], 1 / unit, out=A[-1].T)
        mixed, lost = precise.product(precise.cut(A, 1.0), high, low)
        weights[columns] = (mixed + lost) * unit
        total, rest = precise.add_up(
            [total, *precise.product_terms(A.transpose(0, 2, 1), mixed * unit**2, lost * unit**2)], rest
        )
    return weights, [total, rest]


def all_columns_dependent(data: RowProducts, R: Triangle) -> bool:
    """Whether every column is surely a combination of the others. R is the root without ridge.

    Taking the row space out of any vector leaves weights that predict 0. A column that
    nothing else can replace must have no part in those.
    """
    probe = probes(len(data.means))[0]
    idle = probe - data.mix(R, data.X @ probe) @ data.X
    remains = data.mix(R, data.X @ idle) @ data.X  # 0, but for rounding
    noise = np.abs(remains).max() + EPSILON * R.condition * (1 + data.rounding.max() / R.lengths.min())
    return bool((np.abs(idle) > 1000 * noise).all())


def merge_repeated_rows(X: Array, y: Array) -> tuple[Array, Array] | None:
    """One of each row, with the mean of its y. Weights that fit those exactly are the best for all the rows."""
    groups: dict[int, list[int]] = {}
    for index, row in enumerate(X):
        groups.setdefault(hash(row.tobytes()), []).append(index)
    if len(groups) == len(X) or any((X[rows[1:]] != X[rows[0]]).any() for rows in groups.values()):
        return None
    return X[[rows[0] for rows in groups.values()]], np.array([y[rows].mean() for rows in groups.values()])
