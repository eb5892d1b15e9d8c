"""Plots that say whether the fit can be trusted."""

import numpy as np

from linreg_core.analysis.inference import bands, cooks_distance, leverage, normal_quantiles
from linreg_core.analysis.objective import Objective
from linreg_core.numerics.arrays import Array
from linreg_ui.figures.style import Json, axis, chart, dots, figure, line, padded, tagged
from linreg_ui.lab.cache import cached
from linreg_ui.lab.model_data import ModelData
from linreg_ui.text.numbers import number
from linreg_ui.text.story import sample_note

MOST_MARKED = 3


@cached
def residual_charts(data: ModelData, objective: Objective) -> list[Json]:
    """Of the closed form on the training rows."""
    drawn = data.drawn[data.drawn < data.design.train]
    predicted = objective.best.intercept + objective.X @ objective.best.coef
    residuals = objective.y - predicted
    spread = float(np.sqrt(np.mean(residuals**2)))

    level = line(padded(predicted[drawn]), [0, 0], "closed", 1.5, "dash")
    scatter = figure(
        [level, dots(predicted[drawn], residuals[drawn], "points/0.75")], axis("predicted"), axis("actual − predicted")
    )
    advice = "A good fit leaves a level, shapeless band. A bend or a funnel means that the model misses something."
    charts = [
        chart("Residuals", f"Their typical size is {number(spread, 3)}. {advice} {sample_note(data)}", scatter, 260)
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
    return (
        charts
        if objective.loss.ridge or not objective.loss.is_quadratic
        else charts + _influence(data, objective.X, residuals)
    )


def _influence(data: ModelData, X: Array, residuals: Array) -> list[Json]:
    blocks = np.array_split(X, len(X) // 20_000 + 1)
    leverages = np.concatenate([leverage(data.summary, block) for block in blocks])
    distances = cooks_distance(data.summary, leverages, residuals)
    if np.isnan(distances).all():
        return []
    # The rows that matter most are found among all of them, and drawn whether or not they are in the sample.
    worst = np.argsort(-np.nan_to_num(distances))[:MOST_MARKED]
    drawn = np.union1d(data.drawn[data.drawn < len(X)], worst)
    row = int(data.design.rows[worst[0]])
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


def bands_chart(data: ModelData, objective: Objective) -> Json:
    """For one feature: where the true line lies, and where a new point will fall."""
    design, term = data.design, data.design.terms[0]
    x, y = design.X[data.drawn, 0], design.y[data.drawn]
    grid = np.linspace(*padded(x, 0.05), 80)
    rows = grid[:, None] if term.levels else term.expand(grid)
    middle, traces = objective.best.predict(rows), []
    for width, name, shade in zip(
        bands(data.summary, rows)[::-1], ("a new point", "the mean"), (0.1, 0.3), strict=True
    ):
        around = np.append(grid, grid[::-1]), np.append(middle + width, (middle - width)[::-1])
        band = line(around[0], around[1], "closed", 0, fill="toself", fillcolor=f"@closed/{shade}", hoverinfo="skip")
        traces += tagged(band, name, "top right", 8 if shade < 0.2 else 40)
    plotted = figure(
        [*traces, dots(x, y, "points/0.6", 4), line(grid, middle, "closed")],
        axis(design.names[0]),
        axis(design.target.label),
    )
    summary = "At each x, the dark band holds the true mean with 95% confidence, and the pale band 95% of new points."
    return chart("95% bands", summary, plotted, 260)
