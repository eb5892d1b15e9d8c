"""A folder of the player's files and plotly.js, for Streamlit to serve."""

import atexit
import gzip
import json
import shutil
import tempfile
import zlib
from functools import cache
from pathlib import Path
from threading import Lock

from linreg_ui.player.assets import plotly_script, sources

_packing = Lock()


def served_folder() -> Path:
    with _packing:
        folder = _packed()
        if not (folder / "plotly.js.gz").exists():  # the system may tidy away old temporary files
            _packed.cache_clear()
            folder = _packed()
        return folder


@cache
def _packed() -> Path:
    """Streamlit would compress the files anew for every visitor, so it is given compressed copies."""
    root = Path(tempfile.mkdtemp(prefix="linreg-playground-"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    script = plotly_script().read_bytes()
    # The folder's name changes with its contents, so that proxies and browsers may keep them for good.
    adapter = {path.name: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("web/*.js"))}
    player = json.dumps(sources() | adapter).encode()
    folder = root / f"{zlib.crc32(player, zlib.crc32(script)):08x}"
    folder.mkdir()
    (folder / "player.json.gz").write_bytes(gzip.compress(player, 9))
    (folder / "plotly.js.gz").write_bytes(gzip.compress(script, 6))
    return folder
