"""The numbers that the page, the lessons and the exports all report."""

import math
from dataclasses import dataclass

import numpy as np

from linreg_core.analysis.inference import Uncertainty, uncertainty
from linreg_core.analysis.objective import Quadratic, exact_fit_error, mean_squared_error
from linreg_core.analysis.validation import cross_validated_mse
from linreg_core.model import LinearModel, mae, mse, r_squared
from linreg_core.numerics.arrays import Array
from linreg_core.scaling import ScalingName
from linreg_ui.lab.cache import cached
from linreg_ui.lab.experiment import Experiment, Setup
from linreg_ui.lab.jobs import working
from linreg_ui.lab.model_data import ModelData
from linreg_ui.lab.trace import best_parameters, negligible, same_within


@dataclass(frozen=True)
class Score:
    mse: float
    r_squared: float
    mae: float = math.nan

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)


@cached
def scores(data: ModelData, parameters: tuple[float, ...]) -> dict[str, Score]:
    """Of these very parameters on the "training" rows, and on the "test" rows if any are held out."""
    design, first, found = data.design, int(data.summary.intercept), {}
    for part, rows in (("training", slice(design.train)), ("test", slice(design.train, None))):
        if len(y := design.y[rows]):
            with np.errstate(all="ignore"):
                predicted = np.clip(sum(parameters[:first]) + design.X[rows] @ parameters[first:], -1e150, 1e150)
            predicted = np.nan_to_num(predicted, nan=1e150)
            predicted = y if mse(y, predicted) <= exact_fit_error(data.summary) else predicted
            found[part] = Score(mse(y, predicted), r_squared(y, predicted), mae(y, predicted))
    return found


def as_parameters(data: ModelData, model: LinearModel) -> Array:
    """In the order of the parameter names."""
    return np.append([model.intercept] * data.summary.intercept, model.coef)


def closed_form_parameters(setup: Setup) -> Array:
    return best_parameters(setup.objective)


def descent_parameters(experiment: Experiment) -> Array:
    """At the last step, in the data's own units."""
    parameters = experiment.objective.scaling.to_original(experiment.trace.path[-1])
    return np.where(np.abs(parameters) < negligible(experiment.objective), 0.0, parameters)


def shown_descent(experiment: Experiment) -> Array:
    """The same, for writing down: a value that equals the optimum's but for rounding is given its digits."""
    best, found = closed_form_parameters(experiment), descent_parameters(experiment)
    return np.where(np.abs(found - best) <= same_within(experiment.objective), best, found)


def closed_form_scores(setup: Setup) -> dict[str, Score]:
    return scores(setup.data, tuple(closed_form_parameters(setup).tolist()))


def descent_scores(experiment: Experiment) -> dict[str, Score]:
    return scores(experiment.data, tuple(shown_descent(experiment).tolist()))


def held_out_mse(setup: Setup) -> Quadratic | None:
    """The MSE on the test rows as a function of θ."""
    summary = setup.data.test_summary
    return mean_squared_error(summary, setup.objective.scaling) if summary else None


@cached
def cross_validation(data: ModelData, scaling: ScalingName, ridges: tuple[float, ...]) -> Array:
    design = data.design
    with working("Cross-validating…", 10 * design.X.size + len(ridges) * design.X.shape[1] ** 3):
        errors = cross_validated_mse(design.X, design.y, data.summary.intercept, scaling, ridges)
    return np.where(errors <= 100 * exact_fit_error(data.summary), 0.0, errors)


def unseen_score(setup: Setup) -> Score:
    """The closed form on rows that it has not seen: the test rows if there are any, else by cross-validation."""
    if setup.data.test_summary:
        return closed_form_scores(setup)["test"]
    if not setup.objective.loss.is_quadratic:  # cross-validation rests on the closed form
        return Score(math.nan, math.nan)
    error = float(cross_validation(setup.data, setup.settings.scaling, (setup.settings.ridge,))[0])
    return Score(error, 1 - error / float(setup.objective.y.var()))


def intervals(setup: Setup) -> Uncertainty | None:
    """Standard errors, where they are valid."""
    return uncertainty(setup.data.summary) if setup.objective.loss.is_quadratic and not setup.settings.ridge else None
