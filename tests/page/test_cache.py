import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Barrier, Event, Thread

import numpy as np
import pytest

from linreg_ui.lab.cache import Cache
from linreg_ui.lab.memory import NoRoomError
from tests.page.opening import visit_of

TABLE = "hours,score\n1,52\n2,61\n4,75\n5,88\n"


@dataclass(eq=False)
class Thing:
    values: object = None


def put(cache, key, value):
    """From a thread that then ends, as a run of the page does."""
    thread = Thread(target=cache.get, args=(key, lambda: value))
    thread.start()
    thread.join()
    return value


def holds(cache, key):
    return cache.get(key, lambda: "absent") != "absent"


def test_a_crowd_that_asks_at_once_computes_once():
    cache, crowd, calls = Cache(1e9), Barrier(20), []

    def compute():
        calls.append(1)
        time.sleep(0.05)
        return Thing()

    def ask(_):
        crowd.wait()
        return cache.get(("f", 1), compute)

    with ThreadPoolExecutor(20) as pool:
        assert len(set(pool.map(ask, range(20)))) == len(calls) == 1


@pytest.mark.parametrize(("kind", "tried_again"), [(ValueError, False), (NoRoomError, True)])
def test_a_failure_is_remembered_but_a_lack_of_room_can_pass(kind, tried_again):
    cache, calls = Cache(1e9), []

    def fail():
        calls.append(1)
        raise kind("no")

    for turn in range(3):
        if turn == 2:
            cache.forget_refusals()
        with pytest.raises(kind, match="no"):
            cache.get(("f",), fail)
    assert len(calls) == 1 + tried_again


def test_an_interrupted_result_is_worked_out_by_the_next_to_ask():
    def interrupted():
        raise KeyboardInterrupt

    cache = Cache(1e9)
    with pytest.raises(KeyboardInterrupt):
        cache.get(("f",), interrupted)
    assert cache.get(("f",), lambda: 7) == 7


def test_an_array_counts_once_however_many_results_share_it():
    cache = Cache(1e9)
    whole = put(cache, ("whole",), Thing(np.zeros(1_000_000)))
    put(cache, ("views", whole), Thing([whole.values[:900_000], whole.values[1:]]))
    assert 8_000_000 < cache.size < 8_100_000


def test_a_large_result_goes_before_small_ones_and_takes_what_came_from_it():
    cache = Cache(10_000_000)
    put(cache, ("small",), Thing(np.zeros(10)))
    large = put(cache, ("large",), Thing(np.zeros(1_000_000)))
    put(cache, ("derived", large), Thing())
    time.sleep(0.3)
    put(cache, ("new",), Thing(np.zeros(1_000_000)))
    assert cache.size < cache.budget
    keys = [("small",), ("large",), ("derived", large), ("new",)]
    assert [holds(cache, key) for key in keys] == [True, False, False, True]


def test_what_a_run_is_using_stays_until_the_run_ends():
    cache, stored, finish = Cache(1e9), Event(), Event()

    def run():
        cache.get(("f",), Thing)
        stored.set()
        finish.wait()

    (thread := Thread(target=run)).start()
    stored.wait()
    time.sleep(0.3)
    during = cache.evict(1e9)
    finish.set()
    thread.join()
    assert during == 0 < cache.evict(1e9)


def test_forgetting_reaches_results_whose_parent_was_evicted_first():
    cache, file = Cache(1e9), Thing()
    table = put(cache, ("read", file), Thing(Thing()))
    cache.expire(0)
    put(cache, ("fit", table), Thing())
    put(cache, ("fit of a part", table.values), Thing())
    put(cache, ("someone else's", Thing()), Thing())
    cache.forget(file)
    assert not holds(cache, ("fit", table))
    assert not holds(cache, ("fit of a part", table.values))
    cache.forget(file)
    assert cache.size > 0


def test_visitors_share_built_in_data_but_nothing_of_a_file():
    assert visit_of("degree=3").shown.trace is visit_of("degree=3").shown.trace
    one, other = visit_of(file=TABLE), visit_of(file=TABLE)
    assert not np.shares_memory(one.shown.data.design.X, other.shown.data.design.X)
    assert one.shown.data.dataset is not other.shown.data.dataset
    assert not set(one.message()["ids"].values()) & {other.message()["ids"][name] for name in ("scene", "fit", "map")}

    mine, theirs = weakref.ref(one.shown.data.dataset), weakref.ref(other.shown.data.dataset)
    other.rest()
    one.forget_files()
    gc.collect()
    assert mine() is None
    assert theirs() is other.shown.data.dataset
