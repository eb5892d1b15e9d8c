import io
import xml.etree.ElementTree as ElementTree

from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import Server

SMALL = "hours,score\n1,52\n2,61\n4,75\n5,88\n"


def test_a_shared_link_restores_the_whole_screen(visit):
    app = visit("seed=3&pin=lr_0.02~steps_90~optimizer_adam&edits=-1_2_1&residuals=squares")
    app.tab("Mathematics")
    for button in ("Back to the start", "Step forward", "Step forward"):
        app.press(button)
    app.says("From step 2 to step 3")
    link = app.share_link()
    expect(app.page.get_by_alt_text("QR code of the link")).to_be_visible()
    other = visit(url=link)
    other.says("From step 2 to step 3")
    assert other.get("step") == "2"
    assert [other.picture(panel) for panel in ("surface", "fit")] == [
        app.picture(panel) for panel in ("surface", "fit")
    ]
    visit(url=link[:-25]).says("cut off")


def test_data_enters_a_link_only_on_request(visit):
    app = visit()
    app.upload("study.csv", SMALL)
    app.says("All 4 rows used")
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
    replay.rate.press("End")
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
        expect(with_file.page.get_by_text("need the file “study.csv”")).to_be_visible(timeout=90_000)
        with_file.upload("study.csv", SMALL)
        with_file.says("All 4 rows used")
        expect(plain.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-connection-state", "CONNECTED", timeout=90_000
        )
        plain.type_rate("0.25")
        plain.address_has("noise=2.5.*lr=0.25")
        assert plain.row("closed").all_inner_texts() == closed
        assert "Traceback" not in server.log
