"""The loss surface seen from above: which plane, what view of it, and its contours."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Array
from linreg_core.closed_form import solve
from linreg_core.landscape import Plane, parameter_plane, valley_plane
from linreg_core.objective import Objective
from linreg_ui.figures.style import Box, Json, axis, figure, line, padded, tagged
from linreg_ui.lab.experiment import Terrain
from linreg_ui.words import listed, short

CONTOURS = 16


@dataclass(frozen=True)
class SurfaceView:
    plane: Plane
    titles: tuple[str, str]
    box: Box
    """The x range and y range that must be visible."""
    figure: Json
    note: str
    truth: Array | None

    @property
    def is_parabola(self) -> bool:
        """With one parameter the plane has a spare axis, which shows the loss."""
        return len(self.plane.objective.optimum) == 1

    def place(self, theta: Array) -> Array:
        points = self.plane.project(theta)
        if self.is_parabola:
            points[..., 1] = self.plane.objective.loss(theta)
        return points


def loss_name(objective: Objective) -> str:
    name = "MSE + penalty" if objective.ridge else "MSE"
    return name if objective.factor == 1 else f"½({name})" if objective.ridge else "½ MSE"


def parameter_titles(terrain: Terrain) -> list[str]:
    """Named for the coordinates that descent works in."""
    scaling, names = terrain.problem.objective.scaling, terrain.study.parameter_names
    titles = [short(name) for name in names]
    if (scaling.scale != 1).any():
        titles = [f"{title} (standardised)" for title in titles]
    if scaling.intercept:
        titles[0] = "intercept (centred)" if scaling.shift.any() else "intercept"
    return titles


def ridge_strengths(objective: Objective, points: int = 50) -> Array:
    """From a λ that changes nothing to one that leaves nothing."""
    spreads = np.linalg.svd(objective.summary.factor.root / objective.scaling.scale, compute_uv=False) ** 2
    high = float(spreads.max(initial=0)) or 1.0
    return np.geomspace(max(float(spreads.min(initial=high)) / 100, high * 1e-10), high * 300, points)


def ridge_path(objective: Objective, strengths: Array) -> Array:
    scaling = objective.scaling
    return np.array([scaling.from_original(solve(objective.summary, ridge, scaling.scale)) for ridge in strengths])


def surface_view(terrain: Terrain, anchor: Array, chosen: tuple[int, ...] = (), stretch: bool = False) -> SurfaceView:
    objective, names = terrain.problem.objective, parameter_titles(terrain)
    truth = objective.scaling.from_original(terrain.study.truth) if terrain.study.truth else None
    if len(names) == 1:
        return _parabola(objective, anchor, names[0], truth)
    if chosen or len(names) == 2:
        first, second = chosen or (0, 1)
        plane, titles = parameter_plane(objective, first, second), (names[first], names[second])
        note = "the other parameters stay at their optimum"
    else:
        plane, titles = valley_plane(objective), ("flattest direction", "steepest direction")
        note = "its steepest and flattest directions"
    note = f"A slice of the bowl over {len(names)} parameters: {note}." if len(names) > 2 else ""
    if (involved := objective.summary.dependence.involved).size and not objective.ridge:
        columns = listed([terrain.study.design.names[j] for j in involved], 3)
        cause = "repeat each other" if len(involved) > 1 else "never varies"
        why = f"{columns} {cause}" if objective.summary.rows >= len(names) else "Parameters outnumber the training rows"
        note = f"{why}, so a whole valley floor fits equally well. " + "This is a slice." * bool(note)

    slide = (
        plane.project(ridge_path(objective, np.append(0, ridge_strengths(objective, 30)))) if objective.ridge else None
    )
    landmarks = [] if truth is None else [plane.project(truth)]
    box = _box(plane, plane.project(anchor), np.array([*landmarks, *(() if slide is None else slide)]), stretch)
    traces = _contours(plane, np.ptp(box, axis=1) if stretch else np.full(2, np.ptp(box, axis=1).max()))
    if slide is not None:
        traces += tagged(line(slide[:, 0], slide[:, 1], "closed", 1.5, "dot"), "large λ", "bottom center")
    plotted = figure(traces, axis(titles[0], showgrid=False), axis(titles[1], showgrid=False))
    return SurfaceView(plane, titles, box, plotted, note.strip(), truth)


def _box(plane: Plane, start: Array, landmarks: Array, stretch: bool) -> Box:
    away = start - plane.centre
    distance = float(np.hypot(*away))
    if distance <= 1e-9 * np.linalg.norm(plane.objective.optimum):
        distance = float(np.linalg.norm(plane.objective.optimum)) or 1.0
    around = np.full(2, 0.36 * distance)
    flat = plane.principal_axes()[1][1]
    bend = plane.centre + (away @ flat) * flat  # where descent meets the valley floor and turns
    if stretch:
        with np.errstate(all="ignore"):
            to_contour = np.sqrt(plane.excess(start) / np.sum(plane.root**2, axis=0))
        to_contour = np.where((to_contour > 0) & (to_contour < 1e9 * distance), to_contour, distance)
        around = 0.5 * np.sqrt(to_contour * np.maximum(np.abs(away), to_contour / 30))
    near = [point for point in landmarks if np.hypot(*(point - plane.centre)) < 4 * distance]
    points = np.vstack([start, bend, plane.centre - around, plane.centre + around, *near])
    return [padded(points[:, 0], 0.1), padded(points[:, 1], 0.1)]


def _contours(plane: Plane, sizes: Array) -> list[Json]:
    """Log-spaced, from well outside the view to a speck around the optimum."""
    (steep, flat), directions = plane.principal_axes()
    highest = float(plane.excess(plane.centre + sizes * [[1, 1], [1, -1]]).max())
    if highest == 0:
        return []
    is_flat = flat <= 1e-13 * steep and plane.objective.curvature.eigenvalues[-1] == 0
    thinness = 1.0 if is_flat else min(steep / max(flat, 1e-300), 100)
    levels = np.geomspace(highest, highest / (5e3 * thinness), CONTOURS)
    rings = plane.contours(levels, longest=60 * float(sizes.max()))
    traces = [
        line(ring[:, 0], ring[:, 1], "contour/0.38", 1, fill="toself", fillcolor="@contour/0.028") for ring in rings
    ]
    if is_flat:
        floor = plane.centre + 3 * sizes.max() * np.outer([-1, 1], directions[1])
        traces.append(line(floor[:, 0], floor[:, 1], "closed", 2, "dash"))
    return traces


def _parabola(objective: Objective, anchor: Array, title: str, truth: Array | None) -> SurfaceView:
    reach = float(np.abs(anchor - objective.optimum)[0]) or 1.0
    slopes = objective.optimum + reach * np.linspace(-3, 3, 181)
    losses = objective.loss(slopes[:, None])
    titles = (title, loss_name(objective))
    plotted = figure([line(slopes, losses, "contour")], axis(titles[0]), axis(titles[1]))
    box = [padded(slopes[55:126]), padded(losses[55:126], 0.12)]
    note = "With one parameter, the loss is a parabola."
    return SurfaceView(Plane(objective, np.array([[1.0], [0.0]])), titles, box, plotted, note, truth)
