"""The visitor's own descent, as their program printed it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_core import check_descent
from linreg_core.analysis.checking.check import DescentCheck
from linreg_core.analysis.objective import Objective
from linreg_core.analysis.printed import Printed, read_printed
from linreg_core.analysis.rates import MOST_STEPS
from linreg_core.model import LinearModel
from linreg_core.numerics.arrays import Array
from linreg_ui.lab.cache import cached
from linreg_ui.lab.jobs import working
from linreg_ui.lab.model_data import ModelData

LONGEST_IN_A_LINK = 4000


@dataclass(frozen=True, eq=False)
class MyRun:
    check: DescentCheck
    text: str
    """What was printed or, if that is too long for a link, the rows of it that decide the check."""


@cached
def my_run(data: ModelData, text: str, lr: float | None) -> MyRun:
    """Raises ValueError if the text cannot be read as this model's parameters."""
    X, y = data.design.X[: data.design.train], data.design.y[: data.design.train]
    with working("Checking your run…", 200 * len(text) + 20 * X.size):
        printed = read_printed(text, data.summary.parameters)
        check = check_descent(X, y, printed.path, lr=lr, steps=printed.steps, intercept_first=printed.intercept_first)
    return MyRun(check, text if len(text) <= LONGEST_IN_A_LINK else _shortened(printed, check))


def _shortened(printed: Printed, check: DescentCheck) -> str:
    count, size = len(check.steps), printed.path.shape[1]
    half = max(3, LONGEST_IN_A_LINK // (2 * (22 * size + 22)))
    wrong = int(np.searchsorted(check.steps, check.first_wrong_step or 0))
    rows = np.unique(
        np.clip([*range(half), *np.geomspace(half, count, half).astype(int), wrong - 1, wrong], 0, count - 1)
    )

    def line(step: int, values: list[float]) -> str:
        if printed.intercept_first is None or size == 1:
            return f"step {step}: {values}"
        return f"step {step}: " + (
            f"b={values[0]}, w={values[1:]}" if printed.intercept_first else f"w={values[:-1]}, b={values[-1]}"
        )

    return "\n".join(line(int(check.steps[row]), printed.path[row].tolist()) for row in rows)


def as_thetas(objective: Objective, rows: Array) -> Array:
    """Rows in the data's own units, as places on the map. They end where the numbers grow too large to draw."""
    usable = rows[: int(np.argmin(np.append((np.abs(rows) < 1e60).all(axis=1), False)))]
    thetas = [objective.scaling.from_original(LinearModel(row[0], row[1:])) for row in usable]
    return np.array(thetas).reshape(len(usable), len(objective.optimum))


def matching_settings(check: DescentCheck, objective: Objective) -> dict[str, Any]:
    """What makes the stage's own run the right loop under the visitor's conventions. `objective` has their scaling."""
    plain: dict[str, Any] = {"optimizer": "gd", "batch": None, "decay": 0.0, "ridge": 0.0, "lasso": 0.0}
    if len(check.steps) < 2 or check.lr is None:
        return {}
    start = as_thetas(objective, check.expected[:1])[:1].ravel() if check.steps[0] == 0 else np.zeros(0)
    theirs = {"scaling": check.scaling, "loss": check.loss, "lr": float(f"{check.lr:.6g}")}
    begin = tuple(float(f"{value:.10g}") for value in start) if np.abs(start).max(initial=0) > 1e-12 else ()
    return plain | theirs | {"steps": min(max(int(check.steps[-1]), 1), MOST_STEPS), "start": begin}
