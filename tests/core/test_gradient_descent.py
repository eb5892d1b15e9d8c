from itertools import chain, islice, starmap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from linreg_core import curvature, fit_closed_form, fit_gradient_descent, generate_line
from linreg_core.analysis.many_rates import remaining_error, sweep
from linreg_core.analysis.objective import objective_of
from linreg_core.analysis.rates import enough_steps, steps_needed, watchable_rate, zones
from linreg_core.analysis.runs import Recorder
from linreg_core.analysis.stretches import stretches
from linreg_core.gradient_descent import Method
from linreg_core.losses import Loss
from linreg_core.optimizers import OPTIMIZERS
from tests.references import one_feature, parameters, random_problem, textbook_descent, three_features, with_ones

LINEAR = ["gd", "momentum", "nesterov"]
seeds = st.integers(0, 9999)


@given(seeds, st.sampled_from(["mse", "half_mse"]), st.sampled_from([0, 0.3]), st.booleans())
def test_the_shortcut_equals_the_loss_over_rows(seed, name, ridge, intercept):
    (X, y), loss = random_problem(seed), Loss(name, ridge, intercept)
    objective, design = objective_of(X, y, loss), with_ones(X) if intercept else X
    thetas = np.random.default_rng(seed).normal(size=(5, design.shape[1]))
    assert_allclose(objective.minimum + objective.excess(thetas), loss.value(design, y, thetas))
    assert_allclose(objective.gradient(thetas), loss.gradient(design, y, thetas), atol=1e-10)


@pytest.mark.parametrize(
    ("data", "options", "first", "tenth", "rates"),
    [
        (
            three_features,
            {"lr": 0.01, "steps": 5000, "loss": "mse"},
            [0.00180022214, 0.029675479244, -0.040752343556, 0.01173396784],
            [0.019730751027, 0.271172605347, -0.372215603786, 0.108987338626],
            [0.9062574246, 0.5105311997],
        ),
        (
            one_feature,
            {"lr": 0.1, "steps": 1000, "loss": "half_mse"},
            [0.314957690269, 0.097154262881],
            [2.028788218929, 0.747132189081],
            [1.9805677698, 1.4603503523],
        ),
    ],
)
def test_worked_examples(data, options, first, tenth, rates):
    X, y = data()
    fit, shape = fit_gradient_descent(X, y, **options), curvature(X, loss=options["loss"])
    assert (fit.status, len(fit.path)) == ("converged", options["steps"] + 1)
    assert_allclose(fit.path[[1, 10]], [first, tenth], atol=1e-11)
    assert_allclose(parameters(fit), parameters(fit_closed_form(X, y)), atol=1e-11)
    assert_allclose([shape.stability_limit, shape.fastest_rate], rates, atol=1e-9)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("batch_size", [None, 1, 7])
@pytest.mark.parametrize(("half", "ridge", "decay"), [(False, 0, 0), (True, 0.3, 0.05)])
def test_every_step_equals_the_textbook_loop(optimizer, batch_size, half, ridge, decay):
    X, y = random_problem(5)
    loss = "half_mse" if half else "mse"
    options = {"optimizer": optimizer, "ridge": ridge, "decay": decay}
    fit = fit_gradient_descent(X, y, lr=0.002, steps=300, loss=loss, batch_size=batch_size, seed=4, **options)
    batches = batch_size and Method(batch_size=batch_size, seed=4).batches(len(y))
    path = textbook_descent(X, y, 0.002, 300, half=half, batches=batches, **options)
    losses = np.mean((path @ with_ones(X).T - y) ** 2, axis=1) + ridge * np.sum(path[:, 1:] ** 2, axis=1)
    assert_allclose(fit.path, path, rtol=1e-9, atol=1e-11)
    assert_allclose(fit.losses, losses / (1 + half), rtol=1e-9)


def test_each_pass_uses_every_row_once_in_a_new_order():
    batches = list(islice(Method(batch_size=4, seed=1).batches(10), 6))
    first, second = np.concatenate(batches[:3]), np.concatenate(batches[3:])
    assert [len(batch) for batch in batches] == [4, 4, 2] * 2
    assert sorted(first) == sorted(second) == list(range(10))
    assert list(first) != list(second)


@given(seeds, st.floats(0.01, 0.999))
def test_plain_descent_below_the_limit_never_raises_the_loss(seed, share):
    X, y = random_problem(seed)
    limit = 2 / np.linalg.eigvalsh(2 / len(y) * with_ones(X).T @ with_ones(X))[-1]
    assert (np.diff(fit_gradient_descent(X, y, lr=share * limit, steps=200).losses) <= 1e-12).all()


@given(seeds, st.sampled_from(list(OPTIMIZERS)))
def test_a_full_batch_equals_no_batches(seed, optimizer):
    X, y = random_problem(seed)
    full = fit_gradient_descent(X, y, steps=30, optimizer=optimizer, batch_size=len(y), seed=seed)
    assert_array_equal(full.path, fit_gradient_descent(X, y, steps=30, optimizer=optimizer).path)


@pytest.mark.parametrize("optimizer", LINEAR)
def test_zones_are_where_the_textbook_loop_changes_behaviour(optimizer):
    X, y = random_problem(2)
    objective = objective_of(X, y, Loss())
    marks = zones(objective, Method(optimizer))

    def steep_error(rate):
        path = textbook_descent(X, y, rate, 2500, optimizer)
        return (path - objective.optimum) @ objective.curvature.directions[0]

    assert abs(steep_error(0.99 * marks.diverges_above)[-1]) < 1e-6
    assert abs(steep_error(1.01 * marks.diverges_above)[-1]) > 1e6
    smooth, swinging = steep_error(0.95 * marks.smooth_below), steep_error(1.2 * marks.smooth_below)
    assert (smooth / smooth[0]).min() > -1e-13 > (swinging / swinging[0]).min()
    assert (
        fit_gradient_descent(X, y, lr=1.0001 * marks.diverges_above, steps=3, optimizer=optimizer).status == "diverged"
    )


def test_divergence_keeps_the_finite_part():
    x = np.array([0, 50, 100])
    fit = fit_gradient_descent(x, 5 * x + 3, lr=0.01)
    assert fit.status == "diverged"
    assert 10 < len(fit.path) == len(fit.losses) < 1001
    assert np.isfinite(fit.path).all()
    assert np.isfinite(fit.losses).all()
    assert fit_gradient_descent(x, 5 * x + 3, lr=1e308).status == "diverged"


def test_slow_is_not_converged():
    x = np.array([0, 0.5, 1])
    assert fit_gradient_descent(x, 5 * x + 3, lr=1e-12).status == "unfinished"
    assert fit_gradient_descent(4e9 + x, 5 * x).status == "unfinished"
    done = fit_gradient_descent(x, 5 * x + 3, lr=0.01, steps=10_000)
    assert done.status == "converged"
    assert_allclose(parameters(done), [3, 5], atol=1e-6)


def test_any_minimiser_counts_with_dependent_columns():
    x, y = one_feature()
    fit = fit_gradient_descent(np.column_stack([x, x]), y, start=[0, 5, -5], steps=60)
    assert fit.status == "converged"
    assert fit.coef[0] - fit.coef[1] == pytest.approx(10)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("batch_size", [1, 10])
def test_noise_around_the_optimum_is_hovering(seed, batch_size):
    x, y = one_feature()
    assert fit_gradient_descent(x, y, lr=0.05, batch_size=batch_size, seed=seed).status == "hovering"
    assert fit_gradient_descent(x, y, lr=1e-4, batch_size=batch_size, seed=seed).status == "unfinished"
    assert fit_gradient_descent(x, 2 * x + 1, lr=0.1, batch_size=batch_size, seed=seed).status == "converged"


@given(seeds, st.sampled_from(list(OPTIMIZERS)), st.sampled_from([None, 1, 8, 59]))
def test_the_automatic_rate_is_safe(seed, optimizer, batch_size):
    fit = fit_gradient_descent(*random_problem(seed), optimizer=optimizer, batch_size=batch_size, steps=300)
    assert fit.status != "diverged"
    assert np.median(fit.losses[-50:]) < 2 * fit.losses[0]


@given(seeds, st.sampled_from(LINEAR))
def test_the_watchable_rate_converges_in_the_default_steps_but_not_at_once(seed, optimizer):
    objective, method, start = objective_of(*random_problem(seed), Loss()), Method(optimizer), np.zeros(4)
    rate = watchable_rate(objective, method, start)
    result = Recorder(objective, method, rate, start).run(enough_steps(objective, method, start))
    assert result.status == "converged"
    assert result.converged_at > 25
    assert steps_needed(objective, method, rate, start) == pytest.approx(result.converged_at, rel=0.35)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_many_rates_at_once_equal_single_runs(optimizer):
    objective, method, start = objective_of(*random_problem(1), Loss()), Method(optimizer), np.array([3.0, -2, 1, 0])
    rates, at = np.array([0.001, 0.3, 0.9, 1.2]) / objective.curvature.steepest, np.array([0, 1, 7, 300, 3000])
    directions, swept = objective.curvature.directions, sweep(objective, method, rates, start, at)
    singles = [Recorder(objective, method, rate, start).run(3000) for rate in rates]
    loops = [np.array([theta for theta, _ in islice(objective.walk(method, rate, start), 3001)]) for rate in rates]
    assert_array_equal(swept.paths, [loop[at] for loop in loops])
    assert_allclose(loops, [single.path for single in singles], atol=1e-12 * (optimizer in LINEAR), rtol=0)
    assert [single.arrived_at or -1 for single in singles] == list(swept.arrivals)
    if optimizer in LINEAR:
        errors = remaining_error(objective, method, rates, at) * (directions @ (start - objective.optimum))
        assert_allclose(objective.optimum + errors @ directions, swept.paths, atol=1e-9)


@given(seeds, st.sampled_from(list(OPTIMIZERS)), st.lists(st.integers(0, 2000), min_size=4, max_size=4))
def test_the_step_of_convergence_does_not_depend_on_the_budget(seed, optimizer, budgets):
    fits = [fit_gradient_descent(*random_problem(seed, features=1), optimizer=optimizer, steps=n) for n in budgets]
    counts = {fit.converged_at for fit in fits} - {None}
    assert len(counts) <= 1
    for count in counts:
        at, before = (
            fit_gradient_descent(*random_problem(seed, features=1), optimizer=optimizer, steps=n)
            for n in (count, count - 1)
        )
        assert (at.converged_at, before.converged_at) == (count, None)


@given(seeds, st.sampled_from(list(OPTIMIZERS)), st.floats(-1, 2.5), st.sampled_from([0.01, 0.1]), st.integers(5, 600))
def test_without_an_exact_limit_a_run_diverged_only_if_it_ended_high(seed, optimizer, power, decay, steps):
    data = generate_line(seed=seed)
    fit = fit_gradient_descent(data.X, data.y, optimizer=optimizer, lr=10**power, decay=decay, steps=steps)
    assert (fit.status == "diverged") == (fit.losses[-1] > 2 * fit.losses[0])


@pytest.mark.parametrize(
    ("shift", "options", "status"),
    [
        (0, {"lr": 1, "decay": 0.01}, "diverged"),
        (0, {"lr": 0.5, "decay": 0.1}, "converged"),
        (0, {"lr": 0.3, "batch_size": 5, "optimizer": "momentum", "steps": 400}, "diverged"),
        (100, {"batch_size": 10}, "unfinished"),
        (0, {"lr": 1, "optimizer": "adam", "steps": 40}, "unfinished"),
        (0, {"lr": 1, "optimizer": "adam", "steps": 120}, "unfinished"),
        (0, {"lr": 0.2, "optimizer": "rmsprop"}, "hovering"),
    ],
)
def test_where_no_limit_is_exact_the_status_follows_what_happened(shift, options, status):
    data = generate_line()
    assert fit_gradient_descent(data.X + shift, data.y, **options).status == status


def test_without_an_intercept_the_first_column_stays_zero():
    X, y = random_problem(0)
    fit = fit_gradient_descent(X, y, intercept=False)
    assert not fit.path[:, 0].any()
    assert_allclose(fit.coef, np.linalg.lstsq(X, y)[0], atol=1e-8)


@pytest.mark.parametrize(
    "bad",
    [
        {"lr": 0},
        {"lr": np.nan},
        {"steps": -1},
        {"steps": 1.5},
        {"loss": "hinge"},
        {"start": [1]},
        {"ridge": -1},
        {"optimizer": "sgd"},
        {"batch_size": 0},
        {"decay": -1},
        {"seed": -1},
        {"momentum": 1},
    ],
)
def test_bad_options_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        fit_gradient_descent([1, 2, 3], [1, 2, 4], **bad)


@given(seeds, st.sampled_from(["momentum", "nesterov"]), st.floats(0, 0.97))
def test_any_momentum_follows_the_textbook_loop_and_has_its_own_limit(seed, optimizer, momentum):
    X, y = random_problem(seed)
    limit = zones(objective_of(X, y, Loss()), Method(optimizer, momentum=momentum)).diverges_above
    fit = fit_gradient_descent(X, y, lr=0.9 * limit, steps=600, optimizer=optimizer, momentum=momentum)
    assert_allclose(fit.path, textbook_descent(X, y, 0.9 * limit, 600, optimizer, momentum=momentum), atol=1e-9)
    assert fit.losses[-1] < fit.losses[0]
    assert np.abs(textbook_descent(X, y, 1.05 * limit, 300, optimizer, momentum=momentum)[-1]).max() > 1e3


@given(seeds, st.sampled_from(LINEAR), st.sampled_from([1, 3, 20]), st.sampled_from([1e-9, 0.01, 0.5, 0.99]))
def test_leaping_gives_the_steps_and_the_velocities_of_the_loop(seed, optimizer, features, share):
    X, y = random_problem(seed, features=features)
    objective, method = objective_of(X * np.geomspace(1, 100, features), y, Loss("mse", seed % 2)), Method(optimizer)
    run = (
        method,
        share * zones(objective, method).diverges_above,
        np.random.default_rng(seed).normal(size=features + 1),
    )
    leapt = chain.from_iterable(starmap(zip, stretches(objective, *run)))
    found, right = ([[theta, *state] for theta, state in islice(steps, 700)] for steps in (leapt, objective.walk(*run)))
    assert (np.abs(np.subtract(found, right)) <= 1e-10 * np.abs(right).max(axis=0)).all()


@pytest.mark.parametrize("optimizer", LINEAR)
def test_a_long_run_in_a_narrow_valley_is_the_textbook_loop_however_far_it_is_taken(optimizer):
    X, y = one_feature()
    X = X + 100
    whole, part = (fit_gradient_descent(X, y, lr=5e-5, steps=steps, optimizer=optimizer) for steps in (20_000, 4500))
    assert_allclose(whole.path, textbook_descent(X, y, 5e-5, 20_000, optimizer), rtol=1e-9, atol=1e-12)
    assert_array_equal(whole.path[:4501], part.path)


@pytest.mark.parametrize("far", [1.0, 1e3, 1e5, 1e10, 1e40, 1e100])
def test_the_step_of_arrival_is_the_loops_from_any_distance(far):
    objective, method, start = objective_of(*random_problem(2), Loss()), Method(), np.full(4, far)
    rate = objective.curvature.fastest_rate
    looped = sweep(objective, method, np.array([rate]), start, np.array([20_000])).arrivals[0]
    assert Recorder(objective, method, rate, start).run(20_000).converged_at == looped > 0
