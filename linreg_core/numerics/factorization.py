"""One pass over the rows: their means, and a triangular square root of their covariance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dgeqrt

from linreg_core.numerics.arrays import EPSILON, Array, column_lengths, row_blocks

# Cross-products square the condition number. Up to here that still leaves eight digits to refine.
CROSS_PRODUCT_CONDITION = 1e4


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
    singular_values: Array
    """Those of the root with columns of length 1, largest first."""

    @cached_property
    def spreads(self) -> Array:
        """Each column's standard deviation, or without an intercept its root mean square."""
        return column_lengths(self.root)

    @cached_property
    def rounding(self) -> Array:
        """How uncertain each column is: from storing its values, which grows with their size, and from factoring."""
        noise = EPSILON * (2 * np.abs(self.means) + 4 * max(len(self.means) + 1, self.rows**0.5) * self.spreads)
        return np.where(noise > 0, noise, 1.0)


def singular_values(root: Array) -> Array:
    lengths = column_lengths(root)
    return np.asarray(np.linalg.svd(root / np.where(lengths > 0, lengths, 1), compute_uv=False), float)


def factorize(X: Array, y: Array, intercept: bool) -> Factorization:
    """Cross-products where the conditioning allows, since they are several times quicker; else QR."""
    intercept = bool(intercept)
    # Any shift near the mean prevents cancellation, so a sample's mean saves a pass.
    sample = slice(None, None, max(1, len(y) // 1000) | 1)
    shift = X[sample].mean(axis=0) if intercept else np.zeros(X.shape[1])
    y_shift = float(y[sample].mean()) if intercept else 0.0
    with np.errstate(all="ignore"):
        needed = bool((np.abs(shift) > X[sample].std(axis=0)).any())
        quick = _by_cross_products(X, y, shift * needed, y_shift, intercept)
    return quick or _by_qr(X, y, shift, y_shift, intercept)


def _by_cross_products(X: Array, y: Array, shift: Array, y_shift: float, intercept: bool) -> Factorization | None:
    n, d = X.shape
    if n <= d:
        return None
    blocks = row_blocks(n, d)
    products, with_sides, of_sides = np.zeros((d, d)), np.zeros((2, d)), np.zeros(2)
    sides = np.ones((2, blocks[0].stop))  # ones and y: one product gives both the sums and Zᵀy
    shifted = np.empty_like(X[blocks[0]]) if shift.any() else None
    for rows in blocks:
        size = rows.stop - rows.start
        Z = X[rows] if shifted is None else np.subtract(X[rows], shift, out=shifted[:size])
        t = np.subtract(y[rows], y_shift, out=sides[1, :size])
        products += Z.T @ Z
        with_sides += sides[:, :size] @ Z
        of_sides += sides[:, :size] @ t

    rest, y_rest = intercept * with_sides[0] / n, intercept * of_sides[0] / n
    covariance = products / n - np.outer(rest, rest)
    y_variance = of_sides[1] / n - y_rest**2
    variances = np.append(covariance.diagonal(), y_variance)
    if not ((variances > 1e-200) & (variances < 1e200)).all():
        return None
    spreads = np.sqrt(variances[:-1])
    eigenvalues = np.linalg.eigvalsh(covariance / np.outer(spreads, spreads))[::-1]
    if eigenvalues[-1] * CROSS_PRODUCT_CONDITION**2 < eigenvalues[0]:
        return None
    root = np.linalg.cholesky(covariance).T
    target = solve_triangular(root, with_sides[1] / n - rest * y_rest, trans="T", check_finite=False)
    means, y_mean = shift + rest, y_shift + y_rest
    return Factorization(n, intercept, means, y_mean, root, target, y_variance**0.5, np.sqrt(eigenvalues))


def _by_qr(X: Array, y: Array, shift: Array, y_shift: float, intercept: bool) -> Factorization:
    """QR of [1, X, y], a block at a time. Reflecting the column of ones centres the others."""
    n, d = X.shape
    first = int(intercept)
    triangle: Array = np.zeros((0, first + d + 1))
    for rows in row_blocks(n, d):
        above = len(triangle)
        stack = np.ones((above + rows.stop - rows.start, first + d + 1), order="F")
        stack[:above] = triangle
        np.subtract(X[rows], shift, out=stack[above:, first:-1])
        np.subtract(y[rows], y_shift, out=stack[above:, -1])
        # LAPACK's recursive QR, which is the quicker on tall matrices.
        triangle = np.triu(dgeqrt(min(32, *stack.shape), stack, overwrite_a=True)[0][: stack.shape[1]])

    rest = triangle[0, 1:] / triangle[0, 0] if intercept else np.zeros(d + 1)
    centred = triangle[first:, first:] / np.sqrt(n)
    root, target = centred[:d, :-1], centred[:d, -1]
    y_spread = float(column_lengths(centred)[-1])
    means, y_mean = shift + rest[:-1], y_shift + rest[-1]
    return Factorization(n, intercept, means, y_mean, root, target, y_spread, singular_values(root))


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
    return Factorization(
        rows, parts[0].intercept, centre[:-1], centre[-1], root, target, y_spread, singular_values(root)
    )
