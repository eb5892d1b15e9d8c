"""Load the lessons, and open a link to one."""

import os
import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from linreg_ui.lab.experiment import run_experiment
from linreg_ui.lessons.facts import facts, fill_in, holds
from linreg_ui.state import links
from linreg_ui.state.changes import revise
from linreg_ui.state.settings import SPELLINGS, Settings

TEXTS = Path(__file__).parent / "texts"


@dataclass(frozen=True)
class Step:
    question: str
    choices: list[str]
    answer: int
    task: str
    check: list[str]
    """The task is done, and everything that `result` says is true, when all of these hold."""
    solution: str
    result: str
    settings: str | None = None
    """None goes on from the step before."""
    given: tuple[str, ...] = ()
    """What the question and the task claim about the step as it opens."""
    on_the_data: bool = False
    """The task is done on the data plot, which a phone then shows first."""


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    steps: tuple[Step, ...]
    version: str
    """The link format that its settings are written in."""

    def opening(self, page: int) -> Settings:
        preset = self.steps[page - 1].settings
        if preset is None and page > 1:
            return replace(self.solved(page - 1), page=page)
        return replace(links.settings_from(_values(preset or ""), self.version), lesson=self.name, page=page)

    def solved(self, page: int) -> Settings:
        return revise(self.opening(page), **_values(self.steps[page - 1].solution))


def _values(query: str) -> dict[str, Any]:
    values, notices = links.read_values(links.parse(query))
    if notices:
        raise ValueError(notices[0])
    return values


def load(path: Path) -> Lesson:
    """The file's name, less any leading number, is the lesson's name in links."""
    content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    steps = tuple(Step(**step) for step in content["steps"])
    lesson = Lesson(re.sub(r"^\d+-", "", path.stem), content["title"], steps, str(content.get("v", 1)))
    known = facts(run_experiment(lesson.opening(1)))
    for page, step in enumerate(lesson.steps, 1):  # so that a slip shows here, and not in front of a class
        lesson.solved(page)
        fill_in(step.task + step.result, known)
        for condition in (*step.given, *step.check):
            holds(condition, known)
        if not 1 <= step.answer <= len(step.choices):
            raise ValueError(f"step {page}'s answer must count its choices from 1")
    return lesson


@cache
def library() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by name, and a message for each file that could not be used."""
    lessons, faults = {}, []
    for folder in filter(None, [TEXTS, os.environ.get("LINREG_LESSONS")]):
        for path in sorted(Path(folder).glob("*.toml")):
            try:
                lesson = load(path)
                lessons[lesson.name] = lesson
            except KeyError as error:
                faults.append(f"The lesson file {path.name} was left out: {error} is missing or unknown.")
            except (ValueError, TypeError, IndexError) as error:
                faults.append(f"The lesson file {path.name} was left out: {error}.")
    return lessons, faults


def current_step(settings: Settings) -> Step | None:
    lesson = library()[0].get(settings.lesson) if settings.lesson else None
    return lesson.steps[settings.page - 1] if lesson and settings.page <= len(lesson.steps) else None


def open_query(query: links.Query) -> links.Opened:
    """A link that names only a lesson opens that lesson's own settings."""
    opened = links.from_query(query)
    settings = opened.settings
    if settings.lesson is None:
        return opened
    if current_step(settings) is None:
        notice = (
            f"This page has no lesson “{settings.lesson}” with a step {settings.page}. The Lessons menu lists them all."
        )
        return links.Opened(replace(settings, lesson=None, page=1), opened.upload, (*opened.notices, notice))
    if set(query) & set(SPELLINGS) <= {"lesson", "page", "projector"}:
        lesson = library()[0][settings.lesson]
        return replace(opened, settings=replace(lesson.opening(settings.page), projector=settings.projector))
    return opened
