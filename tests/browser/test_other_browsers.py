import pytest

from tests.browser.other_browsers import firefox, until, webkit


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_the_main_path(launch, server, tmp_path):
    table = tmp_path / "line.csv"
    table.write_text("x,y\n1,3\n2,5\n3,7\n")
    with launch(tmp_path) as browser:

        def holds(expression):
            return until(lambda: browser.evaluate(expression), expression)

        def spot(selector, across=0.5):
            box = holds(f"document.querySelector('{selector}')?.getBoundingClientRect().toJSON()")
            return box["x"] + across * box["width"], box["y"] + box["height"] / 2

        browser.open(server.url)
        holds("document.querySelector('.lp-player')?.dataset.step > 3")
        browser.evaluate("(window.faults = [], addEventListener('error', ({message}) => faults.push(message)))")
        for panel in ("map", "fit", "loss"):
            canvas = f"document.querySelector('.lp-{panel} .lp-moving').getContext('2d')"
            holds(f"{canvas}.getImageData(0, 0, 600, 600).data.filter(Boolean).length > 1000")

        holds("document.querySelector('input[type=file]') !== null")
        browser.drag(spot(".lp-slider", 0.5), spot(".lp-slider", 0.7), spot(".lp-slider", 0.98))
        holds("document.querySelector('.lp-verdict').textContent.startsWith('Diverges')")
        holds("location.search.includes('lr=' + document.querySelector('.lp-player').dataset.lr)")

        browser.drag(spot("[role=tab][value=results]"))
        holds("document.querySelector('.st-key-side')?.innerText.includes('How good is the fit?')")

        browser.upload(table)
        holds("document.body.innerText.includes('all 3 rows fitted')")
        holds("[...document.querySelectorAll('.lp-closed td')].slice(0, 3).map((td) => td.textContent) == '1,2,0'")
        assert browser.evaluate("faults") == []
