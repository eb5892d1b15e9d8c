"""The first choice of target and features."""

import numpy as np
import pytest

from linreg_core.data.features import DAY, Column
from linreg_core.data.suggest import WORST_CONDITION, restating, suggest


def column(name, values, *kind):
    return Column(name, np.asarray(values, float), *kind)


def noise(count, rows=60, seed=0):
    return np.random.default_rng(seed).normal(size=(count, rows))


def numbered(X):
    return [column(f"m{j}", values) for j, values in enumerate(X)]


def test_suggestions_avoid_identifiers_constants_gaps_and_twins():
    a, b, c = noise(3)
    columns = [
        column("Column 1", range(60)),
        column("patient_id", np.argsort(a) + 1000),
        column("name", range(60), "category", tuple(map(str, range(60)))),
        column("site", [1] * 60),
        column("rare", np.where(a > 1, b, np.nan)),
        column("cm", a),
        column("inches", a / 2.54),
        column("group", b > 0, "category", ("no", "yes")),
        column("weight", a + c),
        column("flag", c > 0),
    ]
    assert suggest(columns) == ("weight", ("cm", "group", "flag"))
    assert suggest([column("week", range(1, 21)), column("sales", a[:20])]) == ("sales", ("week",))


def test_suggestions_tell_identifiers_from_measurements_by_name_and_values():
    a, b, c = noise(3)
    x, y = column("hours", a), column("score", b)
    for name in ("Student No", "Serial No.", "customerid", "postal_code"):
        assert suggest([x, y, column(name, range(1001, 1061))]) == ("score", ("hours",))
    assert suggest([column("Body Mass Index", c), x, y]) == ("score", ("Body Mass Index", "hours"))
    assert suggest([column("sparse", np.where(c > -0.2, c, np.nan)), x, y]) == ("score", ("hours",))
    assert suggest([column("day", np.arange(60) * DAY, "date"), y, column("holiday", c > 1)])[1] == ("day", "holiday")


@pytest.mark.parametrize(("count", "rows"), [(30, 80), (1000, 300), (12, 200_000)])
def test_features_are_chosen_by_what_they_explain(count, rows):
    *X, error = noise(count + 1, rows)
    y = column("y", 3 * X[-1] - 2 * X[7] + error)
    assert suggest([*numbered(X), y]) == ("y", ("m7", f"m{count - 1}"))


def test_a_few_columns_are_all_taken():
    *X, error = noise(4)
    assert suggest([*numbered(X), column("y", X[0] + error)])[1] == ("m0", "m1", "m2")
    assert suggest([*numbered(np.array(X)[:2, :5]), column("y", error[:5])])[1] == ("m0", "m1")


@pytest.mark.parametrize(("values", "kind"), [(np.arange(60), "number"), (np.arange(60) * DAY, "date")])
def test_evenly_spaced_column_stays_when_it_explains(values, kind):
    room, error = noise(2)
    columns = [column("Zeit", values, kind), column("room", room)]
    assert suggest([*columns, column("y", np.arange(60) + error)])[1] == ("Zeit", "room")
    assert suggest([*columns, column("y", room + error)])[1] == ("room",)


def test_descent_is_left_a_reachable_valley():
    common, error, *own = noise(32, 500)
    X = common + 0.01 * np.array(own)
    chosen = suggest([*numbered(X), column("y", 100 * (X[0] - X[1]) + X[2] + 0.1 * error)])[1]
    assert np.linalg.cond(np.atleast_2d(np.corrcoef(X[[int(name[1:]) for name in chosen]]))) < WORST_CONDITION


def test_nothing_to_fit_names_the_text():
    town = column("town", range(6), "category", tuple("ABCDEF"))
    with pytest.raises(ValueError, match=r"“town” \(such as “A”\)"):
        suggest([town, column("y", range(6))])


@pytest.mark.parametrize("others", [1, 10, 1000])
def test_parts_of_a_sum_restate_it(others):
    a, b, *X = noise(others + 2, 200)
    a, total = a + 2 * X[0], column("y", a + 2 * X[0] + b)
    features = [*numbered(X), column("a", np.where(b > 1.5, np.nan, a)), column("b", b)]
    assert restating(total, features) == ("a", "b")
    assert suggest([*features, total])[1][0] == "m0"
    assert not {"a", "b"} & set(suggest([*features, total])[1])


def test_rounded_conversion_restates_in_both_directions():
    height, error = noise(2)
    kg = column("kg", np.round(70 + 9 * height + 6 * error, 1))
    lb, stone = column("lb", np.round(kg.values * 2.20462, 1)), column("stone", kg.values / 6.35)
    assert restating(kg, [column("height", height), lb]) == ("lb",)
    assert restating(lb, [column("height", height), kg]) == ("kg",)
    assert suggest([column("height", height), lb, stone, kg], "kg")[1] == ("height",)


def test_honest_exact_tables_are_not_restatements():
    a, b, c = noise(3)
    x, names = column("x", a), column("name", range(60), "category", tuple(map(str, range(60))))
    assert restating(column("y", 2 * a + 1), [x]) == ()
    assert restating(column("y", 2 * a + 1), [x, names, column("id", range(60)), column("same", [1] * 60)]) == ()
    assert restating(column("y", a + 2 * b - c), numbered([a, b, c])) == ()
    assert restating(column("y", np.arange(60) * 3), [column("dose", np.arange(60) / 2), x]) == ()


@pytest.mark.parametrize("seed", range(60))
def test_noisy_tables_of_any_shape_are_not_restatements(seed):
    rng = np.random.default_rng(seed)
    *X, error = noise(rng.choice([3, 6, 40]), rng.choice([2, 5, 12, 100]), seed)
    y = column("y", np.round(X[0] + 0.3 * error, 2))
    features = [*numbered(np.round(X, 2)), column("gone", y.values * np.nan), column("huge", X[1] * 1e300)]
    assert restating(y, features) == ()
    assert suggest([*features, y])[1]


@pytest.mark.parametrize("seed", range(3))
def test_a_column_that_varies_in_only_a_few_of_many_rows_is_still_a_feature(seed):
    x, y = np.column_stack([noise(2, 4, seed), np.ones((2, 300_000))])
    assert suggest([column("x", x), column("y", y)]) == ("y", ("x",))


@pytest.mark.parametrize("divisor", [1, 3])
def test_a_total_or_a_mean_of_parts_that_were_rounded_afterwards_is_restated(divisor):
    parts = noise(5, 300)
    target, columns = column("y", (parts[:3].sum(axis=0) / divisor).round(2)), numbered(parts.round(2))
    assert restating(target, columns) == ("m0", "m1", "m2")
    assert restating(column("y", (target.values + 0.02 * noise(1, 300, 1)[0]).round(2)), columns) == ()
