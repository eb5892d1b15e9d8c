"""The Mathematics tab, one short part at a time."""

import re
from html import escape
from itertools import groupby

import streamlit as st

from linreg_ui.exports import code
from linreg_ui.panels.markup import copyable, paragraph, show, switch, table
from linreg_ui.text.formulas.blocks import Block, Formula, Heading, Sums, Table
from linreg_ui.text.formulas.code import about_the_code
from linreg_ui.text.formulas.loss import the_loss
from linreg_ui.text.formulas.solution import the_solution
from linreg_ui.text.formulas.step import worked_step
from linreg_ui.visit import Visit

TOPICS = {"step": "One step", "loss": "The loss", "solution": "The solution", "code": "The code"}
PARTS = {"step": worked_step, "loss": the_loss, "solution": the_solution}


def mathematics_tab(visit: Visit) -> None:
    experiment, topic = visit.shown, visit.shown.settings.topic
    show(switch("Part of the mathematics", "topic", TOPICS, topic))
    if topic == "code":
        about = paragraph(about_the_code(experiment, code.short_code_holds_data(experiment)))
        show(about, f'<div class="lr-code">{copyable(code.short_code(experiment), "the code")}</div>')
        return
    # The toggle comes last, but a click on it has already been stored when this runs.
    with_latex = st.session_state.get("show-latex", False)
    # Every Streamlit element costs time, so whatever lies between two formulas is sent as one.
    for _, group in groupby(PARTS[topic](experiment), lambda block: isinstance(block, Formula)):
        blocks = list(group)
        for block in blocks:
            if isinstance(block, Formula):
                st.latex(block.latex)
        show(*(_html(block, with_latex) for block in blocks))
    st.toggle("Show LaTeX to copy", key="show-latex")


def _unbroken(text: str) -> str:
    """With no-break spaces around each sign, so that a line never ends inside an equation."""
    return re.sub(" [=+−×/] ", lambda sign: sign[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


def _html(block: Block, with_latex: bool) -> str:
    match block:
        case Heading(text):
            return f'<h2 class="lr-title">{escape(text)}</h2>'
        case Formula():
            return copyable(block.latex, "the LaTeX") if with_latex else ""
        case Sums():
            sums = "".join(f"<p>{escape(line)}</p>" for line in block)
            return f'<div class="lr-sums">{sums}</div>{_html(Formula(block.latex), with_latex)}'
        case Table(title, head, rows, has_total):
            return f'<div class="lr-working{" lr-total" * has_total}">{table(title, head, rows)}</div>'
        case _:
            return paragraph(_unbroken(block))
