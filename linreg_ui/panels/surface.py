"""The Surface tab."""

import streamlit as st

from linreg_ui.figures.solid import bowl, fitted_plane
from linreg_ui.panels.markup import paragraph, show
from linreg_ui.panels.page import component
from linreg_ui.player.payload import view_of
from linreg_ui.visit import Visit


def surface_tab(visit: Visit) -> None:
    experiment = visit.shown
    view = view_of(experiment, visit.bench)
    if view.is_parabola:
        show(
            paragraph(
                "With one parameter, the parabola on the stage is the whole surface. "
                "Bring back the intercept to see a bowl."
            )
        )
        return
    charts = {"bowl": bowl(experiment, view)}
    if experiment.problem.X.shape[1] == 2:
        charts["plane"] = fitted_plane(experiment)
    for column, (key, chart) in zip(st.columns(len(charts)), charts.items(), strict=True):
        with column:
            component().chart(key, chart)
