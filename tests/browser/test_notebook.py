"""The player in a real JupyterLab, with a real kernel."""

import os
import secrets
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, free_port, wait_for

CELLS = [
    "from linreg_ui import Playground\nfirst = Playground([1, 2, 3, 4], [3, 5, 8, 9], lr=0.01, steps=50)\nfirst",
    "Playground([[1, 0], [2, 1], [3, 5], [4, 2]], [1, 2, 2, 5], lr=0.02, steps=50)",
    "print('rate', first.results.lr, 'start=' in first.link(), 'pin=' in first.link())",
    "first",
]
QUIET = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.expose_app_in_browser=True",
]


@pytest.fixture
def lab(browser, tmp_path):
    """The address of a notebook, on a server that keeps all of its files in a temporary folder."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)), metadata=kernel)
    nbformat.write(notebook, tmp_path / "homework.ipynb")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    port, token = free_port(), secrets.token_hex()
    environment = os.environ | {name: str(tmp_path / name) for name in folders}
    environment |= {"PYTHONPATH": str(ROOT), "JUPYTER_TOKEN": token}
    flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0", *QUIET]
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *flags], cwd=tmp_path, env=environment) as process:
        try:
            wait_for(f"http://127.0.0.1:{port}/api", process)
            yield f"http://127.0.0.1:{port}/lab/tree/homework.ipynb?token={token}"
        finally:
            process.terminate()


def command(page, name, **arguments):
    page.evaluate("([name, given]) => jupyterapp.commands.execute(name, given).then(() => {})", [name, arguments])


def test_the_player_in_jupyterlab(browser, lab):
    with browser.new_context(viewport={"width": 1400, "height": 2600}) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(lab)
        connected = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        page.wait_for_function(connected, timeout=120_000)
        command(page, "notebook:run-all-cells")
        players = page.get_by_test_id("player")
        expect(players).to_have_count(3, timeout=60_000)
        first, other, twin = players.all()
        cells = page.locator(".jp-Notebook .jp-Cell").count()

        first.get_by_label("Type a rate").fill("quick")
        page.keyboard.press("Enter")
        expect(first).to_contain_text("“quick” is not a number")
        first.get_by_label("Type a rate").fill("0.5")
        page.keyboard.press("Enter")
        expect(twin).to_have_attribute("data-status", "diverged")
        twin.locator("[data-part=advice]").click()
        expect(first).not_to_have_attribute("data-lr", "0.5")
        first.locator("[data-part=undo]").click()
        expect(twin).to_have_attribute("data-lr", "0.5")
        first.focus()
        page.keyboard.press("Control+z")
        expect(twin).to_have_attribute("data-lr", "0.01")

        first.locator("[data-part=pin]").click()
        first.locator(".lp-map .lp-handle").hover()
        page.mouse.down()
        box = first.locator(".lp-map .lp-area").bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 3, steps=4)
        page.mouse.up()
        page.keyboard.type("ddab")  # to the notebook: delete this cell, then add two
        expect(twin.locator("[data-part=hide]")).to_have_text("Reveal answer")
        expect(other.locator("[data-part=hide]")).to_have_text("Hide answer")
        expect(other).to_have_attribute("data-lr", "0.02")
        assert page.locator(".jp-Notebook .jp-Cell").count() == cells

        page.locator(".jp-Notebook .cm-content").nth(2).click()
        page.keyboard.press("Control+Enter")
        expect(page.get_by_text("rate 0.01 True True")).to_be_visible()

        command(page, "apputils:change-theme", theme="JupyterLab Dark")
        expect(other).to_have_css("color-scheme", "dark")
        assert [fault for fault in faults if "blob:" in str(fault)] == []  # the player's modules have such addresses
