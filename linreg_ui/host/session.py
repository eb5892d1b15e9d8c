"""A visitor's Streamlit session: their visit, their address, and each run of their page."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import cast

import streamlit as st

from linreg_ui.host import process
from linreg_ui.host.component import Component
from linreg_ui.lab.jobs import progress
from linreg_ui.lab.memory import MEMORY
from linreg_ui.lessons.book import open_query
from linreg_ui.state import links
from linreg_ui.visit import Visit

NEWCOMER_BYTES = 25_000_000  # far more than one needs, so that those already here can go on
_running: ContextVar[bool] = ContextVar("running", default=False)


@dataclass
class Session:
    visit: Visit
    component: Component = field(default_factory=Component)
    address: links.Query | None = None
    """What the address bar stands for. A short link stays as it was typed until something changes."""
    addresses: dict[str, links.Query] = field(default_factory=dict)
    """The last one for each source of data, outside the lessons."""
    here: str = ""
    """The page's own address. Inside a frame, only the browser knows it."""
    picture: tuple[object, ...] = ()
    sidebar: object = None
    """What the stage and the sidebar were last drawn from."""
    stored_digest: str | None = None
    """The file that the browser has been given to keep."""
    uploads: int = 0
    upload_was_blocked: bool = False


def current() -> Session:
    progress.set(lambda label: st.spinner(label, show_time=True))
    if "session" not in st.session_state:
        process.prepare()
        if not MEMORY.make_room(NEWCOMER_BYTES):
            st.info("The server is full at the moment. Reload this page in a minute, and it will open as it was sent.")
            st.stop()
        query = {key: st.query_params.get_all(key) for key in st.query_params}
        here = (st.context.url or "").partition("?")[0].rstrip("/") + "/"
        st.session_state["session"] = Session(Visit(open_query(query)), here=here)
    return cast(Session, st.session_state["session"])


@contextmanager
def running() -> Iterator[Session]:
    """Around the page, and around each part that can run alone. Between runs only the cache holds any results."""
    session, nested = current(), _running.get()
    _running.set(True)
    try:
        yield session
    finally:
        _running.set(nested)
        if not nested:
            with session.visit.lock:
                session.visit.rest()


@cache
def _styles() -> str:
    sheets = sorted(Path(__file__).parent.glob("*.css"))
    return f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>"


def set_up() -> None:
    st.html(_styles())


def keep_address(session: Session) -> None:
    query = session.visit.query()
    if session.address not in (None, query):
        st.query_params.from_dict(query)
    session.address = query
    state = session.visit.state
    if not (state.requested.lesson or state.failed):
        session.addresses[state.requested.data] = query
    session.addresses = {old.data: session.addresses[old.data] for old in state.shelf if old.data in session.addresses}
