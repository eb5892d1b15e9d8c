"""CSV files that are safe to open in a spreadsheet."""

import codecs
import io
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.results import as_parameters, closed_form_parameters, descent_parameters, held_out_mse, intervals
from linreg_ui.lab.trace import every_step
from linreg_ui.text.names import best_name, run_names

_SIGN = "[-=+@＝＋－＠]"
# A sign with a space on each side, as in "sex = Male", is harmless even where spaces separate the cells.
_FORMULA = re.compile(rf"""(?:^|[;,|:])["\s]*(?={_SIGN})|\s"*(?={_SIGN}\S)|\s"+(?={_SIGN})""")


def inert(text: str) -> str:
    """A spreadsheet runs a cell that starts with = + - or @, unless an apostrophe comes first.

    One that expects another separator starts a new cell there, quotation marks or not.
    """
    return _FORMULA.sub(r"\g<0>'", " ".join(text.split()))


def _csv(columns: Sequence[tuple[str, Any]]) -> bytes:
    # Arrow writes every digit, quickly, and without holding up other visitors' threads.
    import pyarrow
    import pyarrow.csv

    buffer = io.BytesIO()
    buffer.write(codecs.BOM_UTF8)  # or Excel reads the names in a local encoding
    pyarrow.csv.write_csv(
        pyarrow.table([values for _, values in columns], [inert(name) for name, _ in columns]), buffer
    )
    return buffer.getvalue()


def _row_labels(experiment: Experiment) -> list[tuple[str, Any]]:
    design = experiment.data.design
    sets = ["training"] * design.train + ["test"] * (len(design.y) - design.train)
    return [("row", design.rows + (design.rows >= 0)), ("set", sets)]


def _pinned_ends(experiment: Experiment) -> list[tuple[str, Any]]:
    return [(name, trace.path[-1]) for name, trace in zip(run_names(experiment)[1:], experiment.pinned, strict=True)]


def data(experiment: Experiment) -> bytes:
    """What the model saw: after logs, indicators and edits, before scaling."""
    design = experiment.data.design
    return _csv(
        [*_row_labels(experiment), *zip(design.names, design.X.T, strict=True), (design.target.label, design.y)]
    )


def predictions(experiment: Experiment) -> bytes:
    design, objective = experiment.data.design, experiment.objective
    models = {best_name(objective.loss): objective.best, "descent": objective.scaling.model(experiment.trace.path[-1])}
    models |= {name: objective.scaling.model(theta) for name, theta in _pinned_ends(experiment)}
    guesses = [(solver, model.predict(design.X)) for solver, model in models.items()]
    return _csv(
        [
            *_row_labels(experiment),
            (design.target.label, design.y),
            *guesses,
            (f"{best_name(objective.loss)}'s residual", design.y - guesses[0][1]),
        ]
    )


def coefficients(experiment: Experiment) -> bytes:
    data, best = experiment.data, closed_form_parameters(experiment)
    columns = [
        ("parameter", [*map(inert, data.parameter_names)]),
        (best_name(experiment.objective.loss), best),
        ("descent", descent_parameters(experiment)),
        *((name, experiment.objective.scaling.to_original(theta)) for name, theta in _pinned_ends(experiment)),
    ]
    if data.truth:
        columns.append(("true", as_parameters(data, data.truth)))
    if spread := intervals(experiment):
        columns += [
            ("standard error", spread.standard_errors),
            ("t", spread.t),
            ("p", spread.p),
            ("95% from", best - spread.margins),
            ("95% to", best + spread.margins),
        ]
    return _csv(columns)


def path(experiment: Experiment) -> bytes:
    """Every step of every run, in the data's own units."""
    objective, paths = experiment.objective, [every_step(experiment.objective, trace) for trace in experiment.traces]
    thetas = np.concatenate(paths)
    columns = [
        ("step", np.concatenate([np.arange(len(path)) for path in paths])),
        *zip(experiment.data.parameter_names, objective.scaling.to_original(thetas).T, strict=True),
        ("loss", objective.minimum + objective.excess(thetas)),
        ("training MSE", objective.mse(thetas)),
    ]
    if test := held_out_mse(experiment):
        columns.append(("test MSE", test(thetas)))
    runs = [name for name, path in zip(run_names(experiment), paths, strict=True) for _ in path]
    return _csv([*columns, ("run", runs)])


TABLES: dict[str, Callable[[Experiment], bytes]] = {
    "data": data,
    "predictions": predictions,
    "coefficients": coefficients,
    "path": path,
}
