"""A server on loopback and a Chromium to visit it, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import psutil
from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
STREAMLIT = (sys.executable, "-m", "streamlit", "run")
QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Loopback needs no proxy, whatever the environment says.
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for(url: str, process: "subprocess.Popen[bytes]") -> None:
    for _ in range(600):
        try:
            direct.open(url, timeout=5).close()
            return
        except OSError:
            if process.poll() is not None:
                break
            time.sleep(0.1)
    raise RuntimeError(f"Nothing answers at {url}.")


class Server:
    def __init__(
        self,
        *flags: str,
        command: Sequence[str] = (*STREAMLIT, str(ROOT / "streamlit_app.py")),
        prefix: str = "",
        folder: Path = ROOT,
        environment: dict[str, str] | None = None,
    ) -> None:
        self.port, self.folder, self.environment = free_port(), folder, os.environ | (environment or {})
        self.url = f"http://127.0.0.1:{self.port}{prefix}/"
        self.command = [*command, *flags, f"--server.port={self.port}", "--server.headless=true"]
        self.command += [f"--server.baseUrlPath={prefix}"] if prefix else []
        self._log = tempfile.TemporaryFile("ab+")  # noqa: SIM115 (closed on leaving the `with`)

    def start(self) -> None:
        self.process = subprocess.Popen(
            self.command, cwd=self.folder, env=self.environment, stdout=self._log, stderr=self._log
        )
        wait_for(f"{self.url}_stcore/health", self.process)

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    @property
    def log(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    @property
    def megabytes(self) -> float:
        return psutil.Process(self.process.pid).memory_info().rss / 1e6

    @property
    def peak_megabytes(self) -> float:
        """Linux keeps the exact peak. Elsewhere this is only the present figure."""
        status = Path(f"/proc/{self.process.pid}/status")
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6 if status.exists() else self.megabytes

    @property
    def processor_seconds(self) -> float:
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])

    @contextmanager
    def paused(self) -> Iterator[None]:
        psutil.Process(self.process.pid).suspend()
        try:
            yield
        finally:
            psutil.Process(self.process.pid).resume()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._log.close()


def chromium_on_path() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on PATH, else Playwright's own."""
    with sync_playwright() as playwright:
        flags = [*QUIET_CHROMIUM, "--enable-unsafe-swiftshader"]  # WebGL without a graphics card
        browser = playwright.chromium.launch(executable_path=chromium_on_path(), args=flags)
        try:
            yield browser
        finally:
            browser.close()
