"""Playground(X, y), and its widget's side of the conversation with the player."""

import json
import struct
import sys

import numpy as np
import pandas as pd
import pytest

from linreg_core import check_descent
from linreg_ui import Playground

X, Y = np.array([1.0, 2, 3, 4, 6]), np.array([3.0, 5, 8, 9, 14])


def descend(steps, lr=0.02, sign=-1):
    rows, design = [np.zeros(2)], np.column_stack([np.ones(len(X)), X])
    for _ in range(steps):
        rows.append(rows[-1] + sign * lr * design.T @ (design @ rows[-1] - Y) / len(Y))
    return np.array(rows)


def gesture(playground, **what):
    """Send one gesture as the browser does, and return the answer."""
    widget = playground._player()
    number = (heard(widget)["receipt"] or [0, 0])[1] + 1
    widget._handle_custom_msg({"sender": "view", "gestures": [{"number": number, **what}]}, [])
    return heard(widget)


def heard(widget):
    return json.loads(widget.message[8 : 8 + struct.unpack_from("<Q", widget.message)[0]])


TEMPTING = {
    "a last row that is the total": [[509, 2416], [860, 3555], [215, 1572], [1584, 7543]],
    "missing markers": [[1, 3], [2, -999], [3, 5], [4, 6]],
    "three decimals": [[1.234, 2.345], [3.456, 1.111], [5.678, 9.999]],
    "wider than tall": np.random.default_rng(0).normal(size=(2, 40)),
    "dates in eight digits": [[20240131, 1], [20240201, 3], [20240305, 4]],
    "every digit": [[1e-300, 0.1 + 0.2], [-1e22, 1 / 3], [2.0**53 + 2, np.pi]],
}


@pytest.mark.parametrize("rows", TEMPTING.values(), ids=TEMPTING)
def test_every_value_is_fitted_exactly_as_given(rows):
    rows = np.array(rows, float)
    features = pd.DataFrame(rows[:, :-1]).rename(columns={0: "date"})
    playground = Playground(features, rows[:, -1])
    shown = playground._visit.shown
    assert np.array_equal(np.column_stack([shown.data.design.X, shown.data.design.y]), rows)
    assert (shown.settings.scaling, playground.results.questions) == ("raw", ())
    assert Playground.open(playground.link()).results.descent == playground.results.descent


@pytest.mark.parametrize(
    ("features", "target", "names"),
    [
        (list(X), list(Y), ("x", "y")),
        (np.column_stack([X, X**2]), Y[:, None], ("x1", "x2", "y")),
        (pd.Series(X, name="# size, m²"), pd.DataFrame({'"price"': Y}), ("# size, m²", '"price"')),
        (pd.DataFrame({2020: X, "y": X**2}), pd.Series(Y), ("2020", "y", "y′")),
        (pd.DataFrame({"a\nb;c|d": X, "": X**2}), pd.Series(Y, name="<b>"), ("a b;c|d", "x2", "<b>")),
        (np.empty((5, 0)), Y, ("y",)),
    ],
)
def test_names(features, target, names):
    results = Playground(features, target).results
    assert ((*results.features, results.target), results.rows_fitted) == (names, 5)


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        (([1, np.nan, 3], [1, 2, 3]), {}, "X contains NaN"),
        ((X, Y[:3]), {}, "X has 5 rows but y has 3"),
        ((pd.Series(X)[::-1], pd.Series(Y)), {}, "different row labels"),
        ((np.ones((5, 101)), Y), {}, "limit is 100"),
        ((X, Y, np.zeros((4, 3))), {}, "each row of path needs 2"),
        ((X, Y, "no numbers"), {}, "could not be read"),
        ((X, Y), {"rate": 1}, "not a setting"),
    ],
)
def test_bad_input_is_named(arguments, settings, message):
    with pytest.raises(ValueError, match=message):
        Playground(*arguments, **settings)


@pytest.mark.parametrize(("steps", "sign", "cause"), [(30, -1, None), (30, 1, "sign"), (30_000, -1, None)])
def test_a_path_is_checked_and_the_verdict_shown(steps, sign, cause):
    playground = Playground(X, Y, descend(steps, sign=sign), lr=0.02)
    assert playground.check.cause == check_descent(X, Y, descend(30, sign=sign), lr=0.02).cause == cause
    assert heard(playground._player())["notices"] == [playground.check.message]
    assert list(playground.results.descent.values()) == pytest.approx(descend(steps)[-1], rel=1e-4)


def test_a_path_as_text_or_beside_a_column_of_ones():
    printed = "\n".join(f"w={w:.6f}, b={b:.6f}" for b, w in descend(20))
    assert Playground(X, Y, printed, lr=0.02).check.loss == "half_mse"
    assert Playground(np.column_stack([np.ones(5), X]), Y, descend(20)).check.cause is None
    assert Playground(X, Y).check is None


def test_results_and_link_follow_the_gestures():
    playground = Playground(X, Y, lr=0.01)
    before = playground.results
    gesture(playground, edit="0_1_10")
    gesture(playground, rate="0.5")
    slope = np.polyfit(X, [10, *Y[1:]], 1)[0]
    assert (playground.results.status, playground.results.closed_form["slope"]) == ("diverged", pytest.approx(slope))
    assert Playground.open(playground.link()).results.descent == playground.results.descent
    gesture(playground, undo=True)
    gesture(playground, undo=True)
    assert playground.results == before


def test_trouble_is_shown_until_it_is_undone():
    playground = Playground([1, 2], [3, 5])
    assert "at least two" in gesture(playground, edit="0")["notices"][0]
    assert gesture(playground, undo=True)["notices"] == []


def test_without_anywidget_the_display_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    monkeypatch.delitem(sys.modules, "linreg_ui.notebook", raising=False)
    playground = Playground(X, Y)
    assert "pip install anywidget" in playground._repr_mimebundle_()["text/plain"]
    assert playground.results.rows_fitted == 5
