"""What a part of the mathematics is made of, and its numbers as LaTeX."""

import re
from dataclasses import dataclass

from linreg_core.data.features import SUPERSCRIPTS
from linreg_core.numerics.arrays import Array
from linreg_ui.text.numbers import number

DIGITS = 5
SETTING_DIGITS = 12
MOST_ENTRIES = 4
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LEVELLED = {raised: level for table in (SUPERSCRIPTS, SUBSCRIPTS) for level, raised in table.items()}
_LEVELLED[ord("⁺")] = ord("+")
_COMMANDS = str.maketrans(
    {"θ": r"\theta", "α": r"\alpha", "η": r"\eta", "…": r"\cdots", "−": "-", ",": "{,}", "–": r"\text{undefined}"}
)


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Formula:
    latex: str


@dataclass(frozen=True)
class Table:
    title: str
    head: list[str]
    rows: list[list[str]]
    has_total: bool = False


class Sums(tuple[str, ...]):
    """Lines of arithmetic in plain text. They change with every step, and typesetting them would slow the keys."""

    @property
    def latex(self) -> str:
        return lines(*(tex_text(line).replace("=", "&=", 1) for line in self)).latex


Block = Heading | Formula | Sums | Table | str  # a str is a paragraph


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def lines(*equations: str) -> Formula:
    """One below another, since the panel is narrow. An & marks where they line up."""
    if len(equations) == 1:
        return Formula(equations[0].replace("&", "", 1))
    return Formula(r"\begin{aligned} " + r" \\ ".join(equations) + r" \end{aligned}")


def tex_text(text: str) -> str:
    """The page's own numbers and symbols, such as θ₁ = 2×10⁻⁹, as LaTeX."""
    text = re.sub("[₀-₉]+", lambda index: f"_{{{index[0].translate(_LEVELLED)}}}", text)
    text = re.sub("[⁺⁻⁰¹²³⁴-⁹]+", lambda power: f"^{{{power[0].translate(_LEVELLED)}}}", text)
    return re.sub(" ?× ?", r" \\times ", text).replace("new ", r"\text{new } ").translate(_COMMANDS)


def tex(value: float, digits: int = DIGITS) -> str:
    return tex_text(number(value, digits))


def matrix(values: Array, more_rows: bool = False) -> str:
    """A vector is a column. Large ones keep their first entries and their last."""
    grid = values.reshape(len(values), -1)

    def kept(size: int) -> list[int | None]:
        return list(range(size)) if size <= MOST_ENTRIES else [0, 1, None, size - 1]

    def entry(row: int | None, column: int | None) -> str:
        if row is None:
            return r"\ddots" if column is None else r"\vdots"
        return r"\cdots" if column is None else tex(grid[row, column])

    rows = kept(len(grid)) + [None] * more_rows
    body = r" \\ ".join(" & ".join(entry(row, column) for column in kept(grid.shape[1])) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
