"""Keep the sessions whose connection has closed, in case they come back, and then free them on time.

Streamlit's own store holds only 128, which a lecture hall's Wi-Fi can exceed, and it frees
an expired session only when another one leaves.
"""

import asyncio
from typing import Any

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.session_manager import SessionInfo, SessionStorage

MOST_KEPT = 2000


class Departures(SessionStorage):
    """Streamlit calls this from its event loop."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._kept: dict[str, tuple[SessionInfo, asyncio.TimerHandle]] = {}

    def get(self, session_id: str) -> SessionInfo | None:
        return self._kept[session_id][0] if session_id in self._kept else None

    def save(self, session_info: SessionInfo) -> None:
        name = session_info.session.id
        self._kept[name] = session_info, asyncio.get_running_loop().call_later(self._seconds, self._end, name)
        if len(self._kept) > MOST_KEPT:
            self._end(next(iter(self._kept)))

    def delete(self, session_id: str) -> None:
        self._kept.pop(session_id)[1].cancel()

    def _end(self, session_id: str) -> None:
        ended = self._kept[session_id][0].session
        self.delete(session_id)
        if "session" in ended.session_state:
            # In a thread, because it waits for any fit that the visitor left running.
            asyncio.get_running_loop().run_in_executor(None, ended.session_state["session"].visit.forget_files)
        ended.shutdown()
        ended.session_state.clear()

    def list(self) -> list[SessionInfo]:
        return [info for info, _ in self._kept.values()]


def keep_departed_sessions() -> None:
    manager: Any = getattr(Runtime.instance(), "_session_mgr", None)  # AppTest has none
    if manager:
        manager._session_storage = Departures(st.get_option("server.disconnectedSessionTTL"))
