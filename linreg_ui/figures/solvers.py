"""The solver trial's plots, and what they mean for the data that is loaded."""

import numpy as np

from linreg_ui.figures.style import Json, axis, chart, figure, line, log_axis
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.solver_trial import DESCENT_STEPS, FIXED_FEATURES, FIXED_ROWS, Curves, Trial, digits_on
from linreg_ui.text.numbers import about, count

LOOKS = {
    "inverse": ("pin0", "dot"),
    "solve": ("pin1", "dash"),
    "lstsq": ("pin2", "dashdot"),
    "our closed form": ("closed", "solid"),
    "descent": ("descent", "longdash"),
}


def _figure(curves: Curves, across: str, timed: bool) -> Json:
    unit = 1000 if timed else 1
    traces = [
        line([x for x, _ in points], [y * unit for _, y in points], LOOKS[name][0], 2, LOOKS[name][1], name=name)
        for name, points in curves.items()
    ]
    # These curves cross and share their ends, so labels on them would collide.
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0}
    xs, ys = (np.concatenate([trace[name] for trace in traces]) for name in "xy")
    up = log_axis("milliseconds", ys) if timed else axis("digits", range=[-0.5, 16.5])
    return figure(traces, log_axis(across, xs), up, showlegend=True, legend=legend)


def solver_charts(trial: Trial) -> list[Json]:
    accuracy = (
        "Forming XᵀX squares the condition number, so the inverse and solve lose digits twice as fast as lstsq. "
        f"Descent, given {DESCENT_STEPS:,} steps, does not arrive at all in a narrow valley."
    )
    rows = f"With {FIXED_FEATURES} features. Every method's time grows in step with the rows."
    pairs = zip(trial.by_features["solve"], trial.by_features["descent"], strict=True)
    behind = [features for (features, solving), (_, descending) in pairs if descending >= solving]
    ahead = [features for features, _ in trial.by_features["solve"] if features > max(behind, default=0)]
    overtaking = (
        f"is ahead of solve from {ahead[0]:,.0f} features on" if ahead else "gains on solve, but has not passed it here"
    )
    features = (
        f"With {FIXED_ROWS:,} rows of easy data. Descent, "
        f"over the rows and to within 0.01% of the lowest loss, {overtaking}. "
        "Slow methods skip the largest sizes."
    )
    return [
        chart("Correct digits", accuracy, _figure(trial.digits, "condition number of X", timed=False)),
        chart("Time as rows grow", rows, _figure(trial.by_rows, "rows, n", timed=True)),
        chart("Time as features grow", features, _figure(trial.by_features, "features, d", timed=True)),
    ]


def recommendation(experiment: Experiment) -> str:
    summary, trace = experiment.data.summary, experiment.trace
    n, d = summary.rows, summary.parameters
    steps = trace.spec.steps if trace.converged_at is None else trace.converged_at
    solving, descending = n * d**2 + d**3, 4 * (trace.spec.batch or n) * d * steps
    took = "takes" if trace.status == "converged" else "has not converged after"
    costs = (
        f"With {count(n, 'row')} and {count(d, 'parameter')}, the closed form takes about {about(solving)} operations. "
        f"The run on the stage {took} {count(steps, 'step')}, which is about {about(descending)}."
    )
    cheaper = trace.status == "converged" and descending < solving
    choice = "Descent is the cheaper here, though the closed form is exact." if cheaper else "Use the closed form."
    if summary.rank < summary.parameters:
        return f"{choice} {costs} The columns are dependent, so XᵀX has no inverse, and solve fails or misleads."
    digits = digits_on(experiment.objective)
    if digits["solve"] >= 10:  # more than anyone reads
        return f"{choice} {costs}"
    return (
        f"{choice} {costs} Rounding matters on these features: NumPy's solve gets {int(digits['solve'])} of 16 digits "
        f"right, and its lstsq {int(digits['lstsq'])}."
    )
