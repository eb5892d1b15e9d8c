"""Numbers, dates and gaps as people write them."""

from math import nan

import numpy as np
import pandas as pd
import pytest

from linreg_core.tables import ReadOptions, Suspect, read_table


def read(cells, separator="\t", beside=None, **options):
    rows = zip(beside or range(len(cells)), cells, strict=True)
    text = f"x{separator}y\n" + "".join(f'{x}{separator}"{y}"\n' for x, y in rows)
    return read_table(text.encode(), "a.txt", ReadOptions(**options))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "1,200", "3"], [1234.5, 1200, 3]),
        (["1.234,5", "1.200", "3"], [1234.5, 1200, 3]),
        (["1\u00a0234,5", "1 200", "0,5"], [1234.5, 1200, 0.5]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1,5", "2.5"], [1.5, 2.5]),
        (["$1,200.50", "-$3", "$-4", "($5)", "$(6)", "0"], [1200.5, -3, -4, -5, -6, 0]),
        (["12,50 €", "-3,00 €"], [12.5, -3]),
        ([" $-   ", " $1,200.50 ", " $(3.00)", " $   4.00 ", "$ -"], [0, 1200.5, -3, 4, 0]),
        (["-   €", "12,50 €", "- €"], [0, 12.5, 0]),
        (["$5", "-", "$6"], [5, nan, 6]),
        (["12%", "0.5 %"], [12, 0.5]),
        (["5 kg", "6.5kg", "7"], [5, 6.5, 7]),
        (["5 m", "6 m", "7"], [5, 6, 7]),
        (["85 m²", "90 m²"], [85, 90]),
        (["(1.5)", "2.5-", "−3.5", "+4.5", "１２"], [-1.5, -2.5, -3.5, 4.5, 12]),
        (["-.31", "3504.", "1E3", "1.5D-2"], [-0.31, 3504, 1000, 0.015]),
        (["1,5e3", "2,5"], [1500, 2.5]),
        (["1", "2", "", "NA", "?", "-", "***", "#DIV/0!", "null", "inf", "1e999"], [1, 2] + [nan] * 9),
        (["1", "inf", "-Infinity", "2"], [1, nan, nan, 2]),
        (["1", "2", "3", "4.5k"], [1, 2, 3, nan]),
        (["0.1", "0.2", "0.3", "40%"], [0.1, 0.2, 0.3, nan]),
        (["1", "2", "3", "1.2.3"], [1, 2, 3, nan]),
        (["1", "2", "3", "0x1F"], [1, 2, 3, nan]),
    ],
)
def test_numbers(cells, expected):
    table = read(cells)
    np.testing.assert_array_equal(table.frame["y"].to_numpy(float), expected)
    assert table.questions == ()


@pytest.mark.parametrize("cells", [["5 kg", "300 g"], ["$5", "€6"], ["1.2M", "300K"], ["1A", "2B"]])
def test_mixed_units_stay_text(cells):
    table = read(cells)
    assert table.frame["y"].tolist() == cells
    assert any("mixes units" in note for note in table.notes)


def test_unreadable_cell_is_announced():
    assert any("line 4" in note and "about 3" in note for note in read(["1", "2", "about 3", "4"]).notes)


def test_dtypes():
    frame = read_table(b"a,b,c,d\n1,1.5,2024-01-31,x\n2,2,2024-02-01,None", "a.csv").frame
    assert [str(dtype) for dtype in frame.dtypes] == ["int64", "float64", "datetime64[us]", "str"]
    assert frame["d"].tolist() == ["x", "None"]


def test_ambiguous_number_is_asked_about():
    cells = ["1.200", "3.450"]
    table = read(cells)
    (question,) = table.questions
    assert (question.column, question.option) == ("y", "decimal")
    assert [value for value, _ in question.choices] == ["point", "comma"]
    assert table.frame["y"].tolist() == [1.2, 3.45]
    answered = read(cells, decimal="comma")
    assert (answered.frame["y"].tolist(), answered.questions) == ([1200, 3450], ())


@pytest.mark.parametrize(
    ("separator", "beside", "expected"),
    [(",", None, [1.2, 3.45]), (";", ["0,5", "1"], [1200, 3450]), (";", ["0.5", "1"], [1.2, 3.45])],
)
def test_rest_of_the_file_settles_a_number(separator, beside, expected):
    table = read(["1.200", "3.450"], separator, beside)
    assert (table.frame["y"].tolist(), table.questions) == (expected, ())


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[
            (cell, "2024-01-31")
            for cell in (
                *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/24", "31.1.2024", "31.01.24", "31-Jan-24"),
                *("31 January 2024", "Jan 31, 2024", "Wednesday, January 31st, 2024", "31JAN2024"),
            )
        ],
        ("2024-03", "2024-03-01"),
        ("March 2024", "2024-03-01"),
        ("2024 Q3", "2024-07-01"),
        ("03.04.2024", "2024-04-03"),
        ("1/31/2024 12:05 AM", "2024-01-31 00:05"),
        ("1/31/2024 1:05:30.25 pm", "2024-01-31 13:05:30.25"),
        ("2024-01-31T23:00:00-02:30", "2024-02-01 01:30"),
        ("2024-01-31T23:00:00Z", "2024-01-31 23:00"),
    ],
)
def test_dates(cell, expected):
    table = read([cell, "n/a", cell])
    assert table.frame["y"].tolist() == [pd.Timestamp(expected), pd.NaT, pd.Timestamp(expected)]
    assert table.questions == ()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Jan-23", "Feb-23", "Mar-23"], ["2023-01", "2023-02", "2023-03"]),
        (["Sep 23", "Dec 23", "Mar 24"], ["2023-09", "2023-12", "2024-03"]),
        (["Jan-98", "Jan-99", "Jan-00"], ["1998-01", "1999-01", "2000-01"]),
    ],
)
def test_month_with_a_two_digit_year(cells, expected):
    assert read(cells).frame["y"].tolist() == list(map(pd.Timestamp, expected))


@pytest.mark.parametrize("cells", [["Jan-23", "Jan-24", "Jan-25"], ["Dec-31", "Jan-01"], ["Jan 5", "Feb 5"]])
def test_days_without_a_year_stay_text(cells):
    table = read(cells)
    assert table.frame["y"].tolist() == cells
    assert any("day without a year" in note for note in table.notes)


@pytest.mark.parametrize(
    ("cells", "seconds", "remark"),
    [
        (["09:00:00", "09:00:01.5"], [32400, 32401.5], "times of day"),
        (["9:05", "24:00"], [32700, 86400], "read as hours:minutes"),
        (["12:30 AM", "12:30 p.m.", "2:30\u202fPM"], [1800, 45000, 52200], "times of day"),
        (["58:30", "1:02:10"], [3510, 3730], "read as minutes:seconds"),
        (["1:02.5", "1:03"], [62.5, 63], "read as minutes:seconds"),
        (["-0:00:30", "36:00:00", "2 days 00:00:01"], [-30, 129600, 172801], "durations"),
        (["23:00", "0:00", "1:00"], [82800, 86400, 90000], "midnight"),
        (["23:00", "0:30", "22:30", "1:00"], [82800, 88200, 81000, 90000], "midnight"),
    ],
)
def test_times_count_from_the_start_of_1970(cells, seconds, remark):
    table = read(cells)
    assert (table.frame["y"] - pd.Timestamp(0)).dt.total_seconds().tolist() == seconds
    assert any(remark in note for note in table.notes)


@pytest.mark.parametrize(
    ("hours", "usual", "other"),
    [([22, 23, 0, 1], [22, 23, 24, 25], [22, 23, 0, 1]), ([6, 20, 6, 20], [6, 20, 6, 20], [6, 20, 30, 44])],
)
def test_times_that_pass_midnight_raise_a_question_whose_answer_ends_it(hours, usual, other):
    data = ("at,y\n" + "".join(f"{hour}:00,{row}\n" for row, hour in enumerate(hours))).encode()
    (question,) = (asked := read_table(data, "a.csv")).questions
    answered = read_table(data, "a.csv", ReadOptions(midnight=question.choices[1][0]))
    found = [((table.frame["at"] - pd.Timestamp(0)) / pd.Timedelta(hours=1)).tolist() for table in (asked, answered)]
    assert (found, answered.questions) == ([usual, other], ())


@pytest.mark.parametrize("cells", [["8:00", "17:00", "8:00"], ["14:00", "2:00", "23:00", "9:00"], ["1:00", "3:00"]])
def test_ordinary_times_of_day_raise_no_question(cells):
    assert read(cells).questions == ()


def test_name_can_say_that_a_time_is_in_minutes():
    assert read_table(b"pace,y\n5:30,1\n6:00,2", "a.csv").frame["pace"][0] == pd.Timestamp("1970-01-01 00:05:30")


def test_ratios_are_not_times():
    cells = ["1:10", "1:20", "1:40", "1:80"]
    assert read(cells).frame["y"].tolist() == cells


def test_impossible_date_is_missing():
    assert read(["2023-02-27", "2023-02-28", "2023-02-29"]).frame["y"].isna().tolist() == [False, False, True]


def test_eight_digits_are_a_date_only_by_name():
    frame = read_table(b"date,sales\n20240131,20240131\n20240201,20240201", "a.csv").frame
    assert frame.iloc[0].tolist() == [pd.Timestamp("2024-01-31"), 20240131]


def test_ambiguous_date_is_asked_about():
    cells = ["03/04/2024", "05/06/2024"]
    (question,) = read(cells).questions
    assert [label.split(" (")[0] for _, label in question.choices] == ["4 March 2024", "3 April 2024"]
    for order, month in (("day_first", 4), ("month_first", 3)):
        table = read(cells, date_order=order)
        assert (table.frame["y"][0].month, table.questions) == (month, ())
    assert read([*cells, "13/06/2024"]).frame["y"][0].month == 4


def test_marker_stays_a_number_until_listed():
    cells = ["3", "-999", "5", "4", "-999"]
    assert read(cells).suspects == (Suspect(-999, ("y",), 2),)
    assert read(cells).frame["y"].min() == -999
    table = read(cells, missing=(-999,))
    assert (table.frame["y"].isna().sum(), table.suspects) == (2, ())


@pytest.mark.parametrize("cells", [[-200, -100, 0, 100], [95, 97, 99], [-1, 0, 1, -1], [199, 499, 999]])
def test_ordinary_extremes_are_not_suspects(cells):
    assert read(cells).suspects == ()
