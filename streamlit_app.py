"""The page, in the order that it reads."""

import streamlit as st

from linreg_ui.host import session
from linreg_ui.panels.above import above_the_stage
from linreg_ui.panels.header import header, name_the_page
from linreg_ui.panels.sidebar import sidebar, sidebar_shows
from linreg_ui.panels.stage import stage
from linreg_ui.panels.tabs import open_tab


# The timer is not for refreshing. Only a page that has one asks for a fresh run whenever it reconnects,
# and without that a restarted server would ignore the stage.
@st.fragment(run_every=86_400)
def playground() -> None:
    """A gesture on the stage reruns only this, unless it changes what the sidebar shows."""
    with session.running() as now:
        if now.sidebar not in (None, sidebar_shows(now)):
            st.rerun()
        above_the_stage(now)
        with st.container(key="stage"):
            stage(now)
            open_tab(now.visit)
        session.keep_address(now)


name_the_page()
session.set_up()
with session.running() as now:
    now.sidebar = None
    header(now)
    playground()
    sidebar(now)
