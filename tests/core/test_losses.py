"""Absolute error, Huber's loss and the lasso, against other solvers and loops written from their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.special import huber
from sklearn.linear_model import ElasticNet, Lasso, QuantileRegressor

from linreg_core import curvature, fit_closed_form, fit_gradient_descent, fit_optimum, generate_line
from linreg_core.analysis.contours import Plane, parameter_plane, valley_plane
from linreg_core.analysis.many_rates import sweep
from linreg_core.analysis.objective import Objective, make_objective
from linreg_core.analysis.optimum import lasso_path
from linreg_core.analysis.rates import enough_steps, watchable_rate, zones
from linreg_core.analysis.runs import Recorder
from linreg_core.closed_form import least_squares
from linreg_core.gradient_descent import Method
from linreg_core.losses import Loss
from linreg_core.optimizers import OPTIMIZERS
from tests.references import exact_lasso_minimum, parameters, random_problem, with_ones

seeds = st.integers(0, 9999)
LOSSES = [
    Loss("mae"),
    Loss("huber", delta=0.4),
    Loss(lasso=0.8),
    Loss("half_mse", ridge=0.2, lasso=0.5),
    Loss("mae", ridge=0.1, lasso=0.2),
    Loss("huber", ridge=0.1, lasso=0.2),
]


def defined_loss(X, y, theta, loss="mse", delta=1.0, ridge=0.0, lasso=0.0):
    errors = with_ones(X) @ theta - y
    costs = {"mae": np.abs(errors), "huber": huber(delta, errors)}.get(loss, errors**2)
    value = costs.mean() + ridge * theta[1:] @ theta[1:] + lasso * np.abs(theta[1:]).sum()
    return value / 2 if loss == "half_mse" else value


def awkward_problem(seed):
    """Outliers, and by turns ties, a repeated column, or more columns than rows."""
    X, y = random_problem(seed, rows=3 if seed % 7 == 0 else 24)
    y[0] += 30
    if seed % 2:
        X, y = X.round(), y.round()
    return (np.column_stack([X, 2 * X[:, 0]]) if seed % 3 == 0 else X), y


def standardised(X, y, loss):
    return make_objective(X, y, least_squares(X, y, loss.intercept), loss, "standardised")


def automatic_run(objective, method):
    start = np.zeros(len(objective.optimum))
    recorder = Recorder(objective, method, watchable_rate(objective, method, start), start)
    return recorder.run(enough_steps(objective, method, start))


@given(seeds, st.sampled_from([0, 0.01, 0.3]), st.booleans())
def test_absolute_error_is_as_low_as_scikit_learn_gets_it(seed, lasso, intercept):
    X, y = awkward_problem(seed)
    fit = fit_optimum(X, y, loss="mae", lasso=lasso, intercept=intercept)
    other = QuantileRegressor(alpha=lasso / 2, fit_intercept=intercept).fit(X, y)
    lowest = defined_loss(X, y, np.append(other.intercept_, other.coef_), "mae", lasso=lasso)
    assert defined_loss(X, y, parameters(fit), "mae", lasso=lasso) == pytest.approx(lowest, abs=1e-10)
    assert fit.minimum == pytest.approx(lowest, abs=1e-10)


@given(seeds, st.sampled_from([0.05, 1, 4, 1e6]), st.sampled_from([0, 0.3]), st.booleans())
def test_the_lasso_has_scikit_learns_weights_and_zeros(seed, lasso, ridge, intercept):
    X, y = random_problem(seed, features=5)
    alpha, options = lasso / 2 + ridge, {"ridge": ridge, "lasso": lasso, "intercept": intercept}
    other = ElasticNet(alpha, l1_ratio=lasso / 2 / alpha, fit_intercept=intercept, tol=1e-13, max_iter=10**5).fit(X, y)
    for loss in ("mse", "half_mse"):
        fit = fit_optimum(X, y, loss=loss, **options)
        assert_allclose(parameters(fit), np.append(other.intercept_, other.coef_), atol=1e-8)
        assert_array_equal(fit.coef == 0, other.coef_ == 0)


@given(seeds, st.sampled_from([0.01, 1, 100]), st.sampled_from([0, 0.2]), st.sampled_from([0, 0.1]))
def test_huber_meets_the_conditions_for_a_minimum(seed, delta, ridge, lasso):
    X, y = awkward_problem(seed)
    fit = fit_optimum(X, y, loss="huber", delta=delta, ridge=ridge, lasso=lasso)
    slopes = np.clip(fit.predict(X) - y, -delta, delta)
    pull = slopes @ X / len(y) + 2 * ridge * fit.coef
    assert abs(slopes.mean()) < 1e-6
    assert_allclose(pull, np.where(fit.coef == 0, pull.clip(-lasso, lasso), -lasso * np.sign(fit.coef)), atol=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_absolute_error_with_ridge_is_as_low_as_its_dual_allows(seed):
    X, y = awkward_problem(seed)

    def negative_dual(u):
        return (X.T @ u) @ (X.T @ u) / (4 * 0.3) - u @ y, X @ (X.T @ u) / (2 * 0.3) - y

    bounds, balanced = [(-1 / len(y), 1 / len(y))] * len(y), {"type": "eq", "fun": np.sum}
    dual = minimize(negative_dual, 0 * y, jac=True, bounds=bounds, constraints=balanced, method="SLSQP", tol=1e-14)
    fit = fit_optimum(X, y, loss="mae", ridge=0.3)
    assert defined_loss(X, y, parameters(fit), "mae", ridge=0.3) == pytest.approx(-dual.fun, abs=1e-9)


@pytest.mark.parametrize("loss", ["mae", "huber"])
def test_units_and_offsets_change_nothing(loss):
    X, y = awkward_problem(1)
    units, plain = np.array([1e-9, 1, 1e12]), fit_optimum(X, y, loss=loss)
    odd = fit_optimum(X * units + [0, 4e9, 0], y * 1e6, loss=loss, delta=1e6)
    reached = defined_loss(X, y, np.append(odd.intercept + 4e9 * odd.coef[1], odd.coef * units) / 1e6, loss)
    assert reached == pytest.approx(plain.minimum, abs=1e-6)  # the intercept itself holds no more digits


def plain_powers(centre, degree):
    """Far from 0, these columns are all but dependent."""
    rng = np.random.default_rng(degree)
    x = centre + rng.uniform(-1.7, 1.7, 60)
    return x[:, None] ** np.arange(1, degree + 1), 20 + x - centre + np.sin(2 * x) + rng.normal(size=60)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("centre", "degree"), [(5, 12), (30, 7), (30, 8), (30, 9), (100, 7), (2000, 5)])
def test_the_loss_on_all_but_dependent_columns_matches_exact_arithmetic(centre, degree, intercept):
    X, y = plain_powers(centre, degree)
    fit = fit_optimum(X, y, lasso=0.5, intercept=intercept)
    assert fit.minimum == pytest.approx(exact_lasso_minimum(X, y, 0.5, np.sign(fit.coef), intercept), rel=1e-8)
    plain = make_objective(X, y, least_squares(X, y, intercept), Loss("mse", 0, intercept))
    assert plain.minimum + plain.excess(0 * plain.optimum) == pytest.approx(np.mean(y**2), rel=1e-11)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("centre", [100, 300, 2000])
@pytest.mark.parametrize("degree", [12, 13, 14])
def test_a_slight_lasso_on_dependent_powers_gives_weights_that_fit_the_rows(degree, centre, intercept):
    X, y = plain_powers(centre, degree)
    fit = fit_optimum(X, y, lasso=1e-4, intercept=intercept)
    assert defined_loss(X, y, parameters(fit), "mse", lasso=1e-4) == pytest.approx(fit.minimum, rel=0.01)


def test_twins_share_their_weight_and_an_outlier_is_ignored():
    x, y = np.arange(7.0), np.array([1, 3, 5, 7, 9, 100, 13])
    assert_allclose(parameters(fit_optimum(np.column_stack([x, x]), y, loss="mae")), [1, 1, 1], atol=1e-10)
    assert_allclose(parameters(fit_optimum(x, y, ridge=0.1)), parameters(fit_closed_form(x, y, ridge=0.1)))


@pytest.mark.parametrize("loss", LOSSES)
def test_the_objective_is_the_loss_as_defined(loss):
    X, y = random_problem(3)
    objective, Z = standardised(X, y, loss), (X - X.mean(axis=0)) / X.std(axis=0)
    thetas = np.random.default_rng(0).normal(size=(4, 4))
    values = [defined_loss(Z, y, theta, loss.name, loss.delta, loss.ridge, loss.lasso) for theta in thetas]
    assert_allclose(objective.minimum + objective.excess(thetas), values)
    assert_allclose(loss.value(with_ones(Z), y, thetas), values)
    assert_allclose(objective.best.predict(X), with_ones(Z) @ objective.optimum)
    assert_allclose(objective.solve(0).coef, fit_closed_form(X, y).coef)
    assert zones(objective, Method()) is None


@pytest.mark.parametrize("loss", ["mse", "mae", "huber"])
@pytest.mark.parametrize("lasso", [0, 0.4])
def test_every_step_equals_the_textbook_loop(loss, lasso):
    X, y = random_problem(4)
    b, w, path = 0.0, np.zeros(3), [np.zeros(4)]
    for _ in range(80):
        e = X @ w + b - y
        slopes = {"mse": 2 * e, "mae": np.sign(e), "huber": np.where(abs(e) < 0.5, e, 0.5 * np.sign(e))}[loss]
        b, w = b - 0.05 * slopes.mean(), w - 0.05 * (X.T @ slopes / len(y) + 0.2 * w)
        w = np.sign(w) * np.maximum(abs(w) - 0.05 * lasso, 0)
        path.append(np.append(b, w))
    fit = fit_gradient_descent(X, y, lr=0.05, steps=80, loss=loss, delta=0.5, ridge=0.1, lasso=lasso)
    assert_allclose(fit.path, path, atol=1e-12)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("batch_size", [None, 30])
@pytest.mark.parametrize("unit", [1, 1e5])
def test_every_optimizer_finds_the_lassos_zeros(optimizer, batch_size, unit):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 3))
    y = unit * (1 + X @ [3, 0, -2] + rng.normal(0, 0.3, 120))
    options = {"optimizer": optimizer, "batch_size": batch_size, "decay": 0.004}
    if optimizer == "adagrad":  # it shrinks its own steps, so it starts with long ones
        options |= {"decay": 0, "lr": unit}
    fit = fit_gradient_descent(X, y, lasso=1.5 * unit, start=unit * np.array([0, -1, 2, 1]), steps=800, **options)
    other = Lasso(0.75 * unit, tol=1e-12).fit(X, y)
    assert fit.coef[1] == other.coef_[1] == 0
    assert_allclose(parameters(fit), np.append(other.intercept_, other.coef_), atol=0.05 * unit)


@given(seeds, st.sampled_from(LOSSES), st.sampled_from(list(OPTIMIZERS)), st.sampled_from([None, 8]))
def test_the_automatic_rate_is_safe(seed, loss, optimizer, batch_size):
    options = {"loss": loss.name, "delta": loss.delta, "ridge": loss.ridge, "lasso": loss.lasso}
    fit = fit_gradient_descent(*random_problem(seed), optimizer=optimizer, batch_size=batch_size, steps=150, **options)
    assert fit.status != "diverged"
    assert np.median(fit.losses[-30:]) < 1.5 * fit.losses[0]


@given(seeds, st.sampled_from([loss for loss in LOSSES if loss.name != "mae"]), st.sampled_from(["gd", "momentum"]))
def test_huber_and_lasso_converge_by_themselves(seed, loss, optimizer):
    X, y = random_problem(seed)
    assert automatic_run(standardised(X, y * 10 ** (seed % 3), loss), Method(optimizer)).status == "converged"


@pytest.mark.parametrize("rows", [30, 1000])
def test_absolute_error_hovers_until_the_rate_decays(rows):
    lines = [generate_line(rows, seed=seed, outliers=2) for seed in range(6)]
    objectives = [standardised(line.X, line.y, Loss("mae")) for line in lines]
    steady = [automatic_run(objective, Method()).status for objective in objectives]
    decaying = [automatic_run(objective, Method(decay=0.02)).status for objective in objectives]
    # Now and then a run is still creeping along a crease that is almost level.
    assert set(steady) <= {"hovering", "unfinished"}
    assert min(steady.count("hovering"), decaying.count("converged")) >= 5


def test_statuses_without_an_exact_limit():
    X, y = random_problem(0)
    assert fit_gradient_descent(X, y, lasso=0.1, lr=1.1 * curvature(X).stability_limit).status == "diverged"
    assert fit_gradient_descent(X, y, loss="mae").status == "hovering"
    assert fit_gradient_descent(X, y, loss="mae", lr=1e-5).status == "unfinished"
    assert fit_gradient_descent(X + 100, y, loss="mae").status == "unfinished"


@pytest.mark.parametrize("loss", LOSSES)
def test_many_rates_at_once_equal_single_runs(loss):
    objective, rates, at = standardised(*random_problem(1), loss), np.array([0.01, 0.1]), np.array([0, 3, 40])
    singles = [Recorder(objective, Method("momentum"), rate, np.ones(4)).run(40).path[at] for rate in rates]
    assert_allclose(sweep(objective, Method("momentum"), rates, np.ones(4), at).paths, singles, atol=1e-9)


@given(seeds, st.sampled_from(LOSSES), st.booleans())
def test_contours_are_closed_rings_at_their_levels(seed, loss, valley):
    X, y = random_problem(seed)
    objective = standardised(X.round() if seed % 2 else X, y.round() if seed % 2 else y, loss)
    plane, levels = valley_plane(objective) if valley else parameter_plane(objective, 0, 1), np.geomspace(1e-4, 50, 6)
    rings = plane.contours(levels)
    assert_array_equal(rings[:, 0], rings[:, -1])
    assert_allclose(plane.excess(rings), np.tile(levels[:, None], 121), rtol=1e-7)
    turns = np.unwrap(np.arctan2(*(rings - plane.centre).T), axis=0)
    assert_allclose(np.abs(turns[-1] - turns[0]), 2 * np.pi)


@pytest.mark.parametrize("name", ["mae", "huber"])
def test_a_flat_direction_is_cut_short(name):
    X, y = random_problem(0, features=1)
    plane = Plane(standardised(X, y, Loss(name, intercept=False)), np.array([[1.0], [0.0]]))
    ring = plane.contours(np.array([0.5]), longest=40)[0]
    assert np.abs(ring[:, 1]).max() == pytest.approx(40)
    assert plane.excess(ring).max() == pytest.approx(0.5)


def test_the_lasso_path_is_scikit_learns():
    X, y = random_problem(2)
    Z, lassos = (X - X.mean(axis=0)) / X.std(axis=0), [0.01, 0.5, 2, 50]
    others = [Lasso(lasso / 2, tol=1e-13).fit(Z, y) for lasso in lassos]
    path = lasso_path(standardised(X, y, Loss()), lassos)
    assert_allclose(path, [np.append(other.intercept_, other.coef_) for other in others], atol=1e-9)
    assert not path[-1, 1:].any()


@pytest.mark.parametrize("bad", [{"loss": "hinge"}, {"delta": 0}, {"lasso": -1}, {"lasso": np.inf}, {"ridge": "1"}])
@pytest.mark.parametrize("fit", [fit_optimum, fit_gradient_descent])
def test_bad_options_are_named(fit, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        fit([1, 2, 3], [1, 2, 4], **bad)


def test_what_needs_a_bowl_refuses_other_losses():
    X, y = random_problem(0)
    with pytest.raises(ValueError, match="loss must be"):
        curvature(X, loss="mae")
    with pytest.raises(ValueError, match="no closed form"):
        Objective(X, y, least_squares(X, y), Loss("mae"))
