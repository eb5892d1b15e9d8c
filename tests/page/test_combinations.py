"""Whatever a link asks for, the whole page renders: a picture, or a message."""

import random

import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from linreg_ui.host import component
from linreg_ui.player.wire import encode
from linreg_ui.state.settings import SOURCES, SPELLINGS
from tests.references import ROOT

VALUES = {
    "data": SOURCES[:2] * 4 + SOURCES,
    "rows": [3, 4, 31, 1500],
    "noise": [0, 1e6],
    "slope": [0, -1e6],
    "intercept": [0],
    "centre": [0, 1e10],
    "spread": [1e-6, 1e6],
    "outliers": [1, 1000],
    "curve": [2],
    "features": [2, 12],
    "correlation": [0, 1],
    "scales": [1e6],
    "degree": [2, 15],
    "test": [0, 0.01, 0.9],
    "edits": ["0~1", "-1_1e30_-1e30", "0_1_1~1_1_2~2_1_3"],
    "ridge": [1e-300, 0.1, 1e12],
    "lasso": [1e-300, 0.1, 1e12],
    "delta": [1e-12, 1e12],
    "momentum": [0, 0.9999],
    "x": [""],
    "mine": ["0,0\n1,2\n1e99,nan", "3 4", "words"],
    "batch": [1, 7, 10**6],
    "decay": [0.01, 100],
    "lr": [1e-300, 0.01, 1, 1e300],
    "start": ["1_2", "1e100_-1e100", "3"],
    "pin": ["lr_0.01~steps_50~batch_2", "lr_1e9~steps_5~optimizer_adam~start_1_2"],
    "plane": ["1_0", "1_2"],
    "step": [0, 7, 10**9],
    **{name: [1] for name in ("duplicate", "logx", "logy", "origin", "stretch", "interactions", "samples", "excess")},
    **{name: SPELLINGS[name].options for name in ("scaling", "loss", "optimizer", "race")},
}
VIEWS = [{"tab": tab} for tab in ("fit", "results", "data")]
VIEWS += [{"tab": "mathematics", "topic": topic} for topic in SPELLINGS["topic"].options]
VIEWS += [{"tab": "compare", "compare": view} for view in SPELLINGS["compare"].options]


def render(query):
    app = AppTest.from_file(ROOT / "streamlit_app.py", default_timeout=60)
    app.query_params.update({key: str(value) for key, value in query.items()})
    for fold in ("shape", "model", "descent", "predict", "check", "bands", "plane"):
        app.session_state[f"fold-{fold}"] = True
    return app.run()


@pytest.mark.parametrize("seed", range(160))
def test_any_mix_of_settings_renders(seed):
    dice = random.Random(seed)
    query = {name: dice.choice(values) for name, values in VALUES.items() if dice.random() < 0.25}
    query |= VIEWS[seed % len(VIEWS)] | {"steps": dice.choice([1, 60, 500])}
    app = render(query)
    assert not app.exception, (query, app.exception[0].stack_trace[-3:], app.exception[0].message)
    assert app.session_state["session"].picture


def figures_in(value):
    if isinstance(value, dict):
        yield from [value] if "layout" in value else (found for item in value.values() for found in figures_in(item))


def in_one_colour(value):
    if isinstance(value, dict):
        return {key: in_one_colour(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [in_one_colour(item) for item in value]
    return "black" if isinstance(value, str) and value.startswith("@") else value


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ({"tab": "results"}, ["Residuals", "Normal quantiles", "Influence", "The fitted plane"]),
        ({"tab": "results", "data": "line"}, ["95% bands", "Residuals", "Normal quantiles", "Influence"]),
        ({"compare": "rates"}, ["Steps to converge, by learning rate"]),
        ({"compare": "scaling"}, ["Raw", "Centred", "Standardised"]),
        ({"compare": "ridge"}, ["Error against ridge penalty", "Weights against ridge penalty"]),
        ({"compare": "lasso"}, ["Weights against lasso penalty"]),
        ({"compare": "degree"}, ["Error against degree"]),
        ({"compare": "size"}, ["Error against training size"]),
    ],
)
def test_each_view_has_its_own_figures_and_plotly_accepts_them(query, titles, monkeypatch):
    messages = []
    monkeypatch.setattr(component, "encode", lambda message: messages.append(message) or encode(message))
    render({"data": "many", "features": 2, "tab": "compare", **query})
    assert [message["chart"]["title"] for message in messages if "chart" in message] == titles
    figures = [go.Figure(in_one_colour(figure)) for message in messages for figure in figures_in(message)]
    assert all(figure.data for figure in figures[-len(titles) :])
