"""The Results tab: how good the fit is, its parameters, and predictions."""

import datetime

import numpy as np
import streamlit as st

from linreg_core.features import Term
from linreg_ui.figures.diagnostics import learning_curves, residual_charts
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.results import as_parameters, closed_form_parameters, descent_parameters, intervals, scores
from linreg_ui.panels.markup import literal, paragraph, show, table
from linreg_ui.panels.page import component
from linreg_ui.panels.widgets import folded
from linreg_ui.visit import Visit
from linreg_ui.words import count, listed, number, short

EPOCH = datetime.datetime(1970, 1, 1)


def results_tab(visit: Visit) -> None:
    experiment = visit.shown
    show(_equation(experiment), _parameters(experiment), _scores(experiment))
    predictions, checks = (
        folded("Predict from your own values", "predict"),
        folded("Check the fit: errors, residuals and influence", "check"),
    )
    if predictions.open:
        with predictions:
            _predict(experiment)
    if checks.open:
        with checks:
            with visit.bench.working("Measuring every row…", experiment.problem.X.size / 1e7):
                still = visit.bench.get("residuals", experiment.terrain, lambda: residual_charts(experiment.terrain))
            columns = [*st.columns(2), *st.columns(2)]
            for place, chart in enumerate([learning_curves(experiment), *still]):
                with columns[place]:
                    component().chart(f"check-{place}", chart)


def _equation(experiment: Experiment) -> str:
    design = experiment.study.design
    factors = [f" × [{short(name)}]" if " = " in name else f" × {short(name)}" for name in design.names]
    terms = list(
        zip(closed_form_parameters(experiment), [""] * experiment.study.summary.intercept + factors, strict=True)
    )
    written = "".join(f" {'−' if value < 0 else '+'} {number(abs(value), 5)}{name}" for value, name in terms[:9])
    written = written[3:] if written[1] == "+" else f"−{written[3:]}"
    more = f" + {len(terms) - 9} more terms" if len(terms) > 9 else ""
    return paragraph(f"{short(design.target.label)} ≈ {written}{more}", "equation")


def _parameters(experiment: Experiment) -> str:
    study, best = experiment.study, closed_form_parameters(experiment)
    columns = {"Closed form": [number(value, 6) for value in best]}
    if study.truth:
        columns = {"True": [number(value, 6) for value in as_parameters(study, study.truth)], **columns}
    diverged = experiment.trace.status == "diverged"
    columns["Descent"] = ["diverged" if diverged else number(value, 6) for value in descent_parameters(experiment)]
    spread, caveat = intervals(experiment)
    if spread:
        columns["Standard error"] = [number(error, 3) for error in spread.standard_errors]
        columns["95% interval"] = [
            f"{number(value - margin)} to {number(value + margin)}"
            for value, margin in zip(best, spread.margins, strict=True)
        ]
    dependent = [study.design.names[j] for j in study.summary.dependence.involved]
    notes = [f"Dependent columns: {listed(dependent, 12)}." if dependent else "", caveat]
    notes += [term.note for term in (*study.design.terms, study.design.target)]
    rows = zip(study.parameter_names, *columns.values(), strict=True)
    return table("Parameters, in the data's own units", ["", *columns], rows) + paragraph(" ".join(filter(None, notes)))


def _scores(experiment: Experiment) -> str:
    design, trace = experiment.study.design, experiment.trace
    sizes = {"training": design.train, "test": len(design.y) - design.train}
    closed, descent = (scores(experiment.terrain, theta) for theta in (experiment.objective.optimum, trace.path[-1]))
    rows = []
    for part, size in sizes.items():
        for solver, found in (("Closed form", closed), ("Descent", descent)) if size else ():
            cells = [number(value, 6) for value in (found[part].mse, found[part].rmse, found[part].r_squared)]
            failed = solver == "Descent" and trace.status == "diverged"
            rows.append([f"{solver}, {count(size, f'{part} row')}", *(["diverged"] * 3 if failed else cells)])
    units = f" Errors are in units of {design.target.label}." if design.target.log else ""
    note = (
        f"{design.account} Descent is scored at its last step. RMSE is the size of a typical miss.{units} "
        "R² is 1 for a perfect fit, and 0 for just predicting the mean."
    )
    return table("How good is the fit?", ["", "MSE", "RMSE", "R²"], rows) + paragraph(note)


def _ask(term: Term, key: str) -> float:
    """A value of the term's column, starting from a typical one."""
    column, label = term.column, literal(short(term.column.name))
    if term.levels:
        return float(st.selectbox(label, term.levels, format_func=column.labels.__getitem__, key=key))
    typical = float(np.nanmedian(column.values[:: len(column.values) // 1000 + 1]))
    typical = typical if np.isfinite(typical) else float(np.nanmax(column.values))
    if column.is_clock:
        elapsed = (typical - term.origin) / term.unit
        return term.origin + term.unit * st.number_input(
            literal(short(term.label)), value=elapsed, format="%g", key=key
        )
    if column.kind == "date":
        limits = datetime.datetime(1, 1, 2), datetime.datetime(9999, 1, 1)
        moment = st.datetime_input(label, EPOCH + datetime.timedelta(minutes=typical // 60), *limits, key=key)
        return (moment - EPOCH).total_seconds()
    return st.number_input(
        label,
        value=float(f"{typical:.3g}") if abs(typical) < 1000 else round(typical, 0),
        step=1.0,
        format="%g",
        key=key,
    )


def _predict(experiment: Experiment) -> None:
    design = experiment.study.design
    columns, features = st.columns(min(len(design.terms), 4)), []
    for place, term in enumerate(design.terms):
        with columns[place % 4]:
            value = _ask(term, f"predict-{hash((experiment.settings.of('read'), term.label))}")
        if term.log and value <= 0:
            show(paragraph(f"{term.column.name} must be above 0, because the model takes its logarithm.", "text"))
            return
        features.append(term.expand(term.measure(np.array([value])))[0])
    row, models = np.concatenate(features), {"Closed form": experiment.objective.best}
    if experiment.trace.status != "diverged":
        models["Descent"] = experiment.objective.scaling.model(experiment.trace.path[-1])
    with np.errstate(all="ignore"):
        guesses = {solver: model.intercept + row @ model.coef for solver, model in models.items()}
        lines = [
            f"{solver}: {number(np.exp(guess) if design.target.log else guess, 6)}" for solver, guess in guesses.items()
        ]
    X = experiment.problem.X
    outside = ((row < X.min(axis=0)) | (row > X.max(axis=0))).any()
    show(
        paragraph(f"Predicted {short(design.target.column.name)}. {'. '.join(lines)}.", "equation"),
        paragraph("This lies outside the training data, where the fit has no evidence." if outside else ""),
    )
