"""Admit work by its size: at once, or after a wait in plain view, or not at all."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import RLock
from typing import Any

from linreg_ui.lab.memory import IDLE_BYTES, MEMORY, NoRoomError

TINY_WORK, TINY_BYTES = 20_000_000, 500_000
SHORT_WORK, SHORT_BYTES = 100_000_000, 30_000_000
PATIENCE_SECONDS = 5.0
FULL = "The server's memory is full at the moment. Nothing is lost, so try again in a minute."


@dataclass
class _Queue:
    """Its jobs run one at a time, so each can tell from the memory in use whether it will fit."""

    spare: int
    """The bytes that its jobs leave free for smaller ones, which do not wait for them."""
    turn: RLock = field(default_factory=RLock)
    moved: float = 0.0


_SHORT, _LONG = _Queue(25_000_000), _Queue(55_000_000)
progress: ContextVar[Callable[[str], AbstractContextManager[Any]]] = ContextVar("progress", default=nullcontext)


@contextmanager
def working(label: str, work: float, memory: float = 0) -> Iterator[None]:
    """Around `work` arithmetic operations or so, which need up to `memory` bytes. May raise NoRoomError.

    Call nothing cached inside, or two jobs could wait for each other.
    """
    if work < TINY_WORK and memory < TINY_BYTES:
        yield
        return
    queue = _SHORT if work < SHORT_WORK and memory < SHORT_BYTES else _LONG
    if memory > (most := MEMORY.limit - IDLE_BYTES - queue.spare):
        raise NoRoomError(
            f"This needs about {memory / 1e6:,.0f} MB of memory, and this server can spare {most / 1e6:,.0f} MB. "
            "Use fewer rows or columns, or run the playground on your own computer."
        )
    began = time.monotonic()
    with progress.get()(label):
        while True:
            with queue.turn:
                if MEMORY.make_room(memory + queue.spare) or memory < TINY_BYTES:
                    try:
                        yield
                    finally:
                        queue.moved = time.monotonic()
                    return
            # Others go first meanwhile, because their memory is freed only when they finish.
            now = time.monotonic()
            if now - max(began, queue.moved) > PATIENCE_SECONDS or now - began > 12 * PATIENCE_SECONDS:
                raise NoRoomError(FULL)
            time.sleep(0.25)
