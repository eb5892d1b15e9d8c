"""A NumPy script and a notebook that reproduce the screen, written as a student would write them."""

import io
import zipfile

from linreg_core.losses import Loss
from linreg_ui.exports import spreadsheets
from linreg_ui.exports.descent_code import (
    descent_lines,
    design_matrix,
    is_scaled,
    loss_constants,
    scaling_lines,
    weights_of,
)
from linreg_ui.exports.optimum_code import optimum_lines
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.rounding import magnifies_rounding
from linreg_ui.text.names import best_name, run_names

MOST_INLINE_CELLS = 20_000
MOST_CELLS_ON_THE_PAGE = 2000


def fits_inline(experiment: Experiment, most: int = MOST_INLINE_CELLS) -> bool:
    design = experiment.data.design
    return max(design.X.size, len(design.y)) <= most


def short_code_holds_data(experiment: Experiment) -> bool:
    return fits_inline(experiment, MOST_CELLS_ON_THE_PAGE)


def _loading(experiment: Experiment, inline: bool, rows: int, y: str) -> list[str]:
    """Defines `features` and the target, with that many rows."""
    design = experiment.data.design
    if inline:
        features = [f"features = np.array({design.X[:rows].tolist()})"] if design.names else []
        return ["import numpy as np", "", *features, f"{y} = np.array({design.y[:rows].tolist()})"]
    return [
        "import numpy as np",
        "",
        f"columns = range(2, {len(design.names) + 3})  # the first two only label the rows",
        'table = np.loadtxt("data.csv", delimiter=",", skiprows=1, usecols=columns, ndmin=2, encoding="utf-8")',
        f"features, {y} = table[:{rows}, :-1], table[:{rows}, -1]",
    ]


def short_code(experiment: Experiment) -> str:
    """Only the current descent, for reading on the page."""
    objective = experiment.objective
    lines = [
        *_loading(experiment, short_code_holds_data(experiment), len(objective.y), "y"),
        *scaling_lines(objective, "features"),
        f"X = {design_matrix(objective, 'features', 'y')}",
        "n = len(y)",
        *loss_constants(objective.loss),
        "",
        *descent_lines(objective, experiment.trace),
        "print(theta)",
    ]
    return "\n".join(lines)


def _data(experiment: Experiment, as_on_page: bool) -> list[str]:
    design, objective = experiment.data.design, experiment.objective
    held = "; the rest are held out for testing" * (design.train < len(design.y))
    return [
        *_loading(experiment, fits_inline(experiment), len(design.y), "y_all"),
        f"n = {design.train}  # training rows{held}",
        *scaling_lines(objective, "features[:n]", as_on_page),
        f"X_all = {design_matrix(objective, 'features', 'y_all')}",
        "X, y = X_all[:n], y_all[:n]",
    ]


def _loss(loss: Loss) -> list[str]:
    huber = "np.where(np.abs(errors) <= delta, errors**2 / 2, delta * (np.abs(errors) - delta / 2))"
    weights, costs = weights_of(loss, "theta"), {"mae": "np.abs(errors)", "huber": huber}.get(loss.name, "errors**2")
    total = f"np.mean({costs})"
    total += f" + ridge * np.sum({weights} ** 2)" * bool(loss.ridge)
    total += f" + lasso * np.sum(np.abs({weights}))" * bool(loss.lasso)
    return [
        "def loss(theta):",
        "    errors = X @ theta - y",
        f"    return {total if loss.factor == 1 else f'({total}) / 2'}",
    ]


def _report(experiment: Experiment) -> list[str]:
    objective, names = experiment.objective, experiment.data.parameter_names
    original = "theta"
    if is_scaled(objective):
        with_intercept = "np.append(theta[0] - shift @ (theta[1:] / scale), theta[1:] / scale)"
        original = with_intercept if objective.loss.intercept else "theta / scale"
    parts = '("training", slice(n))' + ', ("test", slice(n, None))' * bool(experiment.data.test_summary)
    # Not every terminal can print every letter, and some characters are commands to it.
    name = "name" if all(name.isascii() and name.isprintable() for name in names) else "name!a"
    return [
        f"names = {names!a}",
        *loss_constants(objective.loss),
        "",
        "",
        *_loss(objective.loss),
        "",
        "",
        "def report(title, theta):",
        "    print(title)",
        f"    parameters = {original}  # in the data's own units",
        "    for name, value in zip(names, parameters):",
        f'        print(f"  {{{name}}}: {{value:.10g}}")',
        '    print(f"  loss: {loss(theta):.10g}")',
        f"    for part, rows in [{parts}]:",
        "        errors, variance = X_all[rows] @ theta - y_all[rows], y_all[rows].var()",
        "        mse, mae = np.mean(errors**2), np.mean(np.abs(errors))",
        '        r2 = 1 - mse / variance if variance else float("nan")',
        '        print(f"  {part}: MSE {mse:.10g}, RMSE {mse**0.5:.10g}, MAE {mae:.10g}, R2 {r2:.10g}")',
    ]


def _cells(experiment: Experiment) -> dict[str, str]:
    objective, best = experiment.objective, best_name(experiment.objective.loss)
    delicate = [magnifies_rounding(objective, trace) for trace in experiment.traces]
    cells = {
        "The data": _data(experiment, any(delicate)),
        "The loss and the scores": _report(experiment),
        f"The {best}": [*optimum_lines(objective), f'report("{best.capitalize()}", best)'],
    }
    for place, (name, trace) in enumerate(zip(run_names(experiment), experiment.traces, strict=True)):
        letter, _, settings = name.partition(": ")
        label = f"Pinned run {letter}" if place else "This run"
        lines = descent_lines(objective, trace, delicate[place])
        if not place and experiment.paused_step not in (None, 0, trace.steps[-1]):
            lines += [f"    if t == {experiment.paused_step}:", '        report(f"Paused at step {t}", theta)']
        cells[f"{label}: {settings}"] = [*lines, f'report(f"{label}, after {{steps}} steps", theta)']
    return {title: "\n".join(lines) for title, lines in cells.items()}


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
    from nbformat import v4  # imported here, since it is large and few visitors need it

    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    book = v4.new_notebook(metadata={"kernelspec": kernel})
    for title, source in _cells(experiment).items():
        book.cells += [v4.new_markdown_cell(f"## {title}"), v4.new_code_cell(source)]
    return _with_data(experiment, "descent.ipynb", v4.writes(book))
