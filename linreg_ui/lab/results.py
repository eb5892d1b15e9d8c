"""The numbers that the Results tab, the lessons and the exports all report."""

import math
from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import EPSILON, Array
from linreg_core.factor import column_lengths
from linreg_core.inference import Uncertainty, uncertainty
from linreg_core.metrics import explained
from linreg_core.model import LinearModel
from linreg_ui.lab.experiment import Experiment, Terrain
from linreg_ui.lab.study import Study


@dataclass(frozen=True)
class Score:
    mse: float
    r_squared: float

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)


def scores(terrain: Terrain, theta: Array) -> dict[str, Score]:
    """On the "training" rows, and on the "test" rows if any are held out."""
    forms = {"training": terrain.problem.objective.mse, "test": terrain.test_mse}
    found = {}
    for (rows, form), variance in zip(forms.items(), terrain.study.variances, strict=True):
        if form is not None:
            error = float(form(theta))
            error = 0.0 if error < 1e-24 * terrain.study.variances[0] else error  # an exact fit's rounding
            found[rows] = Score(error, explained(error, variance))
    return found


def as_parameters(study: Study, model: LinearModel) -> Array:
    """In the order of the study's parameter names."""
    return np.append([model.intercept] * study.summary.intercept, model.coef)


def dust(terrain: Terrain) -> Array:
    """Per parameter in original units: a size too small to change any prediction, and so shown as 0."""
    summary = terrain.study.summary
    data = summary.factor
    reach = np.append([1.0] * summary.intercept, np.abs(data.means) + column_lengths(data.root))
    return 4 * EPSILON * (abs(data.y_mean) + data.y_spread) / np.where(reach > 0, reach, np.inf)


def _dusted(experiment: Experiment, parameters: Array) -> Array:
    return np.where(np.abs(parameters) < dust(experiment.terrain), 0.0, parameters)


def closed_form_parameters(experiment: Experiment) -> Array:
    return _dusted(experiment, as_parameters(experiment.study, experiment.objective.best))


def descent_parameters(experiment: Experiment) -> Array:
    return _dusted(experiment, experiment.objective.scaling.to_original(experiment.trace.path[-1]))


def intervals(experiment: Experiment) -> tuple[Uncertainty | None, str]:
    """Standard errors where they are valid, and a sentence on what they assume or why there are none."""
    summary = experiment.study.summary
    if experiment.objective.ridge:
        return None, "Ridge shrinks the weights on purpose, so the usual standard errors do not apply."
    if summary.rows <= summary.rank:
        return (None, "No standard errors: with no more rows than parameters, nothing is left to measure the noise.")
    if summary.rank < summary.parameters:
        return None, (
            "No standard errors: the data cannot tell dependent columns' weights apart. "
            "Of all the equally good answers, the closed form gives the one with the smallest weights."
        )
    caveat = "The intervals assume that the model's form is right, and that the noise is independent and even."
    return uncertainty(summary), caveat
