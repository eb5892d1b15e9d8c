"""Whether ordinary NumPy code, which rounds differently from the page, still reaches the page's digits."""

from itertools import islice

import numpy as np

from linreg_core.analysis.objective import Objective
from linreg_core.data.seeds import random_stream
from linreg_core.gradient_descent import descend
from linreg_core.numerics.arrays import Array
from linreg_ui.lab.cache import cached
from linreg_ui.lab.jobs import working
from linreg_ui.lab.trace import Trace, same_within, work_of


@cached
def magnifies_rounding(objective: Objective, trace: Trace) -> bool:
    """Repeat the run with an error the size of rounding in each gradient, and see whether it strays."""
    gradient, stream = objective.gradients(trace.method), random_stream(0, "rounding")
    size, last = np.abs(objective.optimum), int(trace.steps[-1])
    # A gradient sums a column's values times the errors' slopes, and the sum is rounded at the size of those terms.
    data, slope = objective.summary.factorization, objective.loss.slopes(np.sqrt(objective.mse(trace.path[0])))
    terms = slope * np.append([1.0] * data.intercept, (np.abs(data.means) + data.spreads) / objective.scaling.scale)

    def disturbed(theta: Array) -> Array:
        noise = 1e-15 * stream.standard_normal((2, len(theta)))
        g: Array = gradient(theta + 10 * noise[0] * (np.abs(theta) + size)) + noise[1] * terms
        return g

    walk = descend(disturbed, trace.path[0], trace.spec.lr, trace.method, objective.lasso_slopes)
    kept = set(trace.steps.tolist())
    with working("Checking the run…", 2 * work_of(objective, trace.method, last)), np.errstate(all="ignore"):
        path = np.array([theta for step, (theta, _) in enumerate(islice(walk, last + 1)) if step in kept])
        shown, found = (objective.scaling.to_original(thetas) for thetas in (trace.path, path))
        return not (np.abs(found - shown) <= 1e-8 * np.abs(shown) + same_within(objective)).all()


def lstsq_is_enough(objective: Objective) -> bool:
    """It is not where columns nearly repeat one another. The page then refines its answer in higher precision."""
    summary, ridge = objective.summary, objective.loss.ridge
    data, scale = summary.factorization, objective.scaling.scale
    root = data.root / scale
    if ridge:
        root = np.vstack([root, np.sqrt(ridge) * np.eye(len(scale))])
    if not root.size:
        return True
    if len(root) >= len(scale):  # no column is left over, so the script can give them all the same length
        lengths = np.linalg.norm(root, axis=0)
        root, scale = root / lengths, scale * lengths
    spreads = np.linalg.svd(root, compute_uv=False)
    # Centring a column that lies far from 0 costs digits too.
    return bool(max(spreads[0], np.abs(data.means / scale).max()) < 1e5 * spreads[-1])
