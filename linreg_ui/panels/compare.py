"""The Compare tab: runs, rates, scalings, ridge, degrees and solvers, one at a time."""

from functools import partial

import numpy as np
import streamlit as st

from linreg_ui.figures import comparisons as figures
from linreg_ui.figures.solvers import recommendation, solver_charts
from linreg_ui.host.session import current
from linreg_ui.lab import comparisons
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.solver_trial import OPERATIONS, solver_trial
from linreg_ui.panels.markup import action, notice, paragraph, show, switch, table
from linreg_ui.panels.my_run import my_run_view
from linreg_ui.player.gestures import spelled
from linreg_ui.state.settings import COMPARISONS
from linreg_ui.text.names import loss_name, run_names
from linreg_ui.text.numbers import exactly, number
from linreg_ui.text.verdict import outcome
from linreg_ui.visit import Visit


def compare_tab(visit: Visit) -> None:
    experiment, chosen = visit.shown, visit.shown.settings.compare
    labels = {name: {"size": "Rows", "mine": "My run"}.get(name, name.capitalize()) for name in COMPARISONS}
    show(switch("What to compare", "compare", labels, chosen))
    if chosen in ("ridge", "degree", "size", "solvers") and not experiment.objective.loss.is_quadratic:
        show(paragraph("This comparison rests on the closed form, which only squared error without a lasso has."))
    elif chosen in ("ridge", "lasso", "degree") and not experiment.data.x:
        show(paragraph("This comparison needs a feature."))
    elif chosen == "mine":
        my_run_view(visit)
    else:
        views = (_race, _rates, _scaling, _ridge, _lasso, _degree, _size, _solvers)
        views[COMPARISONS.index(chosen)](experiment)


def _race(experiment: Experiment) -> None:
    race, by_epochs, rows = comparisons.race(experiment), experiment.settings.race == "passes", []
    for place, (name, trace, finisher) in enumerate(
        zip(run_names(experiment), experiment.traces, race.finishers, strict=True)
    ):
        per_epoch = trace.method.steps_per_epoch(len(experiment.objective.y))
        took = (
            f"{number(trace.converged_at / per_epoch)} epochs" if by_epochs and trace.converged_at else outcome(trace)
        )
        loss = "diverged" if finisher.loss is None else number(finisher.loss, 6)
        rows.append([name, took + " ★ winner" * (place in race.winners), loss])
    steps = race.ticks / experiment.ticks_per_step[0]
    epochs = steps / experiment.trace.method.steps_per_epoch(len(experiment.objective.y))
    length = f"epoch {number(epochs)}" if by_epochs else f"step {steps:,.0f}"
    head = ["", "To converge", f"{loss_name(experiment.objective.loss)} at {length}"]
    advice = "The winner converges first or, if none does, has the lowest loss after the same amount of work."
    if not experiment.pinned:
        advice = "Press “Pin run”, then change the rate, optimizer, batch size or start. Up to four runs race at once."
    show(
        table("Runs on the stage", head, rows),
        paragraph(advice),
        switch("Race by", "race", {"steps": "Race by steps", "passes": "Race by epochs"}, experiment.settings.race),
        paragraph("A mini-batch's step is cheap, so epochs are the fairer measure of work."),
    )


def _rates(experiment: Experiment) -> None:
    swept = comparisons.rate_sweep(experiment)
    current().component.chart("rates", figures.rates_chart(experiment, swept))
    if arriving := [place for place, step in enumerate(swept.arrivals) if step >= 0]:
        best = swept.applying[min(arriving, key=lambda place: swept.arrivals[place])]
        show(action(f"Use rate {exactly(best['lr'])}", {"set": spelled(best)}))


def _scaling(experiment: Experiment) -> None:
    tried = comparisons.scalings(experiment)
    for (change, trial), column in zip(tried, st.columns(len(tried), gap="xsmall"), strict=True):
        with column:
            current().component.chart(f"scaling-{change['scaling']}", figures.scaling_chart(trial))
            show(action(f"Use {change['scaling']}", {"set": spelled(change)}))
    rate = "fastest" if all(change["lr"] for change, _ in tried) else "own"
    show(paragraph(f"The same descent under each scaling, at its {rate} rate. A high condition number makes it slow."))


def _ridge(experiment: Experiment) -> None:
    for place, chart in enumerate(figures.ridge_charts(experiment, comparisons.ridge_errors(experiment))):
        current().component.chart(f"ridge-{place}", chart)
    _offer_shape(experiment, "circle")


def _lasso(experiment: Experiment) -> None:
    current().component.chart("lasso", figures.lasso_chart(experiment, *comparisons.lasso_optima(experiment.objective)))
    _offer_shape(experiment, "diamond")


def _offer_shape(experiment: Experiment, shape: str) -> None:
    """A penalty's shape shows on a map of two weights, which is the usual map only when there are just two."""
    objective = experiment.objective
    if objective.X.shape[1] > 2 and (objective.loss.ridge or objective.loss.lasso):
        largest = sorted(
            np.argsort(-np.abs(objective.optimum[objective.summary.intercept :]))[:2] + objective.summary.intercept
        )
        show(action(f"Show the penalty's {shape} on the map", {"set": spelled({"plane": tuple(largest)})}))


def _size(experiment: Experiment) -> None:
    try:
        current().component.chart("size", figures.size_chart(comparisons.size_errors(experiment.objective)))
    except ValueError as error:
        show(paragraph(str(error)))


def _degree(experiment: Experiment) -> None:
    errors = comparisons.degree_errors(experiment)
    if len(errors.values) < 2 or all(term.levels for term in experiment.data.design.terms):
        show(paragraph("No higher degree is possible with these features. Pick a few that hold numbers."))
    else:
        current().component.chart("degree", figures.degree_chart(experiment, errors))


def _solvers(experiment: Experiment) -> None:
    show(notice(f"For your data: {recommendation(experiment)}", "info"))
    show(table("Operations, for n rows and d features", ["", "Count"], OPERATIONS.items()))
    if not st.session_state.get("solvers-requested"):
        show(
            paragraph("These five ways can be measured on this server, for accuracy and time. It takes a few seconds.")
        )
        st.button("Compare the solvers", on_click=partial(st.session_state.__setitem__, "solvers-requested", True))
        return
    for place, chart in enumerate(solver_charts(solver_trial())):
        current().component.chart(f"solvers-{place}", chart)
