"""Names for NumPy's arrays, and two ways to go through them safely."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
EPSILON = float(np.finfo(np.float64).eps)


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Runs of rows that fit the processor's cache, so that no pass copies the whole data."""
    size = min(8192, max(32_768 // max(columns, 1), 2048))
    return [slice(first, min(first + size, rows)) for first in range(0, rows, size)]


def column_lengths(matrix: Array) -> Array:
    """Euclidean lengths that neither overflow nor underflow."""
    lengths: Array = np.hypot.reduce(matrix, axis=0, initial=0.0)
    return lengths
