"""A plane through the optimum, and the loss's exact contours on it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.analysis.objective import Objective, objective_of
from linreg_core.data.checks import as_vector
from linreg_core.losses import Loss
from linreg_core.numerics.arrays import Array


@dataclass(frozen=True)
class Plane:
    objective: Objective
    axes: Array
    """Two perpendicular unit rows in parameter space."""

    def project(self, theta: Array) -> Array:
        return theta @ self.axes.T

    @property
    def centre(self) -> Array:
        return self.project(self.objective.optimum)

    @property
    def root(self) -> Array:
        """Within the plane, the excess loss is ‖root·(point − centre)‖²."""
        return self.objective.bowl.root @ self.axes.T

    def excess(self, points: Array) -> Array:
        squares: Array = np.sum(((points - self.centre) @ self.root.T) ** 2, axis=-1)
        return squares

    def principal_axes(self) -> tuple[Array, Array]:
        """√(excess) one unit along the steep and the flat direction, and those directions as rows."""
        _, steepness, directions = np.linalg.svd(np.vstack([self.root, np.zeros((2, 2))]), full_matrices=False)
        return np.abs(steepness), directions  # LAPACK may answer −0

    def contours(self, levels: Array, longest: float = np.inf, points: int = 121) -> Array:
        """An ellipse of equal excess loss per level: (levels, points, 2).

        A half-axis is cut to `longest`, so that a flat valley's contours come out as parallel lines.
        """
        steepness, directions = self.principal_axes()
        with np.errstate(divide="ignore"):
            half_axes = np.minimum(np.sqrt(levels)[:, None] / steepness, longest)
        angles = np.linspace(0, 2 * np.pi, points)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        rings: Array = self.centre + (half_axes[:, None, :] * circle) @ directions
        return rings


def parameter_plane(objective: Objective, first: int, second: int) -> Plane:
    """Two parameters vary, and the others stay at their optimum."""
    return Plane(objective, np.eye(len(objective.optimum))[[first, second]])


def valley_plane(objective: Objective) -> Plane:
    """The flattest direction across, the steepest up. Plain descent's shadow on it is itself descent."""
    return Plane(objective, objective.curvature.directions[[-1, 0]])


def contours(X: ArrayLike, y: ArrayLike, levels: ArrayLike, *, loss: str = "mse") -> Array:
    """For one feature: rings of (intercept, slope) on which the loss is `levels` above its minimum."""
    heights = as_vector(levels, "levels")
    objective = objective_of(X, y, Loss(loss))
    if objective.summary.parameters != 2 or objective.summary.rank != 2:
        raise ValueError("Closed contours need exactly one feature, and it must vary.")
    if (heights < 0).any():
        raise ValueError("levels are heights above the minimum, so they cannot be negative.")
    return parameter_plane(objective, 0, 1).contours(heights)
