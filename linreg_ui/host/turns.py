"""Let the visitors' runs take turns. Python runs one thread at a time, and a crowd of them only slows each down."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock

from streamlit.runtime.scriptrunner import RerunData, ScriptRunner

TURN_SECONDS = 0.03
_run_script = ScriptRunner._run_script


class Line:
    """A run that outlasts its turn goes on beside the next ones, so nobody ever waits long for one visitor."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._front = seconds, Lock()
        self._ended, self._until = Event(), 0.0

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._front:
            self._ended.wait(self._until - time.monotonic())
            self._ended = ended = Event()
            self._until = time.monotonic() + self._seconds
        try:
            yield
        finally:
            ended.set()


def take_turns() -> None:
    line = Line(TURN_SECONDS)

    def run_in_turn(self: ScriptRunner, rerun_data: RerunData) -> None:
        with line.turn():
            _run_script(self, rerun_data)

    ScriptRunner._run_script = run_in_turn  # type: ignore[method-assign]
