"""Five ways to fit, tried on made-up problems for their accuracy and their time."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_core.analysis.objective import Objective
from linreg_core.analysis.runs import fit_gradient_descent
from linreg_core.closed_form import fit_closed_form
from linreg_core.data.seeds import random_stream
from linreg_core.gradient_descent import Method, descend
from linreg_core.numerics.arrays import Array
from linreg_ui.lab.cache import cached
from linreg_ui.lab.jobs import working

Solver = Callable[[Array, Array], Array]
DIRECT: dict[str, Solver] = {
    "inverse": lambda X, y: np.linalg.inv(X.T @ X) @ (X.T @ y),
    "solve": lambda X, y: np.linalg.solve(X.T @ X, X.T @ y),
    "lstsq": lambda X, y: np.linalg.lstsq(X, y)[0],
    "our closed form": lambda X, y: fit_closed_form(X, y, intercept=False).coef,
}
OPERATIONS = {
    "inverse": "nd² + 2d³",
    "solve": "nd² + ⅔d³",
    "lstsq": "2nd² + 4d³ or so",
    "our closed form": "nd² + d³ or so, more on hard input",
    "descent": "4nd a step",
}
DESCENT_STEPS = 2000
ROW_COUNTS, FIXED_FEATURES = (1000, 4000, 16_000, 64_000, 256_000), 10
FEATURE_COUNTS, FIXED_ROWS = (10, 30, 100, 300, 700, 1600), 4800
DROP_OUT_SECONDS = 0.08

Curves = dict[str, list[tuple[float, float]]]


@dataclass(frozen=True)
class Trial:
    digits: Curves
    by_rows: Curves
    by_features: Curves


@cached
def solver_trial() -> Trial:
    """Measured once and shared: it involves nobody's data."""
    with working("Measuring the solvers…", FIXED_ROWS * FEATURE_COUNTS[-1] ** 2):
        by_rows = _times([(rows, FIXED_FEATURES) for rows in ROW_COUNTS], 0)
        return Trial(_digits(), by_rows, _times([(FIXED_ROWS, features) for features in FEATURE_COUNTS], 1))


def _correct_digits(solver: Solver, X: Array, y: Array, right: Array) -> float:
    """Of the worst weight. One whose right value is 0 has no digits to count."""
    try:
        errors = np.abs(solver(X, y) - right)[right != 0] / np.abs(right[right != 0])
    except np.linalg.LinAlgError:
        return 0.0
    return abs(float(np.log10(np.clip(np.nan_to_num(errors, nan=1).max(initial=0), 1e-16, 1))))


@cached
def digits_on(objective: Objective) -> dict[str, float]:
    """How many digits of our least-squares answer the usual solvers reproduce, on the features that descent sees."""
    with working("Trying the solvers…", 10 * objective.X.size * len(objective.optimum), 24 * objective.X.size):
        design, right = objective.scaling.design(objective.X), objective.scaling.from_original(objective.solve(0.0))
        right[np.abs(right) * np.abs(design).max(axis=0) < 1e-12 * np.abs(objective.y).max()] = 0
        return {name: _correct_digits(DIRECT[name], design, objective.y, right) for name in ("solve", "lstsq")}


def _digits() -> Curves:
    """Small whole numbers and powers of two make y = X·truth exact, so the right answer is known."""
    stream, truth = random_stream(0, "digits"), np.array([3.0, -5, 7, 1])
    shared, own = stream.randint(-20, 21, (200, 1)), stream.randint(-20, 21, (200, 4))

    def descent(X: Array, y: Array) -> Array:
        return fit_gradient_descent(X, y, steps=DESCENT_STEPS, intercept=False).coef

    curves: Curves = {}
    for bits in (0, 2, 4, 7, 10, 14, 18, 22, 26, 30, 34, 38):
        X = shared + own / 2.0**bits
        for name, solver in (DIRECT | {"descent": descent}).items():
            digits = _correct_digits(solver, X, X @ truth, truth)
            curves.setdefault(name, []).append((float(np.linalg.cond(X)), digits))
    return curves


def descent_over_rows(X: Array, y: Array) -> Array:
    """For unit-variance, independent features: stops with the loss within 0.01% of its minimum."""
    rows, features = X.shape
    flattest = 2 * (1 - (features / rows) ** 0.5) ** 2  # where such data's smallest eigenvalue lies
    close_enough = []

    def gradient(theta: Array) -> Array:
        misses = X @ theta - y
        slope: Array = 2 / rows * (misses @ X)
        # The loss is at most ‖gradient‖²/2λmin above its minimum.
        close_enough.append(slope @ slope / (2 * flattest) < 1e-4 * (misses @ misses) / rows)
        return slope

    walk = descend(gradient, np.zeros(features), 0.45 / (1 + features / rows), Method())
    return next(theta for theta, _ in walk if any(close_enough) or len(close_enough) == 200)


def _times(shapes: list[tuple[int, int]], growing: int) -> Curves:
    solvers = DIRECT | {"descent": descent_over_rows}
    curves: Curves = {}
    rng = np.random.default_rng(0)
    for shape in shapes:
        X = rng.standard_normal(shape)
        y = X @ rng.standard_normal(shape[1]) / shape[1] ** 0.5 + rng.standard_normal(shape[0])
        for name, solver in list(solvers.items()):
            seconds = min(_timed(solver, X, y) for _ in range(3 if X.size < 1e6 else 1))
            curves.setdefault(name, []).append((float(shape[growing]), seconds))
            # The next size takes about five times as long. The two that tell the story always stay.
            if seconds > DROP_OUT_SECONDS and name not in ("solve", "descent"):
                del solvers[name]
    return curves


def _timed(solver: Solver, X: Array, y: Array) -> float:
    began = time.perf_counter()
    solver(X, y)
    return time.perf_counter() - began
