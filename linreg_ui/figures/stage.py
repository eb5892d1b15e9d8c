"""The still layers of the stage's other panels, with what the player needs to draw on them."""

import numpy as np

from linreg_core.arrays import Array
from linreg_ui.figures.style import Json, axis, dots, figure, label, log_axis, padded
from linreg_ui.figures.surface import loss_name
from linreg_ui.lab.experiment import Terrain
from linreg_ui.words import short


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
    objective, names = terrain.problem.objective, terrain.study.parameter_names
    if len(names) <= 2:
        return None
    first = int(objective.scaling.intercept)  # the intercept is often so large that it would flatten the rest
    names, room = names[first:], 36 // len(names[first:])
    ticks = {"tickvals": list(range(1, len(names) + 1)), "tickangle": 0, "showgrid": False}
    if len(names) <= 4 or max(map(len, names)) <= room:
        across = axis(
            "", ticktext=[label(name if len(name) <= room else name[: room - 1] + "…") for name in names], **ticks
        )
    else:
        across = axis("feature number", showgrid=False, tickformat="d", **({"dtick": 1} if len(names) < 9 else {}))
    scaled = (objective.scaling.scale != 1).any()
    return {
        "title": "Weights, standardised" if scaled else "Weights",
        "first": first,
        "figure": figure([], across, axis("", nticks=4)),
        "box": [[0.4, len(names) + 0.6], padded(np.concatenate([[0], anchor[first:], objective.optimum[first:]]), 0.2)],
        "summary": f"Descent's weights closing in on the closed form's, for {', '.join(map(short, names))}.",
    }


def loss_panel(terrain: Terrain, anchor: Array, ticks: float, ticks_per_pass: float | None) -> Json:
    objective = terrain.problem.objective
    floor = objective.tolerance / 8
    top = 30 * max(float(objective.loss.excess(anchor)), objective.loss.minimum, 1e4 * floor)
    decades = int(np.ceil(np.log10(top / floor) / 3))
    across, unit, span = axis("step", showgrid=False), 1.0, [0, ticks]
    if ticks_per_pass:
        unit, span = ticks_per_pass, [0, ticks / ticks_per_pass]
        across = axis("passes over the data", showgrid=False)
        if ticks_per_pass > 4:  # or the batches' whole run would hide in the first few pixels
            across, span = log_axis("passes over the data", showgrid=False, dtick=1), [1 / unit, span[1]]
    return {
        "title": f"{loss_name(objective)} above its minimum",
        "figure": figure([], across, log_axis("", dtick=decades, tick0=0)),
        "box": [span, [floor, top]],
        "ticksPerUnit": unit,
        "summary": "How far the loss is above its lowest value at each step, on a logarithmic axis.",
    }
