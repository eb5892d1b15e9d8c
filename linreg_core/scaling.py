"""Centring and standardising: the same model in other coordinates, where descent may go better."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_core.model import LinearModel
from linreg_core.numerics.arrays import Array

ScalingName = Literal["raw", "centred", "standardised"]


@dataclass(frozen=True)
class Scaling:
    """Descent sees (x − shift)/scale. Its parameters θ start with the intercept, if there is one."""

    shift: Array
    scale: Array
    intercept: bool

    def design(self, X: Array) -> Array:
        """Rows of the design matrix, so that ŷ = design @ θ."""
        design = np.ones((len(X), len(self.scale) + self.intercept))
        np.divide(X - self.shift, self.scale, out=design[:, self.intercept :])
        return design

    def to_original(self, theta: Array) -> Array:
        """θ in the data's own units. Takes one θ or a row per θ."""
        weights = theta[..., self.intercept :] / self.scale
        level = [theta[..., :1] - weights @ self.shift[:, None]] if self.intercept else []
        return np.concatenate([*level, weights], axis=-1)

    def from_original(self, model: LinearModel) -> Array:
        level = [model.intercept + model.coef @ self.shift] if self.intercept else []
        return np.concatenate([level, model.coef * self.scale])

    def model(self, theta: Array) -> LinearModel:
        original = self.to_original(theta)
        return LinearModel(float(original[0]) if self.intercept else 0.0, original[self.intercept :])


def learn_scaling(name: ScalingName, means: Array, spreads: Array, intercept: bool) -> Scaling:
    shift = np.zeros_like(means) if name == "raw" else means
    scale = np.where(spreads > 0, spreads, 1.0) if name == "standardised" else np.ones_like(means)
    return Scaling(shift, scale, intercept)
