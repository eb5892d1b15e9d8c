"""What a lesson may check or quote about the run on the stage. Each fact is worked out only when it is asked for."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from linreg_core.analysis.rates import zones
from linreg_core.numerics.arrays import Array
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.rates import fastest
from linreg_ui.lab.results import (
    as_parameters,
    closed_form_parameters,
    closed_form_scores,
    descent_parameters,
    intervals,
    shown_descent,
    unseen_score,
)
from linreg_ui.lessons.conditions import Facts, fill_in, holds
from linreg_ui.state.settings import SPELLINGS
from linreg_ui.text.numbers import number

__all__ = ["NAMES", "facts", "fill_in", "holds"]

Fact = Callable[[Experiment], Any]


def _truth(run: Experiment) -> Array:
    data = run.data
    return as_parameters(data, data.truth) if data.truth else np.full(len(run.objective.optimum), math.nan)


def _weights(run: Experiment, parameters: Array) -> Array:
    return parameters[int(run.data.summary.intercept) :]


def _about(name: str, parameters: Callable[[Experiment], Array]) -> dict[str, Fact]:
    return {
        name: lambda run: f"({', '.join(map(number, parameters(run)))})",
        f"{name}_slope": lambda run: next(iter(_weights(run, parameters(run))), None),
        f"{name}_intercept": lambda run: parameters(run)[0] * run.data.summary.intercept,
    }


def _zone(run: Experiment, edge: str) -> float | None:
    return getattr(zones(run.objective, run.trace.method), edge, None)


def _pinned(run: Experiment, what: str, place: int = 0) -> float | None:
    return getattr(run.pinned[place], what) if place < len(run.pinned) else None


def _slope_error(run: Experiment) -> float | None:
    found = intervals(run)
    return None if found is None else next(iter(_weights(run, found.standard_errors)), None)


def _gradient(run: Experiment) -> float:
    return float((run.objective.hessian @ run.trace.path[0] - run.objective.downhill_at_zero)[-1])


def _rightmost(run: Experiment) -> int:
    return int(run.data.design.X[:, 0].argmax())


def _operations(run: Experiment) -> tuple[float, float | None]:
    """Of the closed form, and of descent until it converges."""
    rows, size, steps = run.data.summary.rows, run.data.summary.parameters, run.trace.converged_at
    return rows * size**2 + size**3, steps and 4 * (run.trace.spec.batch or rows) * size * steps


RESULTS: dict[str, Fact] = {
    "step": lambda run: run.paused_step,
    "status": lambda run: run.trace.status,
    "settled": lambda run: run.trace.converged_at,
    "late_excess": lambda run: run.trace.late_excess,
    "pin_settled": lambda run: _pinned(run, "converged_at"),
    "pin2_settled": lambda run: _pinned(run, "converged_at", 1),
    "pin_late_excess": lambda run: _pinned(run, "late_excess"),
    "smooth_below": lambda run: _zone(run, "smooth_below"),
    "fastest": fastest,
    "limit": lambda run: _zone(run, "diverges_above"),
    "condition": lambda run: run.objective.curvature.condition_number,
    "flattest": lambda run: run.objective.curvature.eigenvalues[-1],
    "rank": lambda run: run.data.summary.rank,
    "parameters": lambda run: run.data.summary.parameters,
    "start_mse": lambda run: run.objective.mse(run.trace.path[0]),
    "next_mse": lambda run: run.objective.mse(run.trace.path[:2][-1]),
    "final_mse": lambda run: run.objective.mse(run.trace.path[-1]),
    "best_mse": lambda run: closed_form_scores(run)["training"].mse,
    "r2": lambda run: closed_form_scores(run)["training"].r_squared,
    "test_mse": lambda run: unseen_score(run).mse,
    "gap": lambda run: np.abs(descent_parameters(run) - closed_form_parameters(run)).max(),
    "truth_gap": lambda run: np.abs(_truth(run) - closed_form_parameters(run)).max(),
    **_about("closed", closed_form_parameters),
    **_about("descent", shown_descent),
    **_about("true", _truth),
    **_about("first", lambda run: run.objective.scaling.to_original(run.trace.path[0])),
    **_about("next", lambda run: run.objective.scaling.to_original(run.trace.path[:2][-1])),
    "gradient": _gradient,
    "slope_error": _slope_error,
    "zero_weights": lambda run: (_weights(run, closed_form_parameters(run)) == 0).sum(),
    "weight_size": lambda run: np.linalg.norm(_weights(run, closed_form_parameters(run))),
    "rightmost_row": lambda run: run.data.design.rows[_rightmost(run)],
    "rightmost_x": lambda run: run.data.design.X[_rightmost(run), 0],
    "lowest_y": lambda run: run.data.design.y.min(),
    "cause": lambda run: (run.check.cause or "right") if run.check else "unchecked",
    "wrong_step": lambda run: run.check and run.check.first_wrong_step,
    "my_rows": lambda run: len(run.check.steps) if run.check else 0,
    "closed_work": lambda run: _operations(run)[0],
    "descent_work": lambda run: _operations(run)[1],
}
# Lesson files in format 1 were written for these meanings.
FORMAT_1: dict[str, Fact] = {
    "fastest": lambda run: (
        run.objective.curvature.fastest_rate if run.settings.optimizer == "gd" and _zone(run, "smooth_below") else None
    ),
    "test_mse": lambda run: getattr(closed_form_scores(run).get("test"), "mse", None),
    "tab": lambda run: "surface" if run.settings.bowl else run.settings.tab.replace("fit", "results"),
}
NAMES = tuple(dict.fromkeys((*SPELLINGS, *RESULTS)))


class _Facts(Mapping[str, float | str]):
    def __init__(self, run: Experiment, version: str, opening: Callable[[], Experiment] | None) -> None:
        self._run, self._opening = run, opening
        self._results = RESULTS | FORMAT_1 if version == "1" else RESULTS

    def __getitem__(self, name: str) -> float | str:
        run, plain = self._run, name.removeprefix("was_")
        if plain not in NAMES:
            raise KeyError(name)
        try:
            if plain != name and self._opening:
                run = self._opening()
            value = self._results[plain](run) if plain in self._results else getattr(run.settings, plain)
        except (ValueError, IndexError):  # the student has moved on to a model that has no such thing
            value = None
        if isinstance(value, str):
            return value
        return len(value) if isinstance(value, tuple) else math.nan if value is None else float(value)

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)


def facts(experiment: Experiment, version: str = "2", opening: Callable[[], Experiment] | None = None) -> Facts:
    """Every setting by its link key (a list by its length), and the results. NaN where one does not exist.

    With "was_" before it, a fact is about `opening`: the step before the student touched it.
    """
    return _Facts(experiment, version, opening)
