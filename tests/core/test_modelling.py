import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from linreg_core import contours, fit_closed_form, generate_features, generate_line
from linreg_core.analysis.contours import valley_plane
from linreg_core.analysis.inference import cooks_distance, leverage, uncertainty
from linreg_core.analysis.objective import objective_of
from linreg_core.analysis.runs import Recorder
from linreg_core.analysis.validation import cross_validated_mse, folds
from linreg_core.closed_form import least_squares
from linreg_core.data.design import DesignOptions, Edit, held_out, make_design
from linreg_core.data.features import DAY, Column
from linreg_core.gradient_descent import Method
from linreg_core.losses import Loss
from tests.references import fractions, one_feature, random_problem, solve_exactly, with_ones


def column(name, values, *kind):
    return Column(name, np.array(values, dtype=float), *kind)


@given(st.integers(0, 999), st.booleans(), st.sampled_from([6, 900]))
def test_uncertainty_and_influence_match_statsmodels(seed, intercept, rows):
    X, y = random_problem(seed, rows)
    summary, reference = least_squares(X, y, intercept), sm.OLS(y, with_ones(X) if intercept else X).fit()
    found, influence = uncertainty(summary), reference.get_influence()
    assert_allclose(found.standard_errors, reference.bse, rtol=1e-8)
    assert_allclose(2 * found.margins, np.ptp(reference.conf_int(), axis=1), rtol=1e-8)
    assert_allclose(leverage(summary, X), influence.hat_matrix_diag, rtol=1e-8)
    assert_allclose(
        cooks_distance(summary, leverage(summary, X), reference.resid), influence.cooks_distance[0], rtol=1e-6
    )


def test_no_standard_errors_where_they_mean_nothing():
    X, y = random_problem(0)
    assert uncertainty(least_squares(X[:, [0, 0]], y)) is None
    assert uncertainty(least_squares(X[:4], y[:4])) is None


@pytest.mark.parametrize("offset", [0, 1e4])
def test_contours_lie_at_their_level_even_in_a_thin_valley(offset):
    x, y = one_feature()
    x, levels = x + offset, [1e-4, 1, 100]
    lowest = np.mean((fit_closed_form(x, y).predict(x) - y) ** 2)
    heights = np.mean((contours(x, y, levels) @ with_ones(x).T - y) ** 2, axis=-1) - lowest
    assert_allclose(heights / np.array(levels)[:, None], 1, rtol=1e-6)


def test_the_projected_path_is_descent_on_the_drawn_plane():
    X, y = random_problem(4, features=5)
    objective = objective_of(X, y, Loss())
    plane = valley_plane(objective)
    shadow = plane.project(Recorder(objective, Method(), 0.02, np.ones(6)).run(50).path)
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
    design = make_design(column("price", [1, 3, 2, 5, 4]), features, DesignOptions(degree=2, log_x=True, log_y=True))
    assert design.names == ["ln(size)", "ln(size)²", "town = Bath", "town = Cork", "day (days)", "(day (days))²"]
    assert_allclose(design.X[2], [np.log(4), np.log(4) ** 2, 1, 0, 3, 9])
    assert_allclose(design.y, np.log([1, 3, 2, 4]))
    assert (design.complete_rows, design.gaps) == (4, {"size": 1})
    assert "“Ayr”" in design.terms[1].note
    assert "days since 1971-02-15" in design.terms[2].note


def test_the_split_is_seeded_and_edits_leave_it_alone():
    assert held_out(100, 0.2, 1).sum() == 20
    assert (held_out(100, 0.2, 1) <= held_out(100, 0.3, 1)).all()
    assert (held_out(100, 0.2, 1) != held_out(100, 0.2, 2)).any()
    x, y = column("x", range(40)), column("y", np.arange(40) ** 2)
    plain = make_design(y, [x], DesignOptions(test_share=0.2))
    moved, removed = map(int, plain.rows[:2])
    edited = make_design(
        y,
        [x],
        DesignOptions(
            test_share=0.2, edits=(Edit(moved, (1, 1)), Edit(removed, None), Edit(-1, (5, 6)), Edit(moved, (2, 3)))
        ),
    )
    assert_array_equal(edited.rows[edited.train :], plain.rows[plain.train :])
    assert [(edited.X[at, 0], edited.y[at]) for at in (0, edited.train - 1)] == [(2, 3), (5, 6)]
    assert removed not in edited.rows


def test_limits_are_refused_by_name():
    y = column("y", range(300_000))
    towns = column("town", np.arange(300_000) % 150, "category", tuple(map(str, range(150))))
    with pytest.raises(ValueError, match="“town” alone makes 149"):
        make_design(y, [towns], DesignOptions())
    with pytest.raises(ValueError, match="20,000,000 cells"):
        make_design(y, [y] * 70, DesignOptions())


@given(st.integers(0, 999), st.booleans(), st.sampled_from([10, 60, 3000]), st.sampled_from([0, 0.3]))
def test_cross_validation_matches_scikit_learn(seed, intercept, rows, ridge):
    X, y = random_problem(seed, rows)
    model = make_pipeline(*[StandardScaler()] * intercept, Ridge(0.8 * rows * ridge, fit_intercept=intercept))
    splits = [(np.setdiff1d(np.arange(rows), fold), fold) for fold in folds(rows)]
    found = cross_validated_mse(X, y, intercept, "standardised" if intercept else "raw", [ridge])
    assert found[0] == pytest.approx(np.mean((cross_val_predict(model, X, y, cv=splits) - y) ** 2), rel=1e-8)


@pytest.mark.parametrize("plain", [False, True])
def test_powers_of_years_have_full_rank_and_say_what_they_are(plain):
    years, y = np.arange(2000, 2021), np.random.default_rng(0).normal(size=21)
    design = make_design(column("y", y), [column("year", years)], DesignOptions(degree=6, plain_powers=plain))
    fit = fit_closed_form(design.X, design.y)
    assert (fit.rank, design.names[:2]) == (7, ["year", "(year − 2010)²"])
    assert_allclose(fit.predict(design.X), np.polynomial.Polynomial.fit(years, y, 6)(years), atol=1e-9)


@pytest.mark.parametrize("plain", [False, True])
def test_powers_without_an_intercept_are_centred_and_give_the_same_curves(plain):
    years, y = np.arange(2000, 2021), np.random.default_rng(0).normal(size=21)
    options = DesignOptions(degree=6, plain_powers=plain, intercept=False)
    design = make_design(column("y", y), [column("year", years)], options)
    fit = fit_closed_form(design.X, design.y, intercept=False)
    assert (fit.rank, design.names[:3]) == (6, ["year", "year × (year − 2010)", "year × (year − 2010)²"])
    powers = fractions(years[:, None].astype(float)) ** np.arange(1, 7).astype(object)
    curve = powers @ solve_exactly(powers.T @ np.column_stack([powers, fractions(y)]))
    assert_allclose(fit.predict(design.X), curve.astype(float), atol=1e-12)


@given(st.integers(0, 999))
def test_a_rare_level_is_always_among_the_fitted_rows(seed):
    kind = column("kind", [0] * 17 + [1] * 21 + [2, 3], "category", tuple("abcd"))
    features = [kind, column("flag", np.arange(40) == 5)]
    design = make_design(column("y", range(40)), features, DesignOptions(test_share=0.5, seed=seed))
    assert fit_closed_form(design.X[: design.train], design.y[: design.train]).rank == 5
    assert 20 <= design.train <= 23


def test_without_an_intercept_the_first_category_keeps_all_its_levels():
    lab, day = column("lab", [0, 0, 1, 1, 2, 2], "category", tuple("ABC")), column("day", [0, 1] * 3, "category", "xy")
    design = make_design(column("y", [10, 12, 20, 22, 30, 32]), [lab, day], DesignOptions(intercept=False))
    assert design.names == ["lab = A", "lab = B", "lab = C", "day = y"]
    assert_allclose(fit_closed_form(design.X, design.y, intercept=False).coef, [10, 20, 30, 2])
