"""A NumPy script and a notebook that reproduce the screen, written as a student would write them."""

import ast
import inspect
import io
import zipfile

from linreg_core.data.seeds import stream_key
from linreg_core.optimizers import Optimizer
from linreg_ui.exports import spreadsheets
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.trace import Trace
from linreg_ui.text.names import run_names

MOST_INLINE_CELLS = 20_000


def rule_source(rule: Optimizer) -> str:
    """The optimizer's own function, without its type annotations."""
    (function,) = (node for node in ast.parse(inspect.getsource(rule.update)).body if isinstance(node, ast.FunctionDef))
    function.returns = None
    for argument in (*function.args.args, *function.args.kwonlyargs):
        argument.annotation = None
    return ast.unparse(function)


def fits_inline(experiment: Experiment) -> bool:
    return experiment.data.design.X.size <= MOST_INLINE_CELLS


def _data(experiment: Experiment) -> list[str]:
    design = experiment.data.design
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
        f"names = {experiment.data.parameter_names!a}",
        *loading,
        f"n = {design.train}  # training rows{held}",
        "X, y = X_all[:n], y_all[:n]",
    ]


def _design(experiment: Experiment) -> list[str]:
    settings, summary = experiment.settings, experiment.data.summary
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
        if experiment.data.test_summary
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
    settings, summary = experiment.settings, experiment.data.summary
    lines = ["Z, target = A, y"]
    if not settings.origin:
        lines = [
            "means = A[:, 1:].mean(axis=0)",
            "Z, target = A[:, 1:] - means, y - y.mean()  # the best fit passes through the means",
        ]
    spreads = summary.factorization.singular_values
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


def _descent(experiment: Experiment, trace: Trace, title: str) -> list[str]:
    settings, spec, rule = experiment.settings, trace.spec, trace.method.rule
    twice, steps = "" if settings.loss == "half_mse" else "2 * ", int(trace.steps[-1])
    before, loop = [f"lr, steps = {spec.lr!r}, {steps}", f"theta = np.array({trace.path[0].tolist()})"], []
    if spec.batch:
        before.append(f"shuffler, waiting = np.random.RandomState({stream_key(settings.seed, 'batches')}), []")
        loop += [
            "if len(waiting) == 0:",
            "    waiting = shuffler.permutation(n)  # a new epoch",
            f"rows, waiting = waiting[:{spec.batch}], waiting[{spec.batch}:]",
            f"g = {twice}A[rows].T @ (A[rows] @ theta - y[rows]) / len(rows)",
        ]
    else:
        loop.append(f"g = {twice}A.T @ (A @ theta - y) / n")
    if settings.ridge:
        weights, note = ("", "") if settings.origin else ("[1:]", "  # the intercept is free")
        loop.append(f"g{weights} += {twice}ridge * theta{weights}{note}")
    if rule.state:
        constants = "".join(f", {name}={value!r}" for name, value in trace.method.constants.items())
        before = [rule_source(rule), "", "", *before, f"state = {(0,) * len(rule.state)}"]
        loop.append(f"direction, state = {rule.update.__name__}(g, state, t{constants})")
    if rule.limits is None:
        before.append("# Once this rule jitters near the optimum it magnifies rounding, so its last digits can differ.")
    rate = f"lr / (1 + {spec.decay!r} * (t - 1))" if spec.decay else "lr"
    loop.append(f"theta = theta - {rate} * {'direction' if rule.state else 'g'}")
    if title == "Gradient descent" and experiment.paused_step not in (None, 0, steps):
        loop += [f"if t == {experiment.paused_step}:", '    report(f"Descent at step {t}", theta)']
    ending = f'report(f"{title}, after {{steps}} steps", theta)'
    return [*before, "for t in range(1, steps + 1):", *(f"    {line}" for line in loop), ending]


def _cells(experiment: Experiment) -> dict[str, str]:
    parts = {"The data": _data, "The design matrix": _design, "The closed form": _closed_form}
    cells = {title: write(experiment) for title, write in parts.items()}
    for place, (name, trace) in enumerate(zip(run_names(experiment), experiment.traces, strict=True)):
        title = f"Pinned run {name}" if place else name.replace("Now", "Gradient descent")
        cells[title] = _descent(experiment, trace, title.partition(":")[0])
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
