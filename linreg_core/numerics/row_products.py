"""The n×n products of wide data's rows, and their triangular root.

A column in far larger units than the rest, such as timestamps, would round the others out of those
products. So it goes in damped to the others' size, and wide.py makes up the difference.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_core.numerics.arrays import Array, Indices, rounding_of, row_blocks, squarable, workspace
from linreg_core.numerics.products import REFINABLE_CONDITION
from linreg_core.numerics.triangle import Triangle, cholesky, qr_triangle

UNEVEN = 100  # variances within this factor count as alike


@dataclass(frozen=True)
class RowProducts:
    X: Array
    intercept: bool
    means: Array
    spreads: Array
    large: Indices
    """The columns that are damped. There are fewer of them than rows."""
    factors: Array
    """What each column is multiplied by: less than 1 if it is large, 0 if it is constant, and otherwise 1."""
    products: Array
    """ZZᵀ, of the damped columns. Centring leaves it singular, so a constant is added, which changes no solution."""

    @cached_property
    def rounding(self) -> Array:
        return rounding_of(self.means, self.spreads, len(self.X))

    @cached_property
    def _least_gap(self) -> float:
        """Rows that stand this far apart are clearly different, whatever rounding did to them."""
        return 10 * math.sqrt(len(self.X)) * float(np.linalg.norm(self.rounding * self.factors))

    def root(self, ridge: float) -> Triangle | None:
        """None unless the rows, helped by the ridge, are clearly independent."""
        R = cholesky(self.products, len(self.X) * ridge, REFINABLE_CONDITION) or self._root_by_qr(ridge)
        return R if R and self._least_gap * R.inverse_norm < R.lengths.min() else None

    def _root_by_qr(self, ridge: float) -> Triangle | None:
        """Many similar large columns make all the rows look alike, even when damped. QR can still tell them apart."""
        (n, d), spreads = self.X.shape, self.spreads[self.factors > 0]
        if (unevenness := spreads.max() / spreads.min()) <= UNEVEN:
            return None
        constant = self.intercept * np.linalg.norm(self.spreads * self.factors) / math.sqrt(n)
        triangle = np.vstack([np.full(n, constant), math.sqrt(n * ridge) * np.eye(n)])
        for columns in row_blocks(d, n):
            Z = self.centred(self.X[:, columns] - self.means[columns]) * self.factors[columns]
            triangle = qr_triangle(np.hstack([triangle.T, Z]).T)
        R = Triangle(triangle)
        return R if R.condition <= REFINABLE_CONDITION * unevenness else None

    def all_columns_dependent(self) -> bool:
        """Whether the rows are surely independent, and every column is surely a combination of the others.

        That is so if ZZᵀ stays positive definite without any one column z. Leaving z out lowers no
        eigenvalue by more than ‖z‖², and Cholesky succeeds only on a positive definite matrix.
        """
        longest = len(self.X) * float((self.spreads * self.factors).max()) ** 2
        return cholesky(self.products, -1.01 * longest - self._least_gap**2, REFINABLE_CONDITION) is not None

    def centred(self, values: Array) -> Array:
        return values - values.sum(axis=0) / len(values) if self.intercept else values

    def mix(self, R: Triangle, targets: Array) -> Array:
        return self.centred(R.solve(R.solve(self.centred(targets), transposed=True)))


@np.errstate(all="ignore")
def row_products(X: Array, intercept: bool, ridge: float) -> RowProducts | None:
    """None where squaring the values would overflow or underflow."""
    n, d = X.shape
    blocks = row_blocks(d, n, least=1024)
    room = workspace(1, blocks[0].stop, n, X.T)[0].T
    means, variances = _moments(X, intercept, blocks, room)
    flat = np.flatnonzero(~squarable(variances))
    if len(flat) == d or (X[:, flat] != means[flat]).any():
        return None

    # The smallest of the columns that it takes to tell n rows apart sets the size that matters.
    usual = np.partition(variances, intercept - n)[intercept - n] + ridge
    large = np.flatnonzero(variances > UNEVEN * (usual or np.inf))
    spreads, factors = np.sqrt(variances), np.ones(d)
    factors[flat], factors[large] = 0, math.sqrt(usual) / spreads[large]
    variances[large] = usual

    products = np.zeros((n, n))
    for columns in blocks:
        Z, damped = X[:, columns], large[(columns.start <= large) & (large < columns.stop)]
        if len(damped) or means[columns] @ means[columns] > variances[columns].sum():
            Z = np.subtract(Z, means[columns], out=room[:, : Z.shape[1]])
            Z[:, damped - columns.start] *= factors[damped]
        products += Z @ Z.T
    if intercept:  # small means are taken out here, which is quicker than taking them out of X
        middles = products.sum(axis=0) / n
        middles -= (middles.sum() / n + variances.sum() / n) / 2
        products -= middles
        products -= middles[:, None]
    return RowProducts(X, intercept, means, spreads, large, factors, products)


def _moments(X: Array, intercept: bool, blocks: list[slice], room: Array) -> tuple[Array, Array]:
    """Means and variances. Once an offset has cancelled half the digits, they are measured from the first row."""
    n, d = X.shape
    means, variances, shares, shifted = np.empty(d), np.empty(d), np.full(n, intercept / n), False

    def measure(Z: Array, columns: slice) -> bool:
        """Fill in these columns, and say whether too many digits cancelled."""
        squares = np.matmul(shares, Z, out=means[columns]) ** 2
        variances[columns] = np.einsum("ij,ij->j", Z, Z) / n - squares
        return bool(intercept and (variances[columns] < 1e-8 * squares).any())

    for columns in blocks:
        if shifted := shifted or measure(X[:, columns], columns):
            measure(np.subtract(X[:, columns], X[0, columns], out=room[:, : columns.stop - columns.start]), columns)
            means[columns] += X[0, columns]
    return means, variances
