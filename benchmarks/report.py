"""Timing, and one line per figure."""

import time
import traceback
from collections.abc import Callable

failures: list[Exception] = []


def attempt(part: Callable[..., object], *arguments: object) -> None:
    """If one part fails, the others are still worth having."""
    try:
        part(*arguments)
    except Exception as error:
        traceback.print_exc()
        failures.append(error)


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def ratio(what: str, ours: float, baseline: float, unit: str = "ms", target: float | None = None) -> None:
    """Smaller is better for both figures, so the ratio says how many times ahead we are."""
    judged = "" if target is None else f"  target {target:.3g}×: {'met' if baseline / ours >= target else 'MISSED'}"
    print(
        f"{what:<62}{ours:>9.1f} {unit:<3} baseline {baseline:>8.1f} {unit:<3}{baseline / ours:>7.1f}×{judged}",
        flush=True,
    )


def times(what: str, ours: float, floor: float, most: float | None = None) -> None:
    """How many times as long as a floor that cannot be beaten. Both are in milliseconds."""
    figure(f"{what}: {ours:.0f} ms against {floor:.0f}", ours / floor, "×", most)


def figure(what: str, value: float, unit: str, most: float | None = None, least: float | None = None) -> None:
    met = (most is None or value <= most) and (least is None or value >= least)
    bound = f"≤ {most:g}" if most is not None else f"≥ {least:g}" if least is not None else ""
    judged = f"  target {bound}: {'met' if met else 'MISSED'}" if bound else ""
    print(f"{what:<72}{value:>9.{2 if 0 < value < 10 else 1}f} {unit}{judged}", flush=True)
