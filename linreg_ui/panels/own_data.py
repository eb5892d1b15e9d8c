"""The sidebar's ways to bring a table: a file, or pasted text."""

import streamlit as st

from linreg_ui.host.session import Session
from linreg_ui.host.uploads import take_upload
from linreg_ui.lab.cache import CACHE
from linreg_ui.lab.jobs import FULL
from linreg_ui.lab.memory import NoRoomError
from linreg_ui.lab.sources import CREDITS
from linreg_ui.panels.controls import field_of
from linreg_ui.panels.markup import paragraph, show
from linreg_ui.state.events import RemoveFile, Tell
from linreg_ui.state.upload import PASTED
from linreg_ui.text.names import short
from linreg_ui.visit import Visit


def own_data(session: Session) -> None:
    visit = session.visit
    _uploader(session)
    show(paragraph(CREDITS.get(visit.requested.data, "")))
    if visit.screen.trouble == FULL:
        st.button("Try again", type="primary", width="stretch", on_click=CACHE.forget_refusals)
    if visit.requested.data != "file":
        return
    upload, dataset = visit.state.file_of(visit.requested), visit.screen.dataset
    if upload:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            show(paragraph(short(upload.name, 40), "title"))
            st.button("Remove file", type="tertiary", on_click=_remove, args=(visit,))
    _paste_box(visit, expanded=upload is None)
    if dataset and dataset.table and len(dataset.table.sheets) > 1:
        st.selectbox("Sheet", dataset.table.sheets, **field_of(visit, "sheet").wiring(dataset.table.used.sheet))


def _remove(visit: Visit) -> None:
    visit.dispatch(RemoveFile())
    st.session_state["pasted"] = ""


def _uploader(session: Session) -> None:
    """It hands each file over and empties. Replacing a file inside it would first report the old one removed."""
    key = f"uploader-{session.uploads}"

    def changed() -> None:
        try:
            if not (file := take_upload(key)):
                return
            session.visit.take_file(*file)
        except NoRoomError as error:
            session.visit.dispatch(Tell((str(error),)))
        session.uploads, session.upload_was_blocked = session.uploads + 1, False

    advice = (
        "CSV, TSV, text, Excel or OpenDocument up to 50 MB, or a saved scenario. Nobody else sees it, and the server "
        "does not store it. Up to 5 MB, your browser keeps it until you close this tab."
    )
    st.file_uploader("Or drop your own file", key=key, on_change=changed, help=advice)


def _paste_box(visit: Visit, expanded: bool) -> None:
    def pasted() -> None:
        if text := st.session_state["pasted"]:
            visit.take_file(PASTED, text.encode(errors="replace"))

    with st.expander("Paste a table", expanded=expanded), st.form("paste", border=False):
        st.text_area("From a spreadsheet or Markdown", key="pasted", placeholder="hours,score\n1,52\n2,61\n4,75")
        st.form_submit_button("Use this table", on_click=pasted)
