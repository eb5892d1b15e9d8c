"""Every setting in one table: its link key (the name), default, bounds, and what depends on it.

The defaults are part of the link format, since a link leaves them out. Changing one takes a new
format version and a migration.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from linreg_core.analysis.rates import MOST_STEPS
from linreg_core.data.design import MAX_FEATURES, Edit
from linreg_core.gradient_descent import Method
from linreg_core.losses import FACTORS, Loss
from linreg_core.optimizers import OPTIMIZERS
from linreg_core.scaling import ScalingName
from linreg_ui.state.spelling import (
    COORDINATE,
    EDITS,
    FLAG,
    MOST_EDITS,
    Spelling,
    choice,
    joined,
    number,
    repeated,
    text,
    whole,
)

# Each stage is computed from its own settings and those of the stages before it.
Stage = Literal["generate", "read", "design", "objective", "method", "run", "view"]
MOST_PINS = 3
LONGEST_PRINTOUT = 500_000
ANSCOMBE = ("anscombe1", "anscombe2", "anscombe3", "anscombe4")
GENERATED = ("line", "many")
SOURCES = (*GENERATED, "one-feature", "three-features", *ANSCOMBE, "tips", "iris", "gapminder", "file")
TABS = ("fit", "results", "data", "mathematics", "compare")
COMPARISONS = ("race", "rates", "scaling", "ridge", "lasso", "degree", "size", "solvers", "mine")


@dataclass(frozen=True)
class RunSpec:
    """What tells one run on the stage from another. The fields are the settings of the same names."""

    lr: float
    steps: int
    optimizer: str = "gd"
    batch: int | None = None
    decay: float = 0.0
    momentum: float = 0.9
    start: tuple[float, ...] = ()
    start_scaling: ScalingName | None = None

    def method(self, seed: int) -> Method:
        shared = {name: getattr(self, name) for name in _SHARED_WITH_METHOD}
        return Method(batch_size=self.batch, seed=seed, **shared)


RUN_FIELDS = tuple(entry.name for entry in fields(RunSpec) if entry.name != "start_scaling")
_SHARED_WITH_METHOD = tuple(entry.name for entry in fields(Method) if entry.name in RUN_FIELDS)


def _read_pin(value: str) -> RunSpec:
    parts = dict(part.split("_", 1) for part in value.split("~"))
    if not {"lr", "steps"} <= set(parts) <= set(RUN_FIELDS):
        raise ValueError(value)
    return RunSpec(**{name: SPELLINGS[name].read(part) for name, part in parts.items()})


def _write_pin(pin: RunSpec) -> str:
    unusual = (name for name in RUN_FIELDS if getattr(pin, name) != getattr(RunSpec, name, None))
    return "~".join(f"{name}_{SPELLINGS[name].write(getattr(pin, name))}" for name in unusual)


def _setting(default: Any, spelling: Spelling, stage: Stage) -> Any:
    return field(default=default, metadata={"spelling": spelling, "stage": stage})


@dataclass(frozen=True)
class Settings:
    """As requested, None means "work it out". Resolved settings have those filled in."""

    data: str = _setting("line", choice(*SOURCES), "read")
    seed: int = _setting(0, whole(0, 2**32 - 1), "design")
    rows: int = _setting(100, whole(3, 20_000), "generate")
    noise: float = _setting(1.0, number(0, 1e6), "generate")
    slope: float = _setting(1.5, number(-1e6, 1e6), "generate")
    intercept: float = _setting(4.0, number(-1e6, 1e6), "generate")
    centre: float = _setting(1.0, number(-1e10, 1e10), "generate")
    spread: float = _setting(1.0, number(1e-6, 1e6), "generate")
    outliers: int = _setting(0, whole(0, 1000), "generate")
    curve: float = _setting(0.0, number(-1e6, 1e6), "generate")
    uneven: float = _setting(0.0, number(0, 2), "generate")
    features: int = _setting(3, whole(2, 50), "generate")
    correlation: float = _setting(0.5, number(0, 1), "generate")
    scales: float = _setting(1.0, number(1, 1e6), "generate")
    duplicate: bool = _setting(False, FLAG, "generate")

    file: str | None = _setting(None, text(300), "read")
    digest: str | None = _setting(None, text(16), "read")
    separator: str | None = _setting(None, choice("comma", "semicolon", "tab", "pipe", "spaces"), "read")
    decimal: str | None = _setting(None, choice("point", "comma"), "read")
    header: int | None = _setting(None, whole(0, 1000), "read")
    encoding: str | None = _setting(None, text(30), "read")
    sheet: str | None = _setting(None, text(300), "read")
    dates: str | None = _setting(None, choice("day_first", "month_first"), "read")
    century: str | None = _setting(None, choice("1900s", "2000s", "split"), "read")
    midnight: str | None = _setting(None, choice("continue", "restart"), "read")
    layout: str | None = _setting(None, choice("columns", "rows"), "read")
    missing: tuple[float, ...] = _setting((), joined(COORDINATE, 20), "read")
    keep: tuple[int, ...] = _setting((), joined(whole(1, 2_000_000), MOST_EDITS), "read")

    y: str | None = _setting(None, text(2000), "design")
    x: tuple[str, ...] | None = _setting(None, repeated(text(2000), MAX_FEATURES, blank=True), "design")
    degree: int = _setting(1, whole(1, 15), "design")
    powers: str = _setting("centred", choice("centred", "plain"), "design")
    interactions: bool = _setting(False, FLAG, "design")
    logx: bool = _setting(False, FLAG, "design")
    logy: bool = _setting(False, FLAG, "design")
    origin: bool = _setting(False, FLAG, "design")
    test: float | None = _setting(0.0, number(0, 0.9), "design")
    edits: tuple[Edit, ...] = _setting((), EDITS, "design")

    scaling: ScalingName = _setting("raw", choice("raw", "centred", "standardised"), "objective")
    loss: str = _setting("mse", choice(*FACTORS), "objective")
    ridge: float = _setting(0.0, number(0, 1e12), "objective")
    lasso: float = _setting(0.0, number(0, 1e12), "objective")
    delta: float = _setting(1.0, number(1e-12, 1e12), "objective")

    optimizer: str = _setting("gd", choice(*OPTIMIZERS), "method")
    batch: int | None = _setting(None, whole(1, 1_000_000), "method")
    decay: float = _setting(0.0, number(0, 100), "method")
    momentum: float = _setting(0.9, number(0, 0.9999), "method")
    lr: float | None = _setting(None, number(1e-300, 1e300), "run")
    steps: int | None = _setting(None, whole(1, MOST_STEPS), "run")
    auto: tuple[str, ...] = _setting((), joined(choice("lr", "steps", "test"), 3), "run")
    """A link writes out what was automatic, and names it here. The next change makes it automatic again."""
    start: tuple[float, ...] = _setting((), joined(COORDINATE, MAX_FEATURES + 1), "run")
    start_scaling: ScalingName | None = field(default=None, metadata={"stage": "run"})
    """The scaling that the start was placed under, if it has changed since. Resolving converts the start."""
    pin: tuple[RunSpec, ...] = _setting(
        (), repeated(Spelling(_read_pin, _write_pin, "a run such as lr_0.1~steps_200"), MOST_PINS), "run"
    )
    mine: str | None = _setting(None, text(LONGEST_PRINTOUT), "run")
    mylr: float | None = _setting(None, number(1e-300, 1e300), "run")

    samples: bool = _setting(False, FLAG, "view")
    textbook: bool = _setting(False, FLAG, "view")
    race: str = _setting("steps", choice("steps", "passes"), "view")
    plane: tuple[int, ...] = _setting((), joined(whole(0, MAX_FEATURES), 2), "view")
    bowl: bool = _setting(False, FLAG, "view")
    rings: bool = _setting(True, FLAG, "view")
    excess: bool = _setting(False, FLAG, "view")
    stretch: bool = _setting(False, FLAG, "view")
    residuals: str = _setting("off", choice("off", "lines", "squares"), "view")
    hide: bool = _setting(False, FLAG, "view")
    step: int | None = _setting(None, whole(0, 10**12), "view")
    speed: float = _setting(1.0, number(0.25, 4), "view")
    projector: bool = _setting(False, FLAG, "view")
    tab: str = _setting("fit", choice(*TABS), "view")
    compare: str = _setting("race", choice(*COMPARISONS), "view")
    topic: str = _setting("step", choice("step", "loss", "solution", "code"), "view")
    qr: bool = _setting(False, FLAG, "view")
    seen: tuple[str, ...] = _setting((), joined(text(8), 100), "view")
    lesson: str | None = _setting(None, text(100), "view")
    page: int = _setting(1, whole(1, 50), "view")

    def of(self, *stages: Stage, but: Container[str] = ()) -> tuple[Any, ...]:
        """The values of those stages' settings."""
        return tuple([value for name, value in vars(self).items() if STAGES[name] in stages and name not in but])

    @property
    def source(self) -> "Settings":
        """Only what decides the table's rows and columns."""
        stages = ("generate", "read") if self.data in GENERATED else ("read",)
        values = {name: value for name, value in vars(self).items() if STAGES[name] in stages}
        return Settings(**values, seed=self.seed * (self.data in GENERATED))

    @property
    def objective(self) -> Loss:
        return Loss(self.loss, self.ridge, not self.origin, self.delta if self.loss == "huber" else 1.0, self.lasso)

    @property
    def run(self) -> RunSpec:
        return RunSpec(**{entry.name: getattr(self, entry.name) for entry in fields(RunSpec)})


STAGES: Mapping[str, Stage] = {entry.name: entry.metadata["stage"] for entry in fields(Settings)}
SPELLINGS: Mapping[str, Spelling] = {
    entry.name: entry.metadata["spelling"] for entry in fields(Settings) if "spelling" in entry.metadata
}

_SOURCE_DEFAULTS: Mapping[str, Mapping[str, Any]] = {
    "one-feature": {"loss": "half_mse", "lr": 0.1, "steps": 1000},
    "three-features": {"lr": 0.01, "steps": 5000},
    **{name: {"scaling": "standardised"} for name in ANSCOMBE},
    "tips": {"scaling": "standardised", "y": "tip", "x": ("total_bill",)},
    "iris": {"scaling": "standardised", "y": "petal_width", "x": ("sepal_length", "sepal_width", "petal_length")},
    "gapminder": {"scaling": "standardised", "y": "lifeExp", "x": ("gdpPercap",), "logx": True},
    "file": {"scaling": "standardised"},
}


def defaults(data: str = "line") -> Settings:
    return replace(Settings(data=data), **_SOURCE_DEFAULTS.get(data, {}))
