"""The loss seen from above: which plane, what view of it, and its rings."""

from dataclasses import dataclass, field

import numpy as np

from linreg_core.analysis.contours import Plane, parameter_plane, valley_plane
from linreg_core.analysis.objective import Objective
from linreg_core.numerics.arrays import Array
from linreg_ui.figures.style import Box, Json, axis, figure, line, padded
from linreg_ui.lab.cache import cached
from linreg_ui.lab.comparisons import ridge_path, ridge_strengths
from linreg_ui.lab.model_data import ModelData
from linreg_ui.lab.trace import start_of
from linreg_ui.text.names import loss_name, model_noun, parameter_titles, shortened
from linreg_ui.text.numbers import listed

RINGS = 16


@dataclass(frozen=True, eq=False)
class MapView:
    plane: Plane
    titles: tuple[str, str]
    box: Box
    """The x range and y range that must be visible."""
    figure: Json
    caption: str
    levels: Array = field(default_factory=lambda: np.empty(0))
    """The loss on each of the figure's rings, outermost first."""
    guides: list[Json] = field(default_factory=list)
    """Lines that give the answer away, so the player draws them only while it is shown."""

    @property
    def is_parabola(self) -> bool:
        """With one parameter the plane has a spare axis, which shows the loss."""
        return len(self.plane.objective.optimum) == 1

    def place(self, theta: Array) -> Array:
        points = self.plane.project(theta)
        if self.is_parabola:
            points[..., 1] = self.plane.objective.minimum + self.plane.objective.excess(theta)
        return points


@cached
def map_view(
    data: ModelData, objective: Objective, anchor: tuple[float, ...], chosen: tuple[int, ...], stretch: bool
) -> MapView:
    names, noun, start = parameter_titles(data, objective), model_noun(data), start_of(anchor, objective)
    if len(names) == 1:
        return _parabola(objective, start, names[0], noun)
    caption = f"Each point here is one {noun}. Each ring joins {noun}s with the same error."
    if chosen or len(names) == 2:
        first, second = chosen or (0, 1)
        plane, titles = parameter_plane(objective, first, second), (names[first], names[second])
        caption += " The other parameters stay at their best." * (len(names) > 2)
    else:
        plane = valley_plane(objective)
        titles = (_mix("flattest", plane.axes[0], data), _mix("steepest", plane.axes[1], data))
        caption += (
            f" The axes are two mixes of the {len(names)} parameters: those that change the error least and most."
        )

    guides, landmarks = [], [plane.project(objective.scaling.from_original(data.truth))] if data.truth else []
    if objective.loss.ridge:
        trail = plane.project(ridge_path(objective, (0.0, *ridge_strengths(objective, 30))))
        guides, landmarks = [{"points": trail, "dash": [1, 4], "label": "larger penalty"}], [*landmarks, *trail]
    box = _box(plane, plane.project(start), np.array(landmarks), stretch)
    sizes = np.ptp(box, axis=1) if stretch else np.full(2, np.ptp(box, axis=1).max())
    (steep, flat), directions = plane.principal_axes()
    if is_flat := flat <= 1e-13 * steep and objective.curvature.eigenvalues[-1] == 0:
        floor = plane.centre + 3 * sizes.max() * np.outer([-1, 1], directions[1])
        guides.append({"points": floor, "dash": [7, 5], "label": ""})
    if (involved := data.summary.dependence.involved).size and not objective.loss.ridge:
        columns = listed(shortened([data.design.names[j] for j in involved], 14), 3)
        why = f"{columns} {'repeat each other' if len(involved) > 1 else 'never varies'}"
        why = why if data.summary.rows >= len(names) else "Parameters outnumber the rows"
        caption = f"Each point here is one {noun}. {why}, so a whole valley floor fits equally well."

    levels = _levels(plane, sizes, 1.0 if is_flat else min(steep / max(flat, 1e-300), 100))
    rings = plane.contours(levels, longest=60 * float(sizes.max()))
    traces = [
        line(ring[:, 0], ring[:, 1], "contour/0.5", 1, fill="toself", fillcolor="@contour/0.028") for ring in rings
    ]
    plotted = figure(traces, axis(titles[0], showgrid=False), axis(titles[1], showgrid=False))
    caption += " The axes are stretched, so angles are not true." * stretch
    return MapView(plane, titles, box, plotted, caption, objective.minimum + levels, guides)


def _mix(which: str, direction: Array, data: ModelData) -> str:
    """An axis that moves several parameters at once is named for those that it moves most."""
    order, names = np.argsort(-np.abs(direction)), shortened(data.parameter_names, 14)
    main = [names[place] for place in order[:2] if abs(direction[place]) > 0.5 * abs(direction[order[0]])]
    share = float(np.sum(direction[order[: len(main)]] ** 2))
    return f"{which} mix: mostly {listed(main)}" if share > 0.6 else f"{which} mix of many weights"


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
            to_contour = np.sqrt(np.sum((plane.root @ away) ** 2) / np.sum(plane.root**2, axis=0))
        to_contour = np.where((to_contour > 0) & (to_contour < 1e9 * distance), to_contour, distance)
        around = 0.5 * np.sqrt(to_contour * np.maximum(np.abs(away), to_contour / 30))
    near = [point for point in landmarks if np.hypot(*(point - plane.centre)) < 4 * distance]
    points = np.vstack([start, bend, plane.centre - around, plane.centre + around, *near])
    return [padded(points[:, 0], 0.1), padded(points[:, 1], 0.1)]


def _levels(plane: Plane, sizes: Array, thinness: float) -> Array:
    """Heights above the minimum: log-spaced, from well outside the view to a speck around the optimum."""
    lowest, highest = plane.objective.minimum, float(plane.excess(plane.centre + sizes * [[1, 1], [1, -1]]).max())
    if highest <= 0:
        return np.empty(0)
    heights = np.geomspace(highest, highest / (5e3 * thinness), RINGS)
    # Where it moves a ring only a little, the loss on it is a round number that a label can give exactly.
    rounded = np.array([float(f"{lowest + height:.2g}") for height in heights]) - lowest
    return np.where(np.abs(rounded / heights - 1) < 0.15, rounded, heights)


def _parabola(objective: Objective, start: Array, title: str, noun: str) -> MapView:
    reach = float(np.abs(start - objective.optimum)[0]) or 1.0
    slopes = objective.optimum + reach * np.linspace(-3, 3, 181)
    losses = objective.minimum + objective.excess(slopes[:, None])
    titles = (title, loss_name(objective.loss))
    plotted = figure([line(slopes, losses, "contour")], axis(titles[0]), axis(titles[1]))
    box = [padded(slopes[55:126]), padded(losses[55:126], 0.12)]
    caption = f"Each point on this curve is one {noun}, and its height is that {noun}'s error."
    return MapView(Plane(objective, np.array([[1.0], [0.0]])), titles, box, plotted, caption)
