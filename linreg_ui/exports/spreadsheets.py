"""CSV files that are safe to open in a spreadsheet."""

import codecs
import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.results import as_parameters, closed_form_parameters, descent_parameters, intervals
from linreg_ui.lab.trace import every_step


def inert(text: str) -> str:
    """A spreadsheet runs a cell that starts with = + - or @, unless an apostrophe comes first."""
    text = " ".join(text.split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text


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
    design = experiment.study.design
    sets = ["training"] * design.train + ["test"] * (len(design.y) - design.train)
    return [("row", design.rows + (design.rows >= 0)), ("set", sets)]


def data(experiment: Experiment) -> bytes:
    """What the model saw: after logs, indicators and edits, before scaling."""
    design = experiment.study.design
    return _csv(
        [*_row_labels(experiment), *zip(design.names, design.X.T, strict=True), (design.target.label, design.y)]
    )


def predictions(experiment: Experiment) -> bytes:
    design, objective = experiment.study.design, experiment.objective
    models = {"closed form": objective.best, "descent": objective.scaling.model(experiment.trace.path[-1])}
    guesses = [(solver, model.predict(design.X)) for solver, model in models.items()]
    return _csv(
        [
            *_row_labels(experiment),
            (design.target.label, design.y),
            *guesses,
            ("closed form's residual", design.y - guesses[0][1]),
        ]
    )


def coefficients(experiment: Experiment) -> bytes:
    study, best = experiment.study, closed_form_parameters(experiment)
    columns = [
        ("parameter", [*map(inert, study.parameter_names)]),
        ("closed form", best),
        ("descent", descent_parameters(experiment)),
    ]
    if study.truth:
        columns.append(("true", as_parameters(study, study.truth)))
    if spread := intervals(experiment)[0]:
        columns += [
            ("standard error", spread.standard_errors),
            ("95% from", best - spread.margins),
            ("95% to", best + spread.margins),
        ]
    return _csv(columns)


def path(experiment: Experiment) -> bytes:
    """Every step, in the data's own units."""
    objective, thetas = experiment.objective, every_step(experiment.problem, experiment.trace)
    parameters = zip(experiment.study.parameter_names, objective.scaling.to_original(thetas).T, strict=True)
    columns = [
        ("step", np.arange(len(thetas))),
        *parameters,
        ("loss", objective.loss(thetas)),
        ("training MSE", objective.mse(thetas)),
    ]
    if experiment.terrain.test_mse:
        columns.append(("test MSE", experiment.terrain.test_mse(thetas)))
    return _csv(columns)


TABLES: dict[str, Callable[[Experiment], bytes]] = {
    "data": data,
    "predictions": predictions,
    "coefficients": coefficients,
    "path": path,
}
