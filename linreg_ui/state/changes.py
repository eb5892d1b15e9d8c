"""What else must give way when a setting changes."""

from dataclasses import replace
from typing import Any

from linreg_ui.state.settings import GENERATED, STAGES, Settings, defaults

_READING = {name for name, stage in STAGES.items() if stage == "read"} - {"data", "file", "digest"}
_GENERATING = {name for name, stage in STAGES.items() if stage == "generate"}
_OTHER_COLUMNS = {"separator", "header", "encoding", "sheet", "layout", "features"}
_OTHER_AXES = (_READING - {"missing", "keep"}) | {"x", "y", "logx", "logy", "features"}
_OTHER_PARAMETERS = _OTHER_AXES | {"degree", "origin", "interactions"}
# How the visitor likes to look at things. These outlast a change of data, and undo leaves them alone.
PREFERENCES = ("residuals", "speed", "projector", "tab", "compare", "topic", "qr", "bowl", "excess")


def carried(settings: Settings, source: Settings, *more: str) -> Settings:
    """`settings`, with the preferences and any `more` of the values taken from `source`."""
    return replace(settings, **{name: getattr(source, name) for name in (*PREFERENCES, *more)})


def with_source(settings: Settings, data: str) -> Settings:
    """New data starts from its own defaults, so that it fits and converges with no further click."""
    shape = (*_GENERATING, "seed") if data in GENERATED and settings.data in GENERATED else ()
    return carried(defaults(data), settings, "lesson", "page", *shape)


def revise(settings: Settings, **values: Any) -> Settings:
    if values.get("data", settings.data) != settings.data:
        settings = with_source(settings, values["data"])
    changed = {name for name, value in values.items() if value != getattr(settings, name)}
    stages = {STAGES[name] for name in changed - {"pin"}} - {"view"}
    released = [
        name for name in settings.auto if stages - ({"objective", "method", "run"} if name == "test" else set())
    ]
    also: dict[str, Any] = dict.fromkeys(released)
    also["auto"] = tuple(name for name in settings.auto if name not in values and name not in released)

    if "sheet" in changed:
        also |= {name: getattr(Settings, name) for name in (*_READING, "logx", "logy", "degree")}
    if changed & _OTHER_COLUMNS:
        also |= {"x": None, "y": None, "keep": (), "seen": ()}
    if changed & (_OTHER_COLUMNS | _GENERATING) or ("seed" in changed and settings.data in GENERATED):
        also["edits"] = ()
    elif changed & _OTHER_AXES:  # a row stays left out, but a point's place has no meaning on other axes
        gone = {edit.row for edit in settings.edits if edit.point is None and edit.row >= 0}
        also["edits"] = tuple(edit for edit in settings.edits if edit.point is None and edit.row in gone)
    if changed & _OTHER_PARAMETERS:
        pins = tuple(replace(pin, start=(), start_scaling=None) for pin in settings.pin)
        also |= {"lr": None, "plane": (), "start": (), "start_scaling": None, "pin": pins}
    elif "scaling" in changed:  # a start stays the same line
        was = settings.scaling
        also["pin"] = tuple(replace(pin, start_scaling=pin.start_scaling or was) for pin in settings.pin)
        also["start_scaling"] = settings.start_scaling or was
    if values.get("origin") and settings.scaling == "centred":  # without an intercept, nothing could undo a shift
        also["scaling"] = "raw"
    if "start" in values:
        also["start_scaling"] = None
    return replace(settings, **(also | values))


def side_effects(before: Settings, after: Settings, asked: set[str]) -> tuple[str, ...]:
    """A word on everything that the visitor had entered, and that a change has swept along."""
    if before.data != after.data:
        return ()  # that work is kept, and comes back with its data
    lost = {
        "your edited points": "edits" not in asked and after.edits != before.edits,
        "your start": "start" not in asked and after.start != before.start,
        "your learning rate": "lr" not in (*asked, *before.auto) and after.lr != before.lr,
        "the pinned runs' starts": "pin" not in asked
        and [pin.start for pin in after.pin] != [pin.start for pin in before.pin],
    }
    notices = []
    if names := [name for name, applies in lost.items() if applies]:
        notices.append(f"That change reset {' and '.join(names)}. Undo brings everything back.")
    if before.pin and before.of("objective") != after.of("objective"):
        notices.append("The map has changed shape, so the pinned runs were run again on it, each at its own rate.")
    return tuple(notices)
