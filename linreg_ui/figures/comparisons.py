"""What changes with the learning rate, the scaling, the ridge penalty and the degree."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_core.arrays import Array
from linreg_core.design import make_design
from linreg_core.many_rates import sweep
from linreg_core.objective import make_objective, mean_squared_error
from linreg_core.problem import Method
from linreg_core.rates import quick_rate, steps_needed, zones
from linreg_core.scaling import ScalingName, learn_scaling
from linreg_core.seeds import random_stream
from linreg_ui.figures.style import Json, axis, chart, dots, figure, line, log_axis, tagged, upright
from linreg_ui.figures.surface import ridge_path, ridge_strengths, surface_view
from linreg_ui.lab.experiment import Experiment, run_seconds, terrain_of
from linreg_ui.lab.study import Study, recipe_of, summaries
from linreg_ui.lab.trace import make_trace, most_steps
from linreg_ui.player.ladder import rate_range
from linreg_ui.state.settings import RunSpec, Settings
from linreg_ui.words import about, count, number, short

SWEPT_RATES = 48
SWEEP_SECONDS = 2.5
MOST_SCALING_STEPS = 10_000
MOST_DEGREE_ROWS = 5000
_CLICKABLE = {"hovermode": "x", "hoverdistance": -1}


@dataclass(frozen=True)
class Sweep:
    rates: Array
    settled: Array
    steps: int
    goal: str


def sweep_spec(experiment: Experiment) -> RunSpec:
    """The current run without its rate, for as many steps as the time allows."""
    spec, problem = replace(experiment.trace.spec, lr=0, steps=1), experiment.problem
    affordable = int(SWEEP_SECONDS / run_seconds(problem, spec, SWEPT_RATES))
    return replace(
        spec,
        steps=max(10, min(max(3 * experiment.trace.spec.steps, 1500), affordable, most_steps(problem, spec.batch))),
    )


def run_sweep(experiment: Experiment) -> Sweep:
    objective, trace, steps = experiment.objective, experiment.trace, sweep_spec(experiment).steps
    marks = zones(objective, trace.method)
    rates = np.geomspace(*rate_range(marks, experiment.auto_rate), SWEPT_RATES - 12)
    if marks:  # the turn from fastest to diverging is sharp
        rates = np.concatenate(
            [rates, marks.diverges_above * (1 - np.geomspace(0.01, 0.45, 11)), [marks.fastest or rates[0]]]
        )
    rates = np.unique([float(f"{rate:.3g}") for rate in rates])
    noisy = trace.spec.batch is not None or trace.method.optimizer == "rmsprop"
    within = objective.tolerance + noisy * 0.1 * objective.loss.minimum
    goal = "stay within 10% of the lowest loss" if noisy else "converge"
    return Sweep(rates, sweep(experiment.problem, trace.method, rates, steps, trace.path[0], within), steps, goal)


def best_rate(swept: Sweep) -> float | None:
    return None if np.isnan(swept.settled).all() else float(swept.rates[np.nanargmin(swept.settled)])


def sweep_chart(experiment: Experiment, swept: Sweep) -> Json:
    marks, failed = zones(experiment.objective, experiment.trace.method), np.isnan(swept.settled)
    heights = np.where(failed, 1.5 * swept.steps, np.maximum(swept.settled, 1))
    words = [
        f"not within {swept.steps:,} steps" if np.isnan(steps) else count(int(steps), "step") for steps in swept.settled
    ]
    points = dots(swept.rates, heights, "descent", 7, text=words, hoverinfo="x+text")
    points["marker"] |= {
        "symbol": ["x" if miss else "circle" for miss in failed],
        "color": ["@muted" if miss else "@descent" for miss in failed],
    }
    traces = [line(swept.rates, np.where(failed, np.nan, heights), "descent/0.5", hoverinfo="skip"), points]
    shapes = []
    if swept.rates[0] <= experiment.trace.spec.lr <= swept.rates[-1]:
        shapes.append(upright(experiment.trace.spec.lr, "now", "descent", end="start"))
    if marks:
        shapes.append(upright(marks.diverges_above, "limit", "danger", "left", "start"))
        shapes += [upright(marks.fastest, "predicted best", "closed", end="middle")] if marks.fastest else []
    best = best_rate(swept)
    found = (
        f"The quickest here is {best:g}, with {count(int(np.nanmin(swept.settled)), 'step')}."
        if best
        else "No rate gets there."
    )
    summary = (
        f"{found} A cross marks a rate that does not {swept.goal} in {swept.steps:,} steps. "
        "Click a point to use its rate."
    )
    plotted = figure(
        traces, log_axis("learning rate", swept.rates), log_axis("steps", heights), shapes=shapes, **_CLICKABLE
    )
    return chart(f"Steps to {swept.goal}, by learning rate", summary, plotted, 340)


def scaling_chart(study: Study, scaling: ScalingName, loss: str) -> Json:
    """Plain descent from zero, without ridge, at this valley's own best safe rate."""
    terrain = terrain_of(study, scaling, loss, 0.0)
    problem, objective = terrain.problem, terrain.problem.objective
    start = np.zeros_like(objective.optimum)
    rate = quick_rate(problem, Method(), start)
    predicted = steps_needed(objective, Method(), rate, start)
    trace = make_trace(problem, RunSpec(rate, int(min(1.2 * predicted + 5, MOST_SCALING_STEPS))), 0)
    view = surface_view(terrain, start)
    # One trace with gaps draws several times sooner than a shaded one per contour.
    rings = np.hstack(
        [np.pad([ring["x"], ring["y"]], [(0, 0), (0, 1)], constant_values=np.nan) for ring in view.figure["data"]]
        or [np.empty((2, 0))]
    )
    path, best = view.place(trace.path), view.place(objective.optimum[None])
    traces = [
        line(rings[0], rings[1], "contour/0.5", 1),
        line(path[:, 0], path[:, 1], "descent"),
        dots(path[:1, 0], path[:1, 1], "descent", 10, "circle-open"),
        dots(best[:, 0], best[:, 1], "closed", 13, "star"),
    ]
    across, up = view.figure["layout"]["xaxis"], view.figure["layout"]["yaxis"]
    equal = {} if view.is_parabola else {"scaleanchor": "x"}
    plotted = figure(traces, across | {"range": view.box[0]}, up | {"range": view.box[1]} | equal, hovermode=False)
    steps = f"about {about(predicted)} steps" if trace.settled is None else count(trace.settled, "step")
    summary = (
        f"Condition number {number(objective.curvature.condition_number, 3)}. Needs {steps} at rate {number(rate, 2)}."
    )
    return chart(scaling.capitalize(), summary, plotted, 270)


def _errors_figure(x: Array, training: Array, test: Array | None, across: Json, now: float | None) -> Json:
    floor = 1e-12 * float(training.max()) or 1e-300
    apart = len(x) // 2 if test is None else int(np.argmax(np.abs(np.log((test + floor) / (training + floor)))))
    side = "right" if apart < len(x) / 2 else "left"
    ours, theirs = ("top", "bottom") if test is not None and test[apart] < training[apart] else ("bottom", "top")
    traces = tagged(
        line(x, np.maximum(training, floor), "closed", mode="lines+markers"), "training", f"{ours} {side}", apart
    )
    if test is not None:
        traces += tagged(
            line(x, np.maximum(test, floor), "pin0", dash="dash", mode="lines+markers"),
            "test",
            f"{theirs} {side}",
            apart,
        )
    for trace in traces[::2]:
        trace["marker"] = {"size": 4}
    shapes = [upright(now, "now", "descent", "left", "middle")] if now and x[0] <= now <= x[-1] else []
    return figure(traces, across, log_axis("MSE", [trace["y"] for trace in traces[::2]]), shapes=shapes, **_CLICKABLE)


def _lowest_test_error(x: Array, test: Array | None, name: str) -> str:
    if test is None:
        return "Hold some rows out (under Model) to see the test error too."
    if np.argmin(test) == 0:
        return (
            f"Test error is lowest with the smallest {name.removesuffix(' =')}, "
            f"where it is {number(float(test[0]), 3)}."
        )
    return f"Test error is lowest at {name} {x[np.argmin(test)]:g}, where it is {number(float(test.min()), 3)}."


def ridge_charts(experiment: Experiment, strengths: Array, optima: Array) -> list[Json]:
    objective, test_mse = experiment.objective, experiment.terrain.test_mse
    test = None if test_mse is None else test_mse(optima)
    errors = _errors_figure(strengths, objective.mse(optima), test, log_axis("λ", strengths), objective.ridge)
    summary = f"Training error only rises with λ. {_lowest_test_error(strengths, test, 'λ =')} Click to use a λ."

    weights, names = optima[:, objective.scaling.intercept :].T, experiment.study.design.names
    largest = np.argsort(-np.abs(weights[:, 0]))[:3]
    traces = []
    for place, weight in enumerate(weights):
        curve = line(strengths, weight, "closed" if place in largest else "closed/0.35", 1.5)
        traces += tagged(curve, short(names[place], 20), "top right", 0) if place in largest else [curve]
    shrinking = figure(
        traces, log_axis("λ", strengths), axis("weight"), shapes=errors["layout"]["shapes"], **_CLICKABLE
    )
    story = "The weights shrink towards 0 as λ grows. With ridge on, the stage shows the optimum's path, dotted."
    return [chart("Error against λ", summary, errors), chart("Weights against λ", story, shrinking)]


def ridge_optima(experiment: Experiment) -> tuple[Array, Array]:
    strengths = np.unique([float(f"{ridge:.2g}") for ridge in np.minimum(ridge_strengths(experiment.objective), 1e12)])
    return strengths, ridge_path(experiment.objective, strengths)


def degree_errors(study: Study, settings: Settings) -> tuple[Array, str]:
    """A row of (degree, training MSE, test MSE) for each degree that the limits allow, and a note."""
    columns = [study.source.columns[name] for name in (study.y, *study.x)]
    recipe, note = recipe_of(settings), ""
    if len(study.design.y) > MOST_DEGREE_ROWS:
        usable = study.design.rows[study.design.rows >= 0]
        rows = np.sort(random_stream(0, "degrees").permutation(usable)[:MOST_DEGREE_ROWS])
        columns = [replace(column, values=column.values[rows]) for column in columns]
        recipe, note = replace(recipe, edits=()), f" Fitted to a sample of {MOST_DEGREE_ROWS:,} rows."
    errors = []
    for degree in range(1, 16):
        try:
            design = make_design(columns[0], columns[1:], replace(recipe, degree=degree))
        except ValueError:
            break  # too many features, or powers too large
        summary, test_summary = summaries(design, not settings.origin)
        objective = make_objective(summary, learn_scaling(summary, settings.scaling), ridge=settings.ridge)
        test = mean_squared_error(test_summary, objective.scaling)(objective.optimum) if test_summary else np.nan
        errors.append((degree, objective.mse(objective.optimum), test))
    return np.array(errors, dtype=np.float64).reshape(-1, 3), note


def degree_chart(errors: Array, note: str, degree: int) -> Json:
    degrees, training, held_out = errors.T
    test = None if np.isnan(held_out).all() else held_out
    plotted = _errors_figure(degrees, training, test, axis("polynomial degree", dtick=1), degree)
    summary = (
        "The closed form's error at each degree. "
        f"{_lowest_test_error(degrees, test, 'degree')}{note} Click to use a degree."
    )
    return chart("Error against polynomial degree", summary, plotted, 340)
