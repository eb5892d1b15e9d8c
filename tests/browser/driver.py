"""What a visitor does, in the words of the page."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect


class Driver:
    def __init__(self, page):
        self.page, self.frames = page, []
        self.player = page.get_by_test_id("player")
        self.rate = page.get_by_role("slider", name="Learning rate")
        self.sidebar = page.get_by_test_id("stSidebar")
        self.verdict = page.locator(".lp-verdict")
        page.on("websocket", self._count_frames)

    def _count_frames(self, socket):
        socket.on("framesent", lambda frame: self.frames.append(frame))
        socket.on("framereceived", lambda frame: self.frames.append(frame))

    def ready(self):
        self.has("step", re.compile(r"\d"))

    def has(self, name, value):
        expect(self.player).to_have_attribute(f"data-{name}", value)

    def get(self, name):
        return self.player.get_attribute(f"data-{name}")

    def says(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def address_has(self, pattern):
        expect(self.page).to_have_url(re.compile(pattern))

    def idle(self):
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")

    @property
    def query(self):
        return parse_qs(urlsplit(self.page.url).query)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def unfold(self, label):
        self.page.locator("summary", has_text=label).click()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def choose(self, label, option):
        # A list closes when its box moves, so the page must have finished unfolding and scrolling.
        box = self.page.get_by_role("combobox", name=label)
        expect(box).to_be_visible()
        self.idle()
        self.page.wait_for_function("document.getAnimations().every((motion) => motion.playState !== 'running')")
        box.scroll_into_view_if_needed()
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        box.click()
        self.page.get_by_role("option", name=option).first.click()

    def type_rate(self, text):
        self.page.get_by_label("Type a rate").fill(text)
        self.page.keyboard.press("Enter")

    def upload(self, name, data):
        content = data.encode() if isinstance(data, str) else data
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.idle()
        self.page.locator("input[type=file]").first.set_input_files(file)

    def download(self, button):
        with self.page.expect_download(timeout=60_000) as waiting:
            self.page.get_by_role("button", name=button, exact=True).click()
        return waiting.value.path().read_bytes()

    def row(self, solver):
        """The stage's numbers for "descent" or "closed"."""
        return self.page.locator(f".lp-{solver} td")

    def numbers(self, solver):
        """The first two parameters in that row."""
        return [float(text.replace("−", "-").replace(",", "")) for text in self.row(solver).all_inner_texts()[:2]]

    def picture(self, panel="map"):
        return self.page.locator(f".lp-{panel} .lp-moving").evaluate("canvas => canvas.toDataURL()")

    def plot(self, panel, expression):
        """Evaluates JavaScript in which `plot` is that panel of the stage."""
        return self.page.locator(f".lp-{panel}").evaluate(f"({{plot}}) => {expression}")

    def labels(self, panel, layer="moving"):
        """The words that are painted on a panel."""
        return self.plot(panel, f"plot.shapes.{layer}.flatMap((shape) => shape.text ?? [])")

    def draws(self, panel, pattern):
        """Waits for a painted label that matches."""
        self.page.wait_for_function(
            "([panel, pattern]) => document.querySelector(panel).plot.shapes.moving"
            ".some(({text}) => text && RegExp(pattern).test(text))",
            arg=[f".lp-{panel}", pattern],
        )

    def at(self, panel, x, y):
        """Where on the screen a panel draws that point."""
        box = self.page.locator(f".lp-{panel} .lp-area").bounding_box()
        across, down = self.plot(panel, f"plot.axes.toPixel({x}, {y})")
        return box["x"] + across, box["y"] + down

    def points(self):
        """The data points on the Fit tab, in the data's units."""
        return self.plot("fit", "Array.from(plot.axes.panel.x, (x, row) => [x, plot.axes.panel.y[row]])")

    def swipe(self, source, target, moves=6):
        touch = self.page.context.new_cdp_session(self.page)
        for move in range(moves + 1):
            x, y = (a + (b - a) * move / moves for a, b in zip(source, target, strict=True))
            kind = "touchMove" if move else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def spot(self, locator, across=0.5, down=0.5):
        box = locator.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def drag(self, source, target, release=True):
        self.page.mouse.move(*source)
        self.page.mouse.down()
        self.page.mouse.move(*target, steps=5)
        if release:
            self.page.mouse.up()

    def share_link(self):
        self.press("Share")
        return self.page.get_by_role("dialog").locator("code").first.inner_text()
