"""A run cut down to the steps worth showing, so that a visitor's memory does not grow with its length."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, takewhile

import numpy as np

from linreg_core.analysis import rates
from linreg_core.analysis.objective import Objective
from linreg_core.analysis.outcome import STAY, Status, overshoots
from linreg_core.analysis.runs import Recorder, Run
from linreg_core.analysis.stretches import can_leap
from linreg_core.gradient_descent import Method
from linreg_core.numerics.arrays import EPSILON, Array, Indices
from linreg_ui.lab.cache import cached
from linreg_ui.lab.jobs import working
from linreg_ui.state.settings import RunSpec

WINDOW = 100


@dataclass(frozen=True, eq=False)
class Trace:
    spec: RunSpec
    method: Method
    steps: Indices
    path: Array
    """θ at each of `steps`."""
    excess: Array
    """The loss above its minimum at each of them."""
    status: Status
    converged_at: int | None
    arrived_at: int | None
    late_excess: float
    """The mean over the last quarter, which says how widely a noisy run hovers."""
    peak_excess: float
    overshoots: bool
    matches: bool
    """It ends on the optimum, in every digit that the page shows."""


def most_steps(objective: Objective, batch: int | None) -> int:
    """Batches cannot use the data's summary, so their steps cost more and fewer are allowed."""
    if batch is None or batch >= len(objective.y):
        return rates.most_steps(objective)
    return max(10, min(20_000, 50_000_000 // (batch * len(objective.optimum))))


def work_of(objective: Objective, method: Method, steps: int, runs: int = 1) -> int:
    """In arithmetic operations. One call into NumPy counts as a hundred."""
    size, rows = len(objective.optimum), method.batch_size if objective.is_stochastic(method) else 0
    rows = rows or (0 if objective.loss.is_squared else len(objective.y))
    calls = 5 + 10 * bool(objective.loss.lasso) + 5 * len(method.rule.state) + 20 * bool(rows)
    return steps * (100 * calls + runs * size * (calls + (rows or size) // 2))


def work_of_run(objective: Objective, method: Method, rate: float, start: Array, steps: int) -> int:
    """One run, which may leap over most of the calls."""
    if can_leap(objective, method, rate, start):
        return steps * len(start) * (15 + len(start) // 4)
    return work_of(objective, method, steps)


def start_of(start: tuple[float, ...], objective: Objective) -> Array:
    return np.array(start, dtype=np.float64) if start else np.zeros_like(objective.optimum)


def detail_for(objective: Objective) -> int:
    return 200 if len(objective.optimum) <= 12 else 80


def shown_steps(last: int, detail: int, window: int | None = None) -> Indices:
    """Every early step, then ever sparser pairs: an even stride would hide a zig-zag."""
    if last <= 2 * detail:
        return np.arange(last + 1)
    even = np.geomspace(detail, last, detail).astype(np.intp) // 2 * 2
    kept = [np.arange(detail), even, even + 1, np.arange(last - 10, last + 1)]
    if window is not None:
        kept.append(np.arange((window - 1) * WINDOW, (window + 2) * WINDOW))
    return np.unique(np.clip(np.concatenate(kept), 0, last))


def too_far_to_show(objective: Objective, first_excess: float) -> float:
    at_zero = objective.minimum + float(objective.excess(np.zeros_like(objective.optimum)))
    return 1e12 * (first_excess + at_zero + objective.tolerance)


def negligible(objective: Objective) -> Array:
    """Per parameter, in the data's own units: a size too small to change any prediction, and so shown as 0."""
    data = objective.summary.factorization
    reach = np.append([1.0] * data.intercept, np.abs(data.means) + data.spreads)
    return 4 * EPSILON * (abs(data.y_mean) + data.y_spread) / np.where(reach > 0, reach, np.inf)


def best_parameters(objective: Objective) -> Array:
    """The optimum in the data's own units, intercept first."""
    best = np.append([objective.best.intercept] * objective.summary.intercept, objective.best.coef)
    return np.where(np.abs(best) < negligible(objective), 0.0, best)


def same_within(objective: Objective) -> Array:
    """A parameter this close to the optimum's is written with the same digits, wherever the rounding falls."""
    return np.maximum(5e-8 * np.abs(best_parameters(objective)), 1e4 * negligible(objective))


def round_counts(above: int) -> Iterator[int]:
    """Step counts that are easy to read, from the first that is greater than `above`."""
    return (steps for power in count() for lead in (10, 15, 20, 30, 50, 70) if (steps := lead * 10**power) > above)


def _matches(objective: Objective, theta: Array) -> bool:
    gaps = np.abs(objective.scaling.to_original(theta) - best_parameters(objective))
    return bool((gaps <= same_within(objective)).all())


def _finished(recorder: Recorder, spec: RunSpec, arrived_at: int) -> Run:
    """The run up to the first round count at which its weights match the optimum's, if there is one."""
    objective = recorder.objective
    if objective.loss.name == "mae":  # it only ever rattles around a corner
        return recorder.run(arrived_at + STAY - 1)
    # A run that may jitter away again stops as soon as it can.
    steady = bool(recorder.method.rule.limits) and not spec.batch
    first = spec.steps if steady else arrived_at + STAY - 1
    most = min(most_steps(objective, spec.batch), (30 if steady else 4) * max(first, 100))
    runs = map(recorder.run, [first, *takewhile(lambda steps: steps < most, round_counts(first)), most])
    matching = (run for run in runs if run.status == "converged" and _matches(objective, run.path[-1]))
    return next(matching, None) or recorder.run(first)


@cached
def make_trace(objective: Objective, spec: RunSpec, seed: int, finish: bool, window: int | None) -> Trace:
    """With `finish`, a run that reaches the lowest loss ends where its weights have caught up too.

    `window` asks for every step near step window × WINDOW, for single-stepping through a long run.
    """
    method, start = spec.method(seed), start_of(spec.start, objective)
    with working(f"Taking {spec.steps:,} steps…", work_of_run(objective, method, spec.lr, start, spec.steps)):
        recorder = Recorder(objective, method, spec.lr, start)
        run = recorder.run(spec.steps)
        if finish and run.arrived_at is not None and run.status != "diverged":
            run = _finished(recorder, spec, run.arrived_at)
            spec = replace(spec, steps=len(run.path) - 1)

    last = len(run.path) - 1
    beyond = run.excess > too_far_to_show(objective, run.excess[0])
    if run.status == "diverged" and beyond[-1] and not (spec.decay and len(beyond) > spec.steps):
        last = int(beyond.argmax())
    steps = shown_steps(last, detail_for(objective), window)
    late, peak = float(run.excess[3 * last // 4 : last + 1].mean()), float(run.excess.max())
    return Trace(
        spec, method, steps, run.path[steps], run.excess[steps], run.status, run.converged_at, run.arrived_at,
        late, peak, overshoots(objective, run.path[steps]), _matches(objective, run.path[last]),
    )  # fmt: skip


def every_step(objective: Objective, trace: Trace) -> Array:
    """The path that the trace was cut down from."""
    return Recorder(objective, trace.method, trace.spec.lr, trace.path[0]).run(int(trace.steps[-1])).path
