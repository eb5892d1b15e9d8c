"""The symbols, and the definitions that several parts share.

1/n courses write weights w, the intercept b last and the rate η. 1/2n courses write θ₀ first and α.
Ridge's strength is ρ and the lasso's is γ, which leaves λ for the Hessian's eigenvalues.
"""

from linreg_core.numerics.arrays import Array
from linreg_ui.lab.experiment import Setup
from linreg_ui.text.formulas.blocks import SUBSCRIPTS, matrix, sentences, tex_text
from linreg_ui.text.names import short, shortened
from linreg_ui.text.numbers import exactly, listed

MOST_FEATURES = 3


class Notation:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.loss = setup, setup.objective.loss
        self.half, self.intercept = self.loss.name == "half_mse", int(self.loss.intercept)
        self.theta, self.cost, self.rate = ("θ", "J", "α") if self.half else ("w", "L", "η")
        self.theta_tex, self.rate_tex = tex_text(self.theta), tex_text(self.rate)

        indices = [str(j + 1).translate(SUBSCRIPTS) for j in range(setup.objective.X.shape[1])]
        self.features = ["x"] if len(indices) == 1 else [f"x{index}" for index in indices]
        self.symbols = ["θ₀" if self.half else "b"] * self.intercept + [self.theta + index for index in indices]
        """Of the parameters, intercept first as descent holds them."""
        places = list(range(len(self.symbols)))
        self.order = places if self.half else places[self.intercept :] + places[: self.intercept]
        """Their places in the order that they are written."""
        # The penalties are on the weights, so a model without features has none.
        self.ridge, self.lasso = (self.loss.ridge, self.loss.lasso) if indices else (0.0, 0.0)
        self.two = "" if self.half else "2"
        """What differentiating a square leaves in front."""

    def vector(self, values: Array) -> str:
        return matrix(values[self.order])

    def prediction(self) -> str:
        """In plain text, such as "w₁x + b"."""
        terms = [weight + x for weight, x in zip(self.symbols[self.intercept :], self.features, strict=True)]
        terms = terms if len(terms) <= MOST_FEATURES else [*terms[:2], "…", terms[-1]]
        level = self.symbols[: self.intercept]
        return " + ".join(level + terms if self.half else terms + level)

    def columns(self) -> str:
        """Which column each x stands for, and in what units. Empty where the letters already say it."""
        design, scaling = self.setup.data.design, self.setup.objective.scaling
        pairs = [*zip(self.features, shortened(design.names), strict=True)][:MOST_FEATURES]
        pairs.append(("y", short(design.target.label)))
        named = [f"{x} is “{name}”" for x, name in pairs if name.translate(SUBSCRIPTS) != x]
        scaled = scaling.shift.any() or (scaling.scale != 1).any()
        how = self.setup.settings.scaling if self.intercept else "divided by its typical size"
        return sentences(
            f"Here {listed(named)}." if named else "",
            f"Each x is {how}, so these numbers differ from those in the data's own units." * bool(scaled),
        )

    def matrices(self) -> str:
        """Defines n, X, y and the vector of parameters."""
        where, symbol = "first" if self.half else "last", self.symbols[0]
        if self.features:
            contents = "a column for each feature"
            contents += f", and a {where} column of ones for the intercept {symbol}" * self.intercept
        else:
            contents = f"just a column of ones, for the intercept {symbol}"
        return (
            f"The matrix X has the n = {len(self.setup.objective.y):,} training rows, with {contents}. "
            f"The vector y lists their targets, and the vector {self.theta} lists every parameter"
            + f", with {symbol} {where}" * bool(self.intercept and self.features)
            + "."
        )

    def ridge_strength(self) -> str:
        return f"Ridge has strength ρ = {exactly(self.ridge)}." if self.ridge else ""

    def lasso_strength(self) -> str:
        return f"The lasso has strength γ = {exactly(self.lasso)}." if self.lasso else ""

    def ridge_matrix(self) -> str:
        free = ", but with a 0 for the intercept, which has no penalty" * self.intercept
        return f"D is the identity matrix{free}." if self.ridge else ""

    def gradient(self) -> str:
        """In matrix form, over all the rows and without the lasso."""
        errors = f"X{self.theta_tex} - y"
        slopes = {
            "mae": rf"\frac{{1}}{{n}} X^\top \operatorname{{sign}}({errors})",
            "huber": rf"\frac{{1}}{{n}} X^\top \operatorname{{clip}}({errors})",
        }.get(self.loss.name, rf"\frac{{{self.two or 1}}}{{n}} X^\top ({errors})")
        return slopes + rf" + {self.two}\rho D {self.theta_tex}" * bool(self.ridge)

    def slope_function(self) -> str:
        """Defines sign or clip, for the losses whose gradient uses one."""
        return {
            "mae": "The function sign(e) is 1 for a positive error, −1 for a negative one and 0 for none.",
            "huber": f"The function clip(e) limits an error to between −δ and δ, where δ = {exactly(self.loss.delta)}.",
        }.get(self.loss.name, "")
