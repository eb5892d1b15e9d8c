"""A visitor's Streamlit session: their visit, their address, their uploads and their leaving."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import Timer
from typing import cast

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile
from threadpoolctl import threadpool_limits

from linreg_ui.host.component import Component
from linreg_ui.lab.cache import progress
from linreg_ui.lessons.book import open_query
from linreg_ui.state import links
from linreg_ui.visit import Visit


@dataclass
class Session:
    visit: Visit
    component: Component = field(default_factory=Component)
    address: links.Query | None = None
    """What the address bar stands for. A short link stays as it was typed until something changes."""
    here: str = ""
    """The page's own address. Inside a frame, only the browser knows it."""
    picture: object = None
    sidebar: object = None
    """What the stage and the sidebar were last drawn from."""
    stored_digest: str | None = None
    """The file that the browser has been given to keep."""
    uploads: int = 0
    upload_was_blocked: bool = False
    farewell: Timer | None = None


def current() -> Session:
    progress.set(lambda label: st.spinner(label, show_time=True))
    if "session" not in st.session_state:
        query = {key: st.query_params.get_all(key) for key in st.query_params}
        here = (st.context.url or "").partition("?")[0].rstrip("/") + "/"
        st.session_state["session"] = Session(Visit(open_query(query)), here=here)
    return cast(Session, st.session_state["session"])


@cache
def _styles() -> str:
    threadpool_limits(1)  # visitors' matrices are small, and BLAS threads that wait for work spin on a core
    sheets = sorted(Path(__file__).parent.glob("*.css"))
    return f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>"


def set_up() -> None:
    st.html(_styles())
    _watch_connection(current())


def _left(session: Session) -> None:
    """Streamlit drops a closed session only when it needs the room, so the visitor's data is freed here."""
    session.farewell = Timer(st.get_option("server.disconnectedSessionTTL"), session.visit.forget_files)
    session.farewell.daemon = True
    session.farewell.start()


@st.cache_resource(scope="session", show_spinner=False, on_release=_left)
def _watch_connection(_session: Session) -> Session:
    """Streamlit releases this when the connection closes, and it runs again if the visitor comes back."""
    if _session.farewell:
        _session.farewell.cancel()
    return _session


def keep_address(session: Session) -> None:
    query = session.visit.query()
    if session.address not in (None, query):
        st.query_params.from_dict(query)
    session.address = query


def take_upload(key: str) -> tuple[str, bytes] | None:
    """The uploader's file. Streamlit would keep its own copy until the visit ends, so that is removed."""
    file, context = st.session_state.get(key), get_script_run_ctx()
    if not isinstance(file, UploadedFile) or context is None:
        return None
    if isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return file.name, file.getvalue()
