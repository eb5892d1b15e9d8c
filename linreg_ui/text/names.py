"""What the page calls columns, losses and runs."""

from collections.abc import Sequence
from itertools import takewhile

from linreg_core.analysis.objective import Objective
from linreg_core.losses import Loss
from linreg_core.optimizers import OPTIMIZERS
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.model_data import ModelData
from linreg_ui.state.settings import RUN_FIELDS, RunSpec
from linreg_ui.text.numbers import exactly

PIN_LETTERS = "ABC"
TITLE = "Linear regression playground"
MAP = "Map of the error"
SCALINGS = {"raw": "Raw: as they are", "centred": "Centred: mean 0", "standardised": "Standardised: mean 0, spread 1"}


def short(name: str, longest: int = 28) -> str:
    if len(name) <= longest:
        return name
    column, equals, level = name.rpartition(" = ")
    if equals and len(level) <= longest:  # of a category's indicator, the level says the most
        room = longest - len(level) - 4
        return f"{column[:room]}… = {level}" if room > 3 else level
    return f"{name[: longest - longest // 3 - 1]}…{name[-(longest // 3) :]}"


def shortened(names: Sequence[str], longest: int = 28) -> list[str]:
    """Short names that can still be told apart: where two would be alike, they start where they differ."""
    cut = [short(name, longest) for name in names]
    for text in {text for text in cut if cut.count(text) > 1}:
        places = [place for place, other in enumerate(cut) if other == text]
        letters = zip(*(names[place] for place in places), strict=False)
        shared = sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, letters))
        start = max(names[places[0]].rfind(" ", 0, shared) + 1, shared - longest // 3)
        for place in places:
            rest = names[place][start:]
            cut[place] = f"…{rest}" if len(rest) < longest else f"…{rest[: longest - 2]}…"
    return [f"{place + 1}. {text}" if cut.count(text) > 1 else text for place, text in enumerate(cut)]


def loss_name(loss: Loss) -> str:
    name = {"mae": "MAE", "huber": "Huber loss"}.get(loss.name, "MSE")
    penalised = " + penalty" * bool(loss.ridge or loss.lasso)
    return f"{name}{penalised}" if loss.factor == 1 else f"½({name}{penalised})" if penalised else f"½ {name}"


def best_name(loss: Loss) -> str:
    return "closed form" if loss.is_quadratic else "optimum"


def model_noun(data: ModelData) -> str:
    """What one set of parameters draws."""
    if not data.x:
        return "guess"
    return "model" if not data.design.has_one_axis else "line" if data.design.X.shape[1] == 1 else "curve"


def weight_units(objective: Objective) -> str:
    """Of the weights that descent works with."""
    if (objective.scaling.scale == 1).all():
        return "per unit"
    return "per standard deviation" if objective.scaling.intercept else "per typical size"


def parameter_titles(data: ModelData, objective: Objective) -> list[str]:
    """Named for the coordinates that descent works in."""
    scaling, titles = objective.scaling, shortened(data.parameter_names, 20)
    for place in range(scaling.intercept, len(titles)):
        titles[place] = titles[place] if titles[place] == "slope" else f"weight of {titles[place]}"
        titles[place] += f", {weight_units(objective)}" * bool((scaling.scale != 1).any())
    if scaling.intercept and scaling.shift.any():
        titles[0] = "height at the average x" if len(titles) == 2 else "height at the average row"
    return titles


def method_name(spec: RunSpec) -> str:
    """In the words of the exam."""
    if spec.optimizer != "gd":
        return OPTIMIZERS[spec.optimizer].label
    return {None: "Gradient descent", 1: "Stochastic gradient descent"}.get(spec.batch, "Mini-batch gradient descent")


def describe_run(spec: RunSpec) -> str:
    """The optimizer, the rate, and whatever else is not as usual."""
    parts = [OPTIMIZERS[spec.optimizer].label, f"rate {exactly(spec.lr)}"]
    for name in RUN_FIELDS:
        value, applies = getattr(spec, name), name in ("batch", "decay", *spec.method(0).constants)
        parts += [f"{name} {exactly(value)}"] if applies and value != getattr(RunSpec, name) else []
    return ", ".join(parts + ["own start"] * bool(spec.start))


def _traits(spec: RunSpec) -> dict[str, str]:
    return {
        "optimizer": OPTIMIZERS[spec.optimizer].label,
        "batch": f"batch {spec.batch}" if spec.batch else "all rows",
        "decay": f"decay {exactly(spec.decay)}" if spec.decay else "no decay",
        "momentum": f"momentum {exactly(spec.momentum)}" * ("momentum" in spec.method(0).constants),
        "lr": f"rate {exactly(spec.lr)}",
    }


def run_labels(specs: Sequence[RunSpec]) -> list[str]:
    """For the plots: the current run, then the pinned ones, each by no more than it takes to tell them apart."""
    if len(specs) == 1:
        return ["descent" if specs[0].optimizer == "gd" else OPTIMIZERS[specs[0].optimizer].label]
    traits, telling = [_traits(spec) for spec in specs], list[str]()

    def kinds(names: list[str]) -> int:
        return len({tuple(trait[name] for name in names) for trait in traits})

    for name in traits[0]:
        telling += [name] * (kinds([*telling, name]) > kinds(telling))
    traits[0]["lr"] = ""  # it changes during a drag, and the slider shows it
    now, *pinned = (", ".join(filter(None, (trait[name] for name in telling))) for trait in traits)
    return [
        now or "now",
        *(f"{letter}: {words}" if words else letter for letter, words in zip(PIN_LETTERS, pinned, strict=False)),
    ]


def run_names(experiment: Experiment) -> list[str]:
    """The current run, then the pinned ones."""
    letters = ["Now", *PIN_LETTERS]
    return [f"{letter}: {describe_run(trace.spec)}" for letter, trace in zip(letters, experiment.traces, strict=False)]
