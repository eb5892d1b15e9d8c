"""check_descent, against loops written independently of it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linreg_core import check_descent, curvature, fit_closed_form, fit_gradient_descent
from tests.core.students import BUGS, homework, printed, student_loop
from tests.references import parameters, random_problem

X, Y = random_problem(2, rows=30, features=2)
RIGHT = student_loop(X, Y, 0.03, 40)


@pytest.mark.parametrize("rate_given", [True, False])
def test_a_right_loop_is_never_blamed(rate_given):
    for seed in range(70):
        work = homework(seed)
        check = check_descent(work.X, work.y, work.path, lr=work.lr if rate_given else None)
        assert (check.cause, check.first_wrong_step) == (None, None), seed
        assert_allclose(check.expected, check.path, atol=0.15 if work.options["form"] else 1e-7)


@pytest.mark.parametrize("bug", [*BUGS, "rate"])
def test_each_slip_is_named_under_every_convention(bug):
    """Some slips leave no trace: on one standardised feature the order of updates does not matter."""
    found = []
    for seed in range(100, 116):
        work = homework(seed, bug)
        if bug == "rate" or (work.path.any() and not np.allclose(work.path, work.right_path, rtol=1e-3, atol=0.03)):
            steps = work.steps if seed % 2 else None
            check = check_descent(work.X, work.y, work.path, lr=work.lr, steps=steps)
            found.append(check.cause)
            assert check.cause or np.allclose(check.expected, check.path, rtol=2e-3, atol=0.05)
    assert len(found) >= 4
    # Standardised and with no intercept, one way of broadcasting is the very same loop as stale errors.
    assert set(found) <= {bug, None, "stale" if bug == "broadcast" else bug}
    assert found.count(bug) >= 0.75 * len(found)


@pytest.mark.parametrize("bug", BUGS)
@pytest.mark.parametrize("lr", [0.03, None])
@pytest.mark.parametrize("interval", [1, 5])
def test_the_first_wrong_step_and_the_right_path(bug, lr, interval):
    y = 40 * Y
    path, right = (student_loop(X, y, 0.03, 40, bug=slip)[::interval] for slip in (bug, None))
    check = check_descent(X, y, path, lr=lr)
    if bug == "sum" and lr is None:  # that is a right loop at n times the rate
        assert check.cause == "rate"
        assert "summed" in check.message
        return
    first = int(np.argmax(~np.isclose(path, right).all(axis=1)))
    assert check.cause == bug
    if lr or interval == 1 or bug != "stale":  # equal strides do not show how many steps each one holds
        assert check.first_wrong_step == first * interval
        assert_allclose(check.expected, right, atol=1e-6)
        assert all(f"{row[first, 1]:.6g}"[:5] in check.message for row in (path, right))
    assert_array_equal(check.path, path)


def test_it_says_what_it_found():
    Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    theirs = student_loop(Z, Y, 0.01, 300, half=True)[50::50]
    check = check_descent(X, Y, printed(theirs[:, [1, 2, 0]], "%.6f"))
    assert (check.cause, check.lr, check.loss, check.scaling) == (None, 0.01, "half_mse", "standardised")
    assert check.steps.tolist() == [50, 100, 150, 200, 250, 300]
    assert all(words in check.message for words in ("ddof=1", "intercept last", "every 50 steps", "0.005 on the MSE"))
    assert_allclose(check.path[:, :1] + check.path[:, 1:] @ X.T, theirs[:, :1] + theirs[:, 1:] @ Z.T, atol=1e-5)


@pytest.mark.parametrize("lr", [0.003, None])
@pytest.mark.parametrize(
    "steps", [[0, 1, 101, 201, 301], [1, 101, 201, 301, 350], [1, 100, 200, 300], [0, 173, 346, 519]]
)
def test_uneven_and_unusual_printing(lr, steps):
    check = check_descent(X, Y, printed(student_loop(X, Y, 0.003, 520)[steps], "%.8f"), lr=lr)
    assert (check.cause, check.steps.tolist()) == (None, steps)


def test_other_ways_to_hold_a_right_path():
    single = student_loop(X.astype(np.float32), Y.astype(np.float32), 0.03, 40, dtype=np.float32)
    pairs = [(row[1:], row[0]) for row in RIGHT]
    for path in (single, printed(single, "%.8g"), pairs, RIGHT[:, :, None], RIGHT.tolist(), printed(RIGHT, "%.0f")):
        assert check_descent(X, Y, path, lr=0.03).cause is None
    with_ones = np.column_stack([np.ones(30), X])
    assert check_descent(with_ones, Y, RIGHT).cause is None
    assert check_descent(with_ones, Y, student_loop(X, Y, 0.03, 9, bug="frozen_intercept")).cause == "frozen_intercept"


@pytest.mark.parametrize("lr", [0.01, None])
@pytest.mark.parametrize("rows", [slice(None), slice(0, None, 400), slice(400, None, 400)])
def test_a_rate_past_the_limit_is_named_even_after_an_overflow(lr, rows):
    x = np.array([[0.0], [50], [100]])
    path = student_loop(x, 5 * x[:, 0] + 3, 0.01, 1000)[rows]
    check = check_descent(x, 5 * x[:, 0] + 3, path, lr=lr)
    assert np.isnan(path[-1]).all()
    assert check.cause == "rate"
    assert f"{curvature(x, loss=check.loss).stability_limit:.6g}" in check.message


@pytest.mark.parametrize("lr", [0.03, None])
def test_identical_rows(lr):
    aliased = check_descent(X, Y, [RIGHT[-1]] * 40, lr=lr)
    assert (aliased.cause, aliased.first_wrong_step) == ("aliased", 1)
    assert_allclose(aliased.expected, RIGHT[1:], atol=1e-6)
    arrived = printed(student_loop(X, Y, 0.03, 4000)[2000::1000], "%.3f")
    assert check_descent(X, Y, arrived, lr=lr).cause is None
    assert check_descent(X, Y, np.zeros((30, 3), int), lr=lr).cause == "integer"


@pytest.mark.parametrize("lr", [0.03, None])
def test_no_cause_is_named_that_does_not_reproduce_the_path(lr):
    others = [{"optimizer": "momentum"}, {"optimizer": "adam"}, {"batch_size": 5}, {"ridge": 0.5}, {"decay": 0.1}]
    for options in [*others, {"loss": "mae"}]:
        assert (
            check_descent(X, Y, fit_gradient_descent(X, Y, lr=0.03, steps=20, **options).path, lr=lr).cause == "unknown"
        )
    for path in (RIGHT.copy(), student_loop(X, Y, 0.03, 40, bug="sign")):
        path[17, 1] += 0.01
        assert check_descent(X, Y, path, lr=lr).cause == "unknown"
    late = printed(np.vstack([RIGHT[:17], 1.01 * RIGHT[17:]]), "%.4f")
    assert check_descent(X, Y, late, lr=lr).first_wrong_step == 17


def test_a_right_loop_at_another_rate_than_the_one_given():
    check = check_descent(X, Y, RIGHT, lr=0.1)
    assert (check.cause, check.first_wrong_step) == ("unknown", 1)
    assert "0.3 times" in check.message


def test_final_parameters_alone():
    best = parameters(fit_closed_form(X, Y))
    for row in (best, best.round(3), best.round(2)[[1, 2, 0]]):
        check = check_descent(X, Y, row)
        assert check.cause is None
        assert_allclose(check.expected, [best])
    early = check_descent(X, Y, [RIGHT[-1, [1, 2, 0]]])
    excess = np.mean((RIGHT[-1, 0] + X @ RIGHT[-1, 1:] - Y) ** 2) - np.mean((best[0] + X @ best[1:] - Y) ** 2)
    assert (early.cause, early.first_wrong_step) == ("unknown", None)
    assert f"{excess:.3g} above" in early.message
    assert_allclose(early.path, RIGHT[-1:])


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"path": []}, "path is empty"),
        ({"path": np.ones((4, 5))}, "needs 3 values"),
        ({"path": [[1, 2, 3], [1, 2]]}, "different lengths"),
        ({"path": [["a", "b", "c"]]}, "not a number"),
        ({"lr": -1}, "lr"),
        ({"steps": [1, 2]}, "steps has 2"),
        ({"steps": np.zeros(41)}, "each above"),
        ({"intercept_first": "yes"}, "intercept_first"),
    ],
)
def test_bad_input_is_named(bad, message):
    with pytest.raises(ValueError, match=message):
        check_descent(X, Y, **{"path": RIGHT, **bad})


def test_an_overflow_alone_names_no_slip():
    assert check_descent(X, Y, [[0, 0, 0], [np.nan] * 3], lr=0.03).cause == "unknown"
