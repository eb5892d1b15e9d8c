"""Time a gesture in Chromium, up to the first frame that shows its result. stopwatch.js is the browser's half."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, BrowserContext, Locator, Page

PLAYER = "document.querySelector('.lp-player')"
STAGE_DRAWN = f"{PLAYER}?.dataset.step"


@contextmanager
def profile(browser: Browser) -> Iterator[BrowserContext]:
    """A browser with an empty cache."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.add_init_script(path=Path(__file__).with_suffix(".js"))
        yield context


def settle(page: Page) -> None:
    page.wait_for_timeout(200)
    page.wait_for_selector("[data-test-script-state=notRunning]")


def go(page: Page, url: str, drawn: str = STAGE_DRAWN) -> float:
    page.goto(url, wait_until="commit")
    page.wait_for_function("'until' in globalThis")
    milliseconds = float(page.evaluate(f"until(() => {drawn})"))
    page.wait_for_timeout(300)
    settle(page)
    return milliseconds


@contextmanager
def opened(browser: Browser, url: str, drawn: str = STAGE_DRAWN) -> Iterator[Page]:
    with profile(browser) as context:
        go(page := context.new_page(), url, drawn)
        yield page


def timed(page: Page, gesture: Callable[[], object], drawn: str) -> float:
    page.evaluate(f"void (globalThis.timing = until(() => {drawn}))")
    gesture()
    milliseconds = float(page.evaluate("timing"))
    settle(page)
    return milliseconds


def changes(page: Page, gesture: Callable[[], object], watched: str = "answer()") -> float:
    page.evaluate(f"globalThis.before = {watched}")
    return timed(page, gesture, f"{watched} !== before")


def centre(target: Locator) -> tuple[float, float]:
    target.scroll_into_view_if_needed()
    if (box := target.bounding_box()) is None:
        raise RuntimeError(f"{target} is not on the screen.")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def thumb(slider: Locator) -> Locator:
    return slider.get_by_role("slider").locator("../..")


def slide(page: Page, slider: Locator, pixels: float, watched: str = "answer()") -> float:
    """Drag one of Streamlit's sliders, which report on release."""
    x, y = centre(thumb(slider))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=2)
    page.wait_for_timeout(50)
    return changes(page, page.mouse.up, watched)
