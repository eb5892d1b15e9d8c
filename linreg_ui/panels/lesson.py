"""The card above the stage during a lesson: predict, try, see."""

from dataclasses import replace

import streamlit as st

from linreg_ui.lessons.book import current_step, library
from linreg_ui.lessons.facts import facts, fill_in, holds
from linreg_ui.panels.markup import notice, paragraph, show
from linreg_ui.state.events import LeaveLesson
from linreg_ui.state.links import Opened
from linreg_ui.visit import Visit


def go_to(visit: Visit, name: str, page: int) -> None:
    """A step without settings of its own goes on from what the student has made."""
    lesson, now = library()[0][name], visit.requested
    if now.lesson == name and abs(page - now.page) == 1 and lesson.steps[max(page, now.page) - 1].settings is None:
        visit.change(page=page)
    else:
        visit.dispatch(Opened(replace(lesson.opening(page), speed=now.speed)))


def lesson_card(visit: Visit) -> None:
    """Always exactly one element, like the notices."""
    name, page = visit.shown.settings.lesson, visit.shown.settings.page
    if name is None or (step := current_step(visit.shown.settings)) is None:
        st.empty()
        return
    lesson, known = library()[0][name], facts(visit.shown)
    done = all(holds(condition, known) for condition in step.check)
    with st.container(key="lesson", border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            show(paragraph(f"{lesson.title}: {page} of {len(lesson.steps)}", "title"))
            if not done:
                st.button("Show me", type="tertiary", on_click=lambda: visit.dispatch(Opened(lesson.solved(page))))
            st.button("Back", disabled=page == 1, on_click=go_to, args=(visit, name, page - 1))
            if page < len(lesson.steps):
                st.button("Next", type="primary" if done else "secondary", on_click=go_to, args=(visit, name, page + 1))
            leave = "Finish" if page == len(lesson.steps) else "Leave"
            st.button(leave, on_click=lambda: visit.dispatch(LeaveLesson()))
        asking, trying = st.columns(2)
        with asking:
            show(paragraph(f"Predict: {step.question}", "text"))
            guess = st.radio(
                "Your prediction",
                step.choices,
                None,
                horizontal=True,
                label_visibility="collapsed",
                key=f"guess-{name}-{page}",
                persist_state="session",
            )
        with trying:
            if done:
                right = step.choices[step.answer - 1]
                mark = "You predicted it." if guess == right else f"The answer: {right[0].lower()}{right[1:]}."
                show(notice(f"✓ {mark} {fill_in(step.result, known)}", "success"))
            else:
                show(notice(f"Then try it: {fill_in(step.task, known)}", "info"))
