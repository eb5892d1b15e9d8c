"""Right answers from outside the product: exact arithmetic, and loops as a textbook writes them."""

from fractions import Fraction
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def exact_least_squares(X, y, intercept=True):
    """The normal equations in rational arithmetic, where conditioning does not exist."""
    table = np.column_stack([with_ones(X) if intercept else X, y])
    columns, units = [], []
    for column in table.T:
        values = [Fraction(value) for value in column.tolist()]
        units.append(max(value.denominator for value in values))
        columns.append(np.array([int(value * units[-1]) for value in values], dtype=object))
    size = len(columns) - 1
    rows = [
        [Fraction(columns[i].dot(column), units[i] * unit) for column, unit in zip(columns, units, strict=True)]
        for i in range(size)
    ]
    for i in range(size):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for j in set(range(size)) - {i}:
            rows[j] = [a - rows[j][i] * b for a, b in zip(rows[j], rows[i], strict=True)]
    return np.array([float(row[-1]) for row in rows])


def correct_digits(found, right):
    return float(-np.log10(max(np.max(np.abs((found - right) / right)), 1e-16)))


def parameters(fit):
    return np.append(fit.intercept, fit.coef)


def textbook_descent(X, y, lr, steps, optimizer="gd", half=False, ridge=0.0, decay=0.0, batches=None, momentum=0.9):
    """PyTorch's documented algorithms, one row-by-row gradient per step."""
    design = with_ones(X)
    theta = np.zeros(design.shape[1])
    path, first, second = [theta], 0.0, 0.0
    for t in range(1, steps + 1):
        rows = slice(None) if batches is None else next(batches)
        A, b = design[rows], y[rows]
        g = 2 / len(b) * A.T @ (A @ theta - b) + 2 * ridge * np.append(0, theta[1:])
        g = g / 2 if half else g
        if optimizer in ("momentum", "nesterov"):
            first = g if t == 1 else momentum * first + g
            g = g + momentum * first if optimizer == "nesterov" else first
        elif optimizer == "adagrad":
            second = second + g * g
            g = g / (second**0.5 + 1e-10)
        elif optimizer == "rmsprop":
            second = 0.99 * second + 0.01 * g * g
            g = g / (second**0.5 + 1e-8)
        elif optimizer == "adam":
            first, second = 0.9 * first + 0.1 * g, 0.999 * second + 0.001 * g * g
            g = (first / (1 - 0.9**t)) / ((second / (1 - 0.999**t)) ** 0.5 + 1e-8)
        theta = theta - lr / (1 + decay * (t - 1)) * g
        path.append(theta)
    return np.array(path)


def three_features():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 3))
    return X, X @ [1.5, -2.0, 0.7] + 0.3 + 0.1 * rng.standard_normal(200)


def one_feature():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 200)
    return x, 3 + 2 * x + rng.normal(scale=0.1, size=200)


def random_problem(seed, rows=60, features=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(rng.normal(size=features), rng.uniform(0.5, 2, features), (rows, features))
    return X, X @ rng.normal(size=features) + rng.normal(1, 0.5, rows)
