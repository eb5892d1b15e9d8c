import gc
import json
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_ui.lab.results import closed_form_parameters, descent_parameters, descent_scores
from linreg_ui.lab.trace import shown_steps
from linreg_ui.player.pacing import timetable
from linreg_ui.player.payload import lasting_parts
from linreg_ui.state import events
from tests.page.opening import change, experiment_of, gesture, visit_of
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
    experiment = experiment_of(f"data=iris&scaling={scaling}&steps=25&test=0.2")
    design = experiment.data.design
    X, y, train = design.X, design.y, design.train
    shift = 0 if scaling == "raw" else X[:train].mean(axis=0)
    Z = (X - shift) / (X[:train].std(axis=0) if scaling == "standardised" else 1)
    theta = textbook_descent(Z[:train], y[:train], experiment.settings.lr, 25)[-1]
    misses, found = with_ones(Z) @ theta - y, descent_scores(experiment)
    assert_allclose(with_ones(X) @ descent_parameters(experiment), with_ones(Z) @ theta)
    assert_allclose(
        [found["training"].mse, found["test"].mse], [np.mean(misses[:train] ** 2), np.mean(misses[train:] ** 2)]
    )
    assert found["test"].r_squared == pytest.approx(1 - np.mean(misses[train:] ** 2) / y[train:].var())


@pytest.mark.parametrize("centre", [2, 50.3])
def test_the_truth_is_shown_only_where_the_model_can_hold_it(centre):
    curved = experiment_of(f"noise=0&curve=1.5&centre={centre}&spread=3&degree=3&steps=5")
    truth = curved.data.truth
    assert_allclose(closed_form_parameters(curved), [truth.intercept, *truth.coef], atol=1e-10)
    assert all(experiment_of(query).data.truth is None for query in ("curve=1", "origin=1", "data=many&x=x1"))


@pytest.mark.skipif(not TABLES.is_dir(), reason="the public tables are not beside the checkout")
def test_every_public_file_converges_with_no_further_click():
    entries = json.loads((TABLES / "expected.json").read_text(encoding="utf-8"))
    for entry in entries if isinstance(entries, list) else entries["files"]:
        visit = visit_of(file=(TABLES / entry["file"]).read_bytes(), name=entry["file"])
        assert (visit.screen.trouble, visit.shown.trace.status) == (None, "converged"), entry["file"]


def test_the_highlighted_rows_are_the_ones_that_make_the_next_step():
    visit = visit_of("batch=3&steps=700")
    run, fit = visit.message()["moment"]["runs"][0], lasting_parts(visit.shown)["fit"]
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
    assert [edit.row for edit in visit.requested.edits] == [3]


def test_an_edit_that_leaves_nothing_to_fit_can_be_undone():
    visit = visit_of("rows=3&edits=0")
    assert "at least two" in gesture(visit, edit="1").trouble
    screen = gesture(visit, undo=True)
    assert (screen.trouble, len(screen.shown.settings.edits)) == (None, 1)


@pytest.mark.parametrize("ending", [events.ForgetFiles(), events.RemoveFile()])
def test_an_upload_is_freed_without_waiting_for_the_collector(ending):
    visit = visit_of(file="x,y\n1,2\n2,5\n3,7\n")
    visit.message()
    things = [weakref.ref(thing) for thing in (visit.shown.upload, visit.shown.data, visit.shown.data.dataset.table)]
    gc.disable()
    visit.dispatch(ending)
    alive = [thing() for thing in things]
    gc.enable()
    assert alive == [None] * 3


def test_a_rate_change_sends_none_of_the_large_parts_again():
    visit = visit_of()
    assert "previews" in visit.message()["fresh"]
    change(visit, lr=0.2)
    assert set(visit.message()["fresh"]) <= {"loss"}


def test_what_was_entered_outlasts_changes_that_do_not_concern_it():
    assert visit_of("data=tips&edits=3", seed=1).shown.settings.edits
    visit = visit_of("v=1&batch=32", rows=20)
    assert (visit.shown.trace.spec.batch, visit.shown.settings.test) == (None, 0)
    visit.change(rows=100)
    assert (visit.shown.trace.spec.batch, visit.shown.settings.test) == (32, 0.2)


def test_a_look_at_other_data_loses_nothing():
    visit = visit_of("edits=3&lr=0.02", file="a,b\n1,2\n2,5\n3,7\n", y="a", x=("b",))
    for data, kept in [("line", {"lr": 0.02, "edits": visit_of("edits=3").requested.edits}), ("file", {"y": "a"})]:
        visit.change(data=data)
        assert kept.items() <= vars(visit.shown.settings).items()


def test_a_time_of_day_becomes_elapsed_time():
    experiment = visit_of(file="time,level\n09:00:00,1\n11:00:00,5\n14:00:00,11\n").shown
    assert experiment.data.design.terms[0].note == "time is counted in hours since 9:00:00."
    assert_allclose(closed_form_parameters(experiment), [1, 2])
