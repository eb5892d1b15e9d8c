"""One pass over the rows for the means and the covariance."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_core.numerics.arrays import Array, row_blocks, squarable, workspace

# Cross-products square the condition number. Up to here that leaves eight digits, for a root that is used as it is.
CROSS_PRODUCT_CONDITION = 1e4
# Up to here it leaves four, which is enough for a root that only steers refinement.
REFINABLE_CONDITION = 1e6


@dataclass(frozen=True)
class Rows:
    """The data, and a point near its middle. Measuring from there keeps large offsets from cancelling."""

    X: Array
    y: Array
    intercept: bool
    shift: Array
    y_shift: float

    def shifted(self) -> Iterator[tuple[Array, Array]]:
        """Blocks of X − shift, each with two rows beside it: ones, and y − y_shift. The blocks share their memory."""
        blocks = row_blocks(*self.X.shape)
        sides = np.ones((2, blocks[0].stop))
        room = workspace(1, blocks[0].stop, len(self.shift), self.X)[0] if self.shift.any() else None
        for rows in blocks:
            size = rows.stop - rows.start
            np.subtract(self.y[rows], self.y_shift, out=sides[1, :size])
            if room is not None:
                np.subtract(self.X[rows].T, self.shift[:, None], out=room[:size].T)
            yield self.X[rows] if room is None else room[:size], sides[:, :size]


def shifted_rows(X: Array, y: Array, intercept: bool) -> Rows:
    """Any shift near the mean will do, so a sample's mean saves a pass."""
    if not intercept:
        return Rows(X, y, False, np.zeros(X.shape[1]), 0.0)
    sample = slice(None, None, max(1, len(y) // 100) | 1)
    with np.errstate(all="ignore"):
        steps = X[sample] - X[0]  # exactly 0 for a constant column
        middle = steps.sum(axis=0) / len(steps)
        shift = X[0] + middle
        centred = (shift**2 < np.einsum("ij,ij->j", steps, steps) / len(steps) - middle**2) | (shift == 0)
    return Rows(X, y, True, shift * (not centred.all()), float(y[sample].sum()) / len(steps))


@dataclass(frozen=True)
class Products:
    """With Z and t the centred X and y: covariance = ZᵀZ/n and with_y = Zᵀt/n."""

    covariance: Array
    with_y: Array
    y_spread: float
    rest: Array
    y_rest: float
    """How far the means lie from the shifts."""


@np.errstate(all="ignore")
def cross_products(rows: Rows) -> Products | None:
    """None where squaring the values would overflow or underflow."""
    n, d = rows.X.shape
    covariance, with_sides, of_sides = np.zeros((d, d)), np.zeros((2, d)), np.zeros(2)
    for Z, sides in rows.shifted():
        covariance += Z.T @ Z
        with_sides += (sides[:, None] @ Z)[:, 0]  # the sums, and Zᵀy
        of_sides += sides @ sides[1]

    rest, y_rest = rows.intercept * with_sides[0] / n, rows.intercept * of_sides[0] / n
    covariance /= n
    covariance -= np.outer(rest, rest)
    y_variance = of_sides[1] / n - y_rest**2
    # A variance of 0 is right for a constant column, but it can also come from underflow.
    flat = np.flatnonzero(~squarable(covariance.diagonal()))
    if not squarable(y_variance) or any((rows.X[:, j] != rows.shift[j]).any() for j in flat):
        return None
    return Products(covariance, with_sides[1] / n - rest * y_rest, y_variance**0.5, rest, y_rest)
