"""Public files, kept outside the repository, against fits computed independently of the reader."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from linreg_core.tables import ReadOptions, read_table

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
if not DATA.is_dir():
    pytest.skip("../shared/data is absent", allow_module_level=True)
CASES = json.loads((DATA / "tables" / "expected.json").read_text(encoding="utf-8"))


def read(name, **options):
    return read_table((DATA / "tables" / name).read_bytes(), name, ReadOptions(**options))


def as_floats(column):
    if column.dtype.kind == "M":
        column = (column - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)
    return column.to_numpy(float)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_file_gives_its_expected_fit(case):
    table = read(case["file"])
    wanted = [case["target"], *case["features"]]
    columns = [table.frame.iloc[:, column["position"]] for column in wanted]
    assert [c.name for c in columns] == [w["name"] or f"Column {w['position'] + 1}" for w in wanted]
    assert len(table.frame) == case["rows"]
    assert table.questions == ()

    values = np.column_stack([as_floats(column) for column in columns])
    values = values[~np.isnan(values).any(axis=1)]
    assert len(values) == case["rows_used"]
    centred = values - values.mean(axis=0)
    slopes = np.linalg.lstsq(centred[:, 1:], centred[:, 0])[0]
    assert slopes == pytest.approx(case["coefficients"], rel=1e-9)
    assert np.mean(values[:, 0] - values[:, 1:] @ slopes) == pytest.approx(case["intercept"], rel=1e-9)
    pd.testing.assert_frame_equal(read(case["file"], **vars(table.used)).frame, table.frame)


def test_air_quality_marker_is_pointed_out_and_can_be_removed():
    (suspect,) = read("AirQualityUCI.csv").suspects
    assert suspect.value == -200
    assert read("AirQualityUCI.csv", missing=(-200,)).frame.isna().sum().sum() == suspect.count


@pytest.mark.parametrize("path", sorted((DATA / "nist").glob("*.dat")), ids=lambda path: path.stem)
def test_nist_data_is_found_below_sixty_lines_of_prose(path):
    frame = read_table(path.read_bytes(), path.name).frame
    assert frame.columns[0] == "y"
    np.testing.assert_array_equal(frame.to_numpy(float), np.loadtxt(path, skiprows=60))
