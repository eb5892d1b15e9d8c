"""The lowest point of the loss, and its scores."""

from linreg_ui.lab.algebra import normal_products
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.results import closed_form_scores
from linreg_ui.text.formulas.blocks import Block, Formula, Heading, lines, matrix, sentences, tex
from linreg_ui.text.formulas.notation import Notation
from linreg_ui.text.numbers import count


def the_solution(experiment: Experiment) -> list[Block]:
    notation = Notation(experiment)
    if notation.loss.is_squared and not notation.lasso:
        return [*_normal_equation(notation), *_closed_form(notation), *_metrics(notation)]
    return [*_searched(notation), *_metrics(notation)]


def _left_side(notation: Notation) -> str:
    return r"(X^\top X + n \rho D)" if notation.ridge else r"(X^\top X)"


def _normal_equation(notation: Notation) -> list[Block]:
    products, targets = normal_products(notation.setup.objective)
    text = sentences(
        notation.ridge_strength(),
        notation.ridge_matrix(),
        "At the lowest loss the gradient is zero, which gives the normal equation.",
    )
    formula = lines(
        f"& {notation.gradient()} = 0",
        rf"& {_left_side(notation)}\, {notation.theta_tex} = X^\top y",
        rf"& X^\top X = {matrix(products[notation.order][:, notation.order])}",
        rf"& X^\top y = {notation.vector(targets)}",
    )
    return [Heading("The normal equation"), sentences(notation.matrices(), notation.columns()), text, formula]


def _closed_form(notation: Notation) -> list[Block]:
    objective, best = notation.setup.objective, f"{notation.theta_tex}^*"
    summary, optimum = objective.summary, notation.vector(objective.optimum)
    if summary.rank < summary.parameters and not notation.ridge:
        text = (
            f"X has {count(summary.parameters, 'column')} but rank {summary.rank}: to within rounding, some direction "
            "u has Xu = 0. So XᵀX has no inverse, and adding any multiple of u to a solution gives another. "
            f"The page picks the solution {notation.theta}* with the smallest weights."
        )
        return [Heading("The solution"), text, Formula(f"{best} = {optimum}")]
    text = sentences(
        f"Solving it gives the closed form {notation.theta}*.",
        "The inverse is only notation: the page factors the matrix and solves, which loses fewer digits."
        if notation.features
        else "With no features, that is the mean of y.",
    )
    return [Heading("The solution"), text, Formula(rf"{best} = {_left_side(notation)}^{{-1}} X^\top y = {optimum}")]


def _searched(notation: Notation) -> list[Block]:
    objective = notation.setup.objective
    if notation.loss.name == "mae" and not notation.features:
        how = "With no features, the median of y has the lowest loss."
    else:
        how = "This loss has no normal equation and no closed form, so the page finds its lowest point numerically."
    text = sentences(
        how,
        f"The model is ŷ = {notation.prediction()}. The vector {notation.theta}* lists its best parameters in that "
        f"order, and {notation.cost} is the loss. If several are equally good, this is one of them.",
        notation.columns(),
    )
    best = f"{notation.theta_tex}^*"
    formula = (
        rf"{best} = {notation.vector(objective.optimum)}, \quad {notation.cost}({best}) = {tex(objective.minimum)}"
    )
    return [Heading("The solution"), text, Formula(formula)]


def _metrics(notation: Notation) -> list[Block]:
    score, y = closed_form_scores(notation.setup)["training"], notation.setup.objective.y
    text = (
        f"These score the solution on the n = {len(y):,} training rows, where row i has target yᵢ and prediction ŷᵢ. "
        "MSE is always the plain mean, whichever loss is descended, and RMSE is its root. "
        "R² compares the fit with predicting the mean target ȳ for every row, which scores 0."
    )
    formula = lines(
        rf"\text{{MSE}} &= \frac{{1}}{{n}} \sum (\hat y_i - y_i)^2 = {tex(score.mse)}",
        rf"\text{{RMSE}} &= \sqrt{{\text{{MSE}}}} = {tex(score.rmse)}",
        r"R^2 &= 1 - \frac{\text{MSE}}{\frac{1}{n} \sum (\bar y - y_i)^2}",
        rf"&= 1 - \frac{{{tex(score.mse)}}}{{{tex(float(y.var()))}}} = {tex(score.r_squared)}",
    )
    return [Heading("The metrics"), text, formula]
