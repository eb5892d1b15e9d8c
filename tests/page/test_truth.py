"""Whatever the page says was run, and running it again says the same."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_core.analysis.rates import zones
from linreg_core.optimizers import OPTIMIZERS
from linreg_ui import Playground
from linreg_ui.figures.solvers import recommendation
from linreg_ui.figures.stage import loss_box
from linreg_ui.lab import comparisons, rates, results
from linreg_ui.lab.experiment import run_experiment
from linreg_ui.player.payload import Staging, lasting_parts, moment
from linreg_ui.player.runs import drawn_runs
from linreg_ui.state.changes import revise
from linreg_ui.text.names import shortened
from linreg_ui.text.numbers import number
from linreg_ui.text.verdict import verdict
from tests.page.opening import experiment_of, gesture, visit_of
from tests.references import exact_lasso_minimum, exact_least_squares, textbook_descent, with_ones


def mixed(seed, /, **choices):
    dice = random.Random(seed)
    return "&".join(f"{name}={value}" for name, values in choices.items() if (value := dice.choice(values)) is not None)


def applied(experiment, settings):
    return run_experiment(revise(experiment.requested, **settings))


@pytest.mark.parametrize("seed", range(40))
def test_every_score_is_that_of_the_reported_weights_on_the_rows(seed):
    query = mixed(
        seed, data=["iris", "tips", "gapminder", "line", "many"], degree=[1, 4, 9, 15], v=[1, 2], centre=[1, 2010],
        scaling=["raw", "standardised"], origin=[0, 0, 1], ridge=[0, 0, 1e-20, 0.1], test=[0, 0.3], steps=[20],
    )  # fmt: skip
    experiment, found = experiment_of(query), Playground.open(query).results
    design, weights = experiment.data.design, np.array(list(found.closed_form.values()))
    X, y = design.X[: design.train], design.y[: design.train]
    predicted = (X if experiment.settings.origin else with_ones(X)).astype(np.longdouble) @ weights
    assert found.r_squared == pytest.approx(1 - float(np.mean((predicted - y) ** 2)) / y.var(), abs=1e-4)
    line = Playground.open(query, degree=1).results
    assert found.r_squared > line.r_squared - 1e-3
    assert lasting_parts(experiment)["scene"]["bestMse"] == pytest.approx((1 - found.r_squared) * y.var())


@pytest.mark.parametrize("seed", range(60))
def test_advice_reaches_convergence_in_the_steps_that_it_promised(seed):
    query = mixed(
        seed, data=["line", "line", "many", "iris"], centre=[-10, -3, 0, 2, 7, 1000], correlation=[0.5, 0.99],
        lr=[None, 1e-4, 0.01, 0.3, 5], steps=[None, None, 10, 300], optimizer=["gd", "gd", *OPTIMIZERS],
        batch=[None, None, None, 5], decay=[0, 0, 0, 1], ridge=[0, 0, 0, 1e6], scaling=[None, "raw"],
        loss=["mse", "mse", "half_mse", "huber"],
    )  # fmt: skip
    visit, before = visit_of(query), Playground.open(query).results
    if before.status == "converged":
        assert (before.advice, visit.message()["moment"]["advice"]) == (None, None)
        return
    promised = int(re.search(r"gets there in ([\d,]+) step", before.verdict)[1].replace(",", ""))
    assert Playground.open(query, **before.advice).results.converged_at == promised
    assert gesture(visit, set=visit.message()["moment"]["advice"]["set"]).shown.trace.converged_at == promised


@pytest.mark.parametrize("centre", range(-10, 11))
def test_advice_on_a_slow_rate_works_at_every_centre(centre):
    link = f"?centre={centre}&lr=0.001"
    assert Playground.open(link, **Playground.open(link).results.advice).results.status == "converged"


def test_scaling_is_not_advised_where_it_changes_nothing():
    advice = Playground.open("data=many&features=50&correlation=0.99&rows=60").results.advice
    assert (
        advice is None
        or Playground.open("data=many&features=50&correlation=0.99&rows=60", **advice).results.converged_at
    )
    assert advice is None or set(advice) != {"scaling"}


@pytest.mark.parametrize("seed", range(16))
def test_the_fastest_mark_is_the_measured_best_and_each_stop_ends_as_its_preview_said(seed):
    query = mixed(
        seed, centre=[0, 1, 4], noise=[0.3, 1, 5], optimizer=["gd", "gd", "momentum", "adam"], start=[None, "5_-3"]
    )
    experiment = experiment_of(query)
    stops, statuses, best = (
        rates.previews(experiment).rates,
        rates.outcomes(experiment).statuses,
        rates.fastest(experiment),
    )
    runs = [applied(experiment, {"lr": float(rate)}).trace for rate in stops]
    assert [run.status.replace("hovering", "unfinished") for run in runs] == statuses
    if best is not None:
        near = [
            applied(experiment, {"lr": best * share}).trace
            for share in (1, 0.95, 1.05)[: 1 if "momentum" in query else 3]
        ]
        assert near[0].converged_at == min(run.converged_at or np.inf for run in runs + near)
    assert (best is None) == ("adam" in query)


@pytest.mark.parametrize("seed", range(24))
def test_an_automatic_run_ends_with_every_shown_digit_equal(seed):
    experiment = experiment_of(
        mixed(
            seed, data=["line", "line", "many", "iris", "tips"], noise=[0, 1, 5], centre=[0, 1, 3], intercept=[0, 4],
            optimizer=["gd", "momentum", "nesterov", "adam"], test=[0, 0.2], ridge=[0, 0.5], seed=range(99),
        )
    )  # fmt: skip
    closed = results.closed_form_parameters(experiment)
    assert_allclose(results.descent_parameters(experiment), closed, rtol=1e-7, atol=1e-9)
    assert [number(value, 6) for value in results.shown_descent(experiment)] == [number(value, 6) for value in closed]
    assert results.descent_scores(experiment) == results.closed_form_scores(experiment)
    assert "the closed form" in verdict(experiment).text


def test_a_run_that_is_cut_short_does_not_claim_the_closed_form():
    assert "still a little off" in verdict(experiment_of("noise=5&steps=110")).text


@pytest.mark.parametrize(
    "query",
    [
        "",
        "steps=40",
        "data=three-features&optimizer=adam&lr=0.05",
        "optimizer=rmsprop",
        "batch=5",
        "loss=huber&decay=0.01",
    ],
)
def test_every_point_of_the_rates_view_gives_what_it_said(query):
    experiment = experiment_of(query)
    swept = comparisons.rate_sweep(experiment)
    for arrival, loss, settings in list(zip(swept.arrivals, swept.losses, swept.applying, strict=True))[::2]:
        trial = applied(experiment, settings)
        assert trial.trace.converged_at == (arrival if arrival >= 0 else None), settings
        if swept.arrivals.max() < 0 and loss < 1e3:
            assert trial.objective.minimum + trial.trace.excess[-1] == pytest.approx(loss)


@pytest.mark.parametrize("query", ["centre=2", "data=iris&test=0.3&ridge=0.1", "rows=20000&curve=1&lr=0.01&steps=9"])
def test_every_point_of_the_other_views_gives_what_it_said(query):
    experiment = experiment_of(query)
    for settings, trial in comparisons.scalings(experiment):
        assert applied(experiment, settings).trace.converged_at == trial.trace.converged_at
    for name, errors in (
        ("ridge", comparisons.ridge_errors(experiment)),
        ("degree", comparisons.degree_errors(experiment)),
    ):
        for value, training, unseen in list(zip(errors.values, errors.training, errors.unseen, strict=True))[::4]:
            trial = applied(experiment, {name: int(value) if name == "degree" else value, "steps": 5})
            found = results.closed_form_scores(trial)["training"].mse, results.unseen_score(trial).mse
            assert found == pytest.approx((training, unseen), rel=1e-6)


def test_a_count_does_not_depend_on_the_budget():
    link = "data=three-features&optimizer=adam&lr=0.05"
    counts = {experiment_of(f"{link}&steps={steps}").trace.arrived_at for steps in (300, 1000, 5000)}
    assert counts == {Playground.open(link, steps=1000).results.converged_at}


def test_a_race_compares_the_loss_descended_at_equal_length():
    experiment = experiment_of("ridge=2&lr=0.1&steps=200&pin=lr_0.004~steps_60&pin=lr_3~steps_90")
    race, (X, y) = comparisons.race(experiment), (experiment.objective.X, experiment.objective.y)
    thetas = [textbook_descent(X, y, rate, 60, ridge=2)[-1] for rate in (0.1, 0.004)]
    losses = [np.mean((with_ones(X) @ theta - y) ** 2) + 2 * theta[1] ** 2 for theta in thetas]
    assert [finisher.loss for finisher in race.finishers] == [*map(pytest.approx, losses), None]
    assert (race.ticks, race.winners) == (60, [0])


def test_the_digits_that_solve_keeps_are_measured_on_this_data():
    experiment = experiment_of("centre=30000&steps=5")
    X, y = experiment.objective.X, experiment.objective.y
    found = np.linalg.solve(with_ones(X).T @ with_ones(X), with_ones(X).T @ y)
    digits = -np.log10(np.abs(found / exact_least_squares(X, y) - 1).max() + 1e-16)
    assert int(re.search(r"solve gets (\d+)", recommendation(experiment))[1]) == pytest.approx(digits, abs=1.5)
    assert "digits" not in recommendation(experiment_of(""))


@pytest.mark.parametrize("share", [0.3, 0.499, 0.52, 0.7, 0.9, 0.9999, 1.0001, 1.5])
def test_zone_path_and_words_agree(share):
    base = experiment_of("")
    rate = share * zones(base.objective, base.trace.method).diverges_above
    experiment = run_experiment(replace(base.requested, lr=rate))
    steep = (experiment.trace.path[:9] - experiment.objective.optimum) @ experiment.objective.curvature.directions[0]
    text = verdict(experiment).text
    zone = next(zone["name"] for zone in moment(experiment, Staging())["slider"]["zones"] if rate <= zone["upTo"])
    assert ("zig-zags" in text.lower()) == (zone == "zig-zags") == (steep[0] * steep[1] < 0 and share < 1)
    assert text.startswith("Diverges") == (zone == "diverges") == (share > 1)
    for limit in re.findall(r"bove a rate of ([\d.]+\d)", text):
        assert (rate > float(limit)) == (share > 1)


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ("lr=0.6&decay=0.03", "converged", "Blows up at first, then recovers"),
        ("lr=0.6&decay=0.03&steps=60", "unfinished", "Blows up at first and then recovers"),
        ("lr=1&decay=0.01&steps=400", "diverged", "has not recovered"),
        ("optimizer=adam&lr=100&steps=5", "diverged", "the loss goes from"),
        ("batch=5", "hovering", "each batch pulls its own way"),
        ("centre=1000", "unfinished", "With standardised features"),
        ("data=tips&ridge=1000000", "unfinished", "gets there in"),
        ("data=many&duplicate=1", "converged", "one of many equally good answers"),
    ],
)
def test_the_verdict_says_what_happened(query, status, words):
    found = Playground.open(query).results
    assert (found.status, words in found.verdict) == (status, True), found.verdict


def test_the_loss_being_descended_is_sent_under_its_own_name():
    experiment = experiment_of("loss=half_mse&ridge=1")
    scene, y = lasting_parts(experiment)["scene"], experiment.objective.y
    assert scene["lossName"] == "½(MSE + penalty)"
    assert scene["lowest"] + experiment.trace.excess[0] == pytest.approx(np.mean(y**2) / 2)


def test_the_loss_plot_holds_the_opening_swings_of_a_run_that_converges():
    experiment = experiment_of("optimizer=momentum&lr=0.55")
    losses = experiment.objective.minimum + experiment.trace.excess
    assert losses.max() > 4 * losses[0]
    assert loss_box(experiment)[0][1] >= losses.max()


def test_a_round_bowl_takes_one_step_among_the_scalings():
    tried = comparisons.scalings(experiment_of("centre=5&spread=3"))
    raw, centred, standardised = (trial.trace.converged_at for _, trial in tried)
    assert raw > 10 * centred > 100 * standardised == 100


def test_a_penalty_shrinks_the_bars_and_not_their_axis():
    plain, shrunk = (
        lasting_parts(experiment_of(f"data=many&features=6&correlation=0&scaling=standardised&ridge={ridge}"))
        for ridge in (0, 5)
    )
    assert shrunk["scene"]["weights"]["box"][0] == pytest.approx(plain["scene"]["weights"]["box"][0])


@pytest.mark.parametrize(
    ("query", "labels"),
    [
        ("", ["descent"]),
        ("lr=0.2&pin=lr_0.1~steps_9&pin=lr_0.3~steps_9", ["now", "A: rate 0.1", "B: rate 0.3"]),
        ("lr=0.2&pin=lr_0.1~steps_9~optimizer_adam", ["Plain descent", "A: Adam"]),
        ("lr=0.1&batch=5&decay=0.01&pin=lr_0.1~steps_9~batch_5", ["decay 0.01", "A: no decay"]),
        ("lr=0.1&pin=lr_0.1~steps_9~start_1_2", ["now", "A"]),
    ],
)
def test_runs_are_labelled_by_what_tells_them_apart(query, labels):
    assert [run["label"] for run in drawn_runs(experiment_of(query))] == labels


def test_a_category_is_shortened_to_its_level():
    names = ["species = Gentoo", "has_a_garden = no", "sex = male"]
    assert shortened(names, 12) == ["Gentoo", "has_a_… = no", "sex = male"]


@pytest.mark.parametrize("centre", [5, 30])
def test_the_lasso_on_high_powers_through_the_origin_reports_the_exact_minimum(centre):
    objective = visit_of(f"centre={centre}&degree=9&powers=plain&lasso=0.5&origin=1&steps=5").shown.objective
    right = exact_lasso_minimum(objective.X, objective.y, 0.5, np.sign(objective.best.coef), intercept=False)
    assert objective.minimum == pytest.approx(right, rel=1e-10)


@pytest.mark.parametrize("origin", [0, 1])
def test_the_true_curve_is_the_fit_without_noise_however_the_powers_are_centred(origin):
    experiment = experiment_of(f"centre=5&curve=1&intercept=-24&noise=0&degree=4&steps=5&origin={origin}")
    truth, best = experiment.data.truth, experiment.objective.best
    assert experiment.data.design.terms[0].centre == 5.2
    assert_allclose([truth.intercept, *truth.coef], [best.intercept, *best.coef], atol=1e-9)
