import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.references import one_feature, textbook_descent

START = "Start point"


def test_it_plays_on_arrival_within_one_screen_and_without_the_server(visit):
    app = visit()
    app.has("status", "converged")
    app.idle()
    frames, step = len(app.frames), int(app.get("step"))
    app.page.wait_for_function("step => document.querySelector('.lp-player').dataset.step > step + 3", arg=step)
    assert len(app.frames) == frames
    box = app.player.bounding_box()
    assert box["y"] + box["height"] <= 720
    assert 50 <= int(re.search(r"in (\d+) steps", app.verdict.inner_text())[1]) <= 150


def test_the_wheel_scrolls_a_tab_and_leaves_the_map_and_the_sidebar(visit):
    app = visit("tab=results")
    last = app.page.get_by_text("Check the fit")
    app.says("How good is the fit?")
    expect(last).not_to_be_in_viewport()
    app.page.mouse.move(1000, 300)
    app.page.mouse.wheel(0, 2000)
    expect(last).to_be_in_viewport()
    expect(app.page.locator(".lp-map")).to_be_in_viewport(ratio=1)
    expect(app.sidebar.get_by_text("Points")).to_be_in_viewport()


def test_steps_both_ways_show_the_textbook_numbers(visit):
    app = visit("data=one-feature&step=0")
    path = textbook_descent(*one_feature(), 0.1, 700, half=True)
    for key, step in [("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1)]:
        app.page.keyboard.press(key)
        app.has("step", str(step))
        assert app.numbers("descent") == pytest.approx(path[step], rel=1e-3)
    app.page.keyboard.press("End")
    expect(app.row("descent")).to_have_text(["2.992", "1.987", "0.01042", "0.005211"])
    expect(app.row("closed")).to_have_text(["2.992", "1.987", "0.01042", "0.005211"])


def test_a_long_run_can_still_be_stepped_one_step_at_a_time(visit):
    app = visit("data=three-features&step=3001&tab=mathematics")
    for step in (3002, 3003):
        app.press("Step forward")
        app.has("step", str(step))
    app.says(re.compile("step 3,003 to step 3,004"))


def test_play_pause_scrub_and_speed(visit):
    app = visit()
    app.page.keyboard.press("Space")
    app.address_has("step=")
    app.page.get_by_role("slider", name="Step").fill("1000")
    app.has("step", app.query["steps"][0])
    app.page.get_by_label("Playback speed").select_option("4")
    app.address_has("speed=4")
    app.press("Play")
    app.has("step", re.compile(r"^\d$"))
    app.has("step", app.query["steps"][0])


def test_reduced_motion_shows_the_finished_run(visit):
    app = visit("steps=90", reduced_motion="reduce")
    assert app.get("step") == "90"


def test_typed_and_linked_rates_are_exact_and_survive_a_reload(visit):
    app = visit("lr=0.0123")
    app.has("lr", "0.0123")
    app.type_rate("0,123456789")
    app.address_has("lr=0.123456789")
    app.type_rate("-1")
    app.says("must be a number above 0")
    app.page.reload()
    app.has("lr", "0.123456789")


def test_quick_key_presses_are_all_counted_and_undo_takes_back_a_change(visit):
    app = visit("lr=0.01")
    app.rate.focus()
    for _ in range(12):
        app.page.keyboard.press("ArrowRight")
    asked = app.get("lr")
    app.address_has(f"lr={asked}&")
    app.has("confirmed", "true")
    assert 0.025 < float(app.get("lr")) == float(asked) < 0.05
    app.type_rate("5")
    app.address_has("lr=5&")
    app.has("status", "diverged")
    expect(app.verdict).to_contain_text("above a rate of 0.324")
    app.press("Undo")
    app.has("lr", asked)
    app.press("Redo")
    app.has("lr", "5")
    app.page.keyboard.press("Control+z")
    app.has("lr", asked)
    app.page.keyboard.press("Control+Shift+Z")
    app.has("lr", "5")


@pytest.mark.parametrize("query", ["", "lr=0.0777&optimizer=momentum", "data=iris"])
def test_drags_follow_with_the_server_paused_and_python_confirms_the_same_path(visit, server, query):
    app = visit(f"step=6&{query}")
    app.idle()
    before = app.row("descent").all_inner_texts()
    with server.paused():
        ring = app.spot(app.page.get_by_role("button", name=START))
        app.drag(ring, (ring[0] + 40, ring[1] - 90))
        app.has("confirmed", "false")
        moved = app.row("descent").all_inner_texts()
        app.drag(app.spot(app.rate, 0.4), app.spot(app.rate, 0.97), release=False)
        app.has("status", "diverged")
        app.page.mouse.move(*app.spot(app.rate, 0.6))
        app.page.mouse.up()
        preview = app.row("descent").all_inner_texts(), app.get("lr")
        assert app.get("status") == "", "How a run from a new start ends is for Python to say."
    assert before != moved != preview[0]
    app.has("confirmed", "true")
    assert (app.row("descent").all_inner_texts(), app.get("lr")) == preview
    app.address_has("start=")


@pytest.mark.parametrize("query", ["optimizer=adam", "batch=5", "batch=5&optimizer=adam"])
def test_a_rate_drag_with_adam_or_batches_needs_no_server(visit, server, query):
    app = visit(f"step=6&{query}")
    app.idle()
    before = app.row("descent").all_inner_texts()
    with server.paused():
        app.drag(app.spot(app.rate, 0.5), app.spot(app.rate, 0.3))
        app.has("lr", app.rate.get_attribute("aria-valuenow"))
        app.has("confirmed", "false")
        preview = app.row("descent").all_inner_texts(), app.get("lr")
    assert preview[0] != before
    app.has("confirmed", "true")
    assert (app.row("descent").all_inner_texts(), app.get("lr")) == preview


def test_a_start_drag_with_adam_is_answered_by_python_before_it_ends(visit):
    app = visit("optimizer=adam&step=0")
    app.drag(app.spot(app.page.get_by_role("button", name=START)), app.at("map", 1, 3), release=False)
    expect(app.row("descent").first).to_have_text(re.compile(r"^(1|0\.99)"))
    app.page.mouse.up()
    app.address_has("start=")
    assert app.numbers("descent") == pytest.approx([1, 3], abs=0.03)


def test_no_change_remounts_the_plots_and_the_view_ignores_the_rate(visit):
    app = visit()
    app.page.evaluate("document.querySelector('.lp-map canvas').id = 'same'")
    view = app.plot("map", "plot.axes.ranges")
    app.type_rate("0.9")
    app.address_has("lr=0.9")
    assert app.plot("map", "plot.axes.ranges") == view
    app.choose("Feature scaling", "Standardised")
    app.says("on the map")
    app.choose("Data", "Your own")
    app.says("Drop a file in the sidebar")
    app.press("Stay with that")
    app.press("Lessons")
    app.page.get_by_role("button", name=re.compile(r"^4\. ")).click()
    app.address_has("lesson=")
    app.press("Leave")
    app.tab("Data")
    app.says("100 rows")
    expect(app.page.locator("#same")).to_have_count(1)


def test_long_work_leaves_the_plots_mounted(visit):
    app = visit("centre=1000&optimizer=adam&steps=100000")
    app.page.evaluate("document.querySelector('.lp-map canvas').id = 'same'")
    app.unfold("Descent")
    app.choose("Rows per step", "Batch of 5")
    app.says("20,000 steps at most")
    app.choose("Rows per step", "All of them")
    app.type_rate("0.0321")
    app.has("lr", "0.0321")
    expect(app.page.locator("#same")).to_have_count(1)


def test_contour_axes_share_one_scale_and_hold_the_optimum(visit):
    app = visit()
    app.upload("three.csv", "x,y\n10,300\n20,400\n30,460\n")
    app.says("all 3 rows fitted")
    app.choose("Feature scaling", "Raw")
    expect(app.row("closed")).to_contain_text(["226.7", "8"])
    app.address_has("scaling=raw")
    (left, right), (bottom, top) = app.plot("map", "plot.axes.ranges")
    frame = app.plot("map", "plot.axes.frame")
    assert left < 0 < 226.7 < right
    assert bottom < 0 < 8 < top
    width, height = frame["right"] - frame["left"], frame["bottom"] - frame["top"]
    assert (right - left) / width == pytest.approx((top - bottom) / height)


def test_the_start_can_be_typed(visit):
    app = visit("step=0")
    app.unfold("Descent")
    app.page.get_by_role("spinbutton", name=re.compile("Start: .*slope")).fill("-250.5")
    app.page.keyboard.press("Enter")
    expect(app.row("descent").nth(1)).to_have_text("−250.5")
    ring, plot = app.spot(app.page.get_by_role("button", name=START)), app.page.locator(".lp-map").bounding_box()
    assert plot["y"] < ring[1] < plot["y"] + plot["height"]


def test_points_can_be_dragged_added_removed_and_undone(visit):
    app = visit("data=anscombe3")
    original = app.row("closed").all_inner_texts()
    stray = app.at("fit", *app.points()[2])
    app.drag(stray, (stray[0], stray[1] + 90))
    app.address_has(r"edits=2_[\d.]+_[\d.]+&")
    app.press("Edit points")
    app.page.mouse.click(*app.spot(app.page.locator(".lp-fit .lp-moving"), 0.3, 0.2))
    app.address_has("~-1_")
    app.page.mouse.click(*app.at("fit", *app.points()[0]))
    app.press("Remove")
    app.address_has("~0&")
    app.has("status", "converged")
    assert app.numbers("closed") == pytest.approx(np.polyfit(*np.transpose(app.points()), 1)[::-1], rel=1e-3)
    for _ in range(3):
        app.press("Undo")
    expect(app.row("closed")).to_have_text(original)


def test_points_can_be_edited_by_keyboard(visit):
    app = visit("data=anscombe1")
    app.press("Edit points")
    for key in ("n", "Shift+ArrowUp", "n", "Delete", "a"):
        app.page.keyboard.press(key)
    app.address_has(r"edits=7_[\d._]+~10~-1_")


def test_four_runs_race_and_a_pin_can_be_dropped(visit):
    app = visit("tab=compare")
    for place, rate in enumerate(("0.2", "0.3", "0.4")):
        app.press("Pin run")
        expect(app.page.locator(".lp-pins li")).to_have_count(place + 1)
        app.type_rate(rate)
    expect(app.page.get_by_role("region", name="Runs on the stage").locator("tbody tr")).to_have_count(4)
    expect(app.page.get_by_role("button", name="Pin run", exact=True)).to_be_disabled()
    app.press("Unpin run B")
    expect(app.page.locator(".lp-pins li")).to_contain_text(["rate 0.1", "rate 0.3"])


def test_projector_follows_a_clicker_inside_an_iframe(visit, server):
    app = visit(url=f"{server.url}_stcore/health", wait=False)
    app.page.set_content(f'<iframe src="{server.url}?projector=1&hide=1&step=0&embed=true" width=1200 height=650>')
    frame = app.page.frame_locator("iframe")
    player = frame.get_by_test_id("player")
    expect(frame.locator(".lp-closed td").first).to_have_text("?")
    assert 620 < player.bounding_box()["height"] <= 650
    expect(frame.get_by_role("button", name="Share")).to_be_hidden()
    app.page.keyboard.press("PageDown")
    expect(player).to_have_attribute("data-step", "1")
    frame.get_by_label("Type a rate").fill("0.25")
    app.page.keyboard.press("Enter")
    expect(player).to_have_attribute("data-lr", "0.25")
    for key in ("PageDown", "PageDown", "PageUp", "b"):
        app.page.keyboard.press(key)
    expect(player).to_have_attribute("data-step", "2")
    expect(frame.locator(".lp-closed td").first).to_have_text("3.971")


def test_a_phone_gets_no_sideways_scroll_and_touch_moves_things(visit):
    app = visit(phone=True)
    assert app.player.evaluate("player => player.scrollWidth") <= 390
    app.rate.scroll_into_view_if_needed()
    app.page.touchscreen.tap(*app.spot(app.rate, 0.97))
    app.has("status", "diverged")
    app.page.locator(".lp-map").scroll_into_view_if_needed()
    x, y = app.spot(app.page.get_by_role("button", name=START))
    app.swipe((x, y), (x + 30, y - 60))
    app.address_has("start=")


def test_on_a_phone_the_sidebar_lies_over_the_stage(visit):
    app = visit(phone=True)
    app.page.get_by_test_id("stExpandSidebarButton").tap()
    expect(app.sidebar.get_by_text("Points")).to_be_in_viewport()
    assert app.player.bounding_box()["width"] > 350
