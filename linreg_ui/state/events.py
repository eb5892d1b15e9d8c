"""Everything that can happen to a visitor's state."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from linreg_core.data.design import Edit
from linreg_ui.state.links import Opened
from linreg_ui.state.settings import RunSpec
from linreg_ui.state.upload import Upload


@dataclass(frozen=True)
class Change:
    """New values for some settings."""

    values: Mapping[str, Any]
    on: str | None = None
    """For a gesture, the key of the data that the stage was showing. None is a control, which shows the request."""
    continues: bool = False
    """It is part of the same drag as the last event, so both are one thing to undo."""


@dataclass(frozen=True)
class EditRow:
    edit: Edit
    on: str | None = None
    continues: bool = False


@dataclass(frozen=True)
class RestoreRow:
    row: int


@dataclass(frozen=True)
class Pin:
    run: RunSpec
    on: str | None = None


@dataclass(frozen=True)
class TakeFile:
    upload: Upload


@dataclass(frozen=True)
class Tell:
    """Show these notices, in place of any others."""

    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fitted:
    """The request could be fitted. Of the values that its link called automatic, these really were."""

    auto: tuple[str, ...]


@dataclass(frozen=True)
class Guess:
    """A prediction for the lesson's present step: the number of a choice from 1, or 0 to go on without one."""

    choice: int


@dataclass(frozen=True)
class Recall:
    """Work on other data from before a reload. It is older than any that the visit has."""

    screen: Opened


class Failed:
    """The request could not be fitted."""


class GiveUp:
    """Drop the request that failed, and go back to what the stage shows."""


class Undo: ...


class Redo: ...


class RemoveFile: ...


class ForgetFiles:
    """The visitor has left. The settings stay, and will ask for their file again."""


class LeaveLesson: ...


Event = (
    Change | Guess | EditRow | RestoreRow | Pin | Opened | TakeFile | Tell | Fitted | Failed | GiveUp | Undo | Redo
    | RemoveFile | ForgetFiles | LeaveLesson | Recall
)  # fmt: skip
