"""The sidebar's controls for the data: its source, a file, and the columns to use."""

from functools import partial

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from linreg_ui.lab.experiment import source_of
from linreg_ui.lab.sources import CREDITS, LABELS, Source
from linreg_ui.panels.markup import notice, paragraph, show
from linreg_ui.panels.widgets import choose, setting, slide, slide_over, tied, type_in
from linreg_ui.state.settings import GENERATED
from linreg_ui.visit import Visit
from linreg_ui.words import count, listed, number, short

ROW_COUNTS = (5, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 5000, 20_000)


def wanted_source(visit: Visit) -> Source | None:
    """The table that the controls are about, which can be readable even when it cannot be fitted."""
    if not visit.trouble:
        return visit.shown.study.source
    try:
        return source_of(visit.bench, visit.wanted, visit.upload if visit.wanted.data == "file" else None)
    except ValueError:
        return None


def data_controls(visit: Visit) -> None:
    settings = visit.wanted
    choose(visit, "data", "Data", LABELS)
    _uploader(visit)
    if settings.data in GENERATED:
        if settings.data == "many":
            slide(visit, "features", "Features", 2, 50, 1)
        slide_over(visit, "rows", "Points", ROW_COUNTS, lambda rows: f"{rows:,}")
        slide(visit, "noise", "Noise", 0.0, 5.0, 0.1)
        st.button("New sample", width="stretch", on_click=lambda: visit.change(seed=(visit.wanted.seed + 1) % 2**32))
        return
    if settings.data == "file":
        if visit.upload and not visit.needs_file:
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                show(paragraph(short(visit.upload.name, 40), "title"))
                st.button("Remove file", type="tertiary", on_click=visit.drop_file)
        _paste_box(visit)
    if source := wanted_source(visit):
        _open_questions(visit, source)
        column_pickers(visit, source)
    if not visit.trouble:
        show(paragraph(visit.shown.study.design.account), paragraph(CREDITS.get(settings.data, "")))


def _uploader(visit: Visit) -> None:
    """It hands each file over and empties. Replacing a file inside it would first report the old one removed."""
    earlier = st.session_state.setdefault("uploads", 0)
    key = f"uploader-{earlier}"

    def changed() -> None:
        file, context = st.session_state.get(key), get_script_run_ctx()
        if not isinstance(file, UploadedFile) or context is None:
            return
        visit.take_file(file.name, file.getvalue())
        st.session_state["uploads"] = earlier + 1
        # Streamlit would keep every file until the visit ends.
        if isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)

    advice = (
        "CSV, TSV, text, Excel or OpenDocument up to 50 MB, or a saved scenario. "
        "Nobody else sees it, and it is not stored."
    )
    st.file_uploader("Or drop your own file", key=key, on_change=changed, help=advice)


def _paste_box(visit: Visit) -> None:
    def pasted() -> None:
        if text := st.session_state["pasted"]:
            visit.take_file("pasted table", text.encode(errors="replace"))

    with st.expander("Paste a table", expanded=visit.upload is None), st.form("paste", border=False):
        st.text_area("From a spreadsheet or Markdown", key="pasted", placeholder="hours,score\n1,52\n2,61\n4,75")
        st.form_submit_button("Use this table", on_click=pasted)


def _open_questions(visit: Visit, source: Source) -> None:
    """What the file leaves open is asked here, where it cannot be missed."""
    if (table := source.table) is None:
        return
    if len(table.sheets) > 1:
        wiring = setting(visit, "sheet", table.used.sheet)
        st.selectbox("Sheet", table.sheets, **wiring)
    for option, name in (("decimal", "decimal"), ("date_order", "dates")):
        if questions := [question for question in table.questions if question.option == option]:
            values = {label: value for value, label in questions[0].choices}
            others = [question.column for question in questions[1:]]
            show(
                notice(
                    questions[0].text
                    + (f" The same goes for {listed(others)}." if others else "")
                    + f" For now: {next(iter(values))}."
                )
            )
            wiring = tied(f"answer-{name}", None, partial(_answer, visit, name, values))
            st.selectbox("Which is right?", list(values), None, placeholder="Choose", **wiring)
    for suspect in table.suspects[:3]:
        where = f"{count(suspect.count, 'time')} in {listed(list(suspect.columns))}"
        show(notice(f"{number(suspect.value, 9)} appears {where}, and may mean “missing”."))
        st.button(
            f"Treat {number(suspect.value, 9)} as missing",
            on_click=partial(visit.change, missing=(*visit.wanted.missing, suspect.value)),
        )


def _answer(visit: Visit, name: str, values: dict[str, str], label: str | None) -> None:
    if label is not None:
        visit.change(**{name: values[label]})


def column_pickers(visit: Visit, source: Source) -> None:
    settings, study = visit.wanted, visit.shown.study
    y, x = (settings.y, settings.x) if visit.trouble else (study.y, study.x)
    numbers = [name for name, column in source.columns.items() if column.kind == "number"]
    others = [name for name in source.columns if name != y]
    chosen = [name for name in x or () if name in others]

    def pick_target(name: str) -> None:
        # The old target steps in if the only feature became the target.
        rest = tuple(other for other in chosen if other != name) or ((y,) if y and chosen else None)
        visit.change(y=name, x=rest)

    st.selectbox("Target (y)", numbers, None, **tied("setting-y", y if y in numbers else None, pick_target))
    st.multiselect("Features (x)", others, **tied("setting-x", chosen, lambda names: visit.change(y=y, x=tuple(names))))


def shape_controls(visit: Visit) -> None:
    if visit.wanted.data == "many":
        slide(visit, "correlation", "Correlation between features", 0.0, 0.99, 0.01)
        slide_over(
            visit, "scales", "Largest feature ÷ smallest", (1, 3, 10, 30, 100, 1000), lambda ratio: f"{ratio:g}×"
        )
        st.checkbox("Last feature copies the first", **setting(visit, "duplicate"))
    else:
        slide(visit, "slope", "True slope", -5.0, 5.0, 0.1)
        slide(visit, "intercept", "True intercept", -10.0, 10.0, 0.5)
        slide(visit, "centre", "Centre of x", -10.0, 10.0, 0.5)
        slide(visit, "spread", "Spread of x", 0.1, 10.0, 0.1)
        slide(visit, "outliers", "Outliers", 0, 10, 1)
        slide(visit, "curve", "Curve in the truth", -3.0, 3.0, 0.1)
        slide(visit, "uneven", "Noise grows with x", 0.0, 1.0, 0.1)
    type_in(visit, "seed", "Seed", "The same seed always gives the same points.")
