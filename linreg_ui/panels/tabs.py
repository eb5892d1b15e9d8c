"""The five tabs below the stage. Only the open one is computed."""

import streamlit as st

from linreg_ui.panels.compare import compare_tab
from linreg_ui.panels.data import data_tab
from linreg_ui.panels.markup import paragraph, show
from linreg_ui.panels.mathematics import mathematics_tab
from linreg_ui.panels.results import results_tab
from linreg_ui.panels.surface import surface_tab
from linreg_ui.panels.widgets import tied
from linreg_ui.state.settings import TABS
from linreg_ui.visit import Visit

CONTENTS = dict(zip(TABS, (results_tab, data_tab, mathematics_tab, compare_tab, surface_tab), strict=True))


def tabs(visit: Visit) -> None:
    settings = visit.shown.settings
    wiring = tied("tab", settings.tab.capitalize(), lambda label: visit.change(tab=label.lower()))
    containers = st.tabs([name.capitalize() for name in TABS], **wiring)
    if settings.projector:
        return
    with containers[TABS.index(settings.tab)]:
        if settings.hide and settings.tab != "data":
            show(paragraph("This would give the answer away. Press “Reveal answer” on the stage to see it."))
        else:
            CONTENTS[settings.tab](visit)
