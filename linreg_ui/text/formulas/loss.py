"""The model, its loss, and what the loss's curvature says about the learning rate."""

from linreg_ui.lab.algebra import steady_limit
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.step import follows_the_gradient
from linreg_ui.text.formulas.blocks import Block, Formula, Heading, lines, matrix, sentences, tex, tex_text
from linreg_ui.text.formulas.notation import Notation
from linreg_ui.text.numbers import exactly, number


def the_loss(experiment: Experiment) -> list[Block]:
    notation = Notation(experiment)
    blocks = [*_model(notation), *_loss(notation), *_gradient(notation)]
    if not notation.loss.is_quadratic:
        return [*blocks, "Exact limits on the learning rate are given only for squared error without the lasso."]
    return [*blocks, *_bowl(notation), *_limits(notation, experiment)]


def _model(notation: Notation) -> list[Block]:
    objective = notation.setup.objective
    design, more = objective.scaling.design(objective.X[:2]), len(objective.y) > 2
    prediction = tex_text(notation.prediction())
    return [
        Heading("The model"),
        sentences(notation.matrices(), "A row's prediction is ŷ.", notation.columns()),
        Formula(
            rf"\begin{{gathered}} \hat y = {prediction}, \quad \text{{for all rows: }} X{notation.theta_tex} \\ "
            rf"X = {matrix(design[:, notation.order], more)}, \quad y = {matrix(objective.y[:2], more)} "
            r"\end{gathered}"
        ),
    ]


def _loss(notation: Notation) -> list[Block]:
    loss, theta = notation.loss, notation.theta_tex
    cost, meaning = {
        "mse": ("e_i^2", "is the mean squared error. Some courses halve it, which halves the gradient too."),
        "half_mse": ("e_i^2", "is half the mean squared error. The ½ cancels the 2 in the gradient."),
        "mae": (
            "|e_i|",
            "is the MAE, the mean size of the errors. An outlier counts for less than if it were squared.",
        ),
        "huber": (
            "h(e_i)",
            f"is Huber's. Its cost h is a parabola for errors up to δ = {exactly(loss.delta)}, and a straight line "
            "beyond, so an outlier counts for less than if it were squared.",
        ),
    }[loss.name]
    formula = rf"{notation.cost}({theta}) &= \frac{{1}}{{{'2n' if notation.half else 'n'}}} \sum_{{i=1}}^{{n}} {cost}"
    for strength, symbol, size in ((notation.ridge, r"\rho", "{}_j^2"), (notation.lasso, r"\gamma", "|{}_j|")):
        share = rf"\frac{{{symbol}}}{{2}}" if notation.half else symbol
        formula += rf" + {share} \sum_j {size.format(theta)}" if strength else ""
    huber = (
        r"h(e) &= \begin{cases} e^2 / 2 & \text{if } |e| \le \delta \\ "
        r"\delta\, (|e| - \delta / 2) & \text{otherwise} \end{cases}"
    )
    penalised = bool(notation.ridge or notation.lasso)
    text = sentences(
        f"The error of row i is eᵢ = ŷᵢ − yᵢ. {'Before its penalty, the' if penalised else 'The'} loss {notation.cost}",
        meaning,
        notation.ridge_strength(),
        notation.lasso_strength(),
        f"A penalty sums over the weights j{', and leaves out the intercept' * notation.intercept}." * penalised,
    )
    return [Heading("The loss"), text, lines(formula, *[huber] * (loss.name == "huber"))]


def _gradient(notation: Notation) -> list[Block]:
    text = sentences(
        "The gradient g lists the slope of the loss along each parameter. Xᵀ is X with its rows turned into columns.",
        notation.slope_function(),
        notation.ridge_matrix(),
        "The lasso has no slope at 0, so g leaves it out and each step treats it separately." * bool(notation.lasso),
    )
    return [Heading("The gradient"), text, Formula(f"g = {notation.gradient()}")]


def _bowl(notation: Notation) -> list[Block]:
    share = rf"\frac{{{notation.two or 1}}}{{n}}"
    ridge = [rf" + {notation.two}\rho {term}" * bool(notation.ridge) for term in ("D", r"\lVert Du \rVert^2")]
    return [
        Heading("Why it is a bowl (convex)"),
        "The Hessian H holds the second derivatives, so uᵀHu is how the loss curves along a direction u. That is a "
        "sum of squares, so the loss never bends down, and any flat spot is a lowest point.",
        lines(rf"H &= {share} X^\top X{ridge[0]}", rf"u^\top H u &= {share} \lVert Xu \rVert^2{ridge[1]} \ge 0"),
    ]


def _limits(notation: Notation, experiment: Experiment) -> list[Block]:
    shape, rate = experiment.objective.curvature, notation.rate_tex
    if not shape.eigenvalues.any():
        return ["Here H is 0, so the loss is flat and descent does not move at any learning rate."]
    text = sentences(
        "The eigenvalues λ of H are the curvatures along the bowl's own axes. The largest is λmax, and the smallest",
        "is λmin." if shape.eigenvalues.all() else "above 0 is λmin: plain descent never moves along a flat axis.",
        f"Plain gradient descent diverges if the learning rate {notation.rate} is above the limit. The best rate "
        "shrinks the distance left fastest in the long run, though from a given start another may arrive first.",
    )
    formula = lines(
        rf"\lambda_{{\min}} &= {tex(shape.flattest)}, \quad \lambda_{{\max}} = {tex(shape.steepest)}",
        rf"{rate}_{{\text{{limit}}}} &= 2 / \lambda_{{\max}} = {tex(shape.stability_limit)}",
        rf"{rate}_{{\text{{best}}}} &= 2 / (\lambda_{{\min}} + \lambda_{{\max}}) = {tex(shape.fastest_rate)}",
    )
    return [Heading("How large a learning rate?"), text, formula, _this_run(experiment)]


def _this_run(experiment: Experiment) -> str:
    """How the run that is playing differs from plain descent."""
    objective, method = experiment.objective, experiment.trace.method
    if (limit := steady_limit(objective, method)) is None:
        return f"{method.rule.label} sizes its own steps, so neither of these rates holds for it."
    own = f"{number(limit * objective.curvature.steepest, 5)} / λmax = {number(limit, 5)}"
    return sentences(
        f"{method.rule.label}, as it is set here, has its own limit: {own}." * (not follows_the_gradient(method.rule)),
        "Each mini-batch has a curvature of its own, so this run can diverge below the limit."
        * objective.is_stochastic(method),
        "A decaying rate can start above the limit and still converge, once it has fallen below." * bool(method.decay),
    )
