"""A run cut down to the steps worth showing, so that a visitor's memory does not grow with its length."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Array, Indices
from linreg_core.gradient_descent import run
from linreg_core.outcome import Status, ordinary_level
from linreg_core.problem import Method, Problem
from linreg_core.rates import MOST_STEPS
from linreg_ui.state.settings import RunSpec

ALL_STEPS_UP_TO = 400
WINDOW = 100


@dataclass(frozen=True, eq=False)
class Trace:
    spec: RunSpec
    method: Method
    steps: Indices
    path: Array
    """θ at each of `steps`."""
    status: Status
    settled: int | None
    late_excess: float
    """The mean over the last quarter, which says how widely a noisy run hovers."""


def method_of(spec: RunSpec, seed: int) -> Method:
    return Method(spec.optimizer, spec.batch, spec.decay, seed)


def most_steps(problem: Problem, batch: int | None) -> int:
    """Batches cannot use the data's summary, so their steps cost more and fewer are allowed."""
    if batch is None or batch >= len(problem.y):
        return MOST_STEPS
    return max(10, min(20_000, 50_000_000 // (batch * len(problem.objective.optimum))))


def start_of(start: tuple[float, ...], problem: Problem) -> Array:
    return np.array(start, dtype=np.float64) if start else np.zeros_like(problem.objective.optimum)


def shown_steps(last: int, detail: int, window: int | None = None) -> Indices:
    """Every early step, then ever sparser pairs: an even stride would hide a zig-zag."""
    if last <= 2 * detail:
        return np.arange(last + 1)
    even = np.geomspace(detail, last, detail).astype(np.intp) // 2 * 2
    kept = [np.arange(detail), even, even + 1, np.arange(last - 10, last + 1)]
    if window is not None:
        kept.append(np.arange((window - 1) * WINDOW, (window + 2) * WINDOW))
    return np.unique(np.clip(np.concatenate(kept), 0, last))


def detail_for(parameters: int) -> int:
    return ALL_STEPS_UP_TO // 2 if parameters <= 12 else 80


def too_far_to_show(problem: Problem, first_excess: float) -> float:
    return 1e12 * ordinary_level(problem.objective, first_excess)


def make_trace(problem: Problem, spec: RunSpec, seed: int, window: int | None = None) -> Trace:
    """`window` asks for every step near step window × WINDOW, for single-stepping through a long run."""
    method = method_of(spec, seed)
    result = run(problem, method, spec.lr, spec.steps, start_of(spec.start, problem))
    last = len(result.path) - 1
    beyond = result.excess > too_far_to_show(problem, result.excess[0])
    if result.status == "diverged" and beyond.any():
        last = int(beyond.argmax())
    steps = shown_steps(last, detail_for(result.path.shape[1]), window)
    late = float(result.excess[3 * last // 4 : last + 1].mean())
    return Trace(spec, method, steps, result.path[steps], result.status, result.settled, late)


def every_step(problem: Problem, trace: Trace) -> Array:
    """The path that the trace was cut down from."""
    return run(problem, trace.method, trace.spec.lr, int(trace.steps[-1]), trace.path[0]).path
