"""One step of descent, worked out so that it can be checked by hand."""

import re
from collections.abc import Iterable
from dataclasses import replace

from linreg_core.gradient_descent import Method
from linreg_core.numerics.arrays import Array
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.step import Step, follows_the_gradient, step_under_the_playhead
from linreg_ui.text.formulas.blocks import (
    DIGITS,
    SETTING_DIGITS,
    Block,
    Heading,
    Sums,
    Table,
    lines,
    sentences,
    tex,
    tex_text,
)
from linreg_ui.text.formulas.notation import MOST_FEATURES, Notation
from linreg_ui.text.numbers import count, exactly, listed, number

MOST_DIGITS = 9


def worked_step(experiment: Experiment) -> list[Block]:
    if (step := step_under_the_playhead(experiment)) is None:
        return [Heading("The first step"), "At this learning rate the very first step overflows. Try a lower one."]
    working = _Working(experiment, step)
    return [
        Heading(f"From step {step.number:,} to step {step.number + 1:,}"),
        *working.rows(),
        *working.gradient(),
        *working.direction(),
        *working.update(),
    ]


def rule_equations(method: Method) -> list[str]:
    """The optimizer's own equations, with its constants filled in."""
    written = {name: f"{{{tex(value, SETTING_DIGITS)}}}" for name, value in method.constants.items()}
    return re.sub(r"<(\w+)>", lambda name: written[name[1]], method.rule.formula).split("; ")


def _cells(values: Iterable[float]) -> list[str]:
    return [number(value, DIGITS) for value in values]


def _digits_to_show(before: float, after: float) -> int:
    """Late steps are tiny, so more digits are needed to see a parameter move."""
    moved = (d for d in range(DIGITS, MOST_DIGITS) if abs(after - before) >= abs(before) * 10.0 ** (2 - d))
    return next(moved, MOST_DIGITS if before != after else DIGITS)


class _Working:
    def __init__(self, experiment: Experiment, step: Step) -> None:
        self.experiment, self.step, self.method = experiment, step, experiment.trace.method
        self.notation = notation = Notation(experiment)
        self.width = notation.intercept + MOST_FEATURES
        self.places = [place for place in notation.order if place < self.width]
        """The parameters that there is room to follow."""
        self.symbols = [notation.symbols[place] for place in self.places]
        self.is_cut = len(notation.symbols) > self.width
        self.is_batch = experiment.objective.is_stochastic(self.method)
        self.size = "|B|" if self.is_batch else "n"
        self.is_plain = follows_the_gradient(self.method.rule)

    def _each(self, values: Array) -> list[str]:
        return _cells(values[self.places])

    def rows(self) -> list[Block]:
        notation, step = self.notation, self.step
        values = [
            f"{symbol} = {number(step.before[place], _digits_to_show(step.before[place], step.after[place]))}"
            for symbol, place in zip(self.symbols, self.places, strict=True)
        ]
        text = sentences(
            "Pause the run to see any other step here." * (self.experiment.paused_step is None),
            f"The model predicts ŷ = {notation.prediction()}, and this step starts from {listed(values)}.",
            "A row's error is e = ŷ − y. Each row adds a share to the gradient g of each parameter.",
            notation.columns(),
            "“Rest” is the part of ŷ that comes from the features not shown." * self.is_cut,
        )
        errors, shares = self._errors(), self._shares()
        if len(self.places) > 2:  # side by side, they would be too wide for the panel
            return [text, errors, shares]
        sums = [[row[0], *[""] * (len(errors.head) - 1)] for row in shares.rows[len(errors.rows) :]]
        joined = [left + right[1:] for left, right in zip(errors.rows + sums, shares.rows, strict=True)]
        return [text, replace(shares, head=errors.head + shares.head[1:], rows=joined)]

    def _row_labels(self) -> list[str]:
        return [f"{place + 1:,}" if place >= 0 else f"Added {-place}" for place in self.step.listed.places]

    def _errors(self) -> Table:
        notation, rows, body = self.notation, self.step.listed, []
        for i, label in enumerate(self._row_labels()):
            rest = [rows.terms[i, self.width :].sum()] * self.is_cut
            features = rows.design[i, notation.intercept : self.width]
            body.append([label, *_cells([*features, *rest, rows.y[i], rows.predictions[i], rows.errors[i]])])
        head = ["Row", *notation.features[:MOST_FEATURES], *["Rest"] * self.is_cut, "y", "ŷ", "e"]
        return Table("Each row's error", head, body)

    def _shares(self) -> Table:
        step = self.step
        shares = list(zip(self._row_labels(), step.listed.shares, strict=True))
        if others := step.rows_read - len(shares):
            shares.append((f"{others:,} more", step.other_rows_share))
        if self.notation.ridge:
            shares.append(("Ridge", step.ridge_share))
        body = [[label, *self._each(values)] for label, values in [*shares, ("Sum: g", step.gradient)]]
        head = ["Row", *(f"{symbol}’s share" for symbol in self.symbols)]
        return Table("Each row's share of the gradient", head, body, has_total=True)

    def _rows_read(self) -> str:
        if not self.is_batch:
            return f"The sum Σ adds the shares of all n = {self.step.rows_read:,} training rows."
        per_epoch = self.method.steps_per_epoch(len(self.experiment.objective.y))
        epoch, place = divmod(self.step.number, per_epoch)
        return (
            "The sum Σ adds the shares of this step's mini-batch B, "
            f"which has |B| = {count(self.step.rows_read, 'row')}. "
            f"It is batch {place + 1:,} of {per_epoch:,} in epoch {epoch + 1:,}."
        )

    def gradient(self) -> list[Block]:
        notation = self.notation
        slope = {"mae": r"\operatorname{sign}(e)", "huber": r"\operatorname{clip}(e)"}.get(notation.loss.name)
        total = rf"\textstyle\sum {slope or f'{notation.two}e'}"
        equations = []
        for place in self.places:
            symbol, is_weight = tex_text(notation.symbols[place]), place >= notation.intercept
            x = rf"\, {tex_text(notation.features[place - notation.intercept])}" if is_weight else ""
            ridge = rf"{notation.two}\rho\, {symbol} + " * bool(notation.ridge and is_weight)
            equations.append(rf"g_{{{symbol}}} &= {ridge}{total}{x} / {self.size}")
        text = sentences(
            "A parameter's gradient g says how fast the loss rises as that parameter grows.",
            "It leaves out the lasso, which enters below." * bool(notation.lasso),
            self._rows_read(),
            notation.slope_function(),
            notation.ridge_strength(),
        )
        return [Heading("The gradient"), text, lines(*equations)]

    def direction(self) -> list[Block]:
        rule, step = self.method.rule, self.step
        if self.is_plain:
            return []
        equations = rule_equations(self.method)
        counts_steps = re.search(r"(?<![a-zA-Z\\])t(?![a-zA-Z])", rule.formula)
        text = sentences(
            "The optimizer turns each parameter's gradient g into a direction d.",
            f"It remembers {listed(rule.state)} from step to step, starting at 0, and ← means “becomes”."
            * bool(rule.state),
            f"The count of steps, with this one, is t = {step.number + 1:,}." if counts_steps else "",
        )
        body = [["g", *self._each(step.gradient)]]
        for symbol, before, after in zip(rule.state, step.state_before, step.state_after, strict=True):
            body += [[f"{symbol} before", *self._each(before)], [f"{symbol} after", *self._each(after)]]
        blocks: list[Block] = [Heading(f"{rule.label}: the direction"), text, lines(*(f"& {e}" for e in equations))]
        if self.notation.lasso:
            blocks.append(self._lasso_sides("The equations are tried with each, which gives directions d⁺ and d⁻."))
            blocks += [
                "What is remembered uses the side on which the weight lands. If it stops at 0, the penalty's slope "
                "is the value in between that cancels the most of g."
            ] * bool(rule.state)
        names = ["d⁺", "d⁻"] if self.notation.lasso else ["d"]
        body += [[name, *self._each(values)] for name, values in zip(names, step.directions, strict=True)]
        return [*blocks, Table("The optimizer's numbers", ["", *self.symbols], body)]

    def _lasso_sides(self, then: str) -> str:
        slope = "γ/2" if self.notation.half else "γ"
        return sentences(
            self.notation.lasso_strength(),
            f"With it, a weight's gradient is g + {slope} above 0 and g − {slope} below 0.",
            then,
            "For the intercept, both use g alone." * self.notation.intercept,
        )

    def _rate(self) -> str:
        rate, first = self.notation.rate, exactly(self.experiment.trace.spec.lr)
        if not self.method.decay:
            return f"The learning rate is {rate} = {first}."
        return (
            f"After {count(self.step.number, 'step')} of decay, the learning rate is {rate} = "
            f"{first} / (1 + {exactly(self.method.decay)} × {self.step.number:,}) = {number(self.step.rate, DIGITS)}."
        )

    def _move(self, place: int, side: int, result: float) -> str:
        """Such as 0 − 0.01 × (−65.33) = 0.6533."""
        before, direction = self.step.before[place], number(self.step.directions[side, place], DIGITS)
        digits, rate = _digits_to_show(before, result), number(self.step.rate, DIGITS if self.method.decay else 8)
        factor = f"({direction})" if direction.startswith("−") else direction
        return f"{number(before, digits)} − {rate} × {factor} = {number(result, digits)}"

    def update(self) -> list[Block]:
        notation, step, equations = self.notation, self.step, []
        for place in self.places:
            symbol = notation.symbols[place]
            if notation.lasso and place >= notation.intercept:
                for side, sign in enumerate("⁺⁻"):
                    equations.append(f"{symbol}{sign} = {self._move(place, side, step.landings[side, place])}")
                result = number(step.after[place], _digits_to_show(step.before[place], step.after[place]))
            else:
                result = self._move(place, 0, step.after[place])
            equations.append(f"new {symbol} = {result}")
        along = "g" if self.is_plain else "d"
        text = sentences(self._rate(), f"Each new parameter is the old one minus {notation.rate} × {along}.")
        if notation.lasso:
            text = sentences(
                text,
                self._lasso_sides("The step is tried with each.") if self.is_plain else "",
                "A weight has two tries, marked ⁺ and ⁻. It takes the first if that is above 0, the second if that "
                "is below 0, and otherwise stops at exactly 0.",
            )
        return [Heading("The update"), text, Sums(equations), self._closing_note()]

    def _closing_note(self) -> str:
        return sentences(
            "The other weights move in the same way." * self.is_cut,
            "This is the run's last step." * (self.step.number + 1 == int(self.experiment.trace.steps[-1])),
        )
