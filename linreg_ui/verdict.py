"""One sentence on how a run ended, and what to try."""

from linreg_core.rates import MOST_STEPS, Zones, steps_needed, zones
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.trace import Trace
from linreg_ui.words import about, count, number


def outcome(trace: Trace) -> str:
    """A few words, for tables and labels."""
    if trace.settled is not None:
        return count(trace.settled, "step")
    return {"diverged": "diverges", "hovering": "hovers"}.get(trace.status, f"over {trace.spec.steps:,} steps")


def verdict(experiment: Experiment) -> str:
    marks = zones(experiment.objective, experiment.trace.method)
    tell = {"converged": _converged, "diverged": _diverged, "hovering": _hovering, "unfinished": _unfinished}
    return tell[experiment.trace.status](experiment, marks)


def _converged(experiment: Experiment, marks: Zones | None) -> str:
    trace, summary = experiment.trace, experiment.study.summary
    if not trace.settled:
        return "Starts on the lowest loss, so there is nowhere to go; move the start away."
    flat = summary.rank < summary.parameters and not experiment.objective.ridge
    goal = f"{'one of many equally good answers' if flat else 'the closed form'} in {count(trace.settled, 'step')}"
    if marks is None:
        return f"Reaches {goal}; pin this run and change something to race it."
    limit = number(marks.diverges_above, 3)
    if marks.fastest and trace.spec.lr > 1.05 * marks.fastest and trace.settled < 2000:
        return f"Zig-zags to {goal}; {number(marks.fastest, 3)} is the fastest rate, and above {limit} it diverges."
    return f"Reaches {goal}; try a rate above {limit} to see it diverge."


def _diverged(experiment: Experiment, marks: Zones | None) -> str:
    if marks is None:
        return (
            "Diverges, because the steps overshoot more than they gain; "
            f"try a rate near {number(experiment.auto_rate)}."
        )
    return (
        f"Diverges: above a rate of {number(marks.diverges_above, 3)}, each step overshoots the valley "
        "by more than the last, so try a lower one."
    )


def _hovering(experiment: Experiment, marks: Zones | None) -> str:
    trace = experiment.trace
    cause = "each batch pulls its own way" if trace.spec.batch else "its steps do not shrink near the bottom"
    remedy = f"a lower rate{', larger batches' * bool(trace.spec.batch)} or {'more ' * bool(trace.spec.decay)}decay"
    return (
        f"Hovers in the noise around the optimum, about {about(trace.late_excess)} above the lowest loss, "
        f"because {cause}; try {remedy}."
    )


def _unfinished(experiment: Experiment, marks: Zones | None) -> str:
    trace, objective, settings = experiment.trace, experiment.objective, experiment.settings
    opening = f"Not there after {count(trace.spec.steps, 'step')}"
    condition = objective.curvature.condition_number
    hasty = trace.spec.lr > 3 * experiment.auto_rate
    if marks is None:
        hopeless = not hasty
    else:
        best_rate = max(experiment.auto_rate, marks.fastest or 0)
        hopeless = steps_needed(objective, trace.method, best_rate, trace.path[0]) > MOST_STEPS
    if hopeless and condition > 1000:
        if objective.ridge * objective.factor > objective.curvature.steepest / 4:
            remedy = "lower the ridge penalty"
        elif settings.scaling != "standardised":
            remedy = "standardise the features"
        else:
            fewer = "lower the degree" if settings.degree > 1 else "drop one"
            remedy = f"some features nearly repeat others, so {fewer} or use more ridge"
        return (
            f"{opening}: the valley is {about(condition)} times steeper across than along, "
            f"and no safe rate is quick on it; {remedy}."
        )
    if marks is None:
        if settings.decay and not hasty:
            return f"{opening}, and the rate has decayed; try less decay, a higher rate or more steps."
        return f"{opening}; try more steps, or a {'lower' if hasty else 'higher'} rate."
    needed = steps_needed(objective, trace.method, trace.spec.lr, trace.path[0])
    if needed == float("inf") and trace.spec.lr > marks.smooth_below:
        return f"{opening}: right at the limit it bounces between the valley's walls for ever; lower the rate."
    needs = f"needs about {about(min(needed, 1e300))}" if needed > 1.1 * trace.spec.steps else "needs a few more"
    if trace.spec.lr > 1.001 * best_rate and trace.spec.lr > 0.8 * marks.diverges_above:
        return f"{opening}: it zig-zags so much that it {needs}; try a lower rate."
    if trace.spec.lr < 0.6 * best_rate:
        return f"{opening}: at this rate it {needs}; try a rate nearer {number(best_rate, 2)}."
    return f"{opening}: it {needs}, so allow more steps under Descent."
