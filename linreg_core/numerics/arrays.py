"""Names for NumPy's arrays, and ways to go through them safely."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
EPSILON = float(np.finfo(np.float64).eps)

SMALL_CELLS = 2000  # up to here extra care costs next to nothing
LARGE_CELLS = 1_000_000  # from here a copy of the data, or one more pass over it, is worth avoiding


def row_blocks(rows: int, columns: int, least: int = 2048) -> list[slice]:
    """Runs of rows that fit the processor's cache, so that no pass copies the whole data."""
    size = min(8192, max(131_072 // max(columns, 2), least))
    return [slice(first, min(first + size, rows)) for first in range(0, rows, size)]


def workspace(count: int, rows: int, columns: int, source: Array) -> Array:
    """Room for `count` matrices, laid out so that NumPy copies from `source` in long runs."""
    if columns < 12 or abs(source.strides[0]) < abs(source.strides[1]):
        return np.empty((count, columns, rows)).transpose(0, 2, 1)
    return np.empty((count, rows, columns))


def squarable(squares: Array) -> NDArray[np.bool_]:
    """Which sums of squares are safely far from overflow and underflow."""
    return (squares > 1e-200) & (squares < 1e200)


def column_lengths(matrix: Array) -> Array:
    """Euclidean lengths that neither overflow nor underflow."""
    if matrix.size <= SMALL_CELLS:
        return np.asarray(np.hypot.reduce(matrix, axis=0, initial=0.0))
    squares = np.einsum("ij,ij->j", matrix, matrix)  # many times quicker than hypot
    lengths: Array = np.sqrt(squares)
    if (unsafe := ~squarable(squares)).any():
        unsafe &= matrix.any(axis=0)
        lengths[unsafe] = np.hypot.reduce(matrix[:, unsafe], axis=0, initial=0.0)
    return lengths


def rounding_of(means: Array, spreads: Array, rows: int) -> Array:
    """How uncertain each column is: from storing its values, which grows with their size, and from factoring."""
    noise: Array = 2 * EPSILON * np.abs(means) + 4 * EPSILON * max(len(means) + 1, rows**0.5) * spreads
    noise[noise == 0] = 1.0
    return noise
