"""The Share dialog: a link, a QR code, an embed snippet, and files that are built on click."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

import segno
import streamlit as st

from linreg_ui.exports import code, spreadsheets
from linreg_ui.host.session import Session, running
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.jobs import working
from linreg_ui.lab.memory import NoRoomError
from linreg_ui.panels.markup import copyable, notice, paragraph, show
from linreg_ui.state import links, scenario
from linreg_ui.text.names import TITLE

LONGEST_IN_QR = 2900
LOCAL = "This address only works on this computer."


def is_local(address: str) -> bool:
    return address.partition("//")[2].startswith(("localhost", "127.", "[::1]"))


def qr_code(link: str) -> str:
    """A picture's address, or "" if the link is too long."""
    return segno.make_qr(link, error="l", mask=2).png_data_uri(border=3) if len(link) <= LONGEST_IN_QR else ""


@st.dialog("Share", width="large")
def share_dialog(session: Session) -> None:
    with running():
        _links(session)
        _downloads(session)


def _links(session: Session) -> None:
    experiment, address = session.visit.shown, session.here
    settings, upload = experiment.settings, experiment.upload
    projected = replace(settings, projector=True)
    words, picture = st.columns([5, 2])
    with words:
        if upload:
            # The projector's link is the longer, so both fit if it does.
            fits = links.share_link(f"{address}?embed=true", projected, upload) is not None
            if not (
                st.checkbox("Put my data in the link, where anyone who has it can read it", disabled=not fits) and fits
            ):
                why = "The link holds your settings but not your data" if fits else "The data is too large for a link"
                show(
                    notice(f"{why}, so it will ask for “{upload.name}”. A scenario file, below, carries both.", "info")
                )
                upload = None
        link = links.share_link(address, settings, upload) or ""
        source = escape(f"{links.share_link(address, projected, upload)}&embed=true")
        show(
            paragraph("Link to exactly this screen", "title"),
            copyable(link, "the link"),
            paragraph("Embed the stage in a page", "title"),
            copyable(
                f'<iframe src="{source}" title="{TITLE}" width="100%" height="640" allow="fullscreen"></iframe>',
                "the snippet",
            ),
            paragraph(f"{LOCAL} To share with others, host the page or download a file." * is_local(address)),
        )
    with picture:
        image = qr_code(link)
        show(
            f'<img class="lr-qr" src="{image}" alt="QR code of the link">'
            if image
            else paragraph("This link is too long for a QR code.")
        )


def _downloads(session: Session) -> None:
    """A file travels over the page's own connection, so it never has an address that someone else could open."""
    inline = code.fits_inline(session.visit.shown)
    groups: dict[str, list[tuple[str, str, Callable[[Experiment], bytes]]]] = {
        "Show it": [
            ("Scenario file", f"scenario{scenario.SUFFIX}", lambda shown: scenario.save(shown.settings, shown.upload))
        ],
        "Reproduce it": [
            ("NumPy script", "descent.py" if inline else "descent-script.zip", code.script),
            ("Notebook", "descent.ipynb" if inline else "descent-notebook.zip", code.notebook),
        ],
        "Tables (CSV)": [(name.capitalize(), f"{name}.csv", build) for name, build in spreadsheets.TABLES.items()],
    }
    asked = None
    for column, (title, files) in zip(st.columns(3), groups.items(), strict=True):
        with column:
            show(paragraph(title, "title"))
            if title == "Show it":  # the player makes these two itself
                for kind, label in (("html", "Offline player (HTML)"), ("gif", "Animation (GIF)")):
                    show(f'<button class="lr-action lr-wide" data-export="{kind}">{label}</button>')
            for label, name, build in files:
                asked = (name, build) if st.button(label, width="stretch") else asked
    show(
        paragraph(
            "On a wide screen, a plot's arrow saves it as a picture. To open a scenario file, drop it in the sidebar."
        )
    )
    if asked:
        _send(session, *asked)


def _send(session: Session, name: str, build: Callable[[Experiment], bytes]) -> None:
    experiment = session.visit.shown
    cells = _cells(name, experiment)
    try:
        with working("Preparing the file…", 50 * cells, 24 * cells):
            content = build(experiment)
        with working("Sending the file…", 0, 2 * len(content)):
            session.component.download(name, content)
    except NoRoomError as error:
        show(notice(str(error)))


def _cells(name: str, experiment: Experiment) -> int:
    """About how many numbers a file holds, so that a small one need not queue because the data is large."""
    rows, width = experiment.data.design.X.shape
    by_kind: dict[str, int] = {
        "coefficients": 0,
        "scenario": experiment.upload.size // 20 if experiment.upload else 0,
        "predictions": 10 * rows,
        "path": (width + 8) * sum(trace.spec.steps for trace in experiment.traces),
    }
    return by_kind.get(name.partition(".")[0], rows * (width + 3))
