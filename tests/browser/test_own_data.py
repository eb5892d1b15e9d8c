import io

import openpyxl
import pytest
from playwright.sync_api import expect

LINE = "x,y\n1,3\n2,5\n3,7\n"


def test_a_dropped_file_converges_and_is_reported_in_its_own_units(visit):
    app = visit("lr=50")
    app.upload("line.csv", LINE)
    expect(app.row("closed")).to_have_text(["1.000", "2.000", "0"])
    app.has("status", "converged")
    expect(visit().row("closed").first).to_have_text("3.961")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)), "binary"),
        ("x,y\n1,2\n", "one row"),
        ("a,b\nc,d\ne,f\n", "No column holds numbers"),
        ("x,y\n1,5\n2,5\n3,5\n", "constant"),
        ("x,y\n1,2\n2,4\n3,6\n4,8,1\n", "ine 5"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_explained_and_the_previous_data_stays(visit, content, cause):
    app = visit()
    app.upload("line.csv", LINE)
    app.says("All 3 rows used")
    app.upload("bad.csv", content)
    expect(app.page.locator(".lr-error")).to_contain_text(cause)
    app.type_rate("0.25")
    app.address_has("file=line.csv.*lr=0.25")
    expect(app.row("closed").nth(1)).to_have_text("2.000")
    app.press("Stay with that")
    expect(app.sidebar).to_contain_text("All 3 rows used")


def test_questions_and_missing_markers_are_put_to_the_visitor(visit):
    app = visit()
    rows = [f"0{day}/0{day % 3 + 1}/2024,{-999 if day == 4 else day * 2},{day + day % 2}" for day in range(1, 10)]
    app.upload("log.csv", "\n".join(["when,level,y", *rows]))
    app.choose("Which is right?", "Month first")
    app.address_has("dates=month_first")
    app.press("Treat −999 as missing")
    app.says("8 of 9 rows used; 1 has no level")
    app.tab("Data")
    app.says("2024-09-01")
    app.page.get_by_role("spinbutton", name="Header row").fill("2")
    app.page.keyboard.press("Enter")
    expect(app.sidebar).to_contain_text("of 8 rows used")


def test_a_pasted_table_and_a_workbook_with_sheets(visit):
    app = visit("data=file")
    app.page.get_by_label("From a spreadsheet or Markdown").fill("| a | b |\n|--|--|\n| 1 | 4 |\n| 2 | 7 |\n| 3 | 10 |")
    app.press("Use this table")
    expect(app.row("closed").nth(1)).to_have_text("3.000")
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for sheet, slope in ((book.active, 5), (book.create_sheet("Second"), 6)):
        for row in [("p", "q"), *((x, slope * x + 1) for x in range(2, 7))]:
            sheet.append(row)
    book.save(buffer)
    app.upload("book.xlsx", buffer.getvalue())
    expect(app.row("closed").nth(1)).to_have_text("5.000")
    app.choose("Sheet", "Second")
    expect(app.row("closed").nth(1)).to_have_text("6.000")


def test_categories_predictions_and_an_emptied_picker(visit):
    app = visit("data=tips&x=total_bill&x=day&test=0")
    app.says("Each weight of day is measured against “Fri”.")
    app.unfold("Predict from your own values")
    app.page.get_by_role("spinbutton", name="total_bill").fill("0")
    app.page.keyboard.press("Enter")
    app.says("Closed form: 0.939")
    app.sidebar.get_by_role("button", name="Clear all").click()
    app.says("Pick at least one feature")
    app.choose("Features (x)", "size")
    app.address_has("x=size")


def test_hostile_column_names_stay_text_on_every_tab(visit):
    names = ["![a](http://127.0.0.1:1/a)", "<img src=x onerror=f()>", "$x^2$ `c` **b**", "=1+1", "<a href='x'>y</a>"]
    rows = [",".join(str((row * (column + 2) ** 2 + row**2 * column) % 23) for column in range(5)) for row in range(40)]
    app = visit()
    app.upload("<b>f</b>.csv", "\n".join([",".join(names), *rows]))
    app.says("All 40 rows used")
    for label in ("Predict from your own values", "Check the fit", "Descent", "Model"):
        app.unfold(label)
        app.idle()
    app.says("Normal quantiles")
    app.says("$x^2$ `c` **b**")
    for tab, sign in [
        ("Results", "Influence"),
        ("Data", "40 rows"),
        ("Mathematics", "The metrics"),
        ("Surface", "The bowl"),
    ]:
        app.tab(tab)
        app.says(sign)
        assert app.page.locator("[data-testid=stApp] :is(img, .js-plotly-plot a, .katex-error)").count() == 0
    assert "actual <a href='x'>y</a>" in app.page.locator(".lp-fit .xtitle").text_content()
