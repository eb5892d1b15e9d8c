"""What surrounds the playground: its styles, the visitor's state, notices and the address bar."""

from functools import cache
from pathlib import Path
from threading import Timer
from typing import cast

import streamlit as st
from threadpoolctl import threadpool_limits

from linreg_ui.lab.sources import LABELS
from linreg_ui.lab.workbench import Workbench
from linreg_ui.panels.markup import notice, show
from linreg_ui.player.mount import Component
from linreg_ui.visit import Visit
from linreg_ui.words import short

TITLE = "Linear regression playground"
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><g fill="none" stroke="#0067a5" stroke-width="2.5" '
    'transform="rotate(35 16 16)"><ellipse cx="16" cy="16" rx="15" ry="10"/></g>'
    '<circle cx="16" cy="16" r="5" fill="#c44a00"/></svg>'
)


@cache
def _styles() -> str:
    return f"<style>{(Path(__file__).parent / 'page.css').read_text(encoding='utf-8')}</style>"


@cache
def _share_the_cores() -> None:
    """Visitors' matrices are small, and BLAS threads that wait for work spin on the core that others need."""
    threadpool_limits(1)


def set_up() -> None:
    _share_the_cores()
    st.set_page_config(page_title=TITLE, page_icon=_ICON, layout="wide")
    st.html(_styles())
    _watch_connection(current_visit())


def _left(visit: Visit) -> None:
    """Streamlit drops a closed session only when it needs the room, so the visitor's data is freed here."""
    visit.farewell = Timer(st.get_option("server.disconnectedSessionTTL"), visit.forget)
    visit.farewell.daemon = True
    visit.farewell.start()


@st.cache_resource(scope="session", show_spinner=False, on_release=_left)
def _watch_connection(_visit: Visit) -> Visit:
    """Streamlit releases this when the connection closes, and it runs again if the visitor comes back."""
    if _visit.farewell:
        _visit.farewell.cancel()
    return _visit


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        query = {key: st.query_params.get_all(key) for key in st.query_params}
        st.session_state["component"] = Component()
        st.session_state["visit"] = Visit(query, Workbench(lambda label: st.spinner(label, show_time=True)))
    return cast(Visit, st.session_state["visit"])


def component() -> Component:
    return cast(Component, st.session_state["component"])


def notices(visit: Visit) -> None:
    """Always exactly one element, because the stage would be remounted if its place in the page moved."""
    if not visit.notices and not visit.trouble:
        st.empty()
        return
    with st.container(key="notices", horizontal=True, vertical_alignment="center"):
        upload = visit.shown.upload
        on_stage = short(upload.name) if upload else LABELS[visit.shown.settings.data]
        trouble = f"{visit.trouble} Meanwhile the stage shows “{on_stage}”." if visit.trouble else ""
        show(trouble and notice(trouble, "info" if visit.needs_file else "error"), *map(notice, visit.notices))
        if visit.trouble:
            st.button("Stay with that", on_click=visit.give_up)
        else:
            st.button("Dismiss", on_click=visit.notices.clear)


def keep_address(visit: Visit) -> None:
    if (query := visit.link_query()) != visit.address:
        st.query_params.from_dict(query)
        visit.address = query
