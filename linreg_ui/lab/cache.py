"""One store of results for the whole process, in which each is keyed by its function's own arguments.

A file is an argument by identity, and so is every result worked out from it. No other visitor holds
that object, so nothing derived from an upload can reach them.
"""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from threading import Lock, RLock
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
T = TypeVar("T")
Key = tuple[Hashable, ...]

BUDGET_BYTES = 100_000_000
IN_USE_SECONDS = 2.0


@dataclass
class _Entry:
    computing: RLock = field(default_factory=RLock)
    done: bool = False
    value: Any = None
    failure: tuple[type[ValueError], str] | None = None
    size: int = 0
    used: float = 0.0


class Cache:
    def __init__(self, budget: int) -> None:
        self.budget, self.size = budget, 0
        self._entries: OrderedDict[Key, _Entry] = OrderedDict()  # the least recently used first
        self._users: dict[int, set[Key]] = {}  # by an argument's identity, the keys that hold it
        self._values: set[int] = set()
        self._lock = Lock()

    def get(self, key: Key, compute: Callable[[], T]) -> T:
        """However many ask at once, one computes. A ValueError is remembered like any other result."""
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                entry = self._entries[key] = _Entry()
                for argument in _by_identity(key):
                    self._users.setdefault(id(argument), set()).add(key)
            self._entries.move_to_end(key)
            entry.used = time.monotonic()
        with entry.computing:
            if not entry.done:
                try:
                    entry.value = compute()
                except ValueError as error:
                    entry.failure = (type(error), str(error))
                entry.done = True
                self._admit(key, entry)
        if entry.failure:
            raise entry.failure[0](entry.failure[1])
        return cast(T, entry.value)

    def _admit(self, key: Key, entry: _Entry) -> None:
        size = 2000 + _weigh(entry.value, self._values, set())
        with self._lock:
            if self._entries.get(key) is entry:
                entry.size, entry.used = size, time.monotonic()
                self.size += size
                self._values.add(id(entry.value))
            while self.size > self.budget:
                oldest = next(iter(self._entries))
                if time.monotonic() - self._entries[oldest].used < IN_USE_SECONDS:
                    break
                self._drop(oldest)

    def _drop(self, key: Key) -> None:
        if (entry := self._entries.pop(key, None)) is None:
            return
        self.size -= entry.size
        self._values.discard(id(entry.value))
        for argument in _by_identity(key):
            if (users := self._users.get(id(argument))) is not None:
                users.discard(key)
                if not users:
                    del self._users[id(argument)]
        self._drop_users(entry.value)

    def _drop_users(self, argument: object) -> None:
        for key in list(self._users.get(id(argument), ())):
            self._drop(key)

    def forget(self, argument: object) -> None:
        """Drop every result that was worked out from this object."""
        with self._lock:
            self._drop_users(argument)


def _by_identity(key: Key) -> list[object]:
    return [part for part in key[1:] if part is not None and type(part).__hash__ is object.__hash__]


def _weigh(value: object, elsewhere: set[int], seen: set[int]) -> int:
    """About how many bytes `value` holds, apart from other cached results."""
    if isinstance(value, str | bytes):
        return 50 + len(value)
    if isinstance(value, float | int | None) or id(value) in seen or (seen and id(value) in elsewhere):
        return 24
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return 120 + value.nbytes
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else None
    return 200 + sum(_weigh(part, elsewhere, seen) for part in parts or getattr(value, "__dict__", {}).values())


CACHE = Cache(BUDGET_BYTES)


def cached(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def lookup(*args: P.args, **kwargs: P.kwargs) -> T:
        return CACHE.get((function, *args, *kwargs.items()), lambda: function(*args, **kwargs))

    return lookup


# One long job at a time in the whole process, so that a core stays free for everyone's quick ones.
_LONG_JOBS = RLock()
LONG_WORK = 20_000_000
progress: ContextVar[Callable[[str], AbstractContextManager[Any]]] = ContextVar("progress", default=nullcontext)


@contextmanager
def working(label: str, work: float) -> Iterator[None]:
    """Around `work` arithmetic operations or so. If that is a lot, the job waits its turn in plain view.

    Call nothing cached inside, or two jobs could wait for each other.
    """
    if work < LONG_WORK:
        yield
    else:
        with progress.get()(label), _LONG_JOBS:
            yield
