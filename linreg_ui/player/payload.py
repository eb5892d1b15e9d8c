"""Everything that the player draws. web/types.js describes the same shapes from its side."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from linreg_core.analysis.objective import Objective, Quadratic, exact_fit_error, mean_squared_error
from linreg_core.analysis.rates import zones
from linreg_core.numerics.arrays import Array
from linreg_core.optimizers import OPTIMIZERS
from linreg_ui.figures.error_map import MapView, map_view
from linreg_ui.figures.stage import fit_panel, loss_box, loss_panel, weights_panel
from linreg_ui.figures.style import PALETTE, RUN_STYLES, Json
from linreg_ui.lab import rates
from linreg_ui.lab.cache import cached
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.model_data import ModelData
from linreg_ui.lab.results import scores
from linreg_ui.lab.trace import Trace, best_parameters, negligible, same_within, start_of, too_far_to_show
from linreg_ui.player.gestures import spelled
from linreg_ui.player.pacing import timetable
from linreg_ui.state.settings import MOST_PINS, SPELLINGS, TABS
from linreg_ui.text.glossary import with_definitions
from linreg_ui.text.names import MAP, PIN_LETTERS, describe_run, loss_name, model_noun, shortened
from linreg_ui.text.numbers import apart, count, number
from linreg_ui.text.story import lead
from linreg_ui.text.verdict import PREVIEWS, outcome, verdict

VIEW = ("residuals", "hide", "stretch", "speed", "projector", "step", "tab", "bowl", "rings", "excess", "qr")
PANELS = ("lead", "map", "tabs", "fit", "loss", "playback", "arithmetic", "rate", "numbers", "verdict")


@dataclass(frozen=True)
class Staging:
    """How a lesson wants the stage."""

    panels: tuple[str, ...] = PANELS
    waiting: bool = False
    """A prediction is awaited, so nothing plays, and the verdict, the zones and the paths ahead are withheld."""
    clicker: bool = False
    """Page Up and Page Down are reported as `advance` gestures, where they would take a step."""
    report_end: bool = False
    """Python is told when playback reaches the last step."""
    fit_first: bool = False


@cached
def _part(make: Callable[..., Json], *arguments: Any) -> Json:
    return make(*arguments) | {"id": secrets.token_hex(6)}


def lasting_parts(experiment: Experiment) -> dict[str, Json]:
    """The large parts, which outlast a change of rate. Each has an id, so that it is sent only once."""
    data, objective, settings = experiment.data, experiment.objective, experiment.settings
    per_epoch = experiment.ticks_per_step[0] * experiment.trace.method.steps_per_epoch(len(objective.y))
    loss_axes = (*loss_box(experiment), per_epoch if settings.race == "passes" else None)
    view = map_view(data, objective, experiment.anchor, settings.plane, settings.stretch)
    return {
        "scene": _part(_scene, data, objective, experiment.anchor),
        "fit": _part(fit_panel, data, objective),
        "map": _part(_map, data, view, settings.stretch),
        "loss": _part(loss_panel, loss_name(objective.loss), *loss_axes),
        "previews": _part(_previews, objective, rates.previews(experiment)),
        "outcomes": _part(_outcomes, rates.outcomes(experiment)),
    }


def _form(quadratic: Quadratic) -> Json:
    return {"root": quadratic.root, "target": quadratic.target, "minimum": quadratic.minimum}


def _scene(data: ModelData, objective: Objective, anchor: tuple[float, ...]) -> Json:
    start, best, scaling = start_of(anchor, objective), best_parameters(objective), objective.scaling
    name = loss_name(objective.loss)
    return {
        "palette": PALETTE,
        "names": shortened(data.parameter_names, 14),
        "noun": model_noun(data),
        "lossName": name,
        "bestName": "closed form",
        "terms": {term: with_definitions(term) for term in ("MSE", "Learning rate", "intercept")}
        | {"best": with_definitions("Closed form")},
        "scaled": bool(scaling.shift.any() or (scaling.scale != 1).any()),
        "optimum": objective.optimum,
        "best": best,
        "bestMse": scores(data, tuple(best.tolist()))["training"].mse,
        "sameWithin": same_within(objective),
        "zeroBelow": {"parameters": negligible(objective), "error": exact_fit_error(data.summary)},
        "toOriginal": scaling.to_original(np.eye(len(start))).T,
        "loss": _form(objective.bowl),
        "lowest": objective.minimum,
        "mse": _form(objective.mse),
        "test": data.test_summary and _form(mean_squared_error(data.test_summary, scaling)),
        "factor": objective.loss.factor,
        "tolerance": objective.tolerance,
        "tooFar": too_far_to_show(objective, float(objective.excess(start))),
        "weights": weights_panel(data, objective, start),
    }


def _map(data: ModelData, view: MapView, stretch: bool) -> Json:
    objective, axes = view.plane.objective, view.plane.axes
    x, y = view.place(objective.optimum)
    exact = [float(f"{level:.2g}") == float(f"{level:.10g}") for level in view.levels]
    return {
        "title": MAP,
        "figure": view.figure,
        "box": view.box,
        "equal": not (stretch or view.is_parabola),
        "parabola": view.is_parabola,
        "note": view.caption,
        "thin": objective.curvature.condition_number > 30,
        "titles": view.titles,
        "axes": axes,
        "levels": view.levels,
        "ringLabels": [number(level) * is_round for level, is_round in zip(view.levels, exact, strict=True)],
        "guides": view.guides,
        "truth": data.truth and objective.scaling.from_original(data.truth),
        "downhill": {"rows": -axes @ objective.hessian, "offset": axes @ objective.downhill_at_zero},
        "summary": f"{MAP}, over {view.titles[0]} and {view.titles[1]}. It is lowest at ({number(x)}, {number(y)}). "
        "Arrow keys point at it.",
    }


def _previews(objective: Objective, stops: rates.Previews) -> Json:
    blending = (
        {}
        if stops.shares is None
        else {"shares": stops.shares.astype(np.float32), "directions": objective.curvature.directions}
    )
    return {"rates": stops.rates, "steps": stops.steps, "endings": PREVIEWS, **blending}


def _outcomes(found: rates.Outcomes | None) -> Json:
    if found is None:
        return {}
    return {"statuses": found.statuses, "paths": None if found.paths is None else found.paths.astype(np.float32)}


def moment(experiment: Experiment, staging: Staging) -> Json:
    """The small part that every message carries: the runs, and how to show them."""
    settings, trace, judged = experiment.settings, experiment.trace, verdict(experiment)
    runs = [_run(experiment, place) for place in range(len(experiment.traces))]
    seconds, ticks = timetable(max(run["steps"][-1] * run["pace"] for run in runs))
    if trace.spec.batch:
        runs[0]["batches"] = _batches(experiment.data, trace)
    edits = len({edit.row for edit in settings.edits})
    return {
        "runs": runs,
        "timetable": {"seconds": seconds, "ticks": ticks},
        "lead": with_definitions(lead(experiment)),
        "verdict": with_definitions(judged.text),
        "advice": {"label": judged.button, "set": spelled(judged.advice.settings)} if judged.advice else None,
        "slider": _slider(experiment),
        "autoRate": "lr" in settings.auto,
        "canPin": len(settings.pin) < MOST_PINS and trace.spec not in settings.pin,
        "edited": f"You have edited {count(edits, 'point')}." * bool(edits),
        "newRow": min([0, *(edit.row for edit in settings.edits)]) - 1,
        "tabs": TABS,
        "view": {name: getattr(settings, name) for name in VIEW},
        "staging": vars(staging) | {"report_end": staging.report_end or settings.tab == "mathematics"},
    }


def _run(experiment: Experiment, place: int) -> Json:
    trace, (colour, dash) = experiment.traces[place], RUN_STYLES[place]
    spec, letter = trace.spec, PIN_LETTERS[place - 1] if place else ""
    label = OPTIMIZERS[spec.optimizer].label if experiment.pinned or spec.optimizer != "gd" else "descent"
    return {
        "name": describe_run(spec),
        "label": f"{letter}: {label}" if letter else label,
        "letter": letter,
        "colour": colour,
        "dash": dash,
        "spelled": SPELLINGS["pin"].write(spec),
        "outcome": outcome(trace),
        "lr": spec.lr,
        "status": trace.status,
        "steps": trace.steps,
        "path": trace.path,
        "excess": trace.excess,
        "slowdown": 1 + spec.decay * trace.steps if spec.decay else None,
        "pace": experiment.ticks_per_step[place],
    }


def _slider(experiment: Experiment) -> Json:
    """The zones, and the two rates that need not be among the slider's usual stops."""
    objective, trace, stops = experiment.objective, experiment.trace, rates.previews(experiment)
    marks, found, best = zones(objective, trace.method), rates.outcomes(experiment), rates.fastest(experiment)
    if marks is None or found is None:
        return {"zones": [], "extra": []}
    limit, arriving = marks.diverges_above, np.array(found.statuses) == "converged"
    first = int(arriving.argmax())
    slow = float(np.sqrt(stops.rates[first] * stops.rates[max(first - 1, 0)])) if arriving.any() else best or limit
    if trace.status == "converged" or trace.spec.lr < (best or limit):  # the run itself has the last word
        slow = min(slow, trace.spec.lr * 0.999) if trace.status == "converged" else max(slow, trace.spec.lr)
    edges = [slow, max(slow, marks.smooth_below), limit, float(stops.rates[-1])]
    names = ["too slow", "smooth", "swings" if trace.method.rule.state else "zig-zags", "diverges"]
    extra = {trace.spec.lr: trace.status} | ({best: "converged"} if best else {})
    extra = {rate: status for rate, status in extra.items() if rate not in stops.rates}
    return {
        "zones": [{"name": name, "upTo": edge} for name, edge in zip(names, edges, strict=True)],
        "title": "Smooth below {}, diverges above {}".format(
            *(apart(edge, trace.spec.lr)[0] for edge in (marks.smooth_below, limit))
        ),
        "fastest": best,
        "extra": [
            {"lr": rate, "status": status, "shares": _shares(objective, trace, stops, rate)}
            for rate, status in extra.items()
        ],
    }


def _shares(objective: Objective, trace: Trace, stops: rates.Previews, rate: float) -> Array:
    return np.asarray(rates.shares_at(objective, trace.method, np.array([rate]), stops.steps)[0], np.float32)


@cached
def _batches(data: ModelData, trace: Trace) -> Any:
    """One bit per drawn point and shown step: is it in the batch that the next step uses?"""
    places = np.full(len(data.design.y), len(data.drawn), dtype=np.int16)
    places[data.drawn] = np.arange(len(data.drawn))
    used = np.zeros((len(trace.steps), len(data.drawn) + 1), dtype=bool)
    batches = trace.method.batches(data.design.train)
    for row, skipped in zip(used, np.diff(trace.steps, prepend=-1) - 1, strict=True):
        row[places[next(islice(batches, skipped, None))]] = True
    return np.packbits(used[:, :-1], axis=1, bitorder="little")
