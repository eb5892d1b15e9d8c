"""Seeded data whose true parameters are known."""

import math
from dataclasses import dataclass

import numpy as np

from linreg_core.data.checks import require_count, require_number
from linreg_core.data.seeds import random_stream
from linreg_core.model import LinearModel
from linreg_core.numerics.arrays import Array


@dataclass(frozen=True)
class Sample:
    X: Array
    y: Array
    truth: LinearModel


def generate_line(
    rows: int = 100,
    *,
    slope: float = 1.5,
    intercept: float = 4.0,
    noise: float = 1.0,
    centre: float = 1.0,
    spread: float = 1.0,
    outliers: int = 0,
    curve: float = 0.0,
    uneven: float = 0.0,
    seed: int = 0,
) -> Sample:
    """y = intercept + slope·x + curve·(z² − 1) + noise, where z = (x − centre)/spread.

    x is uniform with mean `centre` and standard deviation `spread`. The noise's standard deviation
    is noise·exp(uneven·z). The first `outliers` rows are pushed far against the slope.
    """
    require_count(rows, "rows", 1)
    require_count(outliers, "outliers", 0)
    require_number(noise, "noise")
    require_number(spread, "spread", positive=True)
    if not np.isfinite([slope, intercept, centre, curve, uneven]).all():
        raise ValueError("slope, intercept, centre, curve and uneven must be finite numbers.")
    z = random_stream(seed, "x").uniform(-math.sqrt(3), math.sqrt(3), rows)
    x = centre + spread * z
    errors = noise * np.exp(uneven * z) * random_stream(seed, "noise").standard_normal(rows)
    push = math.copysign(6 * (math.hypot(slope * spread, noise) or 1.0), -slope)
    errors[:outliers] += push * np.sign(z[:outliers])
    y = intercept + slope * x + curve * (z**2 - 1) + errors
    return Sample(x[:, None], y, LinearModel(intercept, np.array([float(slope)])))


def generate_features(
    rows: int = 100,
    features: int = 3,
    *,
    noise: float = 1.0,
    correlation: float = 0.5,
    scales: float = 1.0,
    duplicate: bool = False,
    seed: int = 0,
) -> Sample:
    """Normal features with one correlation between every pair, the last `scales` times the first's size.

    With `duplicate`, the last feature is an exact copy of the first, and its true weight is 0.
    """
    require_count(rows, "rows", 1)
    require_count(features, "features", 2 if duplicate else 1)
    require_number(noise, "noise")
    require_number(scales, "scales", positive=True)
    if not 0 <= correlation <= 1:
        raise ValueError(f"correlation must be from 0 to 1, not {correlation!r}.")
    shared = math.sqrt(correlation) * random_stream(seed, "shared").standard_normal(rows)
    X = random_stream(seed, "features").standard_normal((features, rows)).T
    sizes = np.geomspace(1, scales, features)
    X *= math.sqrt(1 - correlation)
    X += shared[:, None]
    X *= sizes
    weights = np.round(random_stream(seed, "weights").uniform(0.5, 3, features), 1) / sizes
    weights[1::2] *= -1
    if duplicate:
        X[:, -1], weights[-1] = X[:, 0], 0.0
    y = 2.0 + X @ weights + noise * random_stream(seed, "noise").standard_normal(rows)
    return Sample(X, y, LinearModel(2.0, weights))
