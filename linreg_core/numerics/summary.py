"""The data, reduced once. For squared error, nothing afterwards depends on the number of rows."""

from dataclasses import dataclass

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
