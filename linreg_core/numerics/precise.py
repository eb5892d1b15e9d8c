"""Products with more digits than float64 holds, from ordinary matrix multiplication.

Numbers are cut into slices of 20 bits. Two slices multiply to 40 bits and 8,192 such products add
up to 53, so no rounding happens except in the last, smallest slice. Each slice adds six digits.
A precise result is a pair of arrays, high and low, that stands for their sum.
"""

import math
from collections.abc import Sequence

import numpy as np

from linreg_core.numerics.arrays import Array

SLICE_BITS = 20
MOST_SLICES = 5  # a high and a low part cannot hold more


def slices_for(improvement: float) -> int:
    """How many slices make a product this many times more accurate than float64 does."""
    return min(1 + math.ceil(math.log2(min(max(improvement, 2), 1e99)) / SLICE_BITS), MOST_SLICES)


def power_of_two_above(values: Array) -> Array:
    """Dividing by a power of two changes no digit."""
    return np.asarray(np.ldexp(1.0, np.frexp(values)[1]))


def cut(slices: Array, bound: float) -> Array:
    """Spread the values in slices[-1], which are within ±bound, over all the slices. Their sum stays exact."""
    rest, exponent = slices[-1], math.frexp(bound)[1]
    for index, part in enumerate(slices[:-1], start=1):
        # Adding a large number pushes the low bits off the end.
        large = math.ldexp(1.5, exponent + 52 - SLICE_BITS * index)
        np.add(rest, large, out=part)
        part -= large
        rest -= part
    return slices


def two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """a + b as rounded, and exactly what the rounding lost."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def add_up(terms: Sequence[Array], low: Array | float = 0.0) -> tuple[Array, Array]:
    """The precise sum of the terms and of a `low` part that is small beside them."""
    high = terms[0]
    for term in terms[1:]:
        high, lost = two_sum(high, term)
        low = low + lost
    return high, np.asarray(low)


def product_terms(matrix_slices: Array, high: Array, low: Array) -> list[Array]:
    """Terms that add up to matrix @ (high + low)."""
    parts = np.empty((len(matrix_slices), len(high)))
    parts[-1] = high
    cut(parts, float(np.abs(high).max()))
    # Products of two late slices are so small that they can be lumped together, and rounded.
    terms, tail, lumped = [], low, np.zeros(matrix_slices.shape[1])
    for matrix, exact in zip(matrix_slices, reversed(range(len(parts))), strict=True):
        terms += [matrix @ part for part in parts[:exact]]
        tail = tail + parts[exact]
        lumped += matrix @ tail
    return [*terms, lumped]


def product(matrix_slices: Array, high: Array, low: Array) -> tuple[Array, Array]:
    """matrix @ (high + low), precisely."""
    terms = product_terms(matrix_slices, high, low)
    # Where many terms cancel, the low part can come out as large as the high one, so they are added once more.
    return two_sum(*add_up(terms)) if len(terms) > 2 else two_sum(*terms)


def penalty_terms(rows: int, ridge: float | Array, high: Array, low: Array) -> list[Array]:
    """Terms that add up to rows × ridge × (high + low). The first product is exact, and the second is small."""
    ridge_head, head = _head(ridge), _head(high)
    factor_head = _head(rows * ridge_head)
    factor_rest = (rows * ridge_head - factor_head) + rows * (ridge - ridge_head)
    return [factor_head * head, rows * ridge * (high - head + low) + factor_rest * head]


def _head(values: float | Array) -> Array:
    """The first 26 bits, so that two heads multiply exactly."""
    fractions, exponents = np.frexp(values)
    return np.asarray(np.ldexp(np.rint(fractions * 2**26), exponents - 26))
