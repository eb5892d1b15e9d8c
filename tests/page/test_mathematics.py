"""The numbers that the Mathematics tab prints, against a loop that shares no code with the page."""

import random
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_core.optimizers import OPTIMIZERS, Optimizer
from linreg_ui.exports import code
from linreg_ui.text.formulas.blocks import Formula, Heading, Sums, Table, tex
from linreg_ui.text.formulas.loss import the_loss
from linreg_ui.text.formulas.solution import the_solution
from linreg_ui.text.formulas.step import worked_step
from linreg_ui.text.numbers import number, read_number
from tests.page.opening import experiment_of, visit_of

DATA = ["", "rows=4", "data=iris", "data=many&features=6", "data=many&duplicate=1", "degree=3", "edits=-1_2_1", "x="]
DATA += ["data=many&interactions=1", "data=tips&x=total_bill&x=sex"]
OPTIONS = {
    "loss": ["mse", "mse", "half_mse", "half_mse", "mae", "huber&delta=0.4"],
    "scaling": ["raw", "centred", "standardised"],
    "ridge": [0, 0, 0.3],
    "lasso": [0, 0, 0.5],
    "batch": [None, None, None, 1, 3, 7],
    "decay": [0, 0, 0.05],
    "momentum": [0.9, 0.6],
    "origin": [0, 0, 0, 1],
    "test": [0, 0.2],
    "seed": range(5),
}
NUMBER = r"-?\d(?:[\d.]|\{,\})*(?: \\times 10\^\{-?\d+\})?"


def mixed_query(seed, optimizers):
    luck = random.Random(seed)
    data, chosen = luck.choice(DATA), {name: luck.choice(values) for name, values in OPTIONS.items()}
    chosen["origin"] *= data != "x="
    pairs = [f"{name}={value}" for name, value in chosen.items() if value is not None]
    return "&".join([data, *pairs, f"optimizer={luck.choice(list(optimizers))}"])


def adam(g, kept, t, _):
    m, s = 0.9 * kept["m"] + 0.1 * g, 0.999 * kept["s"] + 0.001 * g * g
    return m / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8), {"m": m, "s": s}


RULES = {
    "gd": lambda g, kept, t, mu: (g, {}),
    "momentum": lambda g, kept, t, mu: (v := mu * kept["v"] + g, {"v": v}),
    "nesterov": lambda g, kept, t, mu: (g + mu * (v := mu * kept["v"] + g), {"v": v}),
    "adagrad": lambda g, kept, t, mu: (g / (np.sqrt(s := kept["s"] + g * g) + 1e-10), {"s": s}),
    "rmsprop": lambda g, kept, t, mu: (g / (np.sqrt(s := 0.99 * kept["s"] + 0.01 * g * g) + 1e-8), {"s": s}),
    "adam": adam,
}


class ByHand:
    """Columns and parameters are in the order that the tab writes them."""

    def __init__(self, experiment):
        self.settings, self.method, design = experiment.settings, experiment.trace.method, experiment.data.design
        s, X, self.y = self.settings, design.X[: design.train], design.y[: design.train]
        if s.scaling != "raw":
            X = X if s.origin else X - X.mean(axis=0)
            X = X / np.sqrt((X**2).mean(axis=0)) if s.scaling == "standardised" else X
        self.features, self.half = X, 0.5 if s.loss == "half_mse" else 1
        place = [] if s.origin else [0 if s.loss == "half_mse" else X.shape[1]]
        self.X, self.is_weight = np.insert(X, place, 1, axis=1), np.insert(np.ones(X.shape[1]), place, 0)
        self.shown = (self.is_weight == 0) | (np.cumsum(self.is_weight) <= 3)

    def slopes(self, e):
        delta = self.settings.delta
        return {"mse": 2 * e, "half_mse": e, "mae": np.sign(e), "huber": np.clip(e, -delta, delta)}[self.settings.loss]

    def step(self, k):
        s, n = self.settings, len(self.y)
        theta, kept, batches = 0 * self.is_weight, dict.fromkeys("vms", 0 * self.is_weight), self.method.batches(n)
        pull, rule = self.half * s.lasso * self.is_weight, RULES[s.optimizer]
        for t in range(1, k + 2):
            rows, before, was = next(batches) if s.batch else np.arange(n), theta, kept
            errors = self.X[rows] @ theta - self.y[rows]
            shares = self.slopes(errors)[:, None] * self.X[rows] / len(rows)
            g = shares.sum(axis=0) + 2 * self.half * s.ridge * self.is_weight * theta
            rate = s.lr / (1 + s.decay * (t - 1))
            above, below = (theta - rate * rule(g + side * pull, kept, t, s.momentum)[0] for side in (1, -1))
            theta = np.where(above > 0, above, np.where(below < 0, below, 0))
            slope = np.where(theta == 0, np.clip(-g, -pull, pull), pull * np.sign(theta))
            kept = rule(g + slope, kept, t, s.momentum)[1]
        return rows, errors, shares, g, before, theta, was, kept


def of_kind(blocks, kind):
    return [block for block in blocks if isinstance(block, kind)]


def latex_of(blocks):
    return "\n".join(formula.latex for formula in of_kind(blocks, Formula | Sums))


def words_of(blocks):
    return " ".join(of_kind(blocks, str))


def value_of(latex):
    return float(latex.replace("{,}", "").replace(r" \times 10^{", "e").removesuffix("}"))


def after(label, latex):
    """The number, or the matrix's entries, that follow the label."""
    found = re.search(re.escape(label) + rf"(?:\\begin\{{bmatrix\}}(.*?)\\end|({NUMBER}))", latex)
    return [value_of(text) for text in re.findall(NUMBER, found[1] or found[2])]


def read(cells):
    return [read_number(cell if "." in cell else cell.replace(",", "")) for cell in cells if cell]


def close(shown, expected):
    assert_allclose(shown, expected, rtol=1e-4, atol=1e-8)


@pytest.mark.parametrize("seed", range(120))
def test_a_step_prints_what_a_student_would_work_out(seed):
    k = seed % 6
    experiment = experiment_of(f"{mixed_query(seed, RULES)}&steps=8&step={k}")
    hand, blocks = ByHand(experiment), worked_step(experiment)
    rows, errors, shares, g, before, new, was, kept = hand.step(k)
    shown, tables = hand.shown, of_kind(blocks, Table)
    (table,) = (table for table in tables if table.has_total)
    optimizer_table = tables[tables.index(table) + 1 :]
    assert blocks[0] == Heading(f"From step {k} to step {k + 1}")
    assert all(len(row) == len(table.head) for table in tables for row in table.rows)

    listed = [row for row in tables[0].rows if row[tables[0].head.index("e")]]
    if table is not tables[0]:
        listed = [left + right[1:] for left, right in zip(listed, table.rows, strict=False)]
    assert len(listed) == (len(rows) if len(rows) <= 5 else 3)
    for (label, *cells), row, error, share in zip(listed, rows, errors, shares, strict=False):
        place, y, x = experiment.data.design.rows[row], hand.y[row], hand.features[row]
        assert label == (str(place + 1) if place >= 0 else "Added 1")
        rest = [hand.X[row, ~shown] @ before[~shown]] * (not shown.all())
        close(read(cells), [*x[:3], *rest, y, y + error, error, *share[shown]])
    *parts, total = (read(row[-shown.sum() :]) for row in table.rows)
    close(total, g[shown])
    assert_allclose(np.sum(parts, axis=0), total, atol=2e-4 * np.abs(parts).max())

    for numbers in optimizer_table:
        cells = {label: read(rest) for label, *rest in numbers.rows}
        for symbol in kept:
            close([cells[f"{symbol} before"], cells[f"{symbol} after"]], [was[symbol][shown], kept[symbol][shown]])
    assert len(optimizer_table) == bool(kept)

    update = of_kind(blocks, Sums)[0].latex
    close([value_of(text) for text in re.findall(rf"new .*?= ({NUMBER})(?= \\\\| \\end|$)", update)], new[shown])
    sums = re.findall(rf"= ({NUMBER}) - ({NUMBER}) \\times \(?({NUMBER})\)? = ({NUMBER})", update)
    assert len(sums) >= shown.sum()
    for old, rate, direction, result in (map(value_of, parts) for parts in sums):
        assert old - rate * direction == pytest.approx(result, abs=2e-4 * (abs(old) + abs(rate * direction)))


@pytest.mark.parametrize("seed", range(120))
def test_the_curvature_and_the_solution_are_those_of_the_rows(seed):
    experiment = experiment_of(f"{mixed_query(seed, OPTIMIZERS)}&steps=3")
    hand, s = ByHand(experiment), experiment.settings
    loss, solution, X, n = latex_of(the_loss(experiment)), latex_of(the_solution(experiment)), hand.X, len(hand.y)
    penalised = hand.is_weight.any()
    assert (r"\rho" in loss, r"\gamma" in loss) == (bool(s.ridge and penalised), bool(s.lasso and penalised))
    assert not re.search(r"\\lambda(?!_\{\\m(in|ax)\})", loss + solution + latex_of(worked_step(experiment)))
    if s.loss in ("mae", "huber") or (s.lasso and penalised):
        assert r"\lambda" not in loss
        assert r"X^\top X" not in solution
        return
    left = X.T @ X + n * s.ridge * np.diag(hand.is_weight)
    if not s.lasso:
        eigenvalues = np.linalg.eigvalsh(2 * hand.half * left / n)
        low, high = eigenvalues[eigenvalues > 1e-11 * eigenvalues[-1]][[0, -1]]
        close(after(r"\lambda_{\min} &= ", loss) + after(r"\quad \lambda_{\max} = ", loss), [low, high])
        close(after(r"2 / \lambda_{\max} = ", loss) + after(r"{\max}) = ", loss), [2 / high, 2 / (low + high)])
    kept = range(len(left)) if len(left) <= 4 else [0, 1, -1]
    close(after(r"& X^\top X = ", solution), (X.T @ X)[np.ix_(kept, kept)].ravel())
    close(after(r"& X^\top y = ", solution), (X.T @ hand.y)[kept])
    best = np.linalg.lstsq(left, X.T @ hand.y, rcond=1e-12)[0]
    close(after(r"^{-1} X^\top y = " if "^{-1}" in solution else "^* = ", solution), best[kept])
    assert ("^{-1}" in solution) == (np.linalg.matrix_rank(left, rtol=1e-12) == len(left))
    close(after(r"y_i)^2 = ", solution), np.mean((X @ best - hand.y) ** 2))


@pytest.mark.parametrize("query", ["optimizer=momentum", "optimizer=nesterov&momentum=0.5&loss=half_mse&ridge=2"])
def test_an_optimizers_own_limit_is_where_it_diverges(query):
    limit = float(re.search(r"own limit: \S+ / λmax = (\d+\.?\d*)", words_of(the_loss(experiment_of(query))))[1])
    statuses = [experiment_of(f"{query}&lr={limit * share}&steps=3000").trace.status for share in (0.98, 1.02)]
    assert statuses == ["converged", "diverged"]


@pytest.mark.parametrize(("query", "k"), [("step=3001", 3001), ("step=3099", 3099), ("step=99999", 4999), ("", 0)])
def test_any_step_of_a_long_run_can_be_shown(query, k):
    experiment = experiment_of(f"data=three-features&optimizer=momentum&lr=0.0001&{query}")
    blocks, hand = worked_step(experiment), ByHand(experiment)
    assert blocks[0] == Heading(f"From step {k:,} to step {k + 1:,}")
    close(read(of_kind(blocks, Table)[-1].rows[2][1:]), hand.step(k)[-1]["v"])


def test_a_tiny_step_gets_enough_digits_to_be_seen():
    old, new = re.search(
        r"= (\S+) - .*? = (\S+)", of_kind(worked_step(experiment_of("step=70")), Sums)[0].latex
    ).groups()
    assert old != new


@pytest.mark.parametrize(
    "query", ["lr=1e300", "lr=1e20&step=99", "lr=1e100&optimizer=adam&step=9", "lr=50&decay=0.001&step=999"]
)
def test_a_run_that_overflows_is_still_explained(query):
    blocks = worked_step(experiment_of(query))
    assert "undefined" not in latex_of(blocks)
    assert ("overflows" in words_of(blocks)) == (query == "lr=1e300")


def by_sign(g, state, t, *, size=0.25):
    return size * np.sign(g), state


def test_a_new_rule_needs_no_change_here(monkeypatch, capsys):
    monkeypatch.setitem(OPTIMIZERS, "adagrad", Optimizer("Sign", by_sign, r"d = <size> \operatorname{sign}(g)"))
    experiment = experiment_of("optimizer=adagrad&lr=0.125&steps=3&seed=909")
    assert r"d = {0.25} \operatorname{sign}(g)" in latex_of(worked_step(experiment))
    exec(code.short_code(experiment), {})
    assert capsys.readouterr().out == "[0.09375 0.09375]\n"


def test_the_normal_equation_shows_small_entries_beside_huge_ones():
    assert "& 1{,}704 " in latex_of(the_solution(experiment_of("data=gapminder&x=pop&logx=0&scaling=raw&steps=5")))


def test_no_column_name_enters_a_formula():
    experiment = visit_of(file="\\href{a}$x$,\\qq\n1,2\n2,5\n3,5\n4,9\n").shown
    blocks = [*worked_step(experiment), *the_loss(experiment), *the_solution(experiment)]
    assert "href" in words_of(blocks)
    assert not re.search("href|qq", latex_of(blocks))


@pytest.mark.parametrize("value", [0, -0.0005, 1234.56, -2.5e-9, 7e15])
def test_latex_has_the_pages_own_digits(value):
    assert value_of(tex(value)) == read([number(value, 5)])[0]
