"""The loss, which says how bad the parameters θ are, and its gradient, which says which way is uphill.

X is the design matrix. With an intercept, its first column is all ones and θ starts with the intercept.
"""

from dataclasses import dataclass

import numpy as np

from linreg_core.data.checks import require_choice, require_number
from linreg_core.numerics.arrays import Array

# Some courses halve the squared error, to cancel the 2 in its gradient. The penalties are halved with it.
FACTORS = {"mse": 1.0, "half_mse": 0.5, "mae": 1.0, "huber": 1.0}


@dataclass(frozen=True)
class Loss:
    """The methods take one θ, or a row per θ."""

    name: str = "mse"
    ridge: float = 0.0
    intercept: bool = True
    delta: float = 1.0  # the size of error at which Huber's loss turns from a parabola into a straight line
    lasso: float = 0.0

    def __post_init__(self) -> None:
        require_choice(self.name, "loss", FACTORS)
        require_number(self.ridge, "ridge")
        require_number(self.delta, "delta", positive=True)
        require_number(self.lasso, "lasso")

    @property
    def factor(self) -> float:
        return FACTORS[self.name]

    @property
    def is_squared(self) -> bool:
        return self.name in ("mse", "half_mse")

    @property
    def is_quadratic(self) -> bool:
        """Only then is the loss a bowl, whose lowest point has a closed form."""
        return self.is_squared and not self.lasso

    def of_errors(self, errors: Array) -> Array:
        """What each row's error e = ŷ − y costs."""
        if self.name == "mae":
            return np.abs(errors)
        if self.name == "huber":  # e²/2 up to δ, and δ(|e| − δ/2) beyond it
            capped = self.slopes(errors)
            return capped * (errors - capped / 2)
        return errors**2

    def slopes(self, errors: Array) -> Array:
        """The derivative of that cost. Only under squared error does a far outlier pull harder than a near one."""
        if self.name == "mae":
            return np.sign(errors)
        if self.name == "huber":
            return errors.clip(-self.delta, self.delta)
        return 2 * errors

    def weights(self, theta: Array) -> Array:
        """θ with its intercept set to 0, because only the weights are penalised."""
        return theta * (np.arange(theta.shape[-1]) >= self.intercept)

    def penalty(self, theta: Array) -> Array:
        """ridge·‖w‖² + lasso·‖w‖₁"""
        w = self.weights(theta)
        penalty: Array = np.sum(self.ridge * w**2 + self.lasso * np.abs(w), axis=-1)
        return penalty

    def value(self, X: Array, y: Array, theta: Array) -> Array:
        """The mean cost plus the penalty. Under squared error with ridge: (1/n)‖Xθ − y‖² + λ‖w‖²"""
        errors = theta @ X.T - y
        loss: Array = np.mean(self.of_errors(errors), axis=-1) + self.penalty(theta)
        return self.factor * loss

    def gradient(self, X: Array, y: Array, theta: Array) -> Array:
        """(1/n)Xᵀ·slopes + 2λw. Under squared error: (2/n)Xᵀ(Xθ − y) + 2λw

        The lasso is left out. |w| has no slope at 0, so gradient_descent.py gives it a step of its own.
        """
        errors = theta @ X.T - y
        gradient: Array = self.slopes(errors) @ X / len(y)
        if self.ridge:
            gradient += 2 * self.ridge * self.weights(theta)
        return self.factor * gradient
