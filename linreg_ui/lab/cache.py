"""One store of results for the whole process, in which each is keyed by its function's own arguments.

A file is an argument by identity, and so is every result worked out from it. No other visitor holds
that object, so nothing derived from an upload can reach them.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import wraps
from threading import Lock, RLock, Thread, current_thread, main_thread
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary, ref

import numpy as np

from linreg_ui.lab.memory import MEMORY, NoRoomError

P = ParamSpec("P")
T = TypeVar("T")
Key = tuple[Hashable, ...]

REFUSAL_SECONDS = 30.0


@dataclass(eq=False, slots=True)
class _Entry:
    key: Key
    sources: frozenset[int]
    """The identity of every object that this was worked out from, directly or through other results."""
    user: "ref[Thread]"
    used: float = 0.0
    computing: RLock = field(default_factory=RLock)
    good_until: float = 0.0
    value: Any = None
    failure: tuple[type[ValueError], str] | None = None
    size: int = 0
    parts: set[int] = field(default_factory=set)

    def in_use(self, now: float) -> bool:
        """A server gives each run of the page a thread. Dropping what a run holds would free nothing."""
        thread = self.user()
        return now - self.used < (60 if thread and thread.is_alive() and thread is not main_thread() else 0.2)


class Cache:
    def __init__(self, budget: float) -> None:
        self.budget, self.size = budget, 0
        self._entries: dict[Key, _Entry] = {}
        self._derived: defaultdict[int, set[_Entry]] = defaultdict(set)
        self._sources: WeakKeyDictionary[object, frozenset[int]] = WeakKeyDictionary()
        self._weighed: set[int] = set()
        self._lock = Lock()

    def get(self, key: Key, compute: Callable[[], T]) -> T:
        """However many ask at once, one computes. A ValueError is remembered like any other result."""
        user = ref(current_thread())
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                objects = filter(_has_identity, key[1:])
                sources = frozenset(s for part in objects for s in (id(part), *self._sources.get(part, ())))
                entry = self._entries[key] = _Entry(key, sources, user)
                for source in sources:
                    self._derived[source].add(entry)
            entry.user, entry.used = user, time.monotonic()
        with entry.computing:
            if entry.good_until < entry.used:
                try:
                    entry.value, entry.failure, entry.good_until = compute(), None, math.inf
                except ValueError as error:
                    lasts = REFUSAL_SECONDS if isinstance(error, NoRoomError) else math.inf
                    entry.failure, entry.good_until = (type(error), str(error)), time.monotonic() + lasts
                self._admit(entry)
            if entry.failure:
                raise entry.failure[0](entry.failure[1])
            return cast(T, entry.value)

    def _admit(self, entry: _Entry) -> None:
        parts: dict[int, object] = {}
        size = 2000 + _weigh(entry.value, self._weighed, parts)
        with self._lock:
            for part in filter(_has_identity, parts.values()):
                self._sources[part] = entry.sources
            if self._entries.get(entry.key) is entry:
                self.size += size - entry.size
                entry.size, entry.used = size, time.monotonic()
                entry.parts = {at for at, part in parts.items() if isinstance(part, np.ndarray) or _has_identity(part)}
                self._weighed |= entry.parts
        if self.size > self.budget:
            self.evict(self.size - 0.9 * self.budget)

    def _drop(self, entries: Iterable[_Entry]) -> None:
        for entry in list(entries):
            if self._entries.get(entry.key) is not entry:
                continue
            del self._entries[entry.key]
            self.size -= entry.size
            self._weighed -= entry.parts
            for source in entry.sources:
                self._derived[source].discard(entry)
                if not self._derived[source]:
                    del self._derived[source]
            self._drop(self._derived.get(id(entry.value), ()))

    def evict(self, wanted: float) -> int:
        """Drop about `wanted` bytes. Large, idle results go first, so one big file cannot push out a whole class."""
        with self._lock:
            now, before = time.monotonic(), self.size
            for entry in sorted(self._entries.values(), key=lambda entry: entry.size * (entry.used - now)):
                if before - self.size >= wanted:
                    break
                if entry.size and not entry.in_use(now):
                    self._drop([entry])
            return before - self.size

    def expire(self, idle_seconds: float) -> None:
        with self._lock:
            now = time.monotonic()
            self._drop(entry for entry in self._entries.values() if now - entry.used > idle_seconds)

    def forget(self, argument: object) -> None:
        """Drop every result that was worked out from this object."""
        with self._lock:
            self._drop(self._derived.get(id(argument), ()))

    def forget_refusals(self) -> None:
        """Whatever was refused for lack of memory is tried afresh."""
        with self._lock:
            self._drop(entry for entry in self._entries.values() if 0 < entry.good_until < math.inf)


def _has_identity(value: object) -> bool:
    return type(value).__hash__ is object.__hash__ and hasattr(value, "__weakref__")


def _weigh(value: object, elsewhere: set[int], seen: dict[int, object]) -> int:
    """About how many bytes `value` holds, apart from what other cached results have counted."""
    if isinstance(value, str | bytes):
        return 50 + len(value)
    if isinstance(value, float | int | None) or id(value) in seen or id(value) in elsewhere:
        return 24
    seen[id(value)] = value
    if isinstance(value, np.ndarray):
        return 120 + (_weigh(value.base, elsewhere, seen) if isinstance(value.base, np.ndarray) else value.nbytes)
    parts = value if isinstance(value, list | tuple) else ()
    with suppress(TypeError):
        parts = parts or list((value if isinstance(value, dict) else vars(value)).values())
    return 200 + sum(_weigh(part, elsewhere, seen) for part in parts)


CACHE = Cache(300_000_000)
MEMORY.evict = CACHE.evict


def cached(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def lookup(*args: P.args, **kwargs: P.kwargs) -> T:
        return CACHE.get((function, *args, *kwargs, *kwargs.values()), lambda: function(*args, **kwargs))

    return lookup
