"""The numbers inside one step of descent, so that it can be checked by hand. All are in descent's own units."""

from dataclasses import dataclass
from itertools import chain, islice, starmap

import numpy as np

from linreg_core.analysis.objective import Objective
from linreg_core.analysis.stretches import stretches
from linreg_core.gradient_descent import Method
from linreg_core.numerics.arrays import Array, Indices
from linreg_core.optimizers import Optimizer, State
from linreg_ui.lab.cache import cached
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.jobs import working
from linreg_ui.lab.trace import WINDOW, start_of, work_of_run

MOST_LISTED = 5


@dataclass(frozen=True)
class Rows:
    """The first few rows that a step reads."""

    places: Indices
    """Where each stands in the visitor's table, from 0. Added points have negative places."""
    terms: Array
    """Each entry of `design` times its parameter."""
    design: Array
    y: Array
    predictions: Array
    errors: Array
    shares: Array
    """What each row adds to each parameter's gradient."""


@dataclass(frozen=True)
class Step:
    number: int
    """How many steps came before it."""
    rows_read: int
    listed: Rows
    other_rows_share: Array
    ridge_share: Array
    gradient: Array
    rate: float
    directions: Array
    """One row, or with a lasso two: for a weight that lands above 0, and for one that lands below."""
    landings: Array
    """Where each of those directions leads."""
    before: Array
    after: Array
    state_before: State
    state_after: State


def follows_the_gradient(rule: Optimizer) -> bool:
    """Such a rule needs no equation or code of its own."""
    return rule.formula == "d = g"


@cached
def _window(
    objective: Objective, method: Method, rate: float, start: tuple[float, ...], steps: range
) -> list[tuple[Array, State]]:
    """A trace keeps no optimizer state, so the run is replayed. One replay serves many presses of an arrow key."""
    run = (objective, method, rate, start_of(start, objective))
    replay = chain.from_iterable(starmap(zip, stretches(*run)))
    with working("Replaying the run…", work_of_run(*run, steps.stop)), np.errstate(all="ignore"):
        return list(islice(replay, steps.start, steps.stop))


def _listed(experiment: Experiment, rows: Indices, rows_read: int, theta: Array) -> Rows:
    objective, loss = experiment.objective, experiment.objective.loss
    design, y = objective.scaling.design(objective.X[rows]), objective.y[rows]
    predictions = design @ theta
    errors = predictions - y
    shares = loss.factor * loss.slopes(errors)[:, None] * design / rows_read
    return Rows(experiment.data.design.rows[rows], design * theta, design, y, predictions, errors, shares)


def step_under_the_playhead(experiment: Experiment) -> Step | None:
    """The first step while the run plays, and the last one at its end. None if the first step overflows."""
    objective, trace, loss = experiment.objective, experiment.trace, experiment.objective.loss
    method, last = trace.method, int(trace.steps[-1])
    if last == 0:
        return None
    k = min(experiment.paused_step or 0, last - 1)
    first = k // WINDOW * WINDOW
    window = _window(objective, method, trace.spec.lr, trace.spec.start, range(first, min(first + WINDOW, last) + 1))
    (before, state_before), (after, state_after) = window[k - first : k - first + 2]

    if objective.is_stochastic(method):
        rows = next(islice(method.batches(len(objective.y)), k, None))
        gradient = objective.gradient_on(rows, before)
    else:
        rows, gradient = np.arange(len(objective.y)), objective.gradient(before)
    listed = _listed(experiment, rows if len(rows) <= MOST_LISTED else rows[: MOST_LISTED - 2], len(rows), before)
    ridge_share = 2 * loss.factor * loss.ridge * loss.weights(before)
    # Found by subtraction, so that the cost of a step does not grow with the rows.
    others = gradient - ridge_share - listed.shares.sum(axis=0)

    rate, lasso = trace.spec.lr / (1 + method.decay * k), objective.lasso_slopes
    tried = [gradient + lasso, gradient - lasso] if lasso is not None else [gradient]
    with np.errstate(all="ignore"):
        directions = np.array([method.rule.update(g, state_before, k + 1, **method.constants)[0] for g in tried])
        landings = before - rate * directions
    return Step(
        k, len(rows), listed, others, ridge_share, gradient, rate, directions, landings,
        before, after, state_before, state_after,
    )  # fmt: skip
