"""The Compare tab's plots. A chart's `picks` are the settings that a click on each of its points applies."""

from typing import Any

import numpy as np

from linreg_core.analysis.rates import zones
from linreg_ui.figures.error_map import map_view
from linreg_ui.figures.style import Json, axis, chart, dots, figure, line, log_axis, padded, tagged, upright
from linreg_ui.lab.comparisons import Errors, RateSweep, ridge_path
from linreg_ui.lab.experiment import Experiment
from linreg_ui.text.names import loss_name, shortened, weight_units
from linreg_ui.text.numbers import count, exactly, number

_CLICKABLE = {"hovermode": "x", "hoverdistance": -1}


def _picking(plotted: Json, values: Any, settings: list[dict[str, Any]]) -> Json:
    return plotted | {"picks": list(zip(map(float, values), settings, strict=True))}


def rates_chart(experiment: Experiment, swept: RateSweep) -> Json:
    """Steps to converge or, where no rate converges, the loss at the last step."""
    marks, rate, failed = (
        zones(experiment.objective, experiment.trace.method),
        experiment.trace.spec.lr,
        swept.arrivals < 0,
    )
    if failed.all():
        ceiling = 10 * (
            experiment.objective.minimum + float(experiment.trace.excess[0]) + experiment.objective.tolerance
        )
        failed, up = ~(swept.losses < ceiling), loss_name(experiment.objective.loss)
        heights = np.where(failed, ceiling, np.maximum(swept.losses, experiment.objective.tolerance))
        words = [
            "far above the start" if miss else f"{up} {number(loss)}"
            for miss, loss in zip(failed, swept.losses, strict=True)
        ]
        title = f"Loss after {count(min(experiment.budget, swept.steps), 'step')}, by learning rate"
        summary = f"No rate converges within {swept.steps:,} steps, so this shows how low each one gets."
    else:
        heights, up = np.where(failed, 1.5 * swept.steps, np.maximum(swept.arrivals, 1)), "steps"
        words = [f"not within {swept.steps:,} steps" if at < 0 else count(int(at), "step") for at in swept.arrivals]
        title, best = "Steps to converge, by learning rate", int(heights.argmin())
        summary = f"The quickest is {exactly(swept.rates[best])}, with {words[best]}."
        summary += f" A cross marks a rate that does not converge in {swept.steps:,} steps." * bool(failed.any())
    points = dots(swept.rates, heights, "descent", 7, text=words, hoverinfo="x+text")
    points["marker"] |= {
        "symbol": ["x" if miss else "circle" for miss in failed],
        "color": ["@muted" if miss else "@descent" for miss in failed],
    }
    traces = [line(swept.rates, np.where(failed, np.nan, heights), "descent/0.5", hoverinfo="skip"), points]
    shapes = [upright(rate, "now", "descent", end="start")] if swept.rates[0] <= rate <= swept.rates[-1] else []
    shapes += [upright(marks.diverges_above, "limit", "danger", "left", "start")] if marks else []
    plotted = figure(traces, log_axis("learning rate", swept.rates), log_axis(up, heights), shapes=shapes, **_CLICKABLE)
    return _picking(chart(title, f"{summary} Click a point to use it.", plotted, 230), swept.rates, swept.applying)


def scaling_chart(experiment: Experiment) -> Json:
    """A small map with the whole run on it."""
    objective, trace = experiment.objective, experiment.trace
    view = map_view(experiment.data, objective, experiment.anchor, (), False)
    # One trace with gaps draws several times sooner than a shaded one per ring.
    gapped = [np.pad([ring["x"], ring["y"]], [(0, 0), (0, 1)], constant_values=np.nan) for ring in view.figure["data"]]
    rings = np.hstack(gapped or [np.empty((2, 0))])
    path, best = view.place(trace.path), view.place(objective.optimum[None])
    traces = [
        line(rings[0], rings[1], "contour/0.5", 1),
        line(path[:, 0], path[:, 1], "descent"),
        dots(path[:1, 0], path[:1, 1], "descent", 10, "circle-open"),
        dots(best[:, 0], best[:, 1], "closed", 13, "star"),
    ]
    whole = np.vstack([np.transpose(view.box), path[: len(path) * (trace.status == "converged")]])
    across, up = (axis("", range=padded(ends, 0.02), visible=False) for ends in whole.T)
    plotted = figure(traces, across, up | ({} if view.is_parabola else {"scaleanchor": "x"}), hovermode=False)
    steps = (
        f"Not there after {count(trace.spec.steps, 'step')}"
        if trace.converged_at is None
        else count(trace.converged_at, "step")
    )
    summary = (
        f"{steps} at rate {exactly(trace.spec.lr)}. Condition number {number(objective.curvature.condition_number, 3)}."
    )
    return chart(experiment.settings.scaling.capitalize(), summary, plotted, 130) | {"grows": True}


def unseen_name(experiment: Experiment) -> str:
    return "test" if experiment.data.test_summary else "cross-validated"


def errors_chart(name: str, errors: Errors, what: str, across: Json, now: float | None) -> Json:
    """The best fit's training and unseen error against one setting."""
    x, floor = errors.values, 1e-12 * float(errors.training.max()) or 1e-300
    training, unseen = np.maximum(errors.training, floor), np.maximum(errors.unseen, floor)
    widest = int(np.argmax(np.abs(np.log(unseen) - np.log(training))))
    side = "right" if widest < len(x) / 2 else "left"
    ours, theirs = ("top", "bottom") if unseen[widest] < training[widest] else ("bottom", "top")
    marked: Json = {"mode": "lines+markers", "marker": {"size": 4}}
    traces = tagged(line(x, training, "closed", **marked), "training", f"{ours} {side}", widest)
    traces += tagged(line(x, unseen, "pin0", dash="dash", **marked), name, f"{theirs} {side}", widest)
    shapes = [upright(now, "now", "descent", "left", "middle")] if now and x[0] <= now <= x[-1] else []
    plotted = figure(traces, across, log_axis("MSE", [training, unseen]), shapes=shapes, **_CLICKABLE)
    best = int(errors.unseen.argmin())
    summary = f"The {name} error is lowest at {what} {exactly(x[best])}, where it is {number(errors.unseen[best])}."
    return chart(f"Error against {what}", summary, plotted, 230)


def weights_chart(experiment: Experiment, strengths: Any, optima: Any, what: str, now: float) -> Json:
    weights, names = optima[:, experiment.objective.scaling.intercept :].T, shortened(experiment.data.design.names, 20)
    largest, traces = np.argsort(-np.abs(weights[:, 0]))[:3], []
    for place, weight in enumerate(weights):
        curve = line(strengths, weight, "closed" if place in largest else "closed/0.35", 1.5)
        traces += tagged(curve, names[place], "top right", 0) if place in largest else [curve]
    shapes = [upright(now, "now", "descent", "left", "middle")] if strengths[0] <= now <= strengths[-1] else []
    up = axis(f"weight, {weight_units(experiment.objective)}")
    plotted = figure(traces, log_axis(what, strengths), up, shapes=shapes, **_CLICKABLE)
    story = "The weights shrink as the penalty grows." + " The three largest are named." * (len(weights) > 3)
    return chart(f"Weights against {what}", story, plotted, 230)


def ridge_charts(experiment: Experiment, errors: Errors) -> list[Json]:
    ridges, now, what = errors.values, experiment.settings.ridge, "ridge penalty"
    charts = [
        errors_chart(unseen_name(experiment), errors, what, log_axis(what, ridges), now),
        weights_chart(experiment, ridges, ridge_path(experiment.objective, tuple(ridges)), what, now),
    ]
    charts[0]["summary"] += " Click a point to use it."
    return [_picking(plotted, ridges, [{"ridge": float(ridge)} for ridge in ridges]) for plotted in charts]


def degree_chart(experiment: Experiment, errors: Errors) -> Json:
    plotted = errors_chart(
        unseen_name(experiment), errors, "degree", axis("polynomial degree", dtick=1), experiment.settings.degree
    )
    plotted["summary"] += (
        " Higher degrees are too large to try here." * (len(errors.values) < 15) + " Click a point to use it."
    )
    return _picking(plotted, errors.values, [{"degree": int(degree)} for degree in errors.values])


def lasso_chart(experiment: Experiment, lassos: Any, optima: Any) -> Json:
    plotted = weights_chart(experiment, lassos, optima, "lasso penalty", experiment.settings.lasso)
    plotted["summary"] += " Unlike ridge, the lasso takes each to exactly 0. Click a point to use it."
    return _picking(plotted, lassos, [{"lasso": float(lasso)} for lasso in lassos])


def size_chart(errors: Errors) -> Json:
    plotted = errors_chart("cross-validated", errors, "training size", log_axis("rows fitted", errors.values), None)
    (few, many), (first, last) = errors.values[[0, -1]], errors.unseen[[0, -1]]
    summary = (
        f"On new rows, the MSE is {number(first)} after fitting {few:,.0f} rows, and {number(last)} after {many:,.0f}."
    )
    return plotted | {"summary": summary}
