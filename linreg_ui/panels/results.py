"""The Results tab: the fitted equation, its parameters, and how good it is."""

from linreg_core.analysis.inference import adjusted_r_squared
from linreg_ui.figures.diagnostics import bands_chart, residual_charts
from linreg_ui.figures.solid import fitted_plane
from linreg_ui.host.session import current
from linreg_ui.lab import results
from linreg_ui.lab.experiment import Experiment
from linreg_ui.panels.markup import Html, action, defined, paragraph, show, table
from linreg_ui.panels.predict import predict
from linreg_ui.panels.widgets import folded
from linreg_ui.player.gestures import spelled
from linreg_ui.text.names import best_name, short, shortened
from linreg_ui.text.numbers import apart, count, listed, number
from linreg_ui.text.story import interval_note, rows_account
from linreg_ui.visit import Visit


def results_tab(visit: Visit) -> None:
    experiment, chart = visit.shown, current().component.chart
    show(_equation(experiment), _parameters(experiment), _scores(experiment), _certainty(experiment))
    if experiment.data.x and (fold := folded("Predict from your own values", "predict")).open:
        with fold:
            predict(experiment)
    has_bands = experiment.data.design.has_one_axis and results.intervals(experiment)
    if has_bands and (fold := folded("Bands for the mean and for a prediction", "bands")).open:
        with fold:
            chart("bands", bands_chart(experiment.data, experiment.objective))
    if (fold := folded("Check the fit: residuals and influence", "check")).open:
        with fold:
            for place, plotted in enumerate(residual_charts(experiment.data, experiment.objective)):
                chart(f"check-{place}", plotted)
    if experiment.objective.X.shape[1] == 2 and (fold := folded("See the fitted plane in 3-D", "plane")).open:
        with fold:
            chart("plane", fitted_plane(experiment))


def _equation(experiment: Experiment) -> str:
    design = experiment.data.design
    names = zip(design.names, shortened(design.names), strict=True)
    factors = [""] * experiment.data.summary.intercept + [
        f" × [{cut}]" if " = " in name else f" × {cut}" for name, cut in names
    ]
    terms = list(zip(results.closed_form_parameters(experiment), factors, strict=True))
    written = "".join(f" {'−' if value < 0 else '+'} {number(abs(value), 5)}{name}" for value, name in terms[:9])
    written = written[3:] if written[1] == "+" else f"−{written[3:]}"
    more = f" + {len(terms) - 9} more terms" if len(terms) > 9 else ""
    return paragraph(f"{short(design.target.label)} ≈ {written}{more}", "equation")


def _parameters(experiment: Experiment) -> str:
    data = experiment.data
    values = {"True": results.as_parameters(data, data.truth)} if data.truth else {}
    if not (loss := experiment.objective.loss).is_quadratic:
        values["Least squares"] = results.as_parameters(data, experiment.objective.solve(0.0))
    values[best_name(loss).capitalize()] = results.closed_form_parameters(experiment)
    values["Descent"] = results.shown_descent(experiment)
    columns = {name: [number(value, 6) for value in column] for name, column in values.items()}
    if experiment.trace.status == "diverged":
        columns["Descent"] = ["diverged"] * data.summary.parameters
    dependent = shortened([data.design.names[j] for j in data.summary.dependence.involved])
    notes = [f"Dependent columns: {listed(dependent, 12)}."] * bool(dependent)
    notes += [term.note for term in (*data.design.terms, data.design.target)]
    rows = zip(shortened(data.parameter_names), *columns.values(), strict=True)
    return table("Parameters, in the data's own units", ["", *columns], rows) + paragraph(" ".join(filter(None, notes)))


def _scores(experiment: Experiment) -> str:
    design, rows = experiment.data.design, []
    sizes = {"training": count(design.train, "fitted row"), "test": count(len(design.y) - design.train, "held-out row")}
    closed, descent = results.closed_form_scores(experiment), results.descent_scores(experiment)

    def cells(score: results.Score) -> list[str]:
        return [number(value, 6) for value in (score.mse, score.rmse, score.mae, score.r_squared)]

    for part in closed:
        on = f", {sizes[part]}" * (len(closed) > 1)
        rows.append([f"{best_name(experiment.objective.loss).capitalize()}{on}", *cells(closed[part])])
        rows.append(
            [f"Descent{on}", *(["diverged"] * 4 if experiment.trace.status == "diverged" else cells(descent[part]))]
        )
    if "test" not in closed and experiment.objective.loss.is_quadratic:
        rows.append([Html(defined("New rows, by cross-validation")), *cells(results.unseen_score(experiment))])
    units = f" Errors are in units of {design.target.label}." if design.target.log else ""
    note = f"{rows_account(experiment.data)} Descent is scored at its last step.{units}"
    if results.intervals(experiment):
        adjusted = adjusted_r_squared(experiment.data.summary, closed["training"].r_squared)
        note += f" Adjusted R², which allows for the number of parameters, is {number(adjusted, 6)}."
    return table(
        "How good is the fit?", ["", *(Html(defined(name)) for name in ("MSE", "RMSE", "MAE", "R²"))], rows
    ) + paragraph(note)


def _certainty(experiment: Experiment) -> str:
    note = paragraph(interval_note(experiment))
    if (spread := results.intervals(experiment)) is None:
        return note
    best = results.closed_form_parameters(experiment)
    columns = {
        "Standard error": [number(error, 3) for error in spread.standard_errors],
        "t": [number(t) for t in spread.t],
        "p": ["< 0.0001" if p < 1e-4 else number(round(p, 4)) for p in spread.p],
        "95% interval": [
            " to ".join(apart(*ends, 4)) for ends in zip(best - spread.margins, best + spread.margins, strict=True)
        ],
    }
    rows = zip(shortened(experiment.data.parameter_names), *columns.values(), strict=True)
    on = experiment.settings.samples
    samples = {"set": spelled({"samples": False} if on else {"samples": True, "tab": "fit"})}
    meaning = paragraph(
        "t is the estimate divided by its standard error. p is the chance of a t this large if the true value were 0."
    )
    return (
        table("How sure is it?", ["", *columns], rows)
        + meaning
        + note
        + action("Hide the samples" if on else "Many samples", samples)
    )
