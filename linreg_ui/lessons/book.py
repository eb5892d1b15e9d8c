"""Find the lessons, and open a link to one."""

import os
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from linreg_ui.lessons.reading import load
from linreg_ui.lessons.steps import Lesson
from linreg_ui.state import links
from linreg_ui.state.settings import SPELLINGS, STAGES, Settings

__all__ = ["TEXTS", "lesson_of", "library", "load", "open_query"]

TEXTS = Path(__file__).parent / "texts"


def _in_order(path: Path) -> tuple[float, str]:
    """By the number in front, so that 9 comes before 10."""
    return int(found[0]) if (found := re.match(r"\d+", path.name)) else float("inf"), path.name


@cache
def library() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by name, and a message for each file that could not be used."""
    lessons: dict[str, Lesson] = {}
    faults = []
    for folder in map(Path, filter(None, [str(TEXTS), os.environ.get("LINREG_LESSONS")])):
        if not folder.is_dir():
            faults.append("The folder that LINREG_LESSONS names does not exist.")
        for path in sorted(folder.glob("*.toml"), key=_in_order):
            try:
                lesson = load(path, lessons)
                lessons[lesson.name] = lesson
            except ValueError as error:
                faults.append(f"The lesson file {path.name} was left out: {error}{'.' * (str(error)[-1] != '?')}")
    return lessons, faults


def lesson_of(settings: Settings) -> Lesson | None:
    """The lesson that these settings are at a step of, with the link's variation and the student's seed."""
    name, _, variation = (settings.lesson or "").partition("?")
    lesson = library()[0].get(name)
    if lesson is None or settings.page > len(lesson.steps) or links.read_values(links.parse(variation))[1]:
        return None
    return replace(lesson, variation=variation, seed=settings.seed if lesson.has_one_seed else None)


def _is_whole_screen(query: links.Query) -> bool:
    """The page itself wrote this link, so what it leaves out is at its default."""
    return "check" in query or {"v", "data"} <= set(query) or set(links.ALWAYS_WRITTEN) <= set(query)


def open_query(query: links.Query) -> links.Opened:
    """A link that names a lesson opens that lesson's own settings, with the link's few others on top."""
    opened = links.from_query(query)
    settings = opened.settings

    def without_lesson(notice: str) -> links.Opened:
        return links.Opened(replace(settings, lesson=None, page=1), opened.upload, (*opened.notices, notice))

    if settings.lesson is None:
        return opened
    if (lesson := lesson_of(settings)) is None:
        return without_lesson(
            f"This page has no lesson “{settings.lesson}” with a step {settings.page}. The Lessons menu lists them all."
        )
    if _is_whole_screen(query):
        return opened
    values = links.read_values(query)[0]
    view = {name: value for name, value in values.items() if STAGES[name] == "view" and name != "lesson"}
    lasting = [name for name in values if STAGES[name] != "view" and (name != "seed" or lesson.seed is None)]
    variation = links.parse(lesson.variation) | {name: list(query[name]) for name in lasting}
    lesson = replace(lesson, variation=urlencode(variation, doseq=True), seed=lesson.seed if "seed" in values else None)
    try:
        SPELLINGS["lesson"].read(lesson.key)
        return replace(opened, settings=replace(lesson.opening(settings.page), **view))
    except ValueError:
        return without_lesson(f"This link changes too much of the lesson “{lesson.title}”, so it opens without it.")
