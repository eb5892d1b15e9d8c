"""What changes with the rate, the scaling, the ridge penalty and the degree.

Each point is a setting and its outcome, so that applying the point gives what it said.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linreg_core.analysis.many_rates import sweep
from linreg_core.analysis.objective import Objective
from linreg_core.analysis.optimum import lasso_path
from linreg_core.analysis.outcome import STAY
from linreg_core.analysis.rates import zones
from linreg_core.analysis.validation import learning_curve
from linreg_core.data.design import DesignOptions
from linreg_core.gradient_descent import Method
from linreg_core.losses import Loss
from linreg_core.numerics.arrays import Array, Indices
from linreg_core.scaling import ScalingName
from linreg_ui.lab.cache import cached
from linreg_ui.lab.experiment import Experiment, Setup, objective_for, resolve, run_experiment
from linreg_ui.lab.jobs import working
from linreg_ui.lab.model_data import ModelData, design_options, prepare
from linreg_ui.lab.rates import fastest, previews
from linreg_ui.lab.results import as_parameters, cross_validation, scores
from linreg_ui.lab.trace import make_trace, most_steps, start_of, work_of
from linreg_ui.state.changes import revise

MOST_SWEEP_WORK = 400_000_000
MOST_DEGREE_CELLS = 6_000_000


@dataclass(frozen=True)
class Finisher:
    loss: float | None
    """At the race's common length. None if the run had flown off by then."""
    ticks_to_converge: float | None


@dataclass(frozen=True)
class Race:
    ticks: float
    finishers: list[Finisher]
    winners: list[int]
    """The first to converge or, if none does, the lowest at the common length. More than one is a tie."""


def race(experiment: Experiment) -> Race:
    objective, runs = experiment.objective, list(zip(experiment.traces, experiment.ticks_per_step, strict=True))
    ticks, finishers = min(trace.spec.steps * pace for trace, pace in runs), []
    for trace, pace in runs:
        steps = int(ticks / pace + 1e-9)
        cut = make_trace(objective, replace(trace.spec, steps=steps), trace.method.seed, False, None)
        loss = objective.minimum + float(cut.excess[-1]) if cut.steps[-1] == steps else None
        finishers.append(Finisher(loss, None if trace.converged_at is None else trace.converged_at * pace))
    merits = [
        (0, run.ticks_to_converge) if run.ticks_to_converge is not None else (1, run.loss or np.inf)
        for run in finishers
    ]
    alive = [place for place, (trace, _) in enumerate(runs) if trace.status != "diverged"]
    best = min((merits[place] for place in alive), default=None)
    return Race(ticks, finishers, [place for place in alive if merits[place] == best and len(runs) > 1])


@dataclass(frozen=True)
class RateSweep:
    rates: Array
    steps: int
    arrivals: Indices
    """−1 where a rate does not get there within `steps`."""
    losses: Array
    """After the run's own number of steps."""
    applying: list[dict[str, Any]]


@cached
def _swept(
    objective: Objective, method: Method, rates: tuple[float, ...], start: tuple[float, ...], ends: tuple[int, int]
) -> tuple[Indices, Array]:
    with working("Trying many rates…", work_of(objective, method, ends[-1], len(rates))), np.errstate(all="ignore"):
        swept = sweep(objective, method, np.array(rates), start_of(start, objective), np.array(ends))
        return swept.arrivals, objective.minimum + objective.excess(swept.paths[:, 0])


def rate_sweep(experiment: Experiment) -> RateSweep:
    objective, settings, method, budget = (
        experiment.objective,
        experiment.settings,
        experiment.trace.method,
        experiment.budget,
    )
    rates = tuple(sorted({*previews(experiment).rates.tolist(), fastest(experiment) or experiment.auto_rate}))
    affordable = MOST_SWEEP_WORK // work_of(objective, method, 1, len(rates))
    longer = budget if settings.batch else max(3 * budget, 1500)
    steps = max(10, min(longer, affordable, most_steps(objective, settings.batch) - STAY))
    arrivals, losses = _swept(objective, method, rates, settings.start, (min(budget, steps), steps))

    def needs(arrival: int) -> dict[str, Any]:
        if arrival < 0:
            return {} if budget <= steps else {"steps": steps}
        stays = "steps" in settings.auto or zones(objective, method)
        return {} if stays and arrival <= budget else {"steps": arrival + STAY - 1}

    applying = [{"lr": rate} | needs(int(arrival)) for rate, arrival in zip(rates, arrivals, strict=True)]
    return RateSweep(np.array(rates), steps, arrivals, losses, applying)


def scalings(experiment: Experiment) -> list[tuple[dict[str, Any], Experiment]]:
    """The same descent under each scaling, at its fastest rate. The automatic one is slowed down, to be watched."""
    names = ("raw", "standardised") if experiment.settings.origin else ("raw", "centred", "standardised")
    changes: list[dict[str, Any]] = [{"scaling": name, "lr": None, "steps": None} for name in names]
    alone = replace(experiment.requested, pin=(), step=None)
    changes = [change | {"lr": fastest(resolve(revise(alone, **change), experiment.upload))} for change in changes]
    return [(change, run_experiment(revise(alone, **change), experiment.upload)) for change in changes]


@dataclass(frozen=True)
class Errors:
    """The closed form's MSE for each value of one setting."""

    values: Array
    training: Array
    unseen: Array
    """On the test rows if there are any, else by cross-validation."""


def _errors(
    data: ModelData, objective: Objective, scaling: ScalingName, ridges: tuple[float, ...]
) -> tuple[Array, Array]:
    found = [scores(data, tuple(as_parameters(data, objective.solve(ridge)))) for ridge in ridges]
    unseen = [score["test"].mse for score in found] if data.test_summary else cross_validation(data, scaling, ridges)
    return np.array([score["training"].mse for score in found]), np.array(unseen)


def ridge_strengths(objective: Objective, points: int) -> tuple[float, ...]:
    """From a penalty that changes nothing to one that leaves nothing."""
    spreads = np.linalg.svd(objective.summary.factorization.root / objective.scaling.scale, compute_uv=False) ** 2
    high = float(spreads.max(initial=0)) or 1.0
    strengths = np.geomspace(max(float(spreads.min(initial=high)) / 100, high * 1e-10), high * 300, points)
    return tuple(sorted({float(f"{min(ridge, 1e12):.2g}") for ridge in strengths}))


@cached
def ridge_path(objective: Objective, ridges: tuple[float, ...]) -> Array:
    """The optimum θ for each penalty."""
    return np.array([objective.scaling.from_original(objective.solve(ridge)) for ridge in ridges])


@cached
def _ridge_errors(data: ModelData, scaling: ScalingName) -> Errors:
    objective = objective_for(data, scaling, Loss(intercept=data.summary.intercept))
    ridges = ridge_strengths(objective, 30)
    return Errors(np.array(ridges), *_errors(data, objective, scaling, ridges))


def ridge_errors(setup: Setup) -> Errors:
    return _ridge_errors(setup.data, setup.settings.scaling)


@cached
def _degree_errors(data: ModelData, options: DesignOptions, scaling: ScalingName, loss: Loss) -> Errors:
    rows, cells = [], 0
    for degree in range(1, 16):
        cells += len(data.design.y) * len(data.x) * degree
        if cells > MOST_DEGREE_CELLS and degree > 2:
            break
        try:
            other = prepare(data.dataset, data.y, data.x, replace(options, degree=degree))
            objective = objective_for(other, scaling, loss)
        except ValueError:
            break  # too many features, or powers too large
        rows.append((degree, *np.concatenate(_errors(other, objective, scaling, (loss.ridge,)))))
    degrees, training, unseen = np.array(rows, dtype=np.float64).reshape(-1, 3).T
    return Errors(degrees, training, unseen)


def degree_errors(setup: Setup) -> Errors:
    options = replace(design_options(setup.settings), degree=1)
    return _degree_errors(setup.data, options, setup.settings.scaling, setup.objective.loss)


@cached
def lasso_optima(objective: Objective) -> tuple[Array, Array]:
    """Penalties up to just past the one that leaves no weight, and the optimum θ for each."""
    flat = objective.optimum - objective.loss.weights(objective.optimum)
    flat[: objective.summary.intercept] = objective.summary.factorization.y_mean
    most = float(np.abs(objective.loss.weights(objective.gradient(flat))).max()) / objective.loss.factor or 1.0
    lassos = np.unique([float(f"{min(lasso, 1e12):.2g}") for lasso in np.geomspace(most / 1000, 1.5 * most, 24)])
    size = len(objective.optimum)
    with working("Trying many penalties…", 500 * size**2 * (size if objective.loss.is_squared else len(objective.y))):
        return lassos, lasso_path(objective, lassos)


@cached
def size_errors(objective: Objective) -> Errors:
    with working("Fitting fewer rows…", 50 * min(len(objective.y), 20_000) * len(objective.optimum) ** 2):
        curve = learning_curve(
            objective.X, objective.y, objective.summary.intercept, objective.scaling_name, objective.loss.ridge
        )
    return Errors(curve.sizes.astype(np.float64), curve.training, curve.validation)
