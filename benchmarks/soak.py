"""Ten minutes of visitors and uploads coming and going, to see whether memory stays level."""

import asyncio
import random
import time
from statistics import median

from benchmarks.harness import Server
from benchmarks.load import Tally, student
from benchmarks.reading import clean_csv
from benchmarks.report import figure
from benchmarks.visitor import visiting

MINUTES = 10


async def soak(server: Server) -> None:
    tables, tally, memory = [clean_csv(rows) for rows in (200, 5000, 20_000, 100_000)], Tally(), []
    end = time.monotonic() + 60 * MINUTES

    async def students() -> None:
        while time.monotonic() < end:
            await student(server.url, tally, random.uniform(0, 5), random.randint(1, 3))

    async def uploads() -> None:
        while time.monotonic() < end:
            async with visiting(server.url, "") as visitor:
                await visitor.arrive()
                await visitor.upload(random.choice(tables))
                await asyncio.sleep(3)

    everyone = asyncio.gather(uploads(), *(students() for _ in range(40)))
    for minute in range(1, MINUTES + 1):
        samples = []
        for _ in range(60):
            await asyncio.sleep(1)
            samples.append(server.megabytes)
        memory.append(median(samples))
        figure(f"Memory in minute {minute}", memory[-1], "MB", 690)
    await everyone
    # Closed sessions are kept for two minutes, so the level is first reached after that.
    figure(
        f"Growth from minutes 4–6 to 8–10, over {len(tally.arrivals):,} visits",
        100 * (sum(memory[7:]) / sum(memory[3:6]) - 1),
        "%",
        5,
    )


def main() -> None:
    with Server() as server:
        asyncio.run(soak(server))
