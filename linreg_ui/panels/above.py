"""What stands above the stage, each part only where it applies."""

from functools import partial

import streamlit as st

from linreg_ui.host.session import Session
from linreg_ui.lessons.progress import progress
from linreg_ui.panels.lesson import lesson_card
from linreg_ui.panels.model_line import model_line
from linreg_ui.panels.notices import notices
from linreg_ui.state.settings import GENERATED


def above_the_stage(session: Session) -> None:
    """An absent part leaves an empty element, because whatever moves to another place in the page is remounted."""
    visit, screen, settings = session.visit, session.visit.screen, session.visit.requested
    lesson = progress(visit.state, visit.shown)
    # The line stays while its choice cannot be fitted, so that the choice can be mended.
    has_columns = screen.dataset and not (settings.data in GENERATED or settings.lesson or settings.projector)
    parts = [
        partial(notices, session) if screen.notices or screen.trouble or screen.questions else None,
        partial(lesson_card, visit, lesson) if lesson else None,
        partial(model_line, visit) if has_columns else None,
    ]
    if not any(parts):
        st.empty()
        return
    with st.container():
        for part in parts:
            (part or st.empty)()
