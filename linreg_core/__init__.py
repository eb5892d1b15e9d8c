"""Linear regression by the closed form and by gradient descent. Values in, values out.

The files beside this one are the textbook. Read them in this order: model.py, losses.py,
closed_form.py, gradient_descent.py, optimizers.py, scaling.py.
"""

from linreg_core.analysis.checking.check import DescentCheck, check_descent
from linreg_core.analysis.contours import contours
from linreg_core.analysis.objective import Curvature, curvature
from linreg_core.analysis.optimum import OptimumFit, fit_optimum
from linreg_core.analysis.runs import DescentFit, fit_gradient_descent
from linreg_core.closed_form import ClosedFormFit, fit_closed_form
from linreg_core.data.synthetic import generate_features, generate_line
from linreg_core.model import mae, mse, predict, r_squared, rmse

__all__ = [
    "ClosedFormFit",
    "Curvature",
    "DescentCheck",
    "DescentFit",
    "OptimumFit",
    "check_descent",
    "contours",
    "curvature",
    "fit_closed_form",
    "fit_gradient_descent",
    "fit_optimum",
    "generate_features",
    "generate_line",
    "mae",
    "mse",
    "predict",
    "r_squared",
    "rmse",
]
