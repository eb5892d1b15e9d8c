"""The one pipeline: requested settings → data → objective → runs. Every view quotes what this gives."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linreg_core.analysis.checking.check import DescentCheck
from linreg_core.analysis.objective import MOST_ROW_CELLS, MOST_ROWS_READ, Objective, make_objective
from linreg_core.analysis.rates import enough_steps, watchable_rate
from linreg_core.data.design import usual_test_share
from linreg_core.gradient_descent import Method
from linreg_core.losses import Loss
from linreg_core.numerics.arrays import Array
from linreg_core.scaling import ScalingName
from linreg_ui.lab.cache import cached
from linreg_ui.lab.model_data import ModelData, choose_columns, design_options, prepare
from linreg_ui.lab.my_run import my_run
from linreg_ui.lab.sources import load
from linreg_ui.lab.trace import WINDOW, Trace, detail_for, make_trace, most_steps, start_of
from linreg_ui.state.settings import GENERATED, RunSpec, Settings
from linreg_ui.state.upload import Upload


@dataclass(frozen=True)
class Setup:
    """Everything up to the first step."""

    requested: Settings
    settings: Settings
    """Resolved: what was left open is filled in, and `auto` names it."""
    upload: Upload | None
    data: ModelData
    objective: Objective
    auto_rate: float
    budget: int
    """The steps that a run has to converge in. An automatic run then goes on until its digits agree."""
    notices: tuple[str, ...]
    check: DescentCheck | None
    """Of the visitor's own run, if they gave one."""

    @property
    def anchor(self) -> tuple[float, ...]:
        return anchor_of(self.objective, self.settings.start)


@dataclass(frozen=True)
class Experiment(Setup):
    trace: Trace
    pinned: tuple[Trace, ...]

    @property
    def traces(self) -> tuple[Trace, ...]:
        return (self.trace, *self.pinned)

    @property
    def ticks_per_step(self) -> list[float]:
        return _ticks_per_step(self)

    @property
    def paused_step(self) -> int | None:
        """The current run's step under the playhead."""
        if self.settings.step is None:
            return None
        return min(int(self.settings.step / self.ticks_per_step[0] + 1e-9), int(self.trace.steps[-1]))


def _ticks_per_step(setup: Setup) -> list[float]:
    """The playhead counts ticks. Racing by epochs, a tick is one step of the run with the smallest batches."""
    specs = (setup.settings.run, *setup.settings.pin)
    if setup.settings.race == "steps":
        return [1.0] * len(specs)
    per_epoch = [spec.method(0).steps_per_epoch(len(setup.objective.y)) for spec in specs]
    return [max(per_epoch) / steps for steps in per_epoch]


@cached
def objective_for(data: ModelData, scaling: ScalingName, loss: Loss) -> Objective:
    design = data.design
    rows, size = design.train, data.summary.parameters
    if not loss.is_squared and (rows > MOST_ROWS_READ or rows * size > MOST_ROW_CELLS):
        raise ValueError(
            f"This loss reads every row at every step, so it takes up to {MOST_ROWS_READ:,} rows, and up to "
            f"{MOST_ROW_CELLS:,} rows × parameters. Here there are {rows:,} × {size}. Use fewer, or use squared error."
        )
    return make_objective(design.X[: design.train], design.y[: design.train], data.summary, loss, scaling)


@cached
def _automatic(objective: Objective, method: Method, anchor: tuple[float, ...]) -> tuple[float, int]:
    start = start_of(anchor, objective)
    steps = min(enough_steps(objective, method, start), most_steps(objective, method.batch_size))
    return watchable_rate(objective, method, start), steps


def anchor_of(objective: Objective, start: tuple[float, ...]) -> tuple[float, ...]:
    """The start that the view and the automatic settings are made for.

    That is zero unless the real start lies far outside, so dragging it about changes neither.
    """
    far = start and np.linalg.norm(start - objective.optimum) > 3 * np.linalg.norm(objective.optimum)
    return start if far else ()


def resolve(requested: Settings, upload: Upload | None = None) -> Setup:
    """Raises ValueError, with a message for the visitor, if the data or the model cannot be fitted."""
    settings, upload, notices = requested, upload if requested.data == "file" else None, []
    dataset = load(settings.source, upload)
    if unknown := [name for name in (settings.y, *(settings.x or ())) if name and name not in dataset.columns]:
        notices.append(f"The data has no column “{unknown[0][:60]}”, so the usual choice is used instead.")
    data = prepare(dataset, *choose_columns(dataset, settings.y, settings.x), design_options(settings))
    implied = settings.data in GENERATED and (*data.x, data.y) == tuple(dataset.columns)  # so the address stays short
    settings = replace(settings, y=None if implied else data.y, x=None if implied else data.x)

    if settings.origin and settings.scaling == "centred":
        settings = replace(settings, scaling="raw")
        notices.append("Without an intercept, centring would change the model, so the features stay raw.")
    objective = objective_for(data, settings.scaling, settings.objective)
    if settings.plane and (len(set(settings.plane)) != 2 or max(settings.plane) >= len(objective.optimum)):
        settings = replace(settings, plane=())
        notices.append("The plane must name two different parameters of this model, so the usual one is drawn.")

    check = None
    try:
        if settings.mine:
            theirs = my_run(data, settings.mine, settings.mylr)
            settings, check = replace(settings, mine=theirs.text), theirs.check
    except ValueError as error:
        settings = replace(settings, mine=None)
        notices.append(f"Your run could not be read for this model. {error}")

    run, *pins = (_feasible(spec, data, objective, notices) for spec in (settings.run, *settings.pin))
    rate, steps = _automatic(objective, run.method(0), anchor_of(objective, run.start))
    # A value that a link calls automatic, but that differs from the one worked out, was edited by hand.
    usual = {"lr": rate, "steps": settings.steps, "test": usual_test_share(data.design.complete_rows)}
    auto = tuple(
        name
        for name, value in usual.items()
        if getattr(settings, name) is None or (name in settings.auto and getattr(settings, name) == value)
    )
    filled: dict[str, Any] = vars(run) | {
        "lr": run.lr or rate,
        "steps": run.steps or steps,
        "test": data.design.test_share,
    }
    settings = replace(settings, **filled, pin=tuple(pins), auto=auto)
    return Setup(
        requested,
        settings,
        upload,
        data,
        objective,
        rate,
        steps if "steps" in auto else run.steps,
        tuple(notices),
        check,
    )


def _feasible(spec: RunSpec, data: ModelData, objective: Objective, notices: list[str]) -> RunSpec:
    start, size = spec.start, len(objective.optimum)
    if start and len(start) != size:
        notices.append(f"The start has {len(start)} values but the model has {size}, so it starts at zero.")
        start = ()
    if start and spec.start_scaling:
        before = objective_for(data, spec.start_scaling, Loss(intercept=data.summary.intercept)).scaling
        moved: Array = objective.scaling.from_original(before.model(np.array(start)))
        start = tuple(float(f"{value:.12g}") for value in np.clip(moved, -1e100, 1e100))
    batch = spec.batch if spec.batch and spec.batch < len(objective.y) else None
    if spec.steps and spec.steps > (most := most_steps(objective, batch)):
        notices.append(
            f"With {f'batches of {batch:,}' if batch else 'this loss'}, a run here may take {most:,} steps at most."
        )
        spec = replace(spec, steps=most)
    return replace(spec, start=start, start_scaling=None, batch=batch)


def run_experiment(requested: Settings, upload: Upload | None = None) -> Experiment:
    setup = resolve(requested, upload)
    settings, objective, spec, budget = setup.settings, setup.objective, setup.settings.run, setup.budget

    def trace(spec: RunSpec, finish: bool = False, window: int | None = None) -> Trace:
        return make_trace(objective, spec, settings.seed if spec.batch else 0, finish, window)

    current = trace(replace(spec, steps=budget), True) if "steps" in settings.auto else trace(spec)
    if requested.steps is not None and current.spec.steps != spec.steps:
        current = trace(spec)  # the link's own count, which stays automatic only if it was not edited by hand
        if spec.steps != budget:
            settings = replace(settings, auto=tuple(name for name in settings.auto if name != "steps"))
            budget = spec.steps
    if settings.step is not None and current.spec.steps > 2 * detail_for(objective):
        current = trace(current.spec, window=int(settings.step / _ticks_per_step(setup)[0]) // WINDOW)
    resolved: dict[str, Any] = vars(setup) | {"settings": replace(settings, steps=current.spec.steps), "budget": budget}
    return Experiment(**resolved, trace=current, pinned=tuple(map(trace, settings.pin)))
