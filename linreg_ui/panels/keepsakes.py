"""What the visitor's browser keeps for them through a reload or a restart. host/web/keepsakes.js is its half."""

from base64 import urlsafe_b64encode
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from urllib.parse import urlencode

from linreg_ui.figures.style import Json
from linreg_ui.host.session import Session
from linreg_ui.lab.jobs import working
from linreg_ui.lab.memory import NoRoomError
from linreg_ui.lessons.guide import lesson_event
from linreg_ui.state import events, links
from linreg_ui.state.settings import SOURCES
from linreg_ui.state.upload import Upload

MOST_STORED_BYTES = 5_000_000


@contextmanager
def keepsakes(session: Session) -> Iterator[Json]:
    """The order for the browser. Room in memory for a copy of the table is held until it has been sent."""
    state, upload = session.visit.state, session.visit.shown.upload
    session.stored_digest = session.stored_digest if state.files else None
    order: Json = {
        "work": _work(session),
        "wanted": state.requested.digest if session.visit.screen.needs_file else None,
        "known": [*(file.digest for file in state.files), *(old.digest for old in state.shelf if old.digest)],
    }
    with ExitStack() as turn:
        if upload and upload.digest != session.stored_digest and upload.size <= MOST_STORED_BYTES:
            with suppress(NoRoomError):  # the copy is only a convenience
                turn.enter_context(working("Keeping a copy in your browser…", 0, 5 * upload.size))
                order["store"] = {"digest": upload.digest, "packed": urlsafe_b64encode(upload.compress()).decode()}
        yield order
    session.stored_digest = upload.digest if upload else session.stored_digest


def _work(session: Session) -> Json | None:
    """The last address of each source of data that is not on the stage, and this step's prediction."""
    state, now = session.visit.state, session.visit.shown.settings
    others = [old.data for old in state.shelf if now.lesson or state.failed or old.data != now.data]
    shelf = [urlencode(session.addresses[data], doseq=True) for data in others if data in session.addresses]
    guess = state.guesses.get((now.lesson or "", now.page))
    return {"shelf": shelf, "guess": [now.lesson, now.page, guess]} if shelf or guess is not None else None


def take_back(session: Session, gesture: Mapping[str, Any]) -> None:
    """Follow a gesture that returns something which the browser kept."""
    visit = session.visit
    match gesture:
        case {"recall": {"shelf": list(shelf), "guess": [lesson, page, guess]}}:
            for query in (links.parse(str(text)) for text in shelf[: len(SOURCES)]):
                if not (screen := links.from_query(query)).notices:
                    session.addresses.setdefault(screen.settings.data, query)
                    visit.dispatch(events.Recall(screen))
            if (lesson, page) == (visit.requested.lesson, visit.requested.page) and (
                event := lesson_event({"guess": guess}, visit.state, lambda: visit.shown)
            ):
                visit.dispatch(event)
        case {"file": str(packed)}:
            try:
                upload = Upload(visit.requested.file or "table", links.unpack(packed, MOST_STORED_BYTES))
            except ValueError:
                return  # the page goes on asking for the file
            if upload.digest == visit.requested.digest:
                upload.compress()
                visit.dispatch(events.TakeFile(upload))
                session.stored_digest = upload.digest
