"""One HTML file that replays the run with the same player, and needs no network."""

import base64
import json

from linreg_ui.figures.style import PALETTE
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.workbench import Workbench
from linreg_ui.player import assets
from linreg_ui.player.payload import lasting_parts, moment
from linreg_ui.player.wire import encode


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def page(experiment: Experiment) -> bytes:
    """The visitor's text travels only inside the encoded message, never as markup."""
    bench = Workbench()
    parts = lasting_parts(experiment, bench)
    message = encode({"parts": parts, "moment": moment(experiment, bench, parts["ladder"])})
    # A module inside a data: address cannot import by relative path, so each is given a name.
    imports = {
        f"player/{name}": "data:text/javascript;base64," + _base64(source.replace('from "./', 'from "player/').encode())
        for name, source in assets.modules().items()
    }
    light, dark = PALETTE["light"], PALETTE["dark"]
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gradient descent</title>
<style>
body {{ margin: 16px; background: {light["paper"]}; color: {light["ink"]}; }}
main {{ --stage-height: max(480px, 100vh - 32px); }}
@media (prefers-color-scheme: dark) {{ body {{ background: {dark["paper"]}; color: {dark["ink"]}; }} }}
{assets.stylesheet()}
</style>
<main></main>
<script>{assets.plotly_script().read_text(encoding="utf-8")}</script>
<script type="importmap">{json.dumps({"imports": imports})}</script>
<script type="module">
import {{ replay }} from "player/offline.js";
replay(document.querySelector("main"), "{_base64(message)}");
</script>
</html>
""".encode()
