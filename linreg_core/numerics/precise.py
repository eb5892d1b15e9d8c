"""Products with more digits than float64 holds, from ordinary matrix multiplication.

Numbers are cut into slices of 20 bits. Two slices multiply to 40 bits and 8,192 such products add
up to 53, so no rounding happens except in the last, smallest slice. Each slice adds six digits.
"""

import math

import numpy as np

from linreg_core.numerics.arrays import Array

SLICE_BITS = 20


def cut(values: Array, bound: float, count: int) -> Array:
    """`count` slices, stacked on a new first axis, that add up to `values` exactly. |values| ≤ bound."""
    slices = np.empty((count, *values.shape))
    rest, exponent = values, math.frexp(bound)[1]
    for index in range(count - 1):
        # Adding a large number pushes the low bits off the end.
        large = math.ldexp(1.5, exponent + 52 - SLICE_BITS * (index + 1))
        np.add(rest, large, out=slices[index])
        slices[index] -= large
        rest = np.subtract(rest, slices[index], out=slices[-1])
    if count == 1:
        slices[0] = values
    return slices


def two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """a + b as rounded, and exactly what the rounding lost."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def product_terms(matrix_slices: Array, high: Array, low: Array) -> Array:
    """Rows that add up to (high + low) @ matrix."""
    vector_slices = cut(high, float(np.abs(high).max()), len(matrix_slices))
    vector_slices[-1] += low
    return (vector_slices @ matrix_slices).reshape(-1, matrix_slices.shape[-1])


def add_rows(terms: Array) -> tuple[Array, Array]:
    """The sum of the rows, as a high and a low part."""
    high, low = terms[0], np.zeros(terms.shape[1])
    for term in terms[1:]:
        high, lost = two_sum(high, term)
        low += lost
    return two_sum(high, low)
