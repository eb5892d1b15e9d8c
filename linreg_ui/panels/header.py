"""The title, with the lessons and Share beside it."""

import streamlit as st

from linreg_ui.host.session import Session
from linreg_ui.lessons.book import library
from linreg_ui.panels.lesson import go_to
from linreg_ui.panels.markup import notice, show
from linreg_ui.panels.share import share_dialog
from linreg_ui.text.names import TITLE
from linreg_ui.visit import Visit

_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><g fill="none" stroke="#0067a5" stroke-width="2.5" '
    'transform="rotate(35 16 16)"><ellipse cx="16" cy="16" rx="15" ry="10"/></g>'
    '<circle cx="16" cy="16" r="5" fill="#c44a00"/></svg>'
)


def name_the_page() -> None:
    st.set_page_config(page_title=TITLE, page_icon=_ICON, layout="wide")


def header(session: Session) -> None:
    with st.container(key="header", horizontal=True, wrap=False, vertical_alignment="center"):
        st.html(f"<h1>{TITLE}</h1>")
        st.button("New here?", type="primary", on_click=lambda: go_to(session.visit, next(iter(library()[0])), 1))
        menu = st.popover("Lessons", key="lessons-menu", on_change="rerun")
        sharing = st.button("Share")
    if menu.open:
        with menu:
            _lesson_menu(session.visit)
    if sharing:
        share_dialog(session)


def _lesson_menu(visit: Visit) -> None:
    def begin(name: str) -> None:
        st.session_state["lessons-menu"] = False
        go_to(visit, name, 1)

    lessons, faults = library()
    for place, (name, lesson) in enumerate(lessons.items(), 1):
        st.button(f"{place}\\. {lesson.title}", key=f"lesson-{name}", type="tertiary", on_click=begin, args=(name,))
    show(*map(notice, faults))
