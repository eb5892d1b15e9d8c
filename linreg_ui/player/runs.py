"""The runs that the player draws: the current one, the pinned ones, and the visitor's own."""

from itertools import islice
from typing import Any

import numpy as np

from linreg_ui.figures.style import RUN_STYLES, Json
from linreg_ui.lab.cache import cached
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.model_data import ModelData
from linreg_ui.lab.my_run import as_thetas
from linreg_ui.lab.trace import Trace, shown_steps
from linreg_ui.state.settings import SPELLINGS
from linreg_ui.text.names import PIN_LETTERS, describe_run, run_labels
from linreg_ui.text.verdict import outcome


def drawn_runs(experiment: Experiment) -> list[Json]:
    labels = run_labels([trace.spec for trace in experiment.traces])
    runs = [_run(experiment, place, label) for place, label in enumerate(labels)]
    if experiment.trace.spec.batch:
        runs[0]["batches"] = _batches(experiment.data, experiment.trace)
    return runs + _own_runs(experiment)


def _run(experiment: Experiment, place: int, label: str) -> Json:
    trace, (colour, dash) = experiment.traces[place], RUN_STYLES[place]
    spec, letter = trace.spec, PIN_LETTERS[place - 1] if place else ""
    return {
        "name": describe_run(spec),
        "label": label,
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


def _own_runs(experiment: Experiment) -> list[Json]:
    """The visitor's printed run and, unless the stage's own run is that already, a right loop beside it."""
    check, objective, trace = experiment.check, experiment.objective, experiment.trace
    if check is None:
        return []
    runs, wrong = [], int(np.searchsorted(check.steps, check.first_wrong_step or 0))
    ending = "a right loop" if check.cause is None else f"goes wrong at step {check.first_wrong_step or 0:,}"
    if len(check.steps) == 1:
        ending = "not the best fit" if check.cause else "the best fit"
    for label, rows, colour, said in (
        ("yours", check.path, "ink", ending),
        ("right loop", check.expected, "truth", "for comparison"),
    ):
        path = as_thetas(objective, rows)
        shared = np.intersect1d(check.steps[: len(path)], trace.steps, return_indices=True)[1:]
        on_stage = len(shared[0]) > 1 and np.allclose(path[shared[0]], trace.path[shared[1]], rtol=2e-2, atol=1e-6)
        if not len(path) or (label != "yours" and (on_stage or len(check.steps) == 1)):
            continue
        kept = np.union1d(shown_steps(len(path) - 1, 200), [min(wrong, len(path) - 1)]).astype(np.intp)
        flagged = label == "yours" and check.cause and len(check.steps) > 1 and wrong < len(path)
        runs.append({
            "name": label.capitalize(), "label": label, "letter": "◆", "colour": colour, "dash": [2, 4],
            "spelled": "mine", "outcome": said,
            "lr": check.lr or 0, "status": "", "slowdown": None, "pace": experiment.ticks_per_step[0],
            "steps": check.steps[kept] * (len(path) > 1), "path": path[kept], "excess": objective.excess(path[kept]),
            "flag": {"index": int(np.searchsorted(kept, wrong)), "text": "first wrong step"} if flagged else None,
        })  # fmt: skip
    return runs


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
