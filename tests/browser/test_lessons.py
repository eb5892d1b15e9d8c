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
        if step.task:
            expect(card(app)).to_contain_text("Try it:")
            click("PageDown")
            if step.solution.startswith("step=100"):
                app.has("step", re.compile("[1-9]"))
                assert not re.search(r"\d steps", card(app).inner_text() + app.player.inner_text())
                if step.heading != "A race":
                    click("PageDown")  # skips to the end of the run
            is_solved(app)
        if "tab=mathematics" in (step.settings or ""):
            expect(app.page.locator(".st-key-side :is(.katex, table)").first).to_be_visible()
        if "tab=compare" in (step.settings or ""):
            expect(app.page.locator(".st-key-side .lp-chart").first).to_be_visible()
        fits_the_screen(app)
        click("PageDown")
    code = app.page.get_by_alt_text("QR code of this screen's link")
    expect(code).to_be_visible()
    assert code.bounding_box()["height"] > 500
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
