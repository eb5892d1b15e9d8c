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
from numpy.testing import assert_allclose

from linreg_core.data.design import Edit
from linreg_ui.lab.results import closed_form_parameters, descent_parameters
from linreg_ui.state import links, scenario
from linreg_ui.state.settings import SOURCES, RunSpec, Settings
from linreg_ui.state.upload import Upload
from tests.page.opening import visit_of

SAMPLES = Path(__file__).parents[1] / "samples"
STORED = json.loads((SAMPLES / "links-v1.json").read_text(encoding="utf-8"))
LINKS = STORED["links"] | json.loads((SAMPLES / "links-v2.json").read_text(encoding="utf-8"))["links"]
ADVICE = "Stored links would change. That takes a new format version and a migration, not a new sample."


def fingerprint(experiment):
    pins = [trace.path[-1] for trace in experiment.pinned]
    return np.concatenate([closed_form_parameters(experiment), descent_parameters(experiment), *pins]).tolist()


def spelled_defaults(version):
    own = {data: json.loads(json.dumps(vars(links.settings_from({"data": data}, version)))) for data in SOURCES}
    return {"": own["line"]} | {data: {k: v for k, v in own[data].items() if v != own["line"][k]} for data in SOURCES}


@pytest.mark.parametrize("query", LINKS, ids=range(len(LINKS)))
def test_stored_links_give_what_they_always_gave(query):
    visit = visit_of(query if query.startswith("v=") else f"v=1&{query}")
    assert (visit.screen.notices, visit.screen.trouble) == ((), None)
    assert_allclose(fingerprint(visit.shown), LINKS[query], rtol=1e-8, err_msg=ADVICE)
    again = visit_of(links.sealed(visit.query()))
    assert (again.shown.settings, fingerprint(again.shown)) == (visit.shown.settings, fingerprint(visit.shown))


@pytest.mark.parametrize("version", "12")
def test_the_formats_defaults_and_choices_have_not_moved(version):
    now, stored = (
        spelled_defaults(version),
        json.loads((SAMPLES / f"links-v{version}.json").read_text(encoding="utf-8")),
    )
    if version == "1":  # its Results tab stood under the plots that are now the Fit tab
        stored["defaults"][""]["tab"] = "fit"
    for data, values in stored["defaults"].items():
        assert {key: now[data][key] for key in (now[data] if data else values)} == values, ADVICE
    for key, options in stored["choices"].items():
        assert not any(links.from_query({"v": [version], key: [option]}).notices for option in options), ADVICE


def test_only_a_link_of_format_1_holds_rows_out_unasked():
    fitted = [visit_of(query).shown.data.design.train for query in ("v=1", "v=1&rows=29", "v=1&data=iris", "", "v=2")]
    assert fitted == [80, 29, 120, 100, 100]
    assert visit_of("v=1&tab=surface").shown.settings.bowl


def test_format_1_keeps_plain_powers_except_where_they_gave_a_wrong_fit():
    names = [
        visit_of(f"{query}&centre=2010&spread=6&steps=5").shown.data.design.names[1]
        for query in ("v=1&degree=2", "v=1&degree=6", "degree=2")
    ]
    assert names == ["x²", "(x − 2011)²", "(x − 2011)²"]


def test_the_stored_scenario_opens_whole():
    visit = visit_of(file=(SAMPLES / "scenario-v1.linreg").read_bytes(), name="scenario.linreg")
    assert (visit.screen.notices, visit.screen.trouble, visit.shown.settings.file) == ((), None, "study.csv")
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
        mine=st.none() | names,
        x=st.lists(names, max_size=4).map(tuple),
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
    assert visit_of(urlencode(visit_of().query(), True), centre=9.0).shown.trace.status == "converged"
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
        "v=3",
        "packed=AAAA",
    ],
)
def test_a_bad_value_falls_back_with_a_notice_and_spares_the_rest(bad):
    visit = visit_of(f"noise=2&{bad}")
    assert len(visit.screen.notices) == 1
    assert visit.shown.settings == visit_of("noise=2").shown.settings


def test_every_cut_of_a_shared_link_is_noticed():
    upload = Upload("a.csv", b"x,y\n1,2\n2,5\n3,7\n")
    query = links.share_link("", replace(visit_of(file=upload.data).requested, lr=0.0123), upload)[1:]
    for length in range(len("v=1&c"), len(query)):
        if query[length - 1 :] != query[len("v=1") :]:
            assert links.from_query(links.parse(query[:length])).notices, query[:length]


def test_links_have_a_size_limit_both_ways():
    noise = Upload("a.csv", np.random.default_rng(0).bytes(5000))
    assert links.share_link("http://a/", Settings(), noise) is None
    assert "too long" in visit_of("file=" + "a" * 40_000).screen.notices[0]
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
        assert cause in visit.screen.notices[0]
        assert visit.shown.settings.noise == 2
