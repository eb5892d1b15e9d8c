"""The Mathematics tab."""

import streamlit as st

from linreg_ui.panels.markup import copyable, paragraph, show
from linreg_ui.text.formulas import Derivation
from linreg_ui.text.names import short
from linreg_ui.visit import Visit


def mathematics_tab(visit: Visit) -> None:
    with_latex = st.toggle("Show LaTeX to copy", key="show-latex")
    names = visit.shown.data.design.names
    key = ", ".join(
        f"x{place + 1} is {short(name)}" for place, name in enumerate(names[:12]) if name != f"x{place + 1}"
    )
    for section in Derivation(visit.shown).sections():
        legend = f" Here {key}." if section.title == "The model" and key and names != ["x"] else ""
        show(f'<h2 class="lr-title">{section.title}</h2>', paragraph(section.text + legend))
        for formula in section.formulas:
            st.latex(formula)
            if with_latex:
                show(copyable(formula, "the LaTeX"))
