"""How sure the least-squares answer is, if the noise is independent and of one size."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import ndtri, stdtrit

from linreg_core.analysis.objective import is_exact
from linreg_core.numerics.arrays import Array, Indices, column_lengths
from linreg_core.numerics.summary import Summary


@dataclass(frozen=True)
class Uncertainty:
    """Per parameter, intercept first, in original units."""

    standard_errors: Array
    margins: Array
    """Half the width of the 95% interval."""


def noise_level(summary: Summary) -> float:
    return float(summary.rmse * np.sqrt(summary.rows / (summary.rows - summary.rank)))


def _whitened(summary: Summary, centred_rows: Array) -> Array:
    """The length of each row, measured against the features' covariance."""
    basis = summary.dependence.basis
    return column_lengths(solve_triangular(summary.factorization.root[:, basis], centred_rows.T[basis], trans="T"))


def uncertainty(summary: Summary) -> Uncertainty | None:
    """σ√diag((XᵀX)⁻¹), by triangular solves. None for dependent columns, or with no row to spare."""
    if summary.rank < summary.parameters or summary.rows <= summary.rank:
        return None
    lengths = _whitened(summary, np.eye(len(summary.weights)))
    if summary.intercept:
        lengths = np.append(np.hypot(1, _whitened(summary, summary.factorization.means[None])), lengths)
    errors = noise_level(summary) * lengths / np.sqrt(summary.rows)
    return Uncertainty(errors, errors * float(stdtrit(summary.rows - summary.rank, 0.975)))


def leverage(summary: Summary, X: Array) -> Array:
    """How hard each training row pulls the fit towards itself, from 0 to 1."""
    return (summary.intercept + _whitened(summary, X - summary.factorization.means) ** 2) / summary.rows


def cooks_distance(summary: Summary, leverages: Array, residuals: Array) -> Array:
    """How far the fit would move without each row. NaN where that is undefined."""
    if summary.rows <= summary.rank or is_exact(summary):
        return np.full(len(residuals), np.nan)
    rest = np.where(leverages < 1 - 1e-10, 1 - leverages, np.nan)
    return (residuals / noise_level(summary) / rest) ** 2 * leverages / summary.rank


def normal_quantiles(ranks: Indices, count: int) -> Array:
    """Where the sorted values at these ranks would lie, among `count` standard normal ones."""
    quantiles: Array = ndtri((ranks + 1) / (count + 1))
    return quantiles
