"""The player's own files, and the plotly.js that the plotly package ships."""

import importlib.util
from functools import cache
from pathlib import Path

WEB = Path(__file__).parent / "web"


def plotly_script() -> Path:
    package = importlib.util.find_spec("plotly")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("plotly")
    return Path(package.origin).parent / "package_data" / "plotly.min.js"


@cache
def sources() -> dict[str, str]:
    """The modules and the stylesheet, by file name."""
    paths = sorted(path for path in WEB.iterdir() if path.suffix in (".js", ".css") and path.name != "types.js")
    return {path.name: path.read_text(encoding="utf-8") for path in paths}
