import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import Server, direct, free_port, wait_for
from tests.browser.driver import Driver
from tests.conftest import unavailable
from tests.references import ROOT

TABLE = "hours,score\n1,52\n2,61\n4,75\n5,88\n"


@contextmanager
def nginx(site, folder):
    """Serves `site` on a free port of loopback, in place of port 80."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or unavailable("nginx is missing")
    port, kinds = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    site = site.replace("listen 80;", f"listen 127.0.0.1:{port}; location = /ready {{ return 200; }}")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    main = f"daemon off; pid {folder}/pid; error_log {folder}/errors; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {paths}\n{site} }}")
    process = subprocess.Popen([program, "-c", folder / "nginx.conf", "-e", folder / "errors"])
    try:
        wait_for(f"http://127.0.0.1:{port}/ready", process)
        yield f"http://127.0.0.1:{port}/"
    finally:
        process.terminate()
        process.wait()


def shipped_site(replicas):
    site = (ROOT / "deploy" / "nginx.conf").read_text()
    for usual, replica in zip((8501, 8502), replicas, strict=True):
        site = site.replace(f":{usual};", f":{replica.port};")
    return site


def framing(server, path, folder, source=None):
    """A site with the app under `path`. Its every other page is a frame around that, or around `source`."""
    frame = f'<body style="margin:0"><iframe src="{source or path}?$args" width="1270" height="710"></iframe>'
    site = f"""server {{
        listen 80;
        location / {{ default_type text/html; return 200 '{frame}'; }}
        location {path} {{
            proxy_pass {server.url};
            proxy_http_version 1.1;
            proxy_buffering off;
            proxy_set_header Host $http_host;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
        }}
    }}"""
    return nginx(site, folder)


def upload_in(frame):
    expect(frame.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    file = {"name": "study.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    frame.locator("input[type=file]").first.set_input_files(file)


def share_link_in(frame):
    frame.get_by_role("button", name="Share", exact=True).click()
    return frame.get_by_role("dialog").locator("code").first.inner_text()


def connections(replica):
    return sum(link.status == "ESTABLISHED" for link in psutil.Process(replica.process.pid).net_connections())


def test_two_replicas_behind_nginx_survive_losing_one(visit, tmp_path):
    options = {"prefix": "/playground", "environment": {"STREAMLIT_SERVER_COOKIE_SECRET": "shared-for-this-test"}}
    first, second = Server(**options), Server(**options)
    with first, second, nginx(shipped_site([first, second]), tmp_path) as site:
        app = visit(url=(url := f"{site}playground"))
        app.upload("study.csv", TABLE + "3,66\n6,90\n" * 150_000)
        app.says("300,004 rows")
        app.press("Share")
        rows = app.download("Data").splitlines()  # in several pieces
        assert [int(row.split(b",")[0]) for row in rows[1:]] == list(range(1, 300_005))
        app.page.keyboard.press("Escape")
        app.upload("small.csv", TABLE)
        app.address_has("small.csv")
        app.type_rate("0.2")
        app.address_has("lr=0.2")
        closed = app.row("closed").all_inner_texts()

        assert sorted(min(connections(replica), 1) for replica in (first, second)) == [0, 1]
        with app.page.expect_websocket():
            max(first, second, key=connections).stop()
        # The other replica gets the settings from the address, and the file from the browser's own copy.
        app.type_rate("0.3")
        app.address_has("small.csv.*lr=0.3")
        app.says("Remove file")
        expect(app.row("closed")).to_have_text(closed)
        assert app.share_link().startswith(url)
        assert b"4,75" in app.download("Data")
        assert direct.open(f"{url}/?file={'a' * 9000}").status == 200

        for replica in (first, second):
            replica.stop()
        with pytest.raises(HTTPError, match="502"):
            direct.open(f"{url}/?packed=private")
    assert "private" not in (tmp_path / "errors").read_text()


def test_a_stand_in_for_community_cloud(visit, tmp_path):
    """It shows the app in a frame under /~/+/, strips that from each request, and forces fastReruns on."""
    with Server("--runner.fastReruns=true") as server, framing(server, "/~/+/", tmp_path) as outer:
        app = visit(url=f"{outer}?seed=4", wait=False)
        inner = app.page.frame_locator("iframe")
        expect(inner.get_by_test_id("player")).to_have_attribute("data-step", re.compile(r"\d"))
        for _ in range(5):  # each click interrupts the run before it
            inner.get_by_role("button", name="New sample").click()
        inner.get_by_role("tab", name="Compare").click()
        inner.get_by_role("button", name="Rates", exact=True).click()
        expect(inner.locator(".lp-chart .main-svg").first).to_be_visible()
        upload_in(inner)
        expect(inner.get_by_role("button", name="Remove file")).to_be_visible()
        assert share_link_in(inner).startswith(f"{outer}?v=")
        with app.page.expect_download() as download:
            inner.get_by_role("button", name="Data", exact=True).click()
        assert b"4,75" in download.value.path().read_bytes()
        assert "Traceback" not in server.log


def test_share_gives_the_playgrounds_address_inside_a_course_page_of_the_same_origin(visit, server, tmp_path):
    with framing(server, "/playground/", tmp_path) as outer:
        inner = visit(url=f"{outer}week-3/?seed=4", wait=False).page.frame_locator("iframe")
        expect(inner.get_by_test_id("player")).to_have_attribute("data-step", re.compile(r"\d"))
        assert re.match(f"{outer}playground/[?].*seed=4", share_link_in(inner))


def test_a_frame_on_another_site_offers_a_new_tab_for_uploads(browser, server, tmp_path):
    with framing(server, "/unused/", tmp_path, source=server.url) as outer, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{outer.replace('127.0.0.1', 'localhost')}?seed=4")
        inner = page.frame_locator("iframe")
        expect(inner.get_by_test_id("player")).to_have_attribute("data-step", re.compile(r"\d"))
        upload_in(inner)
        with context.expect_page() as opening:
            inner.get_by_role("link", name="Open in a new tab").click()
        app = Driver(opening.value)
        app.ready()
        app.address_has("seed=4")
        app.upload("study.csv", TABLE)
        app.says("Remove file")


@pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX environment's layout")
def test_the_wheel_runs_the_same_themed_app_away_from_the_checkout(visit, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", tmp_path / "site"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True, capture_output=True)
    command, environment = (
        [str(tmp_path / "site" / "bin" / "linreg-playground")],
        {"PYTHONPATH": str(tmp_path / "site")},
    )
    with Server(command=command, folder=tmp_path, environment=environment) as server:
        app = visit(url=f"{server.url}?data=one-feature")
        expect(app.row("closed").first).to_have_text("2.992")
        expect(app.sidebar).to_have_css("background-color", "rgb(243, 245, 248)")
        listening = [link for link in psutil.Process(server.process.pid).net_connections() if link.status == "LISTEN"]
        assert [link.laddr.ip for link in listening] == ["127.0.0.1"]
