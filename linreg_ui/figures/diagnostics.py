"""Plots that say whether the fit can be trusted."""

import numpy as np

from linreg_core.arrays import Array
from linreg_core.inference import cooks_distance, leverage, normal_quantiles
from linreg_ui.figures.style import Json, axis, chart, dots, figure, line, log_axis, padded, tagged
from linreg_ui.lab.experiment import Experiment, Terrain
from linreg_ui.words import number

MOST_MARKED = 3


def residual_charts(terrain: Terrain) -> list[Json]:
    """Of the closed form on the training rows."""
    study, problem = terrain.study, terrain.problem
    objective, drawn = problem.objective, study.drawn[study.drawn < study.design.train]
    predicted = objective.best.predict(problem.X)
    residuals = problem.y - predicted
    spread = float(np.sqrt(np.mean(residuals**2)))

    level = line(padded(predicted[drawn]), [0, 0], "closed", 1.5, "dash")
    scatter = figure(
        [level, dots(predicted[drawn], residuals[drawn], "points/0.75")], axis("predicted"), axis("actual − predicted")
    )
    advice = "A good fit leaves a level, shapeless band. A bend or a funnel means that the model misses something."
    charts = [
        chart("Residuals", f"Their typical size is {number(spread, 3)}. {advice} {study.sample_note}", scatter, 260)
    ]

    ranks = np.unique(np.linspace(0, len(residuals) - 1, 500).round().astype(np.intp))
    quantiles, ordered = normal_quantiles(ranks, len(residuals)), np.sort(residuals)[ranks]
    ideal = line(quantiles[[0, -1]], residuals.mean() + residuals.std() * quantiles[[0, -1]], "closed", 1.5, "dash")
    plotted = figure([ideal, dots(quantiles, ordered, "points/0.75")], axis("normal quantile"), axis("residual"))
    advice = (
        f"The residuals run from {number(ordered[0], 3)} to {number(ordered[-1], 3)}. "
        "Normal noise would follow the line."
    )
    charts.append(chart("Normal quantiles", advice, plotted, 260))
    return charts if objective.ridge else charts + _influence(terrain, residuals)


def _influence(terrain: Terrain, residuals: Array) -> list[Json]:
    study, X = terrain.study, terrain.problem.X
    blocks = np.array_split(X, len(X) // 20_000 + 1)
    leverages = np.concatenate([leverage(study.summary, block) for block in blocks])
    distances = cooks_distance(study.summary, leverages, residuals)
    if np.isnan(distances).all():
        return []
    # The rows that matter most are found among all of them, and drawn whether or not they are in the sample.
    worst = np.argsort(-np.nan_to_num(distances))[:MOST_MARKED]
    drawn = np.union1d(study.drawn[study.drawn < len(X)], worst)
    row = int(study.design.rows[worst[0]])
    name = f"row {row + 1:,}" if row >= 0 else "a point you added"
    traces = [
        dots(leverages[drawn], distances[drawn], "points/0.75"),
        *tagged(dots(leverages[worst[:1]], distances[worst[:1]], "descent", 9), name, "bottom center"),
    ]
    summary = (
        f"Leaving out {name} would move the fit most (Cook's distance "
        f"{number(distances[worst[0]], 2)}; above 1 is a lot)."
    )
    if alone := int(np.isnan(distances).sum()):
        summary += f" Not drawn: {alone:,} that alone decide a parameter."
    return [
        chart("Influence", summary, figure(traces, axis("leverage (how unusual x is)"), axis("Cook's distance")), 260)
    ]


def learning_curves(experiment: Experiment) -> Json:
    trace, test_mse = experiment.trace, experiment.terrain.test_mse
    floor = 1e-12 * experiment.study.variances[0]
    training = np.maximum(experiment.objective.mse(trace.path), floor)
    traces, summary = [], f"Training MSE goes from {number(training[0])} to {number(training[-1])}"
    above = False
    if test_mse is not None:
        test = np.maximum(test_mse(trace.path), floor)
        above = test[-1] > training[-1]
        traces += tagged(line(trace.steps, test, "pin0", dash="dash"), "test", "top left" if above else "bottom left")
        summary += f", and test MSE from {number(test[0])} to {number(test[-1])}"
    traces += tagged(line(trace.steps, training, "descent"), "training", "bottom left" if above else "top left")
    return chart(
        "Error at each step",
        f"{summary}.",
        figure(traces, axis("step"), log_axis("MSE", [trace["y"] for trace in traces[::2]])),
        260,
    )
