"""The exact minimiser of any loss, including those that have no closed form."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.analysis.objective import Objective, make_objective, objective_of
from linreg_core.data.checks import as_vector, column_names
from linreg_core.losses import Loss
from linreg_core.model import LinearModel
from linreg_core.numerics.arrays import Array


@dataclass(frozen=True)
class OptimumFit(LinearModel):
    minimum: float
    """The loss there, with its penalties."""


def fit_optimum(
    X: ArrayLike,
    y: ArrayLike,
    *,
    loss: str = "mse",
    delta: float = 1.0,
    ridge: float = 0.0,
    lasso: float = 0.0,
    intercept: bool = True,
) -> OptimumFit:
    """Minimise the loss + ridge·‖coef‖² + lasso·‖coef‖₁. Where many answers are equally good, this is one of them."""
    objective = objective_of(X, y, Loss(loss, ridge, bool(intercept), delta, lasso))
    return OptimumFit(objective.best.intercept, objective.best.coef, objective.minimum, columns=column_names(X))


def lasso_path(objective: Objective, lassos: ArrayLike) -> Array:
    """The optimum θ, in the objective's scaled parameters, with each of these in place of its own lasso penalty."""
    losses = [replace(objective.loss, lasso=lasso) for lasso in as_vector(lassos, "lassos").tolist()]
    X, y, summary, scaling = objective.X, objective.y, objective.summary, objective.scaling_name
    return np.array([make_objective(X, y, summary, loss, scaling).optimum for loss in losses])
