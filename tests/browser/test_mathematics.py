import re

import pytest
from playwright.sync_api import expect

PARTS = {"One step": "The update", "The loss": "The model", "The solution": "The metrics"}


def test_the_arrow_keys_step_through_the_working(visit):
    app = visit("tab=mathematics&topic=code&step=3")
    app.says("import numpy as np")
    app.press("One step")
    app.says("From step 3 to step 4")
    total = app.page.get_by_role("row", name="Sum: g")
    expect(total).to_be_in_viewport()
    before = total.inner_text()
    app.page.keyboard.press("ArrowRight")
    app.says("From step 4 to step 5")
    assert total.inner_text() != before


@pytest.mark.parametrize(
    "query",
    [
        "",
        "data=many&features=12&loss=half_mse&optimizer=adam&batch=5&decay=0.1&ridge=1",
        "loss=huber&lasso=0.1&ridge=0.1&optimizer=nesterov&origin=1",
        "x=&loss=mae",
    ],
)
def test_every_formula_renders_and_can_be_copied(visit, query):
    app = visit(f"tab=mathematics&step=3&{query}")
    tab = app.page.locator(".st-key-tab-mathematics")
    tab.get_by_text("Show LaTeX to copy").click()
    for part, heading in PARTS.items():
        app.press(part)
        expect(tab.get_by_role("heading", name=heading)).to_be_visible()
        expect(tab.locator(".katex").first).to_be_visible()
        app.idle()
        formulas = tab.locator(".katex annotation").all_text_contents()
        sums = [re.compile(r"= \S+ - \S+ \\times ")] * (part == "One step")
        expect(tab.locator(".lr-copy code")).to_have_text([*formulas, *sums])
        assert tab.locator(".katex-error").count() == 0


def test_the_working_fits_a_phone(visit):
    app = visit("tab=mathematics&step=3", phone=True)
    expect(app.page.locator(".katex")).to_have_count(1)
    boxes = app.page.locator(".st-key-tab-mathematics :is(.lr-table, .katex-display, .lr-sums, .lr-switch)")
    assert boxes.evaluate_all("boxes => boxes.map((box) => box.scrollWidth - box.clientWidth)") == [0] * 4
