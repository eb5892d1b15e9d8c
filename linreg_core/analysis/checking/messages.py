"""What a check says. A hint points at the slip, and leaves the repair to the student."""

from collections.abc import Iterable

import numpy as np

from linreg_core.analysis.checking.conventions import Convention
from linreg_core.analysis.checking.loops import Cause
from linreg_core.numerics.arrays import Array, Indices

HINTS: dict[Cause, str] = {
    "sign": "Your steps have the right size but go uphill. Which way does a gradient point, and which way do you go?",
    "sum": "Each of your steps is {rows:,} times too long. Where does that number appear in the data, and in the loss?",
    "sequential": "Some parameters move as if others had already moved. Which values does each gradient see?",
    "stale": "Every step repeats the first one. What should change as the line moves, and where do you compute it?",
    "accumulated": "Each step still carries the earlier gradients. What does your gradient hold when a step begins?",
    "frozen_intercept": "The weights move, but the intercept never does. Follow it through one pass of your loop.",
    "broadcast": "Every prediction is compared with every target, not only with its own. What shape are your errors?",
    "integer": "Your parameters are always whole numbers, so part of each step is lost. What type do your arrays hold?",
    "aliased": "Every row is the same, as if taken at the end. Does your history hold many arrays, or one many times?",
    "unknown": "None of the usual slips gives these numbers. Work that step out by hand, and compare it part by part.",
}
LOSS_NAMES = {"mse": "the MSE (1/n)", "half_mse": "half the MSE (1/2n)"}

STILL = (
    "Your rows never change, so they show no step to check. "
    "If you expected to see them move, your history may hold one array many times."
)
OVERFLOWED = "Your numbers had overflowed by the time they were printed, so print the first few steps instead."
ESTIMATED = "Fewer, longer steps can give much the same rows, so the rate and the step numbers are estimates."
OR_SUM = (
    "If your own rate is about {rows:,} times smaller, your gradient is summed over the rows and not averaged. "
    "Give your rate to rule that out."
)
SUM_FITS_TOO = "If you printed every step, they are {rows:,} times too long. Give the step numbers to settle it."
RATE_FITS_TOO = (
    "A right loop past its limit, printed only now and then, can look the same. Give your rate to settle it."
)


def numbers(values: Iterable[float], digits: int = 6) -> str:
    return "(" + ", ".join(f"{value + 0.0:.{digits}g}" for value in values) + ")"


def layout(convention: Convention) -> str:
    features = "raw features" if convention.scaling == "raw" else f"standardised features (ddof={convention.ddof})"
    at, last = convention.intercept_at, len(convention.pull) - 1
    place = (
        "no intercept" if at is None else "the intercept " + {last: "last", 0: "first"}.get(at, f"in place {at + 1}")
    )
    return f"{features} and {place}"


def reading(convention: Convention, steps: Indices, loss: str, lr: float, inferred: bool) -> str:
    """How the path was understood."""
    interval = int(np.diff(steps[:4]).max(initial=1))
    rows = "a row for every step" if interval == 1 else f"a row every {interval:,} steps"
    rate = f"{'an inferred' if inferred else 'a'} rate of {lr:.6g} on {LOSS_NAMES[loss]}"
    if inferred:
        other, factor = ("half_mse", 2) if loss == "mse" else ("mse", 0.5)
        rate += f", which is the same as {factor * lr:.6g} on {LOSS_NAMES[other]}"
    begins = f" from step {steps[0]:,}" if steps[0] else ""
    return f"The path was read with {layout(convention)}, {rows}{begins}, and {rate}."


def comparison(step: int, expected: Array, actual: Array) -> str:
    """With enough digits to show the difference."""
    gaps = (np.abs(expected - actual) / np.abs(actual))[expected != actual]
    digits = int(np.clip(2 - np.log10(np.nan_to_num(gaps, nan=1).max(initial=1e-12)), 6, 14))
    # What is only rounding beside the other parameters is shown as 0.
    expected, actual = (
        np.where(np.abs(row) < 1e-14 * np.nan_to_num(np.abs(row), posinf=0).max(), 0, row) for row in (expected, actual)
    )
    return f"At step {step:,} a right loop has {numbers(expected, digits)}, and yours has {numbers(actual, digits)}."


def too_fast(step: int, row: Array, optimum: Array, lr: float, limit: float) -> str:
    return (
        f"Your loop is right, but its rate of {lr:.6g} is above {limit:.6g}, the limit for these features. "
        f"It should head for {numbers(optimum)}, yet at step {step:,} it has {numbers(row)}. "
        "Each step overshoots by more than the last. What sets the size of a step, and what sets the limit?"
    )


def other_rate(lr: float, times: float) -> str:
    return (
        f"Your steps are those of a right loop at another rate: {times:.4g} times the {lr:.6g} that you gave, on "
        f"{LOSS_NAMES['mse']}. Check the constant in front of your gradient, and the rate that your loop really uses."
    )


def final(row: Array, optimum: Array, mse: float, excess: float, convention: Convention, arrived: bool) -> str:
    understood = f"They were read with {layout(convention)}."
    if arrived:
        return f"These parameters are the best ones, {numbers(optimum)}, to the digits that you printed. {understood}"
    return (
        f"The best parameters are {numbers(optimum)}, and yours are {numbers(row)}. Your MSE is {mse:.6g}, which is "
        f"{excess:.3g} above the lowest. {understood} "
        "One row cannot tell a slip from a run that stopped early, so print the first few steps as well."
    )
