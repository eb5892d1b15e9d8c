"""The lines of NumPy that descend. The script, the notebook and the Mathematics tab are all built from them."""

import ast
import inspect

from linreg_core.analysis.objective import Objective
from linreg_core.data.seeds import stream_key
from linreg_core.losses import Loss
from linreg_core.optimizers import Optimizer
from linreg_ui.lab.step import follows_the_gradient
from linreg_ui.lab.trace import Trace


def rule_source(rule: Optimizer) -> str:
    """The optimizer's own function, without its type annotations."""
    (function,) = (node for node in ast.parse(inspect.getsource(rule.update)).body if isinstance(node, ast.FunctionDef))
    function.returns = None
    for argument in (*function.args.args, *function.args.kwonlyargs):
        argument.annotation = None
    return ast.unparse(function)


def is_scaled(objective: Objective) -> bool:
    return objective.scaling_name != "raw" and objective.X.shape[1] > 0


def scaling_lines(objective: Objective, features: str, as_on_page: bool = False) -> list[str]:
    """Defines shift and scale from the training rows, if the features are scaled at all."""
    scaling, data = objective.scaling, objective.summary.factorization
    if not is_scaled(objective):
        return []
    shift = f"{features}.mean(axis=0)" if scaling.intercept else "0"
    scale = f"{features}.std(axis=0)" if scaling.intercept else f"np.sqrt(np.mean({features}**2, axis=0))"
    scale = scale if objective.scaling_name == "standardised" else "1"
    if as_on_page:
        return [
            f"# These are {shift} and {scale}, rounded as the page rounds them.",
            f"shift = np.array({scaling.shift.tolist()})",
            f"scale = np.array({scaling.scale.tolist()})",
        ]
    constant = (data.spreads == 0).nonzero()[0].tolist() if objective.scaling_name == "standardised" else []
    unscaled = [f"scale[{constant}] = 1  # a constant column cannot be scaled"] if constant else []
    return [f"shift, scale = {shift}, {scale}", *unscaled]


def design_matrix(objective: Objective, features: str, y: str) -> str:
    if not objective.X.shape[1]:
        return f"np.ones((len({y}), 1))"
    scaled = f"({features} - shift) / scale" if is_scaled(objective) else features
    return f"np.column_stack([np.ones(len({y})), {scaled}])" if objective.loss.intercept else scaled


def loss_constants(loss: Loss) -> list[str]:
    used = {"ridge": loss.ridge, "lasso": loss.lasso, "delta": loss.delta * (loss.name == "huber")}
    return [f"{name} = {value!r}" for name, value in used.items() if value]


def weights_of(loss: Loss, vector: str) -> str:
    """The penalties leave out the intercept."""
    return f"{vector}[1:]" if loss.intercept else vector


def _gradient(loss: Loss, X: str, y: str, rows: str) -> list[str]:
    slopes = {"mae": "np.sign(errors)", "huber": "np.clip(errors, -delta, delta)"}.get(loss.name, "errors")
    lines = [f"errors = {X} @ theta - {y}", f"g = {'2 * ' * (loss.name == 'mse')}({X}.T @ {slopes}) / {rows}"]
    if loss.ridge:
        lines.append(f"{weights_of(loss, 'g')} += {'2 * ' * (loss.factor == 1)}ridge * {weights_of(loss, 'theta')}")
    return lines


def _gradient_lines(objective: Objective, trace: Trace, as_on_page: bool) -> tuple[list[str], list[str]]:
    """What comes before the loop, and what computes g inside it."""
    loss, method = objective.loss, trace.method
    if objective.is_stochastic(method):
        return [f"shuffler, waiting = np.random.RandomState({stream_key(method.seed, 'batches')}), []"], [
            "if len(waiting) == 0:",
            "    waiting = shuffler.permutation(n)  # a new epoch",
            f"rows, waiting = waiting[:{method.batch_size}], waiting[{method.batch_size}:]",
            *_gradient(loss, "X[rows]", "y[rows]", "len(rows)"),
        ]
    if not as_on_page:
        return [], _gradient(loss, "X", "y", "n")
    why = "# This run magnifies the smallest difference in rounding, so it does its sums just as the page does."
    if not loss.is_squared:
        return [why, "X_columns = np.asfortranarray(X)  # X, stored column by column"], _gradient(
            loss, "X_columns", "y", "n"
        )
    twice = "2 * " * (loss.factor == 1)
    return [
        why,
        f"# H is {twice}X.T @ X / n{', with the ridge penalty added' * bool(loss.ridge)}, and c is {twice}X.T @ y / n.",
        f"H = np.array({objective.hessian.tolist()})",
        f"c = np.array({objective.downhill_at_zero.tolist()})",
    ], ["g = theta @ H - c"]


def _update_lines(loss: Loss, trace: Trace) -> list[str]:
    method, rate, is_plain = (
        trace.method,
        "rate" if trace.method.decay else "lr",
        follows_the_gradient(trace.method.rule),
    )
    lines = [f"rate = lr / (1 + {method.decay!r} * (t - 1))"] if method.decay else []
    changed = "".join(f", {name}={value!r}" for name, value in method.constants.items() - method.rule.constants.items())

    def call(gradient: str) -> str:
        return f"{method.rule.update.__name__}({gradient}, state, t{changed})"

    if not loss.lasso:
        lines += [] if is_plain else [f"d, state = {call('g')}"]
        return [*lines, f"theta = theta - {rate} * {'g' if is_plain else 'd'}"]
    for side, gradient in (("above", "g + pull"), ("below", "g - pull")):
        lines.append(f"{side} = theta - {rate} * {f'({gradient})' if is_plain else f'{call(gradient)}[0]'}")
    lines.append("theta = np.maximum(above, 0) + np.minimum(below, 0)  # a weight on neither side stops at 0")
    if method.rule.state:
        lines += [
            "slope = np.where(theta == 0, np.clip(-g, -pull, pull), pull * np.sign(theta))  # the lasso's gradient",
            f"state = {call('g + slope')}[1]",
        ]
    return lines


def descent_lines(objective: Objective, trace: Trace, as_on_page: bool = False) -> list[str]:
    """From X, y and n to the final theta. The last lines are the loop's body, so that a caller can add to it."""
    loss, rule, start = objective.loss, trace.method.rule, trace.path[0]
    before, gradient = _gradient_lines(objective, trace, as_on_page)
    lines = [
        f"lr, steps = {trace.spec.lr!r}, {int(trace.steps[-1])}",
        f"theta = np.array({start.tolist()})" if start.any() else f"theta = np.zeros({len(start)})",
    ]
    if not follows_the_gradient(rule):
        lines = [rule_source(rule), "", "", *lines, f"state = {(0,) * len(rule.state)}"]
    if loss.lasso:
        lines.append(f"pull = np.full({len(start)}, lasso{' / 2' * (loss.factor != 1)})  # the lasso's slope above 0")
        lines += ["pull[0] = 0  # the intercept has no penalty"] * loss.intercept
    body = [*gradient, *_update_lines(loss, trace)]
    return [*lines, *before, "for t in range(1, steps + 1):", *(f"    {line}" for line in body)]
