"""One input for each kind of fault, from bytes to the default fit. The expected fits are model-labelled."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from linreg_core.data.features import Column, make_term
from linreg_core.data.suggest import suggest
from linreg_core.tables import ReadOptions, read_table

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


def columns_of(frame):
    for name, cells in frame.items():
        if cells.dtype.kind in "if":
            yield Column(name, cells.to_numpy(float))
        elif cells.dtype.kind == "M":
            yield Column(name, (cells - pd.Timestamp(0)).dt.total_seconds().to_numpy(), "date")
        else:
            codes, labels = cells.factorize(sort=True)
            yield Column(name, np.where(codes < 0, np.nan, codes), "category", tuple(labels))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_default_fit(case):
    data = (FOLDER / case["file"]).read_bytes()
    table = read_table(data, case["file"])
    assert not table.questions or "or" in case
    pd.testing.assert_frame_equal(read_table(data, "again", ReadOptions(**vars(table.used))).frame, table.frame)
    columns = {column.name: column for column in columns_of(table.frame)}
    settings = case.get("settings")
    target, features = (settings["y"], settings["x"]) if settings else suggest(list(columns.values()))
    if "feature" in case:
        assert case["feature"] in features
        return
    rows = ~np.isnan([columns[name].values for name in (target, *features)]).any(axis=0)
    y, terms = columns[target].values[rows], [make_term(columns[x], columns[x].values[rows]) for x in features]
    X = np.column_stack([np.ones(len(y)), *(term.expand(term.measure(term.column.values[rows])) for term in terms)])
    parameters = np.linalg.lstsq(X, y)[0]
    assert len(y) == case["rows"]
    assert 1 - np.var(y - X @ parameters) / np.var(y) == pytest.approx(case["r_squared"], abs=1e-6)
    if "parameters" in case and not case.get("unit_is_a_choice"):
        assert parameters == pytest.approx(case["parameters"], rel=1e-7, abs=1e-9)


def test_yearly_dates_are_one_year_apart_and_a_later_date_falls_between():
    (column,) = columns_of(pd.DataFrame({"t": pd.date_range("1965-01-01", periods=20, freq="YS")}))
    term = make_term(column, column.values)
    assert term.measure(column.values).tolist() == list(range(20))
    middle_of_1968 = pd.Timestamp("1968-07-02").timestamp()
    np.testing.assert_array_equal(term.measure(np.array([middle_of_1968, np.nan])), [3.5, np.nan])
