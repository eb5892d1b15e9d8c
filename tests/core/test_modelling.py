import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from linreg_core import contours, fit_closed_form, generate_features, generate_line
from linreg_core.design import Edit, Recipe, held_out, make_design
from linreg_core.features import DAY, Column
from linreg_core.gradient_descent import run
from linreg_core.inference import cooks_distance, leverage, uncertainty
from linreg_core.landscape import valley_plane
from linreg_core.objective import make_objective
from linreg_core.problem import Method, Problem
from linreg_core.suggest import suggest
from linreg_core.summary import summarize
from tests.references import one_feature, random_problem, with_ones


def column(name, values, *kind):
    return Column(name, np.array(values, dtype=float), *kind)


@given(st.integers(0, 999), st.booleans(), st.sampled_from([6, 900]))
def test_uncertainty_and_influence_match_statsmodels(seed, intercept, rows):
    X, y = random_problem(seed, rows)
    summary, reference = summarize(X, y, intercept), sm.OLS(y, with_ones(X) if intercept else X).fit()
    found, influence = uncertainty(summary), reference.get_influence()
    assert_allclose(found.standard_errors, reference.bse, rtol=1e-8)
    assert_allclose(2 * found.margins, np.ptp(reference.conf_int(), axis=1), rtol=1e-8)
    assert_allclose(leverage(summary, X), influence.hat_matrix_diag, rtol=1e-8)
    assert_allclose(
        cooks_distance(summary, leverage(summary, X), reference.resid), influence.cooks_distance[0], rtol=1e-6
    )


def test_no_standard_errors_where_they_mean_nothing():
    X, y = random_problem(0)
    assert uncertainty(summarize(X[:, [0, 0]], y)) is None
    assert uncertainty(summarize(X[:4], y[:4])) is None


@pytest.mark.parametrize("offset", [0, 1e4])
def test_contours_lie_at_their_level_even_in_a_thin_valley(offset):
    x, y = one_feature()
    x, levels = x + offset, [1e-4, 1, 100]
    lowest = np.mean((fit_closed_form(x, y).predict(x) - y) ** 2)
    heights = np.mean((contours(x, y, levels) @ with_ones(x).T - y) ** 2, axis=-1) - lowest
    assert_allclose(heights / np.array(levels)[:, None], 1, rtol=1e-6)


def test_the_projected_path_is_descent_on_the_drawn_plane():
    X, y = random_problem(4, features=5)
    objective = make_objective(summarize(X, y))
    plane = valley_plane(objective)
    shadow = plane.project(run(Problem(X, y, objective), Method(), 0.02, 50, np.ones(6)).path)
    drawn_hessian = plane.axes @ (2 / len(y) * with_ones(X).T @ with_ones(X)) @ plane.axes.T
    assert_allclose(shadow[1:], shadow[:-1] - 0.02 * (shadow[:-1] - plane.centre) @ drawn_hessian, atol=1e-12)


def test_changing_the_noise_or_the_count_does_not_reshuffle_the_points():
    clean, noisy, louder = (generate_line(50, noise=noise, seed=2) for noise in (0, 1, 3))
    assert_array_equal(clean.X, louder.X)
    assert_allclose(louder.y - clean.y, 3 * (noisy.y - clean.y))
    assert_array_equal(generate_line(80, seed=2).y[:50], noisy.y)
    assert (generate_line(50, seed=2, outliers=4).y != noisy.y).sum() == 4


def test_generators_have_the_shape_asked_for():
    line = generate_line(50_000, slope=-2, intercept=7, centre=5, spread=3, uneven=0.5)
    errors = np.abs(line.y - line.truth.predict(line.X))
    assert_allclose([line.X.mean(), line.X.std(), *np.polyfit(line.X[:, 0], line.y, 1)], [5, 3, -2, 7], atol=0.05)
    assert errors[line.X[:, 0] > 5].mean() > 2 * errors[line.X[:, 0] < 5].mean()
    many = generate_features(50_000, 3, correlation=0.8, scales=100)
    assert_allclose([np.corrcoef(many.X.T)[0, 2], *many.X.std(axis=0)], [0.8, 1, 10, 100], rtol=0.02)
    twins = generate_features(duplicate=True)
    assert fit_closed_form(twins.X, twins.y).dependent == ("x1", "x3")


def test_categories_dates_logs_and_powers_are_encoded_and_gaps_are_announced():
    features = [
        column("size", [1, 2, 4, np.nan, 8]),
        column("town", [0, 2, 1, 3, 2], "category", ("Ayr", "Bath", "Cork", "Deal")),
        column("day", np.array([410, 411, 413, 414, 420]) * DAY, "date"),
    ]
    design = make_design(column("price", [1, 3, 2, 5, 4]), features, Recipe(degree=2, log_x=True, log_y=True))
    assert design.names == ["ln(size)", "ln(size)²", "town = Bath", "town = Cork", "day (days)", "(day (days))²"]
    assert_allclose(design.X[2], [np.log(4), np.log(4) ** 2, 1, 0, 3, 9])
    assert_allclose(design.y, np.log([1, 3, 2, 4]))
    assert design.account == "4 of 5 rows used; 1 has no size."
    assert "“Ayr”" in design.terms[1].note
    assert "days since 1971-02-15" in design.terms[2].note


def test_the_split_is_seeded_and_edits_leave_it_alone():
    assert held_out(100, 0.2, 1).sum() == 20
    assert (held_out(100, 0.2, 1) <= held_out(100, 0.3, 1)).all()
    assert (held_out(100, 0.2, 1) != held_out(100, 0.2, 2)).any()
    x, y = column("x", range(40)), column("y", np.arange(40) ** 2)
    plain = make_design(y, [x], Recipe())
    moved, removed = map(int, plain.rows[:2])
    edited = make_design(
        y, [x], Recipe(edits=(Edit(moved, (1, 1)), Edit(removed, None), Edit(-1, (5, 6)), Edit(moved, (2, 3))))
    )
    assert_array_equal(edited.rows[edited.train :], plain.rows[plain.train :])
    assert [(edited.X[at, 0], edited.y[at]) for at in (0, edited.train - 1)] == [(2, 3), (5, 6)]
    assert removed not in edited.rows


def test_limits_are_refused_by_name():
    y = column("y", range(300_000))
    towns = column("town", np.arange(300_000) % 150, "category", tuple(map(str, range(150))))
    with pytest.raises(ValueError, match="“town” alone makes 149"):
        make_design(y, [towns], Recipe())
    with pytest.raises(ValueError, match="20,000,000 cells"):
        make_design(y, [y] * 70, Recipe())


def test_suggestions_avoid_identifiers_constants_gaps_and_twins():
    a, b, c = np.random.default_rng(0).normal(size=(3, 60))
    columns = [
        column("Column 1", range(60)),
        column("patient_id", np.argsort(a) + 1000),
        column("name", range(60), "category", tuple(map(str, range(60)))),
        column("site", [1] * 60),
        column("rare", np.where(a > 1, b, np.nan)),
        column("cm", a),
        column("inches", a / 2.54),
        column("group", b > 0, "category", ("no", "yes")),
        column("weight", a + c),
        column("flag", c > 0),
    ]
    assert suggest(columns) == ("weight", ("cm", "group", "flag"))
    assert suggest([column("week", range(1, 21)), column("sales", a[:20])]) == ("sales", ("week",))


def test_suggestions_tell_identifiers_from_measurements_by_name_and_values():
    a, b, c = np.random.default_rng(0).normal(size=(3, 60))
    x, y = column("hours", a), column("score", b)
    for name in ("Student No", "Serial No.", "customerid", "postal_code"):
        assert suggest([x, y, column(name, range(1001, 1061))]) == ("score", ("hours",))
    assert suggest([column("Body Mass Index", c), x, y]) == ("score", ("Body Mass Index", "hours"))
    assert suggest([column("sparse", np.where(c > -0.2, c, np.nan)), x, y]) == ("score", ("hours",))
    assert suggest([column("day", np.arange(60) * DAY, "date"), y, column("holiday", c > 1)])[1] == ("day", "holiday")
