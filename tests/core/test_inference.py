"""How sure the fit is, against statsmodels and scikit-learn."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from linreg_core import contours, mae, r_squared
from linreg_core.analysis.inference import adjusted_r_squared, bands, confidence_level, resampled_fits, uncertainty
from linreg_core.analysis.validation import cross_validated_mse, folds, learning_curve
from linreg_core.closed_form import least_squares
from linreg_core.data.seeds import random_stream
from tests.references import random_problem, with_ones


@pytest.mark.parametrize("intercept", [True, False])
def test_t_p_scores_and_bands_are_those_of_statsmodels(intercept):
    (X, y), new = random_problem(3, rows=25), random_problem(4, rows=5)[0]
    design = with_ones if intercept else np.asarray
    summary, other = least_squares(X, y, intercept), sm.OLS(y, design(X)).fit()
    assert_allclose([uncertainty(summary).t, uncertainty(summary).p], [other.tvalues, other.pvalues])
    frame = other.get_prediction(design(new)).summary_frame()
    assert_allclose(bands(summary, new), [frame[edge] - frame["mean"] for edge in ("mean_ci_upper", "obs_ci_upper")])
    against_the_mean = sm.OLS(y, design(X), hasconst=True).fit().rsquared_adj
    assert adjusted_r_squared(summary, r_squared(y, other.fittedvalues)) == pytest.approx(against_the_mean)
    assert mae(y, other.fittedvalues) == pytest.approx(mean_absolute_error(y, other.fittedvalues))


def test_the_f_test_gives_five_percent_all_round_the_ring():
    X, y = random_problem(1, rows=12, features=1)
    other, summary = sm.OLS(y, with_ones(X)).fit(), least_squares(X, y)
    ring = contours(X, y, [confidence_level(summary)])[0, ::20]
    assert_allclose([other.f_test((np.eye(2), point)).pvalue for point in ring], 0.05)
    shadow = contours(X, y, [confidence_level(summary, parameters=1)])[0]
    assert_allclose([shadow.min(axis=0), shadow.max(axis=0)], other.conf_int().T, rtol=2e-3)


def test_without_noise_or_a_spare_row_nothing_is_claimed():
    X = np.array([[1.0], [2], [3]])
    assert np.isnan(uncertainty(least_squares(X, 2 * X[:, 0])).p).all()
    two = least_squares(X[:2], np.array([1.0, 5]))
    assert np.isnan([confidence_level(two), adjusted_r_squared(two, 1.0), *np.ravel(bands(two, [4]))]).all()
    with pytest.raises(ValueError, match="columns"):
        bands(two, [[1, 2]])


@pytest.mark.parametrize("intercept", [True, False])
def test_each_resampled_fit_is_least_squares_on_its_rows(intercept):
    X, y = random_problem(2)
    design, samples = with_ones(X) if intercept else X, random_stream(7, "resamples").randint(60, size=(200, 60))
    others = [np.linalg.lstsq(design[rows], y[rows])[0] for rows in samples]
    assert_allclose(resampled_fits(X, y, intercept, 200, 7), others, atol=1e-10)


def test_on_large_data_the_samples_still_spread_by_the_standard_errors():
    X, y = random_problem(2, rows=60_000)
    fits, other = resampled_fits(X, y, True, 300, 0), sm.OLS(y, with_ones(X)).fit()
    assert_allclose(fits.std(axis=0), other.bse, rtol=0.15)
    assert (np.abs(fits.mean(axis=0) - other.params) < 0.25 * other.bse).all()


def test_samples_that_decide_nothing_keep_the_full_fit():
    assert_allclose(resampled_fits([[1, 1], [2, 2], [3, 3]], [3, 5, 7], True, 50, 0), np.ones((50, 3)))


def test_the_learning_curve_ends_at_cross_validation():
    X, y = random_problem(5, rows=100)
    curve = learning_curve(X, y, True, "standardised", 0.1)
    model, training = make_pipeline(StandardScaler(), Ridge(80 * 0.1)), []
    for rows in folds(100):
        X_in, y_in = np.delete(X, rows, axis=0), np.delete(y, rows)
        training.append(np.mean((model.fit(X_in, y_in).predict(X_in) - y_in) ** 2))
    assert_array_equal(curve.sizes[[0, -1]], [7, 80])
    assert curve.training[-1] == pytest.approx(np.mean(training))
    assert curve.validation[-1] == pytest.approx(cross_validated_mse(X, y, True, "standardised", [0.1])[0])
    assert curve.training[0] < curve.validation[-1] < curve.validation[0]


def test_the_learning_curve_of_very_few_rows():
    X, y = random_problem(0, rows=2)
    assert_allclose(learning_curve(X, y, True, "raw", 0).validation, [(y[0] - y[1]) ** 2])
    with pytest.raises(ValueError, match="2 rows"):
        learning_curve(X[:1], y[:1], True, "raw", 0)
