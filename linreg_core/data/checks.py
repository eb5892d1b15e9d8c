"""Turn what a caller passes into float arrays, or say what is wrong with it."""

import math
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.numerics.arrays import Array


def as_floats(values: ArrayLike, name: str) -> Array:
    """`values` as float64, without a copy where it already is that."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths.") from None
    if array.dtype.kind in "cmM":
        kind = "complex numbers" if array.dtype.kind == "c" else "dates or durations"
        raise ValueError(f"{name} holds {kind}; convert them to real numbers first.")
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked (missing) values.")
    try:
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} holds a missing value (NaN) or one that is not a number: {error}") from None


def as_numbers(values: ArrayLike, name: str, *, empty_shape: tuple[int, ...] | None = None) -> Array:
    """`values` as finite float64. They may be empty only in the shape given."""
    numbers = as_floats(values, name)
    if numbers.size == 0 and numbers.shape != empty_shape:
        raise ValueError(f"{name} is empty.")
    _require_finite(numbers, name)
    return numbers


def _require_finite(numbers: Array, name: str) -> None:
    with np.errstate(all="ignore"):
        if math.isfinite(numbers.sum()):  # one quick pass, and no mask as large as the data
            return
    for cause, found in (("NaN (a missing value)", np.isnan), ("infinity", np.isinf)):
        places = np.argwhere(found(np.atleast_1d(numbers)))
        if len(places):
            raise ValueError(f"{name} contains {cause} at index {places[0].tolist()}.")


def as_features(X: ArrayLike) -> Array:
    """X with shape (rows, features). A 1-D X is one feature, and rows with no columns are the model with none."""
    features = as_floats(X, "X")
    features = as_numbers(features, "X", empty_shape=(max(len(np.atleast_1d(features)), 1), 0))
    if features.ndim not in (1, 2):
        raise ValueError(f"X must be 1-D or 2-D, but its shape is {features.shape}.")
    return features if features.ndim == 2 else features[:, None]


def as_vector(values: ArrayLike, name: str, *, may_be_empty: bool = False) -> Array:
    vector = as_numbers(values, name, empty_shape=(0,) if may_be_empty else None)
    if vector.ndim == 2 and vector.shape[1] == 1:
        return vector[:, 0]
    if vector.ndim != 1:
        raise ValueError(f"{name} must be 1-D or a single column, but its shape is {vector.shape}.")
    return vector


def as_data(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    features, target = as_features(X), as_vector(y, "y")
    if len(features) != len(target):
        raise ValueError(f"Mismatched shapes: X has {len(features)} rows but y has {len(target)}.")
    _require_same_rows(X, y, "X and y")
    return features, target


def as_pair(y: ArrayLike, predicted: ArrayLike) -> tuple[Array, Array]:
    actual, guess = as_vector(y, "y"), as_vector(predicted, "predicted")
    if len(actual) != len(guess):
        raise ValueError(f"Mismatched shapes: y has {len(actual)} values but predicted has {len(guess)}.")
    _require_same_rows(y, predicted, "y and predicted")
    return actual, guess


def as_rows_and_weights(X: ArrayLike, coef: ArrayLike) -> tuple[Array, Array]:
    features, weights = as_features(X), as_vector(np.atleast_1d(coef), "coef", may_be_empty=True)
    if features.shape[1] != len(weights):
        raise ValueError(
            f"Mismatched shapes: X has {features.shape[1]} columns but the model has {len(weights)}. "
            "Write a single row as [[a, b, …]]."
        )
    return features, weights


def _require_same_rows(first: object, second: object, names: str) -> None:
    """Rows are paired by position, so two pandas objects must agree on which row is which."""
    labels = [getattr(values, "index", None) for values in (first, second)]
    if all(hasattr(index, "equals") for index in labels) and not labels[0].equals(labels[1]):  # type: ignore[union-attr]
        raise ValueError(
            f"{names} have different row labels (index), as if only one had been sorted or filtered. "
            "Put them in the same order with .loc, or pass .to_numpy() to pair the rows by position."
        )


def column_names(X: ArrayLike) -> tuple[str, ...]:
    """A data frame's column names. Other inputs have none."""
    return tuple(map(str, getattr(X, "columns", ())))


def column_order(X: ArrayLike, fitted: tuple[str, ...]) -> list[int] | slice:
    """Where each of X's columns stands among the fitted ones. Without names on both sides, the order is kept."""
    names = column_names(X)
    if not names or not fitted or names == fitted:
        return slice(None)
    if sorted(names) != sorted(set(fitted)) or len(names) != len(fitted):
        raise ValueError(
            f"The model was fitted to the columns {list(fitted)}, but X has the columns {list(names)}. "
            "Select the same ones, or pass .to_numpy() to match them by position."
        )
    return [fitted.index(name) for name in names]


def require_choice(value: object, name: str, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def require_number(value: object, name: str, *, positive: bool = False) -> None:
    number = float(value) if isinstance(value, Real) else math.nan
    if not math.isfinite(number) or number < 0 or (positive and number == 0):
        bound = "above 0" if positive else "of 0 or more"
        raise ValueError(f"{name} must be a finite number {bound}, not {value!r}.")


def require_count(value: object, name: str, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of {least} or more, not {value!r}.")
