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


def test_the_fitted_plane_keeps_its_camera_and_plotly_is_fetched_once(visit):
    app = visit("data=many&features=2&tab=results")
    app.unfold("See the fitted plane")
    graph = app.page.locator(".lp-chart .js-plotly-plot")
    eye = "graph => graph._fullLayout.scene._scene.getCamera().eye"
    expect(graph.locator("canvas").first).to_be_visible()
    graph.scroll_into_view_if_needed()
    first = graph.evaluate(eye)
    app.drag(app.spot(graph), app.spot(graph, 0.6, 0.55))
    # The camera glides on after the drag, so wait until it rests.
    resting = f"graph => window.seen === (window.seen = JSON.stringify(({eye})(graph)))"
    app.page.wait_for_function(resting, arg=graph.element_handle(), polling=500)
    turned = graph.evaluate(eye)
    assert turned != first
    before = graph.evaluate("graph => graph.data[0].z[0]")
    app.press("New sample")
    app.page.wait_for_function("([graph, z]) => graph.data[0].z[0] !== z", arg=[graph.element_handle(), before])
    assert graph.evaluate(eye) == pytest.approx(turned, abs=0.05)
    names = app.page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert len([name for name in names if "plotly" in name.lower()]) == 1


def test_solvers_are_compared_on_request(visit):
    app = visit("tab=compare&compare=solvers")
    app.press("Compare the solvers")
    expect(app.page.get_by_text("For your data: Use the closed form")).to_be_visible(timeout=90_000)
    expect(app.page.locator(".lp-chart .js-plotly-plot")).to_have_count(3)


def test_a_tab_stands_beside_the_map_and_the_keys_go_on_working(visit):
    app = visit("step=0")
    for step, name in enumerate(("Results", "Data", "Mathematics", "Compare"), 1):
        app.tab(name)
        contents = app.page.locator(f".st-key-tab-{name.lower()}")
        expect(contents).to_be_in_viewport()
        expect(app.page.locator(".lp-map")).to_be_in_viewport(ratio=1)
        assert contents.bounding_box()["x"] > app.spot(app.page.locator(".lp-map"), 1)[0]
        app.page.keyboard.press("ArrowRight")
        app.has("step", str(step))
    app.press("Scaling")
    app.says("Use standardised")
    app.page.keyboard.press("Space")
    expect(app.page.get_by_role("button", name="Pause")).to_be_visible()
    app.page.keyboard.press("t")
    app.has("tab", "fit")


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "query",
    [
        "bowl=1&hide=1&tab=results",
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
        expect(app.page.locator(".js-plotly-plot").first).to_be_visible()
    app.idle()
    app.page.add_script_tag(path=AXE)
    found = app.page.evaluate("axe.run({include: [['.lp-player'], ['.lp-chart'], ['[data-testid=stHtml]']]})")
    serious = [fault for fault in found["violations"] if fault["impact"] in ("serious", "critical")]
    assert [
        (fault["id"], [node["failureSummary"] + node["html"] for node in fault["nodes"]]) for fault in serious
    ] == []
    assert len(found["passes"]) > 10
