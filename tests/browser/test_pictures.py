"""What the stage's pictures show and say."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.references import one_feature

BALL = "plot.shapes.moving.filter(({fill, stroke, d}) => d && fill === 'descent' && stroke === 'paper').at(-1).d"


def ball(app, panel):
    """The pixel of the current run's ball, or of its arrow at the edge."""
    return tuple(map(float, re.match(r"M([-\d.]+) ([-\d.]+)", app.plot(panel, BALL)).groups()))


def pointed_error(app):
    on_map, on_data = ([text for text in app.labels(panel) if text.startswith("this line")] for panel in ("map", "fit"))
    assert on_map == on_data
    return float(on_map[0].split()[-1])


@pytest.mark.parametrize("phone", [False, True])
def test_pointing_at_the_map_draws_that_line_and_its_error_without_the_server(visit, server, phone):
    app = visit("data=one-feature&step=3", phone=phone)
    x, y = map(np.ravel, one_feature())
    app.idle()
    with server.paused():
        (app.page.touchscreen.tap if phone else app.page.mouse.move)(*app.at("map", 0.5, 2))
        app.has("pointing", "true")
        assert pointed_error(app) == pytest.approx(np.mean((y - 0.5 - 2 * x) ** 2), rel=0.05)
        app.page.get_by_role("heading", name="Map of the error").click()
        app.has("pointing", "false")
    app.has("confirmed", "true")


def test_the_keyboard_points_at_the_map_too(visit, server):
    app = visit("step=3")
    app.page.locator(".lp-map summary").focus()
    with server.paused():
        for key in ("Tab", "ArrowLeft"):
            app.page.keyboard.press(key)
        first = pointed_error(app)
        app.page.keyboard.press("Shift+ArrowDown")
        assert pointed_error(app) > first
        expect(app.page.locator("[data-part=pointed]")).to_contain_text(f"MSE {pointed_error(app):g}")
    assert app.get("step") == "3"


def test_a_ring_carries_the_error_of_the_lines_on_it(visit):
    app = visit("data=one-feature&loss=mse&step=0")
    x, y = map(np.ravel, one_feature())
    rings = app.plot(
        "map", "plot.shapes.moving.filter(({fixed}) => fixed).map(({text, x, y, span}) => [text, x + span / 2, y])"
    )
    assert len(rings) >= 2
    for text, *pixel in rings:
        intercept, slope = app.plot("map", f"plot.axes.toPoint({pixel})")
        assert float(text.split()[-1]) == pytest.approx(np.mean((y - intercept - slope * x) ** 2), rel=0.05)
    assert max(rings, key=lambda ring: float(ring[0].split()[-1]))[0].startswith("error")


@pytest.mark.parametrize("query", ["lr=0.28", "lr=0.5", "optimizer=momentum&lr=0.55"])
def test_the_bowl_follows_the_playhead_and_can_be_turned(visit, query):
    app = visit(f"step=0&{query}")
    app.press("3-D")
    app.draws("map", "↑ error")
    places = []
    for step in (1, 2, 3):
        places.append(ball(app, "map"))
        assert "off the map" not in app.labels("map")
        app.press("Step forward")
        app.has("step", str(step))
    first, second, third = (place[0] for place in places)
    assert first + 30 < second > third + 20, "The zig-zag is seen from the side."
    before = app.picture()
    canvas = app.page.locator(".lp-map .lp-moving")
    app.drag(app.spot(canvas), app.spot(canvas, 0.8))
    assert app.picture() != before
    app.address_has("bowl=1")
    assert "start" not in app.query


def test_a_diverging_loss_visibly_climbs(visit):
    app = visit("lr=0.4&step=0")
    first = ball(app, "loss")
    for _ in range(3):
        app.press("Step forward")
    app.has("step", "3")
    later = ball(app, "loss")
    assert later[0] > first[0] + 15
    assert later[1] < first[1] - 10


def test_the_loss_plot_adds_the_test_curve_and_has_a_logarithmic_switch(visit):
    app = visit("test=0.2&step=5")
    app.draws("loss", r"^test \d")
    app.press("Log")
    app.draws("loss", "converged")
    assert app.plot("loss", "plot.axes.logs") == [False, True]


def test_paused_the_next_step_is_shown_as_arithmetic(visit):
    app = visit("step=0&lr=0.01")
    sums = app.page.locator(".lp-arithmetic")
    found = re.findall(r"new \w+ = 0 − 0.01 × \(−([\d.]+)\) = ([\d.]+)", sums.inner_text())
    app.press("Step forward")
    app.has("step", "1")
    assert [float(result) for _, result in found] == app.numbers("descent")
    assert [float(pull) / 100 for pull, _ in found] == pytest.approx(app.numbers("descent"))
    app.press("Play")
    expect(sums).to_contain_text("Pause to see")


def test_the_slider_has_ticks_and_zones_that_agree_with_the_runs(visit):
    app = visit()
    zones = app.rate.locator(".lp-zones > span")
    expect(zones).to_have_text(["too slow", "smooth", "zig-zags", "diverges"])
    assert {"0.01", "0.1"} <= set(app.rate.locator(".lp-ticks span").all_inner_texts())
    for zone, words in zip(zones.all(), ["Not there", "Reaches", "Zig-zags to", "Diverges"], strict=True):
        app.page.mouse.click(*app.spot(zone))
        expect(app.verdict).to_contain_text(words)
        name, thumb = zone.locator("*").bounding_box(), app.page.locator(".lp-thumb").bounding_box()
        assert thumb["y"] >= name["y"] + name["height"] - 3, "The thumb leaves the zone's name readable."


def test_every_racing_line_carries_its_optimizer(visit):
    app = visit("optimizer=adam&pin=lr_0.02~steps_90~optimizer_momentum&step=4")
    for panel in ("map", "fit", "loss"):
        assert {"Adam", "A: Momentum"} <= set(app.labels(panel))


@pytest.mark.parametrize("phone", [False, True])
def test_a_tap_defines_a_word(visit, phone):
    app = visit(phone=phone)
    definition = app.page.locator(".lp-definition")
    app.press("mean squared error")
    expect(definition).to_contain_text("average")
    expect(definition).to_be_in_viewport(ratio=1)
    app.page.get_by_role("heading", name="Map of the error").click()
    expect(definition).to_be_hidden()


@pytest.mark.parametrize("size", [(1280, 720), (390, 844), (820, 1180), (844, 390)])
@pytest.mark.parametrize("query", ["", "data=gapminder&loss=half_mse"])
def test_the_map_the_line_and_the_error_are_seen_together_and_no_number_is_cut(visit, size, query):
    app = visit(f"step=5&{query}", size=size, phone=size[0] < 1000)
    app.idle()
    for panel in ("map", "fit", "loss"):
        expect(app.page.locator(f".lp-{panel} .lp-area")).to_be_in_viewport(ratio=0.99)
    cut = "cells => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.textContent)"
    assert app.page.locator(".lp-numbers :is(td, th)").evaluate_all(cut) == []
    assert app.player.evaluate("player => player.scrollWidth - player.clientWidth") == 0


@pytest.mark.parametrize("query", ["loss=mae", "loss=huber&bowl=1", "lasso=0.5", "loss=mae&origin=1"])
def test_other_losses_play_and_follow_a_drag_without_the_server(visit, server, query):
    app = visit(f"step=6&steps=60&outliers=3&{query}")
    app.idle()
    with server.paused():
        app.drag(app.spot(app.rate, 0.5), app.spot(app.rate, 0.3))
        app.has("confirmed", "false")
        preview = app.row("descent").all_inner_texts()
    app.has("confirmed", "true")
    assert app.row("descent").all_inner_texts() == preview
    assert "–" not in preview
