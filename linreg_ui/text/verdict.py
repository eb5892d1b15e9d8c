"""What a run did, in a sentence or two. Any advice only describes a run that was made."""

from dataclasses import dataclass

from linreg_core.analysis.outcome import ordinary_loss
from linreg_core.analysis.rates import zones
from linreg_core.optimizers import OPTIMIZERS
from linreg_ui.lab.advice import Advice, advise
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.results import closed_form_parameters, shown_descent
from linreg_ui.lab.trace import Trace
from linreg_ui.text.names import best_name
from linreg_ui.text.numbers import about, apart, count, exactly, listed, number

PREVIEWS = {
    "converged": "it converges",
    "diverged": "it diverges",
    "unfinished": "it is not there by the last step",
    "hovering": "it gets there, but does not stay",
}


@dataclass(frozen=True)
class Verdict:
    text: str
    advice: Advice | None = None
    button: str = ""


def outcome(trace: Trace) -> str:
    """A few words, for tables and labels."""
    if trace.converged_at is not None:
        return count(trace.converged_at, "step")
    return {"diverged": "diverges", "hovering": "hovers"}.get(trace.status, f"not there after {trace.spec.steps:,}")


def verdict(experiment: Experiment) -> Verdict:
    tell = {"converged": _converged, "diverged": _diverged, "hovering": _hovering, "unfinished": _unfinished}
    story, advice = tell[experiment.trace.status](experiment), advise(experiment)
    if advice is None:
        return Verdict(story)
    remedies = _remedies(experiment, advice)
    promise = (
        f"With {listed([remedy for remedy, _ in remedies])} it gets there in {count(advice.converged_at, 'step')}."
    )
    return Verdict(f"{story} {promise}", advice, remedies[0][1] if len(remedies) == 1 else "Try that")


def _remedies(experiment: Experiment, advice: Advice) -> list[tuple[str, str]]:
    """Each change as part of a sentence, and as a button."""
    changes, found = advice.settings, []
    if "scaling" in changes:
        found.append(("standardised features", "Standardise"))
    if "batch" in changes:
        found.append(("all the rows in each step", "Use all rows"))
    if "decay" in changes:
        decay = f"a decay of {exactly(changes['decay'])}" if changes["decay"] else "no decay"
        found.append((decay, f"Use {decay}"))
    if "optimizer" in changes:
        label = OPTIMIZERS[changes["optimizer"]].label.lower()
        found.append((label, f"Use {label}"))
    if "momentum" in changes:
        found.append((f"momentum {exactly(changes['momentum'])}", "Change momentum"))
    if "ridge" in changes:
        ridge = f"a ridge penalty of {exactly(changes['ridge'])}" if changes["ridge"] else "no ridge penalty"
        found.append((f"{ridge}, which changes the answer,", "Change ridge"))
    if "lr" in changes:
        found.append((f"rate {exactly(changes['lr'])}", f"Use rate {exactly(changes['lr'])}"))
    if "steps" in changes and (advice.converged_at > experiment.trace.spec.steps or not found):
        found.append((f"room for {changes['steps']:,} steps", f"Allow {changes['steps']:,} steps"))
    return found


def _limit(experiment: Experiment) -> str:
    """With enough digits to fall on the right side of the rate."""
    marks = zones(experiment.objective, experiment.trace.method)
    return apart(marks.diverges_above, experiment.trace.spec.lr)[0] if marks else ""


def _zig_zags(experiment: Experiment) -> str:
    trace = experiment.trace
    marks = zones(experiment.objective, trace.method)
    if marks and trace.spec.lr > marks.smooth_below and trace.overshoots:
        return "Swings" if trace.method.rule.state else "Zig-zags"
    return ""


def _blew_up(experiment: Experiment) -> bool:
    objective, trace = experiment.objective, experiment.trace
    return trace.peak_excess > 10 * ordinary_loss(objective, float(trace.excess[0]))


def _converged(experiment: Experiment) -> str:
    trace, summary = experiment.trace, experiment.data.summary
    if not trace.converged_at:
        return "Starts on the lowest loss, so there is nowhere to go."
    best = best_name(experiment.objective.loss)
    goal, rest = f"the {best}" if trace.matches else "the lowest loss", ""
    if summary.rank < summary.parameters and not (experiment.settings.ridge or experiment.settings.lasso):
        goal = "one of many equally good answers"
    elif list(map(number, shown_descent(experiment))) != list(map(number, closed_form_parameters(experiment))):
        rest = f", though its weights are still a little off the {best}'s"
    verb = f"{swings} to" if (swings := _zig_zags(experiment)) else "Reaches"
    verb = f"Blows up at first, then recovers and {verb.lower()}" if _blew_up(experiment) else verb
    limit = f" Above a rate of {_limit(experiment)} it would diverge." if _limit(experiment) and not rest else ""
    return f"{verb} {goal} in {count(trace.converged_at, 'step')}{rest}.{limit}"


def _diverged(experiment: Experiment) -> str:
    trace, lowest = experiment.trace, experiment.objective.minimum
    if limit := _limit(experiment):
        return f"Diverges: above a rate of {limit}, each step jumps across the valley and lands higher than the last."
    ends = f"the loss goes from {number(lowest + trace.excess[0], 3)} to {number(lowest + trace.excess[-1], 3)}"
    if trace.spec.decay and trace.excess[-1] < trace.peak_excess / 100:
        return f"Blows up, and has not recovered by the last step although the rate has decayed: {ends}."
    return f"Diverges, because the steps overshoot: {ends} in {count(int(trace.steps[-1]), 'step')}."


def _hovering(experiment: Experiment) -> str:
    trace = experiment.trace
    cause = "each batch pulls its own way" if trace.spec.batch else "its steps do not shrink near the bottom"
    if trace.arrived_at is not None:
        return f"Reaches the lowest loss at step {trace.arrived_at:,}, then jitters away, because {cause}."
    return f"Hovers about {about(trace.late_excess)} above the lowest loss, because {cause}."


def _unfinished(experiment: Experiment) -> str:
    trace, condition = experiment.trace, experiment.objective.curvature.condition_number
    opening = f"Not there after {count(trace.spec.steps, 'step')}"
    if _blew_up(experiment):
        return f"Blows up at first and then recovers, but is {opening.lower()}."
    if swings := _zig_zags(experiment):
        opening += f": it {swings.lower()} across the valley"
    if condition > 1000:
        opening += f"{', which' if swings else ': the valley'} is {about(condition)} times steeper across than along"
    return f"{opening}."
