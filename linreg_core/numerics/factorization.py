"""The rows' means, and a triangular square root of their covariance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_core.numerics.arrays import Array, Indices, column_lengths, rounding_of, row_blocks
from linreg_core.numerics.products import CROSS_PRODUCT_CONDITION, Products, Rows, cross_products, shifted_rows
from linreg_core.numerics.second_look import second_look
from linreg_core.numerics.triangle import Triangle, cholesky, qr_triangle

SECOND_LOOK_CELLS = 50_000  # on less data QR is just as quick


@dataclass(frozen=True)
class Factorization:
    """With Z and t the centred X and y: rootᵀroot = ZᵀZ/n and rootᵀtarget = Zᵀt/n.

    Without an intercept nothing is centred, and the means are 0.
    """

    rows: int
    intercept: bool
    means: Array
    y_mean: float
    root: Array
    target: Array
    y_spread: float
    order: Indices | None = None
    """The order of columns in which the root is triangular, if that is not their own."""
    squared_up_to: float = CROSS_PRODUCT_CONDITION
    """The largest condition number that making the root can have squared."""

    @cached_property
    def spreads(self) -> Array:
        """Each column's standard deviation, or without an intercept its root mean square."""
        return column_lengths(self.root)

    @cached_property
    def rounding(self) -> Array:
        return rounding_of(self.means, self.spreads, self.rows)

    @cached_property
    def leading(self) -> Indices:
        """The columns that form the root's triangle."""
        return np.arange(len(self.root)) if self.order is None else self.order[: len(self.root)]

    @cached_property
    def triangle(self) -> Triangle:
        columns = slice(len(self.root)) if self.order is None else self.leading
        return Triangle(self.root[:, columns], self.spreads[columns])


def factorize(X: Array, y: Array, intercept: bool) -> Factorization:
    """Cross-products where the conditioning allows, since they are several times quicker than QR."""
    rows = shifted_rows(X, y, bool(intercept))
    products = cross_products(rows) if len(y) > X.shape[1] else None
    return (products and by_cholesky(rows, products, 0.0, CROSS_PRODUCT_CONDITION)) or carefully(rows, products)


def carefully(rows: Rows, products: Products | None) -> Factorization:
    """For columns that may be dependent, or nearly so. It reads the rows again where it has to."""
    if products and rows.X.size >= SECOND_LOOK_CELLS and (found := second_look(rows, products)):
        return _assemble(rows, products, *found)
    return _by_qr(rows)


def by_cholesky(rows: Rows, products: Products, ridge: float, most_condition: float) -> Factorization | None:
    """With a ridge, the root is that of the covariance plus the penalty."""
    R = cholesky(products.covariance, ridge, most_condition)
    if R is None:
        return None
    data = _assemble(rows, products, R.matrix, R.solve(products.with_y, transposed=True), None, most_condition)
    vars(data).update(triangle=R, spreads=R.lengths)  # these cached properties are known already
    return data


def _assemble(
    rows: Rows,
    products: Products,
    root: Array,
    target: Array,
    order: Indices | None,
    squared: float = CROSS_PRODUCT_CONDITION,
) -> Factorization:
    means, y_mean = rows.shift + products.rest, rows.y_shift + products.y_rest
    return Factorization(len(rows.y), rows.intercept, means, y_mean, root, target, products.y_spread, order, squared)


def _by_qr(rows: Rows) -> Factorization:
    """QR of [1, X, y], a block at a time. Reflecting the column of ones centres the others."""
    n, d = rows.X.shape
    first = int(rows.intercept)
    triangle: Array = np.zeros((0, first + d + 1))
    for block in row_blocks(n, d):
        above = len(triangle)
        stack = np.ones((above + block.stop - block.start, first + d + 1), order="F")
        stack[:above] = triangle
        np.subtract(rows.X[block], rows.shift, out=stack[above:, first:-1])
        np.subtract(rows.y[block], rows.y_shift, out=stack[above:, -1])
        triangle = qr_triangle(stack)

    rest = triangle[0, 1:] / triangle[0, 0] if first else np.zeros(d + 1)
    centred = triangle[first:, first:] / np.sqrt(n)
    root, target = centred[:d, :-1], centred[:d, -1]
    y_spread = float(column_lengths(centred[:, -1:])[0])
    return Factorization(n, rows.intercept, rows.shift + rest[:-1], rows.y_shift + rest[-1], root, target, y_spread)


def pooled(parts: Sequence[Factorization]) -> Factorization:
    """The factorization of several sets of rows taken together, without reading those rows again."""
    shares = np.array([part.rows for part in parts]) / (rows := sum(part.rows for part in parts))
    centres = np.array([np.append(part.means, part.y_mean) for part in parts])
    centre = centres[0] + shares @ (centres - centres[0])
    # The whole spread is that within each part, plus that between the parts' means.
    between = np.sqrt(shares)[:, None] * (centres - centre)
    within = [share**0.5 * np.column_stack([part.root, part.target]) for share, part in zip(shares, parts, strict=True)]
    triangle = np.asarray(np.linalg.qr(np.vstack([*within, between]), mode="r"))[: len(centre) - 1]
    y_spread = float(np.sqrt(shares @ [part.y_spread**2 for part in parts] + between[:, -1] @ between[:, -1]))
    root, target = triangle[:, :-1], triangle[:, -1]
    return Factorization(rows, parts[0].intercept, centre[:-1], centre[-1], root, target, y_spread)
