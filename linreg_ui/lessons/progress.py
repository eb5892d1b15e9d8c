"""How far a student has come with the step on the stage."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any
from urllib.parse import urlencode

from linreg_ui.lab.experiment import Experiment, resolve, run_experiment
from linreg_ui.lessons.book import lesson_of
from linreg_ui.lessons.conditions import Facts, fill_in, holds, shortfall
from linreg_ui.lessons.facts import facts
from linreg_ui.lessons.steps import Lesson, Step
from linreg_ui.state import links
from linreg_ui.state.reducer import State
from linreg_ui.state.settings import SPELLINGS, STAGES, Settings

# Any sample will do for a lesson, and so will any split of it.
ALWAYS_ALLOWED = {"seed", "test", "auto", "powers"}


@dataclass(frozen=True)
class Progress:
    lesson: Lesson
    shown: Experiment
    guess: int | None
    """The number of the choice that was predicted. 0 is "no guess", and None is "not asked yet"."""

    @property
    def page(self) -> int:
        return self.shown.settings.page

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.page - 1]

    @property
    def waiting(self) -> bool:
        return bool(self.step.question) and self.guess is None

    @cached_property
    def opening(self) -> Settings:
        """The step before the student touched it, on the sample that they have now."""
        task = self.step.solution_keys - {"seed"}  # a link that sets one of these has begun the task
        variation = {name: texts for name, texts in links.parse(self.lesson.variation).items() if name not in task}
        opening = replace(self.lesson, variation=urlencode(variation, doseq=True)).opening(self.page)
        opening = replace(opening, lesson=self.lesson.key)
        return opening if "seed" in self.step.solution_keys else replace(opening, seed=self.shown.settings.seed)

    @cached_property
    def known(self) -> Facts:
        @cache
        def before() -> Experiment:
            return run_experiment(self.opening, self.shown.upload)

        return facts(self.shown, self.step.version, before)

    def say(self, text: str) -> str:
        return fill_in(text, self.known)

    def _differs(self, name: str, other: Settings) -> bool:
        now, wanted = self.shown.settings, getattr(other, name)
        if name in ("x", "y"):
            with suppress(ValueError):
                wanted = getattr(resolve(other, self.shown.upload).settings, name)
        if name == "start":  # as it was placed: another scaling gives the same start other numbers
            now = self.shown.requested
        if name == "batch" and wanted is not None and wanted >= len(self.shown.objective.y):
            wanted = None
        return bool((None if name in now.auto else getattr(now, name)) != wanted)

    @cached_property
    def strays(self) -> dict[str, Any]:
        """What the student changed that is no part of the task, each with the value that it should have."""
        if self.step.version == "1" or not self.step.check:
            return {}
        first = next(page for page in range(self.page, 0, -1) if not self.lesson.goes_on(page))
        allowed = ALWAYS_ALLOWED.union(
            *({*step.solution_keys, *step.controls, *step.allow} for step in self.lesson.steps[first - 1 : self.page])
        )
        opening, now = self.opening, self.shown.settings
        if now.pin[: len(opening.pin)] == opening.pin:
            allowed.add("pin")
        if "data" in allowed and now.data != opening.data:  # other data brings its own settings
            return {}
        # A change of model sends the rate back to automatic, and that is not the student's doing.
        if "lr" in now.auto and allowed & {"degree", "origin", "logx", "logy", "features"}:
            allowed.add("lr")
        names = [name for name in SPELLINGS if STAGES[name] != "view" and name not in allowed]
        if now.data != opening.data:
            names = ["data"]
        return {name: getattr(opening, name) for name in names if self._differs(name, opening)}

    @cached_property
    def tried(self) -> bool:
        """Something that the task is about has been changed."""
        return any(self._differs(name, self.opening) for name in {*self.step.solution_keys, *self.step.controls})

    @cached_property
    def unmet(self) -> str | None:
        return next((condition for condition in self.step.check if not holds(condition, self.known)), None)

    @property
    def done(self) -> bool:
        # A lucky new sample is not the student's work.
        earned = self.step.version == "1" or not self.step.check or not self.step.solution or self.tried
        return not self.waiting and self.unmet is None and not self.strays and earned

    @property
    def reason(self) -> str:
        """Why the check does not pass. Before a first try there is nothing to say."""
        if self.unmet is None or (self.step.is_watched and self.shown.settings.step is None):
            return ""
        if not self.tried and not (self.step.is_watched and self.shown.settings.step):
            return ""
        own = self.step.reasons.get(self.unmet)
        return self.say(own) if own else shortfall(self.unmet, self.known)


def progress(state: State, shown: Experiment) -> Progress | None:
    """None outside a lesson."""
    if (lesson := lesson_of(shown.settings)) is None:
        return None
    return Progress(lesson, shown, state.guesses.get((lesson.key, shown.settings.page)))
