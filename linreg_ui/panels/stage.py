"""Send the stage its next picture, and follow those of its gestures that concern the page around it."""

import time
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from linreg_ui.figures.style import Json
from linreg_ui.host.session import Session
from linreg_ui.lab.jobs import working
from linreg_ui.lab.memory import NoRoomError
from linreg_ui.panels.share import qr_code
from linreg_ui.state import events, links
from linreg_ui.state.upload import MOST_BYTES, Upload

# Streamlit renders whatever arrives together before it paints any of it, so a new picture goes ahead alone.
HEAD_START_SECONDS = 0.03
MOST_STORED_BYTES = 5_000_000


def stage(session: Session) -> None:
    visit, settings = session.visit, session.visit.shown.settings
    message: Json = visit.message() | {"here": session.here, "file": _stored_file(session), "uploads": session.uploads}
    if settings.qr:
        message["moment"]["qr"] = qr_code(visit.class_link(session.here))
    with ExitStack() as turn:
        upload = visit.shown.upload
        if upload and upload.digest != session.stored_digest and upload.size <= MOST_STORED_BYTES:
            with suppress(NoRoomError):  # the copy is only a convenience
                turn.enter_context(working("Keeping a copy in your browser…", 0, 5 * upload.size))
                packed = urlsafe_b64encode(upload.compress()).decode()
                message["file"]["store"] = {"digest": upload.digest, "packed": packed}
        session.component.show("player", message, partial(_hear, session))
        session.stored_digest = upload.digest if upload else session.stored_digest
    picture = (message["ids"], visit.shown.trace.spec)
    if session.picture != picture and settings.tab != "fit":
        time.sleep(HEAD_START_SECONDS)
    session.picture = picture


def _stored_file(session: Session) -> Json:
    """The browser keeps a copy of the visitor's table, so that a reload or a restart needs no second upload."""
    state, screen = session.visit.state, session.visit.screen
    session.stored_digest = session.stored_digest if state.files else None
    return {"wanted": state.requested.digest if screen.needs_file else None, "known": [f.digest for f in state.files]}


def _hear(session: Session, report: Mapping[str, Any]) -> None:
    visit = session.visit
    for gesture in visit.hear(report):
        match gesture:
            case {"here": str(address)}:
                session.here = address[:2000]
            case {"file": str(packed)}:
                try:
                    upload = Upload(visit.requested.file or "table", links.unpack(packed, MOST_STORED_BYTES))
                except ValueError:
                    continue  # the page goes on asking for the file
                if upload.digest == visit.requested.digest:
                    upload.compress()
                    visit.dispatch(events.TakeFile(upload))
                    session.stored_digest = upload.digest
            case {"failedUpload": {"name": str(name), "size": int(size), "blocked": blocked}}:
                session.uploads, session.upload_was_blocked = session.uploads + 1, bool(blocked) and size <= MOST_BYTES
                visit.dispatch(events.Tell((_why_it_failed(name[:100], size, blocked),)))


def _why_it_failed(name: str, size: int, blocked: bool) -> str:
    if size > MOST_BYTES:
        return (
            f"“{name}” is {size / 2**20:.0f} MB, and the limit is {MOST_BYTES // 2**20} MB. Keep fewer rows or columns."
        )
    if blocked:
        return "The browser blocks uploads while this page is shown inside another site. Open it in a new tab."
    return f"The upload of “{name}” was interrupted. Check the connection, then drop the file again."
