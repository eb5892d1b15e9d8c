"""Random numbers that never change, so that a saved seed means the same data for good."""

import zlib

import numpy as np

from linreg_core.data.checks import require_count


def stream_key(seed: int, purpose: str) -> list[int]:
    require_count(seed, "seed", 0)
    return [zlib.crc32(purpose.encode()), seed % 2**32, (seed >> 32) % 2**32]


def random_stream(seed: int, purpose: str) -> np.random.RandomState:
    """A stream of its own for each purpose: changing the noise cannot reshuffle the points.

    NumPy guarantees RandomState's numbers across releases, which it does not for `default_rng`.
    """
    return np.random.RandomState(stream_key(seed, purpose))
