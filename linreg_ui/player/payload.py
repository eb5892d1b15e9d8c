"""Everything that the player draws. web/types.js describes the same shapes from its side."""

import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_core.analysis.objective import Objective, Quadratic, exact_fit_error, mean_squared_error
from linreg_core.analysis.rates import zones
from linreg_core.gradient_descent import Method
from linreg_core.numerics.arrays import Array
from linreg_ui.figures.error_map import MapView, map_view, sample_guides
from linreg_ui.figures.stage import fit_panel, loss_box, loss_panel, weights_panel
from linreg_ui.figures.style import PALETTE, Json
from linreg_ui.lab import rates
from linreg_ui.lab.cache import cached
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.model_data import ModelData
from linreg_ui.lab.results import scores
from linreg_ui.lab.samples import can_draw_afresh, sample_fits
from linreg_ui.lab.trace import best_parameters, negligible, same_within, start_of, too_far_to_show
from linreg_ui.player.gestures import spelled
from linreg_ui.player.pacing import timetable
from linreg_ui.player.runs import drawn_runs
from linreg_ui.state.settings import MOST_PINS, TABS
from linreg_ui.text.glossary import with_definitions
from linreg_ui.text.names import MAP, best_name, loss_name, model_noun, shortened
from linreg_ui.text.numbers import apart, count, number
from linreg_ui.text.story import lead
from linreg_ui.text.verdict import PREVIEWS, verdict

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
    parts = {
        "scene": _part(_scene, data, objective, experiment.anchor),
        "fit": _part(fit_panel, data, objective),
        "map": _part(_map, data, view, settings.stretch),
        "loss": _part(loss_panel, loss_name(objective.loss), *loss_axes),
        "previews": _part(_previews, objective, rates.previews(experiment)),
        "outcomes": _part(_outcomes, rates.outcomes(experiment)),
    }
    if (fits := sample_fits(experiment)) is not None:
        how = "with new noise" if can_draw_afresh(settings) else "of these rows, drawn with replacement"
        additions: dict[str, Json] = {
            "fit": {"fan": fits, "note": f"Each faint line is the best fit to another sample {how}."},
            "map": {"guides": sample_guides(view, fits), "note": "Each dot is the best fit to another sample."},
        }
        if not data.design.has_one_axis:
            additions["map"]["note"] = f"Each dot is the best fit to another sample {how}."
            del additions["fit"]
        parts |= {
            name: parts[name] | more | {"id": f"{parts[name]['id']}-{settings.seed}"}
            for name, more in additions.items()
        }
    return parts


def _form(quadratic: Quadratic) -> Json:
    return {"root": quadratic.root, "target": quadratic.target, "minimum": quadratic.minimum}


def _scene(data: ModelData, objective: Objective, anchor: tuple[float, ...]) -> Json:
    start, best, scaling = start_of(anchor, objective), best_parameters(objective), objective.scaling
    name, loss = loss_name(objective.loss), objective.loss
    penalised = loss.ridge or not loss.is_quadratic
    return {
        "palette": PALETTE,
        "names": shortened(data.parameter_names, 14),
        "noun": model_noun(data),
        "lossName": name,
        "bestName": best_name(loss),
        "leastSquares": scaling.from_original(objective.solve(0.0)) if penalised else None,
        "terms": {term: with_definitions(term) for term in ("MSE", "Learning rate", "intercept", "loss")}
        | {"best": with_definitions(best_name(loss).capitalize())},
        "scaled": bool(scaling.shift.any() or (scaling.scale != 1).any()),
        "optimum": objective.optimum,
        "best": best,
        "bestMse": scores(data, tuple(best.tolist()))["training"].mse,
        "sameWithin": same_within(objective),
        "zeroBelow": {"parameters": negligible(objective), "error": exact_fit_error(data.summary)},
        "toOriginal": scaling.to_original(np.eye(len(start))).T,
        "loss": _form(objective.bowl) if loss.is_quadratic else None,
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
    downhill = {"rows": -axes @ objective.hessian, "offset": axes @ objective.downhill_at_zero}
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
        # A penalty brings a second star and its own curves, which would crowd the true line's mark.
        "truth": objective.scaling.from_original(data.truth) if data.truth and not view.guides else None,
        "downhill": downhill if objective.loss.is_quadratic else None,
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
    if found.paths is None:
        return {"statuses": found.statuses}
    return {
        "statuses": found.statuses,
        "paths": found.paths.astype(np.float32),
        "excess": found.excess.astype(np.float32),
    }


def moment(experiment: Experiment, staging: Staging) -> Json:
    """The small part that every message carries: the runs, and how to show them."""
    settings, trace, judged = experiment.settings, experiment.trace, verdict(experiment)
    runs = drawn_runs(experiment)
    seconds, ticks = timetable(max(run["steps"][-1] * run["pace"] for run in runs))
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


def _slider(experiment: Experiment) -> Json:
    """The zones, and the two rates that need not be among the slider's usual stops."""
    objective, trace, stops = experiment.objective, experiment.trace, rates.previews(experiment)
    marks, found, best = zones(objective, trace.method), rates.outcomes(experiment), rates.fastest(experiment)
    if marks is None or found is None:
        return {"zones": [], "extra": []}
    limit = marks.diverges_above
    slow = best or limit
    if "converged" in found.statuses:
        first = found.statuses.index("converged")
        slow = math.sqrt(stops.rates[first] * stops.rates[max(first - 1, 0)])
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
            {"lr": rate, "status": status, "shares": _shares(objective, trace.method, stops, rate)}
            for rate, status in extra.items()
        ],
    }


@cached
def _shares(objective: Objective, method: Method, stops: rates.Previews, rate: float) -> Array:
    return np.asarray(rates.shares_at(objective, method, np.array([rate]), stops.steps)[0], np.float32)
