"""What to change so that a run converges. Nothing is advised that has not been run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from linreg_core.analysis.rates import MOST_STEPS, steps_needed, zones
from linreg_ui.lab.experiment import Experiment, Setup, resolve, run_experiment
from linreg_ui.lab.rates import fastest
from linreg_ui.lab.trace import most_steps, round_counts, start_of
from linreg_ui.state.changes import revise


@dataclass(frozen=True)
class Advice:
    settings: dict[str, Any]
    converged_at: int
    """What the stage will say once those settings are applied."""


def _estimate(setup: Setup) -> float | None:
    spec, objective = setup.settings.run, setup.objective
    if (marks := zones(objective, spec.method(0))) is None:
        return None
    if spec.lr > marks.diverges_above:
        return math.inf
    return steps_needed(objective, spec.method(0), spec.lr, start_of(spec.start, objective))


def _remedies(experiment: Experiment) -> Iterator[dict[str, Any]]:
    """From the smallest change to the largest. Only the last ones change the answer itself."""
    settings, needed = experiment.settings, _estimate(experiment)
    yield {"lr": experiment.auto_rate}
    yield {"lr": fastest(experiment) or experiment.auto_rate}
    if settings.lr == experiment.auto_rate and needed and needed < MOST_STEPS:
        yield {"steps": min(next(round_counts(int(2.5 * needed))), most_steps(experiment.objective, settings.batch))}
    automatic: dict[str, Any] = {"lr": None, "steps": None}
    yield automatic
    # Absolute error has corners, which only a shrinking rate can settle into.
    decays = (0.02, 0.1, 0.005) if settings.loss == "mae" else (0.0,)
    yield from (automatic | {"decay": decay} for decay in decays)
    steady = automatic | {"decay": decays[0], "batch": None}
    scaled = steady | {"scaling": "standardised"}
    yield from (steady, scaled, steady | {"optimizer": "gd"}, scaled | {"optimizer": "gd"})
    if settings.loss == "mae":
        yield scaled | {"optimizer": "gd", "steps": most_steps(experiment.objective, None)}
    yield scaled | {"optimizer": "momentum", "momentum": 0.9}
    yield from (scaled | {"optimizer": "gd", "ridge": ridge} for ridge in (0.0, 0.01) if settings.loss != "mae")


def advise(experiment: Experiment) -> Advice | None:
    """None if the run has converged, or if nothing that was tried gets there."""
    if experiment.trace.status == "converged":
        return None
    now, tried = experiment.settings, {(*experiment.settings.of("objective", "method"), experiment.settings.run)}
    for remedy in _remedies(experiment):
        request = revise(replace(experiment.requested, pin=(), step=None, mine=None), **remedy)
        try:
            setup = resolve(request, experiment.upload)
        except ValueError:
            continue
        key = (*setup.settings.of("objective", "method"), setup.settings.run)
        if key in tried or (_estimate(setup) or 0) > 1.5 * setup.settings.run.steps:
            continue  # the estimate only saves running what is hopeless
        tried.add(key)
        trial = run_experiment(request, experiment.upload)
        if trial.trace.converged_at is not None:
            # Whatever is left automatic works itself out again, and the rest is spelled out.
            fixed = [name for name in ("lr", "steps", "start") if getattr(experiment.requested, name) is not None]
            names = [*(name for name in remedy if remedy[name] is not None or name == "batch"), *fixed]
            values = {name: getattr(trial.settings, name) for name in names}
            changes = {name: value for name, value in values.items() if value != getattr(now, name)}
            return Advice(changes, trial.trace.converged_at)
    return None
