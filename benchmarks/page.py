"""The page in Chromium, against a bare Streamlit page. The seeds are drawn afresh, so nothing is tuned to them."""

import random
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, Page

from benchmarks.harness import STREAMLIT, Server, chromium
from benchmarks.reading import clean_csv
from benchmarks.report import attempt, figure, times
from benchmarks.scripts import printed_run
from benchmarks.stopwatch import PLAYER, centre, changes, go, opened, profile, settle, slide, thumb, timed

BARE_ANSWER = "document.querySelector('#answer')?.textContent"
FRAME_MS = 16.7
VIEWS = {
    "Results": "[aria-label^='Parameters']",
    "Data": ".st-key-tab-data table",
    "Mathematics": ".katex",
    "Compare": "[aria-label='What to compare']",
    "Rates": ".st-key-chart-rates .main-svg",
    "Scaling": ".st-key-chart-scaling-standardised .main-svg",
    "Ridge": ".st-key-chart-ridge-0 .main-svg",
    "Lasso": ".st-key-chart-lasso .main-svg",
    "Degree": ".st-key-chart-degree .main-svg",
    "Rows": ".st-key-chart-size .main-svg",
    "Race": "[aria-label='Runs on the stage']",
}


@dataclass(frozen=True)
class Floors:
    """A bare page's slider, in milliseconds: with Streamlit's usual settings, and with this project's."""

    stock: float
    tuned: float

    def compare(self, what: str, milliseconds: float) -> None:
        times(what, milliseconds, self.stock, 2)
        times("  with the bare page tuned too", milliseconds, self.tuned, 2)


def fresh(server: Server, query: str = "") -> str:
    return f"{server.url}?seed={random.randrange(10**6)}&{query}"


def visits(browser: Browser, ours: Server, bare: Server) -> None:
    floors, firsts, returns, sizes = [], [], [], list[int]()

    def count(frame: bytes | str) -> None:
        sizes.append(len(frame))

    for _ in range(5):
        with profile(browser) as context:
            floors.append(go(context.new_page(), bare.url, BARE_ANSWER))
        with profile(browser) as context:
            firsts.append(go(page := context.new_page(), fresh(ours)))
            page.close()
            page = context.new_page()
            sizes.clear()
            page.on("websocket", lambda socket: socket.on("framereceived", count))
            returns.append(go(page, fresh(ours)))
            sizes.extend(page.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)"))
    floor = median(floors[1:])  # the first visit also wakes each server
    times("First picture", median(firsts[1:]), floor, 2)
    times("Return visit", median(returns[1:]), floor, 1.7)
    figure("Sent for a return visit", sum(sizes) / 1e6, "MB", 0.2)


def operate(page: Page, control: Locator, turn: int) -> float:
    match control.get_attribute("data-testid"):
        case "stSlider":
            leftwards = centre(thumb(control))[0] > centre(control)[0]
            return slide(page, control, (45 + 20 * turn) * (-1 if leftwards else 1))
        case "stSelectbox":
            centre(control)
            page.wait_for_timeout(100)  # a list closes when its box moves
            control.get_by_role("combobox").click()
            return changes(page, page.get_by_role("option", selected=False).first.click)
    return changes(page, control.locator("label, button").first.click)


def controls(page: Page, floors: Floors) -> None:
    """Every slider, list and tick box in the sidebar. Each change is undone, so all start from the same picture."""
    sidebar, undos = page.get_by_test_id("stSidebar"), []
    for fold in sidebar.locator("summary").all():
        fold.click()
        settle(page)
    page.wait_for_timeout(500)
    kinds = ", ".join(f"[data-testid={kind}]" for kind in ("stSlider", "stSelectbox", "stCheckbox"))

    def measure(control: Locator) -> None:
        label, taken = control.inner_text().splitlines()[0], []
        for turn in range(3):
            taken.append(operate(page, control, turn))
            undos.append(changes(page, page.get_by_role("button", name="Undo").click))
        floors.compare(label, median(taken))

    found = sidebar.locator(f"{kinds}, [data-testid=stButton]:has-text('New sample')")
    for control in found.filter(has_not_text="Many samples").all():  # that one changes none of the stage's words
        attempt(measure, control)
    floors.compare("Undo", median(undos))


def tabs(page: Page, floors: Floors) -> None:
    def show(name: str) -> float:
        button = page.get_by_role("tab", name=name).or_(page.get_by_role("button", name=name, exact=True)).first
        return timed(page, button.click, f"shows(`{VIEWS[name]}`)")

    rounds = [[show(name) for name in VIEWS] for _ in range(3)]
    for name, first, *later in zip(VIEWS, *rounds, strict=True):
        floors.compare(f"{name} view (the first time {first:.0f} ms)", median([first, *later]))


def type_rate(page: Page, rate: str) -> float:
    page.get_by_label("Type a rate").fill(rate)
    drawn = f"{PLAYER}.dataset.lr === '{rate}' && {PLAYER}.dataset.confirmed === 'true'"
    return timed(page, partial(page.keyboard.press, "Enter"), drawn)


def new_rates(page: Page) -> float:
    """Rates that the slider does not stop at, so that every picture has to come from Python."""
    return median(type_rate(page, f"0.0{digits}1") for digits in random.sample(range(500, 999), 5))


def advice(page: Page) -> float:
    type_rate(page, str(random.randint(2, 9)))
    return timed(
        page, page.locator("[data-part=advice]").click, "shows('[data-part=judgement][data-status=converged]')"
    )


def drags(page: Page, server: Server, what: str) -> None:
    gestures = {
        "Dragging the rate": (".lp-thumb", -8, 0),
        "Pointing at the map": (".lp-map .lp-moving", 5, 3),
        "Dragging the start": (".lp-map .lp-handle", 4, -4),
    }
    for name, (selector, across, down) in gestures.items():
        (x, y), pictures = centre(page.locator(selector)), set()
        with server.paused():
            page.mouse.move(x, y)
            if name.startswith("Dragging"):
                page.mouse.down()
            page.evaluate("moves.length = 0")
            for move in range(1, 13):
                page.mouse.move(x + move * across, y + move * down)
                page.wait_for_timeout(40)
                pictures.add(page.evaluate("document.querySelector('.lp-map .lp-moving').toDataURL()"))
            page.mouse.up()
        if len(pictures) < 3:
            print(f"{name}, {what}: the path waits for the server", flush=True)
        else:
            figure(f"{name}, server paused, {what}", median(page.evaluate("moves")), "ms", FRAME_MS)
        settle(page)


def playback(page: Page, what: str) -> None:
    page.get_by_role("button", name="Back to the start").click()
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_timeout(300)
    figure(f"Playback, {what}", page.evaluate("framesPerSecond(3)"), "frames/s", least=58)


def upload(page: Page, rows: int) -> float:
    choose = page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "table.csv").write_bytes(clean_csv(rows))
        return changes(page, partial(choose, file))


def exports(page: Page) -> None:
    page.get_by_role("button", name="Share").click()
    for label in ("Offline player (HTML)", "Animation (GIF)"):
        centre(button := page.get_by_role("button", name=label))
        began = time.perf_counter()
        with page.expect_download(timeout=60_000):
            button.click()
        figure(f"{label}, made in the browser", time.perf_counter() - began, "s", 10)


def my_run(page: Page, query: str) -> float:
    page.get_by_label("What your program printed").fill(printed_run(query))
    return timed(page, page.get_by_role("button", name="Check my run").click, "shows('.st-key-side .lr-notice')")


def sidebar(browser: Browser, ours: Server, floors: Floors) -> None:
    with opened(browser, fresh(ours)) as page:
        controls(page, floors)


def stage_and_tabs(browser: Browser, ours: Server, floors: Floors) -> None:
    with opened(browser, fresh(ours)) as page:
        floors.compare("A typed rate", new_rates(page))
        floors.compare("Advice", median(advice(page) for _ in range(3)))
        tabs(page, floors)
    with opened(browser, url := fresh(ours, "tab=compare&compare=mine")) as page:
        floors.compare("Checking My run", my_run(page, url))


def absolute_error(browser: Browser, ours: Server) -> None:
    answers = []
    for loss in ("mse", "mae"):
        with opened(browser, fresh(ours, f"rows=1000&loss={loss}")) as page:
            sample = page.get_by_role("button", name="New sample").click
            answers.append((new_rates(page), median(changes(page, sample) for _ in range(5))))
    for name, squared, absolute in zip(("A typed rate", "A new sample"), *answers, strict=True):
        times(f"{name}, absolute against squared error, 1,000 rows", absolute, squared, 2)


def motion(browser: Browser, ours: Server) -> None:
    for what, query in (("plain", ""), ("Adam", "optimizer=adam"), ("batches", "batch=10")):
        with opened(browser, fresh(ours, query)) as page:
            drags(page, ours, what)
    pins = "".join(f"&pin=lr_0.05~steps_600~{run}" for run in ("optimizer_adam", "batch_5", "optimizer_momentum"))
    with opened(browser, fresh(ours, f"rows=200&steps=600&residuals=lines{pins}")) as page:
        playback(page, "four runs")
        exports(page)


def own_data(browser: Browser, ours: Server, floors: Floors) -> None:
    with opened(browser, ours.url) as page:
        figure("The server's first upload, which imports pandas", upload(page, 200), "ms", 2000)
        figure("An upload of 1 MB", upload(page, 28_000), "ms", 2000)
        figure("An upload of a million rows", upload(page, 1_000_000), "ms")
        floors.compare("A typed rate at a million rows", new_rates(page))
        playback(page, "a million rows")


def bare_slider(browser: Browser, server: Server) -> float:
    with opened(browser, server.url, BARE_ANSWER) as page:
        return median(slide(page, page.get_by_test_id("stSlider"), 60 * (-1) ** n, BARE_ANSWER) for n in range(11))


def main() -> None:
    here = Path(__file__).parent
    baseline = (*STREAMLIT, str(here / "baseline_app.py"))
    # Streamlit reads its settings from the folder that it is started in, so only `tuned` gets the project's.
    private = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
    with (
        Server() as ours,
        Server(command=baseline) as tuned,
        Server(*private, command=baseline, folder=here) as stock,
        chromium() as browser,
    ):
        floors = Floors(bare_slider(browser, stock), bare_slider(browser, tuned))
        attempt(visits, browser, ours, tuned)
        for part in (stage_and_tabs, sidebar, own_data):
            attempt(part, browser, ours, floors)
        attempt(absolute_error, browser, ours)
        attempt(motion, browser, ours)
