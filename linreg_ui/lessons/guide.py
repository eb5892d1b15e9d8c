"""How a lesson sets the stage, and what its gestures do."""

from collections.abc import Callable, Mapping
from typing import Any

from linreg_ui.lab.experiment import Experiment
from linreg_ui.lessons.book import current_step
from linreg_ui.player.payload import Staging
from linreg_ui.state.events import Event
from linreg_ui.state.reducer import State


def staging(state: State, shown: Experiment) -> Staging:
    if (step := current_step(shown.settings)) is None:
        return Staging()
    return Staging(report_end=any(check.startswith("step ") for check in step.check), fit_first=step.on_the_data)


def lesson_event(gesture: Mapping[str, Any], state: State, shown: Callable[[], Experiment]) -> Event | None:
    return None
