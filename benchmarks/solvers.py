"""The Python API against scikit-learn, lstsq and the textbook loop."""

import tracemalloc

import numpy as np
from sklearn.linear_model import LinearRegression

from benchmarks.report import best_seconds, figure, ratio
from linreg_core import fit_closed_form, fit_gradient_descent
from linreg_core.numerics.arrays import Array


def problem(rows: int, features: int, kind: str = "") -> tuple[Array, Array]:
    rng = np.random.default_rng()  # unseeded, so that nothing can be tuned to the input
    X = rng.standard_normal((rows, features))
    if kind == "uncentred":
        X = X * rng.uniform(0.5, 2, features) + rng.uniform(5, 10, features)
    elif kind:
        X[:, 1] = X[:, 0] + {"correlated": 0.02, "near twins": 1e-8, "duplicate": 0}[kind] * X[:, 1]
    return X, X @ rng.standard_normal(features) + 3 + rng.standard_normal(rows)


def closed_form(rows: int, features: int, kind: str = "", target: float | None = None) -> None:
    X, y = problem(rows, features, kind)
    design = np.column_stack([np.ones(rows), X])
    rivals = [best_seconds(lambda: LinearRegression().fit(X, y))]
    rivals += [best_seconds(lambda: np.linalg.lstsq(design, y))] if target else []
    against = "the faster rival" if target else "scikit-learn"
    what = f"Closed form, {rows:,}×{features} {kind}".strip()
    ratio(
        f"{what}, against {against}",
        1e3 * best_seconds(lambda: fit_closed_form(X, y)),
        1e3 * min(rivals),
        target=target,
    )
    if target:
        tracemalloc.start()
        fit_closed_form(X, y)
        figure("  extra memory, as a share of the input", 100 * tracemalloc.get_traced_memory()[1] / X.nbytes, "%", 100)
        tracemalloc.stop()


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
    closed_form(1_000_000, 10, target=3)
    closed_form(20_000, 200, target=3)
    for rows, features in ((200, 1), (5000, 8)):
        closed_form(rows, features)
    for kind in ("uncentred", "correlated", "duplicate", "near twins"):
        closed_form(1_000_000, 10, kind)
        closed_form(20_000, 200, kind)
    descent(1_000_000, 10, 100)
    descent(200, 1, 1 / 3)
    usual, large = problem(1_000_000, 10), problem(10_000_000, 10)
    growth = best_seconds(lambda: fit_gradient_descent(*large), 3) / best_seconds(lambda: fit_gradient_descent(*usual))
    figure("Time for ten times the rows", growth, "times")
