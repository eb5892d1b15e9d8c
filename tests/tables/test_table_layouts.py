"""The same small table, laid out as people save it."""

import pytest

from linreg_core.tables import ReadOptions, TableError, read_table

CITIES = {"city": ["Köln", "New York", "Oslo"], "area": [1.5, 20.25, -3.0], "price": [250, 1200, 98]}
HEADER = "city,area,price\n"
ROWS = "Köln,1.5,250\nNew York,20.25,1200\nOslo,-3,98\n"
CSV = HEADER + ROWS


def read(text, **options):
    return read_table(text.encode(), "pasted table", ReadOptions(**options))


def cells(text, **options):
    frame = read(text, **options).frame
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


SAME_TABLE = {
    "plain": CSV,
    "tabs": CSV.replace(",", "\t"),
    "semicolons and decimal commas": CSV.replace(",", ";").replace(".", ","),
    "pipes": CSV.replace(",", "|"),
    "CRLF": CSV.replace("\n", "\r\n"),
    "CR": CSV.replace("\n", "\r"),
    "doubled line ends": CSV.replace("\n", "\r\r\n"),
    "no final line end": CSV.rstrip(),
    "space before quotes": ('"city", "area", "price"\n"Köln", 1.5, 250\n"New York", 20.25, 1200\n"Oslo", -3, 98'),
    "trailing separators": CSV.replace("\n", ",\n"),
    "trailing separators below the header only": HEADER + ROWS.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CSV.splitlines()),
    "separator hint": "sep=;\n" + CSV.replace(",", ";"),
    "title": "House prices, 2024\n\n" + CSV,
    "padded title": "House prices,,\n,,\n" + CSV,
    "export details": "Exported,2024-05-01\nRows,3\nUser:,admin\n\n" + CSV,
    "group names": "Place,Figures,\n" + CSV,
    "comments": '# one, "two\n#\n# 3,4,5\n' + CSV,
    "header in a comment": "# " + CSV,
    "comment between rows": CSV.replace("Oslo", "# checked, twice, by hand, 2024\nOslo"),
    "units": HEADER + ",m²,USD\n" + ROWS,
    "bracketed units": HEADER + "[-],[acres],[thousands]\n" + ROWS,
    "blank rows": CSV.replace("Oslo", "\n  \n,,\nOslo") + ",,\n\n",
    "repeated header": CSV.replace("Oslo", HEADER + "Oslo"),
    "total": CSV + "Total,18.75,1548\n",
    "footer": CSV + "\nSource: land registry, tables 1, 2, 3, 2024\n",
    "second table": CSV + "\nname,low,high\narea,-3,20\n",
    "markdown": "| **city** | area | price |\n|:--|--:|:-:|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in ROWS.splitlines()),
    "code fence": f"```csv\n{CSV}```\n",
    "aligned": ("city       area  price\nKöln        1.5    250\nNew York  20.25   1200\nOslo         -3     98\n"),
    "aligned tightly": ("city      area price\nKöln       1.5   250\nNew York 20.25  1200\nOslo        -3    98\n"),
    "spaces and quotes": 'city area price\nKöln 1.5 250\n"New York" 20.25 1200\nOslo -3 98\n',
    "whole lines in quotes": "".join(f'"{line}"\n' for line in CSV.splitlines()),
    "padded with tabs": "city\t\tarea\tprice\nKöln\t\t1.5\t250\nNew York\t20.25\t1200\nOslo\t\t-3\t98\n",
    "dashes for units": HEADER + "-,-,-\n" + ROWS,
    "unfamiliar units": HEADER + "label,acres,guineas\n" + ROWS,
    "statistics": CSV + "Mean,6.25,516\nMin,-3,98\nMax,20.25,1200\n",
    "decomposed accents": CSV.replace("ö", "o\u0308"),
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_layout_does_not_change_the_table(text):
    assert cells(text) == CITIES
    assert read(text).questions == ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "windows-1252"])
def test_encodings(encoding):
    assert read_table(CSV.encode(encoding), "a.csv").frame.to_dict("list") == CITIES


def test_chosen_encoding():
    table = read_table("вес,y\n1,2\n3,4".encode("cp1251"), "a.csv", ReadOptions(encoding="cp1251"))
    assert list(table.frame) == ["вес", "y"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,4", {"Column 1": [1, 3], "Column 2": [2, 4]}),
        ("0,1\n1,3\n2,5", {"Column 1": [0, 1, 2], "Column 2": [1, 3, 5]}),
        ("0,1\n0.5,2.5\n1.5,4.5", {"Column 1": [0, 0.5, 1.5], "Column 2": [1, 2.5, 4.5]}),
        ("a,1\nb,2\nc,3", {"Column 1": ["a", "b", "c"], "Column 2": [1, 2, 3]}),
        ("a,NA\nb,2\nc,3", {"Column 1": ["a", "b", "c"], "Column 2": [None, 2, 3]}),
        ("1,\n2,4\n3,6", {"Column 1": [1, 2, 3], "Column 2": [None, 4, 6]}),
        ("1,5;2,5\n3,5;4,5", {"Column 1": [1.5, 3.5], "Column 2": [2.5, 4.5]}),
        ("1,5 200,5\n3,5 400,5", {"Column 1": [1.5, 3.5], "Column 2": [200.5, 400.5]}),
        ("# x y\n1 2\n3 4", {"x": [1, 3], "y": [2, 4]}),
        ("#,y\n1,2\n3,4", {"#": [1, 3], "y": [2, 4]}),
        (",y\n0,2\n1,4", {"Column 1": [0, 1], "y": [2, 4]}),
        (",0,1\n0,5,6\n1,7,9", {"Column 1": [0, 1], "0": [5, 7], "1": [6, 9]}),
        ('"x" "y"\n"1" 5 6\n"2" 7 8', {"Column 1": [1, 2], "x": [5, 7], "y": [6, 8]}),
        ("x\ty\nfirst\t5\t6\nsecond\t7\t8", {"Column 1": ["first", "second"], "x": [5, 7], "y": [6, 8]}),
        ("land,2020,2021\na,5,6\nb,7,8", {"land": ["a", "b"], "2020": [5, 7], "2021": [6, 8]}),
        ("land,2020\na,5\nb,7", {"land": ["a", "b"], "2020": [5, 7]}),
        ("x,x,x (2)\n1,2,3\n4,5,6", {"x": [1, 4], "x (3)": [2, 5], "x (2)": [3, 6]}),
        ("1st,2nd\n1,2\n3,4", {"1st": [1, 3], "2nd": [2, 4]}),
        ("t,m\n1,2\n3,4", {"t": [1, 3], "m": [2, 4]}),
        ("name\ty\nRoom 101\t5\nRoom 202\t6", {"name": ["Room 101", "Room 202"], "y": [5, 6]}),
        ("a  b  c\n1  2  3\n4     6\n7  8  9", {"a": [1, 4, 7], "b": [2, None, 8], "c": [3, 6, 9]}),
        ("id,y\n#1,5\n#2,6", {"id": ["#1", "#2"], "y": [5, 6]}),
        ("x,y\n#N/A,5\n1,6\n2,7", {"x": [None, 1, 2], "y": [5, 6, 7]}),
        ("g,y\nAverage,1\nGood,2\nAverage,3", {"g": ["Average", "Good", "Average"], "y": [1, 2, 3]}),
        ("g,y\na,1\nb,2\nc,", {"g": ["a", "b", "c"], "y": [1, 2, None]}),
        ("g,y\na,about 1\nb,2\nc,3\nd,4", {"g": list("abcd"), "y": [None, 2, 3, 4]}),
        ('g,y\n"a\nb",1\n5\'10",2', {"g": ["a\nb", "5'10\""], "y": [1, 2]}),
        ("=A1,<b>$x$</b>\n1,2\n3,4", {"=A1": [1, 3], "<b>$x$</b>": [2, 4]}),
        ("g,y\na,-\nb,2\nc,3", {"g": ["a", "b", "c"], "y": [None, 2, 3]}),
        ("name,y\nAl,1\nBo,2\nMax,9", {"name": ["Al", "Bo", "Max"], "y": [1, 2, 9]}),
        ("2019,2050\n2020,900", {"Column 1": [2019, 2020], "Column 2": [2050, 900]}),
        ("# of rooms,y\n1,2\n3,4", {"# of rooms": [1, 3], "y": [2, 4]}),
        ("% fat,y\n1,2\n3,4", {"% fat": [1, 3], "y": [2, 4]}),
        ("m (kg) h (m)\n70 2\n80 1", {"m (kg)": [70, 80], "h (m)": [2, 1]}),
        ("x\n1\n2", {"x": [1, 2]}),
    ],
)
def test_header_and_rows_are_told_apart(text, expected):
    assert cells(text) == expected


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("rows", [3, 27])
@pytest.mark.parametrize(
    ("names", "first", "label"),
    [
        ("name,score", "Al,absent", "Bo"),
        ("Name,Score", "Al,Absent", "Bo"),
        ("name,score", "Al,abroad", "Bo"),
        ("name,score", "王,absent", "Bo"),
        ("name,score", "**Al**,absent", "Bo"),
        ("site,conc", "A,BDL", "B"),
        ("site,conc", "A,<0.5", "B"),
        ("x,y", "1,abroad", "2"),
        ("x,y", "ND,ND", "2"),
    ],
)
def test_word_in_the_first_row_leaves_it_data(names, first, label, rows, separator):
    text = f"{names}\n{first}\n" + "".join(f"{label},{70 + i}\n" for i in range(rows))
    table = cells(text.replace(",", separator))
    assert list(table) == names.split(",")
    assert table[names.split(",")[1]] == [None, *range(70, 70 + rows)]


@pytest.mark.parametrize(
    "title", ["Class results, spring", "Author,Bob", "Teacher:,Ng", "Results,spring", "Results,Spring\n"]
)
@pytest.mark.parametrize("names", ["name,score", "Name,Score", "name,absent"])
def test_two_cell_title_is_not_the_header(title, names):
    assert list(cells(f"{title}\n{names}\nAl,60\nBo,70\nCy,80")) == names.split(",")


def test_rows_below_a_detection_limit_are_kept():
    table = cells("site,Pb,Cd\nA,BDL,BDL\n" + "B,1.2,3\n" * 4 + "C,BDL,BDL\n")
    assert table["site"] == list("ABBBBC")
    assert cells("site,Pb,Cd\nA,high,low\nB,1,2\nC,3,4")["site"] == list("ABC")
    assert cells("site,wave\n,nm\nB,1\nC,3")["wave"] == [1, 3]


@pytest.mark.parametrize(
    ("cell", "value"),
    [("**2.5**", 2.5), ("`2.5`", 2.5), ("*-2.5*", -2.5), ("__2.5__", 2.5), ("abroad", None), ("***", None)],
)
@pytest.mark.parametrize("names", [("x", "y"), ("10", "20")])
def test_ruled_line_settles_a_markdown_header(names, cell, value):
    text = f"Results\n\n| {' | '.join(names)} |\n|---|---|\n| 1 | {cell} |\n| 2 | **3.5** |\n| 3 | 4.5 |\n"
    assert cells(text) == {names[0]: [1, 2, 3], names[1]: [value, 3.5, 4.5]}


def test_zero_and_one_are_names_unless_they_start_a_series():
    assert list(cells("0,1\n0.37,2.5\n0.95,4.1\n0.73,3.3")) == ["0", "1"]
    assert list(cells("0,1\n0.0,2.5\n0.5,4.1\n1.0,3.3")) == ["0", "1"]
    assert cells("0,1\n0.5,1.65\n1.0,2.72\n1.5,4.48")["Column 2"] == [1, 1.65, 2.72, 4.48]
    assert cells("0,1\n7,3\n2,5\n4,4")["Column 1"] == [0, 7, 2, 4]


def test_options_override_the_decisions():
    assert cells("1,2\n3,4\n5,6", header_row=1) == {"1": [3, 5], "2": [4, 6]}
    assert cells("x,y\n1,2\n3,4", header_row=0) == {"Column 1": [None, 1, 3], "Column 2": [None, 2, 4]}
    assert cells("x\n1,5\n2,5", separator="semicolon") == {"x": [1.5, 2.5]}
    used = read("Title\n\n" + CSV).used
    assert used == ReadOptions(separator="comma", decimal="point", header_row=3, encoding="utf-8")


def test_every_skipped_line_is_named():
    notes = " ".join(read("Title\nx,y\ns,m\n1,2\n\n3\n5,6\nTotal,8\n").notes)
    for line in (1, 3, 5, 6, 8):
        assert f"line {line}" in notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("x,y\n", "one row"),
        ("x,y\n1,2\n", "one row"),
        ("1,2\n", "one row"),
        ("a,b\nc,d\ne,f", "numbers"),
        ("x,y\n1,2\n2,4\n3,6\n4,8,1", "line 5"),
        ("x y\n1 2\n2 4\n3 6\n4 8 1", "line 5"),
        ('g,y\n"a\nb",2\nc,4\nd,8,1', "line 5"),
        ("x,y\n1,2,5\n2,4,1\n3,6,2", "line 2"),
        ("city,people\nOslo,709,037\nBern,134,794", "line 2"),
        ("a b c\n10 2 3\n4 600\n7 8 9\n1 22 3", "line 3"),
        ('g,y\na,1\n"b,2\nc,3\nd,4', "line 3 is never closed"),
        ('y,g\n1,a\n2,"b\n3,c\n4,d', "line 3 is never closed"),
        ('Results\n"a\n\n| x | y |\n| 1 | 2 |\n| 2 | 3 |\n', "line 2 is never closed"),
        ('[{"x": 1, "y": 2}]', "JSON"),
        ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02\x08\x06", "binary"),
    ],
)
def test_refusal_names_the_cause(text, cause):
    with pytest.raises(TableError, match=cause):
        read(text)
