"""Every loss and penalty in one form, so that one solver and one way of drawing contours serve them all."""

from dataclasses import dataclass

import numpy as np

from linreg_core.numerics.arrays import Array


@dataclass(frozen=True)
class Piecewise:
    """f(θ) = ‖root·θ − target‖² + the sum of |rows·θ − offsets|, each with its corner rounded over ±width.

    Squared error and ridge make the first part. Absolute error and the lasso are terms of width 0, and
    Huber's loss is a term of width above 0.
    """

    root: Array
    target: Array
    rows: Array
    offsets: Array
    widths: Array

    def slopes(self, errors: Array) -> Array:
        """Each term's derivative, from −1 to 1."""
        slopes: Array = errors / np.maximum(np.maximum(np.abs(errors), self.widths), 1e-300)
        return slopes

    def __call__(self, theta: Array) -> float:
        misses, errors = self.root @ theta - self.target, self.rows @ theta - self.offsets
        slopes = self.slopes(errors)
        return float(misses @ misses + slopes @ (errors - self.widths * slopes / 2))

    def on_columns(self, columns: Array) -> "Piecewise":
        """The function of z, where θ = columns·z."""
        return Piecewise(self.root @ columns, self.target, self.rows @ columns, self.offsets, self.widths)

    def around(self, centre: Array) -> "Piecewise":
        """The function of the step away from `centre`."""
        target, offsets = self.target - self.root @ centre, self.offsets - self.rows @ centre
        return Piecewise(self.root, target, self.rows, offsets, self.widths)

    def reach(self, rays: Array, levels: Array) -> Array:
        """From a minimum at 0, how many lengths of each ray lead up to each level: (levels, rays). May be infinite."""
        size = max(1, 16_000 // len(self.offsets))  # a few rays at a time stay in the processor's cache
        return np.hstack([self._reach(rays[first : first + size], levels) for first in range(0, len(rays), size)])

    def _reach(self, rays: Array, levels: Array) -> Array:
        """Along a ray, f is a chain of parabolas. Add them up as far as the level, and solve the last one."""
        lengths, curves, slopes = self._parabolas(rays)
        gains = (curves * lengths)[:, :-1]
        slopes[:, 1:] += gains
        np.cumsum(slopes, axis=1, out=slopes)
        heights = np.cumsum((slopes[:, :-1] + gains / 2) * lengths[:, :-1], axis=1)

        last = np.array([np.searchsorted(height, levels) for height in heights])
        ray = np.arange(len(rays))[:, None]
        begins, below = (np.where(last > 0, ends[ray, last - 1], 0) for ends in (np.cumsum(lengths, axis=1), heights))
        slope, curve, left = np.maximum(slopes[ray, last], 0), curves[ray, last], levels - below
        with np.errstate(all="ignore"):
            further = np.where(left > 0, 2 * left / (slope + np.sqrt(slope**2 + 2 * curve * left)), 0)
        reach: Array = (begins + further).T
        return reach

    def _parabolas(self, rays: Array) -> tuple[Array, Array, Array]:
        """For each link of each ray's chain: its length, its second derivative, and the slope's jump at its start."""
        speeds, bends = rays @ self.rows.T, rays @ self.root.T
        # Each term is turned so that its error grows along the ray. Its slope then rises from −speed to +speed.
        errors, speeds = -self.offsets * np.sign(speeds), np.abs(speeds)
        rounded = self.widths > 0
        slopes = np.where(rounded | (errors != 0), self.slopes(errors), 1)
        first_slope = np.vecdot(slopes, speeds) - 2 * bends @ self.target
        inside = speeds**2 * np.divide(1, self.widths, out=np.zeros_like(self.widths), where=rounded)
        first_curve = 2 * np.vecdot(bends, bends) + np.vecdot(inside, (-self.widths <= errors) & (errors < self.widths))

        ahead, curves, jumps = -self.widths - errors, inside, 2 * speeds * ~rounded
        if rounded.any():  # a rounded corner has an exit as well as an entrance
            ahead, speeds = np.hstack([ahead, self.widths - errors]), np.hstack([speeds, speeds])
            curves, jumps = np.hstack([inside, -inside]), np.hstack([jumps, jumps]) / 2
        met = ahead > 0
        knots = np.where(met, ahead / np.maximum(speeds, 1e-300 * (1 + np.abs(ahead))), np.inf)
        met &= speeds > 0
        order = np.argsort(knots, axis=1)[:, : max(1, met.sum(axis=1).max())]
        order += knots.shape[1] * np.arange(len(rays))[:, None]
        met = met.take(order)
        knots = np.maximum.accumulate(np.where(met, knots.take(order), 0), axis=1)
        lengths = np.diff(knots, axis=1, prepend=0, append=knots[:, -1:])
        curves = np.cumsum(np.column_stack([first_curve, curves.take(order) * met]), axis=1)
        return lengths, np.maximum(curves, 0), np.column_stack([first_slope, jumps.take(order) * met])
