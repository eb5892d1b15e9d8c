"""A fit's rank and dependent columns. Ridge needs neither, so they can wait until somebody asks."""

from collections.abc import Callable
from functools import partial

from linreg_core.numerics.arrays import Array, Indices
from linreg_core.numerics.dependence import find_dependence
from linreg_core.numerics.factorization import Factorization, factorize

Finding = tuple[int, Indices]


class Rank:
    """The rank, and the positions of the columns that are involved in a dependence."""

    def __init__(self, finding: Finding | Callable[[], Finding]) -> None:
        self._finding = finding

    def find(self) -> Finding:
        finding = self._finding
        if callable(finding):
            self._finding = finding = finding()  # this also frees whatever was kept for the purpose
        return finding

    def __repr__(self) -> str:
        return str(self.find()[0])


def rank_from_factorization(data: Factorization) -> Rank:
    return Rank(partial(_of_factorization, data))


def rank_from_copy(X: Array, y: Array, intercept: bool) -> Rank:
    """The copy keeps the result right if the caller changes their array in the meantime."""
    return Rank(partial(_of_rows, X.copy(order="K"), y.copy(), intercept))


def _of_factorization(data: Factorization) -> Finding:
    dependence = find_dependence(data)[0]
    return len(dependence.basis) + data.intercept, dependence.involved


def _of_rows(X: Array, y: Array, intercept: bool) -> Finding:
    return _of_factorization(factorize(X, y, intercept))
