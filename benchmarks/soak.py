"""Fifteen minutes of visitors and uploads coming and going, to see whether memory stays level."""

import asyncio
import random
import time
from statistics import median

from benchmarks.hall import MEGABYTES, Hall, hall
from benchmarks.reading import clean_csv
from benchmarks.report import figure

MINUTES = 15


async def soak(scene: Hall) -> None:
    tables, memory = [clean_csv(rows) for rows in (200, 5000, 20_000, 100_000)], []
    end = time.monotonic() + 60 * MINUTES

    async def students() -> None:
        while time.monotonic() < end:
            await scene.student(5, random.randint(1, 3))

    async def uploads() -> None:
        while time.monotonic() < end:
            async with scene.seat(0, "") as visitor:
                await visitor.upload(random.choice(tables))
                await asyncio.sleep(3)

    everyone = asyncio.gather(scene.together(uploads(), *(students() for _ in range(40))))
    for minute in range(1, MINUTES + 1):
        samples = []
        for _ in range(60):
            await asyncio.sleep(1)
            samples.append(scene.server.megabytes)
        memory.append(median(samples))
        figure(f"  memory in minute {minute}", memory[-1], "MB", MEGABYTES)
    await everyone
    # The cache first has to fill, so the level is reached only after some minutes.
    growth = 100 * (sum(memory[-3:]) / sum(memory[-7:-4]) - 1)
    figure(f"  growth in the last four minutes, after {len(scene.seconds['arrival']):,} visits", growth, "%", 5)


def main() -> None:
    with hall("Visitors come and go") as scene:
        asyncio.run(soak(scene))
