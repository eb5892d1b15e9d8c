"""The budget: evict, then queue, then refuse. The process's size is played by a number that the tests set."""

import time
from contextlib import contextmanager
from threading import Event, Thread, Timer
from types import SimpleNamespace

import pytest

from linreg_ui.lab import jobs, memory
from linreg_ui.lab.cache import CACHE
from linreg_ui.lab.jobs import FULL, working
from linreg_ui.lab.memory import MEMORY, NoRoomError
from tests.page.opening import give, visit_of

MB = 1_000_000
TABLE = "x,y\n" + "".join(f"{row},{row * row % 97}\n" for row in range(20_000))


@pytest.fixture
def process(monkeypatch):
    size = SimpleNamespace(fixed=200 * MB, results=0)

    def evict(_):
        dropped, size.results = size.results, 0
        return dropped

    monkeypatch.setattr(memory, "resident", lambda: size.fixed + size.results)
    monkeypatch.setattr(MEMORY, "limit", 690 * MB)
    monkeypatch.setattr(MEMORY, "evict", evict)
    monkeypatch.setattr(MEMORY, "_failed", -1.0)
    return size


def test_the_limit_is_the_setting_else_the_container_else_part_of_the_machine(monkeypatch, tmp_path):
    monkeypatch.delenv(memory.SETTING, raising=False)
    monkeypatch.setattr(memory, "CONTAINER_LIMITS", (tmp_path / "missing", limit := tmp_path / "memory.max"))
    limit.write_text("max\n")
    unlimited = memory.allowance()
    limit.write_text(f"{2**63 - 4096}\n")
    assert memory.allowance() == unlimited
    limit.write_text("400000000\n")
    assert memory.allowance() == 400 * MB != unlimited
    monkeypatch.setenv(memory.SETTING, "690")
    assert memory.allowance() == 690 * MB
    monkeypatch.setenv(memory.SETTING, "2 GB")
    with pytest.raises(RuntimeError, match="whole number of megabytes"):
        memory.allowance()


def test_results_are_evicted_only_when_room_is_needed(process):
    process.results = 300 * MB
    with working("", 0, 100 * MB):
        assert process.results
    with working("", 0, 200 * MB):
        assert not process.results


def test_a_job_waits_in_plain_view_for_room(process):
    shown = []

    @contextmanager
    def show(label):
        shown.append((label, process.fixed))
        Timer(0.3, setattr, (process, "fixed", 200 * MB)).start()
        yield

    process.fixed, before = 600 * MB, jobs.progress.set(show)
    with working("Reading…", 0, 200 * MB):
        assert process.fixed == 200 * MB
    jobs.progress.reset(before)
    assert shown == [("Reading…", 600 * MB)]


def test_a_job_that_could_never_fit_is_told_how_much_it_needs(process):
    with pytest.raises(NoRoomError, match="needs about 600 MB"), working("", 0, 600 * MB):
        pass


def test_a_short_job_does_not_wait_for_a_long_one(process):
    began, finish = Event(), Event()

    def long_job():
        with working("", 1e10):
            began.set()
            finish.wait(20)

    (thread := Thread(target=long_job)).start()
    began.wait()
    with working("", 3e7, 10 * MB):
        overtook = thread.is_alive()
    finish.set()
    thread.join()
    assert overtook


def test_a_run_that_has_begun_goes_before_later_ones(process):
    order, begun, go_on = [], Event(), Event()

    def job(name):
        with working("", 3e7):
            order.append(name)

    def early_run():
        job("early read")
        begun.set()
        go_on.wait()
        job("early fit")

    def queued(count):
        while len(jobs._SHORT._jobs) < count:
            time.sleep(0.01)

    early, late = Thread(target=early_run), Thread(target=job, args=("late read",))
    early.start()
    begun.wait()
    with working("", 3e7):
        late.start()
        queued(2)
        go_on.set()
        queued(3)
    early.join()
    late.join()
    assert order == ["early read", "early fit", "late read"]


def test_a_refusal_loses_neither_the_file_nor_the_picture(process, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0)
    visit = visit_of("seed=5")
    process.fixed = 689 * MB
    screen = give(visit, TABLE)
    assert (screen.trouble, screen.shown.settings.seed) == (FULL, 5)

    process.fixed = 200 * MB
    CACHE.forget_refusals()
    visit.rest()
    assert (visit.screen.trouble, visit.shown.data.dataset.rows) == (None, 20_000)


def test_a_compressed_file_is_read_again_unchanged_after_eviction():
    visit = visit_of(file=TABLE)
    upload, before = visit.shown.upload, visit.shown.data.design.y
    assert len(upload.compress()) == len(upload.compress()) < upload.size / 2
    CACHE.forget(upload)
    visit.rest()
    assert upload.data == TABLE.encode()
    assert visit.shown.data.design.y is not before
    assert (visit.shown.data.design.y == before).all()
