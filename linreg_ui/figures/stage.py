"""The still layers of the stage's other panels, with what the player needs to draw on them."""

import math

import numpy as np

from linreg_core.analysis.objective import Objective
from linreg_core.analysis.outcome import ordinary_loss
from linreg_core.numerics.arrays import Array
from linreg_ui.figures.style import Json, axis, dots, figure, label, log_axis, padded
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.model_data import ModelData
from linreg_ui.lab.results import held_out_mse
from linreg_ui.lab.trace import start_of
from linreg_ui.text.names import shortened, weight_units
from linreg_ui.text.story import sample_note

MOST_WEIGHTS = 10


def fit_panel(data: ModelData, objective: Objective) -> Json:
    """The data under a moving curve, or with several features, predicted against actual."""
    design, drawn = data.design, data.drawn
    y, held = design.y[drawn], drawn >= design.train
    rows = objective.scaling.design(design.X[drawn])
    note = " ".join(
        filter(None, [sample_note(data), "Hollow points are held out: the fit ignores them." * bool(held.any())])
    )
    panel = {"y": y, "rows": rows, "held": held, "note": note}
    if not design.terms:  # one guess for every row is a level line
        x = np.maximum(design.rows[drawn], 0) + 1.0
        plotted = figure(
            [dots(x, y, "points/0.75", 7 if len(x) <= 300 else 4.5)], axis("row"), axis(design.target.label)
        )
        summary = f"Each row's {design.target.label}, with both solvers' guesses as level lines."
        level = {
            "grid": np.array(padded(x, 0.5)),
            "gridRows": np.ones((2, 1)),
            "box": [padded(x, 0.06), padded(y, 0.14)],
        }
        return panel | level | {"title": "Data and fit", "x": x, "figure": plotted, "summary": summary}
    if not design.has_one_axis:
        span = padded(np.concatenate([y, np.clip(rows @ objective.optimum, *padded(y, 0.5))]))
        plotted = figure([], axis(f"actual {design.target.label}"), axis("predicted"))
        summary = f"Predicted against actual {design.target.label}. Points on the diagonal are predicted exactly."
        return panel | {"title": "Predictions", "x": y, "figure": plotted, "box": [span, span], "summary": summary}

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


def weights_panel(data: ModelData, objective: Objective, anchor: Array) -> Json | None:
    """A bar for each of the largest weights. The intercept is left out: it would often flatten the rest."""
    if data.design.has_one_axis or not data.x:
        return None
    first, names = int(objective.scaling.intercept), shortened(data.design.names, 12)
    shown = np.sort(np.argsort(-np.abs(objective.optimum[first:]), kind="stable")[:MOST_WEIGHTS])
    marks = [np.zeros(1), anchor[first + shown], best := objective.optimum[first + shown]]
    if objective.loss.ridge or objective.loss.lasso:  # the axis stays as it was, so that the bars are seen to shrink
        reach = 10 * np.abs(best).max() or np.inf
        marks.append(objective.scaling.from_original(objective.solve(0.0))[first + shown].clip(-reach, reach))
    sizes = padded(np.concatenate(marks), 0.15)
    tags = [names[place] for place in shown]
    rows = axis("", tickvals=list(range(1, len(tags) + 1)), ticktext=list(map(label, tags)), showgrid=False)
    return {
        "title": "Weights" if len(tags) == len(names) else f"Largest {len(tags)} of {len(names)} weights",
        "places": (first + shown).tolist(),
        "figure": figure([], axis(weight_units(objective)), rows),
        "box": [sizes, (len(tags) + 0.5, 0.5)],
        "summary": f"Descent's weights closing in on the best ones, for {', '.join(tags)}.",
    }


def loss_box(experiment: Experiment) -> tuple[tuple[float, float], float]:
    """The range of heights and the last tick. Round numbers, so that a small change leaves the axes alone."""
    objective, trace, paces = experiment.objective, experiment.trace, experiment.ticks_per_step
    ticks = max(run.spec.steps * pace for run, pace in zip(experiment.traces, paces, strict=True))
    anchor = start_of(experiment.anchor, objective)
    first = max(float(objective.excess(anchor)), *(float(run.excess[0]) for run in experiment.traces))
    top, test = objective.minimum + first, held_out_mse(experiment)
    if test:
        top = max(top, objective.loss.factor * float(test(anchor)))
    if trace.status == "diverged":  # the axes close in on the climb
        high = trace.excess > (1e9 if experiment.settings.excess else 20) * ordinary_loss(objective, first)
        last = min(max(int(high.argmax()), 3), len(high) - 1) if high.any() else len(high) - 1
        ticks = max(trace.steps[last] * paces[0], 1)
        top = max(top, objective.minimum + float(trace.excess[: last + 1].max()))
    else:  # a run may swing far above its start before it settles
        top = max(top, objective.minimum + min(float(trace.excess.max()), 20 * ordinary_loss(objective, first)))
    if experiment.settings.excess:
        floor = objective.tolerance / 3
        return (10.0 ** math.floor(math.log10(floor)), 10.0 ** math.ceil(math.log10(10 * max(top, 1e4 * floor)))), ticks
    unit = 10.0 ** math.floor(math.log10(top := max(1.05 * top, objective.tolerance))) / 2
    return (0.0, math.ceil(top / unit) * unit), ticks


def loss_panel(name: str, heights: tuple[float, float], ticks: float, ticks_per_epoch: float | None) -> Json:
    """Heights that start above 0 are those of the loss above its minimum, on a logarithmic axis."""
    across, unit, span = axis("", showgrid=False, tickformat="d"), 1.0, [0, ticks]
    if ticks_per_epoch:
        unit, span, across = ticks_per_epoch, [0, ticks / ticks_per_epoch], axis("", showgrid=False)
        if ticks_per_epoch > 4:  # or the batches' whole run would hide in the first few pixels
            span = [1 / unit, max(span[1], 2 / unit)]
            across = log_axis("", span, 5, showgrid=False)
    logarithmic = heights[0] > 0
    return {
        "title": f"{name} above its minimum, by {'epoch' if ticks_per_epoch else 'step'}"
        if logarithmic
        else f"{name} at each {'epoch' if ticks_per_epoch else 'step'}",
        "figure": figure([], across, log_axis("", heights, 3) if logarithmic else axis("", nticks=4)),
        "box": [span, heights],
        "ticksPerUnit": unit,
        "unit": "epoch" if ticks_per_epoch else "step",
        "excess": logarithmic,
        "summary": f"The loss at each step{', less its lowest value, on a logarithmic axis' * logarithmic}.",
    }
