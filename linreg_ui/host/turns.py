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

    def pause(self, seconds: float) -> None:
        """Sleep, unless others are waiting. Whoever comes meanwhile need not wait."""
        if not self._front.locked():
            self._ended.set()
            time.sleep(seconds)


LINE = Line(TURN_SECONDS)


def _run_in_turn(self: ScriptRunner, rerun_data: RerunData) -> None:
    with LINE.turn():
        _run_script(self, rerun_data)


def take_turns() -> None:
    ScriptRunner._run_script = _run_in_turn  # type: ignore[method-assign]
