"""The Compare tab: runs, rates, scalings, ridge, degrees and solvers, one at a time."""

from functools import partial

import streamlit as st

from linreg_core.arrays import Array
from linreg_core.scaling import ScalingName
from linreg_ui.figures import comparisons
from linreg_ui.figures.solvers import recommendation, solver_charts
from linreg_ui.lab.experiment import run_seconds
from linreg_ui.lab.solver_trial import OPERATIONS, solver_trial
from linreg_ui.panels.markup import notice, paragraph, show, table
from linreg_ui.panels.page import component
from linreg_ui.panels.widgets import setting
from linreg_ui.state.settings import SPELLINGS
from linreg_ui.verdict import outcome
from linreg_ui.visit import Visit
from linreg_ui.words import PIN_LETTERS, describe_run, number


def compare_tab(visit: Visit) -> None:
    views = {
        "race": _race,
        "rates": _rates,
        "scaling": _scaling,
        "ridge": _ridge,
        "degree": _degree,
        "solvers": _solvers,
    }
    chosen = visit.shown.settings.compare
    st.segmented_control(
        "What to compare",
        list(views),
        format_func=str.capitalize,
        required=True,
        label_visibility="collapsed",
        **setting(visit, "compare", chosen),
    )
    views[chosen](visit)


def _pick(visit: Visit, name: str, clicked: object) -> None:
    """Use the value that was clicked on a plot, if a link could hold it too."""
    try:
        value = SPELLINGS[name].read(f"{clicked:.6g}")
    except (ValueError, TypeError):
        return
    visit.change(**{name: value})


def _race(visit: Visit) -> None:
    experiment, rows = visit.shown, []
    for name, trace in zip(["Now", *PIN_LETTERS], experiment.traces, strict=False):
        passes = (
            "–"
            if trace.settled is None
            else number(trace.settled / trace.method.steps_per_pass(len(experiment.problem.y)), 3)
        )
        error = "–" if trace.status == "diverged" else number(experiment.mse(trace.path[-1]), 6)
        rows.append([f"{name}: {describe_run(trace.spec)}", outcome(trace), passes, error])
    advice = (
        "Press “Pin run” on the stage, then change the rate, optimizer, "
        "batch size or start. Up to four runs race at once."
    )
    show(table("Runs on the stage", ["", "To converge", "Passes over the data", "Final MSE"], rows), paragraph(advice))
    labels = {"steps": "Steps", "passes": "Passes over the data"}
    st.radio(
        "Race by",
        list(labels),
        format_func=labels.__getitem__,
        horizontal=True,
        help="A small batch's step is cheap, so passes over the data are the fairer measure of work.",
        **setting(visit, "race", experiment.settings.race),
    )


def _rates(visit: Visit) -> None:
    experiment, spec = visit.shown, comparisons.sweep_spec(visit.shown)

    def run() -> comparisons.Sweep:
        with visit.bench.working("Trying many rates…", run_seconds(experiment.problem, spec, comparisons.SWEPT_RATES)):
            return comparisons.run_sweep(experiment)

    swept = visit.bench.get("sweep", (experiment.terrain, spec), run)
    component().chart("sweep", comparisons.sweep_chart(experiment, swept), partial(_pick, visit, "lr"))
    if best := comparisons.best_rate(swept):
        st.button(f"Use rate {best:g}", on_click=partial(_pick, visit, "lr", best))


def _scaling(visit: Visit) -> None:
    study, settings = visit.shown.study, visit.shown.settings
    names: list[ScalingName] = ["raw", "standardised"] if settings.origin else ["raw", "centred", "standardised"]
    show(
        paragraph(
            "One best line, in different valleys. The condition number is how many times more sharply a valley curves "
            "across than along. Each path is plain descent from zero, without ridge, at that valley's best safe rate."
        )
    )
    for name, column in zip(names, st.columns(len(names)), strict=True):
        chart = visit.bench.get(
            name, (study, settings.loss), partial(comparisons.scaling_chart, study, name, settings.loss)
        )
        with column:
            component().chart(f"scaling-{name}", chart)


def _ridge(visit: Visit) -> None:
    experiment = visit.shown
    key = (experiment.study, experiment.settings.scaling)
    strengths, optima = visit.bench.get("ridge", key, lambda: comparisons.ridge_optima(experiment))
    charts = comparisons.ridge_charts(experiment, strengths, optima)
    for place, column in enumerate(st.columns(2)):
        with column:
            component().chart(f"ridge-{place}", charts[place], partial(_pick, visit, "ridge"))


def _degree(visit: Visit) -> None:
    study, settings = visit.shown.study, visit.shown.settings

    def fit() -> tuple[Array, str]:
        rows = min(len(study.design.y), comparisons.MOST_DEGREE_ROWS)
        with visit.bench.working("Fitting each degree…", rows * len(study.x) / 1e4):
            return comparisons.degree_errors(study, settings)

    errors, note = visit.bench.get("degrees", (study, settings.scaling, settings.ridge), fit)
    if len(errors) < 2 or all(term.levels for term in study.design.terms):
        show(paragraph("No higher degree is possible with these features. Pick a few that hold numbers."))
    else:
        component().chart(
            "degree", comparisons.degree_chart(errors, note, settings.degree), partial(_pick, visit, "degree")
        )


def _solvers(visit: Visit) -> None:
    if not st.session_state.get("solvers-requested"):
        show(
            paragraph("Five ways to fit a line, measured on this server for accuracy and time. It takes a few seconds.")
        )
        st.button("Compare the solvers", on_click=partial(st.session_state.__setitem__, "solvers-requested", True))
        return
    with visit.bench.working("Measuring the solvers…", 0 if solver_trial.cache_info().currsize else 5):
        charts = solver_charts(solver_trial())
    *columns, last = [*st.columns(2), *st.columns(2)]
    for place, column in enumerate(columns):
        with column:
            component().chart(f"solvers-{place}", charts[place])
    with last:
        show(table("Operations, for n rows and d features", ["", "Count"], OPERATIONS.items()))
    show(notice(f"For your data: {recommendation(visit.shown)}", "info"))
