"""A NumPy script and a notebook that reproduce the screen, written as a student would write them."""

import io
import json
import zipfile

from linreg_core.seeds import stream_key
from linreg_ui.exports import spreadsheets
from linreg_ui.lab.experiment import Experiment

MOST_INLINE_CELLS = 20_000
# The state to begin with, and the lines that turn the gradient g into this step's direction.
UPDATES = {
    "gd": ("", ["direction = g"]),
    "momentum": ("v = 0", ["v = 0.9 * v + g", "direction = v"]),
    "nesterov": ("v = 0", ["v = 0.9 * v + g", "direction = g + 0.9 * v"]),
    "rmsprop": ("s = 0", ["s = 0.99 * s + 0.01 * g**2", "direction = g / (np.sqrt(s) + 1e-8)"]),
    "adam": (
        "m = s = 0",
        [
            "m = 0.9 * m + 0.1 * g",
            "s = 0.999 * s + 0.001 * g**2",
            "direction = m / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)",
        ],
    ),
}


def fits_inline(experiment: Experiment) -> bool:
    return experiment.study.design.X.size <= MOST_INLINE_CELLS


def _data(experiment: Experiment) -> list[str]:
    design = experiment.study.design
    if fits_inline(experiment):
        loading = [f"X_all = np.array({design.X.tolist()})", f"y_all = np.array({design.y.tolist()})"]
    else:
        loading = [
            'table = np.loadtxt("data.csv", delimiter=",", skiprows=1, '
            f'usecols=range(2, {len(design.names) + 3}), encoding="utf-8")',
            "X_all, y_all = table[:, :-1], table[:, -1]",
        ]
    held = "; the rest are held out for testing" * (design.train < len(design.y))
    return [
        "import numpy as np",
        "",
        f"names = {experiment.study.parameter_names!a}",
        *loading,
        f"n = {design.train}  # training rows{held}",
        "X, y = X_all[:n], y_all[:n]",
    ]


def _design(experiment: Experiment) -> list[str]:
    settings, summary = experiment.settings, experiment.study.summary
    scale = "np.sqrt(np.mean(X**2, axis=0))" if settings.origin else "X.std(axis=0)"
    lines = [
        f"shift = {'np.zeros(X.shape[1])' if settings.scaling == 'raw' or settings.origin else 'X.mean(axis=0)'}",
        f"scale = {scale if settings.scaling == 'standardised' else 'np.ones(X.shape[1])'}",
    ]
    if settings.scaling == "standardised" and summary.rank < summary.parameters:
        lines.append("scale[scale <= 1e-15 * np.abs(shift)] = 1  # a constant column cannot be scaled")
    scaled = "(X_all - shift) / scale"
    original = (
        "theta / scale" if settings.origin else "np.append(theta[0] - shift @ (theta[1:] / scale), theta[1:] / scale)"
    )
    parts = (
        '[("training", slice(n)), ("test", slice(n, None))]'
        if experiment.terrain.test_mse
        else '[("training", slice(n))]'
    )
    return [
        *lines,
        f"A_all = {scaled if settings.origin else f'np.column_stack([np.ones(len(y_all)), {scaled}])'}",
        "A = A_all[:n]",
        *([f"ridge = {settings.ridge!r}"] if settings.ridge else []),
        "",
        "",
        "def report(title, theta):",
        "    print(title)",
        f"    original_units = {original}",
        "    for name, value in zip(names, original_units):",
        '        print(f"  {name!a}: {value:.10g}")',
        f"    for part, rows in {parts}:",
        "        mse, variance = np.mean((A_all[rows] @ theta - y_all[rows]) ** 2), y_all[rows].var()",
        '        r2 = 1 - mse / variance if variance else float("nan")',
        '        print(f"  {part}: MSE {mse:.10g}, RMSE {mse**0.5:.10g}, R2 {r2:.10g}")',
    ]


def _closed_form(experiment: Experiment) -> list[str]:
    settings, summary = experiment.settings, experiment.study.summary
    lines = ["Z, target = A, y"]
    if not settings.origin:
        lines = [
            "means = A[:, 1:].mean(axis=0)",
            "Z, target = A[:, 1:] - means, y - y.mean()  # the best fit passes through the means",
        ]
    spreads = summary.factor.singular_values
    if not settings.ridge and len(spreads) and spreads[0] > 1e9 * spreads[-1]:
        lines.insert(
            0, "# These columns nearly repeat one another, so lstsq gets fewer digits right than the page does."
        )
    if settings.ridge:
        lines += [
            "Z = np.vstack([Z, np.sqrt(n * ridge) * np.eye(Z.shape[1])])  # extra rows that ask each weight to be 0",
            "target = np.append(target, np.zeros(Z.shape[1]))",
        ]
    if summary.rank < summary.parameters and not settings.ridge:
        lines.append("w = np.linalg.lstsq(Z, target, rcond=1e-12)[0]  # the shortest of many equally good answers")
    else:
        lines += [
            "size = np.linalg.norm(Z, axis=0)  # evens out the columns, for accuracy",
            "w = np.linalg.lstsq(Z / size, target, rcond=1e-16)[0] / size",
        ]
    return [
        *lines,
        f"best = {'w' if settings.origin else 'np.append(y.mean() - means @ w, w)'}",
        'report("Closed form", best)',
    ]


def _descent(experiment: Experiment) -> list[str]:
    settings, trace = experiment.settings, experiment.trace
    state, update = UPDATES[settings.optimizer]
    twice, steps = "" if settings.loss == "half_mse" else "2 * ", int(trace.steps[-1])
    before, loop = ([f"lr, steps = {settings.lr!r}, {steps}", f"theta = np.array({trace.path[0].tolist()})"], [])
    if trace.spec.batch:
        before.append(f"shuffler, waiting = np.random.RandomState({stream_key(settings.seed, 'batches')}), []")
        loop += [
            "if len(waiting) == 0:",
            "    waiting = shuffler.permutation(n)  # a new pass over the data",
            f"rows, waiting = waiting[:{trace.spec.batch}], waiting[{trace.spec.batch}:]",
            f"g = {twice}A[rows].T @ (A[rows] @ theta - y[rows]) / len(rows)",
        ]
    else:
        loop.append(f"g = {twice}A.T @ (A @ theta - y) / n")
    if settings.ridge:
        loop.append(
            f"g += {twice}ridge * theta"
            if settings.origin
            else f"g[1:] += {twice}ridge * theta[1:]  # the intercept is free"
        )
    rate = f"lr / (1 + {settings.decay!r} * (t - 1))" if settings.decay else "lr"
    loop += [*update, f"theta = theta - {rate} * direction"]
    if trace.method.adaptive:
        before.insert(
            0, "# Once this rule jitters around the optimum it magnifies rounding, so its last digits can differ."
        )
    if experiment.paused_step not in (None, 0, steps):
        loop += [f"if t == {experiment.paused_step}:", '    report(f"Descent at step {t}", theta)']
    return [
        *filter(None, [*before, state]),
        "for t in range(1, steps + 1):",
        *(f"    {line}" for line in loop),
        'report(f"Descent after {steps} steps", theta)',
    ]


def _cells(experiment: Experiment) -> dict[str, str]:
    parts = {
        "The data": _data,
        "The design matrix": _design,
        "The closed form": _closed_form,
        "Gradient descent": _descent,
    }
    return {title: "\n".join(write(experiment)) for title, write in parts.items()}


def _with_data(experiment: Experiment, name: str, text: str) -> bytes:
    if fits_inline(experiment):
        return text.encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, text)
        archive.writestr("data.csv", spreadsheets.data(experiment))
    return buffer.getvalue()


def script(experiment: Experiment) -> bytes:
    text = "\n\n\n".join(f"# {title}\n{source}" for title, source in _cells(experiment).items())
    return _with_data(experiment, "descent.py", f"{text}\n")


def notebook(experiment: Experiment) -> bytes:
    cells = []
    for place, (title, source) in enumerate(_cells(experiment).items()):
        cells += [
            {"cell_type": "markdown", "id": f"title-{place}", "metadata": {}, "source": f"## {title}"},
            {
                "cell_type": "code",
                "id": f"code-{place}",
                "metadata": {},
                "source": source,
                "outputs": [],
                "execution_count": None,
            },
        ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    book = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
    return _with_data(experiment, "descent.ipynb", json.dumps(book, indent=1))
