"""Numbers as the page writes and reads them. The player's numbers.js is held equal to `number` by a test."""

import math
import re
from collections.abc import Sequence

from linreg_core.data.features import SUPERSCRIPTS


def number(value: float, digits: int = 4) -> str:
    if not math.isfinite(value):
        return "–"
    nudged = value * (1 + 2e-16) + 0.0  # so that a tie rounds away from 0, as it does by hand
    mantissa, exponent = f"{nudged:.{digits - 1}e}".split("e")
    if not -4 <= int(exponent) < max(7, digits):
        written = f"{_trimmed(mantissa)}×10{str(int(exponent)).translate(SUPERSCRIPTS)}"
    else:
        written = _trimmed(f"{nudged:,.{max(0, digits - 1 - int(exponent))}f}")
    return written.replace("-", "−")


def _trimmed(decimal: str) -> str:
    return decimal.rstrip("0").rstrip(".") if "." in decimal else decimal


def apart(first: float, second: float, digits: int = 3) -> tuple[str, str]:
    """Both numbers, with as many more digits as it takes to tell them apart."""
    while digits < 15 and first != second and number(first, digits) == number(second, digits):
        digits += 1
    return number(first, digits), number(second, digits)


def exactly(value: float) -> str:
    """For a setting, which someone may type again."""
    return number(value, 12)


def about(amount: float) -> str:
    return number(float(f"{amount:.2g}"), 2)


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def read_number(text: str) -> float:
    """A typed number, with a decimal point or a decimal comma. Raises ValueError if it could mean two things."""
    typed = re.sub(r"[\s']", "", text).replace("−", "-")
    typed = re.sub(r"×10(.+)", lambda power: "e" + power[1].translate({v: k for k, v in SUPERSCRIPTS.items()}), typed)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", typed):
        whole, decimal = typed.replace(",", ""), exactly(float(typed.replace(",", ".")))
        raise ValueError(f"“{typed}” could mean {whole} or {decimal}. Type one of those.")
    if re.fullmatch(r"[-+]?\d{1,3}(,\d{3})+(\.\d*|,\d{3})", typed):
        typed = typed.replace(",", "")
    elif re.fullmatch(r"[-+]?\d{1,3}(\.\d{3})+,\d*", typed):
        typed = typed.replace(".", "")
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,3})?", typed, re.ASCII):
        raise ValueError(f"“{text.strip()[:30]}” is not a number. Type one such as 0.05 or 1e-3.")
    return float(typed.replace(",", "."))


def listed(items: Sequence[str], most: int = 4) -> str:
    shown = [*items[:most], *[f"{len(items) - most} more"] * (len(items) > most)]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
