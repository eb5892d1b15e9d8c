"""The page in Chromium, against the Plotly-frames app with the same 200 points and 300 steps."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.harness import STREAMLIT, Server, chromium
from benchmarks.reading import clean_csv
from benchmarks.report import figure, ratio

HERE = Path(__file__).parent
SAME_SIZE = "?rows=200&steps=300"
PLAYER = "document.querySelector('.lp-player')"
OURS_DRAWN = f"{PLAYER}?.dataset.step && document.querySelector('.lp-loss .main-svg')"
BASELINE_DRAWN = "document.querySelector('.gtitle') && document.querySelector('.scatterlayer .point')"
CLOSED_FORM = "document.querySelector('.lp-closed').textContent"


@contextmanager
def opened(browser: Browser, url: str, drawn: str) -> Iterator[tuple[Page, float, list[int]]]:
    """A new visitor's page, the time to its first picture, and the size of each message it receives."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page, sizes = context.new_page(), list[int]()
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: sizes.append(len(frame))))
        page.add_init_script(path=HERE / "stopwatch.js")
        page.goto(url, wait_until="commit")
        page.wait_for_function("'until' in globalThis")
        first = page.evaluate(f"until(() => {drawn})")
        page.wait_for_timeout(700)
        yield page, first, sizes


def timed(page: Page, gesture: Callable[[], object], drawn: str) -> float:
    page.evaluate(f"void (globalThis.timing = until(() => {drawn}))")
    gesture()
    milliseconds = float(page.evaluate("timing"))
    page.wait_for_timeout(500)
    return milliseconds


def changes(page: Page, gesture: Callable[[], object], watched: str) -> float:
    page.evaluate(f"globalThis.before = {watched}")
    return timed(page, gesture, f"{watched} !== before")


def new_rates(page: Page, sizes: list[int], drawn: str) -> tuple[float, float]:
    """Typed rates that the slider does not stop at, so that every picture has to come from Python."""
    times, kilobytes = [], []
    for rate in (f"0.0{digits}" for digits in range(5117, 9000, 430)):
        page.get_by_label("Type a rate").fill(rate)
        sizes.clear()
        times.append(timed(page, partial(page.keyboard.press, "Enter"), drawn.replace("RATE", rate)))
        kilobytes.append(sum(sizes) / 1000)
    return median(times), median(kilobytes)


def our_rates(page: Page, sizes: list[int]) -> tuple[float, float]:
    return new_rates(page, sizes, f"{PLAYER}.dataset.lr === 'RATE' && {PLAYER}.dataset.confirmed === 'true'")


def arrow_keys(page: Page) -> float:
    page.get_by_role("slider", name="Learning rate").focus()
    return median(changes(page, partial(page.keyboard.press, "ArrowLeft"), f"{PLAYER}.dataset.lr") for _ in range(9))


def other_controls(page: Page, baseline: float) -> None:
    def pick(label: str, option: str, watched: str) -> float:
        page.get_by_role("combobox", name=label).click()
        page.get_by_role("option", name=option).first.hover()
        return changes(page, page.get_by_role("option", name=option).first.click, watched)

    def shows(button: str, role: str, selector: str) -> float:
        target = page.get_by_role("tab" if role == "tab" else "radio", name=button)
        target.scroll_into_view_if_needed()
        return timed(
            page, target.click, f"[...document.querySelectorAll(`{selector}`)].some((found) => found.checkVisibility())"
        )

    sample, rate = page.get_by_role("button", name="New sample").click, f"{PLAYER}.dataset.lr"
    times = {"New sample": median(changes(page, sample, CLOSED_FORM) for _ in range(5))}
    times["Feature scaling"] = median(
        pick("Feature scaling", name, "document.querySelector('.lp-surface .ytitle').textContent")
        for name in ("Standardised", "Raw") * 2
    )
    page.locator("summary", has_text="Descent").click()
    times["Optimizer"] = median(pick("Optimizer", name, rate) for name in ("Adam", "Momentum", "Plain"))
    for name, milliseconds in times.items():
        ratio(f"{name} → picture", milliseconds, baseline, target=5)
    views = [
        ("Data", "tab", "[aria-label*='columns']"),
        ("Mathematics", "tab", ".katex"),
        ("Compare", "tab", "[aria-label^='Runs on']"),
        ("Rates", "view", "[aria-label^='Steps to'] .point"),
        ("Scaling", "view", "[aria-label='Standardised'] .point"),
        ("Ridge", "view", "[aria-label^='Weights against'] .js-line"),
        ("Degree", "view", "[aria-label*='polynomial'] .point"),
        ("Race", "view", "[aria-label^='Runs on']"),
        ("Surface", "tab", "[aria-label='The bowl'] canvas"),
        ("Results", "tab", "[aria-label^='Parameters']"),
    ]
    rounds = [[shows(*view) for view in views] for _ in range(3)]
    for (name, role, _), first, *later in zip(views, *rounds, strict=True):
        ratio(f"{name} {role} → picture (first time {first:.0f} ms)", median([first, *later]), baseline, target=5)


def drags(page: Page, server: Server) -> None:
    """From the pointer's move to the finished canvas."""
    page.evaluate(
        "addEventListener('pointermove', (event) => { globalThis.took = performance.now() - event.timeStamp })"
    )
    for name, selector, rise in (("rate", ".lp-thumb", 0), ("start", ".lp-surface .lp-handle", 9)):
        box = page.locator(selector).bounding_box() or {"x": 0, "y": 0, "width": 0, "height": 0}
        x, y, times = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, []
        with server.paused():
            page.mouse.move(x, y)
            page.mouse.down()
            for move in range(1, 16):
                page.mouse.move(x + move * (rise or -12), y - move * rise)
                times.append(page.evaluate("took"))
                page.wait_for_timeout(40)
            page.mouse.up()
        figure(f"Dragging the {name} with the server paused", median(times), "ms", 16.7)


def playback(page: Page, what: str) -> None:
    page.get_by_role("button", name="Back to the start").click()
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_timeout(500)
    figure(f"Playback, {what}", page.evaluate("framesPerSecond(6)"), "frames/s", least=59)


def main() -> None:
    # The baseline gets the project's Streamlit settings too, since it is started in the same folder.
    with Server() as ours, Server(command=(*STREAMLIT, str(HERE / "baseline_app.py"))) as usual, chromium() as browser:
        firsts: dict[str, list[float]] = {OURS_DRAWN: [], BASELINE_DRAWN: []}
        for url, drawn in [(ours.url + SAME_SIZE, OURS_DRAWN), (usual.url, BASELINE_DRAWN)] * 4:
            with opened(browser, url, drawn) as (_, first, _):
                firsts[drawn].append(first)
        ratio(
            "First picture for a new visitor",
            median(firsts[OURS_DRAWN][1:]),
            median(firsts[BASELINE_DRAWN][1:]),
            target=1,
        )

        with opened(browser, usual.url, BASELINE_DRAWN) as (page, _, sizes):
            baseline, baseline_size = new_rates(
                page, sizes, "document.querySelector('.gtitle')?.textContent === 'rate RATE'"
            )
        with opened(browser, ours.url + SAME_SIZE, OURS_DRAWN) as (page, _, sizes):
            answer, size = our_rates(page, sizes)
            ratio("New rate → picture, typed (a round trip)", answer, baseline, target=20)
            ratio("Sent per new rate", size, baseline_size, "KB", target=20)
            ratio("New rate → picture, by arrow key", arrow_keys(page), baseline, target=20)
            drags(page, ours)
        with opened(browser, ours.url, OURS_DRAWN) as (page, _, _):
            other_controls(page, baseline)

        pins = "".join(f"&pin=lr_0.05~steps_600~{run}" for run in ("optimizer_adam", "batch_5", "optimizer_momentum"))
        with opened(browser, f"{ours.url}?rows=200&steps=600&residuals=lines{pins}", OURS_DRAWN) as (page, _, _):
            playback(page, "four runs")
        with opened(browser, ours.url, OURS_DRAWN) as (page, _, sizes):
            table = clean_csv(1_000_000)
            page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table})
            page.get_by_text("All 1,000,000 rows used").first.wait_for()
            page.wait_for_timeout(1000)
            ratio("New rate at a million rows, against 200 rows", our_rates(page, sizes)[0], answer)
            playback(page, "a million rows")
