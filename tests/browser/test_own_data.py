import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

LINE = "x,y\n1,3\n2,5\n3,7\n"


def test_a_dropped_file_converges_and_is_reported_in_its_own_units(visit):
    app = visit("lr=50")
    app.upload("line.csv", LINE)
    expect(app.row("closed")).to_have_text(["1", "2", "0", "(5, 1.63)"])
    app.has("status", "converged")
    expect(visit().row("closed").first).to_have_text("3.971")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)), "binary"),
        ("x,y\n1,2\n", "one row"),
        ("a,b\nc,d\ne,f\n", "“b” holds cells such as “d”"),
        ("x,y\n1,5\n2,5\n3,5\n", "constant"),
        ("x,y\n1,2\n2,4\n3,6\n4,8,1\n", "ine 5"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_explained_and_the_previous_data_stays(visit, content, cause):
    app = visit()
    app.upload("line.csv", LINE)
    app.says("all 3 rows fitted")
    app.upload("bad.csv", content)
    expect(app.page.locator(".lr-error")).to_contain_text(cause)
    app.type_rate("0.25")
    app.address_has("file=line.csv.*lr=0.25")
    expect(app.row("closed").nth(1)).to_have_text("2")
    app.press("Stay with that")
    expect(app.page.locator(".lr-error")).to_have_count(0)
    app.says("all 3 rows fitted")


def test_questions_and_missing_markers_are_put_to_the_visitor(visit):
    app = visit("data=file&file=log.csv&y=y&x=when&x=level")
    rows = [f"0{day}/0{day % 3 + 1}/2024,{-999 if day == 4 else day * 2},{day + day % 2}" for day in range(1, 10)]
    app.upload("log.csv", "\n".join(["when,level,y", *rows]))
    app.page.get_by_role("button", name=re.compile("month first", re.IGNORECASE)).click()
    app.address_has("dates=month_first")
    app.press("It means missing")
    app.says("8 of 9 rows fitted")
    app.tab("Data")
    app.says("missing value: level in 1")
    app.says("2024-09-01")
    app.unfold("How the file was read")
    app.page.get_by_role("spinbutton", name="Header row").fill("2")
    app.page.keyboard.press("Enter")
    app.address_has("header=2")
    app.says("8 rows, 3 columns")


def test_a_pasted_table_and_a_workbook_with_sheets(visit):
    app = visit("data=file")
    app.page.get_by_label("From a spreadsheet or Markdown").fill("| a | b |\n|--|--|\n| 1 | 4 |\n| 2 | 7 |\n| 3 | 10 |")
    app.press("Use this table")
    expect(app.row("closed").nth(1)).to_have_text("3")
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for sheet, slope in ((book.active, 5), (book.create_sheet("Second"), 6)):
        for row in [("p", "q"), *((x, slope * x + 1) for x in range(2, 7))]:
            sheet.append(row)
    book.save(buffer)
    app.upload("book.xlsx", buffer.getvalue())
    expect(app.row("closed").nth(1)).to_have_text("5")
    app.choose("Sheet", "Second")
    expect(app.row("closed").nth(1)).to_have_text("6")


def test_categories_predictions_and_an_emptied_picker(visit):
    app = visit("data=tips&x=total_bill&x=day&tab=results")
    app.says("Each weight of day is measured against “Fri”.")
    app.unfold("Predict from your own values")
    app.page.get_by_role("textbox", name="total_bill").fill("0")
    app.page.keyboard.press("Enter")
    app.says("Closed form: 0.939")
    app.press("total_bill and day")
    app.page.get_by_role("button", name="Clear all").click()
    app.says("no features")
    app.idle()
    app.choose("Features (x)", "size")  # the picker is still open
    app.address_has("x=size")


def test_hostile_column_names_stay_text_on_every_tab(visit):
    names = ["![a](http://127.0.0.1:1/a)", "<img src=x onerror=f()>", "$x^2$ `c` **b**", "=1+1", "<a href='x'>y</a>"]
    rows = [",".join(str((row * (column + 2) ** 2 + row**2 * column) % 23) for column in range(5)) for row in range(40)]
    app = visit()
    app.upload("<b>f</b>.csv", "\n".join([",".join(names), *rows]))
    app.says("all 40 rows fitted")
    app.tab("Results")
    for label in ("Predict from your own values", "Check the fit", "Descent", "Model"):
        app.unfold(label)
        app.idle()
    app.says("Normal quantiles")
    app.says("$x^2$ `c` **b**")
    for tab, sign in [
        ("Results", "Influence"),
        ("Data", "40 rows"),
        ("Mathematics", "step"),
        ("Compare", "Runs on the stage"),
        ("Fit", "at each step"),
    ]:
        app.tab(tab)
        app.says(sign)
        assert app.page.locator("[data-testid=stApp] :is(img[src], .js-plotly-plot a, .katex-error)").count() == 0
    assert "actual <a href='x'>y</a>" in app.labels("fit", "still")


def test_the_table_survives_a_reload_until_it_is_removed(visit):
    app = visit()
    app.upload("line.csv", LINE)
    app.says("all 3 rows fitted")
    app.type_rate("0.25")
    app.address_has("file=line.csv.*lr=0.25")
    link = app.page.url
    for _ in range(2):
        app.page.reload()
        app.says("all 3 rows fitted")
        app.has("lr", "0.25")
    app.press("Remove file")
    app.page.wait_for_function("!Object.keys(sessionStorage).some((key) => key.startsWith('linreg'))")
    app.page.goto(link)
    app.says("need the file “line.csv”")


def test_work_on_other_data_survives_a_reload(visit):
    app = visit("noise=2.5")
    app.upload("line.csv", LINE)
    app.says("all 3 rows fitted")
    app.choose("Data", "Iris")
    app.address_has("data=iris")
    app.page.reload()
    app.ready()
    app.choose("Data", "Your own file")
    app.says("all 3 rows fitted")
    app.choose("Data", "Generated: one feature")
    app.address_has("data=line.*noise=2.5")


def test_a_file_over_the_limit_is_explained_and_leaves_no_chip(visit, tmp_path):
    app = visit()
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(62 * 2**20)
    app.page.locator("input[type=file]").set_input_files(tmp_path / "large.csv")
    app.says("“large.csv” is 62 MB, and the limit is 50 MB")
    expect(app.sidebar).not_to_contain_text("large.csv")


def test_an_interrupted_upload_is_explained_and_can_be_repeated(visit):
    app = visit()
    app.page.route("**/upload_file/**", lambda route: route.abort(), times=1)
    app.upload("line.csv", LINE)
    app.says("The upload of “line.csv” was interrupted")
    expect(app.sidebar).not_to_contain_text("line.csv")
    app.upload("line.csv", LINE)
    app.says("all 3 rows fitted")
    expect(app.page.get_by_text("was interrupted")).to_have_count(0)


def test_on_a_phone_a_bad_files_banner_is_not_behind_the_sidebar(visit):
    app = visit(phone=True)
    app.page.get_by_test_id("stExpandSidebarButton").tap()
    expect(app.sidebar.get_by_text("Points")).to_be_in_viewport()
    app.upload("bad.csv", "x,y\n1,2\n")
    expect(app.page.locator(".lr-error")).to_be_in_viewport(ratio=1)
    expect(app.sidebar.get_by_text("Or drop your own file")).not_to_be_in_viewport()


def test_predict_reads_a_decimal_comma(visit):
    app = visit("tab=results")
    app.upload("line.csv", LINE)
    app.says("all 3 rows fitted")
    app.unfold("Predict from your own values")
    app.page.get_by_role("textbox", name=re.compile(r"^\W*x\W*$")).fill("450,5")
    app.page.keyboard.press("Enter")
    app.says("Closed form: 902.")


def test_rows_go_in_and_out_from_the_data_tab(visit):
    app = visit("tab=data")
    app.upload("shops.csv", "shop,x,y\na,1,3\nb,2,5\nc,3,7\nd,4,9\ne,5,30\nTotal,15,54\n")
    app.says("5 of 6 rows fitted")
    app.press("Leave out row 5")
    expect(app.row("closed").nth(1)).to_have_text("2")
    app.press("Put in row 5")
    expect(app.row("closed").nth(1)).to_have_text("5.8")
    app.press("Put line 7 in")
    app.says("all 6 rows fitted")
