"""What a lesson may check or quote about the run on the stage."""

import math
import operator
import re
from collections.abc import Mapping

import numpy as np

from linreg_core.analysis.rates import zones
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.rates import fastest
from linreg_ui.lab.results import as_parameters, closed_form_parameters, closed_form_scores, shown_descent, unseen_score
from linreg_ui.state.settings import SPELLINGS
from linreg_ui.text.numbers import number

Facts = Mapping[str, float | str]
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
CONDITION = re.compile(r"(\w+) (<=|>=|==|!=|<|>) (?:(\S+) \* )?(\S+)")
PLACEHOLDER = re.compile(r"\{(\w+)\}")


def facts(experiment: Experiment) -> Facts:
    """Every setting by its link key (a list by its length), and the results. NaN where one does not exist."""
    objective, trace, data = experiment.objective, experiment.trace, experiment.data
    marks, best = zones(objective, trace.method), closed_form_scores(experiment)
    closed, descent = closed_form_parameters(experiment), shown_descent(experiment)
    truth = as_parameters(data, data.truth) if data.truth else np.full(len(closed), math.nan)
    pinned, first = next(iter(experiment.pinned), None), int(data.summary.intercept)
    values = {name: getattr(experiment.settings, name) for name in SPELLINGS}
    values |= {
        "step": experiment.paused_step,
        "status": trace.status,
        "settled": trace.converged_at,
        "late_excess": trace.late_excess,
        "pin_settled": pinned and pinned.converged_at,
        "pin_late_excess": pinned and pinned.late_excess,
        "smooth_below": marks and marks.smooth_below,
        "fastest": fastest(experiment),
        "limit": marks and marks.diverges_above,
        "condition": objective.curvature.condition_number,
        "flattest": objective.curvature.eigenvalues[-1],
        "rank": data.summary.rank,
        "parameters": data.summary.parameters,
        "start_mse": float(objective.mse(trace.path[0])),
        "final_mse": float(objective.mse(trace.path[-1])),
        "best_mse": best["training"].mse,
        "r2": best["training"].r_squared,
        "test_mse": unseen_score(experiment).mse,
        "gap": np.abs(descent - closed).max(),
        "truth_gap": np.abs(truth - closed).max(),
    }
    for name, parameters in (("closed", closed), ("descent", descent), ("true", truth)):
        values |= {name: f"({', '.join(map(number, parameters))})", f"{name}_slope": parameters[first]}
    return {
        name: len(value) if isinstance(value, tuple) else math.nan if value is None else value
        for name, value in values.items()
    }


def holds(condition: str, known: Facts) -> bool:
    """For example "status == diverged", "lr > limit" or "start_mse < 1.5 * best_mse"."""
    if not (parts := CONDITION.fullmatch(condition)) or parts[1] not in known:
        raise ValueError(f"“{condition}” is not a known fact, a comparison and a value")
    name, comparison, times, other = parts.groups()
    left = known[name]
    if isinstance(left, str):
        return bool(COMPARISONS[comparison](left, other))
    return bool(COMPARISONS[comparison](left, float(times or 1) * float(known.get(other, other))))


def fill_in(text: str, known: Facts) -> str:
    def written(placeholder: re.Match[str]) -> str:
        value = known[placeholder[1]]
        return value if isinstance(value, str) else number(value, 3)

    return PLACEHOLDER.sub(written, text)
