"""Trouble, notices, and the first open question."""

from functools import partial

import streamlit as st

from linreg_ui.host.session import Session
from linreg_ui.lab.sources import LABELS
from linreg_ui.panels.markup import literal, notice, show
from linreg_ui.state import events
from linreg_ui.text.names import short


def notices(session: Session) -> None:
    visit, screen = session.visit, session.visit.screen
    row = partial(st.container, horizontal=True, vertical_alignment="center")
    with st.container(key="notices"):
        if screen.trouble:
            upload = screen.shown.upload
            on_stage = short(upload.name) if upload else LABELS[screen.shown.settings.data]
            with row():
                tone = "info" if screen.needs_file else "error"
                show(notice(f"{screen.trouble} Meanwhile the stage shows “{on_stage}”.", tone))
                st.button("Stay with that", on_click=visit.dispatch, args=(events.GiveUp(),))
        if screen.notices:
            with row():
                show(*map(notice, screen.notices))
                if session.upload_was_blocked:
                    st.link_button("Open in a new tab", visit.link(session.here))
                st.button("Dismiss", on_click=visit.dismiss)
        for question in screen.questions[:1]:
            with row():
                more = f" (1 of {len(screen.questions)} questions)" * (len(screen.questions) > 1)
                show(notice(question.text + more))
                for place, (label, values) in enumerate(question.answers.items()):
                    key, style = f"answer-{hash(question.text)}-{place}", "secondary" if place else "primary"
                    st.button(literal(label), key, type=style, on_click=partial(visit.change, **values))  # type: ignore[arg-type]
