"""The rates that the slider stops at, with their paths worked out ahead so that a drag needs no server."""

import numpy as np

from linreg_core.arrays import Array
from linreg_core.many_rates import remaining_error
from linreg_core.problem import Method, Problem
from linreg_core.rates import Zones, zones
from linreg_ui.figures.style import Json
from linreg_ui.lab.trace import detail_for, shown_steps

RUNGS = 64
MOST_NUMBERS = 80_000


def rate_range(marks: Zones | None, auto_rate: float) -> tuple[float, float]:
    if marks is None:
        return auto_rate / 100, auto_rate * 100
    return min(marks.diverges_above / 300, marks.smooth_below / 4, auto_rate / 10), marks.diverges_above * 2.5


def _rungs(marks: Zones | None, auto_rate: float, count: int) -> Array:
    """Round numbers, evenly spread on the slider, with the rates that have a meaning among them."""
    rates = {float(f"{rate:.2g}") for rate in np.geomspace(*rate_range(marks, auto_rate), count)} | {auto_rate}
    if marks and marks.fastest and (fastest := float(f"{marks.fastest:.3g}")) < marks.diverges_above:
        rates.add(fastest)
    return np.array(sorted(rate for rate in rates if marks is None or abs(rate / marks.diverges_above - 1) > 1e-9))


def preview_steps(steps: int, parameters: int) -> Array:
    detail = detail_for(parameters)
    if min(steps, 3 * detail) * parameters * RUNGS > MOST_NUMBERS:
        detail = max(24, MOST_NUMBERS // (3 * parameters * RUNGS))
    return shown_steps(steps, detail).astype(np.float64)


def error_shares(problem: Problem, method: Method, rates: Array, steps: int) -> Array:
    at = preview_steps(steps, len(problem.objective.optimum)).astype(np.intp)
    shares = remaining_error(problem.objective, method, rates, at)
    return np.clip(np.nan_to_num(shares, nan=1e30), -1e30, 1e30).astype(np.float32)


def ladder(problem: Problem, method: Method, auto_rate: float, steps: int) -> Json:
    objective, size = problem.objective, len(problem.objective.optimum)
    marks = zones(objective, method)
    rates = _rungs(marks, auto_rate, RUNGS if steps * size < 1_000_000 else RUNGS // 3)
    if marks is None:
        return {"rates": rates}
    return {
        "rates": rates,
        "zones": {
            "smoothBelow": marks.smooth_below,
            "limit": marks.diverges_above,
            "fastest": marks.fastest,
            "names": ["smooth", "zig-zags" if method.optimizer == "gd" else "swings", "diverges"],
        },
        "steps": preview_steps(steps, size),
        "directions": objective.curvature.directions,
        "shares": error_shares(problem, method, rates, steps),
    }
