"""Other losses, many samples, and the visitor's own run, through the page."""

import numpy as np
import plotly.data
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso

from linreg_ui import Playground
from linreg_ui.figures.error_map import map_view, sample_guides
from linreg_ui.lab import comparisons, results
from linreg_ui.lab.my_run import matching_settings
from linreg_ui.lab.samples import sample_fits
from linreg_ui.state import links
from tests.page.opening import change, experiment_of, gesture, visit_of
from tests.references import textbook_descent, with_ones


@pytest.mark.parametrize(
    ("query", "expected"),
    [("origin=1", 0.143732), ("origin=1&loss=mae", 0.149589), ("x=", 2.99828), ("x=&loss=mae", 2.9)],
)
def test_the_one_parameter_exercises(query, expected):
    assert list(Playground.open(f"data=tips&{query}").results.closed_form.values()) == [
        pytest.approx(expected, abs=1e-5)
    ]


def test_interactions_match_statsmodels():
    experiment = experiment_of("data=tips&x=total_bill&x=size&x=smoker&interactions=1&steps=5")
    reference = smf.ols("tip ~ (total_bill + size + smoker) ** 2", plotly.data.tips()).fit()
    assert_allclose(sorted(results.closed_form_parameters(experiment)), sorted(reference.params))
    assert_allclose(sorted(results.intervals(experiment).p), sorted(reference.pvalues), rtol=1e-6)
    assert "total_bill × size" in experiment.data.parameter_names


def test_a_point_of_the_lasso_view_is_scikit_learns_answer_and_what_the_stage_then_reaches():
    visit = visit_of("data=many&features=5")
    lassos, optima = comparisons.lasso_optima(visit.shown.objective)
    shown = change(visit, lasso=float(lassos[19])).shown
    reference = Lasso(alpha=lassos[19] / 2, tol=1e-12).fit(shown.objective.X, shown.objective.y)
    assert_allclose([optima[19, 1:], shown.trace.path[-1, 1:]], [reference.coef_] * 2, atol=1e-6)
    assert ((shown.trace.path[-1, 1:] == 0) == (reference.coef_ == 0)).all()
    assert (reference.coef_ == 0).any()
    assert not optima[-1, 1:].any()


@pytest.mark.parametrize("penalty", ["ridge=0.7", "lasso=1.2", "ridge=0.3&lasso=0.5"])
def test_the_penalty_shape_touches_a_ring_of_plain_error_at_the_optimum(penalty):
    experiment = experiment_of(f"data=many&features=2&scaling=standardised&{penalty}")
    objective = experiment.objective
    guides = {guide["label"]: guide["points"] for guide in map_view(experiment.data, objective, (), (), False).guides}
    shape, ring = (np.insert(guides[name], 0, objective.optimum[0], axis=1) for name in ("same penalty", "same MSE"))
    assert_allclose(objective.loss.penalty(shape), objective.loss.penalty(objective.optimum))
    assert_allclose(objective.mse(ring), objective.mse(objective.optimum))
    assert objective.mse(shape).min() >= objective.mse(objective.optimum) - 1e-9


@pytest.mark.parametrize("query", ["scaling=centred", "data=many&scaling=standardised", "data=iris"])
def test_many_samples_scatter_as_the_standard_errors_say(query):
    experiment = experiment_of(f"{query}&samples=1&steps=5")
    objective = experiment.objective
    spread = objective.scaling.to_original(sample_fits(experiment)).std(axis=0)
    assert_allclose(spread, sm.OLS(objective.y, with_ones(objective.X)).fit().bse, rtol=0.3)
    assert sample_fits(experiment_of(f"{query}&samples=1&ridge=1&steps=5")) is None


def test_the_95_percent_ring_is_where_the_f_test_gives_5_percent():
    experiment = experiment_of("samples=1&loss=half_mse")
    view = map_view(experiment.data, experiment.objective, (), (), False)
    reference = sm.OLS(experiment.objective.y, with_ones(experiment.objective.X)).fit()
    ring = sample_guides(view, sample_fits(experiment))[1]["points"]
    assert_allclose([reference.f_test((np.eye(2), point)).pvalue for point in ring[::20]], 0.05)


@pytest.mark.parametrize(("sign", "cause"), [(1, None), (-1, "sign")])
def test_a_long_printout_is_checked_whole_and_gives_the_same_answer_from_its_link(sign, cause):
    visit = visit_of()
    X, y = visit.shown.objective.X, visit.shown.objective.y
    path = textbook_descent(X, y, sign * 0.003, 1500, half=True)
    shown = change(
        visit, mine="\n".join(f"Iteration {k}: w={w!r}, b={b!r}" for k, (b, w) in enumerate(path.tolist())), mylr=0.003
    ).shown
    link = links.sealed(visit.query())
    assert (shown.check.cause, len(shown.check.steps), len(link) < 8000) == (cause, 1501, True)
    assert (visit_of(link).shown.check.cause, visit_of(link).shown.check.first_wrong_step) == (
        cause,
        shown.check.first_wrong_step,
    )

    assert [run["label"] for run in visit.message()["moment"]["runs"]] == ["descent", "yours", "right loop"]
    trace = change(visit, **matching_settings(shown.check, shown.objective)).shown.trace
    _, yours = visit.message()["moment"]["runs"]
    assert_allclose(trace.path[-1], textbook_descent(X, y, 0.003, 1500, half=True)[-1])
    assert (yours["flag"] and yours["flag"]["index"], yours["path"][-1].tolist()) == (
        cause and 1,
        pytest.approx(path[-1]),
    )
    assert gesture(visit, unpin="mine").shown.check is None


def test_one_click_sets_the_textbook_conventions_and_offers_the_factor():
    visit = visit_of("data=tips&test=0.2", scaling="raw", test=0.0, textbook=True)
    shown = change(visit, **visit.screen.questions[0].answers["By 2n"]).shown
    assert (shown.settings.loss, shown.data.design.train, visit.screen.questions) == ("half_mse", 244, [])
