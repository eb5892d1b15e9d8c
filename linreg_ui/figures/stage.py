"""The still layers of the stage's other panels, with what the player needs to draw on them."""

import math

import numpy as np

from linreg_core.arrays import Array
from linreg_core.objective import Objective
from linreg_ui.figures.style import Json, axis, dots, figure, label, log_axis, padded
from linreg_ui.lab.experiment import Terrain
from linreg_ui.words import short

MOST_NAMED_WEIGHTS = 5


def fit_panel(terrain: Terrain) -> Json:
    """The data under a moving curve, or with several features, predicted against actual."""
    study, objective = terrain.study, terrain.problem.objective
    design, drawn = study.design, study.drawn
    y, held = design.y[drawn], drawn >= design.train
    rows = objective.scaling.design(design.X[drawn])
    note = " ".join(filter(None, [study.sample_note, "Hollow points are held out for testing." * bool(held.any())]))
    panel = {"y": y, "rows": rows, "held": held, "note": note}
    if not design.has_one_axis:
        span = padded(np.concatenate([y, np.clip(rows @ objective.optimum, *padded(y, 0.5))]))
        plotted = figure([], axis(f"actual {design.target.label}"), axis("predicted"))
        summary = f"Predicted against actual {design.target.label}. Points on the diagonal are predicted exactly."
        return panel | {
            "title": "Predicted against actual",
            "x": y,
            "figure": plotted,
            "box": [span, span],
            "summary": summary,
        }

    x, term = design.X[drawn, 0], design.terms[0]
    box = [padded(x, 0.06), padded(y, 0.14)]
    grid = np.linspace(*padded(x, 0.5), 2 if term.width == 1 else 401)
    size = 7 if len(x) <= 300 else 4.5
    traces = [dots(x[~held], y[~held], "points/0.75", size), dots(x[held], y[held], "points", size, "circle-open")]
    panel |= {
        "title": "Data and fit",
        "x": x,
        "figure": figure(traces, axis(design.names[0]), axis(design.target.label)),
        "box": box,
        "grid": grid,
        "gridRows": objective.scaling.design(grid[:, None] if term.levels else term.expand(grid)),
        "summary": f"{design.target.label} against {design.names[0]} for {len(x):,} points, with both solvers' fits.",
    }
    if design.editable:
        panel["ids"] = design.rows[drawn]
    if term.width == 1 and x.min() < x.max():
        # Lifting one handle by 1 while the other stays put changes θ by a row of `moves`.
        places = x.min() + np.ptp(x) * np.array([0.15, 0.85] if objective.scaling.intercept else [0.85])
        at_places = objective.scaling.design(places[:, None])
        if np.linalg.det(at_places):
            moves = np.linalg.solve(at_places, np.eye(len(places))).T
            panel["handles"] = {"x": places, "rows": at_places, "moves": moves}
    return panel


def weights_panel(terrain: Terrain, anchor: Array) -> Json | None:
    """A bar per weight. The intercept is left out: it is often so large that it would flatten the rest."""
    objective, names = terrain.problem.objective, terrain.study.design.names
    if len(anchor) <= 2:
        return None
    first, named = int(objective.scaling.intercept), len(names) <= MOST_NAMED_WEIGHTS
    sizes = padded(np.concatenate([[0], anchor[first:], objective.optimum[first:]]), 0.15)
    if named:
        tags = [short(name, 13) for name in names]
        rows = axis("", tickvals=list(range(1, len(tags) + 1)), ticktext=list(map(label, tags)), showgrid=False)
        plotted, box = figure([], axis(""), rows), [sizes, (len(names) + 0.5, 0.5)]
    else:
        across = axis("feature number", showgrid=False, tickformat="d")
        plotted, box = figure([], across, axis("", nticks=4)), [(0.4, len(names) + 0.6), sizes]
    return {
        "title": "Weights, standardised" if (objective.scaling.scale != 1).any() else "Weights",
        "first": first,
        "nameLength": max(map(len, tags)) if named else 0,
        "figure": plotted,
        "box": box,
        "summary": f"Descent's weights closing in on the closed form's, for {', '.join(map(short, names))}.",
    }


def loss_heights(objective: Objective, anchor: Array) -> tuple[float, float]:
    """Whole powers of ten, so that a small change of data leaves the axis alone."""
    floor = objective.tolerance / 3
    top = 10 * max(float(objective.loss.excess(anchor)), objective.loss.minimum, 1e4 * floor)
    return 10.0 ** math.floor(math.log10(floor)), 10.0 ** math.ceil(math.log10(top))


def loss_panel(name: str, heights: tuple[float, float], ticks: float, ticks_per_pass: float | None) -> Json:
    floor, top = heights
    across, unit, span = axis("step", showgrid=False), 1.0, [0, ticks]
    if ticks_per_pass:
        unit, span = ticks_per_pass, [0, ticks / ticks_per_pass]
        across = axis("passes over the data", showgrid=False)
        if ticks_per_pass > 4:  # or the batches' whole run would hide in the first few pixels
            span = [1 / unit, max(span[1], 2 / unit)]
            across = log_axis("passes over the data", span, 5, showgrid=False)
    return {
        "title": f"{name} above its minimum",
        "figure": figure([], across, log_axis("", [floor, top], 3)),
        "box": [span, [floor, top]],
        "ticksPerUnit": unit,
        "summary": "How far the loss is above its lowest value at each step, on a logarithmic axis.",
    }
