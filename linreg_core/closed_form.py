"""The closed form. At the lowest loss the gradient is zero, which gives the normal equation XᵀXθ = Xᵀy."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from linreg_core.data.checks import as_data, column_names, require_number
from linreg_core.model import LinearModel
from linreg_core.numerics.arrays import Array
from linreg_core.numerics.dependence import find_dependence
from linreg_core.numerics.factorization import Factorization, factorize
from linreg_core.numerics.rank import Rank
from linreg_core.numerics.refinement import refine
from linreg_core.numerics.shortcuts import shortcut
from linreg_core.numerics.shrinkage import shrink
from linreg_core.numerics.summary import Summary


def solve_normal_equation(factorization: Factorization) -> Summary:
    """With X and y centred and XᵀX factored as RᵀR, the equation becomes Rw = z, where R is triangular."""
    dependence, factorization = find_dependence(factorization)
    R, z = factorization.root[:, dependence.basis], factorization.target
    weights = np.zeros(len(factorization.means))  # a column that only repeats others is not needed
    weights[dependence.basis] = solve_triangular(R, z, check_finite=False)
    intercept = factorization.y_mean - float(factorization.means @ weights)  # the fit passes through the means
    return Summary(factorization, dependence, intercept, weights)


def least_squares(X: Array, y: Array, intercept: bool = True) -> Summary:
    """Centre and factor, solve, and then win back the digits that rounding cost."""
    return refine(solve_normal_equation(factorize(X, y, intercept)), X, y)


@dataclass(frozen=True)
class ClosedFormFit(LinearModel):
    _rank: Rank = field(compare=False)

    @property
    def rank(self) -> int:
        """Of the design matrix, so a line has rank 2."""
        return self._rank.find()[0]

    @property
    def dependent(self) -> tuple[str, ...]:
        """The columns that are constant, or combinations of one another."""
        return tuple(self.columns[j] if self.columns else f"x{j + 1}" for j in self._rank.find()[1])


def fit_closed_form(X: ArrayLike, y: ArrayLike, *, intercept: bool = True, ridge: float = 0.0) -> ClosedFormFit:
    """Minimise MSE + ridge·‖coef‖². Where many answers fit equally well, this is the one with the shortest coef."""
    require_number(ridge, "ridge")
    features, target = as_data(X, y)
    if answer := shortcut(features, target, intercept, ridge):  # the same answer sooner, for ridge and wide data
        return ClosedFormFit(*answer, columns=column_names(X))
    summary = least_squares(features, target, intercept)
    rank = Rank((summary.rank, summary.dependence.involved))
    return ClosedFormFit(*shrink(summary, ridge), rank, columns=column_names(X))
