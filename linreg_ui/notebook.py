"""The player's adapter for notebooks. It only carries messages between a visit and player/web/notebook.js."""

import json
import zlib
from collections.abc import Mapping
from functools import cache
from typing import Any

import anywidget
import traitlets

from linreg_ui.player.assets import sources
from linreg_ui.player.wire import encode
from linreg_ui.visit import Visit


@cache
def _module() -> str:
    """The whole player as one script. All the widgets on a page share one loaded copy of it."""
    files = json.dumps(sources())
    return f"""{sources()["link.js"]}
const adapter = (globalThis.linregNotebook{zlib.crc32(files.encode())} ??= link({files}, "notebook.js"));
export default {{ render: async (view) => (await adapter).render(view) }};"""


class PlayerWidget(anywidget.AnyWidget):
    _esm = _module()
    message = traitlets.Bytes().tag(sync=True)
    """The latest message. It is kept as state, so that a new view can draw while the kernel is busy."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        super().__init__(message=self._next_message())
        self.on_msg(self._hear)

    def _hear(self, _widget: object, report: Mapping[str, Any], _buffers: object) -> None:
        self._visit.hear(report)
        self.message = self._next_message()

    def _next_message(self) -> bytes:
        screen = self._visit.screen
        trouble = [f"{screen.trouble} The stage shows the last fit that worked."] if screen.trouble else []
        check = [screen.shown.check.message] if screen.shown.check else []
        return encode(self._visit.message() | {"notices": [*trouble, *screen.notices, *check]})
