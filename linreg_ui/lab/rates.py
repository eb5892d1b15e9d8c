"""The rates that the slider stops at, each run ahead so that a drag needs no server."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linreg_core.analysis.many_rates import remaining_error, sweep
from linreg_core.analysis.objective import Objective
from linreg_core.analysis.outcome import Status, ending
from linreg_core.analysis.rates import zones
from linreg_core.gradient_descent import Method
from linreg_core.numerics.arrays import Array, Indices
from linreg_ui.lab.cache import cached
from linreg_ui.lab.experiment import Setup
from linreg_ui.lab.jobs import working
from linreg_ui.lab.trace import detail_for, shown_steps, start_of, work_of

STOPS = 64
MOST_NUMBERS = 80_000
MOST_PREVIEW_WORK = 60_000_000


@dataclass(frozen=True, eq=False)
class Previews:
    rates: Array
    steps: Indices
    shares: Array | None
    """For rules with zones, the share of the error left: (rates, steps, directions). It serves every start."""


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What each of the slider's rates does from one start."""

    statuses: list[Status]
    paths: Array | None
    """For rules without zones: (rates, steps, parameters)."""
    excess: Array


def _rounded(rates: Array, digits: int) -> set[float]:
    return {float(f"{rate:.{digits}g}") for rate in rates}


def _finite(values: Array) -> Array:
    """A run that overflows must still fit the 32-bit numbers that the player gets."""
    return np.clip(np.nan_to_num(values, nan=1e30), -1e30, 1e30)


def shares_at(objective: Objective, method: Method, rates: Array, steps: Indices) -> Array:
    return _finite(remaining_error(objective, method, rates, steps))


@cached
def _previews(objective: Objective, method: Method, auto_rate: float, budget: int) -> Previews:
    marks, size = zones(objective, method), len(objective.optimum)
    low, high = auto_rate / 100, auto_rate * 100
    if marks:
        low, high = min(marks.diverges_above / 300, marks.smooth_below / 4, auto_rate / 10), marks.diverges_above * 2.5
    rates = _rounded(np.geomspace(low, high, STOPS), 2) | {auto_rate}
    stops = np.array(sorted(rate for rate in rates if not marks or abs(rate / marks.diverges_above - 1) > 1e-9))
    detail = detail_for(objective)
    if min(budget, 3 * detail) * size * STOPS > MOST_NUMBERS:
        detail = max(24, MOST_NUMBERS // (3 * size * STOPS))
    steps = shown_steps(budget, detail)
    return Previews(stops, steps, shares_at(objective, method, stops, steps) if marks else None)


def previews(setup: Setup) -> Previews:
    return _previews(setup.objective, setup.settings.run.method(0), setup.auto_rate, setup.budget)


def _excess(objective: Objective, shares: Array, start: tuple[float, ...]) -> Array:
    shape = objective.curvature
    errors = shape.eigenvalues / 2 * (shape.directions @ (start_of(start, objective) - objective.optimum)) ** 2
    with np.errstate(over="ignore"):
        excess: Array = shares**2 @ errors
    return excess


@cached
def _outcomes(
    objective: Objective, method: Method, stops: Previews, start: tuple[float, ...], finish: bool
) -> Outcomes | None:
    paths = None
    if stops.shares is not None:
        excess = _excess(objective, stops.shares[:, [0, -1]], start)
        arrived = excess[:, -1] <= objective.tolerance
    elif (work := work_of(objective, method, int(stops.steps[-1]), STOPS)) > MOST_PREVIEW_WORK / (
        1 if objective.loss.is_squared else 10
    ):
        return None
    else:
        with working("Preparing the rate slider…", work), np.errstate(all="ignore"):
            swept = sweep(objective, method, stops.rates, start_of(start, objective), stops.steps)
            excess, arrived = objective.excess(swept.paths), swept.arrivals >= 0
        paths = _finite(swept.paths)
    runs = zip(stops.rates.tolist(), excess[:, 0].tolist(), excess[:, -1].tolist(), arrived, strict=True)
    statuses = [ending(objective, method, *run) for run in runs]
    if finish:  # an automatic run stops before it can jitter away
        statuses = ["converged" if status == "hovering" else status for status in statuses]
    return Outcomes(statuses, paths, _finite(excess))


def outcomes(setup: Setup) -> Outcomes | None:
    """None where running every rate would take too long. The slider then asks for one rate at a time."""
    method = setup.settings.run.method(setup.settings.seed if setup.settings.batch else 0)
    return _outcomes(setup.objective, method, previews(setup), setup.settings.start, "steps" in setup.settings.auto)


@cached
def _fastest(objective: Objective, method: Method, stops: Previews, start: tuple[float, ...]) -> float | None:
    if not (marks := zones(objective, method)) or stops.shares is None:
        return None
    # Plain descent's best rate lies just under the limit, and the turn from best to diverging is sharp.
    finer = _rounded(marks.diverges_above * (1 - np.geomspace(0.001, 0.6, 48)), 3)
    finer |= _rounded(np.array([objective.curvature.fastest_rate]), 3)  # on a round bowl, this takes one step
    rates = np.array(sorted(finer - set(stops.rates)))
    rates = np.concatenate([stops.rates, rates])
    rates, last = rates[rates < marks.diverges_above], stops.steps[-1:]

    def there(step: int) -> NDArray[np.bool_]:
        shares = shares_at(objective, method, rates, np.array([step]))
        return _excess(objective, shares, start)[:, 0] <= objective.tolerance

    if there(0).any() or not there(last[0]).any():
        return None
    if not method.rule.state:  # the loss falls at every step, so the first arrival can be found by halving
        first = bisect_left(range(last[0]), True, key=lambda step: bool(there(step).any()))
        return float(rates[there(first).argmax()])
    rates = rates[there(last[0])]
    with working("Finding the fastest rate…", work_of(objective, method, int(last[0]) // 2, len(rates))):
        arrivals = sweep(objective, method, rates, start_of(start, objective), last, first_only=True).arrivals
    return float(rates[np.where(arrivals < 0, np.inf, arrivals).argmin()]) if arrivals.max() >= 0 else None


def fastest(setup: Setup) -> float | None:
    """The rate that converges in the fewest steps from this start, if the rule has zones and any rate converges."""
    return _fastest(setup.objective, setup.settings.run.method(0), previews(setup), setup.settings.start)
