"""A lesson, and the settings that each of its steps opens and ends with."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from linreg_ui.lab.experiment import run_experiment
from linreg_ui.lessons.conditions import PLACEHOLDER, fill_in
from linreg_ui.lessons.facts import facts
from linreg_ui.player.payload import PANELS
from linreg_ui.state import links
from linreg_ui.state.changes import revise
from linreg_ui.state.settings import SPELLINGS, Settings


@dataclass(frozen=True)
class Step:
    """docs/writing-lessons.md describes each key."""

    version: str
    """The link format that its settings are written in."""
    heading: str = ""
    settings: str | None = None
    """None goes on from the step before."""
    panels: tuple[str, ...] = PANELS
    on_the_data: bool = False
    intro: str = ""
    formula: str = ""
    meter: str = ""
    given: tuple[str, ...] = ()
    """What the introduction and the question claim about the step as it opens."""
    question: str = ""
    choices: tuple[str, ...] = ()
    answer: int = 0
    task: str = ""
    controls: tuple[str, ...] = ()
    button: str = ""
    allow: tuple[str, ...] = ()
    check: tuple[str, ...] = ()
    """The task is done, and everything that `result` says is true, when all of these hold."""
    reasons: Mapping[str, str] = field(default_factory=dict)
    """By condition: what to tell a student for whom it does not hold."""
    solution: str = ""
    result: str = ""

    @property
    def solution_keys(self) -> set[str]:
        return set(links.parse(self.solution)) & set(SPELLINGS)

    @property
    def is_watched(self) -> bool:
        """The check waits for the playhead."""
        return any(condition.startswith("step ") for condition in self.check)


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    steps: tuple[Step, ...]
    group: str = ""
    variation: str = ""
    """A query that a link laid over every step's settings."""
    seed: int | None = None
    """The student's own sample."""

    @property
    def key(self) -> str:
        """The value of the `lesson` setting. It holds the variation, which so outlasts a reload and can be shared."""
        return f"{self.name}?{self.variation}" if self.variation else self.name

    @property
    def has_one_seed(self) -> bool:
        """No step chooses a sample of its own, so the seed on the stage can simply pass from step to step."""
        seeds = {values_of(step.settings).get("seed", 0) for step in self.steps if step.settings is not None}
        return len(seeds) < 2 and not any("seed" in step.solution_keys for step in self.steps)

    def goes_on(self, page: int) -> bool:
        return page > 1 and self.steps[page - 1].settings is None

    def opening(self, page: int) -> Settings:
        step = self.steps[page - 1]
        if self.goes_on(page):
            return replace(self.solved(page - 1), page=page)
        values = values_of(step.settings or "") | values_of(self.variation)
        values |= {} if self.seed is None else {"seed": self.seed}
        return replace(links.settings_from(values, step.version), lesson=self.key, page=page)

    def solved(self, page: int, start: Settings | None = None) -> Settings:
        """A solution may quote facts, so that it suits whichever sample is on the stage."""
        step, start = self.steps[page - 1], start or self.opening(page)
        solution = step.solution
        try:
            if PLACEHOLDER.search(solution):
                solution = fill_in(solution, facts(run_experiment(start), step.version), _for_a_link)
            values = values_of(solution)
        except ValueError:  # this sample lacks the quoted fact, so the step stays unsolved
            return start
        if values.get("data", start.data) != start.data:  # other data has the defaults of the file's own format
            usual = links.settings_from(values, step.version)
            values = {"test": usual.test, "powers": usual.powers} | values
        return revise(start, **values)


def _for_a_link(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value:.0f}" if value.is_integer() else f"{value:.3g}".replace("e+", "e")


def values_of(query: str) -> dict[str, Any]:
    values, notices = links.read_values(links.parse(query))
    if notices:
        raise ValueError(notices[0])
    return values
