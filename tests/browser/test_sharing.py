import io
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence
from playwright.sync_api import expect

from benchmarks.harness import Server
from linreg_ui.figures.style import PALETTE

SMALL = "hours,score\n1,52\n2,61\n4,75\n5,88\n"


def test_a_shared_link_restores_the_whole_screen(visit):
    app = visit("seed=3&pin=lr_0.02~steps_90~optimizer_adam&edits=-1_2_1&residuals=squares")
    app.tab("Mathematics")
    for button in ("Back to the start", "Step forward", "Step forward"):
        app.press(button)
    app.says("step 2 to step 3")
    link = app.share_link()
    expect(app.page.get_by_alt_text("QR code of the link")).to_be_visible()
    other = visit(url=link)
    other.says("step 2 to step 3")
    assert other.get("step") == "2"
    for page in (app, other):
        page.page.keyboard.press("Escape")
        page.tab("Fit")
    assert [other.picture(panel) for panel in ("map", "fit")] == [app.picture(panel) for panel in ("map", "fit")]
    visit(url=link[:-25]).says("cut off")


def test_data_enters_a_link_only_on_request(visit):
    app = visit()
    app.upload("study.csv", SMALL)
    app.says("all 4 rows fitted")
    app.type_rate("0.33")
    app.address_has("lr=0.33")
    bare, closed = app.share_link(), app.row("closed").all_inner_texts()
    assert "packed" not in bare
    app.page.get_by_text("Put my data in the link").click()
    code = app.page.get_by_role("dialog").locator("code").first
    expect(code).to_contain_text("packed=")
    expect(visit(url=code.inner_text()).row("closed")).to_have_text(closed)

    other = visit(url=bare)
    other.says("need the file “study.csv”")
    other.upload("renamed.csv", SMALL)
    expect(other.row("closed")).to_have_text(closed)
    other.has("lr", "0.33")

    third = visit()
    third.upload("scenario.linreg", app.download("Scenario file"))
    expect(third.row("closed")).to_have_text(closed)
    third.has("lr", "0.33")


def test_the_exported_page_replays_offline(visit, tmp_path):
    app = visit("lr=0.2")
    app.press("Share")
    (tmp_path / "run.html").write_bytes(app.download("Offline player (HTML)"))
    replay = visit(url=(tmp_path / "run.html").as_uri(), offline=True)
    replay.has("lr", "0.2")
    replay.page.keyboard.press("End")
    expect(replay.row("descent")).to_have_text(app.row("closed").all_inner_texts())
    replay.drag(replay.spot(replay.rate), replay.spot(replay.rate, 0.99))
    replay.has("status", "diverged")


def test_a_plot_saves_with_its_moving_layer(visit):
    app = visit("step=12")
    app.page.get_by_label("Save this plot").first.click()
    texts = [text.strip() for text in ElementTree.fromstring(app.download("SVG")).itertext()]
    assert {"closed form", "intercept"} <= set(texts)
    app.page.get_by_label("Save this plot").first.click()
    image = Image.open(io.BytesIO(app.download("PNG"))).convert("RGB")
    assert (196, 74, 0) in {colour for _, colour in image.getcolors(10**6)}


def test_an_open_page_comes_back_after_a_restart(visit):
    with Server(prefix="/class") as server:
        plain, with_file = visit(url=f"{server.url}?noise=2.5"), visit(url=server.url)
        plain.type_rate("0.2")
        plain.address_has("lr=0.2")
        with_file.upload("study.csv", SMALL)
        with_file.address_has("file=study.csv")
        closed = plain.row("closed").all_inner_texts()
        server.stop()
        server.start()
        # The browser waits longer and longer between its attempts to reconnect.
        expect(with_file.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-connection-state", "CONNECTED", timeout=90_000
        )
        with_file.type_rate("0.125")
        with_file.address_has("file=study.csv.*lr=0.125")
        with_file.says("all 4 rows fitted")
        expect(plain.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-connection-state", "CONNECTED", timeout=90_000
        )
        plain.type_rate("0.25")
        plain.address_has("noise=2.5.*lr=0.25")
        assert plain.row("closed").all_inner_texts() == closed
        assert "Traceback" not in server.log


def test_the_exported_page_never_shows_a_rate_over_another_rates_path(visit, tmp_path):
    app = visit("optimizer=adam&lr=0.123&step=5&pin=lr_0.02~steps_90")
    app.press("Share")
    (tmp_path / "run.html").write_bytes(app.download("Offline player (HTML)"))
    replay = visit(url=(tmp_path / "run.html").as_uri(), offline=True)
    box = replay.page.get_by_label("Type a rate")
    expect(box).not_to_be_editable()
    expect(replay.page.locator(".lp-pins")).to_contain_text("rate 0.02")
    replay.page.mouse.click(*replay.spot(replay.rate, 0.3))
    rate = box.input_value()
    assert replay.get("lr") == rate != "0.123"
    expect(replay.row("descent")).to_have_text(
        visit(f"optimizer=adam&lr={rate}&step=5").row("descent").all_inner_texts()
    )


def test_a_column_name_stays_text_in_the_exported_page(visit, tmp_path):
    name = "</script><b>é"
    app = visit()
    app.upload("odd.csv", SMALL.replace("score", name))
    app.says("all 4 rows fitted")
    app.press("Share")
    (tmp_path / "run.html").write_bytes(app.download("Offline player (HTML)"))
    replay = visit(url=(tmp_path / "run.html").as_uri(), offline=True)
    expect(replay.page.locator(".lp-lead")).to_contain_text(f"predicts {name} with")
    assert name in replay.labels("fit", "still")
    assert replay.page.locator("b", has_text="é").count() == 0


def test_the_animation_shows_what_the_stage_does(visit):
    app = visit("rows=20&batch=5&steps=12&lr=0.1&residuals=squares&pin=lr_0.02~steps_12~optimizer_adam&step=0")
    app.press("Share")
    app.page.evaluate(
        """() => {
            const { fillText } = CanvasRenderingContext2D.prototype;
            window.words = new Set();
            CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
                if (!this.canvas.isConnected) words.add(text);
                fillText.call(this, text, ...rest);
            };
        }"""
    )
    image = Image.open(io.BytesIO(app.download("Animation (GIF)")))
    words = app.page.evaluate("[...words]")
    assert {"true", "◎ this step's batch", "A: Adam"} <= set(words)
    assert any(text.startswith("A Adam") and "0.02" in text for text in words)
    first, *_, last = (np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(image))

    def tinted(frame):
        """The share of the right half that the squares' pale orange covers."""
        red, _, blue = frame[:, frame.shape[1] // 2 :].T
        return np.mean(red > blue + 10)

    assert image.n_frames > 10
    assert tinted(first) > 0.2 > tinted(last) > 0.01
    for idea in ("descent", "closed", "truth"):
        assert np.abs(last - ImageColor.getrgb(PALETTE["light"][idea])).sum(axis=2).min() < 30


@pytest.mark.parametrize("button", ["Scenario file", "Offline player (HTML)"])
def test_escape_closes_share_after_a_download(visit, button):
    app = visit()
    app.press("Share")
    assert app.download(button)
    app.idle()
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_role("dialog")).to_have_count(0)


def test_copy_works_without_the_clipboard_api_which_plain_http_lacks(visit):
    app = visit("lr=0.2")
    app.page.evaluate("delete Navigator.prototype.clipboard")
    link = app.share_link()
    app.page.get_by_role("button", name="Copy the link").click()
    app.says("Copied")
    app.page.keyboard.press("Escape")
    box = app.page.get_by_label("Type a rate")
    box.click()
    app.page.keyboard.press("ControlOrMeta+a")
    app.page.keyboard.press("ControlOrMeta+v")
    expect(box).to_have_value(link)
