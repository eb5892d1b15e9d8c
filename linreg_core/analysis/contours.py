"""A plane through the optimum, and the loss's exact contours on it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.analysis.objective import Objective, PiecewiseObjective, objective_of
from linreg_core.analysis.piecewise import Piecewise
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
        """Within the plane, the excess of squared error is ‖root·(point − centre)‖²."""
        return self.objective.bowl.root @ self.axes.T

    def excess(self, points: Array) -> Array:
        if not self.objective.loss.is_quadratic:
            return self.objective.excess(self.objective.optimum + (points - self.centre) @ self.axes)
        squares: Array = np.sum(((points - self.centre) @ self.root.T) ** 2, axis=-1)
        return squares

    def principal_axes(self) -> tuple[Array, Array]:
        """√(excess) one unit along the steep and the flat direction, and those directions as rows."""
        _, steepness, directions = np.linalg.svd(np.vstack([self.root, np.zeros((2, 2))]), full_matrices=False)
        return np.abs(steepness), directions  # LAPACK may answer −0

    def contours(self, levels: Array, longest: float = np.inf, points: int = 121) -> Array:
        """A closed ring of equal excess loss per level: (levels, points, 2). For a quadratic loss, an ellipse.

        A half-axis is cut to `longest`, so that a flat valley's contours come out as parallel lines.
        """
        steepness, directions = self.principal_axes()
        angles = np.linspace(0, 2 * np.pi, points)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        if isinstance(self.objective, PiecewiseObjective):
            f = self.objective.pieces.on_columns((directions @ self.axes).T)
            offsets = _rings(f, np.asarray(levels) / self.objective.loss.factor, circle[:-1], longest)
        else:
            with np.errstate(divide="ignore"):
                offsets = np.minimum(np.sqrt(levels)[:, None] / steepness, longest)[:, None, :] * circle
        rings: Array = self.centre + offsets @ directions
        return rings


def _rings(f: Piecewise, levels: Array, circle: Array, longest: float) -> Array:
    """The loss is convex, so each ray from the optimum crosses each contour once."""
    if not len(f.offsets):  # a lasso with no weight to act on
        f = replace(f, rows=np.zeros((1, 2)), offsets=np.zeros(1), widths=np.zeros(1))
    # Rays spread over the shape of a middle ring, so that a narrow valley gets its share of them.
    middle = np.sort(np.append(levels, 0))[[(len(levels) + 1) // 2]]
    spans = f.reach(np.vstack([np.eye(2), -np.eye(2)]), middle).reshape(2, 2).mean(axis=0)
    shortest = float(spans.min()) if 0 < spans.min() < np.inf else 1.0
    longest = min(longest, 1e12 * shortest)
    spans = np.minimum(np.where(spans > 0, spans, shortest), longest)

    # A crease through the optimum gives every ring two sharp tips. The nearest rays are turned onto it.
    circle, normals = circle.copy(), f.rows * spans
    sizes = np.hypot(*normals.T)
    for crease in np.flatnonzero(np.abs(f.offsets) + f.widths < 1e-6 * sizes)[:8]:
        along = normals[crease, ::-1] * [1, -1] / sizes[crease]
        circle[[np.argmax(circle @ along), np.argmin(circle @ along)]] = along, -along

    rays = circle * spans
    reach = np.minimum(f.reach(rays, levels), longest / np.hypot(*rays.T))
    rings: Array = (reach[:, :, None] * rays)[:, np.append(np.arange(len(rays)), 0)]
    return rings


def parameter_plane(objective: Objective, first: int, second: int) -> Plane:
    """Two parameters vary, and the others stay at their optimum."""
    return Plane(objective, np.eye(len(objective.optimum))[[first, second]])


def valley_plane(objective: Objective) -> Plane:
    """The flattest direction across, the steepest up. Plain descent's shadow on it is itself descent."""
    return Plane(objective, objective.curvature.directions[[-1, 0]])


def contours(X: ArrayLike, y: ArrayLike, levels: ArrayLike, *, loss: str = "mse", delta: float = 1.0) -> Array:
    """For one feature: rings of (intercept, slope) on which the loss is `levels` above its minimum."""
    heights = as_vector(levels, "levels")
    objective = objective_of(X, y, Loss(loss, delta=delta))
    if objective.summary.parameters != 2 or objective.summary.rank != 2:
        raise ValueError("Closed contours need exactly one feature, and it must vary.")
    if (heights < 0).any():
        raise ValueError("levels are heights above the minimum, so they cannot be negative.")
    return parameter_plane(objective, 0, 1).contours(heights)
