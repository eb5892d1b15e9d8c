import gc
import json
import weakref

import numpy as np
import pytest
from linreg_ui.derivation import Derivation
from linreg_ui.verdict import verdict
from numpy.testing import assert_allclose

from linreg_ui.lab.results import closed_form_parameters, descent_parameters, scores
from linreg_ui.lab.trace import shown_steps
from linreg_ui.player.pacing import timetable
from linreg_ui.player.payload import lasting_parts, moment
from tests.page.opening import experiment_of, visit_of
from tests.references import SHARED_DATA, one_feature, textbook_descent, three_features, with_ones

TABLES = SHARED_DATA / "tables"


@pytest.mark.parametrize(("name", "data"), [("one-feature", one_feature), ("three-features", three_features)])
def test_the_stored_worked_examples_are_the_textbook_ones(name, data):
    experiment, (X, y) = experiment_of(f"data={name}"), data()
    assert_allclose(descent_parameters(experiment), np.linalg.lstsq(with_ones(X), y)[0], atol=1e-11)


@pytest.mark.parametrize("number", "1234")
def test_anscombes_sets_share_their_published_fit(number):
    assert_allclose(closed_form_parameters(experiment_of(f"data=anscombe{number}")), [3, 0.5], atol=0.003)


@pytest.mark.parametrize("scaling", ["raw", "centred", "standardised"])
def test_scaling_is_learned_on_training_rows_and_scores_are_plain_means(scaling):
    experiment = experiment_of(f"data=iris&scaling={scaling}&steps=25")
    design = experiment.study.design
    X, y, train = design.X, design.y, design.train
    shift = 0 if scaling == "raw" else X[:train].mean(axis=0)
    Z = (X - shift) / (X[:train].std(axis=0) if scaling == "standardised" else 1)
    theta = textbook_descent(Z[:train], y[:train], experiment.settings.lr, 25)[-1]
    misses, found = with_ones(Z) @ theta - y, scores(experiment.terrain, experiment.trace.path[-1])
    assert_allclose(with_ones(X) @ descent_parameters(experiment), with_ones(Z) @ theta)
    assert_allclose(
        [found["training"].mse, found["test"].mse], [np.mean(misses[:train] ** 2), np.mean(misses[train:] ** 2)]
    )
    assert found["test"].r_squared == pytest.approx(1 - np.mean(misses[train:] ** 2) / y[train:].var())


def test_the_truth_is_shown_only_where_the_model_can_hold_it():
    curved = experiment_of("noise=0&curve=1.5&centre=2&spread=3&degree=3")
    truth = curved.study.truth
    assert_allclose(closed_form_parameters(curved), [truth.intercept, *truth.coef], atol=1e-10)
    assert all(experiment_of(query).study.truth is None for query in ("curve=1", "origin=1", "data=many&x=x1"))


@pytest.mark.skipif(not TABLES.is_dir(), reason="the public tables are not beside the checkout")
def test_every_public_file_converges_with_no_further_click():
    entries = json.loads((TABLES / "expected.json").read_text(encoding="utf-8"))
    for entry in entries if isinstance(entries, list) else entries["files"]:
        visit = visit_of(file=(TABLES / entry["file"]).read_bytes(), name=entry["file"])
        assert (visit.trouble, visit.shown.trace.status) == (None, "converged"), entry["file"]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("lr=0.001", "at this rate it needs about"),
        ("lr=0.31&steps=400", "Zig-zags to the closed form"),
        ("lr=0.3205", "zig-zags so much"),
        ("lr=0.4", "above a rate of 0.321"),
        ("lr=0.7&optimizer=momentum", "above a rate of 0.609"),
        ("batch=5", "Hovers in the noise"),
        ("batch=5&lr=2", "Diverges, because"),
        ("batch=10&centre=100", "standardise the features"),
        ("data=tips&ridge=1000000", "lower the ridge"),
        ("centre=1000", "standardise the features"),
        ("data=many&correlation=0.99999&scaling=standardised", "nearly repeat"),
        ("data=many&duplicate=1", "one of many equally good answers"),
    ],
)
def test_the_verdict_says_what_happened(query, words):
    assert words in verdict(experiment_of(query))


def test_the_highlighted_rows_are_the_ones_that_make_the_next_step():
    visit = visit_of("batch=3&steps=700")
    experiment, parts = visit.shown, lasting_parts(visit.shown, visit.bench)
    run, fit = moment(experiment, visit.bench, parts["ladder"])["runs"][0], parts["fit"]
    for row in np.flatnonzero(np.diff(run["steps"]) == 1)[::25]:
        used = np.unpackbits(run["batches"][row], bitorder="little")[: len(fit["y"])].astype(bool)
        A, theta = fit["rows"][used], run["path"][row]
        assert_allclose(run["path"][row + 1], theta - run["lr"] * 2 * A.T @ (A @ theta - fit["y"][used]) / len(A))


def test_racing_by_passes_gives_each_run_the_same_share_of_the_data():
    assert experiment_of(
        "test=0&race=passes&pin=lr_0.01~steps_90~batch_10&pin=lr_0.01~steps_90~batch_50"
    ).ticks_per_step == [10, 1, 5]


def test_a_long_run_keeps_its_opening_its_zig_zag_and_its_eight_seconds():
    steps, (seconds, ticks) = shown_steps(100_000, 200), timetable(100_000)
    assert list(steps[:200]) == list(range(200))
    assert (len(steps) < 700, steps[-1], (np.diff(steps) % 2 == 1).all()) == (True, 100_000, True)
    assert (seconds[-1], ticks[-1]) == (8, 100_000)
    assert np.interp(1, seconds, ticks) < 10


def test_gestures_that_are_sent_again_count_once():
    visit = visit_of()
    gestures = [{"number": 1, "edit": "3"}, {"number": 2, "edit": "4"}, {"number": 3, "undo": True}]
    for sent in (gestures[:2], gestures, gestures):
        visit.hear({"sender": "a", "gestures": sent})
    assert [edit.row for edit in visit.wanted.edits] == [3]


def test_an_edit_that_leaves_nothing_to_fit_can_be_undone():
    visit = visit_of("rows=3&edits=0")
    visit.hear({"sender": "a", "gestures": [{"number": 1, "edit": "1"}]})
    visit.refresh()
    assert "at least two" in visit.trouble
    visit.hear({"sender": "a", "gestures": [{"number": 2, "undo": True}]})
    visit.refresh()
    assert (visit.trouble, len(visit.shown.settings.edits)) == (None, 1)


@pytest.mark.parametrize("ending", ["forget", "drop_file"])
def test_an_upload_is_freed_without_waiting_for_the_collector(ending):
    visit = visit_of(file="x,y\n1,2\n2,5\n3,7\n")
    lasting_parts(visit.shown, visit.bench)
    traces = [weakref.ref(thing) for thing in (visit.upload, visit.shown.study, visit.shown.study.source.table)]
    gc.disable()
    getattr(visit, ending)()
    alive = [trace() for trace in traces]
    gc.enable()
    assert alive == [None] * 3


def test_a_rate_change_reuses_everything_else():
    visit = visit_of()
    before = lasting_parts(visit.shown, visit.bench)
    visit.change(lr=0.2)
    visit.refresh()
    assert all(part is before[name] for name, part in lasting_parts(visit.shown, visit.bench).items())


def test_what_was_entered_outlasts_changes_that_do_not_concern_it():
    assert visit_of("data=tips&edits=3", seed=1).shown.settings.edits
    visit = visit_of("batch=32", rows=20)
    assert (visit.shown.trace.spec.batch, visit.shown.settings.test) == (None, 0)
    visit.change(rows=100)
    visit.refresh()
    assert (visit.shown.trace.spec.batch, visit.shown.settings.test) == (32, 0.2)


def test_the_normal_equation_shows_small_entries_beside_huge_ones():
    products = Derivation(experiment_of("data=gapminder&x=pop&logx=0&scaling=raw&steps=5")).normal_equation()
    assert "& 1363 " in products.formulas[1]


def test_a_look_at_other_data_loses_nothing():
    visit = visit_of("edits=3&lr=0.02", file="a,b\n1,2\n2,5\n3,7\n", y="a", x=("b",))
    for data, kept in [("line", {"lr": 0.02, "edits": visit_of("edits=3").wanted.edits}), ("file", {"y": "a"})]:
        visit.change(data=data)
        visit.refresh()
        assert kept.items() <= vars(visit.shown.settings).items()


def test_a_time_of_day_becomes_elapsed_time():
    experiment = visit_of(file="time,level\n09:00:00,1\n11:00:00,5\n14:00:00,11\n").shown
    assert experiment.study.design.terms[0].note == "time is counted in hours since 9:00:00."
    assert_allclose(closed_form_parameters(experiment), [1, 2])
