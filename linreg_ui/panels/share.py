"""The Share dialog: a link, a QR code, an embed snippet, and files that are built on click."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape

import segno
import streamlit as st

from linreg_ui.exports import animation, code, replay, spreadsheets
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.workbench import Workbench
from linreg_ui.panels.markup import notice, paragraph, show
from linreg_ui.panels.page import TITLE
from linreg_ui.state import links, scenario
from linreg_ui.visit import Visit

LONGEST_IN_QR = 2900


@st.dialog("Share", width="large")
def share_dialog(visit: Visit) -> None:
    visit.refresh()
    experiment, address = visit.shown, (st.context.url or "").partition("?")[0].rstrip("/") + "/"
    settings, upload = experiment.settings, experiment.upload
    projected = replace(settings, projector=True)
    words, picture = st.columns([5, 2])
    with words:
        if upload:
            # The projector's link is the longer, so both fit if it does.
            fits = links.share_link(f"{address}?embed=true", projected, upload) is not None
            if (
                not st.checkbox("Put my data in the link, where anyone who has it can read it", disabled=not fits)
                or not fits
            ):
                why = "The link holds your settings but not your data" if fits else "The data is too large for a link"
                show(
                    notice(f"{why}, so it will ask for “{upload.name}”. A scenario file, below, carries both.", "info")
                )
                upload = None
        link = links.share_link(address, settings, upload) or ""
        show(paragraph("Link to exactly this screen", "title"))
        st.code(link, language=None)
        show(paragraph("Embed the stage in a page", "title"))
        source = escape(f"{links.share_link(address, projected, upload)}&embed=true")
        st.code(
            f'<iframe src="{source}" title="{TITLE}" width="100%" height="600" allow="fullscreen"></iframe>',
            language=None,
        )
        if address.partition("//")[2].startswith(("localhost", "127.")):
            show(
                paragraph(
                    "This address only works on this computer. To share with others, host the page or download a file."
                )
            )
    with picture:
        if len(link) <= LONGEST_IN_QR:
            image = segno.make_qr(link, error="l").png_data_uri(scale=4, border=3)
            show(f'<img class="lr-qr" src="{image}" alt="QR code of the link">')
        else:
            show(paragraph("This link is too long for a QR code."))
    _downloads(visit)


def _downloads(visit: Visit) -> None:
    script, notebook = (
        ("descent.py", "descent.ipynb")
        if code.fits_inline(visit.shown)
        else ("descent-script.zip", "descent-notebook.zip")
    )
    groups: dict[str, list[tuple[str, str, Callable[[Experiment], bytes]]]] = {
        "Show it": [
            ("Offline player (HTML)", "descent.html", replay.page),
            ("Animation (GIF)", "descent.gif", animation.gif),
            ("Scenario file", f"scenario{scenario.SUFFIX}", lambda shown: scenario.save(shown.settings, shown.upload)),
        ],
        "Reproduce it": [("NumPy script", script, code.script), ("Notebook", notebook, code.notebook)],
        "Tables (CSV)": [(name.capitalize(), f"{name}.csv", build) for name, build in spreadsheets.TABLES.items()],
    }
    for column, (title, files) in zip(st.columns(3), groups.items(), strict=True):
        with column:
            show(paragraph(title, "title"))
            for label, name, build in files:
                st.download_button(label, partial(_built, build, visit), name, on_click="ignore", width="stretch")
    show(
        paragraph(
            "Each plot has its own download arrow, for PNG or SVG. To open a scenario file, drop it in the sidebar."
        )
    )


def _built(build: Callable[[Experiment], bytes], visit: Visit) -> bytes:
    with Workbench().working("Exporting…", 1):
        return build(visit.shown)
