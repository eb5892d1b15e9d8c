"""The little language of a lesson file: conditions on facts, and facts quoted in braces. Nothing is evaluated."""

import math
import operator
import re
from collections.abc import Callable, Mapping

from linreg_ui.text.numbers import number

Facts = Mapping[str, float | str]
COMPARISONS = {
    "<": (operator.lt, "below"),
    "<=": (operator.le, "at most"),
    ">": (operator.gt, "above"),
    ">=": (operator.ge, "at least"),
    "==": (operator.eq, "equal to"),
    "!=": (operator.ne, "other than"),
}
CONDITION = re.compile(r"(\w+) (<=|>=|==|!=|<|>) (?:(\S+) \* )?(\S+)")
PLACEHOLDER = re.compile(r"\{(?:(-?\d+(?:\.\d+)?) \* )?(\w+)\}")


def is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _sides(condition: str, known: Facts) -> tuple[str, float | str, str, float | str]:
    if not (parts := CONDITION.fullmatch(condition)):
        raise ValueError(f"“{condition}” is not a fact, a comparison and a value")
    name, comparison, times, other = parts.groups()
    left = known[name]
    if isinstance(left, str):
        return name, left, comparison, other
    right = float(other) if is_number(other) else known.get(other, math.nan)
    return name, left, comparison, math.nan if isinstance(right, str) else float(times or 1) * right


def holds(condition: str, known: Facts) -> bool:
    """For example "status == diverged", "lr > limit" or "start_mse < 1.5 * best_mse"."""
    _, left, comparison, right = _sides(condition, known)
    return bool(COMPARISONS[comparison][0](left, right))


def _written(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}".replace("-", "−") if value.is_integer() and abs(value) < 1e10 else number(value, 3)


def shortfall(condition: str, known: Facts) -> str:
    """Why a condition does not hold, for a lesson that has no sentence of its own for it."""
    name, left, comparison, right = _sides(condition, known)
    now = "it has no value yet" if isinstance(left, float) and math.isnan(left) else f"it is {_written(left)}"
    return f"“{name}” must be {COMPARISONS[comparison][1]} {_written(right)}, and {now}."


def fill_in(text: str, known: Facts, write: Callable[[float | str], str] = _written) -> str:
    """Replaces each {fact} or {2 * fact} by its value."""

    def quoted(placeholder: re.Match[str]) -> str:
        value = known[placeholder[2]]
        return write(value if isinstance(value, str) else float(placeholder[1] or 1) * value)

    return PLACEHOLDER.sub(quoted, text)
