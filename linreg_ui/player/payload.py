"""Everything that the player draws. web/types.js describes the same shapes from its side."""

import secrets
from collections.abc import Callable, Hashable
from itertools import islice

import numpy as np

from linreg_core.arrays import Array
from linreg_core.objective import Quadratic
from linreg_ui.figures.stage import fit_panel, loss_heights, loss_panel, weights_panel
from linreg_ui.figures.style import PALETTE, Json
from linreg_ui.figures.surface import SurfaceView, loss_name, surface_view
from linreg_ui.lab.experiment import Experiment, Terrain, anchor_of, run_seconds
from linreg_ui.lab.results import as_parameters, dust
from linreg_ui.lab.trace import Trace, too_far_to_show
from linreg_ui.lab.workbench import Workbench
from linreg_ui.player.ladder import RUNGS, error_shares, ladder
from linreg_ui.player.pacing import timetable
from linreg_ui.state.settings import MOST_PINS
from linreg_ui.verdict import outcome, verdict
from linreg_ui.words import PIN_LETTERS, describe_run, number, short


def view_of(experiment: Experiment, bench: Workbench) -> SurfaceView:
    terrain, settings = experiment.terrain, experiment.settings
    anchor = anchor_of(terrain.problem, settings.start)
    key = (terrain, anchor.tobytes(), settings.plane, settings.stretch)
    return bench.get("view", key, lambda: surface_view(terrain, anchor, settings.plane, settings.stretch))


def lasting_parts(experiment: Experiment, bench: Workbench) -> dict[str, Json]:
    """The large parts, which outlast a change of rate. Each has an id, so that it is sent only once."""
    terrain, settings, trace = experiment.terrain, experiment.settings, experiment.trace
    anchor, paces = anchor_of(terrain.problem, settings.start), experiment.ticks_per_step
    place = (terrain, anchor.tobytes())
    ticks = max(run.spec.steps * pace for run, pace in zip(experiment.traces, paces, strict=True))
    per_pass = paces[0] * trace.method.steps_per_pass(len(terrain.problem.y)) if settings.race == "passes" else None

    objective = experiment.objective
    loss_axes = ("Loss" if objective.ridge else loss_name(objective), loss_heights(objective, anchor), ticks, per_pass)

    def part(name: str, key: Hashable, make: Callable[[], Json]) -> Json:
        return bench.get(name, key, lambda: make() | {"id": secrets.token_hex(6)})

    def rungs() -> Json:
        with bench.working("Preparing the rate slider…", run_seconds(terrain.problem, trace.spec, RUNGS // 4)):
            return ladder(terrain.problem, trace.method, experiment.auto_rate, trace.spec.steps)

    return {
        "scene": part("scene", place, lambda: _scene(terrain, anchor)),
        "fit": part("fit", (terrain.study, settings.scaling), lambda: fit_panel(terrain)),
        "surface": part(
            "surface",
            (place, settings.plane, settings.stretch),
            lambda: _surface(view_of(experiment, bench), settings.stretch),
        ),
        "loss": part("loss", loss_axes, lambda: loss_panel(*loss_axes)),
        "ladder": part("ladder", (terrain, trace.method, experiment.auto_rate, trace.spec.steps), rungs),
    }


def _form(quadratic: Quadratic) -> Json:
    return {"root": quadratic.root, "target": quadratic.target, "minimum": quadratic.minimum}


def _scene(terrain: Terrain, anchor: Array) -> Json:
    objective = terrain.problem.objective
    return {
        "palette": PALETTE,
        "names": [short(name, 14) for name in terrain.study.parameter_names],
        "optimum": objective.optimum,
        "best": as_parameters(terrain.study, objective.best),
        "dust": dust(terrain),
        "bestMse": objective.mse.minimum if not objective.ridge else float(objective.mse(objective.optimum)),
        "toOriginal": objective.scaling.to_original(np.eye(len(anchor))).T,
        "loss": _form(objective.loss),
        "mse": _form(objective.mse),
        "tolerance": objective.tolerance,
        "tooFar": too_far_to_show(terrain.problem, float(objective.loss.excess(anchor))),
        "weights": weights_panel(terrain, anchor),
    }


def _surface(view: SurfaceView, stretch: bool) -> Json:
    objective, axes = view.plane.objective, view.plane.axes
    x, y = view.place(objective.optimum)
    note = f"{view.note} Stretched axes: angles are not true." if stretch and not view.is_parabola else view.note
    return {
        "title": "Loss surface",
        "figure": view.figure,
        "box": view.box,
        "equal": not (stretch or view.is_parabola),
        "parabola": view.is_parabola,
        "note": note.strip(),
        "axes": axes,
        "truth": view.truth,
        "downhill": {"rows": -axes @ objective.hessian, "offset": axes @ objective.pull},
        "summary": f"The loss over {view.titles[0]} and {view.titles[1]}, with descent's path. "
        f"It is lowest at ({number(x)}, {number(y)}).",
    }


def moment(experiment: Experiment, bench: Workbench, rungs: Json) -> Json:
    """The small part that every message carries: the runs, and how to show them."""
    settings, trace, paces = experiment.settings, experiment.trace, experiment.ticks_per_step
    runs = [_run(run, pace) for run, pace in zip(experiment.traces, paces, strict=True)]
    for run, letter in zip(runs[1:], PIN_LETTERS, strict=False):
        run["letter"] = letter
    seconds, ticks = timetable(max(run["steps"][-1] * run["pace"] for run in runs))
    runs[0] |= bench.get("extras", trace, lambda: _extras(experiment, bench, rungs))
    return {
        "runs": runs,
        "timetable": {"seconds": seconds, "ticks": ticks},
        "verdict": verdict(experiment),
        "autoRate": "lr" in settings.auto,
        "canPin": len(settings.pin) < MOST_PINS and trace.spec not in settings.pin,
        "edits": len(settings.edits),
        "newRow": min([0, *(edit.row for edit in settings.edits)]) - 1,
        "view": {
            name: getattr(settings, name) for name in ("residuals", "hide", "stretch", "speed", "projector", "step")
        },
    }


def _run(trace: Trace, pace: float) -> Json:
    return {
        "name": describe_run(trace.spec),
        "outcome": outcome(trace),
        "lr": trace.spec.lr,
        "status": trace.status,
        "steps": trace.steps,
        "path": trace.path,
        "pace": pace,
        "identity": hash(trace.spec) % 2**40,
    }


def _extras(experiment: Experiment, bench: Workbench, rungs: Json) -> Json:
    trace, problem, drawn = experiment.trace, experiment.problem, experiment.study.drawn
    with bench.working("Preparing the stage…", run_seconds(problem, trace.spec) / 2):
        if "shares" in rungs and trace.spec.lr not in rungs["rates"]:
            return {"shares": error_shares(problem, trace.method, np.array([trace.spec.lr]), trace.spec.steps)[0]}
        if trace.spec.batch is None:
            return {}
        # One bit per drawn point and shown step: is it in the batch that the next step uses?
        places = np.full(len(experiment.study.design.y), len(drawn), dtype=np.int16)
        places[drawn] = np.arange(len(drawn))
        used = np.zeros((len(trace.steps), len(drawn) + 1), dtype=bool)
        batches = trace.method.batches(len(problem.y))
        for row, skipped in zip(used, np.diff(trace.steps, prepend=-1) - 1, strict=True):
            row[places[next(islice(batches, skipped, None))]] = True
        return {"batches": np.packbits(used[:, :-1], axis=1, bitorder="little")}
