"""The process's one memory budget. It is held against what the system measures, so nothing goes uncounted."""

import ctypes
import math
import mmap
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

SETTING = "LINREG_MEMORY_MB"
CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
IDLE_BYTES = 190_000_000  # Python, Streamlit and pandas, before any visitor
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


class NoRoomError(ValueError):
    """Unlike other refusals, this says nothing about the request, which may succeed later."""


def allowance() -> float:
    """In bytes: the setting, else the container's limit, else half of the machine."""
    if setting := os.environ.get(SETTING):
        if not setting.isdecimal() or int(setting) < 300:
            raise RuntimeError(f"{SETTING} must be a whole number of megabytes, 300 or more, not “{setting}”.")
        return 1e6 * int(setting)
    machine = os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE if hasattr(os, "sysconf") else math.inf
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # a container with no limit says "max", or a huge number
            if (limit := int(path.read_text())) < machine:
                return limit
    return machine / 2


def resident() -> int:
    """The bytes that this process holds now. Only Linux tells, and elsewhere this is 0."""
    try:
        return int(Path("/proc/self/statm").read_bytes().split()[1]) * mmap.PAGESIZE
    except OSError:
        return 0


def keep_one_heap() -> None:
    """By default every thread keeps a heap of its own, and what it frees is of no use to the others."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if _LIBC and hasattr(_LIBC, "mallopt"):
        most_heaps, own_pages_above, trim_above = -8, -3, -1  # from malloc.h
        for option, value in ((most_heaps, 1), (own_pages_above, 2**22), (trim_above, 2**24)):
            _LIBC.mallopt(option, value)


def _return_freed_pages() -> None:
    if _LIBC and hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)


@dataclass
class Budget:
    evict: Callable[[float], int] = lambda _: 0
    """Drops about that many bytes of results that can be worked out again, and says how many it dropped."""
    limit: float = math.inf
    """Only a server sets one. A script or a notebook shares its process with its owner's other work."""
    _failed: float = -math.inf

    def make_room(self, needed: float) -> bool:
        """Whether `needed` more bytes fit, after dropping results if that is what it takes."""
        # Tidying is slow, so it frees more than is needed, and a crowd that is waiting does not repeat it in vain.
        if resident() + needed > self.limit and time.monotonic() - self._failed > 0.2:
            _return_freed_pages()
            while (lacking := resident() + needed - 0.97 * self.limit) > 0 and self.evict(lacking + self.limit / 100):
                _return_freed_pages()
            if resident() + needed > self.limit:
                self._failed = time.monotonic()
        return resident() + needed <= self.limit


MEMORY = Budget()
