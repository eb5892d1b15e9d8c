"""Compare, My run: check the output of the visitor's own gradient descent."""

from dataclasses import replace

import streamlit as st

from linreg_ui.lab.experiment import resolve
from linreg_ui.lab.my_run import matching_settings
from linreg_ui.panels.controls import textbook_button
from linreg_ui.panels.markup import notice, paragraph, show
from linreg_ui.state import events
from linreg_ui.state.changes import revise
from linreg_ui.state.settings import LONGEST_PRINTOUT, SPELLINGS
from linreg_ui.text.numbers import read_number
from linreg_ui.visit import Visit

EXAMPLE = "Iteration 0: w=0.0, b=0.0\nIteration 1: w=0.131, b=0.108\n…"


def my_run_view(visit: Visit) -> None:
    shown, settings = visit.shown, visit.shown.requested
    if shown.check:
        show(notice(shown.check.message, "warning" if shown.check.cause else "success"))
    else:
        show(
            paragraph(
                "Wrote your own gradient descent for this data? Print its parameters at each step, and paste them here."
            )
        )
    if shown.settings.test:
        show(paragraph("Some rows are held out here, and your loop probably used them all."))
        textbook_button(visit, "my-run")
    with st.form("my-run", border=False):
        key = f"{hash((settings.mine, settings.mylr))}"
        st.text_area(
            "What your program printed", settings.mine or "", key=f"mine-{key}", placeholder=EXAMPLE, height=100
        )
        rate, file = st.columns(2)
        rate.text_input("Your learning rate, if you know it", f"{settings.mylr or ''}", key=f"mylr-{key}")
        file.file_uploader("Or the output as a file", key=f"myfile-{key}", max_upload_size=1)
        st.form_submit_button("Check my run", type="primary", on_click=_check, args=(visit, key))
    if settings.mine:
        st.button("Remove my run", type="tertiary", on_click=lambda: visit.change(mine=None, mylr=None))


def _check(visit: Visit, key: str) -> None:
    file, typed = st.session_state[f"myfile-{key}"], st.session_state[f"mylr-{key}"].strip()
    text = (_text_of(file.getvalue()) if file else st.session_state[f"mine-{key}"]).strip()
    try:
        if not 0 < len(text) <= LONGEST_PRINTOUT:
            raise ValueError(f"Paste what your program printed, up to {LONGEST_PRINTOUT:,} characters.")
        low, high = SPELLINGS["mylr"].bounds
        if (rate := read_number(typed) if typed else None) is not None and not low <= rate <= high:
            raise ValueError("Your learning rate must be above 0.")
        request = revise(visit.shown.requested, mine=text, mylr=rate)
        check = resolve(request, visit.shown.upload).check
        theirs = check and matching_settings(
            check, resolve(replace(request, scaling=check.scaling), visit.shown.upload).objective
        )
    except ValueError as error:
        visit.dispatch(events.Tell((str(error),)))
    else:
        visit.change(mine=text, mylr=rate, **(theirs or {}))


def _text_of(content: bytes) -> str:
    from bs4 import UnicodeDammit  # imported here, since few visitors bring a file

    return UnicodeDammit(content, user_encodings=["utf-8"]).unicode_markup or ""
