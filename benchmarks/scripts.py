"""The playground without a browser, on seeds that are drawn afresh."""

import random
from functools import partial
from statistics import median

import numpy as np

from benchmarks.report import best_seconds, figure, times
from linreg_ui import Playground
from linreg_ui.lab.experiment import resolve
from linreg_ui.state import links


def printed_run(link: str) -> str:
    """What a student's own loop prints for that link's data."""
    design = resolve(links.from_query(links.parse(link.partition("?")[2])).settings).data.design
    x, w, b, lines = design.X[:, 0], 0.0, 0.0, []
    for step in range(50):
        lines.append(f"Iteration {step}: w={w:.6f}, b={b:.6f}")
        error = w * x + b - design.y
        w, b = w - 0.05 * 2 * float(np.mean(error * x)), b - 0.05 * 2 * float(np.mean(error))
    return "\n".join(lines)


def opening(query: str) -> float:
    """Milliseconds. Each link has a new seed, so no result is in the cache."""

    def results(link: str) -> object:
        return Playground.open(link).results

    return 1e3 * median(best_seconds(partial(results, f"{query}&seed={random.randrange(10**6)}"), 1) for _ in range(7))


def main() -> None:
    for query in ("data=line", "lr=5", "optimizer=adam&batch=10", "data=many&features=50", "degree=5"):
        figure(f"Playground.open({query!r}).results", opening(query), "ms")
    times("The same, absolute against squared error, 1,000 rows", opening("rows=1000&loss=mae"), opening("rows=1000"))
