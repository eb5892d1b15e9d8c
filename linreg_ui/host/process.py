"""What is set once for the whole server, and the housekeeping that keeps it within its memory."""

import gc
import sys
import time
from contextlib import suppress
from functools import cache
from itertools import count
from threading import Lock, Thread

from threadpoolctl import threadpool_limits

from linreg_ui.host.configuration import remember_configuration
from linreg_ui.host.departures import keep_departed_sessions
from linreg_ui.host.static_files import serve_from_memory
from linreg_ui.host.turns import take_turns
from linreg_ui.host.uploads import admit_uploads_by_size
from linreg_ui.lab.cache import CACHE
from linreg_ui.lab.memory import MEMORY, allowance, keep_one_heap

SPARE_BYTES = 55_000_000
IDLE_SECONDS = 600
_preparing = Lock()


def prepare() -> None:
    with _preparing:
        _prepare()


@cache
def _prepare() -> None:
    MEMORY.limit = allowance()
    CACHE.budget = min(MEMORY.limit / 2, 1e9)
    keep_one_heap()
    threadpool_limits(1)  # visitors' matrices are small, and BLAS threads that wait for work spin on a core
    gc.freeze()  # the libraries stay for good, so the garbage collector need not keep looking through them
    gc.set_threshold(10_000)
    _allow_many_connections()
    keep_departed_sessions()
    admit_uploads_by_size()
    serve_from_memory()
    remember_configuration()
    take_turns()
    Thread(target=_keep_house, daemon=True).start()


def _allow_many_connections() -> None:
    """Streamlit opens four files for each visitor, and the usual limit is 1,024."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = 65_536 if most == resource.RLIM_INFINITY else most
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))


def _keep_house() -> None:
    """Small results need no admission, so room for them is kept free from here."""
    for second in count():
        time.sleep(1)
        MEMORY.make_room(SPARE_BYTES)
        if second % 30 == 0:
            CACHE.expire(IDLE_SECONDS)
