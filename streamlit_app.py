"""The page, in the order that it reads."""

import streamlit as st

from linreg_ui.panels.header import header
from linreg_ui.panels.lesson import lesson_card
from linreg_ui.panels.page import current_visit, keep_address, notices, set_up
from linreg_ui.panels.sidebar import sidebar
from linreg_ui.panels.stage import stage
from linreg_ui.panels.tabs import tabs


# The timer is not for refreshing. Only a page that has one asks for a fresh run whenever it reconnects,
# and without that a restarted server would ignore the stage.
@st.fragment(run_every=86_400)
def playground() -> None:
    """A gesture on the stage reruns only this."""
    visit = current_visit()
    if visit.sidebar_is_stale:
        st.rerun()
    visit.refresh()
    notices(visit)
    lesson_card(visit)
    stage(visit)
    tabs(visit)
    keep_address(visit)


set_up()
visit = current_visit()
visit.sidebar_is_stale = False
header(visit)
playground()
sidebar(visit)
