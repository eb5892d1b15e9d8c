"""One visitor's results, kept until the settings behind them change."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import RLock
from typing import Any, TypeVar, cast

T = TypeVar("T")
Progress = Callable[[str], AbstractContextManager[Any]]

# One long job at a time in the whole process, so that a core stays free for everyone's quick ones.
_LONG_JOBS = RLock()
LONG_SECONDS = 0.1


class Workbench:
    """A cache with one slot per name. It is never shared, so nothing in it can reach another visitor."""

    def __init__(self, progress: Progress = nullcontext) -> None:
        self._slots: dict[Hashable, tuple[Hashable, Any]] = {}
        self._failures: dict[Hashable, tuple[Hashable, type[ValueError], str]] = {}
        self._progress = progress

    def get(self, name: Hashable, key: Hashable, compute: Callable[[], T]) -> T:
        """A ValueError is remembered too, and leaves the slot's last good value in place."""
        slot, failure = self._slots.get(name), self._failures.get(name)
        if slot and slot[0] == key:
            return cast(T, slot[1])
        if failure and failure[0] == key:
            raise failure[1](failure[2])
        try:
            value = compute()
        except ValueError as error:
            self._failures[name] = (key, type(error), str(error))
            raise
        self._slots[name] = (key, value)
        return value

    def rekey(self, name: Hashable, key: Hashable) -> None:
        self._slots[name] = (key, self._slots[name][1])

    def forget(self, *keep: Hashable) -> None:
        self._slots = {name: slot for name, slot in self._slots.items() if name in keep}
        self._failures = {}

    @contextmanager
    def working(self, label: str, seconds: float) -> Iterator[None]:
        """Around work that is expected to take about `seconds`: if long, it waits its turn in plain view."""
        if seconds < LONG_SECONDS:
            yield
        else:
            with self._progress(label), _LONG_JOBS:
                yield
