import pickle
import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, Ridge

from linreg_core import fit_closed_form, fit_gradient_descent, mse, r_squared, rmse
from linreg_core.analysis.objective import make_objective
from linreg_core.closed_form import least_squares
from linreg_core.losses import Loss
from linreg_core.numerics.triangle import Triangle
from tests.references import (
    ROOT,
    SHARED_DATA,
    correct_digits,
    exact_least_squares,
    exact_wide_fit,
    one_feature,
    parameters,
    random_problem,
    three_features,
    with_ones,
)

NIST = ["Filip", "Longley", "NoInt1", "NoInt2", "Norris", "Pontius", *(f"Wampler{i}" for i in range(1, 6))]
HARD = ["timestamps", "microseconds", "mixed units", "extreme units", "cousins", "twins", "close twins", "years cubed"]


@pytest.mark.skipif(not (SHARED_DATA / "nist").is_dir(), reason="NIST's files are not beside the checkout")
@pytest.mark.parametrize("name", NIST)
def test_nist_certified_values(name):
    path = SHARED_DATA / "nist" / f"{name}.dat"
    certified = dict(re.findall(r"^\s*B(\d+)\s+(\S+)\s+\S+\s*$", path.read_text(), re.MULTILINE))
    data = np.loadtxt(path, skiprows=60)
    intercept = "0" in certified
    X = data[:, 1:] if data.shape[1] > 2 else data[:, 1:] ** np.arange(1, len(certified) + 1 - intercept)
    found = parameters(fit_closed_form(X, data[:, 0], intercept=intercept))[not intercept :]
    assert correct_digits(found, np.array(list(certified.values()), float)) >= (7 if name == "Filip" else 12.5)


def hard_input(kind, rows):
    rng = np.random.default_rng(rows)
    a, b, c, noise = rng.normal(size=(4, rows))
    stamps = 1.7e9 + np.sort(rng.uniform(0, 600, rows))
    X = {
        "timestamps": np.column_stack([stamps, a]),
        "microseconds": np.column_stack([1.7e15 + np.arange(rows) * 7.0, a]),
        "mixed units": np.column_stack([a * 1e6, b * 1e-6, c]),
        "extreme units": np.column_stack([a * 1e200, b * 1e-200]),
        "cousins": np.column_stack([a, a + 1e-3 * b, c]),
        "twins": np.column_stack([a, a + 1e-7 * b, c]),
        "close twins": np.column_stack([a, a + 1e-11 * b, c]),
        "years cubed": rng.uniform(1950, 2020, (rows, 1)) ** [1, 2, 3],
    }[kind]
    weights = [1e-200, 1e200] if kind == "extreme units" else np.arange(1, X.shape[1] + 1)
    return X, 5 + X @ weights + noise * (1e-9 if kind == "mixed units" else 0.1)


@pytest.mark.parametrize("rows", [30, 900, 20_000])
@pytest.mark.parametrize("kind", HARD)
def test_hard_input_matches_exact_arithmetic(kind, rows):
    X, y = hard_input(kind, rows)
    fit = fit_closed_form(X, y)
    assert fit.rank == X.shape[1] + 1
    assert correct_digits(parameters(fit), exact_least_squares(X, y)) >= 12.5


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_ordinary_large_input_matches_exact_arithmetic(seed, intercept):
    X, y = random_problem(seed, 12_000, 4)
    fit = fit_closed_form(X, y, intercept=intercept)
    assert correct_digits(parameters(fit)[not intercept :], exact_least_squares(X, y, intercept)) >= 12.5
    assert least_squares(X, y, intercept).rmse == pytest.approx(rmse(y, fit.predict(X)), rel=1e-10)


@pytest.mark.parametrize(
    ("data", "expected", "metrics"),
    [
        (
            three_features,
            [0.296386116347, 1.491001738337, -2.009615259046, 0.705302557942],
            [0.0100016017, 0.1000080083, 0.9985181745],
        ),
        (one_feature, [2.992060913877, 1.987349264972], [0.0104214186, 0.1020853497, 0.9927884807]),
    ],
)
def test_worked_examples(data, expected, metrics):
    X, y = data()
    fit = fit_closed_form(X, y)
    assert_allclose(parameters(fit), expected, atol=1e-11)
    assert_allclose([metric(y, fit.predict(X)) for metric in (mse, rmse, r_squared)], metrics, atol=1e-10)


def test_cases_that_trip_libraries():
    assert fit_closed_form(4e9 + np.array([0, 200, 400]), [0, 1, 2]).coef[0] == pytest.approx(0.005, rel=1e-14)
    huge = fit_closed_form(np.linspace(2e14, 3e14, 10), np.linspace(1, 0, 10))
    assert_allclose(parameters(huge), [3, -1e-14], rtol=1e-13)
    mixed = fit_closed_form([[1e7, 1], [2e7, 0], [3e7, 0], [4e7, 1]], [4, 3, 4, 7])
    assert_allclose(mixed.coef, [1e-7, 2], rtol=1e-13)
    x, y = np.arange(1, 8), [1, 3, 4, 5, 2, 3, 4]
    assert r_squared(y, fit_closed_form(x, y, intercept=False).predict(x)) == pytest.approx(-0.43092, abs=1e-5)


@pytest.mark.parametrize("rows", [8, 300, 200_000])
@pytest.mark.parametrize("twin", ["same", "triple", "shifted", "far", "dummies"])
def test_dependent_columns_are_named_and_share_their_weight(twin, rows):
    x, other, noise = np.random.default_rng(1).normal(size=(3, rows))
    x = (x > 0) * 1.0 if twin == "dummies" else x
    slope, offset = {"same": (1, 0), "triple": (3, 0), "shifted": (10, 10), "far": (1, 1e9), "dummies": (-1, 1)}[twin]
    y = 2 * x + other + noise
    fit = fit_closed_form(pd.DataFrame({"a": x, "other": other, "b": slope * x + offset}), y)
    alone = fit_closed_form(np.column_stack([x, other]), y)
    share = alone.coef[0] / (1 + slope**2)
    assert (fit.rank, fit.dependent) == (3, ("a", "b"))
    assert_allclose(fit.coef, [share, alone.coef[1], share * slope], rtol=1e-6)


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_fewer_rows_than_parameters_gives_the_shortest_weights(rows):
    X, y = random_problem(3, rows, 9)
    fit = fit_closed_form(X, y)
    assert fit.rank == rows
    assert_allclose(fit.coef, LinearRegression().fit(X, y).coef_, atol=1e-12)
    assert_allclose(fit.predict(X), y, atol=1e-12)


def test_constant_columns_and_targets():
    flat = fit_closed_form([0.1] * 7, np.arange(7))
    assert (flat.intercept, flat.coef[0], flat.rank, flat.dependent) == (3, 0, 1, ("x1",))
    assert_allclose(parameters(fit_closed_form([1, 2, 4], [0.1] * 3)), [0.1, 0], atol=1e-16)
    assert fit_closed_form([0, 0], [1, 2], intercept=False).rank == 0
    assert np.isnan(r_squared([0.1] * 3, [0.1, 0.2, 0.1]))


@given(st.integers(0, 999), st.lists(st.integers(-9, 9), min_size=4, max_size=4), st.booleans())
def test_predictions_and_rank_ignore_units_and_offsets(seed, exponents, dependent):
    X, y = random_problem(seed, features=4)
    if dependent:
        X[:, 3] = X[:, 0] - 2 * X[:, 1]
    moved = (X + np.array([1e3, 0, -50, 7])) * 10.0 ** np.array(exponents)
    before, after = fit_closed_form(X, y), fit_closed_form(moved, y)
    assert before.rank == after.rank == 5 - dependent
    assert_allclose(after.predict(moved), before.predict(X), atol=1e-8)


@given(st.integers(0, 999), st.floats(1e-6, 1e4), st.booleans(), st.sampled_from([2, 60]))
def test_ridge_matches_scikit_learn(seed, ridge, intercept, rows):
    X, y = random_problem(seed, rows)
    reference = Ridge(alpha=rows * ridge, fit_intercept=intercept, solver="svd").fit(X, y)
    fit = fit_closed_form(X, y, ridge=ridge, intercept=intercept)
    assert_allclose(parameters(fit), np.append(reference.intercept_, reference.coef_), rtol=1e-7, atol=1e-10)


def test_a_vanishing_ridge_tends_to_the_shortest_answer():
    x, y = one_feature()
    X = np.column_stack([x, 3 * x])
    assert_allclose(fit_closed_form(X, y, ridge=1e-40).coef, fit_closed_form(X, y).coef, rtol=1e-10)


@pytest.mark.parametrize("solver", [fit_closed_form, fit_gradient_descent])
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([1, np.nan], [1, 2], "X contains NaN"),
        ([1, None], [1, 2], "NaN"),
        (pd.Series([1, None], dtype="Int64"), [1, 2], "NaN"),
        ([1, 2], [1, np.inf], "y contains infinity"),
        ([], [], "empty"),
        ([1, 2, 3], [1, 2], "3 rows but y has 2"),
        ([[1, 2], [3]], [1, 2], "different lengths"),
        (["a", "b"], [1, 2], "not a number"),
        ([1j, 2], [1, 2], "complex"),
        (np.ones((2, 2, 2)), [1, 2], "1-D or 2-D"),
        ([1, 2], np.ones((2, 2)), "single column"),
    ],
)
def test_bad_input_names_its_cause(solver, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        solver(X, y)


@pytest.mark.parametrize("shape", [(400_000, 10), (200, 20_000)])
@pytest.mark.parametrize("ridge", [0, 0.1])
@pytest.mark.parametrize("twins", [False, True])
def test_large_input_is_neither_copied_nor_changed(twins, ridge, shape):
    X, y = random_problem(0, *shape)
    X[:, 1] = X[:, 0] + (1e-8 if twins else 1) * X[:, 1]
    X.flags.writeable = y.flags.writeable = False
    tracemalloc.start()
    assert fit_closed_form(X, y, ridge=ridge).rank == min(len(X), X.shape[1] + 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4


def test_importing_the_core_leaves_pandas_alone():
    code = "import sys, linreg_core; print({'pandas', 'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


@pytest.mark.parametrize("solver", [fit_closed_form, fit_gradient_descent])
def test_a_frames_columns_are_matched_by_name(solver):
    X, y = random_problem(0)
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    fit = solver(frame, y)
    assert_allclose(fit.predict(frame[["c", "a", "b"]]), fit.predict(X))


@pytest.mark.parametrize("solver", [fit_closed_form, fit_gradient_descent])
def test_pandas_labels_that_disagree_are_refused(solver):
    frame = pd.DataFrame({"a": [3.0, 1, 2, 5], "b": [1.0, 0, 4, 2], "c": [0.0, 1, 1, 7]})
    y = 2 * frame["a"]
    with pytest.raises(ValueError, match="different row labels"):
        solver(frame[["a"]].sort_values("a"), y)
    with pytest.raises(ValueError, match="different row labels"):
        mse(y, y.sort_values())
    with pytest.raises(ValueError, match=r"fitted to the columns \['a', 'b'\], but X has the columns \['b', 'c'\]"):
        solver(frame[["a", "b"]], y).predict(frame[["b", "c"]])
    ordered = frame.sort_values("a")
    assert solver(ordered["a"], y.loc[ordered.index]).coef[0] == pytest.approx(2)


@pytest.mark.parametrize("ridge", [0, 1e-30, 1e-9])
@pytest.mark.parametrize("intercept", [True, False])
@given(st.integers(0, 9999), st.sampled_from([0, 5, 100, 2000, 1e6]), st.integers(4, 15), st.integers(1, 3))
def test_weights_for_all_but_dependent_powers_really_fit_the_rows(ridge, intercept, seed, offset, degree, columns):
    rng = np.random.default_rng(seed)
    x = offset + rng.integers(0, 25, (rng.choice([12, 25, 150]), columns))
    y = np.sin(x[:, 0] / 4) + rng.normal(0, 0.1, len(x))
    X = np.hstack([x[:, [j]] ** np.arange(1.0, degree + 1) for j in range(columns)])
    squared = X[:, :2]  # a simpler model that this one contains
    simpler = mse(y, fit_closed_form(squared, y, intercept=intercept, ridge=ridge).predict(squared))
    assert mse(y, fit_closed_form(X, y, intercept=intercept, ridge=ridge).predict(X)) < 1.05 * simpler


def exact_ridge(X, y, price, intercept=True):
    """Ridge with n·ridge = price², as exact least squares with one more row per weight."""
    d = X.shape[1]
    design = np.vstack([with_ones(X), price * np.eye(d + 1)[1:]])[:, not intercept :]
    return exact_least_squares(design, np.pad(y, (0, d)), intercept=False)


def ridge_digits(X, y, exponent, intercept=True):
    """The fewer of the API's and the page's."""
    ridge, price = len(y) * 4.0**exponent, len(y) * 2.0**exponent  # both are exact in float64
    page = make_objective(X, y, least_squares(X, y, intercept), Loss("mse", ridge, intercept)).best
    right, fits = exact_ridge(X, y, price, intercept), (fit_closed_form(X, y, ridge=ridge, intercept=intercept), page)
    return min(correct_digits(parameters(fit)[not intercept :], right) for fit in fits)


@pytest.mark.parametrize("exponent", [-35, -10, 3])
@pytest.mark.parametrize("rows", [30, 900])
@pytest.mark.parametrize("kind", sorted(set(HARD) - {"extreme units"}))
def test_ridge_on_hard_input_matches_exact_arithmetic(kind, rows, exponent):
    assert ridge_digits(*hard_input(kind, rows), exponent) >= 12.5


@pytest.mark.parametrize("exponent", [-20, -4])
@pytest.mark.parametrize("rows", [30, 900])
@pytest.mark.parametrize("kind", ["timestamps", "microseconds", "mixed units", "twins", "years cubed"])
def test_ridge_on_standardised_weights_matches_exact_arithmetic(kind, rows, exponent):
    X, y = hard_input(kind, rows)
    objective = make_objective(X, y, least_squares(X, y), Loss("mse", rows * 4.0**exponent), "standardised")
    prices = rows * 2.0**exponent * objective.scaling.scale
    assert correct_digits(parameters(objective.best), exact_ridge(X, y, np.append(0, prices))) >= 12.5


def with_categories(seed, rows, features):
    """The first three columns are all the levels of one category."""
    X, y = random_problem(seed, rows, features)
    X[:, :3] = np.arange(rows)[:, None] % 3 == np.arange(3)
    return X, y + X[:, :3] @ [1, 2, -4]


@pytest.mark.parametrize("exponent", [-22, -9])
@pytest.mark.parametrize("gap", [0, 1e-9, 1e-4])
def test_ridge_on_many_rows_with_categories_and_twins_matches_exact_arithmetic(gap, exponent):
    X, y = with_categories(0, 9000, 6)
    X[:, 5] = X[:, 4] + gap * X[:, 5]
    assert ridge_digits(X, y, exponent) >= 12.5


@given(st.integers(0, 999), st.integers(2, 8), st.sampled_from([0, 600, 3e7]), st.integers(-10, 3), st.booleans())
def test_wide_ridge_matches_exact_arithmetic(seed, rows, seconds, exponent, intercept):
    X, y = random_problem(seed, rows, 10)
    if seconds:
        X[:, 0] = 1.7e9 + np.random.default_rng(seed).uniform(0, seconds, rows)
    assert ridge_digits(X, y, exponent, intercept) >= 12.5


def uneven_wide_input(kind, rows, features):
    X, y = random_problem(features, rows, features)
    rng = np.random.default_rng(rows)
    stamps = 1.7e9 + rng.uniform(0, 3e7, rows)
    X[:, :4] = {
        "several units": X[:, :4] * [1e7, 3e10, 1e5, 1e4] + [1.7e9, 1.7e12, 3e5, 0],
        "extreme units": X[:, :4] * [1e40, 1e-20, 1, 1],
        "start and end": np.column_stack([stamps, stamps + rng.uniform(0, 3600, rows), X[:, 2:4]]),
        "constants": np.column_stack([stamps, np.full((rows, 2), [1e12 + 0.1, 0]), X[:, 3]]),
        "powers of years": rng.uniform(1950, 2020, (rows, 1)) ** [1, 2, 3, 4],
        "one huge value": X[:, :4] + 1e9 * np.eye(rows, 4),
    }.get(kind, X[:, :4])
    if kind == "every scale":
        X *= 10 ** rng.uniform(-6, 6, features)
    if kind == "every offset":
        X += 10 ** rng.uniform(0, 8, features)
    if kind == "target follows time":
        X[:, 0], y = stamps, y + 2 * stamps
    return X, y


UNEVEN = ["several units", "extreme units", "start and end", "constants", "powers of years", "one huge value"]


@pytest.mark.parametrize("ridge", [0, 1e-4])
@pytest.mark.parametrize("shape", [(2, 5), (9, 10), (9, 400), (5, 9000)])
@pytest.mark.parametrize("kind", [*UNEVEN, "every scale", "every offset", "target follows time"])
def test_wide_input_in_uneven_units_matches_exact_arithmetic(kind, shape, ridge):
    X, y = uneven_wide_input(kind, *shape)
    assert_allclose(parameters(fit_closed_form(X, y, ridge=ridge)), exact_wide_fit(X, y, ridge), rtol=10**-12.5)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("ridge", [0, 1e-3])
@pytest.mark.parametrize("shape", [(40, 4000), (120, 120), (121, 120), (3000, 60)])
@pytest.mark.parametrize("repeats", [False, True])
def test_every_shape_matches_the_singular_value_decomposition(repeats, shape, ridge, order):
    X, y = with_categories(1, *shape)
    if repeats:
        X[-1], X[:, -1], X[:, -2] = X[0], X[:, 5], 0.1
    fit = fit_closed_form(np.asarray(X, order=order), y, ridge=ridge)
    reference = (Ridge(alpha=len(y) * ridge, solver="svd") if ridge else LinearRegression(tol=1e-11)).fit(X, y)
    assert_allclose(parameters(fit), np.append(reference.intercept_, reference.coef_), atol=1e-9)
    assert fit.rank == np.linalg.matrix_rank(with_ones(X))


@pytest.mark.parametrize("rows", [40, 200_000])
@pytest.mark.parametrize(("gap", "rank", "twins"), [(0, 5, ("x5", "x6")), (1e-9, 6, ())])
def test_ridge_reports_the_data_as_it_was_when_fitted(gap, rank, twins, rows):
    X, y = with_categories(2, rows, 6)
    X[:, 5] = X[:, 4] + gap * X[:, 5]
    fit = fit_closed_form(X, y, ridge=0.1)
    X[:] = y[:] = 0
    for result in (pickle.loads(pickle.dumps(fit)), fit):
        assert (result.rank, result.dependent) == (rank, ("x1", "x2", "x3", *twins))


@pytest.mark.parametrize("ridge", [0, 0.1])
@pytest.mark.parametrize("features", [12, 400])
@pytest.mark.parametrize("unit", [1, 1e7])
def test_a_wide_column_that_nothing_can_replace_is_not_dependent(unit, features, ridge):
    X, y = random_problem(0, 6, features)
    X[:, 0] *= unit
    assert len(fit_closed_form(X, y, ridge=ridge).dependent) == features
    X[1, 1:] = X[0, 1:]  # now only the first column tells these two rows apart
    fit = fit_closed_form(X, y, ridge=ridge)
    assert (fit.rank, fit.dependent) == (6, tuple(f"x{j}" for j in range(2, features + 1)))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("multiple", [1, 3])
def test_a_repeated_power_does_not_implicate_the_other_powers(multiple, seed):
    X, y = random_problem(seed, 10_000, 6)
    X[:, :3] = np.random.default_rng(seed).uniform(1950, 2020, (len(y), 1)) ** [1, 2, 3]
    X[:, 5] = multiple * X[:, 0]
    assert fit_closed_form(X, y).dependent == ("x1", "x6")


@given(st.integers(0, 999), st.integers(2, 80), st.integers(0, 12))
def test_the_estimated_condition_number_is_near_the_true_one(seed, features, closeness):
    X, _ = random_problem(seed, features + 5, features)
    X[:, 1] = X[:, 0] + 10.0**-closeness * X[:, 1]
    true = np.linalg.cond(X / np.linalg.norm(X, axis=0))
    assert true / 5 < Triangle(np.linalg.qr(X, mode="r")).condition < true * 1.05


@pytest.mark.parametrize("rows", [3, 30])
def test_the_smallest_and_largest_ridges_reach_their_limits(rows):
    X, y = random_problem(0, rows, 8)
    assert_allclose(fit_closed_form(X, y, ridge=5e-324).coef, fit_closed_form(X, y).coef, rtol=1e-10)
    assert_allclose(fit_closed_form(X, y, ridge=1.7e308).predict(X), y.mean())


@pytest.mark.parametrize("seed", range(10))
def test_near_twins_do_not_implicate_other_columns_in_an_exact_dependence(seed):
    X, y = random_problem(seed, 1500, 20)
    X[:, 0] = 0.3 * X[:, 1] - 1.7 * X[:, 2]
    X[:, 3] = X[:, 4] + 1e-9 * X[:, 3]
    assert fit_closed_form(X + 50, y).dependent == ("x1", "x2", "x3")
