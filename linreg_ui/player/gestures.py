"""Turn the player's reports into events. They come from a browser, so their values are read like a link's."""

from collections.abc import Callable, Mapping
from typing import Any

from linreg_ui.lab.experiment import Experiment
from linreg_ui.state import events
from linreg_ui.state.settings import SPELLINGS, Settings
from linreg_ui.state.spelling import EDITS
from linreg_ui.text.numbers import read_number


def spelled(values: Mapping[str, Any]) -> dict[str, list[str]]:
    """Settings as a `set` gesture carries them. No text at all is the usual value."""
    return {name: SPELLINGS[name].write_all(value) for name, value in values.items()}


def _read(name: str, texts: list[str]) -> Any:
    if name not in SPELLINGS:
        raise ValueError(f"“{name[:40]}” is not a setting.")
    try:
        return SPELLINGS[name].read_all(list(map(str, texts))) if texts else getattr(Settings, name)
    except ValueError:
        raise ValueError(f"{name} must be {SPELLINGS[name].expects}.") from None


def event_of(gesture: Mapping[str, Any], shown: Callable[[], Experiment]) -> events.Event | None:
    """Raises ValueError, with a message for the visitor, if the gesture cannot be followed."""
    on, continues = gesture.get("on"), bool(gesture.get("continues"))
    match gesture:
        case {"set": dict(texts)}:
            return events.Change({name: _read(name, list(texts[name])) for name in texts}, on, continues)
        case {"rate": str(text)}:
            low, high = SPELLINGS["lr"].bounds
            if not low <= (rate := read_number(text)) <= high:
                raise ValueError("The learning rate must be a number above 0, such as 0.05 or 1e-3.")
            return events.Change({"lr": rate}, on)
        case {"edit": str(text)}:
            return events.EditRow(EDITS.read(text)[0], on, continues)
        case {"restore": int(row)}:
            return events.RestoreRow(row)
        case {"pin": _}:
            return events.Pin(shown().trace.spec, on)
        case {"unpin": "mine"}:
            return events.Change({"mine": None, "mylr": None}, on)
        case {"unpin": str(text)}:
            pins = zip(shown().requested.pin, shown().settings.pin, strict=True)
            kept = tuple(asked for asked, run in pins if SPELLINGS["pin"].write(run) != text)
            return events.Change({"pin": kept}, on)
        case {"undo": _}:
            return events.Undo()
        case {"redo": _}:
            return events.Redo()
    return None
