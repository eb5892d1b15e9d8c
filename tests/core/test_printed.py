"""Output as people print it."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from linreg_core import check_descent
from linreg_core.analysis.printed import read_printed
from tests.core.students import student_loop

PATH = np.array([[0.5, -1.25], [0.75, -2.5e-5], [1.0, 3.0]])
STEPS, COSTS = [0, 10, 20], [9.5, 4.25, 1.125]


def lines(line):
    return "\n".join(line(i, a, b, cost) for i, (a, b), cost in zip(STEPS, PATH.tolist(), COSTS, strict=True))


def table(**options):
    out = io.StringIO()
    np.savetxt(out, np.column_stack([STEPS, PATH, COSTS]), **options)
    return out.getvalue()


FRAME = pd.DataFrame({"epoch": STEPS, "slope": PATH[:, 0], "intercept": PATH[:, 1], "loss": COSTS})
TORCH = "epoch {} w tensor([[{}]], requires_grad=True) b tensor({}, grad_fn=<SubBackward0>)"
LAB = "Iteration {:4}: Cost {:0.2e}  dj_dw: -6.500e+02, dj_db: -4.000e+02   w: {: 0.3e}, b:{: 0.5e}"
FORMATS = [
    (str(PATH), False, None),
    (repr(PATH.astype(np.float32)), False, None),
    (str(PATH.tolist()), False, None),
    (str(list(PATH)), False, None),
    (str(PATH[:, :, None]), False, None),
    (str([(np.array([a]), b) for a, b in PATH]), False, None),
    (str([(i, a, b) for i, (a, b) in zip(STEPS, PATH.tolist(), strict=True)]), True, None),
    (str([{"step": i, "w": a, "b": b, "loss": 1.5} for i, (a, b) in zip(STEPS, PATH, strict=True)]), True, False),
    (lines(lambda i, a, b, cost: str(np.array([[a], [b]]))), False, None),
    (lines(lambda i, a, b, cost: f"{a} {b}"), False, None),
    (lines(lambda i, a, b, cost: f"[{a}] {b}"), False, None),
    (lines(lambda i, a, b, cost: f"{i} [{a} {b}] {cost}"), True, None),
    (lines(lambda i, a, b, cost: f"{i}\t{cost}\t{a}\t{b}"), True, None),
    (lines(lambda i, a, b, cost: f"Iteration {i}: w={a}, b={b}, cost={cost}"), True, False),
    (lines(lambda i, a, b, cost: f"Iteration {i}: {a} {b}"), True, None),
    (lines(lambda i, a, b, cost: f"{i}: w={a}, b={b}"), True, False),
    (lines(lambda i, a, b, cost: f"iter {i} | theta0 = {a} | theta1 = {b} | J(theta) = {cost}"), True, True),
    (lines(lambda i, a, b, cost: f"step {i}: θ₀={a} θ₁={b}".replace("=-", "=−")), True, True),
    (lines(lambda i, a, b, cost: f"m {a}, c {b}, cost {cost} iteration {i}"), True, False),
    (lines(lambda i, a, b, cost: f"After {i} iterations b = {a}, m = {b}, error = {cost}"), True, True),
    (lines(lambda i, a, b, cost: f"Epoch {i}/30\n  intercept: {a}\n  slope: {b}\n  MSE: {cost}\n"), True, True),
    (lines(lambda i, a, b, cost: f"Epoch [{i}/30] loss {cost} theta [{a} {b}] grad [1. 2.]"), True, None),
    (lines(lambda i, a, b, cost: f"step {i} a={a} b={b}"), True, None),
    (lines(lambda i, a, b, cost: f"step {i} intercept={a} TV={b} grad w = 3"), True, True),
    (lines(lambda i, a, b, c: TORCH.format(i, a, b)), True, False),
    (
        "Running gradient descent on 97 rows for 30 steps\n"
        + lines(lambda i, a, b, cost: LAB.format(i, cost, a, b))
        + "\n(w,b) found by gradient descent: (  1.0000,  3.0000)",
        True,
        False,
    ),
    (table(), True, None),
    (table(delimiter=",", header="step,theta_0,theta_1,cost"), True, True),
    (FRAME.to_csv(), True, False),
    (FRAME.to_string(), True, False),
]  # fmt: skip


@pytest.mark.parametrize(("text", "numbered", "intercept_first"), FORMATS, ids=range(len(FORMATS)))
def test_formats(text, numbered, intercept_first):
    found = read_printed(text, 2)
    assert_allclose(found.path, PATH)
    assert (None if found.steps is None else found.steps.tolist()) == (STEPS if numbered else None)
    assert found.intercept_first is intercept_first


def test_arrays_that_wrap_over_lines():
    path = np.random.default_rng(0).normal(size=(4, 15))
    text = "\n".join(f"Iteration {i}: w = {row[:-1]}, b = {row[-1]!r}" for i, row in enumerate(path))
    assert len(text.splitlines()) > 8
    for printout in (text, repr(path)):
        assert_allclose(read_printed(printout, 15).path, path, atol=1e-8)


def test_a_start_a_warning_and_an_overflow():
    text = (
        "Initial b = 0, w = 0\nIteration 0: w=1e200, b=2\n"
        "<cell>:7: RuntimeWarning: overflow encountered\n  w = w - 0.01 * dw\nIteration 5: w=-inf, b=nan"
    )
    found = read_printed(text, 2)
    assert_array_equal(found.path, [[0, 0], [2, 1e200], [np.nan, -np.inf]])
    assert (found.steps.tolist(), found.intercept_first) == ([0, 1, 6], True)


def test_final_parameters_and_a_single_parameter():
    assert read_printed("Theta found by gradient descent: [-3.6303  1.1664]", 2).path.tolist() == [[-3.6303, 1.1664]]
    assert read_printed("[0.0, 0.5, 0.75]", 1).path.tolist() == [[0], [0.5], [0.75]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No parameters"),
        ("Iteration 0: cost 3\nIteration 1: cost 2", "No parameters"),
        ("1.5 2\n3 4\n5\n6 7", "Line 3 has 1 value"),
        ("step 0 w=1 b=2\nstep 1 w=3\nstep 2 w=1 b=2", "Line 2 has 1 value"),
        ("[1.5 -2 -3]\n[4 5 -6]", "Line 1 has 3 values"),
        ("[1 2]\n[3 4", "Line 2 opens a bracket"),
        (str(np.ones((2000, 2))), "Line 4 has '...'"),
        ("step 5 [1 2]\nstep 0 [1 2]", "Line 2 goes back"),
        ("step 0.5 [1 2]", "Line 1 has a step number"),
    ],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        read_printed(text, 2)


@given(st.lists(st.sampled_from([*"[]()\n ,=-.e12wb", "step", "nan", "cost", "1e999"]), max_size=40), st.integers(1, 3))
def test_any_text_gives_rows_or_a_message(pieces, parameters):
    try:
        outcome = read_printed(" ".join(pieces), parameters).path.shape[1]
    except ValueError as error:
        outcome = str(error).split()[0]
    assert outcome in (parameters, "Line", "No")


def test_the_two_houses_lab_from_text_to_verdict():
    X, y = np.array([[1.0], [2]]), np.array([300.0, 500])
    path = student_loop(X, y, 0.01, 10_000, half=True)
    text = "\n".join(
        f"Iteration {i}: w: {path[i + 1, 1]: 0.3e}, b:{path[i + 1, 0]: 0.5e}" for i in range(0, 10_000, 1000)
    )
    found = read_printed(text, 2)
    check = check_descent(X, y, found.path, steps=found.steps, intercept_first=found.intercept_first)
    assert (check.cause, check.loss, check.lr, check.steps[:2].tolist()) == (None, "half_mse", 0.01, [1, 1001])
