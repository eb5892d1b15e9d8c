"""The mathematics as LaTeX, with this data's numbers. No column name ever enters a formula."""

import math
import re
from dataclasses import dataclass
from itertools import islice

import numpy as np

from linreg_core.gradient_descent import Method
from linreg_core.numerics.arrays import Array
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.results import closed_form_scores

MOST_ENTRIES = 5


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    formulas: list[str]


def tex(value: float) -> str:
    if not math.isfinite(value):
        return r"\text{undefined}"
    mantissa, _, exponent = f"{value + 0.0:.5g}".partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def matrix(values: Array, more_rows: bool = False) -> str:
    """A vector is a column. Large ones keep their first entries and their last."""
    grid = values.reshape(len(values), -1)

    def kept(size: int) -> list[int | None]:
        return list(range(size)) if size <= MOST_ENTRIES else [0, 1, 2, None, size - 1]

    def entry(row: int | None, column: int | None) -> str:
        if row is None:
            return r"\ddots" if column is None else r"\vdots"
        return r"\cdots" if column is None else tex(grid[row, column])

    rows = kept(len(grid)) + [None] * more_rows
    body = r" \\ ".join(" & ".join(entry(row, column) for column in kept(grid.shape[1])) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def rule_formulas(method: Method) -> list[str]:
    """The optimizer's own equations, with its constants filled in."""
    formula = re.sub(r"<(\w+)>", lambda name: f"{{{tex(method.constants[name[1]])}}}", method.rule.formula)
    return formula.split("; ")


class Derivation:
    """1/n courses write weights w, the bias b last and the rate η; 1/2n courses write θ₀ first and α."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.objective = experiment, experiment.objective
        self.half, self.intercept = experiment.settings.loss == "half_mse", self.objective.scaling.intercept
        size = len(self.objective.optimum)
        self.order = np.roll(np.arange(size), 0 if self.half or not self.intercept else -1)
        self.theta, self.loss, self.rate = (r"\theta", "J", r"\alpha") if self.half else ("w", "L", r"\eta")
        self.ridge = bool(self.objective.loss.ridge)
        self.penalty = (r"\lambda D" if self.intercept else r"\lambda I") if self.ridge else ""

    def vector(self, values: Array) -> str:
        return matrix(values[self.order])

    def sections(self) -> list[Section]:
        return [
            self.step(),
            self.model(),
            self.the_loss(),
            self.convexity(),
            self.normal_equation(),
            self.solution(),
            self.metrics(),
        ]

    def model(self) -> Section:
        problem, features = self.experiment.objective, len(self.objective.summary.weights)
        indices = range(1, features + 1) if features <= 3 else (1, 2, None, features)
        terms = [r"\cdots" if j is None else f"{self.theta}_{{{j}}} x_{{{j}}}" for j in indices]
        text = "Each row of X is one training point."
        if self.intercept:
            terms = [r"\theta_0", *terms] if self.half else [*terms, "b"]
            where = (
                "first column multiplies θ₀"
                if self.half
                else "last column multiplies b, which is kept as the last entry of w"
            )
            text += f" The 1 in its {where}."
        if self.experiment.settings.scaling != "raw":
            text += (
                f" The features are {self.experiment.settings.scaling}, so the weights on this tab are in those units."
            )
        design, more = self.objective.scaling.design(problem.X[:3]), len(problem.y) > 3
        data = (
            rf"X = {matrix(design[:, self.order], more)}, "
            rf"\quad y = {matrix(problem.y[:3], more)}, \quad n = {len(problem.y)}"
        )
        return Section("The model", text, [rf"\hat y = {' + '.join(terms)} = X{self.theta}", data])

    def the_loss(self) -> Section:
        t, share = self.theta, r"\frac{1}{2n}" if self.half else r"\frac{1}{n}"
        text = "Square each miss, and take the mean." + " The extra ½ cancels the 2 in the gradient." * self.half
        formula = (
            rf"{self.loss}({t}) = {share} \sum_{{i=1}}^{{n}} (\hat y_i - y_i)^2 = {share} \lVert X{t} - y \rVert^2"
        )
        if self.ridge:
            strength = r"\frac{\lambda}{2}" if self.half else r"\lambda"
            formula = (
                rf"{self.loss}({t}) = {share} \lVert X{t} - y \rVert^2 + {strength} \sum_{{j \ge 1}} {t}_j^2, "
                rf"\quad \lambda = {tex(self.objective.loss.ridge)}"
            )
            text += " Ridge adds a price for large weights."
            text += " The intercept is free: below, D is the identity with a 0 in its place." * self.intercept
        return Section("The loss", text, [formula])

    def _twice(self, term: str) -> str:
        return f" + {'' if self.half else '2'}{term}" if self.ridge else ""

    def convexity(self) -> Section:
        share, shape = rf"\frac{{{1 if self.half else 2}}}{{n}}", self.objective.curvature
        extra = self._twice(rf"v^\top {self.penalty}\, v")
        text = (
            "The Hessian H is the loss's curvature. Along any direction v it is a sum of squares, so the loss never "
            "bends down: any flat spot is a lowest point. Its largest eigenvalue sets plain descent's limit."
        )
        return Section(
            "Why it is a bowl (convex)",
            text,
            [
                rf"H = {share} X^\top X{self._twice(self.penalty)}, "
                rf"\qquad v^\top H v = {share} \lVert "
                rf"Xv \rVert^2{extra} \ge 0",
                rf"\lambda_{{\min}} = {tex(shape.eigenvalues[-1])}, "
                rf"\quad \lambda_{{\max}} = {tex(shape.eigenvalues[0])}, "
                r"\quad "
                rf"{self.rate} < \frac{{2}}{{\lambda_{{\max}}}} = {tex(shape.stability_limit)}",
            ],
        )

    def _gradient(self, X: str = "X", y: str = "y", n: str = "n", at: str = "") -> str:
        t = self.theta + at
        return rf"\frac{{{1 if self.half else 2}}}{{{n}}} {X}^\top ({X}{t} - {y}){self._twice(f'{self.penalty} {t}')}"

    @property
    def _left_side(self) -> str:
        return rf"(X^\top X + n{self.penalty})" if self.ridge else r"X^\top X"

    def normal_equation(self) -> Section:
        form, rows = self.objective.mse, self.objective.summary.rows
        products = (rows * form.root.T @ form.root)[np.ix_(self.order, self.order)]
        lengths = np.sqrt(products.diagonal())
        products[np.abs(products) < 1e-14 * np.outer(lengths, lengths)] = 0  # perpendicular, but for rounding
        return Section(
            "The normal equation",
            ("At the bottom of the bowl the gradient is zero, which is a set of linear equations."),
            [
                rf"\nabla {self.loss} = {self._gradient()} = 0 \quad "
                rf"\Longrightarrow \quad {self._left_side}\, "
                rf"{self.theta} = X^\top y",
                rf"X^\top X = {matrix(products)}, \quad X^\top y = {self.vector(rows * form.target @ form.root)}",
            ],
        )

    def solution(self) -> Section:
        summary, optimum = self.objective.summary, self.vector(self.objective.optimum)
        if summary.rank < summary.parameters and not self.ridge:
            text = (
                f"X has rank {summary.rank} but {summary.parameters} columns, "
                "so some v has Xv = 0 and XᵀX has no inverse. "
                "Adding any multiple of v to a solution gives another. This one has the smallest weights."
            )
            return Section("The solution", text, [rf"{self.theta}^* = {optimum}"])
        inverse = self._left_side if self.ridge else r"(X^\top X)"
        text = "The inverse is notation. The page factors the matrix and solves, which loses fewer digits."
        return Section("The solution", text, [rf"{self.theta}^* = {inverse}^{{-1}} X^\top y = {optimum}"])

    def metrics(self) -> Section:
        score = closed_form_scores(self.experiment)["training"]
        text = (
            "For the closed form, on the training rows. MSE is always the plain mean. "
            "R² compares the fit with predicting the mean ȳ for every row: doing just that scores 0."
        )
        return Section(
            "The metrics",
            text,
            [
                r"\text{MSE} = \frac{1}{n} \sum (\hat "
                rf"y_i - y_i)^2 = {tex(score.mse)}, "
                rf"\qquad \text{{RMSE}} = \sqrt{{\text{{MSE}}}} = {tex(score.rmse)}",
                r"R^2 = 1 - \frac{\sum (\hat y_i - y_i)^2}{\sum (\bar y - y_i)^2} = 1 - "
                rf"\frac{{{tex(score.mse)}}}{{{tex(float(self.objective.y.var()))}}} "
                rf"= {tex(score.r_squared)}",
            ],
        )

    def step(self) -> Section:
        experiment, trace = self.experiment, self.experiment.trace
        if len(trace.steps) < 2:
            return Section("The first step", "At this rate the very first step overflows.", [])
        paused, method, problem = experiment.paused_step, trace.method, experiment.objective
        row = min(int(np.searchsorted(trace.steps, paused or 0)), len(trace.steps) - 2)
        k, (theta, after) = int(trace.steps[row]), trace.path[row : row + 2]
        now, then = f"^{{({k})}}", f"^{{({k + 1})}}"
        text = (
            "Pause the stage at any step to see its numbers here."
            if paused is None
            else "This is where the stage is paused."
        )
        if trace.spec.batch:
            batch = next(islice(method.batches(len(problem.y)), k, None))
            gradient, formula = (problem.gradient_on(batch, theta), self._gradient("X_B", "y_B", str(len(batch)), now))
            text += " B is this step's batch of rows."
        else:
            gradient, formula = self.objective.gradient(theta), self._gradient(at=now)
        formulas, rate, name, direction = (
            [f"g = {formula} = {self.vector(gradient)}"],
            trace.spec.lr / (1 + method.decay * k),
            "g",
            gradient,
        )
        if method.rule.state:
            name, direction = "d", (theta - after) / rate
            formulas += rule_formulas(method)
        if method.decay:
            formulas.append(
                rf"{self.rate} = \frac{{{tex(trace.spec.lr)}}}{{1 + {tex(method.decay)} \cdot {k}}} = {tex(rate)}"
            )
        formulas.append(
            rf"\begin{{aligned}} {self.theta}{then} &= {self.theta}{now} - {self.rate}\, {name} \\ "
            rf"&= {self.vector(theta)} - {tex(rate)} {self.vector(direction)} = {self.vector(after)} \end{{aligned}}"
        )
        if self.intercept and not self.half:
            text += " The last entry of w is the bias b."
        return Section(f"From step {k:,} to step {k + 1:,}", text, formulas)
