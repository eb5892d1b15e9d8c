import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from linreg_core.design import Edit
from numpy.testing import assert_allclose

from linreg_ui.lab.results import closed_form_parameters, descent_parameters
from linreg_ui.state import links, scenario
from linreg_ui.state.settings import SOURCES, SPELLINGS, RunSpec, Settings, defaults
from linreg_ui.state.upload import Upload
from tests.page.opening import visit_of

SAMPLES = Path(__file__).parents[1] / "samples"
STORED = json.loads((SAMPLES / "links-v1.json").read_text(encoding="utf-8"))
ADVICE = "Stored links would change. That takes a new format version and a migration, not a new sample."


def fingerprint(experiment):
    pins = [trace.path[-1] for trace in experiment.pinned]
    return np.concatenate([closed_form_parameters(experiment), descent_parameters(experiment), *pins]).tolist()


def spelled_defaults():
    common = json.loads(json.dumps(vars(Settings())))
    own = {data: json.loads(json.dumps(vars(defaults(data)))) for data in SOURCES}
    return {"": common} | {data: {k: v for k, v in own[data].items() if v != common[k]} for data in SOURCES}


@pytest.mark.parametrize("query", STORED["links"], ids=range(len(STORED["links"])))
def test_stored_links_give_what_they_always_gave(query):
    visit = visit_of(query)
    assert (visit.notices, visit.trouble) == ([], None)
    assert_allclose(fingerprint(visit.shown), STORED["links"][query], rtol=1e-8, err_msg=ADVICE)
    written = visit.link_query()
    assert all(written[key] == values for key, values in links.parse(query).items() if key not in ("check", "packed"))


def test_the_formats_defaults_and_choices_have_not_moved():
    now = spelled_defaults()
    for data, stored in STORED["defaults"].items():
        assert {key: now[data][key] for key in (now[data] if data else stored)} == stored, ADVICE
    for key, options in STORED["choices"].items():
        assert set(options) <= set(SPELLINGS[key].options), ADVICE


def test_the_stored_scenario_opens_whole():
    visit = visit_of(file=(SAMPLES / "scenario-v1.linreg").read_bytes(), name="scenario.linreg")
    assert (visit.notices, visit.trouble, visit.shown.settings.file) == ([], None, "study.csv")
    assert_allclose(fingerprint(visit.shown), STORED["scenario"], rtol=1e-8)


numbers = st.floats(-1e100, 1e100)
names = st.text(st.characters(codec="utf-8"), min_size=1, max_size=12)
rates = st.floats(1e-300, 1e300)


@given(
    st.builds(
        Settings,
        lr=rates,
        steps=st.integers(1, 100_000),
        noise=st.floats(0, 1e6),
        y=names,
        x=st.lists(names, min_size=1, max_size=4).map(tuple),
        start=st.lists(numbers, max_size=3).map(tuple),
        hide=st.booleans(),
        edits=st.lists(st.builds(Edit, st.integers(-9, 99), st.none() | st.tuples(numbers, numbers)), max_size=3).map(
            tuple
        ),
        pin=st.lists(
            st.builds(
                RunSpec, rates, st.integers(1, 99), st.just("adam"), st.none() | st.just(3), start=st.tuples(numbers)
            ),
            max_size=3,
        ).map(tuple),
    )
)
def test_settings_survive_a_link_exactly(settings):
    assert links.from_query(links.parse(links.sealed(links.to_query(settings)))) == links.Opened(settings)


def test_an_automatic_rate_is_stored_as_its_value_and_follows_later_changes():
    visit = visit_of("v=1&lr=0.05&steps=70&auto=lr_steps")
    assert (visit.shown.trace.spec.lr, visit.shown.trace.spec.steps) == (0.05, 70)
    assert visit_of(urlencode(visit_of().link_query(), True), centre=9.0).shown.trace.status == "converged"
    assert visit_of("v=1&lr=0.05&steps=70&auto=lr_steps", centre=9.0).shown.settings.lr == 0.05
    assert visit_of("lr=0.05", centre=9.0).shown.trace.status == "diverged"


@pytest.mark.parametrize(
    "bad",
    [
        "lr=fast",
        "lr=nan",
        "lr=0",
        "lr=",
        "steps=100001",
        "rows=99999999",
        "optimizer=sgd",
        "start=1_2_3",
        "start=1_inf",
        "pin=lr_1",
        "edits=1_2",
        "hide=yes",
        "plane=0_7",
        "y=nothing",
        "colour=red",
        "v=2",
        "packed=AAAA",
    ],
)
def test_a_bad_value_falls_back_with_a_notice_and_spares_the_rest(bad):
    visit = visit_of(f"noise=2&{bad}")
    assert len(visit.notices) == 1
    assert visit.shown.settings == visit_of("noise=2").shown.settings


def test_every_cut_of_a_shared_link_is_noticed():
    upload = Upload("a.csv", b"x,y\n1,2\n2,5\n3,7\n")
    query = links.share_link("", replace(visit_of(file=upload.data).wanted, lr=0.0123), upload)[1:]
    for length in range(len("v=1&c"), len(query)):
        if query[length - 1 :] != query[len("v=1") :]:
            assert links.from_query(links.parse(query[:length])).notices, query[:length]


def test_links_have_a_size_limit_both_ways():
    noise = Upload("a.csv", np.random.default_rng(0).bytes(5000))
    assert links.share_link("http://a/", Settings(), noise) is None
    assert "too long" in visit_of("file=" + "a" * 40_000).notices[0]
    bomb = links.to_query(Settings(), Upload("a.csv", bytes(5_000_000)))
    assert "too large" in links.from_query(bomb).notices[0]


def test_a_damaged_scenario_is_named_and_changes_nothing():
    whole, bomb = scenario.save(Settings(noise=3.0), Upload("a", b"1,2\n" * 99)), io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("data", bytes(60_000_000))
    flipped = whole[:50] + bytes([whole[50] ^ 255]) + whole[51:]
    for content, cause in [
        (whole[:-30], "cut off"),
        (flipped, "damaged"),
        (b"", "damaged"),
        (bomb.getvalue(), "too large"),
    ]:
        visit = visit_of("noise=2", file=content, name="a.linreg")
        assert cause in visit.notices[0]
        assert visit.shown.settings.noise == 2
