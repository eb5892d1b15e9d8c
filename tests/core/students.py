"""Loops as students write them, right and wrong, and the ways in which they print them."""

from dataclasses import dataclass

import numpy as np

BUGS = ["sign", "sum", "sequential", "stale", "accumulated", "frozen_intercept", "broadcast", "integer"]


def student_loop(X, y, lr, steps, *, bug=None, half=False, intercept=True, start=None, variant=0, dtype=float):
    """A row of (b, w…) per step, from the start."""
    n, d = X.shape
    theta = np.array(np.zeros(d + 1) if start is None else start, dtype)
    b, w, factor = theta[0] * intercept, theta[1:], 1 if half else 2
    history, dw, db, error = [np.append(b, w)], 0, 0, X @ w + b - y
    with np.errstate(all="ignore"):
        for _ in range(steps):
            if bug != "stale":
                error = X @ w + b - y
            new_dw, new_db = factor * X.T @ error / n, factor * error.sum() / n
            if bug == "sum":
                new_dw, new_db = factor * X.T @ error, factor * error.sum()
            elif bug == "sign":
                new_dw, new_db = -new_dw, -new_db
            elif bug == "accumulated":
                new_dw, new_db = (new_dw + dw / n, new_db + db / n) if variant == 3 else (new_dw + dw, new_db + db)
            elif bug == "broadcast":
                table = (X @ w + b)[:, None] - y
                table = table.T if variant % 2 else table
                new_dw = factor * np.array([np.mean(table * X[:, [j]]) for j in range(d)])
                new_db = factor * table.mean()
            dw, db = new_dw, new_db * intercept

            if bug == "sequential" and variant % 2:
                b = b - lr * db
                w = w - lr * factor * X.T @ (X @ w + b - y) / n
            elif bug == "sequential":
                w = w.copy()
                for j in range(d):
                    w[j] -= lr * (factor * np.mean((X @ w + b - y) * X[:, j]) if variant else dw[j])
                b = b - lr * factor * np.mean(X @ w + b - y) * intercept
            elif bug == "integer" and variant % 2:
                b, w = b - np.trunc(lr * db), w - np.trunc(lr * dw)
            elif bug == "integer":
                b, w = np.trunc(b - lr * db), np.trunc(w - lr * dw)
            else:
                b, w = b - lr * db * (bug != "frozen_intercept"), w - lr * dw
            history.append(np.append(b, w))
    return np.array(history)


def printed(path, form):
    return path if form is None else np.array([[float(form % value) for value in row] for row in path])


@dataclass
class Homework:
    X: np.ndarray
    y: np.ndarray
    path: np.ndarray
    right_path: np.ndarray
    steps: np.ndarray
    lr: float
    options: dict


def homework(
    seed, bug=None, forms=(None, None, "%.2f", "%.4f", "%.8f", "%g", "%.3e"), intervals=(1, 1, 1, 2, 7, 10, 25)
):
    """One student's data, conventions and printout, all chosen at random."""
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    n, d = rng.integers(8, 40), pick(1, 1, 2, 3)
    X = rng.normal(rng.uniform(0.5, 3, d), rng.uniform(0.3, 3, d), (n, d))
    y = (X @ rng.uniform(1, 4, d) + rng.uniform(2, 6) + rng.normal(size=n)) * (30 if bug == "integer" else 1)
    ddof, half, order = pick(None, None, 0, 1), pick(True, False), pick("first", "first", "last", "last", "none")
    order = "last" if bug == "frozen_intercept" and order == "none" else order
    Z = X if ddof is None else (X - X.mean(axis=0)) / X.std(axis=0, ddof=ddof)
    design = Z if order == "none" else np.column_stack([np.ones(n), Z])
    limit = (2 if half else 1) / np.linalg.eigvalsh(design.T @ design / n)[-1]
    lr = float(f"{limit * (rng.uniform(1.1, 3) if bug == 'rate' else 10 ** rng.uniform(-2, -0.05)):.2g}")
    start = pick(None, None, rng.normal(size=d + 1))
    start = (5 * start).round() if bug == "integer" and start is not None else start

    k, count = pick(*intervals), rng.integers(6, 16)
    steps = pick(0, 0, 1, k) + k * np.arange(count)
    options = {"half": half, "intercept": order != "none", "start": start, "variant": pick(0, 1, 2, 3)}
    columns, form = (
        {"first": [*range(d + 1)], "last": [*range(1, d + 1), 0], "none": [*range(1, d + 1)]}[order],
        pick(*forms),
    )
    theirs, right = (student_loop(Z, y, lr, steps[-1], bug=slip, **options)[steps][:, columns] for slip in (bug, None))
    options |= {"ddof": ddof, "order": order, "form": form, "k": k}
    return Homework(X, y, printed(theirs, form), printed(right, form), steps, lr, options)
