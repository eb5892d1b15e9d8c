"""Debian's Firefox and WebKit, which Playwright cannot drive. Each gets the same four commands."""

import json
import os
import shutil
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from itertools import count

import psutil
from websockets.sync.client import connect

from benchmarks.harness import direct, free_port, wait_for
from tests.conftest import unavailable


def program(name):
    return shutil.which(name) or unavailable(f"Skipped a browser: {name} is missing")


@contextmanager
def running(*command, **options):
    process = subprocess.Popen(command, **{"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        process.terminate()
        process.communicate()


def mouse_actions(places):
    """Press at the first place, and release at the last."""
    first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in places)
    steps = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
    return [{"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": steps}]


class Firefox:
    """Spoken to in WebDriver BiDi, on its own port."""

    def __init__(self, socket):
        self.socket, self.numbers = socket, count(1)
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("browsingContext.setViewport", context=self.context, viewport={"width": 1280, "height": 720})

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.numbers), "method": method, "params": params}))
        answer = json.loads(self.socket.recv(120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def _result(self, expression):
        answer = self.send(
            "script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=False
        )
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        return json.loads(self._result(f"JSON.stringify(({expression}) ?? null)")["value"])

    def drag(self, *places):
        self.send("input.performActions", context=self.context, actions=mouse_actions(places))

    def upload(self, path):
        box = {"sharedId": self._result("document.querySelector('input[type=file]')")["sharedId"]}
        self.send("input.setFiles", context=self.context, element=box, files=[str(path)])


class WebKit:
    """Spoken to in classic WebDriver."""

    def __init__(self, address):
        self.address = f"{address}/session"
        self.address += "/" + self.send("", capabilities={})["sessionId"]
        self.send("/window/rect", width=1280, height=800)

    def send(self, path, **body):
        request = urllib.request.Request(self.address + path, json.dumps(body).encode())
        with direct.open(request, timeout=120) as answer:
            return json.load(answer)["value"]

    def open(self, url):
        self.send("/url", url=url)

    def evaluate(self, expression):
        return self.send("/execute/sync", script=f"return {expression}", args=[])

    def drag(self, *places):
        self.send("/actions", actions=mouse_actions(places))

    def upload(self, path):
        (box,) = self.send("/element", using="css selector", value="input[type=file]").values()
        self.send(f"/element/{box}/value", text=str(path))


def until(check, what):
    deadline = time.monotonic() + 90
    while not (found := check()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return found


@contextmanager
def firefox(folder):
    # With this, Firefox refuses to connect to anything but the local machine.
    offline = {"HOME": str(folder), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1", "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    (folder / "user.js").write_text(
        'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'
        'user_pref("services.settings.server", "data:,");\n'
    )
    command = program("firefox-esr"), "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port=0"
    with running(*command, env=os.environ | offline):
        notice = folder / "WebDriverBiDiServer.json"
        port = json.loads(until(lambda: notice.exists() and notice.read_text(), "Firefox"))["ws_port"]
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
            yield Firefox(socket)


@contextmanager
def webkit(folder):
    driver, port = program("WebKitWebDriver"), free_port()
    with running(program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x900x24", stdout=subprocess.PIPE) as screen:
        display = {"DISPLAY": f":{int(screen.stdout.readline())}", "HOME": str(folder), "no_proxy": "127.0.0.1"}
        with running(driver, f"--port={port}", env=os.environ | display) as process:
            wait_for(f"http://127.0.0.1:{port}/status", process)
            yield WebKit(f"http://127.0.0.1:{port}")
