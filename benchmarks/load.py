"""A lecture hall: 200 visitors on one server, each with settings of their own."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import numpy as np

from benchmarks.harness import Server
from benchmarks.reading import clean_csv
from benchmarks.report import figure
from benchmarks.visitor import visiting

VISITORS, ARRIVAL_SECONDS, PAUSE_SECONDS, CHANGES = 200, 10, 5, 8
HEAVIEST = "data=many&features=50&rows=20000&correlation=0.999&steps=100000&tab=compare&compare=rates" + "".join(
    f"&pin=lr_0.00{place}~steps_100000~optimizer_adam" for place in (1, 2, 3)
)


@dataclass
class Tally:
    arrivals: list[float] = field(default_factory=list)
    answers: list[float] = field(default_factory=list)
    errors: list[BaseException] = field(default_factory=list)
    megabytes: float = 0


def own_settings() -> str:
    source = random.choice(["line", "line", "line", "many"])
    seed, rows, noise = random.randrange(10**6), random.randint(50, 400), random.uniform(0.2, 3)
    return f"data={source}&seed={seed}&rows={rows}&noise={noise:.2f}"


async def student(url: str, tally: Tally, delay: float, changes: int) -> None:
    await asyncio.sleep(delay)
    async with visiting(url, own_settings()) as visitor:
        began = time.perf_counter()
        tally.arrivals.append(await visitor.arrive())
        for change in range(1, changes + 1):
            await asyncio.sleep(began + change * PAUSE_SECONDS - time.perf_counter())
            tally.answers.append(await visitor.set_rate(round(random.uniform(0.005, 0.4), 5)))


async def hall(
    server: Server, visitors: int, changes: int, neighbour: Callable[[], Awaitable[None]] | None = None
) -> Tally:
    tally = Tally()
    students = [student(server.url, tally, random.uniform(0, ARRIVAL_SECONDS), changes) for _ in range(visitors)]
    everyone = asyncio.gather(*students, *([neighbour()] if neighbour else []), return_exceptions=True)
    while not everyone.done():
        tally.megabytes = max(tally.megabytes, server.megabytes)
        await asyncio.sleep(0.1)
    tally.errors = [result for result in everyone.result() if result is not None]
    return tally


def show(what: str, tally: Tally) -> None:
    print(what)
    figure("  rate change, median", 1e3 * float(np.median(tally.answers)), "ms")
    figure("  rate change, 95th percentile", 1e3 * float(np.percentile(tally.answers, 95)), "ms", 250)
    figure("  arrival, 95th percentile", 1e3 * float(np.percentile(tally.arrivals, 95)), "ms")
    figure("  peak memory", tally.megabytes, "MB", 690)
    figure("  errors", len(tally.errors), repr(tally.errors[0]) if tally.errors else "", 0)


def main() -> None:
    largest = clean_csv(1_000_000, 6)

    async def heavy() -> None:
        await asyncio.sleep(ARRIVAL_SECONDS + 2)
        async with visiting(server.url, "") as visitor:
            await visitor.arrive()
            figure(
                f"Upload of {len(largest) / 1e6:.0f} MB → picture, in a full hall", await visitor.upload(largest), "s"
            )
        async with visiting(server.url, HEAVIEST) as visitor:
            figure("The heaviest link → picture, in a full hall", await visitor.arrive(), "s")

    for what, neighbour in ((f"{VISITORS} visitors", None), ("The same, beside that upload and that link", heavy)):
        with Server() as server:
            asyncio.run(student(server.url, Tally(), 0, 0))  # warms the server
            show(what, asyncio.run(hall(server, VISITORS, CHANGES if neighbour is None else 5, neighbour)))
