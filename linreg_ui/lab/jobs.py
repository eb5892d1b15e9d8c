"""Admit work by its size: at once, or after a wait in plain view, or not at all."""

import time
from bisect import insort
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from itertools import count
from threading import Event, Lock
from typing import Any

from linreg_ui.lab.memory import IDLE_BYTES, MEMORY, NoRoomError

TINY_WORK, TINY_BYTES = 20_000_000, 500_000
SHORT_WORK, SHORT_BYTES = 100_000_000, 30_000_000
PATIENCE_SECONDS = 5.0
FULL = "The server's memory is full at the moment. Nothing is lost, so try again in a minute."


class _Queue:
    """Its jobs run one at a time, so each can tell from the memory in use whether it will fit."""

    def __init__(self, spare: int) -> None:
        self.spare = spare  # the bytes that its jobs leave free for smaller ones, which do not wait for them
        self.moved = 0.0
        self._lock = Lock()
        self._jobs: list[tuple[int, Event]] = []  # the one that is running, then those that wait

    @contextmanager
    def turn(self, ticket: int) -> Iterator[None]:
        job = (ticket, Event())
        with self._lock:
            insort(self._jobs, job, lo=min(1, len(self._jobs)), key=lambda job: job[0])
            self._jobs[0][1].set()
        try:
            job[1].wait()
            yield
        finally:
            with self._lock:
                self._jobs.remove(job)
                if self._jobs:
                    self._jobs[0][1].set()


_SHORT, _LONG = _Queue(35_000_000), _Queue(60_000_000)
# A run keeps one ticket for all its jobs. It then finishes, and frees its memory, before later runs begin theirs.
_tickets = count(1)
_ticket: ContextVar[int] = ContextVar("ticket", default=0)
_has_turn: ContextVar[bool] = ContextVar("has_turn", default=False)
progress: ContextVar[Callable[[str], AbstractContextManager[Any]]] = ContextVar("progress", default=nullcontext)


@contextmanager
def working(label: str, work: float, memory: float = 0) -> Iterator[None]:
    """Around `work` arithmetic operations or so, which need up to `memory` bytes. May raise NoRoomError.

    Call nothing cached inside, or two jobs could wait for each other.
    """
    if _has_turn.get() or (work < TINY_WORK and memory < TINY_BYTES):
        yield
        return
    queue = _SHORT if work < SHORT_WORK and memory < SHORT_BYTES else _LONG
    if memory > (most := MEMORY.limit - IDLE_BYTES - queue.spare):
        raise NoRoomError(
            f"This needs about {memory / 1e6:,.0f} MB of memory, and this server can spare {most / 1e6:,.0f} MB. "
            "Use fewer rows or columns, or run the playground on your own computer."
        )
    began = time.monotonic()
    _ticket.set(_ticket.get() or next(_tickets))
    with progress.get()(label):
        while True:
            with queue.turn(_ticket.get()):
                if memory < TINY_BYTES or MEMORY.make_room(memory + queue.spare):
                    _has_turn.set(True)
                    try:
                        yield
                    finally:
                        _has_turn.set(False)
                        queue.moved = time.monotonic()
                    return
            # Others go first meanwhile, because their memory is freed only when they finish.
            now = time.monotonic()
            if now - max(began, queue.moved) > PATIENCE_SECONDS or now - began > 12 * PATIENCE_SECONDS:
                raise NoRoomError(FULL)
            time.sleep(0.25)
