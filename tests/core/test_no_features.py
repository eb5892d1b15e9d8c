"""The constant model: the mean under squared error, and the median under absolute error."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import brentq

from linreg_core import check_descent, fit_closed_form, fit_gradient_descent, fit_optimum
from linreg_core.analysis.inference import bands, confidence_level, resampled_fits, uncertainty
from linreg_core.analysis.validation import learning_curve
from linreg_core.closed_form import least_squares

Y = np.array([1.0, 2, 2.5, 3, 4, 9, 30])
X = np.empty((len(Y), 0))


@pytest.mark.parametrize("penalty", [{}, {"ridge": 1}, {"lasso": 1}])
def test_the_mean_the_median_and_in_between(penalty):
    huber = brentq(lambda level: np.clip(level - Y, -2, 2).sum(), 0, 30)
    for loss, level in {"mse": Y.mean(), "mae": 3, "huber": huber}.items():
        options = {"loss": loss, "delta": 2, **penalty}
        assert_allclose(fit_optimum(X, Y, **options).predict(X), np.full(7, level))
        fit = fit_gradient_descent(X, Y, decay=0.05 * (loss == "mae"), steps=3000, **options)
        assert (fit.status, fit.path.shape[1]) == ("converged", 1)
        assert fit.intercept == pytest.approx(level, abs=0.02)
    assert fit_closed_form(X, Y).intercept == pytest.approx(Y.mean())
    assert fit_optimum(X[:4], Y[:4], loss="mae").intercept == 2.25


def test_how_sure_the_mean_is():
    summary, other = least_squares(X, Y), sm.OLS(Y, np.ones(7)).fit()
    margin = other.conf_int()[0, 1] - Y.mean()
    assert_allclose([uncertainty(summary).p, uncertainty(summary).t], [other.pvalues, other.tvalues])
    assert_allclose([bands(summary, X[:1])[0][0], confidence_level(summary) ** 0.5], margin)
    assert resampled_fits(X, Y, True, 2000, 0).std() == pytest.approx(Y.std() / 7**0.5, rel=0.1)
    assert np.isfinite(learning_curve(X, Y, True, "standardised", 0.1).validation).all()


def test_a_descent_to_the_mean_can_be_checked():
    path = Y.mean() * (1 - 0.8 ** np.arange(9))
    assert [check_descent(X, Y, sign * path[:2], lr=0.1).cause for sign in (1, -1)] == [None, "sign"]
    assert check_descent(X, Y, path).lr == 0.1


def test_a_model_needs_a_parameter_and_a_row():
    with pytest.raises(ValueError, match="nothing to fit"):
        fit_optimum(X, Y, intercept=False)
    with pytest.raises(ValueError, match="X is empty"):
        fit_optimum(X[:0], Y[:0])
