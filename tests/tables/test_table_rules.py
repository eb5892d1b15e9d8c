"""Odd cells, rows that leave, questions and doubts."""

import io
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from linreg_core.tables import EXACT, LeftOut, ReadOptions, TableError, read_table


def read(text, **options):
    return read_table(text.encode(), "a", ReadOptions(**options))


def column(cells, name="y", **options):
    return read(f"x,{name}\n" + "".join(f'{i},"{cell}"\n' for i, cell in enumerate(cells)), **options)


def write(rows, separator=","):
    return "".join(separator.join(f"{c:.10g}" if not isinstance(c, str) else c for c in row) + "\n" for row in rows)


def shops(rng, rows, columns):
    return (rng.uniform(1, 9, (rows, columns)) * 10.0 ** rng.integers(2, 4, columns)).round(rng.integers(0, 3))


@pytest.mark.parametrize("odd", ["1.65 m", "5 ft", "40%", "1,2,3", "2Fam", "12:30", "tall", "2024-01-31"])
@pytest.mark.parametrize("place", [0, 2, 5])
def test_odd_cell_is_missing_and_named(odd, place):
    cells = ["170", "182", "175", "160", "168"]
    table = column([*cells[:place], odd, *cells[place:]])
    assert table.frame["y"].dropna().tolist() == list(map(int, cells))
    assert odd in table.doubts["y"]


@pytest.mark.parametrize("odd", ["0,000", "12,5", "1.234,5"])
def test_odd_comma_is_asked_about(odd):
    table = column(["45,000", "28,000", odd, "60,000"])
    assert table.frame["y"][[0, 1, 3]].tolist() == [45_000, 28_000, 60_000]
    assert [question.option for question in table.questions] == ["decimal"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["3.7 b", "5.6 ep", "4.0", ": c", "2.5*", "1.5 (p)"], [3.7, 5.6, 4, 2.5, 1.5]),
        (["2.1 ± 0.1", "3.9+/-0.2", "6.20(5)", "-1±1"], [2.1, 3.9, 6.2, -1]),
        (["2,1 ± 0,1 kg", "(3,9 ± 0,2) kg"], [2.1, 3.9]),
        (["1.5×10^-4", "2 x 10^3", "3·10⁻²", "10^2"], [1.5e-4, 2e3, 0.03, 100]),
        (["März", "Januar", "Dez."], [3, 1, 12]),
        (["Nov", "Dec", "Jan", "Feb"], [11, 12, 13, 14]),
        (["$5", "6", "7", "8"], [5, 6, 7, 8]),
        (["12 h", "6 h", "8 h", "2 d"], [12, 6, 8]),
        (["5", "〃", "6", "''"], [5, 5, 6, 6]),
    ],
)
def test_other_spellings_of_numbers(cells, expected):
    assert column(cells).frame["y"].dropna().tolist() == expected


def test_unit_that_the_name_gives_is_no_odd_cell():
    assert column(["170", "182 cm", "175"], "height (cm)").frame.iloc[:, 1].tolist() == [170, 182, 175]


@pytest.mark.parametrize("cells", [["2WD", "4WD", "4WD"], ["1st", "2nd", "3rd"], ["10-20", "20-30"], ["5", "a", "b"]])
def test_text_that_looks_numeric_is_named(cells):
    table = column(cells)
    assert table.frame["y"].tolist() == cells
    assert "“y”" in table.doubts["y"]
    assert any(f"“{cell}”" in table.doubts["y"] for cell in cells)


def test_refusal_without_numbers_names_a_cell():
    with pytest.raises(TableError, match=r"“size”.*“10-20”"):
        read("town,size\nA,10-20\nB,20-30\n")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1999/00", "2000/01"], ["1999", "2000"]),
        (["FY2010-11", "FY2011-12"], ["2010", "2011"]),
        (["2003–2004", "2004–2005"], ["2003", "2004"]),
        (["2003/03", "2003/04", "2003/05"], ["2003-03", "2003-04", "2003-05"]),
        (["20141001T000000", "20150225T133000"], ["2014-10-01", "2015-02-25 13:30"]),
    ],
)
def test_seasons_and_compact_times(cells, expected):
    assert column(cells).frame["y"].tolist() == list(map(pd.Timestamp, expected))


@pytest.mark.parametrize(
    ("text", "option", "shapes"),
    [
        ("d,y\n31.01.66,1\n31.01.70,2\n", "century", [(2, 2)] * 3),
        ("Zeit;1;2;3;4\nWeg;2,5;4,1;6,2;8,3\nv;1;2;2;3\n", "layout", [(4, 3), (3, 5)]),
        ("Month,Jan,Feb,Mar\nAds,5,7,6\nSales,50,72,61\n", "layout", [(3, 3), (2, 4)]),
        ("Pupil\tAl\tBo\tCy\tDi\tEd\nHours\t1\t4\t2\t6\t3\nScore\t50\t71\t58\t90\t66\n", "layout", [(5, 3), (2, 6)]),
        ("1 2 3 4 5\n2 4 7 8 11\n", "layout", [(5, 2), (2, 5)]),
        ("# Taken by Ann\n1 2 3\n4 5 7\n", "header_row", [(2, 3)] * 2),
        ('n,c\n1,1\n2,"1,2"\n3,2\n4,"1,2"\n5,"1,2"\n', "decimal", [(5, 2)] * 2),
    ],
)
def test_each_answer_ends_the_question(text, option, shapes):
    table = read(text)
    (question,) = table.questions
    answers = [read(text, **{option: value}) for value, _ in question.choices]
    assert (question.option, [answer.frame.shape for answer in answers]) == (option, shapes)
    assert [answer.questions for answer in answers] == [()] * len(answers)
    pd.testing.assert_frame_equal(answers[0].frame, table.frame)
    assert not answers[1].frame.equals(table.frame)


def test_unquoted_decimal_commas():
    text = "name,x,y\nAl,1,5,-2,25\nBo,3,4\nCy,0,5,7,0\n"
    assert read(text).frame.to_dict("list") == {"name": ["Al", "Bo", "Cy"], "x": [1.5, 3, 0.5], "y": [-2.25, 4, 7]}
    assert (len(read(text).questions), read(text, decimal="comma").questions) == (1, ())
    with pytest.raises(TableError, match=r"line 2.*decimal comma"):
        read(text + "Di,1,2,5\n")


def test_rows_put_back_go_last():
    text = "shop,x,y\nA,509,2416\n# B,860,3555\n\nC,215,1572\nD,859,3666\nРазом,1583,7654\n\nk,p,q\nz,1,2\n"
    table = read(text)
    assert table.lines.tolist() == [2, 5, 6]
    assert [row.line for row in table.left_out] == [3, 7, 10]
    assert table.left_out[1] == LeftOut(7, "is the sum of the rows above", ("Разом", "1583", "7654"))
    again = read_table(text.encode(), "a", replace(table.used, keep=(7, 3, 2, 4, 99, 7)))
    assert (again.lines.tolist(), again.frame["x"].tolist()) == ([2, 5, 6, 7, 3], [509, 215, 859, 1583, 860])
    assert [row.line for row in again.left_out] == [10]


@pytest.mark.parametrize("seed", range(80))
def test_summaries_are_found_under_any_label(seed):
    rng = np.random.default_rng(seed)
    values = shops(rng, rng.choice([4, 9, 40, 6000]), rng.integers(2, 5))
    rows = [[f"S{i}", *row] for i, row in enumerate(values)]
    total, mean = ["Yhteensä", *values.sum(axis=0)], ["平均", *values.mean(axis=0).round(3)]
    extras = [[total], [mean], [total, mean], [["", *total[1:]]], [["Ylin", *values.max(axis=0)], mean]][seed % 5]
    rows = [total, *rows] if seed % 10 == 0 else [*rows, *extras]
    table = read(write([["shop", *"abcd"[: values.shape[1]]], *rows], rng.choice([",", ";", "\t"])), decimal="point")
    np.testing.assert_allclose(table.frame.iloc[:, 1:].to_numpy(float), values)
    assert len(table.left_out) == len(extras)


@pytest.mark.parametrize(("summarise", "place"), [(np.sum, 0), (np.sum, 30_000), (np.mean, 30_000)])
def test_summary_of_a_long_table(summarise, place):
    values = shops(np.random.default_rng(1), 30_000, 2)
    rows = [["S", *row] for row in values]
    rows.insert(place, ["Svět", *summarise(values, axis=0).round(2)])
    assert [row.line for row in read(write([["g", "x", "y"], *rows])).left_out] == [place + 2]


@pytest.mark.parametrize("seed", range(40))
def test_subtotals_are_found_below_or_above_their_groups(seed):
    rng = np.random.default_rng(seed)
    groups = [shops(rng, rng.integers(3, 15), 2) for _ in range(rng.integers(2, 6))]
    rows = []
    for name, group in zip("VWXYZ", groups, strict=False):
        members, subtotal = [[name, *row] for row in group], [["Ara toplam", *group.sum(axis=0)]]
        rows += members + subtotal if seed % 2 else subtotal + members
    rows += [["Genel", *np.vstack(groups).sum(axis=0)]] * (seed % 4 < 2)
    frame = read(write([["g", "x", "y"], *rows])).frame
    np.testing.assert_allclose(frame[["x", "y"]].to_numpy(float), np.vstack(groups))


def test_groups_of_one_row_and_stale_subtotals_leave_by_their_labels():
    table = read("r,x,y\nE,5,20\nE Total,5,20\nN,3,11\nN,4,17\nN Total,7,28\nS,9,33\nS,2,8\nSubtotal,12,40\nW,1,3\n")
    assert table.frame["r"].tolist() == list("ENNSSW")
    assert table.left_out[-1].reason == "is labelled “Subtotal”"
    assert len(read("r,x,y\nSubtotal,5,20\nSubtotal,3,11\nSubtotal,4,17\n").frame) == 3


@pytest.mark.parametrize("seed", range(300))
def test_ordinary_tables_raise_no_alarm(seed):
    rng = np.random.default_rng(seed)
    size = rng.choice([4, 5, 8, 20, 150])
    x = [np.arange(size) * 5, rng.integers(0, 6, size), rng.lognormal(3, 2, size).round(1), 2 ** (np.arange(size) % 9)]
    x = x[seed % 4]
    values = np.column_stack([x, 2 * x + rng.normal(0, rng.choice([0, 1, 9]), size).round(rng.integers(2))])
    # In a tiny table, a row rated "Average" can truly be the average of the others.
    ratings = ["Low", "Average" if size > 8 else "Fair", "High"]
    labels = [[[]] * size, [[f"P{i}"] for i in range(size)], rng.choice(ratings, (size, 1))]
    rows = [[*label, *row] for label, row in zip(labels[seed % 3], values, strict=True)]
    table = read(write([["g", "x", "y"][-len(rows[0]) :], *rows]))
    assert (table.left_out, table.questions, table.doubts) == ((), (), {})
    assert table.lines.tolist() == list(range(2, size + 2))


def test_merged_cells_cover_their_rows_anywhere_on_the_sheet():
    book = openpyxl.Workbook()
    for row in [[], [None, "site", "x", "y"], [None, "A", 1, 2.125], [None, None, 2, None], [None, "B", 4, 7.5]]:
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.save(buffer := io.BytesIO())
    table = read_table(buffer.getvalue(), "a")
    assert table.frame.fillna(0).to_dict("list") == {"site": list("AAB"), "x": [1, 2, 4], "y": [2.125, 0, 7.5]}
    assert table.lines.tolist() == [3, 4, 5]


def test_huge_second_table_is_listed_in_part():
    table = read("x,y\n" + "1,2\n3,5\n" * 200 + "\nu,v\n" + "7,8\n" * 120_000)
    assert (len(table.frame), len(table.left_out)) == (400, 100_000)
    assert any("120,000 rows" in note for note in table.notes)


def test_a_file_marked_exact_is_read_without_guessing_until_it_is_edited():
    text = EXACT.decode() + '"2020","y"\n509,2416\n860,3555\n215,-999\n1584,4972\n'
    table = read(text)
    assert table.frame.to_dict("list") == {"2020": [509, 860, 215, 1584], "y": [2416, 3555, -999, 4972]}
    assert (table.left_out, table.suspects) == ((), ())
    assert read(text.replace("3555", "n/a")).frame["y"].isna().sum() == 1
