"""The open tab. The player draws the tab bar and the Fit tab, and leaves a space beside the map for the others."""

import streamlit as st

from linreg_ui.lab.memory import NoRoomError
from linreg_ui.lessons.guide import staging
from linreg_ui.panels.compare import compare_tab
from linreg_ui.panels.data import data_tab
from linreg_ui.panels.markup import paragraph, show
from linreg_ui.panels.mathematics import mathematics_tab
from linreg_ui.panels.results import results_tab
from linreg_ui.visit import Visit

CONTENTS = {"results": results_tab, "data": data_tab, "mathematics": mathematics_tab, "compare": compare_tab}


def open_tab(visit: Visit) -> None:
    settings = visit.shown.settings
    if settings.tab == "fit":
        return
    with st.container(key="side"), st.container(key=f"tab-{settings.tab}"):
        if staging(visit.state, visit.shown).waiting:
            show(paragraph("Make your prediction first."))
        elif settings.hide and settings.tab != "data":
            show(paragraph("This would give the answer away. Press “Reveal answer” above the map to see it."))
        else:
            try:
                CONTENTS[settings.tab](visit)
            except NoRoomError as error:
                show(paragraph(str(error)))
