"""Right answers from outside the product: exact arithmetic, and loops as a textbook writes them."""

import math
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
    return solve_exactly(rows).astype(float)


def solve_exactly(rows):
    """Gauss-Jordan elimination. Each row ends with its right-hand side."""
    rows = list(rows)
    for i in range(len(rows)):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for j in set(range(len(rows))) - {i}:
            rows[j] = [a - rows[j][i] * b for a, b in zip(rows[j], rows[i], strict=True)]
    return np.array([row[-1] for row in rows])


def fractions(values):
    return np.frompyfunc(Fraction, 1, 1)(values)


def exact_wide_fit(X, y, ridge, intercept=True):
    """Ridge, or the shortest exact fit, from the rows' products in rational arithmetic. The intercept comes first."""
    X, y, n = fractions(X), fractions(y), len(y)
    unit = max(value.denominator for value in X.flat)
    whole = np.frompyfunc(int, 1, 1)(X * unit)  # integers multiply far more quickly than fractions
    means = whole.sum(axis=0) * intercept
    Z, unit, y_mean = n * whole - means, n * unit, y.sum() / n * intercept
    products = fractions(Z @ Z.T) / unit**2 + intercept + n * Fraction(ridge) * np.eye(n, dtype=object)
    mix = solve_exactly(np.column_stack([products, y - y_mean]))
    below = math.lcm(*(share.denominator for share in mix))
    weights = np.array([int(share * below) for share in mix], dtype=object) @ Z
    bias = y_mean - Fraction(means @ weights, below * unit**2)
    return np.append(float(bias), [weight / (below * unit) for weight in weights])


def exact_lasso_minimum(X, y, lasso, signs, intercept):
    """The lowest MSE + lasso·‖w‖₁, in rational arithmetic. None unless the optimum's weights have these signs."""
    Z, t, lasso, used = fractions(X), fractions(y), Fraction(lasso), np.flatnonzero(signs)
    if intercept:
        Z, t = Z - Z.mean(axis=0), t - t.mean()
    products, with_y, signs = Z.T @ Z / len(t), t @ Z / len(t), signs.astype(int).astype(object)
    w = np.zeros(len(signs), dtype=object)
    w[used] = solve_exactly(np.column_stack([products[used][:, used], (with_y - lasso / 2 * signs)[used]]))
    is_optimum = (w * signs >= 0).all() and (abs(products @ w - with_y) <= lasso / 2).all()
    return float(np.mean((Z @ w - t) ** 2) + lasso * abs(w).sum()) if is_optimum else None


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
