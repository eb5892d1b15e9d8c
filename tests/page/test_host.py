"""Each reliance on Streamlit's internals, held against a real server where it takes one."""

import asyncio
import gc
import gzip
import re
import sys
import time
import urllib.request
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
import streamlit
from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.script_data import ScriptData
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.runtime.session_manager import SessionInfo
from streamlit.testing.v1 import AppTest

from benchmarks.harness import Server, direct
from benchmarks.load import digits
from benchmarks.reading import clean_csv
from benchmarks.visitor import Visitor, visiting
from linreg_ui.host import configuration
from linreg_ui.host.component import PIECE_BYTES
from linreg_ui.host.departures import Departures
from linreg_ui.host.session import Session
from linreg_ui.host.turns import Line
from linreg_ui.lab.cache import CACHE
from linreg_ui.lab.memory import SETTING
from linreg_ui.state.settings import COMPARISONS, TABS
from tests.page.opening import visit_of
from tests.references import ROOT

TABLE = b"hours,score\n1,52\n2,61\n4,75\n5,88\n"
HOST, FRONT_END = ROOT / "linreg_ui" / "host", Path(streamlit.__file__).parent / "static"
INTERNALS = re.compile(r"streamlit\.(runtime|proto|elements|web\.server)|starlette|data-testid=\"?st|\.st-key-")


@pytest.fixture(scope="module")
def server():
    with Server(environment={SETTING: "400"}) as running:
        asyncio.run(Visitor(running.url, "").arrive())
        yield running
        assert "Traceback" not in running.log, running.log


def test_only_the_host_folder_touches_streamlit_internals():
    paths = [ROOT / "streamlit_app.py", *(ROOT / "linreg_ui").rglob("*")]
    code = [path for path in paths if path.suffix in (".py", ".js", ".css") and HOST not in path.parents]
    assert [path.name for path in code if INTERNALS.search(path.read_text(encoding="utf-8"))] == []


def test_streamlit_still_has_every_name_that_the_styles_and_scripts_use():
    ours = "".join(path.read_text(encoding="utf-8") for path in [*HOST.glob("*.css"), *HOST.glob("web/*.js")])
    names = set(re.findall(r"(?:testid=\"?|find\(\")(st[A-Z]\w+)", ours))
    theirs = "".join(path.read_text(encoding="utf-8") for path in FRONT_END.rglob("*.js"))
    assert len(names) > 15
    assert names - set(re.findall(r"\bst[A-Z]\w+", theirs)) == set()
    assert "st-key-" in theirs


def test_the_remembered_theme_is_the_one_that_streamlit_works_out():
    ours, theirs = CustomThemeConfig(), CustomThemeConfig()
    for fill, message in ((configuration._copy_in, ours), (configuration._fill_in, theirs)):
        fill(message)
        fill(message.dark, "theme.dark")
        fill(message.sidebar, "theme.sidebar")
    assert ours == theirs
    assert "_populate_theme_msg" in AppSession._create_new_session_message.__code__.co_names


def test_streamlits_scripts_come_whole_compressed_and_fit_for_caching(server):
    script = max(FRONT_END.rglob("index.*.js"), key=lambda path: path.stat().st_size)
    url = server.url + script.relative_to(FRONT_END).as_posix()
    for _ in range(2):
        with direct.open(urllib.request.Request(url, headers={"Accept-Encoding": "gzip"})) as answer:
            assert gzip.decompress(answer.read()) == script.read_bytes()
            assert "javascript" in answer.headers["Content-Type"]
            assert "immutable" in answer.headers["Cache-Control"]
    assert direct.open(url).read() == script.read_bytes()


def test_more_than_128_can_lose_their_connection_and_lose_nothing(server):
    async def scene():
        first, *others = [Visitor(server.url, "") for _ in range(140)]
        await first.arrive()
        await first.upload(TABLE)
        await first.socket.close()
        for other in others:
            await other.connect()
            await other.socket.close()
        await first.arrive()
        await first.socket.close()
        return first

    assert asyncio.run(scene()).shows_file


def test_a_file_leaves_the_server_when_its_visitor_has_stayed_away():
    async def scene():
        session = AppSession(ScriptData("app.py"), MemoryUploadedFileManager(""), ScriptCache(), None, {})
        session.session_state["session"] = Session(visit_of(file=TABLE), component=None)
        shown = session.session_state["session"].visit.shown
        private = [weakref.ref(part) for part in (shown.upload, shown.data.dataset, shown.trace)]
        store = Departures(0.01)
        store.save(SessionInfo(None, session))
        assert store.get(session.id)
        await asyncio.sleep(0.1)
        assert store.list() == []
        return private

    private = asyncio.run(scene())
    gc.collect()
    assert [part() for part in private] == [None] * 3


def test_streamlit_keeps_no_copy_of_an_upload_and_a_large_download_arrives_whole(server):
    async def scene():
        async with visiting(server.url) as (visitor, _):
            await visitor.upload(clean_csv(80_000))
            assert visitor.shows_file
            await visitor.download("Data")
            assert visitor.downloaded > PIECE_BYTES
            return direct.open(f"{server.url}_stcore/metrics?families=cache_memory_bytes").read().decode()

    metrics = asyncio.run(scene())
    assert "cache_memory_bytes" in metrics
    assert "UploadedFileManager" not in metrics


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports the peak")
def test_a_file_too_large_for_the_memory_is_refused_in_words_and_the_visit_goes_on(server):
    async def scene():
        async with visiting(server.url) as (visitor, _):
            await visitor.upload(TABLE)
            await visitor.upload(digits(120_000, 101))
            assert "“table.csv” was not taken. This needs about" in visitor.text
            await visitor.set_rate(0.125)
            assert visitor.shows_file

    asyncio.run(scene())
    assert server.peak_megabytes < 400


@pytest.mark.parametrize(
    "view", [{"tab": tab} for tab in TABS] + [{"tab": "compare", "compare": c} for c in COMPARISONS]
)
def test_a_visitor_holds_no_results_between_runs(view):
    app = AppTest.from_file(ROOT / "streamlit_app.py", default_timeout=60)
    for fold in ("model", "descent", "predict", "check", "reading"):
        app.session_state[f"fold-{fold}"] = True
    visit = app.run().session_state["session"].visit
    visit.take_file("table.csv", clean_csv(60, 2))
    visit.change(**view)
    dataset = weakref.ref(visit.shown.data.dataset)
    assert not app.run().exception
    time.sleep(0.01)
    CACHE.expire(0)
    gc.collect()
    assert dataset() is None


def test_runs_take_turns_and_a_failed_one_hands_its_turn_on():
    line, inside, most = Line(60), [], []

    def run(number):
        with suppress(ZeroDivisionError), line.turn():
            inside.append(number)
            time.sleep(0.002)
            most.append(len(inside))
            inside.remove(number)
            return 1 / (number % 2)

    with ThreadPoolExecutor(8) as crowd:
        list(crowd.map(run, range(24)))
    assert most == [1] * 24


def test_a_run_that_never_ends_does_not_hold_up_the_next():
    line, order = Line(0.01), []
    with line.turn():
        with line.turn():
            order.append("second")
        order.append("first")
    assert order == ["second", "first"]


def test_a_run_that_pauses_gives_up_its_turn():
    line = Line(60)
    with line.turn(), ThreadPoolExecutor(1) as other:
        line.pause(0)
        assert other.submit(line.turn()(lambda: "ran")).result(timeout=30) == "ran"
