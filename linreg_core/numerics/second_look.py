"""A second pass for the few columns that the others all but explain, which is far quicker than QR of them all.

Cross-products cannot tell a near twin from an exact one, because squaring halves the digits. So we
subtract from each such column what the others explain, row by row, and factor what is left.
"""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf

from linreg_core.numerics.arrays import Array, Indices, rounding_of
from linreg_core.numerics.products import CROSS_PRODUCT_CONDITION, Products, Rows
from linreg_core.numerics.triangle import Triangle, probes

DOUBTFUL_SHARE = 3e-3  # a column is in doubt when the others leave less than this share of its spread


def second_look(rows: Rows, products: Products) -> tuple[Array, Array, Indices] | None:
    """A root, its target and the column order that makes it triangular. None if two passes are not enough."""
    n, d = rows.X.shape
    spreads = np.sqrt(products.covariance.diagonal())
    top, order = _pivoted_cholesky(products.covariance, DOUBTFUL_SHARE * np.where(spreads > 0, spreads, 1))
    clear, doubtful = np.split(order, [len(top)])
    R = Triangle(top[:, : len(top)], spreads[clear])
    if not len(clear) or R.condition > CROSS_PRODUCT_CONDITION:
        return None
    target = R.solve(products.with_y[clear], transposed=True)
    if not len(doubtful):
        return top[:, np.argsort(order)], target, order

    recipes = np.zeros((len(doubtful), d))
    recipes[:, clear] = -solve_triangular(R.matrix, top[:, len(top) :], check_finite=False).T
    recipes[np.arange(len(doubtful)), doubtful] = 1
    noise = rounding_of(np.zeros(d), spreads, n)[doubtful] / 4
    among, with_columns, with_y = _leftover_products(rows, products, recipes, noise)

    # The recipes were rounded, so the clear columns still explain a little of the leftovers.
    missed = solve_triangular(R.matrix, with_columns[:, clear].T, trans="T", check_finite=False)
    resolution = np.sqrt(np.abs(among.diagonal())) / CROSS_PRODUCT_CONDITION
    bottom, inner = _pivoted_cholesky(among - missed.T @ missed, np.maximum(resolution, noise))
    if (resolution > noise)[inner[len(bottom) :]].any():
        return None

    root = np.zeros((len(top) + len(bottom), d), order="F")
    root[: len(top), order] = top
    root[: len(top), doubtful] += missed
    root[len(top) :, doubtful[inner]] = bottom
    unexplained = (with_y - target @ missed)[inner[: len(bottom)]]
    target = np.append(target, Triangle(bottom[:, : len(bottom)]).solve(unexplained, transposed=True))
    return root, target, np.append(clear, doubtful[inner])


def _pivoted_cholesky(covariance: Array, least: Array) -> tuple[Array, Indices]:
    """The root's rows and its column order. It stops when no column has more than its `least` left."""
    scaled = covariance / least
    scaled /= least[:, None]
    if scaled.diagonal().max() <= 1:  # LAPACK always takes the first column
        return np.zeros((0, len(least))), np.arange(len(least))
    root, pivots, rank, _ = dpstrf(scaled.T, tol=1.0, overwrite_a=True)
    order = pivots.astype(np.intp) - 1
    root = root[:rank] * least[order]
    for row in range(1, rank):  # LAPACK leaves the lower half as it was
        root[row:, row - 1] = 0
    return root, order


def _leftover_products(rows: Rows, products: Products, recipes: Array, noise: Array) -> tuple[Array, Array, Array]:
    """The covariances of the leftovers Z·recipesᵀ: with each other, with the columns, and with y."""
    n, count = len(rows.y), len(recipes)
    among, with_columns, with_sides = np.zeros((count, count)), np.zeros(recipes.shape), np.zeros((count, 2))
    expected = recipes @ products.rest
    # Exact combinations leave only rounding, which counts as 0. Two uneven mixtures test them all at once.
    shares = np.copysign(1 + np.abs(probes(count)) / 2, probes(count))[: min(count, 2)] / noise
    mixtures, expected_mixtures = shares @ recipes, shares @ expected
    for Z, sides in rows.shifted():
        if all(
            np.mean((Z @ mixture - mean) ** 2) <= 4 for mixture, mean in zip(mixtures, expected_mixtures, strict=True)
        ):
            continue
        leftovers = recipes @ Z.T
        leftovers -= expected[:, None]
        among += leftovers @ leftovers.T
        with_columns += leftovers @ Z
        with_sides += leftovers @ sides.T
    means = rows.intercept * with_sides[:, 0] / n
    return (
        among / n - np.outer(means, means),
        with_columns / n - np.outer(means, products.rest),
        with_sides[:, 1] / n - means * products.y_rest,
    )
