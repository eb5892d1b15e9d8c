"""The lines of NumPy that find the lowest loss without descending."""

from linreg_core.analysis.objective import Objective
from linreg_ui.lab.rounding import lstsq_is_enough


def optimum_lines(objective: Objective) -> list[str]:
    """From X, y and n to `best`, which is in the same units as theta."""
    loss, copied = objective.loss, f"best = np.array({objective.optimum.tolist()})"
    if not objective.X.shape[1] and loss.name != "huber":
        return [f"best = np.array([np.{'mean' if loss.is_squared else 'median'}(y)])"]
    if not loss.is_quadratic:
        return [
            "# This loss has no closed form. These numbers are copied from the page, which searched for them.",
            copied,
        ]
    if lstsq_is_enough(objective):
        return _least_squares(objective)
    return [
        *_least_squares(objective),
        "",
        "# With these columns, rounding can cost lstsq some digits. The page goes on to refine its answer in",
        "# higher precision, and these numbers are copied from it. Delete the next line to see what lstsq gives.",
        copied,
    ]


def _least_squares(objective: Objective) -> list[str]:
    loss, summary = objective.loss, objective.summary
    lines = ["Z, target = X, y"]
    if loss.intercept:
        lines = [
            "means = X[:, 1:].mean(axis=0)",
            "Z, target = X[:, 1:] - means, y - y.mean()  # the best fit passes through the means",
        ]
    if loss.ridge:
        lines += [
            "Z = np.vstack([Z, np.sqrt(n * ridge) * np.eye(Z.shape[1])])  # extra rows that ask each weight to be 0",
            "target = np.append(target, np.zeros(Z.shape[1]))",
        ]
    if summary.rank < summary.parameters and not loss.ridge:
        lines.append("w = np.linalg.lstsq(Z, target, rcond=1e-9)[0]  # the shortest of many equally good answers")
    else:
        lines += [
            "size = np.linalg.norm(Z, axis=0)  # evens out the columns, for accuracy",
            "w = np.linalg.lstsq(Z / size, target, rcond=None)[0] / size",
        ]
    return [*lines, f"best = {'np.append(y.mean() - means @ w, w)' if loss.intercept else 'w'}"]
