"""Ridge as least squares on a factorization that includes the penalty."""

from dataclasses import replace

import numpy as np
from scipy.linalg.lapack import dtpqrt

from linreg_core.numerics.arrays import Array
from linreg_core.numerics.dependence import find_dependence
from linreg_core.numerics.factorization import Factorization
from linreg_core.numerics.refinement import Penalty, refined

# Past this, rounding would decide how dependent columns share their weight, and not the penalty.
DEPENDENT_CONDITION = 1e7
# Rounding may be this share of what separates the columns, and the exact weights still predict well.
MOST_DOUBT = 0.05


def with_penalty(data: Factorization, ridges: Array) -> Factorization | None:
    """QR of the root with one more row per weight. None if the ridge is too slight to separate dependent columns."""
    d = len(data.means)
    order = np.arange(d) if data.order is None else data.order
    penalty = np.diag(np.append(np.sqrt(ridges[order]), 0.0)).T
    trapezoid = np.column_stack([data.root[:, order], data.target])
    triangle = dtpqrt(len(trapezoid), min(16, d), penalty, trapezoid, overwrite_a=True)[0]
    penalised = replace(data, root=triangle[:d, np.argsort(order)], target=triangle[:d, d], order=order)
    if penalised.triangle.condition > DEPENDENT_CONDITION and len(find_dependence(data)[0].redundant):
        return None
    return penalised


def solve_ridge(penalised: Factorization, penalty: Penalty, X: Array, y: Array) -> tuple[float, Array] | None:
    """The intercept and the weights, or None where rounding could be all that tells the columns apart."""
    if (penalised.rounding > penalised.spreads * (MOST_DOUBT / penalised.triangle.inverse_norm)).any():
        return None
    weights = np.empty(len(penalised.means))
    weights[penalised.leading] = penalised.triangle.solve(penalised.target)
    weights *= penalty.spreads > 0  # a constant column gets exactly none
    bias = penalised.y_mean - float(penalised.means @ weights)
    return refined(penalised, penalty, bias, weights, X, y)[:2]
