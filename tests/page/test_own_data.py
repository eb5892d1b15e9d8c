"""A visitor's table gives the answer that Excel and R give, or a question."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from linreg_ui import Playground
from linreg_ui.state import links, scenario
from linreg_ui.text.names import shortened
from linreg_ui.text.numbers import apart, number, read_number
from linreg_ui.text.story import rows_account
from tests.page.opening import change, gesture, visit_of
from tests.references import SHARED_DATA, random_problem, with_ones

CASES = SHARED_DATA / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8")) if CASES.is_dir() else []
SHOPS = "shop,spend,revenue\nA,509,2416\nB,860,3555\nC,215,1572\nD,859,3666\nE,349,2052\nAll 2024,2792,13261\n"


def table(X, y):
    return "a,b,c,y\n" + "".join(",".join(map(repr, row)) + "\n" for row in np.column_stack([X, y]).tolist())


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_each_kind_of_fault_gives_its_right_result(case):
    found = Playground.open(CASES / case["file"], **case.get("settings", {})).results
    if "feature" in case:
        assert case["feature"] in found.features
        return
    assert (found.rows_fitted, found.status) == (case["rows"], "converged")
    assert found.r_squared == pytest.approx(case["r_squared"], abs=1e-6)
    if "parameters" in case and not case.get("unit_is_a_choice"):
        assert_allclose(list(found.closed_form.values()), case["parameters"], rtol=1e-6, atol=1e-9)


def test_every_row_is_fitted_whatever_the_visitor_did_before(tmp_path):
    X, y = random_problem(0)
    (tmp_path / "table.csv").write_text(table(X, y))
    found, visit = Playground.open(tmp_path / "table.csv").results, visit_of("seed=4&test=0.3", file=table(X, y))
    assert (found.target, found.features, found.rows_fitted, found.questions) == ("y", ("a", "b", "c"), 60, ())
    assert list(found.closed_form) == list(found.descent) == ["intercept", "a", "b", "c"]
    assert_allclose(list(found.closed_form.values()), sm.OLS(y, with_ones(X)).fit().params)
    assert rows_account(visit.shown.data) == "All 60 rows fitted."
    assert rows_account(change(visit, test=0.2).shown.data) == "48 rows fitted, 12 held out."
    (tmp_path / "saved.linreg").write_bytes(scenario.save(visit.shown.settings, visit.shown.upload))
    link = links.share_link("https://example.org/", visit.shown.settings, visit.shown.upload)
    assert Playground.open(tmp_path / "saved.linreg").results == Playground.open(link).results
    assert Playground.open(link).results.rows_fitted == 48


@pytest.mark.parametrize(
    ("source", "settings", "message"),
    [
        ("lr=fast", {}, "lr must be a number"),
        ("", {"lr": -1}, "lr must be a number"),
        ("", {"colour": "red"}, "not a setting"),
        ("", {"y": "nothing"}, "no column “nothing”"),
        ("data=file&file=a.csv&digest=abc", {}, "need the file “a.csv”"),
        ("rows=20000&loss=mae", {}, "up to 10,000 rows"),
    ],
)
def test_the_handle_raises_the_pages_message(source, settings, message):
    with pytest.raises(ValueError, match=message):
        Playground.open(source, **settings)


def test_a_total_leaves_in_plain_view_and_any_row_can_be_put_in_or_left_out():
    visit = visit_of(file=SHOPS)
    (question,) = visit.screen.questions
    assert "“All 2024”" in question.text
    assert rows_account(visit.shown.data) == "5 of 6 rows fitted. 1 row left out as not being data."
    assert change(visit, **question.answers["Leave it out"]).questions == []
    assert change(visit, **question.answers["Put it in"]).shown.data.design.train == 6
    assert sorted(gesture(visit, edit="1").shown.objective.y) == [1572, 2052, 2416, 3666, 13261]
    assert change(visit, logy=True).shown.data.design.train == 5
    assert gesture(visit, restore=1).shown.data.design.train == 6


def test_features_that_restate_the_target_are_asked_about():
    temp, casual, registered = np.random.default_rng(0).integers(5, 900, (3, 20))
    rows = np.column_stack([temp, casual, registered, casual + registered])
    visit = visit_of(file="temp,casual,registered,cnt\n" + "\n".join(",".join(map(str, row)) for row in rows))
    assert visit.shown.data.x == ("temp",)
    assert change(visit, **visit.screen.questions[0].answers["Use them"]).shown.data.x == (
        "temp",
        "casual",
        "registered",
    )
    assert "only restates" in visit.screen.questions[0].text


def test_missing_counts_say_when_they_overlap():
    visit = visit_of(file="a,b,y\n1,2,3\n,,4\n2,,5\n3,1,9\n4,7,2\n5,3,1\n", y="y", x=("a", "b"))
    account = (
        "4 of 6 rows fitted. 2 rows left out for a missing value: b in 2 and a in 1. Some rows lack more than one."
    )
    assert rows_account(visit.shown.data) == account


def test_a_column_may_be_called_what_another_becomes():
    visit = visit_of(file="x,ln(x),y\n1,0,3\n2,0.7,4\n3,1.2,8\n4,1.3,9\n5,1.9,8\n", y="y", x=("x", "ln(x)"), logx=True)
    assert visit.shown.data.parameter_names == ["intercept", "ln(x)", "ln(x)′"]


@given(
    st.lists(
        st.text("ab ", max_size=40).map(lambda text: f"Average score in the {text} final exam of the year"), unique=True
    )
)
def test_short_names_can_still_be_told_apart(names):
    assert len(set(shortened(names, 14))) == len(names)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("450,5", 450.5),
        ("0,001", 0.001),
        ("1e-3", 0.001),
        ("−2", -2),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 000", 1000),
        ("5×10⁻⁶", 5e-6),
    ],
)
def test_typed_numbers_are_read_as_meant(typed, value):
    assert read_number(typed) == value


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("1,000", "could mean 1000 or 1"), ("fast", "not a number"), ("nan", "not a number"), ("0", "above 0")],
)
def test_a_doubtful_rate_is_refused_and_changes_nothing(typed, cause):
    visit = visit_of("lr=0.05")
    assert gesture(visit, rate=typed).shown.settings.lr == 0.05
    assert cause in visit.message()["moment"]["refusal"][1]


def test_numbers_have_one_format_and_an_interval_has_two_ends():
    assert [number(value) for value in (0.0005, 5e-5, 1.0625, 12345.6, -0.0, 9.9996, 1e7)] == [
        "0.0005", "5×10⁻⁵", "1.063", "12,346", "0", "10", "1×10⁷",
    ]  # fmt: skip
    assert apart(999.98, 1000.03, 4) == ("999.98", "1,000")


def test_saying_that_a_code_means_missing_keeps_the_model():
    rng = np.random.default_rng(3)
    X = rng.normal(50, 10, (40, 3)).round(1)
    y = (X @ [1, 2, 3] + rng.normal(size=40)).round(1)
    X[:25, 1] = -999
    visit = visit_of("", table(X, y))
    before = visit.shown.data.x
    (question,) = [question for question in visit.screen.questions if "missing" in question.text]
    data = change(visit, **question.answers["It means missing"]).shown.data
    assert (data.x, len(data.design.rows)) == (before, 15)
