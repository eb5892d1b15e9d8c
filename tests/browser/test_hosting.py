import shutil
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import Server, direct, free_port, wait_for
from tests.conftest import unavailable
from tests.references import ROOT

TABLE = "hours,score\n1,52\n2,61\n4,75\n5,88\n"


@contextmanager
def nginx(replicas, folder):
    """The shipped configuration, with only its ports changed."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or unavailable("nginx is missing")
    port, site = free_port(), (ROOT / "deploy" / "nginx.conf").read_text()
    site = site.replace("listen 80;", f"listen 127.0.0.1:{port};")
    for usual, replica in zip((8501, 8502), replicas, strict=True):
        site = site.replace(f":{usual};", f":{replica.port};")
    paths = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; pid {folder}/pid; events {{}} http {{ access_log off; {paths}\n{site} }}"
    )
    process = subprocess.Popen([program, "-c", folder / "nginx.conf", "-e", folder / "errors"])
    try:
        wait_for(f"http://127.0.0.1:{port}/playground/_stcore/health", process)
        yield f"http://127.0.0.1:{port}/playground"
    finally:
        process.terminate()
        process.wait()


def connections(replica):
    return sum(link.status == "ESTABLISHED" for link in psutil.Process(replica.process.pid).net_connections())


def test_two_replicas_behind_nginx_survive_losing_one(visit, tmp_path):
    options = {"prefix": "/playground", "environment": {"STREAMLIT_SERVER_COOKIE_SECRET": "shared-for-this-test"}}
    with Server(**options) as first, Server(**options) as second, nginx([first, second], tmp_path) as url:
        app = visit(url=url)
        app.upload("study.csv", TABLE + "3,66\n" * 300_000)
        app.says("All 300,004 rows used")
        app.upload("study.csv", TABLE)
        app.says("All 4 rows used")
        app.type_rate("0.2")
        app.address_has("lr=0.2")
        assert app.share_link().startswith(url)
        assert b"1,52" in app.download("Data")
        app.page.keyboard.press("Escape")
        closed = app.row("closed").all_inner_texts()

        assert sorted(min(connections(replica), 1) for replica in (first, second)) == [0, 1]
        max(first, second, key=connections).stop()
        expect(app.page.get_by_text("need the file “study.csv”")).to_be_visible(timeout=60_000)
        app.upload("study.csv", TABLE)
        expect(app.row("closed")).to_have_text(closed)
        app.has("lr", "0.2")
        app.press("Share")
        assert b"4,75" in app.download("Data")
        assert direct.open(f"{url}/?file={'a' * 9000}").status == 200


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
        app = visit(url=f"{server.url}?lesson=two-roads")
        expect(app.row("closed").first).to_have_text("2.992")
        expect(app.sidebar).to_have_css("background-color", "rgb(243, 245, 248)")
        listening = [link for link in psutil.Process(server.process.pid).net_connections() if link.status == "LISTEN"]
        assert [link.laddr.ip for link in listening] == ["127.0.0.1"]
