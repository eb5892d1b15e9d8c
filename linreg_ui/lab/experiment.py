"""Settings → data → objective → runs. Each stage is recomputed only when its own inputs change."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linreg_core.arrays import Array
from linreg_core.design import usual_test_share
from linreg_core.objective import Objective, Quadratic, make_objective, mean_squared_error
from linreg_core.problem import Method, Problem
from linreg_core.rates import enough_steps, watchable_rate
from linreg_core.scaling import ScalingName, learn_scaling
from linreg_ui.lab.sources import Source, load_source
from linreg_ui.lab.study import Study, make_study
from linreg_ui.lab.trace import WINDOW, Trace, detail_for, make_trace, method_of, most_steps, start_of
from linreg_ui.lab.workbench import Workbench
from linreg_ui.state.settings import GENERATED, RunSpec, Settings
from linreg_ui.state.upload import Upload


@dataclass(frozen=True, eq=False)
class Terrain:
    """The loss surface that every run on the stage shares."""

    study: Study
    problem: Problem
    test_mse: Quadratic | None


@dataclass(frozen=True)
class Experiment:
    settings: Settings
    """With everything that was left open filled in."""
    upload: Upload | None
    terrain: Terrain
    trace: Trace
    pinned: tuple[Trace, ...]
    auto_rate: float
    notices: tuple[str, ...]

    @property
    def study(self) -> Study:
        return self.terrain.study

    @property
    def problem(self) -> Problem:
        return self.terrain.problem

    @property
    def objective(self) -> Objective:
        return self.terrain.problem.objective

    @property
    def traces(self) -> tuple[Trace, ...]:
        return (self.trace, *self.pinned)

    @property
    def ticks_per_step(self) -> list[float]:
        return ticks_per_step([trace.spec for trace in self.traces], self.settings, self.problem)

    @property
    def paused_step(self) -> int | None:
        """The current run's step under the playhead."""
        if self.settings.step is None:
            return None
        return min(int(self.settings.step / self.ticks_per_step[0] + 1e-9), int(self.trace.steps[-1]))

    def mse(self, theta: Array) -> float:
        return float(self.objective.mse(theta))


def ticks_per_step(specs: list[RunSpec], settings: Settings, problem: Problem) -> list[float]:
    """The playhead counts ticks. Racing by passes, a tick is one step of the run with the smallest batches."""
    if settings.race == "steps":
        return [1.0] * len(specs)
    per_pass = [method_of(spec, 0).steps_per_pass(len(problem.y)) for spec in specs]
    return [max(per_pass) / steps for steps in per_pass]


def source_of(bench: Workbench, settings: Settings, upload: Upload | None) -> Source:
    def load() -> Source:
        with bench.working("Reading the file…", len(upload.data) / 2e7 if upload else 0):
            return load_source(settings, upload)

    drawn_from = (settings.of("generate"), settings.seed) if settings.data in GENERATED else None
    return bench.get("source", (settings.of("read"), drawn_from, upload is None), load)


def terrain_of(study: Study, scaling: ScalingName, loss: str, ridge: float) -> Terrain:
    design = study.design
    objective = make_objective(study.summary, learn_scaling(study.summary, scaling), loss, ridge)
    test_mse = mean_squared_error(study.test_summary, objective.scaling) if study.test_summary else None
    return Terrain(study, Problem(design.X[: design.train], design.y[: design.train], objective), test_mse)


def run_seconds(problem: Problem, spec: RunSpec, runs: int = 1) -> float:
    """A rough cost, only to tell long work from short."""
    size = runs * len(problem.objective.optimum)
    per_step = 3e-6 if spec.optimizer == "gd" else 8e-6
    return spec.steps * (per_step + 1e-8 * size + (1e-5 + 2e-8 * size * spec.batch if spec.batch else 0))


def run_experiment(settings: Settings, upload: Upload | None = None, bench: Workbench | None = None) -> Experiment:
    """Raises ValueError, with a message for the visitor, if the data or the model cannot be fitted."""
    bench = bench or Workbench()
    upload = upload if settings.data == "file" else None
    open_ones = {name for name in ("lr", "steps", "test") if name in settings.auto or getattr(settings, name) is None}
    study, settings, notices = _study(bench, settings, upload)
    if settings.origin and settings.scaling == "centred":
        settings = replace(settings, scaling="raw")
        notices.append("Without an intercept, centring would change the model, so the features stay raw.")
    terrain = bench.get(
        "terrain",
        (study, settings.of("objective")),
        lambda: terrain_of(study, settings.scaling, settings.loss, settings.ridge),
    )
    problem, size = terrain.problem, study.summary.parameters
    if settings.plane and (len(set(settings.plane)) != 2 or max(settings.plane) >= size):
        settings = replace(settings, plane=())
        notices.append("The plane must name two different parameters of this model, so the usual one is drawn.")

    method = Method(settings.optimizer, settings.batch, settings.decay, settings.seed)
    anchor = anchor_of(problem, settings.start)
    auto_rate, auto_steps = bench.get(
        "automatic",
        (terrain, method, anchor.tobytes()),
        lambda: (watchable_rate(problem, method, anchor), enough_steps(problem, method, anchor)),
    )
    auto_steps = min(auto_steps, most_steps(problem, settings.batch))
    # A value that differs from the one worked out was edited in the address, so it is the visitor's own.
    usual = {"lr": auto_rate, "steps": auto_steps, "test": usual_test_share(study.design.complete_rows)}
    auto = tuple(
        name for name, value in usual.items() if name in open_ones and getattr(settings, name) in (None, value)
    )
    steps = settings.steps or auto_steps
    wanted = RunSpec(settings.lr or auto_rate, steps, method.optimizer, settings.batch, method.decay, settings.start)
    specs = [_feasible(spec, problem, notices) for spec in (wanted, *settings.pin)]
    settings = replace(
        settings, lr=specs[0].lr, steps=specs[0].steps, start=specs[0].start, pin=tuple(specs[1:]), auto=auto
    )

    def trace(spec: RunSpec, window: int | None) -> Trace:
        with bench.working(f"Taking {spec.steps:,} steps…", run_seconds(problem, spec)):
            return make_trace(problem, spec, settings.seed, window)

    windows: list[int | None] = [None] * len(specs)
    if settings.step is not None and specs[0].steps > 2 * detail_for(size):
        windows[0] = int(settings.step / ticks_per_step(specs, settings, problem)[0]) // WINDOW
    traces = [
        bench.get(("trace", place), (terrain, spec, window), partial(trace, spec, window))
        for place, (spec, window) in enumerate(zip(specs, windows, strict=True))
    ]
    return Experiment(settings, upload, terrain, traces[0], tuple(traces[1:]), auto_rate, tuple(notices))


def _study(bench: Workbench, settings: Settings, upload: Upload | None) -> tuple[Study, Settings, list[str]]:
    notices: list[str] = []

    def key(chosen: Settings) -> tuple[object, ...]:
        return chosen.of("generate", "read", "design"), upload is None

    def make() -> Study:
        source = source_of(bench, settings, upload)
        rows = len(next(iter(source.columns.values())).values)
        with bench.working("Fitting every row…", rows * len(settings.x or source.columns) * settings.degree / 1e7):
            study = make_study(source, settings)
        notices.extend(study.notices)
        return study

    study = bench.get("study", key(settings), make)
    filled = replace(settings, y=study.y, x=study.x, test=study.design.test_share)
    if settings.data in GENERATED and (study.y, *study.x) == ("y", *list(study.source.columns)[:-1]):
        filled = replace(filled, y=None, x=None)  # implied, so the address stays short
    bench.rekey("study", key(filled))
    return study, filled, notices


def anchor_of(problem: Problem, start: tuple[float, ...]) -> Array:
    """The start that the view and the automatic settings are made for.

    That is zero unless the real start lies far outside, so dragging it about changes neither.
    """
    optimum = problem.objective.optimum
    if len(start) == len(optimum) and np.linalg.norm(start - optimum) > 3 * np.linalg.norm(optimum):
        return start_of(start, problem)
    return np.zeros_like(optimum)


def _feasible(spec: RunSpec, problem: Problem, notices: list[str]) -> RunSpec:
    size = len(problem.objective.optimum)
    if spec.start and len(spec.start) != size:
        notices.append(f"The start has {len(spec.start)} values but the model has {size}, so it starts at zero.")
        spec = replace(spec, start=())
    if spec.batch is not None and spec.batch >= len(problem.y):
        spec = replace(spec, batch=None)
    if spec.steps > (most := most_steps(problem, spec.batch)):
        notices.append(f"With batches of {spec.batch:,}, a run here may take {most:,} steps at most.")
        spec = replace(spec, steps=most)
    return spec
