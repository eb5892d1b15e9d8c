"""How sure the least-squares answer is, if the noise is independent and of one size."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular
from scipy.special import fdtri, ndtri, stdtr, stdtrit

from linreg_core.analysis.objective import is_exact
from linreg_core.closed_form import least_squares
from linreg_core.data.checks import as_data, as_rows_and_weights, require_count
from linreg_core.data.seeds import random_stream
from linreg_core.numerics.arrays import Array, Indices, column_lengths
from linreg_core.numerics.shrinkage import shrink
from linreg_core.numerics.summary import Summary

CONFIDENCE = 0.95
MOST_RESAMPLED_CELLS = 20_000  # rows × parameters in one bootstrap sample


@dataclass(frozen=True)
class Uncertainty:
    """Per parameter, intercept first, in original units."""

    standard_errors: Array
    margins: Array
    """Half the width of the 95% interval."""
    t: Array
    """The estimate, counted in standard errors. NaN for an exact fit, whose errors are only rounding."""
    p: Array
    """The chance of a t this far from 0, on either side, if the true value were 0."""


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
    estimates = np.append([summary.bias] * summary.intercept, summary.weights)
    t = estimates / (np.nan if is_exact(summary) else errors)
    return Uncertainty(errors, errors * _critical_t(summary), t, 2 * stdtr(summary.rows - summary.rank, -np.abs(t)))


def _critical_t(summary: Summary) -> float:
    """How many standard errors a 95% interval reaches to each side."""
    return float(stdtrit(summary.rows - summary.rank, (1 + CONFIDENCE) / 2))


def adjusted_r_squared(summary: Summary, r_squared: float) -> float:
    """The training R², less what so many parameters would gain by chance. NaN with no row to spare."""
    spare = summary.rows - summary.rank
    return 1 - (1 - r_squared) * (summary.rows - 1) / spare if spare > 0 else math.nan


def bands(summary: Summary, X_new: ArrayLike) -> tuple[Array, Array]:
    """Half the width of the 95% interval at each row: for the mean of y, and for one new y. NaN with no spare row."""
    variances = leverage(summary, as_rows_and_weights(X_new, summary.weights)[0])
    margin = _critical_t(summary) * noise_level(summary) if summary.rows > summary.rank else math.nan
    return margin * np.sqrt(variances), margin * np.sqrt(1 + variances)


def confidence_level(summary: Summary, parameters: int | None = None) -> float:
    """The excess MSE whose contour bounds the joint 95% region. NaN with no row to spare.

    With `parameters=2` it is the region of two parameters alone, whatever the others are. That is a ring of
    `valley_plane`. On another plane it is the contour's shadow, which is wider than its slice.
    """
    if parameters is not None:
        require_count(parameters, "parameters", 1)
    count, spare = min(parameters or summary.rank, summary.rank), summary.rows - summary.rank
    if spare <= 0:
        return math.nan
    return count * noise_level(summary) ** 2 * float(fdtri(count, spare, CONFIDENCE)) / summary.rows


def resampled_fits(X: ArrayLike, y: ArrayLike, intercept: bool, count: int, seed: int) -> Array:
    """The bootstrap: least squares on `count` samples of the rows, drawn with replacement. A row of parameters each.

    On large data a sample has only m of the n rows, and its distance from the full fit is scaled by √(m/n).
    """
    require_count(count, "count", 1)
    (features, target), stream = as_data(X, y), random_stream(seed, "resamples")
    summary = least_squares(features, target, intercept)
    data, basis, first = summary.factorization, summary.dependence.basis, int(summary.intercept)
    size = min(summary.rows, max(MOST_RESAMPLED_CELLS // summary.parameters, 10 * summary.parameters))
    # In these coordinates the whole data's XᵀX/n is the identity, so a sample's is safe to solve directly.
    whiten = np.zeros((len(summary.weights), len(basis)))
    whiten[basis] = solve_triangular(data.root[:, basis], np.eye(len(basis)))
    changes, at_once = [], max(1, MOST_RESAMPLED_CELLS // (size * summary.parameters))
    for done in range(0, count, at_once):
        rows = stream.randint(summary.rows, size=(min(at_once, count - done), size))
        centred, design = features[rows.ravel()] - data.means, np.ones((*rows.shape, summary.rank))
        design[..., first:] = np.dot(centred, whiten).reshape(*rows.shape, len(basis))
        residuals = target[rows] - data.y_mean - np.dot(centred, summary.weights).reshape(rows.shape)
        # Where a sample leaves a direction undecided, the pseudo-inverse keeps the full fit's value.
        inverse = np.linalg.pinv(design.mT @ design, rcond=1e-12, hermitian=True)
        changes.append(np.matvec(inverse, np.vecmat(residuals, design)))
    change = np.vstack(changes) * math.sqrt(size / summary.rows)
    weights = shrink(summary, 0.0)[1] + change[:, first:] @ whiten.T
    return np.hstack([data.y_mean + change[:, :first] - (weights @ data.means)[:, None][:, :first], weights])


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
