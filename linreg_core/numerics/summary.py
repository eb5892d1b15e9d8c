"""The data, reduced once. For squared error, nothing afterwards depends on the number of rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_core.numerics.arrays import Array
from linreg_core.numerics.dependence import Dependence
from linreg_core.numerics.factorization import Factorization


@dataclass(frozen=True)
class Summary:
    factorization: Factorization
    dependence: Dependence
    bias: float
    weights: Array
    """With `bias`, one least-squares solution: the one that gives redundant columns no weight."""
    rmse: float = 0.0
    """Known once the solution has been refined against the rows."""

    @property
    def rows(self) -> int:
        return self.factorization.rows

    @property
    def intercept(self) -> bool:
        return self.factorization.intercept

    @property
    def rank(self) -> int:
        """Of the design matrix, so the intercept counts."""
        return len(self.dependence.basis) + self.intercept

    @property
    def parameters(self) -> int:
        return len(self.weights) + self.intercept

    @cached_property
    def reconciled_target(self) -> Array:
        """The z for which the centred data's MSE is rmse² + ‖root·w − z‖².

        At w = 0 that needs rmse² + ‖z‖² to be y's variance. The RMSE is refined and the factorization is not, so with
        nearly dependent columns the two can disagree, which would shift the loss everywhere. The fault lies along
        the direction that the data barely decides, so the target is corrected along that one.
        """
        data = self.factorization
        z, unit = data.target, data.y_spread or 1.0
        surplus = float(np.sum((z / unit) ** 2)) + (self.rmse / unit) ** 2 - (data.y_spread / unit) ** 2
        if abs(surplus) < 1e-12 or not z.any():
            return z
        R = data.triangle
        weak = R.solve(R.solve(z / unit) * R.lengths * R.lengths, transposed=True)
        weak /= np.linalg.norm(weak)
        along = float(weak @ z) / unit
        corrected: Array = z + unit * (max(along**2 - surplus, 0.0) ** 0.5 - along) * weak
        return corrected
