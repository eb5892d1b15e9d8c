"""Five ways to fit, tried on made-up problems for their accuracy and their time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from linreg_core.arrays import Array
from linreg_core.closed_form import fit_closed_form
from linreg_core.gradient_descent import descend, fit_gradient_descent
from linreg_core.problem import Method
from linreg_core.seeds import random_stream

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


@cache
def solver_trial() -> Trial:
    """Measured once per server, and shared: it involves nobody's data."""
    by_rows = _times([(rows, FIXED_FEATURES) for rows in ROW_COUNTS], 0)
    return Trial(_digits(), by_rows, _times([(FIXED_ROWS, features) for features in FEATURE_COUNTS], 1))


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
            try:
                error = float(np.abs(solver(X, X @ truth) / truth - 1).max())
            except np.linalg.LinAlgError:
                error = 1.0
            curves.setdefault(name, []).append((float(np.linalg.cond(X)), float(-np.log10(np.clip(error, 1e-16, 1)))))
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
    return next(theta for theta in walk if any(close_enough) or len(close_enough) == 200)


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
