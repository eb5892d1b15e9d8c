"""The loss seen from above: which plane, what view of it, and its rings."""

from dataclasses import dataclass, field

import numpy as np

from linreg_core.analysis.contours import Plane, parameter_plane, valley_plane
from linreg_core.analysis.inference import confidence_level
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
    penalised, size = bool(objective.loss.ridge or objective.loss.lasso), len(names)
    if size == 2 or (penalised and objective.X.shape[1] == 2):  # two weights show a penalty's circle or diamond
        chosen = chosen or (size - 2, size - 1)
    if chosen:
        first, second = chosen
        plane, titles = parameter_plane(objective, first, second), (names[first], names[second])
        caption += " The other parameters stay at their best." * (len(names) > 2)
    else:
        plane = valley_plane(objective)
        titles = (_mix("flattest", plane.axes[0], data), _mix("steepest", plane.axes[1], data))
        caption += (
            f" The axes are two mixes of the {len(names)} parameters: those that change the error least and most."
        )

    guides, landmarks = [], [plane.project(objective.scaling.from_original(data.truth))] if data.truth else []
    if penalised or not objective.loss.is_quadratic:
        landmarks.append(plane.project(ridge_path(objective, (0.0,))[0]))
    if objective.loss.ridge and objective.loss.is_quadratic:
        trail = plane.project(ridge_path(objective, (0.0, *ridge_strengths(objective, 30))))
        guides, landmarks = [{"points": trail, "dash": [1, 4], "label": "larger penalty"}], [*landmarks, *trail]
    box = _box(plane, plane.project(start), np.array(landmarks), stretch)
    sizes = np.ptp(box, axis=1) if stretch else np.full(2, np.ptp(box, axis=1).max())
    if penalised and chosen:
        guides += _penalty_guides(plane, float(sizes.max()))
    (steep, flat), directions = plane.principal_axes()
    if is_flat := flat <= 1e-13 * steep and objective.curvature.eigenvalues[-1] == 0 and not penalised:
        floor = plane.centre + 3 * sizes.max() * np.outer([-1, 1], directions[1])
        guides.append({"points": floor, "dash": [7, 5], "label": ""})
    if (involved := data.summary.dependence.involved).size and not penalised:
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


def _penalty_guides(plane: Plane, size: float) -> list[Json]:
    """The weights with the optimum's penalty, and the ring of plain MSE that just touches them there."""
    objective, loss = plane.objective, plane.objective.loss
    free = ~loss.weights(plane.axes).any(axis=1)  # an intercept pays nothing, so along it the shape is a band
    angles = np.linspace(0, 2 * np.pi, 241)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    rays, paid = circle * ~free, float(loss.penalty(plane.centre @ plane.axes))
    # Along a ray the penalty is ridge·r² + lasso·r times the ray's lengths, which is a quadratic in r.
    squares, sizes = loss.ridge * np.sum(rays**2, axis=1), loss.lasso * np.abs(rays).sum(axis=1)
    with np.errstate(over="ignore"):
        reach = 2 * paid / np.maximum(sizes + np.sqrt(sizes**2 + 4 * squares * paid), 1e-300)
    shape = np.minimum(reach, 100 * size)[:, None] * np.where(free, circle + 1e-9, rays) + plane.centre * free
    guides = [{"points": shape, "label": "same penalty", "colour": "truth"}] if paid else []
    root = objective.mse.root @ plane.axes.T
    steepness, directions = np.linalg.svd(root, full_matrices=False)[1:]
    if loss.is_squared and len(steepness) == 2 and steepness[1] > 1e-8 * steepness[0]:
        away = np.linalg.lstsq(root, objective.mse.root @ objective.optimum - objective.mse.target)[0]
        ring = plane.centre - away + (circle * np.linalg.norm(root @ away) / steepness) @ directions
        guides.append({"points": ring, "dash": [5, 4], "label": "same MSE", "colour": "muted"})
    return guides


def sample_guides(view: MapView, fits: Array) -> list[Json]:
    """Each sample's best fit as a dot, and the ring that bounds the 95% region."""
    objective, plane = view.plane.objective, view.plane
    guides = [{"points": view.place(fits), "dots": True, "label": ""}]
    # On a plane of two parameters among more, no ring bounds what the dots show.
    if not view.is_parabola and (len(objective.optimum) == 2 or np.abs(plane.axes).max(axis=1).min() < 1):
        level = objective.loss.factor * confidence_level(objective.summary, 2)
        guides.append({"points": plane.contours(np.array([level]))[0], "label": "95% region", "colour": "ink"})
    return guides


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
    caption = f"Each point here is one {noun}, and its height is that {noun}'s error."
    return MapView(Plane(objective, np.array([[1.0], [0.0]])), titles, box, plotted, caption)
