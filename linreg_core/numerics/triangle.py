"""Upper triangular matrices: making one, solving with it, and estimating how much it magnifies errors."""

import math
from functools import cached_property, lru_cache

import numpy as np
from scipy.linalg.blas import dnrm2, dtrsv
from scipy.linalg.lapack import dgeqrt, dpotrf

from linreg_core.numerics.arrays import Array, column_lengths


@lru_cache(maxsize=16)
def probes(size: int) -> Array:
    """Three vectors with no pattern that data could share. They never change, so results repeat."""
    return np.random.default_rng(0).standard_normal((3, size))


class Triangle:
    """A square, upper triangular R. The estimates are for R with its columns scaled to length 1.

    They take a few solves each, where exact singular values would cost more than the whole fit.
    """

    def __init__(self, matrix: Array, lengths: Array | None = None) -> None:
        self.matrix = np.asfortranarray(matrix)
        self.lengths = column_lengths(matrix) if lengths is None else lengths

    def solve(self, vector: Array, transposed: bool = False) -> Array:
        return np.asarray(dtrsv(self.matrix, vector, trans=int(transposed))) if len(vector) else vector

    @cached_property
    def _solved_probes(self) -> Array:
        return np.array([self.solve(probe) for probe in probes(len(self.lengths))]) * self.lengths

    @property
    def magnifications(self) -> Array:
        """Roughly how far each unknown moves for an error of length 1 on the right-hand side."""
        return np.asarray(np.abs(self._solved_probes).max(axis=0, initial=1.0))

    @cached_property
    def inverse_norm(self) -> float:
        """About 1 / the smallest singular value. Solving repeatedly turns any vector towards its direction."""
        if len(self.lengths) < 2:
            return 1.0 if self.lengths.all() else math.inf
        with np.errstate(all="ignore"):
            vector = self._solved_probes[np.abs(self._solved_probes).max(axis=1).argmax()]
            vector = self.solve(vector / dnrm2(vector) * self.lengths, transposed=True)
            norm = float(dnrm2(self.solve(vector / dnrm2(vector)) * self.lengths))
        return norm if norm > 0 else math.inf  # a singular matrix gives NaN

    @cached_property
    def condition(self) -> float:
        """About the largest singular value over the smallest. Multiplying repeatedly finds the largest."""
        if len(self.lengths) < 2 or math.isinf(self.inverse_norm):
            return self.inverse_norm
        vector = self.matrix @ (probes(len(self.lengths))[0] / self.lengths)
        vector = vector @ self.matrix / self.lengths
        return max(1.0, float(dnrm2(self.matrix @ (vector / self.lengths)) / dnrm2(vector))) * self.inverse_norm


def cholesky(products: Array, ridge: float, most_condition: float) -> Triangle | None:
    """R with RᵀR = products + ridge·I, or None if its condition number would be above the limit."""
    matrix = products.copy().T  # the matrix is symmetric, and LAPACK wants it column by column
    matrix.flat[:: len(matrix) + 1] = diagonal = products.diagonal() + ridge
    root, failed = dpotrf(matrix, overwrite_a=True)
    if failed:
        return None
    triangle = Triangle(root, np.sqrt(diagonal))
    return triangle if triangle.condition <= most_condition else None


def qr_triangle(matrix: Array) -> Array:
    """The R of matrix = QR, by LAPACK's recursive method, which is the quickest. It may overwrite the matrix."""
    packed: Array = dgeqrt(min(32, *matrix.shape), matrix, overwrite_a=True)[0]
    return np.triu(packed[: matrix.shape[1]])
