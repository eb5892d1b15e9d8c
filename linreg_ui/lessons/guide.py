"""How a lesson sets the stage, and what its gestures do."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from linreg_ui.lab.experiment import Experiment
from linreg_ui.lessons.book import library
from linreg_ui.lessons.progress import Progress, progress
from linreg_ui.player.payload import Staging
from linreg_ui.state.events import Change, Event, Guess, LeaveLesson
from linreg_ui.state.links import Opened
from linreg_ui.state.reducer import State
from linreg_ui.state.settings import STAGES, Settings


def staging(state: State, shown: Experiment) -> Staging:
    if (now := progress(state, shown)) is None:
        return Staging()
    step = now.step
    return Staging(step.panels, now.waiting, shown.settings.projector, step.is_watched, step.on_the_data)


def _opened(settings: Settings, state: State) -> Opened:
    return Opened(replace(settings, projector=state.requested.projector, speed=state.requested.speed))


def begin(name: str, state: State) -> Opened:
    return _opened(library()[0][name].opening(1), state)


def following(now: Progress) -> str | None:
    """The next lesson under the same heading of the menu."""
    names = [name for name, lesson in library()[0].items() if lesson.group and lesson.group == now.lesson.group]
    return dict(pairwise(names)).get(now.lesson.name)


def lesson_event(gesture: Mapping[str, Any], state: State, shown: Callable[[], Experiment]) -> Event | None:
    if not {"lesson", "guess", "advance"} & set(gesture) or (now := progress(state, shown())) is None:
        return None
    if gesture.get("at", now.page) != now.page:  # a second click on a card that has just been replaced
        return None
    match gesture:
        case {"guess": int(choice)} if 0 <= choice <= len(now.step.choices):
            return Guess(choice)
        case {"advance": 1}:
            return _click(now, state)
        case {"advance": -1} | {"lesson": "back"}:
            return _turn(now, state, now.page - 1)
        case {"lesson": "next"}:
            return _turn(now, state, now.page + 1)
        case {"lesson": "solve"} if not now.waiting:
            return _solve(now, state)
        case {"lesson": "mend"}:
            return _opened(now.opening, state) if "data" in now.strays else Change(now.strays)
        case {"lesson": "again"}:
            return _opened(now.opening, state)
        case {"lesson": "following"} if name := following(now):
            return begin(name, state)
        case {"lesson": "leave"}:
            return LeaveLesson()
    return None


def _click(now: Progress, state: State) -> Event | None:
    """One button takes a class through each step: the question, the task, its result, and on."""
    if now.waiting:
        return Guess(0)
    # The solution is offered once, so that a check which cannot pass never traps the lecturer.
    if not now.done and (solution := _solve(now, state)).settings != state.requested:
        return solution
    return _turn(now, state, now.page + 1)


def _solve(now: Progress, state: State) -> Opened:
    start = now.opening
    if now.lesson.goes_on(now.page) and not now.strays:  # the student's own work stays
        start = replace(now.shown.requested, **_view(start))
    solved = now.lesson.solved(now.page, start)
    # A run that is there to be watched is played. If it is playing already, it skips to the end.
    paused, last = now.shown.paused_step, now.shown.trace.steps[-1]
    if now.step.is_watched and paused is not None and paused < last < (solved.step or 0):
        solved = replace(solved, step=None)
    return _opened(solved, state)


def _view(settings: Settings) -> dict[str, Any]:
    return {name: value for name, value in vars(settings).items() if STAGES[name] == "view"}


def _turn(now: Progress, state: State, page: int) -> Event | None:
    lesson = now.lesson
    if not 1 <= page <= len(lesson.steps):
        return None
    if page > now.page and lesson.goes_on(page) and (now.done or now.step.version == "1"):
        opening = lesson.opening(page)
        if opening.step == state.requested.step:  # the stage is left alone, with the dots of the lines tried
            return Change({name: value for name, value in _view(opening).items() if name not in ("projector", "speed")})
        return _opened(replace(now.shown.requested, **_view(opening)), state)
    left = state.lesson_work.get((lesson.key, page))
    if left is None or (page > now.page and lesson.seed not in (None, left.seed)):
        return _opened(lesson.opening(page), state)
    return _opened(replace(left, qr=lesson.opening(page).qr), state)
