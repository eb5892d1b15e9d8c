"""Clicks, keys and swipes as people really make them: doubled, hurried, and with the server away."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import Server

SMALL = "hours,score\n1,52\n2,61\n4,75\n5,88\n"


@pytest.mark.parametrize("query", ["", "data=iris"])
def test_one_back_leaves_the_page(visit, server, query):
    app = visit(url=f"{server.url}_stcore/health", wait=False)
    app.page.goto(f"{server.url}?{query}")
    app.ready()
    entries = app.page.evaluate("history.length")
    app.type_rate("0.02")
    for key in ["Home", *["ArrowRight"] * 30]:
        app.page.keyboard.press(key)
    app.address_has("lr=0.02.*step=30")
    assert app.page.evaluate("history.length") == entries
    app.page.go_back()
    app.address_has("health$")


def test_a_refused_rate_is_explained_and_clears_from_its_box(visit):
    app = visit("lr=0.05")
    for typed, why in [("1,000", "could mean 1000 or 1"), ("fast", "is not a number"), ("fast", "is not a number")]:
        app.type_rate(typed)
        expect(app.page.get_by_label("Type a rate")).to_have_value("0.05")
        app.says(why)
    app.has("lr", "0.05")


def test_one_key_press_is_one_step_before_the_server_answers(visit, server):
    app = visit("centre=8&step=2000")
    app.idle()
    with server.paused():
        for key, step in [("ArrowRight", 2001), ("ArrowRight", 2002), ("ArrowRight", 2003), ("ArrowLeft", 2002)]:
            app.page.keyboard.press(key)
            app.has("step", str(step))
    app.address_has("step=2002")
    expect(app.row("descent").first).to_have_text(re.compile(r"\d"))
    app.has("step", "2002")


def test_stepping_back_works_beside_a_longer_pin(visit):
    app = visit("steps=20&pin=lr_0.01~steps_5000")
    app.page.keyboard.press("End")
    app.says("step 5,000 of 5,000")
    app.press("Step back")
    app.says("step 4,999 of 5,000")


def test_a_double_click_adds_one_point_and_removes_one_pin(visit):
    app = visit("data=anscombe1&pin=lr_0.01~steps_50&pin=lr_0.02~steps_50")
    app.press("Edit points")
    app.page.mouse.dblclick(*app.at("fit", 6, 10), delay=60)
    app.page.get_by_role("button", name="Unpin run A").dblclick(delay=150)
    app.type_rate("0.11")
    app.address_has("lr=0.11")
    assert len(app.points()) == 12
    assert app.query["pin"] == ["lr_0.02~steps_50"]


def test_edit_mode_closes_when_other_data_arrives(visit):
    app = visit()
    edit = app.page.get_by_role("button", name="Edit points")
    edit.click()
    expect(edit).to_have_attribute("aria-pressed", "true")
    app.choose("Data", "Anscombe")
    expect(edit).to_have_attribute("aria-pressed", "false")


def test_a_point_added_during_a_restart_lands_on_the_visitors_table(visit):
    with Server() as server:
        app = visit(url=server.url)
        app.upload("study.csv", SMALL)
        app.address_has("file=study.csv")
        app.press("Edit points")
        server.stop()
        app.page.mouse.click(*app.at("fit", 3, 80))
        server.start()
        expect(app.page).to_have_url(re.compile("file=study.csv.*edits=-1_"), timeout=90_000)
        app.says("5 rows fitted")
        assert app.points()[-1] == pytest.approx([3, 80], rel=0.02)
        app.choose("Data", "Generated: one feature")
        expect(app.page).not_to_have_url(re.compile("file=|edits="))
        assert "Traceback" not in server.log


def test_a_scrolling_swipe_over_the_slider_scrolls(visit):
    app = visit("lr=0.05", phone=True, size=(390, 600))
    app.rate.scroll_into_view_if_needed()
    x, y = app.spot(app.rate, 0.2)
    app.swipe((x, y), (x + 5, y + 120))
    app.page.wait_for_function("y => document.querySelector('.lp-slider').getBoundingClientRect().top > y", arg=y + 40)
    assert app.get("lr") == "0.05"


def test_a_finger_scrolls_a_phone_down_to_the_verdict(visit):
    app = visit(phone=True)
    expect(app.verdict).not_to_be_in_viewport()
    app.swipe((200, 600), (200, 100))
    expect(app.verdict).to_be_in_viewport()


def test_a_sideways_swipe_moves_the_slider(visit):
    app = visit("lr=0.05", phone=True)
    app.rate.scroll_into_view_if_needed()
    app.swipe(app.spot(app.rate, 0.2), app.spot(app.rate, 0.98))
    app.has("status", "diverged")


def test_projector_keys_work_on_arrival_and_after_any_click(visit):
    app = visit("projector=1&step=0")
    app.page.keyboard.press("PageDown")
    app.has("step", "1")
    clicks = [
        lambda: app.press("Errors"),
        lambda: app.press("3-D"),
        lambda: app.page.mouse.click(*app.spot(app.rate, 0.6)),
        lambda: app.press("mean squared error"),
        lambda: app.tab("Compare"),
        lambda: app.press("Race by epochs"),
        lambda: app.tab("Results"),
        lambda: app.unfold("Check the fit"),
    ]
    for place, click in enumerate(clicks):
        click()
        app.page.keyboard.press("ArrowRight")
        app.has("step", str(2 * place + 2))
        app.page.keyboard.press("PageDown")
        app.has("step", str(2 * place + 3))
    app.page.keyboard.press("b")
    expect(app.row("closed").first).to_have_text("?")
    app.page.keyboard.press("Space")
    expect(app.page.get_by_role("button", name="Pause")).to_be_visible()
    app.page.keyboard.press("f")
    expect(app.sidebar).to_be_visible()


def test_q_fills_the_screen_with_the_qr_code(visit):
    app = visit("projector=1")
    code = app.page.get_by_alt_text("QR code of this screen's link")
    app.page.keyboard.press("q")
    expect(code).to_be_in_viewport(ratio=1)
    assert code.bounding_box()["height"] > 600
    app.page.keyboard.press("Escape")
    expect(code).to_be_hidden()
    expect(app.sidebar).to_be_hidden()


def test_in_a_lesson_a_clicker_is_reported_and_takes_no_step(visit):
    app = visit("step=0&projector=1")
    app.idle()
    app.player.evaluate(
        "({player}) => { player.moment.staging.clicker = true; player.report = [].push.bind(window.sent = []) }"
    )
    for key in ("PageDown", "PageUp"):
        app.page.keyboard.press(key)
    assert app.page.evaluate("sent.map(({advance}) => advance)") == [1, -1]
    assert app.get("step") == "0"
