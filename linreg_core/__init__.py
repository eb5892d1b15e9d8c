"""Linear regression by the closed form and by gradient descent. Values in, values out."""

from linreg_core.closed_form import ClosedFormFit, fit_closed_form
from linreg_core.gradient_descent import DescentFit, fit_gradient_descent
from linreg_core.landscape import contours
from linreg_core.metrics import mse, r_squared, rmse
from linreg_core.model import predict
from linreg_core.objective import Curvature, curvature
from linreg_core.synthetic import generate_features, generate_line

__all__ = [
    "ClosedFormFit",
    "Curvature",
    "DescentFit",
    "contours",
    "curvature",
    "fit_closed_form",
    "fit_gradient_descent",
    "generate_features",
    "generate_line",
    "mse",
    "predict",
    "r_squared",
    "rmse",
]
