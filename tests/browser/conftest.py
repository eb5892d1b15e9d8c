from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect

from benchmarks.harness import Server, chromium
from tests.browser.driver import Driver
from tests.conftest import unavailable

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    with ExitStack() as stack:
        try:
            opened = stack.enter_context(chromium())
        except Error:
            unavailable("Skipped the browser tests: there is no Chromium on PATH, and none from Playwright")
        yield opened


@pytest.fixture(scope="package")
def server(browser):
    with Server() as running:
        yield running
        assert "Traceback" not in running.log, running.log


@pytest.fixture
def visit(browser, server):
    """Opens the page as a new visitor. Script errors and requests to other hosts fail the test."""
    contexts, faults = [], []

    def watch(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            faults.append(request.url)

    def open_page(query="", url=None, phone=False, wait=True, size=None, **options):
        width, height = size or ((390, 844) if phone else (1280, 720))
        viewport = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=viewport, has_touch=phone, is_mobile=phone, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", watch)
        driver = Driver(page)
        page.goto(url or f"{server.url}?{query}")
        if wait:
            driver.ready()
        return driver

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
