"""The ways in which a row of parameters can be meant: where its intercept is, and how the features were scaled."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_core.analysis.objective import Curvature, Quadratic, curvature_of, mean_squared_error
from linreg_core.numerics.arrays import Array, Indices
from linreg_core.numerics.summary import Summary
from linreg_core.scaling import ScalingName, learn_scaling


@dataclass(frozen=True)
class Convention:
    scaling: ScalingName
    ddof: int
    intercept_at: int | None
    to_original: Array
    """A row of their parameters, times this, is the intercept and the weights in the data's own units."""
    mse: Quadratic
    """As a function of their parameters. Its first row is the miss at the means."""
    rows: int

    @cached_property
    def hessian(self) -> Array:
        """XᵀX/n. A right step is θ ← θ − rate × (hessian·θ − pull), where the rate is lr, or 2·lr under "mse"."""
        return self.mse.root.T @ self.mse.root

    @cached_property
    def pull(self) -> Array:
        return self.mse.target @ self.mse.root

    @cached_property
    def curvature(self) -> Curvature:
        return curvature_of(self.mse.root / 2**0.5)

    def nearest_optimum(self, theta: Array) -> Array:
        sizes = np.sqrt(self.hessian.diagonal()) + (self.hessian.diagonal() == 0)
        step = np.linalg.lstsq(self.mse.root / sizes, self.mse.target - self.mse.root @ theta)[0]
        optimum: Array = theta + step / sizes
        return optimum


def conventions(summary: Summary, width: int, intercept_first: bool | None) -> list[Convention]:
    """All that suit rows of this width, the plainest first. The summary is one with an intercept."""
    data, features = summary.factorization, len(summary.weights)
    raw = mean_squared_error(summary, learn_scaling("raw", data.means, data.spreads, True))
    varies = data.spreads > data.rounding
    orders: list[tuple[int | None, Indices]]
    if width > features:
        places = {True: [0], False: [features], None: sorted({0, features})}[intercept_first]
        orders = [(place, np.insert(np.arange(1, features + 1), place, 0)) for place in places]
    else:  # no intercept, unless X brings its own column of ones
        ones = np.flatnonzero(~varies & np.isclose(data.means, 1)).tolist()
        orders = [(next(iter(ones), None), np.arange(1, features + 1))]

    found = []
    scalings: list[tuple[ScalingName, int]] = [("raw", 0), ("standardised", 0), ("standardised", 1)]
    for name, ddof in scalings if varies.any() else scalings[:1]:
        spreads = data.spreads * (data.rows / (data.rows - ddof)) ** 0.5
        scaling = learn_scaling(name, data.means * varies, spreads * varies, True)
        for place, order in orders:
            to_original = scaling.to_original(np.eye(features + 1)[order])
            mse = Quadratic(raw.root @ to_original.T, raw.target, raw.minimum)
            found.append(Convention(name, ddof, place, to_original, mse, data.rows))
    return found
