"""Which columns are combinations of the others, whatever their units and offsets."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import qr, solve_triangular

from linreg_core.arrays import EPSILON, Array, Indices
from linreg_core.factor import Factor, column_lengths, singular_values


@dataclass(frozen=True)
class Dependence:
    """Centred, X[:, redundant] = X[:, basis] @ recipe."""

    basis: Indices
    redundant: Indices
    recipe: Array

    @property
    def involved(self) -> Indices:
        return np.union1d(self.redundant, self.basis[self.recipe.any(axis=1)])


def find_dependence(factor: Factor, rows: int) -> tuple[Dependence, Factor]:
    """The dependence, and the factor with one row per basis column, triangular on those columns.

    A column is redundant when what the others leave of it is no more than rounding: that of its
    stored values, which grows with their size, and that of the factorization.
    """
    d = len(factor.means)
    spreads = column_lengths(factor.root)
    rounding = EPSILON * (2 * np.abs(factor.means) + 4 * max(d + 1, rows**0.5) * spreads)
    if len(factor.root) == d and (factor.singular_values[-1] * spreads > rounding).all():
        return Dependence(np.arange(d), np.arange(0), np.zeros((d, 0))), factor

    rounding[rounding == 0] = 1
    rotation, triangle, pivots = qr(factor.root / rounding, mode="economic", pivoting=True)
    order = pivots.astype(np.intp)
    rank = int((np.abs(triangle.diagonal()) > 1).sum())
    basis, redundant = order[:rank], order[rank:]
    leading = triangle[:rank, :rank]
    recipe = solve_triangular(leading, triangle[:rank, rank:])
    # An ingredient that rounding alone could explain is none, so innocent columns go unnamed.
    uncertainty = column_lengths(solve_triangular(leading, np.eye(rank), trans="T"))
    recipe[np.abs(recipe) < uncertainty[:, None] / 2] = 0

    root = np.empty((rank, d))
    root[:, order] = np.hstack([leading, leading @ recipe]) * rounding[order]
    reduced = replace(
        factor, root=root, target=(rotation.T @ factor.target)[:rank], singular_values=singular_values(root[:, basis])
    )
    return Dependence(basis, redundant, recipe * rounding[redundant] / rounding[basis, None]), reduced
