"""The title, with the lessons and Share beside it."""

from html import escape
from itertools import count

import streamlit as st

from linreg_ui.host.session import Session
from linreg_ui.lessons.book import library
from linreg_ui.lessons.guide import begin
from linreg_ui.lessons.steps import Lesson
from linreg_ui.panels.markup import literal, notice, show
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
        st.button("New here?", type="primary", on_click=lambda: _begin(session.visit, next(iter(library()[0]))))
        menu = st.popover("Lessons", key="lessons-menu", on_change="rerun")
        sharing = st.button("Share")
    if menu.open:
        with menu:
            _lesson_menu(session.visit)
    if sharing:
        share_dialog(session)


def _begin(visit: Visit, name: str) -> None:
    st.session_state["lessons-menu"] = False
    visit.dispatch(begin(name, visit.state))


def _lesson_menu(visit: Visit) -> None:
    lessons, faults = library()
    groups: dict[str, list[Lesson]] = {}
    for lesson in lessons.values():
        groups.setdefault(lesson.group or "More lessons", []).append(lesson)
    places = count(1)
    with st.container(key="lesson-list"):
        show(*map(notice, faults))
        for group, members in groups.items():
            show(f'<p class="lr-title">{escape(group)}</p>')
            for lesson in members:
                label, key = literal(f"{next(places)}. {lesson.title}"), f"begin-{lesson.name}"
                st.button(label, key=key, type="tertiary", on_click=_begin, args=(visit, lesson.name))
