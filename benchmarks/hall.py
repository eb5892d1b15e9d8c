"""What the crowded scenes share: a server with a free host's memory, and students who come and change the rate."""

import asyncio
import random
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import cache
from urllib.parse import urlsplit

import numpy as np

from benchmarks.harness import Server, chromium
from benchmarks.report import figure
from benchmarks.visitor import Visitor, visiting
from linreg_ui.lab.memory import SETTING

MEGABYTES, PAUSE_SECONDS = 690, 5


@cache
def page_files() -> tuple[str, ...]:
    """Every path that Chromium fetches on a first visit."""
    urls: list[str] = []
    with Server() as server, chromium() as browser:
        page = browser.new_page()
        page.on("request", lambda request: urls.append(request.url))
        page.goto(server.url)
        page.wait_for_selector(".lp-player[data-step]")
        page.wait_for_timeout(1000)
    return tuple(urlsplit(url).path for url in urls if url.startswith("http"))


def own_settings() -> str:
    source = random.choice(["line", "line", "line", "many"])
    seed, rows, noise = random.randrange(10**6), random.randint(50, 400), random.uniform(0.2, 3)
    return f"data={source}&seed={seed}&rows={rows}&noise={noise:.2f}"


class Hall:
    def __init__(self, server: Server, files: tuple[str, ...]) -> None:
        self.server, self.files = server, files
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self.errors: list[BaseException] = []

    @asynccontextmanager
    async def seat(self, within: float, query: str | None = None) -> AsyncIterator[Visitor]:
        """A visitor with an empty browser cache, who arrives at some time `within` so many seconds."""
        await asyncio.sleep(random.uniform(0, within))
        async with visiting(self.server.url, own_settings() if query is None else query, self.files) as (visitor, took):
            self.seconds["arrival"].append(took)
            yield visitor

    async def change_rates(self, visitor: Visitor, changes: int) -> None:
        began = time.monotonic()
        for change in range(changes):
            await asyncio.sleep(began + change * PAUSE_SECONDS - time.monotonic())
            self.seconds["rate change"].append(await visitor.set_rate(round(random.uniform(0.005, 0.4), 5)))

    async def student(self, within: float, changes: int) -> None:
        async with self.seat(within) as visitor:
            await asyncio.sleep(PAUSE_SECONDS * bool(changes))
            await self.change_rates(visitor, changes)

    async def together(self, *visits: Awaitable[None]) -> None:
        self.errors += filter(None, await asyncio.gather(*visits, return_exceptions=True))

    def show(self, action: str, percentile: int, most: float | None = None) -> None:
        """`most` is the target, in milliseconds."""
        times = self.seconds[action] or [np.nan]
        name = "median" if percentile == 50 else "slowest" if percentile == 100 else f"{percentile}th percentile"
        figure(f"  {action}, {name} of {len(times):,}", 1e3 * float(np.percentile(times, percentile)), "ms", most)


@contextmanager
def hall(title: str) -> Iterator[Hall]:
    """A fresh server that one visitor has woken. Its memory and its errors are reported at the end."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # for this side of all those connections
            resource.setrlimit(resource.RLIMIT_NOFILE, (8192, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    print(title, flush=True)
    files = page_files()
    # Community Cloud forces these two on.
    flags = ("--runner.fastReruns=true", "--browser.gatherUsageStats=true")
    with Server(*flags, environment={SETTING: str(MEGABYTES)}) as server:
        asyncio.run(Hall(server, ()).student(0, 0))
        scene = Hall(server, files)
        yield scene
        figure("  peak memory", server.peak_megabytes, "MB", MEGABYTES)
        errors = [*map(repr, scene.errors), *["a traceback in the log"] * server.log.count("Traceback")]
        figure("  errors", len(errors), "".join(errors[:1]), 0)
