"""What the player's reports do to the settings. They come from a browser, so they are read like a link."""

from typing import Any

from linreg_ui.state.changes import revise
from linreg_ui.state.settings import MOST_PINS, RUN_FIELDS, SPELLINGS, RunSpec, Settings
from linreg_ui.state.spelling import EDITS, MOST_EDITS

SETTABLE = ("lr", "start", "step", "speed", "residuals", "hide", "stretch", "projector")


def after_gesture(settings: Settings, gesture: dict[str, Any]) -> Settings:
    """Raises ValueError, with a message for the visitor, if the gesture cannot be followed."""
    match gesture:
        case {"set": dict(texts)}:
            return revise(settings, **{name: _read(name, str(texts[name])) for name in SETTABLE if name in texts})
        case {"edit": str(text)}:
            (edit,), earlier = EDITS.read(text), settings.edits
            if gesture.get("continues") and earlier and earlier[-1].row == edit.row:
                earlier = earlier[:-1]  # one drag is one thing to undo
            if len(earlier) >= MOST_EDITS:
                raise ValueError(f"{MOST_EDITS} edits is the limit. For more, export the data and edit the file.")
            return revise(settings, edits=(*earlier, edit))
        case {"undo": _}:
            return revise(settings, edits=settings.edits[:-1])
        case {"pin": _} if settings.lr and settings.steps:
            run = RunSpec(**{name: getattr(settings, name) for name in RUN_FIELDS})
            return revise(settings, pin=tuple(dict.fromkeys((*settings.pin, run)))[:MOST_PINS])
        case {"unpin": int(place)}:
            return revise(settings, pin=tuple(pin for at, pin in enumerate(settings.pin) if at != place))
    return settings


def _read(name: str, text: str) -> Any:
    try:
        return SPELLINGS[name].read(text) if text else getattr(Settings, name)
    except ValueError:
        raise ValueError(f"{name} must be {SPELLINGS[name].expects}.") from None
