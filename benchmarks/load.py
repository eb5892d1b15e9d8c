"""A lecture hall on a free host. Every visitor arrives with an empty browser cache, and fetches the page's files."""

import asyncio
import random
import time
from collections.abc import Callable

import numpy as np

from benchmarks.hall import Hall, hall
from benchmarks.reading import clean_csv
from benchmarks.report import attempt, figure

CLASS = 200
HEAVIEST = "data=many&features=50&rows=20000&correlation=0.999&steps=100000&tab=compare&compare=rates" + "".join(
    f"&pin=lr_0.00{place}~steps_100000~optimizer_adam" for place in (1, 2, 3)
)


def rates() -> None:
    with hall("500 arrive over 30 s, then each changes the rate every 5 s") as scene:
        everyone = asyncio.Barrier(500)

        async def student() -> None:
            async with scene.seat(30) as visitor:
                if await asyncio.wait_for(everyone.wait(), 120) == 0:
                    began.append(scene.server.processor_seconds)
                await asyncio.sleep(random.uniform(0, 5))
                await scene.change_rates(visitor, changes=5)

        began: list[float] = []
        asyncio.run(scene.together(*(student() for _ in range(500))))
        scene.show("arrival", 95)
        scene.show("rate change", 50)
        scene.show("rate change", 95, 250)
        spent = scene.server.processor_seconds - sum(began)
        figure("  processor time per change", 1e3 * spent / max(1, len(scene.seconds["rate change"])), "ms")


def uploads() -> None:
    table = clean_csv(85_000)
    with hall("200 upload 0.1–3 MB within a minute, then the Wi-Fi drops for 5 s") as scene:
        everyone, lost = asyncio.Barrier(CLASS), []

        async def student(size: int) -> None:
            async with scene.seat(10) as visitor:
                await asyncio.sleep(random.uniform(0, 50))
                seconds = await visitor.upload(table[: table.rfind(b"\n", 0, size)])
                scene.seconds["fitted upload"] += [seconds] * visitor.shows_file
                await asyncio.wait_for(everyone.wait(), 120)
                session = visitor.session
                await visitor.socket.close()
                await asyncio.sleep(5 + random.random())
                scene.seconds["return"].append(await visitor.arrive())
                lost.append(visitor.session != session or not visitor.shows_file)

        asyncio.run(scene.together(*(student(random.randint(100_000, 3_000_000)) for _ in range(CLASS))))
        figure("  uploads not fitted", CLASS - len(scene.seconds["fitted upload"]), "", 0)
        scene.show("fitted upload", 95, 2000)
        scene.show("return", 95)
        figure("  came back without their file", sum(lost), "", 0)


def digits(rows: int, columns: int) -> bytes:
    """The most cells that a file of its size can hold."""
    cells = np.full((rows, 2 * columns), ord(","), np.uint8)
    cells[:, ::2], cells[:, -1] = np.random.default_rng().integers(48, 58, (rows, columns), np.uint8), ord("\n")
    return ",".join(f"c{place}" for place in range(columns)).encode() + b"\n" + cells.tobytes()


def large() -> None:
    long, wide = clean_csv(920_000, 6), digits(200_000, 101)

    async def upload(scene: Hall, data: bytes, what: str) -> None:
        await asyncio.sleep(8)
        async with scene.seat(0, "") as visitor:
            seconds = await visitor.upload(data)
            if not visitor.shows_file and "memory" not in visitor.text:
                raise RuntimeError("An upload was neither fitted nor refused.")
            figure(f"  {what}: {'fitted' if visitor.shows_file else 'refused with a message'}", seconds, "s")

    async def heavy_link(scene: Hall) -> None:
        await asyncio.sleep(8)
        async with scene.seat(0, HEAVIEST):
            figure("  the heaviest link: shown", scene.seconds["arrival"].pop(), "s")

    async def small_downloads(scene: Hall) -> None:
        async with scene.seat(0) as visitor:
            for _ in range(10):
                await asyncio.sleep(2)
                scene.seconds["small download"].append(await visitor.download("Coefficients"))

    with hall("100 change the rate, beside five uploads of 45 MB, 200,000 × 101 digits and a heavy link") as scene:
        heavy = [upload(scene, long, "45 MB") for _ in range(5)] + [upload(scene, wide, "digits"), heavy_link(scene)]
        asyncio.run(scene.together(*heavy, small_downloads(scene), *(scene.student(8, 4) for _ in range(100))))
        scene.show("rate change", 95, 250)
        scene.show("small download", 100, 1000)


def links() -> None:
    async def student(scene: Hall, query: str, until: float) -> None:
        async with scene.seat(10, query):
            await asyncio.sleep(until - time.monotonic())

    for query in ("data=many&features=50", "degree=5"):
        with hall(f"200 open ?{query} within 10 s") as scene:
            asyncio.run(scene.together(*(student(scene, query, time.monotonic() + 10) for _ in range(CLASS))))
            scene.show("arrival", 50, 2000)


def exports() -> None:
    """The GIF and the offline player are made in the browser, so the page benchmark times those."""
    labels = ("Scenario file", "NumPy script", "Notebook", "Data", "Predictions", "Coefficients", "Path")
    with hall("200 open Share and download a file within 10 s") as scene:
        everyone = asyncio.Barrier(CLASS)

        async def student() -> None:
            async with scene.seat(10) as visitor:
                await asyncio.wait_for(everyone.wait(), 120)
                await asyncio.sleep(random.uniform(0, 10))
                scene.seconds["download"].append(await visitor.download(random.choice(labels)))

        asyncio.run(scene.together(*(student() for _ in range(CLASS))))
        scene.show("download", 95, 10_000)


SCENES: dict[str, Callable[[], None]] = {scene.__name__: scene for scene in (rates, uploads, large, links, exports)}


def main() -> None:
    for scene in SCENES.values():
        attempt(scene)
