"""The matrices and limits that the mathematics quotes, in descent's own units."""

from dataclasses import replace

import numpy as np

from linreg_core.analysis.objective import Objective
from linreg_core.analysis.rates import zones
from linreg_core.gradient_descent import Method
from linreg_core.numerics.arrays import Array


def normal_products(objective: Objective) -> tuple[Array, Array]:
    """XᵀX and Xᵀy, from the data's summary."""
    form, rows = objective.mse, objective.summary.rows
    both = np.column_stack([form.root, form.target])
    products = rows * form.root.T @ both
    lengths = np.linalg.norm(both, axis=0)
    products[np.abs(products) < 1e-14 * rows * np.outer(lengths[:-1], lengths)] = 0  # perpendicular, but for rounding
    return products[:, :-1], products[:, -1]


def steady_limit(objective: Objective, method: Method) -> float | None:
    """The rate above which this rule diverges, with every row in every step and no decay. None if it has none."""
    marks = zones(objective, replace(method, batch_size=None, decay=0.0))
    return marks.diverges_above if marks else None
