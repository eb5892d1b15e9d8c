"""Which columns are combinations of the others, whatever their units and offsets."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import qr_multiply, solve_triangular

from linreg_core.numerics.arrays import Array, Indices, column_lengths
from linreg_core.numerics.factorization import Factorization


@dataclass(frozen=True)
class Dependence:
    """Centred, X[:, redundant] = X[:, basis] @ combinations."""

    basis: Indices
    redundant: Indices
    combinations: Array

    @property
    def involved(self) -> Indices:
        if not len(self.redundant):
            return self.redundant
        return np.union1d(self.redundant, self.basis[self.combinations.any(axis=1)])


def find_dependence(data: Factorization) -> tuple[Dependence, Factorization]:
    """The dependence, and the factorization with one row per basis column, triangular on those columns.

    A column is redundant when what the others leave of it is no more than its rounding.
    """
    d, rounding = len(data.means), data.rounding
    # The factor of 10 allows for the norm being an estimate.
    if len(data.root) == d and (data.spreads / (10 * data.triangle.inverse_norm) > rounding).all():
        return Dependence(data.leading, np.arange(0), np.zeros((d, 0))), data
    if not len(data.root):
        return Dependence(np.arange(0), np.arange(d), np.zeros((0, d))), data

    target, triangle, pivots = qr_multiply(data.root / rounding, data.target, pivoting=True)
    order = pivots.astype(np.intp)
    rank = int((np.abs(triangle.diagonal()) > 1).sum())
    basis, redundant = order[:rank], order[rank:]
    leading = np.asarray(triangle[:rank, :rank], float)
    combinations = solve_triangular(leading, triangle[:rank, rank:])
    _drop_innocent(combinations, leading, refit=data.rows > d)

    root = np.empty((rank, d))
    root[:, order] = np.hstack([leading, leading @ combinations]) * rounding[order]
    reduced = replace(data, root=root, target=np.asarray(target[:rank], float), order=order)
    return Dependence(basis, redundant, combinations * rounding[redundant] / rounding[basis, None]), reduced


def _drop_innocent(combinations: Array, leading: Array, refit: bool) -> None:
    """Rounding gives innocent columns a small share. It is dropped only where the combination holds without it."""
    uncertainty = column_lengths(solve_triangular(leading, np.eye(len(leading)), trans="T"))
    doubtful: Array = np.where(np.abs(combinations) < uncertainty[:, None] / 2, combinations, 0)
    gaps = leading @ doubtful
    holds = column_lengths(gaps) < 1
    combinations -= doubtful * holds
    # Among very similar columns, the shares that stay may have to make up for the ones that go.
    for j in np.flatnonzero(~holds & refit):
        kept = doubtful[:, j] != combinations[:, j]
        lengths = column_lengths(leading[:, kept])
        extra = np.linalg.lstsq(leading[:, kept] / lengths, gaps[:, j])[0] / lengths
        if np.linalg.norm(gaps[:, j] - leading[:, kept] @ extra) < 1:
            combinations[:, j] -= doubtful[:, j]
            combinations[kept, j] += extra
