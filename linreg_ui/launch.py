"""The `linreg-playground` command."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    """Run the page, passing any arguments on to `streamlit run`."""
    package = Path(__file__).parent
    installed = package / "app" / "streamlit_app.py"
    script = installed if installed.exists() else package.parent / "streamlit_app.py"
    cli.main(["run", str(script), *sys.argv[1:]], prog_name="linreg-playground")
