import re

import pytest
from playwright.sync_api import expect

from tests.conftest import unavailable
from tests.references import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"


def test_clicking_the_sweep_picks_that_rate(visit):
    app = visit("tab=compare&compare=rates")
    point = app.page.locator(".lp-chart .point").nth(20)
    point.scroll_into_view_if_needed()
    rate = app.page.evaluate("document.querySelector('.lp-chart .js-plotly-plot').data[1].x[20]")
    app.page.mouse.click(*app.spot(point), delay=80)
    app.has("lr", str(rate))


def test_the_bowl_keeps_its_camera_and_plotly_is_fetched_once(visit):
    app = visit("tab=surface")
    graph = app.page.locator(".lp-chart .js-plotly-plot")
    eye = "graph => graph._fullLayout.scene._scene.getCamera().eye"
    expect(graph.locator("canvas").first).to_be_visible()
    graph.scroll_into_view_if_needed()
    first = graph.evaluate(eye)
    app.drag(app.spot(graph), app.spot(graph, 0.6, 0.55))
    app.page.wait_for_timeout(500)
    turned = graph.evaluate(eye)
    assert turned != first
    summary = app.page.locator(".lp-chart .lp-note")
    before = summary.inner_text()
    app.press("New sample")
    expect(summary).not_to_have_text(before)
    assert graph.evaluate(eye) == pytest.approx(turned, abs=0.05)
    names = app.page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert len([name for name in names if "plotly" in name.lower()]) == 1


def test_solvers_are_compared_on_request(visit):
    app = visit("tab=compare&compare=solvers")
    app.press("Compare the solvers")
    expect(app.page.get_by_text("For your data: Use the closed form")).to_be_visible(timeout=90_000)
    expect(app.page.locator(".lp-chart .js-plotly-plot")).to_have_count(3)


@pytest.mark.parametrize("query", ["", "data=many&features=9&loss=half_mse&optimizer=adam&batch=5&decay=0.1&ridge=1"])
def test_formulas_render_and_can_be_copied(visit, query):
    app = visit(f"tab=mathematics&step=3&{query}")
    app.says("From step 3 to step 4")
    app.page.get_by_text("Show LaTeX to copy").click()
    expect(app.page.locator("code", has_text=r"\text{RMSE}")).to_be_visible()
    assert app.page.locator(".katex").count() == app.page.locator("pre code").count() >= 11
    assert app.page.locator(".katex-error").count() == 0


def test_fit_by_eye_is_done_by_dragging(visit):
    app = visit("lesson=fit-by-eye")
    app.page.get_by_text("Inwards").click()
    points = [app.spot(point) for point in app.page.locator(".lp-fit .point").all()]
    (xs, ys), count = zip(*points, strict=True), len(points)
    slope = (count * sum(x * y for x, y in points) - sum(xs) * sum(ys)) / (
        count * sum(x * x for x in xs) - sum(xs) ** 2
    )
    for end in ("Left end", "Right end"):
        x, y = app.spot(app.page.get_by_role("button", name=end))
        app.drag((x, y), (x, sum(ys) / count + slope * (x - sum(xs) / count)))
    app.says("You predicted it.")
    app.has("confirmed", "true")
    mine = app.row("descent").all_inner_texts()
    app.press("Next")
    app.says("2 of 3")
    app.press("Reveal answer")
    app.says("the bottom of the bowl")
    assert app.row("descent").all_inner_texts() == mine
    app.press("Next")
    app.says("3 of 3")
    app.page.get_by_label("Playback speed").select_option("4")
    app.press("Play")
    app.says(re.compile(r"It arrives in \d+ steps"))
    app.press("Back")
    app.says("2 of 3")
    app.press("Back to the start")
    expect(app.row("descent")).to_have_text(mine)
    app.press("Leave")
    expect(app.page.locator(".st-key-lesson")).to_have_count(0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "query",
    [
        "lesson=fit-by-eye",
        "data=iris&pin=lr_0.1~steps_50&lr=oops",
        "tab=compare&compare=ridge&residuals=lines",
        "tab=data&projector=1",
    ],
)
def test_axe_finds_nothing_serious_in_our_markup(visit, scheme, query):
    if not AXE.exists():
        unavailable("Skipped the accessibility tests: axe-core is missing (npm install)")
    app = visit(query, color_scheme=scheme)
    if "compare" in query:
        app.says("Weights against λ")
    app.idle()
    app.page.add_script_tag(path=AXE)
    found = app.page.evaluate("axe.run({include: [['.lp-player'], ['.lp-chart'], ['[data-testid=stHtml]']]})")
    serious = [fault for fault in found["violations"] if fault["impact"] in ("serious", "critical")]
    assert [
        (fault["id"], [node["failureSummary"] + node["html"] for node in fault["nodes"]]) for fault in serious
    ] == []
    assert len(found["passes"]) > 10
