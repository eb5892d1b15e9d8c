"""The title, with Lessons and Share beside it."""

import streamlit as st

from linreg_ui.lessons.book import library
from linreg_ui.panels.lesson import go_to
from linreg_ui.panels.markup import notice, show
from linreg_ui.panels.page import TITLE
from linreg_ui.panels.share import share_dialog
from linreg_ui.visit import Visit


def header(visit: Visit) -> None:
    with st.container(key="header", horizontal=True, wrap=False, vertical_alignment="center"):
        st.html(f"<h1>{TITLE}</h1>")
        menu = st.popover("Lessons", key="lessons-menu", on_change="rerun")
        sharing = st.button("Share")
    if menu.open:
        with menu:
            _lesson_menu(visit)
    if sharing:
        share_dialog(visit)


def _lesson_menu(visit: Visit) -> None:
    def begin(name: str) -> None:
        st.session_state["lessons-menu"] = False
        go_to(visit, name, 1)

    lessons, faults = library()
    for place, (name, lesson) in enumerate(lessons.items(), 1):
        st.button(f"{place}\\. {lesson.title}", key=f"lesson-{name}", type="tertiary", on_click=begin, args=(name,))
    show(*map(notice, faults))
