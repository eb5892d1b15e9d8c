"""Numbers and names as the page writes them."""

import math

from linreg_core.features import SUPERSCRIPTS
from linreg_ui.state.settings import RunSpec
from linreg_ui.state.spelling import write_number

OPTIMIZER_LABELS = {
    "gd": "Plain descent",
    "momentum": "Momentum",
    "nesterov": "Nesterov",
    "rmsprop": "RMSprop",
    "adam": "Adam",
}
PIN_LETTERS = "ABC"


def number(value: float, digits: int = 4) -> str:
    if not math.isfinite(value):
        return "–"
    if value and not 1e-4 <= abs(value) < 1e7:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        written = f"{float(mantissa):.{digits}g}×10{str(int(exponent)).translate(SUPERSCRIPTS)}"
    else:
        written = f"{value:,.0f}" if abs(value) >= 10**digits - 1 else f"{value + 0.0:,.{digits}g}"
    return written.replace("-", "−")


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def about(amount: float) -> str:
    return number(float(f"{amount:.2g}"), 2)


def short(name: str, longest: int = 28) -> str:
    return name if len(name) <= longest else f"{name[: longest - longest // 3 - 1]}…{name[-(longest // 3) :]}"


def listed(names: list[str], most: int = 4) -> str:
    shown = [short(name) for name in names[:most]] + [f"{len(names) - most} more"] * (len(names) > most)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def describe_run(spec: RunSpec) -> str:
    parts = [OPTIMIZER_LABELS[spec.optimizer], f"rate {write_number(spec.lr)}"]
    parts += [f"batch {spec.batch}"] * bool(spec.batch) + [f"decay {spec.decay:g}"] * bool(spec.decay)
    return ", ".join(parts + ["own start"] * bool(spec.start))
