"""Serve the player's modules and the plotly.js that the plotly package ships."""

import atexit
import gzip
import importlib.util
import shutil
import tempfile
import zlib
from functools import cache
from pathlib import Path
from threading import Lock

WEB = Path(__file__).parent / "web"
_packing = Lock()


def plotly_script() -> Path:
    package = importlib.util.find_spec("plotly")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("plotly")
    return Path(package.origin).parent / "package_data" / "plotly.min.js"


@cache
def modules() -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(WEB.glob("*.js"))}


def stylesheet() -> str:
    return (WEB / "player.css").read_text(encoding="utf-8")


def served_folder() -> Path:
    with _packing:
        folder = _packed()
        if not (folder / "plotly.js.gz").exists():  # the system may tidy away old temporary files
            _packed.cache_clear()
            folder = _packed()
        return folder


@cache
def _packed() -> Path:
    """Streamlit would compress plotly.js anew for every visitor, so it is given a compressed copy."""
    root = Path(tempfile.mkdtemp(prefix="linreg-playground-"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    script = plotly_script().read_bytes()
    # The folder's name changes with its contents, so that proxies and browsers may keep them for good.
    version = zlib.crc32("".join([*modules().values(), stylesheet()]).encode(), zlib.crc32(script))
    folder = shutil.copytree(WEB, root / f"{version:08x}")
    (folder / "plotly.js.gz").write_bytes(gzip.compress(script, 6))
    return folder
