"""How the least-squares fit would differ with other samples of the same size."""

import numpy as np

from linreg_core.analysis.inference import resampled_fits
from linreg_core.analysis.objective import Objective
from linreg_core.data.seeds import random_stream
from linreg_core.numerics.arrays import Array, row_blocks
from linreg_ui.lab.cache import cached
from linreg_ui.lab.experiment import Setup
from linreg_ui.lab.jobs import working
from linreg_ui.lab.model_data import ModelData
from linreg_ui.lab.my_run import as_thetas
from linreg_ui.lab.results import intervals
from linreg_ui.state.settings import GENERATED, Settings

SAMPLES = 100


def can_draw_afresh(settings: Settings) -> bool:
    """Generated data can be given new noise. Anything else can only be resampled."""
    return settings.data in GENERATED and settings.y in (None, "y") and not settings.logy and not settings.edits


@cached
def _with_new_noise(data: ModelData, objective: Objective, source: Settings) -> Array:
    rows, size = data.design.rows[: data.design.train], np.full(source.rows, source.noise)
    if source.data == "line":
        size *= np.exp(source.uneven * (data.dataset.columns["x"].values - source.centre) / source.spread)
    old, stream = (
        random_stream(source.seed, "noise").standard_normal(source.rows),
        random_stream(source.seed, "samples"),
    )
    # The best θ is linear in y, so only the change of noise needs solving for.
    pull = np.zeros((SAMPLES, len(objective.optimum)))
    for block in row_blocks(len(rows), SAMPLES):
        change = (stream.standard_normal((SAMPLES, len(rows[block]))) - old[rows[block]]) * size[rows[block]]
        pull += change @ objective.scaling.design(objective.X[block]) * (2 * objective.loss.factor / len(rows))
    shape = objective.curvature
    return objective.optimum + (pull @ shape.directions.T / shape.eigenvalues) @ shape.directions


@cached
def _resampled(objective: Objective, seed: int) -> Array:
    with working("Resampling the rows…", SAMPLES * len(objective.optimum) ** 2 * min(len(objective.y), 2000)):
        fits = resampled_fits(objective.X, objective.y, objective.summary.intercept, SAMPLES, seed)
    return as_thetas(objective, np.pad(fits, [(0, 0), (objective.X.shape[1] + 1 - fits.shape[1], 0)]))


def sample_fits(setup: Setup) -> Array | None:
    """A θ per sample. None unless they are asked for, and the usual standard errors apply."""
    if not setup.settings.samples or intervals(setup) is None:
        return None
    if can_draw_afresh(setup.settings):
        return _with_new_noise(setup.data, setup.objective, setup.settings.source)
    return _resampled(setup.objective, setup.settings.seed)
