"""Quicker ways to the closed form's answer, for ridge and for wide data, with its lost digits won back."""

import numpy as np

from linreg_core.numerics.arrays import LARGE_CELLS, Array
from linreg_core.numerics.factorization import by_cholesky, carefully
from linreg_core.numerics.products import REFINABLE_CONDITION, cross_products, shifted_rows
from linreg_core.numerics.rank import Rank, rank_from_copy, rank_from_factorization
from linreg_core.numerics.refinement import Penalty
from linreg_core.numerics.ridge import solve_ridge, with_penalty
from linreg_core.numerics.row_products import row_products
from linreg_core.numerics.shrinkage import shrink
from linreg_core.numerics.summary import Summary
from linreg_core.numerics.wide import merge_repeated_rows, solve_wide

Answer = tuple[float, Array, Rank]


def shortcut(X: Array, y: Array, intercept: bool, ridge: float) -> Answer | None:
    """None where it is unsure."""
    (n, d), intercept, ridge = X.shape, bool(intercept), float(ridge)
    if ridge and not _is_moderate(ridge):
        return None
    answer = None
    if n - intercept < d:
        answer = _by_rows(X, y, intercept, ridge)
        if answer is None and not ridge and (merged := merge_repeated_rows(X, y)):
            answer = _by_rows(*merged, intercept, ridge)
    if answer is None and ridge and d * d <= max(4 * X.size, LARGE_CELLS):  # this way needs a d×d matrix
        return _by_columns(X, y, intercept, ridge)
    return answer


def refined_shrink(summary: Summary, X: Array, y: Array, ridge: float, units: Array) -> tuple[float, Array]:
    """The answer of `shrink`, made as accurate as the shortcut's. Tall data is not factored again."""
    data = summary.factorization
    if len(y) < summary.parameters and (units == 1).all() and (answer := shortcut(X, y, data.intercept, ridge)):
        return answer[:2]
    with np.errstate(all="ignore"):
        ridges = ridge * units**2
    penalised = len(data.root) and _is_moderate(ridges) and with_penalty(data, ridges)
    solution = penalised and solve_ridge(penalised, Penalty(ridges, data.spreads), X, y)
    return solution or shrink(summary, ridge, units)


def _is_moderate(ridge: float | Array) -> bool:
    """Whether products with it are safe from overflow and underflow."""
    return bool(np.all((ridge > 1e-100) & (ridge < 1e100)))


def _by_rows(X: Array, y: Array, intercept: bool, ridge: float) -> Answer | None:
    data = row_products(X, intercept, ridge)
    R = data and data.root(ridge)
    solution = data and R and solve_wide(data, R, y, ridge)
    if not data or not solution:
        return None
    # On less data, or with nearly as many rows as columns, a copy costs less than this check.
    if X.shape[1] > (2 if X.size >= LARGE_CELLS else 20) * len(y) and data.all_columns_dependent():
        return *solution, Rank((len(y), np.arange(X.shape[1])))
    # Otherwise the rank takes a factorization, which for wide data is as large as a copy.
    return *solution, rank_from_copy(X, y, intercept)


def _by_columns(X: Array, y: Array, intercept: bool, ridge: float) -> Answer | None:
    rows, ridges = shifted_rows(X, y, intercept), np.full(X.shape[1], ridge)
    products = cross_products(rows)
    penalised = products and by_cholesky(rows, products, ridge, REFINABLE_CONDITION)
    if products and penalised:
        plain = carefully(rows, products) if X.size >= LARGE_CELLS else None
        spreads = np.sqrt(products.covariance.diagonal())
    else:
        plain = carefully(rows, products)
        penalised, spreads = with_penalty(plain, ridges), plain.spreads
    solution = penalised and solve_ridge(penalised, Penalty(ridges, spreads), X, y)
    if not solution:
        return None
    return *solution, rank_from_factorization(plain) if plain else rank_from_copy(X, y, intercept)
