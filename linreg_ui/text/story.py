"""Plain sentences on what is playing, and on which rows."""

from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.model_data import ModelData
from linreg_ui.state.settings import GENERATED
from linreg_ui.text.names import method_name, model_noun, short, shortened
from linreg_ui.text.numbers import count, listed


def lead(experiment: Experiment) -> str:
    data, runs, loss = experiment.data, len(experiment.traces), experiment.objective.loss
    who = f"{runs} runs of gradient descent race" if runs > 1 else f"{method_name(experiment.trace.spec)} searches"
    features = listed(shortened(data.x, 20), 3) if len(data.x) < 4 else count(len(data.x), "feature")
    # For a table, the line above the stage names the columns already.
    source = f" from {features}" * bool(features and experiment.settings.data in GENERATED)
    error = {"mae": "mean absolute error", "huber": "Huber loss"}.get(loss.name, "mean squared error")
    error += " plus a penalty" * bool(loss.ridge or loss.lasso)
    goal = f"the {model_noun(data)} that predicts {short(data.y, 20)}{source}"
    return f"{who}, step by step, for {goal} with the lowest {error}."


def rows_fitted(data: ModelData) -> str:
    design, table = data.design, data.dataset.table
    if held := len(design.y) - design.train:
        return f"{count(design.train, 'row')} fitted, {held:,} held out"
    total = data.dataset.rows + (len(table.left_out) if table else 0)
    if (design.rows < 0).any():
        return count(design.train, "row") + " fitted"
    return f"all {total:,} rows fitted" if design.train == total else f"{design.train:,} of {total:,} rows fitted"


def rows_account(data: ModelData) -> str:
    """Every row that is not fitted, and why."""
    design, table, fitted = data.design, data.dataset.table, rows_fitted(data)
    parts = [fitted[0].upper() + fitted[1:] + "."]
    if incomplete := data.dataset.rows - design.complete_rows:
        gaps = [
            f"{name} in {gaps:,}" for name, gaps in zip(shortened([*design.gaps]), design.gaps.values(), strict=True)
        ]
        overlap = " Some rows lack more than one." * (sum(design.gaps.values()) > incomplete)
        parts.append(f"{count(incomplete, 'row')} left out for a missing value: {listed(gaps)}.{overlap}")
    if table and table.left_out:
        parts.append(f"{count(len(table.left_out), 'row')} left out as not being data.")
    added = int((design.rows < 0).sum())
    if removed := design.complete_rows + added - len(design.rows):
        parts.append(f"You left out {removed:,}.")
    return " ".join(parts + [f"You added {added:,}."] * bool(added))


def sample_note(data: ModelData) -> str:
    total = len(data.design.y)
    return f"A sample of {len(data.drawn):,} of {total:,} rows is drawn." if len(data.drawn) < total else ""


def interval_note(experiment: Experiment) -> str:
    """What the standard errors assume, or why there are none."""
    summary = experiment.data.summary
    if not experiment.objective.loss.is_quadratic:
        return "Standard errors, cross-validation and the rate's zones hold only for squared error without a lasso."
    if experiment.settings.ridge:
        return "Ridge shrinks the weights on purpose, so the usual standard errors do not apply."
    if summary.rows <= summary.rank:
        return "No standard errors: with no more rows than parameters, nothing is left to measure the noise."
    if summary.rank < summary.parameters:
        return (
            "No standard errors: the data cannot tell dependent columns' weights apart. "
            "Of all the equally good answers, the closed form gives one with small weights."
        )
    return "The standard errors assume that the model's form is right, and that the noise is independent and even."
