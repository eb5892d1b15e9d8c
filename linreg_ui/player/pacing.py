"""When each step is shown. Descent slows exponentially, so playback speeds up exponentially."""

import math

import numpy as np

from linreg_core.numerics.arrays import Array

SECONDS = 8.0
FIRST_STEPS_PER_SECOND = 3.0


def timetable(last_tick: float) -> tuple[Array, Array]:
    """Seconds, and the playhead at each of them."""
    ratio = last_tick / (FIRST_STEPS_PER_SECOND * SECONDS)
    if ratio <= 1.01:
        return np.array([0, max(last_tick, 1) / FIRST_STEPS_PER_SECOND]), np.array([0, last_tick], dtype=float)
    growth = math.log(ratio) + 1
    for _ in range(20):  # towards (e^growth − 1)/growth = ratio, which sets the opening speed
        growth = math.log1p(ratio * growth)
    share = np.linspace(0, 1, 33)
    grown = np.expm1(growth * share)
    return SECONDS * share, last_tick * (grown / grown[-1])
