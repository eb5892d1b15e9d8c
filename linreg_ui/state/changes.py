"""What else must give way when a setting changes."""

from dataclasses import replace
from typing import Any

from linreg_ui.state.settings import GENERATED, STAGES, Settings, defaults

_READING = {name for name, stage in STAGES.items() if stage == "read"} - {"missing"}
_OTHER_COLUMNS = {"separator", "header", "encoding", "sheet"}
_OTHER_AXES = _READING | {"x", "y", "logx", "logy", "features"}
_OTHER_PARAMETERS = _OTHER_AXES | {"degree", "origin"}
_PREFERENCES = ["residuals", "speed", "projector", "tab", "compare", "lesson", "page"]
_SURVIVES_NEW_DATA = [*_PREFERENCES, "seed", *(name for name, stage in STAGES.items() if stage == "generate")]


def returning_to(earlier: Settings, now: Settings) -> Settings:
    return replace(earlier, step=None, **{name: getattr(now, name) for name in _PREFERENCES})


def with_source(settings: Settings, data: str) -> Settings:
    """New data starts from its own defaults, so that it fits and converges with no further click."""
    return replace(defaults(data), **{name: getattr(settings, name) for name in _SURVIVES_NEW_DATA})


def revise(settings: Settings, **values: Any) -> Settings:
    if values.get("data", settings.data) != settings.data:
        settings = with_source(settings, values["data"])
    changed = {name for name, value in values.items() if value != getattr(settings, name)}
    knock_on: dict[str, Any] = {"auto": tuple(name for name in settings.auto if name not in values)}
    stages = {STAGES[name] for name in changed}
    if "start" in changed or stages - {"run", "view"}:
        new_rows = stages & {"generate", "read", "design"}
        knock_on |= {name: None for name in settings.auto if name != "test" or new_rows}
    if changed & _OTHER_COLUMNS:
        knock_on |= {"x": None, "y": None, "test": None}
    if "features" in changed:
        knock_on |= {"x": None, "y": None}
    if changed & _OTHER_AXES or ("seed" in changed and settings.data in GENERATED):
        knock_on["edits"] = ()
    if changed & _OTHER_PARAMETERS:
        knock_on |= {"lr": None, "plane": ()}
    if changed & (_OTHER_PARAMETERS | {"scaling"}):
        knock_on |= {"start": (), "pin": tuple(replace(pin, start=()) for pin in settings.pin)}
    return replace(settings, **(knock_on | values))
