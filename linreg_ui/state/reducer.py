"""A visitor's whole state, and the one pure function that changes it."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from linreg_ui.state import events
from linreg_ui.state.changes import PREFERENCES, carried, revise, side_effects, with_source
from linreg_ui.state.links import Opened
from linreg_ui.state.settings import MOST_PINS, STAGES, Settings, defaults
from linreg_ui.state.spelling import MOST_EDITS
from linreg_ui.state.upload import MOST_BYTES, PASTED, Upload

MOST_UNDOS = 50


@dataclass(frozen=True)
class State:
    requested: Settings = field(default_factory=defaults)
    """What the controls show."""
    shown: Settings = field(default_factory=defaults)
    """The last request that could be fitted. The stage keeps it for as long as `failed` holds."""
    failed: bool = False
    files: tuple[Upload, ...] = ()
    """Newest first. Settings name their file by its digest, so they can never be paired with another."""
    shelf: tuple[Settings, ...] = ()
    """The last good settings for each source of data, newest first, so that a look at other data loses nothing."""
    past: tuple[Settings, ...] = ()
    future: tuple[Settings, ...] = ()
    guesses: Mapping[tuple[str, int], int] = field(default_factory=dict)
    lesson_work: Mapping[tuple[str, int], Settings] = field(default_factory=dict)
    """By lesson and step: the prediction, which stands once made, and the settings as the student left them."""
    notices: tuple[str, ...] = ()
    cue: int = 0
    """Goes up when the playhead should go where the settings say."""

    def file_of(self, settings: Settings) -> Upload | None:
        return next((file for file in self.files if settings.data == "file" and file.digest == settings.digest), None)


def data_key(settings: Settings) -> str:
    """Tells one set of points from another, also across a restart of the server."""
    made_from = settings.source.of("generate", "read", "design", but=["file"])
    return f"{zlib.crc32(repr(made_from).encode(errors='replace')):08x}"


def reduce(state: State, event: events.Event) -> State:
    return _without_unused_files(_next(state, event))


def _next(state: State, event: events.Event) -> State:
    requested = state.requested
    match event:
        case events.Change(values) if values.get("data", requested.data) != requested.data:
            return _switch_data(state, dict(values))
        case events.Change(values, on, continues):
            on = "any" if all(STAGES[name] == "view" for name in values) else on
            return _change(state, on, lambda _: dict(values), continues)
        case events.EditRow(edit, on, continues):
            if len(requested.edits) >= MOST_EDITS and not continues:
                notice = f"{MOST_EDITS} edits is the limit. For more, export the data and edit the file."
                return replace(state, notices=(notice,))
            return _change(state, on, lambda now: {"edits": (*_edits_without(now, edit.row), edit)}, continues)
        case events.RestoreRow(row):
            return _change(state, None, lambda now: {"edits": _edits_without(now, row)})
        case events.Pin(run, on):
            return _change(state, on, lambda now: {"pin": tuple(dict.fromkeys((*now.pin, run)))[:MOST_PINS]})
        case Opened(settings, upload, notices):
            files = (upload, *state.files) if upload else state.files
            return replace(_request(state, settings), files=files, notices=notices, cue=state.cue + 1)
        case events.TakeFile(upload):
            return _next(state, _with_file(state, upload))
        case events.Tell(notices):
            return replace(state, notices=notices)
        case events.Fitted(auto):
            good = replace(requested, auto=tuple(name for name in requested.auto if name in auto))
            shelf = state.shelf if good.lesson else (good, *(old for old in state.shelf if old.data != good.data))
            work = {**state.lesson_work, (good.lesson, good.page): good} if good.lesson else state.lesson_work
            return replace(state, requested=good, shown=good, failed=False, shelf=shelf, lesson_work=work)
        case events.Guess(choice) if requested.lesson:
            return replace(state, guesses={(requested.lesson, requested.page): choice, **state.guesses})
        case events.Recall(Opened(settings, upload)) if all(settings.data != old.data for old in state.shelf):
            return replace(state, shelf=(*state.shelf, settings), files=(*state.files, *filter(None, [upload])))
        case events.Failed():
            return replace(state, failed=True)
        case events.GiveUp() | events.Undo() if state.failed:
            return replace(state, requested=state.shown, failed=False, past=state.past[:-1], notices=())
        case events.Undo() if state.past:
            return replace(_revisit(state, state.past[-1]), past=state.past[:-1], future=(*state.future, requested))
        case events.Redo() if state.future and not state.failed:
            return replace(_revisit(state, state.future[-1]), past=(*state.past, requested), future=state.future[:-1])
        case events.RemoveFile():
            return _remove_file(state)
        case events.ForgetFiles():
            return replace(state, files=())
        case events.LeaveLesson():
            own = state.shelf[0] if state.shelf else replace(requested, lesson=None, page=1, hide=False)
            return _next(state, Opened(replace(own, step=None, projector=requested.projector, speed=requested.speed)))
    return state


def _edits_without(settings: Settings, row: int) -> tuple[object, ...]:
    return tuple(edit for edit in settings.edits if edit.row != row)


def _work(settings: Settings) -> tuple[object, ...]:
    """What undo cares about: everything but how it is being looked at."""
    return tuple((vars(settings) | dict.fromkeys((*PREFERENCES, "step", "auto", "hide"))).values())


def _request(state: State, settings: Settings, continues: bool = False) -> State:
    if _work(settings) == _work(state.requested):
        return replace(state, requested=settings)
    # A request that failed is not worth going back to, and what came before it is already remembered.
    past = state.past if state.failed or (continues and state.past) else (*state.past, state.requested)
    return replace(state, requested=settings, past=past[-MOST_UNDOS:], future=(), notices=())


def _revisit(state: State, settings: Settings) -> State:
    other_data = data_key(settings) != data_key(state.requested) or settings.page != state.requested.page
    settings = carried(settings, state.requested, *(() if other_data else ("step", "hide")))
    return replace(state, requested=settings, notices=(), cue=state.cue + other_data)


def _change(
    state: State, on: str | None, values_for: Callable[[Settings], dict[str, object]], continues: bool = False
) -> State:
    """A gesture reaches only the settings of the data that it was made on, whether requested, shown or both."""
    if state.failed and on in ("any", data_key(state.shown)):
        state = replace(state, shown=revise(state.shown, **values_for(state.shown)))
    if on not in (None, "any", data_key(state.requested)):
        return state
    values = values_for(state.requested)
    settings = revise(state.requested, **values)
    changed = _request(state, settings, continues)
    return replace(changed, notices=side_effects(state.requested, settings, set(values)) or changed.notices)


def _switch_data(state: State, values: dict[str, object]) -> State:
    now, data = state.requested, str(values["data"])
    earlier = None if now.lesson else next((old for old in state.shelf if old.data == data), None)
    settings = carried(replace(earlier, step=None), now) if earlier else with_source(now, data)
    return replace(_request(state, revise(settings, **values)), cue=state.cue + 1)


def _with_file(state: State, upload: Upload) -> Opened:
    now = state.requested
    if now.data == "file" and now.digest == upload.digest:
        return Opened(replace(now, file=upload.name), upload)
    if now.data == "file" and not state.file_of(now) and now.file == upload.name != PASTED:
        notice = f"This “{upload.name}” differs from the one that the link was made with, so the results may too."
        notice += " The link's edits belong to the other file's rows, and were left out." * bool(now.edits or now.keep)
        return Opened(replace(now, digest=upload.digest, edits=(), keep=(), seen=()), upload, (notice,))
    return Opened(replace(carried(defaults("file"), now), file=upload.name, digest=upload.digest), upload)


def _remove_file(state: State) -> State:
    """The file and every setting that names it go for good, so this cannot be undone."""
    digest = state.requested.digest

    def others(history: tuple[Settings, ...]) -> tuple[Settings, ...]:
        return tuple(settings for settings in history if settings.digest != digest)

    if digest is None:
        return state
    shelf = others(state.shelf)
    settings = carried(next(iter(others((state.shown, *shelf))), defaults()), state.requested)
    past = others(state.past)
    past = past[:-1] if past and _work(past[-1]) == _work(settings) else past
    cleared = State(settings, settings, False, state.files, shelf, past, others(state.future), cue=state.cue + 1)
    return replace(cleared, guesses=state.guesses, lesson_work=state.lesson_work)


def _without_unused_files(state: State) -> State:
    """A file stays while the page or the shelf needs it, and for undo while the files are small enough."""
    if not state.files:
        return state
    needed = {settings.digest for settings in (state.requested, state.shown, *state.shelf)}
    wanted = {settings.digest for settings in (*state.past, *state.future)}
    kept: dict[str, Upload] = {}
    for file in state.files:
        room = MOST_BYTES - sum(other.size for other in kept.values())
        if file.digest in needed or (file.digest in wanted and file.size <= room):
            kept.setdefault(file.digest, file)
    return replace(state, files=tuple(kept.values()))
