import re

from playwright.sync_api import expect

from linreg_ui.lessons import book
from tests.references import ROOT

LESSONS = book.library()[0]


def card(app):
    return app.page.locator(".st-key-lesson")


def is_solved(app):
    expect(card(app).locator(".lr-success")).to_be_visible(timeout=40_000)


def fits_the_screen(app):
    app.page.wait_for_function(
        "document.querySelector('.lp-player').getBoundingClientRect().bottom <= innerHeight"
        " && document.querySelector('.st-key-lesson').getBoundingClientRect().top >= 0"
    )


def test_the_whole_lecture_runs_from_a_clicker_alone(visit):
    manual = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    app, steps = visit(re.search(r"\[the lecture\]\(\S+?\?(\S+)\)", manual)[1]), LESSONS["lecture"].steps

    pane = app.page.locator(".st-key-side").locator("..")

    def click(key):
        app.idle()
        app.page.keyboard.press(key)

    for page, step in enumerate(steps, 1):
        expect(card(app)).to_contain_text(f"The lecture: {page} of {len(steps)}")
        expect(app.sidebar).to_be_hidden()
        if step.question:
            expect(card(app)).to_contain_text("Predict:")
            expect(card(app)).not_to_contain_text("Try it:")
            app.has("step", str(LESSONS["lecture"].opening(page).step or 0))
            assert not re.search(r"winner|onverges in|Reaches|\d steps", app.player.inner_text())
            fits_the_screen(app)
            click("PageDown")
        if "tab=mathematics" in (step.settings or ""):
            expect(app.page.locator(".st-key-side .katex").last).to_be_visible()
            app.idle()
            assert pane.evaluate("pane => pane.scrollTop") == 0
            while pane.evaluate("pane => pane.scrollHeight - pane.clientHeight - pane.scrollTop") >= 20:
                click("PageDown")
                expect(card(app)).to_contain_text(f"The lecture: {page} of")
        if step.task:
            expect(card(app)).to_contain_text("Try it:")
            click("PageDown")
            if step.solution.startswith("step=100"):
                app.has("step", re.compile("[1-9]"))
                assert not re.search(r"\d steps", card(app).inner_text() + app.player.inner_text())
                if step.heading != "A race":
                    click("PageDown")  # skips to the end of the run
            is_solved(app)
        if "tab=compare" in (step.settings or ""):
            expect(app.page.locator(".st-key-side .lp-chart").first).to_be_visible()
        fits_the_screen(app)
        click("PageDown")
    code = app.page.get_by_alt_text("QR code of this screen's link")
    expect(code).to_be_visible()
    assert code.bounding_box()["height"] > 500
    expect(app.page.locator(".lp-qr")).to_contain_text(
        re.compile(r"press “New here\?”.*\s.*only works on this computer")
    )
    click("PageUp")
    expect(code).to_be_hidden()
    expect(card(app)).to_contain_text("Momentum takes")


def test_quick_clicks_are_each_one_click(visit):
    app = visit("lesson=lecture&projector=1&page=16")
    app.idle()
    for _ in range(12):
        app.page.keyboard.press("PageDown", delay=200)
    expect(card(app)).to_contain_text("The lecture: 20 of 22")
    is_solved(app)


def test_a_newcomer_predicts_then_drags_and_is_told_what_is_missing(visit):
    app = visit()
    app.press("New here?")
    expect(card(app)).to_contain_text("Errors and their squares: 1 of 3")
    expect(app.page.locator(".lp-map")).to_be_hidden()
    app.press("No")
    expect(card(app)).to_contain_text("You predicted “No”.")
    expect(card(app).get_by_role("button", name="Yes")).to_have_count(0)
    plot = app.page.locator(".lp-fit canvas").last
    for end, down in (("Left end", 0.72), ("Right end", 0.25)):
        x, y = app.spot(app.page.get_by_role("button", name=end))
        app.drag((x, y), (x, app.spot(plot, down=down)[1]))
        app.says("The gaps can be shorter" if end == "Left end" else "You predicted it.")
    app.press("Next")
    app.press("9 times")
    app.press("Draw the squares")
    is_solved(app)
    app.press("Back")
    expect(card(app)).to_contain_text("some error is always left")
    app.press("Leave")
    expect(card(app)).to_have_count(0)


def test_the_cards_own_control_does_the_task_on_a_phone(visit):
    app = visit("lesson=twins&seed=7", phone=True)
    card(app).get_by_role("button", name="Parallel lines").tap()
    card(app).get_by_text("Last feature copies the first", exact=True).tap()
    is_solved(app)
    card(app).get_by_role("button", name="Next").tap()
    expect(card(app)).to_contain_text("2 of 3")
    app.address_has("data=many&seed=7.*page=2")
    assert app.page.evaluate("document.documentElement.scrollWidth") == 390


def test_overfitting_has_a_large_plot_and_its_test_error(visit):
    app = visit()
    app.press("Lessons")
    app.page.get_by_role("button", name="Overfitting, and why").click()
    expect(card(app)).to_contain_text("Test MSE: 4.01")
    fits_the_screen(app)
    assert app.page.locator(".lp-fit").bounding_box()["height"] > 380


def test_back_and_next_stay_under_the_finger_on_a_phone(visit):
    app, places = visit("lesson=errors", phone=True), set()
    for page, choice in enumerate(["No", "9 times", "Keep falling"], 1):
        expect(card(app)).to_contain_text(f"{page} of 3")
        for answered in (False, True):
            if answered:
                card(app).get_by_role("button", name=choice, exact=True).tap()
                expect(card(app)).to_contain_text("Try it:")
            buttons = card(app).locator("nav button").all()[-2:]
            places.add(tuple(round(value / 8) for button in buttons for value in app.spot(button)))
        buttons[-1].tap()
    assert len(places) == 1


def test_a_reload_in_a_lesson_keeps_the_prediction_and_the_work_from_before(visit):
    app = visit()
    app.upload("line.csv", "x,y\n1,3\n2,5\n3,8\n")
    app.says("all 3 rows fitted")
    app.type_rate("0.25")
    app.address_has("file=line.csv.*lr=0.25")
    app.press("New here?")
    app.press("No")
    app.says("You predicted “No”.")
    app.address_has("lesson=errors")
    for _ in range(2):
        app.page.reload()
        app.says("You predicted “No”.")
    app.press("Leave")
    app.says("all 3 rows fitted")
    app.has("lr", "0.25")


def test_a_loop_that_climbs_stays_on_the_map(visit):
    app = visit("lesson=own-code")
    app.press("It walks uphill")
    app.press("Check its output")
    app.draws("map", "first wrong step")
    assert app.plot("map", "plot.axes.ranges[1][0]") < -3.522
