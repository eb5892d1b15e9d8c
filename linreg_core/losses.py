"""The loss, which says how bad the parameters θ are, and its gradient, which says which way is uphill.

X is the design matrix. With an intercept, its first column is all ones and θ starts with the intercept.
"""

from dataclasses import dataclass

import numpy as np

from linreg_core.data.checks import require_choice, require_number
from linreg_core.numerics.arrays import Array

FACTORS = {"mse": 1.0, "half_mse": 0.5}  # some courses halve the loss, to cancel the 2 in its gradient


@dataclass(frozen=True)
class Loss:
    """The methods take one θ, or a row per θ."""

    name: str = "mse"
    ridge: float = 0.0
    intercept: bool = True

    def __post_init__(self) -> None:
        require_choice(self.name, "loss", FACTORS)
        require_number(self.ridge, "ridge")

    @property
    def factor(self) -> float:
        return FACTORS[self.name]

    def weights(self, theta: Array) -> Array:
        """θ with its intercept set to 0, because only the weights are penalised."""
        return theta * (np.arange(theta.shape[-1]) >= self.intercept)

    def value(self, X: Array, y: Array, theta: Array) -> Array:
        """(1/n)‖Xθ − y‖² + λ‖w‖²"""
        errors = theta @ X.T - y
        loss: Array = np.mean(errors**2, axis=-1) + self.ridge * np.sum(self.weights(theta) ** 2, axis=-1)
        return self.factor * loss

    def gradient(self, X: Array, y: Array, theta: Array) -> Array:
        """(2/n)Xᵀ(Xθ − y) + 2λw"""
        errors = theta @ X.T - y
        gradient: Array = 2 / len(y) * (errors @ X)
        if self.ridge:
            gradient += 2 * self.ridge * self.weights(theta)
        return self.factor * gradient
