"""What holds for any input."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_core.tables import ReadOptions, TableError, read_table

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
floats = st.floats(allow_nan=False, allow_infinity=False)
FRAGMENTS = [
    *("1", "2.5", "1,200", "1.200", "-999", "1e308", "1e999", "nan", "5 kg", "(3)", "$", "%", "٣", "2020"),
    *("03/04/2024", "2024-01-31", "0000-01-01", "1/2/0000", "x", "Total", "é", "#", "---", '"', "\\", "\0", ""),
]


@quick
@given(
    st.lists(st.tuples(floats, floats), min_size=2, max_size=12),
    st.sampled_from([(",", "."), ("\t", "."), (" ", "."), ("|", "."), (";", ","), ("\t", ",")]),
)
def test_floats_survive_exactly(rows, style):
    separator, mark = style
    lines = ["x" + separator + "y"] + [separator.join(repr(v).replace(".", mark) for v in row) for row in rows]
    options = ReadOptions(decimal="comma" if mark == "," else "point")
    table = read_table("\n".join(lines).encode(), "a", options)
    assert table.frame.to_numpy(float).tolist() == [list(row) for row in rows]


@quick
@given(st.lists(st.tuples(*[st.integers(-1500, 1500)] * 3), min_size=2, max_size=8), st.sampled_from(",;\t "))
def test_first_row_of_numbers_is_not_taken_for_names(rows, separator):
    text = "\n".join(separator.join(map(str, row)) for row in rows)
    assert read_table(text.encode(), "a").frame.to_numpy().tolist() == [list(row) for row in rows]


@quick
@given(
    st.lists(st.lists(st.sampled_from(FRAGMENTS), min_size=0, max_size=3), max_size=7),
    st.sampled_from([",", ";", "\t", " ", "|", "  "]),
    st.builds(
        ReadOptions,
        separator=st.sampled_from([None, None, None, "comma", "spaces"]),
        header_row=st.sampled_from([None, None, None, 0, 1, 2, 50]),
        encoding=st.sampled_from([None, None, None, "utf-16", "no such encoding"]),
    ),
)
def test_any_text_gives_a_well_formed_table_or_a_message(rows, separator, options):
    try:
        frame = read_table("\n".join(map(separator.join, rows)).encode(), "a", options).frame
    except TableError:
        return
    assert frame.columns.is_unique
    assert isinstance(frame.index, pd.RangeIndex)
    assert len(frame) > 1
    assert {str(dtype) for dtype in frame.dtypes} <= {"int64", "float64", "datetime64[us]", "str"}
    assert not np.isinf(frame.select_dtypes("number").to_numpy(float)).any()
