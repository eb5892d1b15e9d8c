"""A prediction from values that the visitor types."""

import datetime

import numpy as np
import streamlit as st

from linreg_core.analysis.inference import bands
from linreg_core.data.features import Term
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.results import intervals
from linreg_ui.panels.markup import literal, notice, paragraph, show
from linreg_ui.state.reducer import data_key
from linreg_ui.text.names import best_name, short, shortened
from linreg_ui.text.numbers import apart, number, read_number

EPOCH = datetime.datetime(1970, 1, 1)


def _ask(term: Term, name: str, key: str) -> float:
    """A value of the term's column, starting from a typical one."""
    column = term.column
    if term.levels:
        return float(st.selectbox(literal(name), term.levels, format_func=column.labels.__getitem__, key=key))
    sample = column.values[~np.isnan(column.values)]
    typical = float(np.median(sample[:: len(sample) // 1000 + 1]))
    if column.is_clock:
        elapsed = f"{(typical - term.origin) / term.unit:g}"
        return term.origin + term.unit * read_number(st.text_input(literal(short(term.label)), elapsed, key=key))
    if column.kind == "date":
        limits = datetime.datetime(1, 1, 2), datetime.datetime(9999, 1, 1)
        moment = st.datetime_input(literal(name), EPOCH + datetime.timedelta(minutes=typical // 60), *limits, key=key)
        return (moment - EPOCH).total_seconds()
    usual = f"{typical:.3g}" if abs(typical) < 1000 else f"{round(typical):.15g}"
    value = read_number(st.text_input(literal(name), usual, key=key))
    if term.log and value <= 0:
        raise ValueError("It must be above 0, because the model takes its logarithm.")
    return value


def predict(experiment: Experiment) -> None:
    design, objective, features, problems = experiment.data.design, experiment.objective, [], []
    columns = st.columns(2)
    for place, (term, name) in enumerate(zip(design.terms, shortened(experiment.data.x), strict=True)):
        try:
            with columns[place % 2]:
                value = _ask(term, name, f"predict-{data_key(experiment.settings)}-{hash(term.column.name)}")
            features.append(np.array([value]))
        except ValueError as error:
            problems.append(f"{name}: {error}")
    if problems:
        show(*map(notice, problems))
        return
    row, models = design.encode(features)[0], {best_name(objective.loss).capitalize(): objective.best}
    if experiment.trace.status != "diverged":
        models["Descent"] = (
            objective.best if experiment.trace.matches else objective.scaling.model(experiment.trace.path[-1])
        )
    with np.errstate(all="ignore"):
        guesses = {solver: model.intercept + row @ model.coef for solver, model in models.items()}
        lines = [f"{solver}: {number(np.exp(y) if design.target.log else y, 6)}" for solver, y in guesses.items()]
        ranges = []
        if intervals(experiment) and np.isfinite(row).all():
            for what, (width,) in zip(
                ("the mean", "one new row"), bands(experiment.data.summary, row[None]), strict=True
            ):
                ends = objective.best.intercept + row @ objective.best.coef + np.array([-width, width])
                low, high = np.exp(ends) if design.target.log else ends
                ranges.append(f"{' to '.join(apart(low, high, 4))} for {what}")
    outside = ((row < objective.X.min(axis=0)) | (row > objective.X.max(axis=0))).any()
    show(
        paragraph(f"Predicted {short(design.target.column.name)}. {'. '.join(lines)}.", "equation"),
        paragraph(f"With 95% confidence: {', and '.join(ranges)}." if ranges else ""),
        paragraph("This lies outside the fitted rows, where the fit has no evidence." if outside else ""),
    )
