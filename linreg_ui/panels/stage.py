"""Send the stage its next picture, and follow those of its gestures that concern the page around it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from linreg_ui.figures.style import Json
from linreg_ui.host.session import Session
from linreg_ui.host.turns import LINE
from linreg_ui.lessons.progress import progress
from linreg_ui.panels.keepsakes import keepsakes, take_back
from linreg_ui.panels.share import LOCAL, is_local, qr_code
from linreg_ui.state import events
from linreg_ui.state.upload import MOST_BYTES

# Streamlit renders whatever arrives together before it paints any of it, so a new picture goes ahead alone.
HEAD_START_SECONDS = 0.03


def stage(session: Session) -> None:
    visit, settings = session.visit, session.visit.shown.settings
    pane = f"{settings.tab}-{settings.topic}-{settings.compare}"
    message: Json = visit.message() | {"here": session.here, "uploads": session.uploads, "pane": pane}
    if settings.qr:
        message["moment"] |= {"qr": qr_code(visit.class_link(session.here)), "qrCaption": _qr_caption(session)}
    with keepsakes(session) as order:
        message["keep"] = order | {"cue": message["moment"]["cue"]}
        session.component.show("player", message, partial(_hear, session))
    before, picture = session.picture, (settings.data, message["ids"], visit.shown.trace.spec)
    # What follows is slow to draw: an open tab, or the sidebar for other data.
    if before != picture and (settings.tab != "fit" or (before and before[0] != settings.data)):
        LINE.pause(HEAD_START_SECONDS)
    session.picture = picture


def _qr_caption(session: Session) -> str:
    """The code covers the lesson's card, so a slide that opens it speaks from here."""
    now = progress(session.visit.state, session.visit.shown)
    caption = now.say(now.step.intro) if now and now.opening.qr and now.step.intro else "Scan to open this screen."
    return f"{caption}\n{LOCAL} Host the page to share it." if is_local(session.here) else caption


def _hear(session: Session, report: Mapping[str, Any]) -> None:
    visit = session.visit
    for gesture in visit.hear(report):
        match gesture:
            case {"here": str(address)}:
                session.here = address[:2000]
            case {"failedUpload": {"name": str(name), "size": int(size), "blocked": blocked}}:
                session.uploads, session.upload_was_blocked = session.uploads + 1, bool(blocked) and size <= MOST_BYTES
                visit.dispatch(events.Tell((_why_it_failed(name[:100], size, blocked),)))
            case _:
                take_back(session, gesture)


def _why_it_failed(name: str, size: int, blocked: bool) -> str:
    if size > MOST_BYTES:
        return (
            f"“{name}” is {size / 2**20:.0f} MB, and the limit is {MOST_BYTES // 2**20} MB. Keep fewer rows or columns."
        )
    if blocked:
        return "The browser blocks uploads while this page is shown inside another site. Open it in a new tab."
    return f"The upload of “{name}” was interrupted. Check the connection, then drop the file again."
