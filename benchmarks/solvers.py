"""The Python API against scikit-learn, lstsq and the textbook loop."""

import math
import tracemalloc
import warnings
from collections.abc import Callable

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge
from threadpoolctl import threadpool_limits

from benchmarks.report import best_seconds, figure, ratio
from linreg_core import fit_closed_form, fit_gradient_descent
from linreg_core.numerics.arrays import Array

TALL = ((1_000_000, 10), (30_000, 150), (20_000, 200))
OTHER_SHAPES = ((5000, 50), (2000, 500), (500, 500), (50, 200), (72, 7000), (300, 5000), (20, 60_000))
KINDS = ("", "uncentred", "one-hot", "duplicate", "near twins", "repeated row", "timestamps")
UNEVEN_KINDS = ("several large columns", "mixed scales", "large offsets")


def problem(rows: int, features: int, kind: str = "") -> tuple[Array, Array]:
    rng = np.random.default_rng()  # unseeded, so that nothing can be tuned to the input
    X = rng.standard_normal((rows, features))
    if kind == "uncentred":
        X = X * rng.uniform(0.5, 2, features) + rng.uniform(5, 10, features)
    elif kind == "one-hot":  # half of the columns are categories, each with all five of its levels
        for first in range(0, min(features // 2, features - 4), 5):
            X[:, first : first + 5] = rng.integers(5, size=(rows, 1)) == np.arange(5)
    elif kind == "repeated row":
        X[-1] = X[0]
    elif kind == "timestamps":
        X[:, 0] = 1.7e9 + rng.uniform(0, 3e7, rows)  # a year, in seconds
        return X, X[:, 1:] @ rng.standard_normal(features - 1) + 1e-7 * X[:, 0] + rng.standard_normal(rows)
    elif kind in UNEVEN_KINDS:
        y = X @ rng.standard_normal(features) + 3 + rng.standard_normal(rows)
        if kind == "several large columns":  # times in seconds and in milliseconds, prices and populations
            X[:, :4] = X[:, :4] * [1e7, 3e10, 1e5, 1e4] + [1.7e9, 1.7e12, 3e5, 5e4]
        elif kind == "mixed scales":
            X *= 10 ** rng.uniform(-4, 4, features)
        else:
            X += 10 ** rng.uniform(0, 8, features)
        return X, y
    elif kind:
        X[:, 1] = X[:, 0] + {"correlated": 0.02, "near twins": 1e-8, "duplicate": 0}[kind] * X[:, 1]
    return X, X @ rng.standard_normal(features) + 3 + rng.standard_normal(rows)


def in_turns(*rivals: Callable[[], object]) -> list[float]:
    """Each rival's best time in milliseconds. They take turns, so that a busy moment slows them alike."""
    rounds = [[best_seconds(rival, 1) for rival in rivals]]
    for _ in range(min(max(math.ceil(0.3 / sum(rounds[0])), 2), 30)):
        rounds.append([best_seconds(rival, 1) for rival in rivals])
    return [1e3 * min(times) for times in zip(*rounds, strict=True)]


def closed_form(rows: int, features: int, kind: str = "", ridge: float = 0.0, fortran: bool = False) -> None:
    X, y = problem(rows, features, kind)
    X = np.asfortranarray(X) if fortran else X
    rival = Ridge(alpha=rows * ridge) if ridge else LinearRegression()
    with warnings.catch_warnings(action="ignore"):  # scikit-learn warns about near twins
        ours, theirs = in_turns(lambda: fit_closed_form(X, y, ridge=ridge), lambda: rival.fit(X, y))
    easy = (rows, features) in TALL and kind in ("", "uncentred") and not ridge
    target = 3 if easy else 1 / 3 if kind == "near twins" else 1 / 1.5
    notes = [kind, f"ridge {ridge:g}" if ridge else "", "F order" if fortran else ""]
    what = ", ".join(filter(None, [f"Closed form, {rows:,}×{features:,}", *notes]))
    ratio(what, ours, theirs, target=target if theirs > 1 else None)


def against_lstsq(rows: int, features: int) -> None:
    X, y = problem(rows, features)
    design = np.column_stack([np.ones(rows), X])
    ours, theirs = in_turns(lambda: fit_closed_form(X, y), lambda: np.linalg.lstsq(design, y))
    ratio(f"Closed form, {rows:,}×{features}, against lstsq", ours, theirs, target=3)
    tracemalloc.start()
    fit_closed_form(X, y)
    figure("  extra memory, as a share of the input", 100 * tracemalloc.get_traced_memory()[1] / X.nbytes, "%", 100)
    tracemalloc.stop()


def every_shape() -> None:
    """Against scikit-learn. The ridge and the memory order are drawn afresh, so each run tries other cases."""
    rng = np.random.default_rng()
    surprises = [
        (int(cells / features), int(features)) for cells, features in 10 ** rng.uniform((5, 1), (6.5, 3.5), (3, 2))
    ]
    for rows, features in (*TALL, *OTHER_SHAPES, *surprises):
        for kind in KINDS + UNEVEN_KINDS:
            for ridge in (0.0, 10.0 ** rng.integers(-6, 2)):
                closed_form(rows, features, kind, ridge, fortran=rng.random() < 0.5)
        closed_form(rows, features, "near twins", 1e-14)


def descent(rows: int, features: int, target: float) -> None:
    X, y = problem(rows, features)

    def textbook() -> None:
        design, theta = np.column_stack([np.ones(rows), X]), np.zeros(features + 1)
        for _ in range(1000):
            theta = theta - 0.01 * 2 / rows * (design.T @ (design @ theta - y))

    ours, theirs = (
        best_seconds(lambda: fit_gradient_descent(X, y, lr=0.01)),
        best_seconds(textbook, 5 if rows < 1e4 else 1),
    )
    ratio(f"1,000 steps, {rows:,}×{features}, against the textbook loop", 1e3 * ours, 1e3 * theirs, target=target)


def main() -> None:
    against_lstsq(1_000_000, 10)
    against_lstsq(20_000, 200)
    for rows, features in ((100, 1), (5000, 8)):
        closed_form(rows, features)
    closed_form(1_000_000, 10, "correlated")
    closed_form(20_000, 200, "correlated")
    with threadpool_limits(1):  # as on the page; threads that wait for a busy core would drown the differences
        every_shape()
    descent(1_000_000, 10, 100)
    descent(200, 1, 1 / 3)
    usual, large = problem(1_000_000, 10), problem(10_000_000, 10)
    growth = best_seconds(lambda: fit_gradient_descent(*large), 3) / best_seconds(lambda: fit_gradient_descent(*usual))
    figure("Time for ten times the rows", growth, "times")
