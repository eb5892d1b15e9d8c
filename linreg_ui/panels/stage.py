"""Send the stage its next picture."""

import time

from linreg_ui.lessons.book import current_step
from linreg_ui.panels.page import component
from linreg_ui.player.payload import lasting_parts, moment
from linreg_ui.visit import Visit

# Streamlit renders whatever arrives together before it paints any of it, so a new picture goes ahead alone.
# On arrival the rest would also compete with plotly.js for the browser's few connections.
HEAD_START_SECONDS, FIRST_HEAD_START_SECONDS = 0.05, 0.3


def stage(visit: Visit) -> None:
    parts = lasting_parts(visit.shown, visit.bench)
    ids = {name: part["id"] for name, part in parts.items()}
    settings, step = visit.shown.settings, current_step(visit.shown.settings)
    cues = {
        "cue": visit.cue,
        "reportEnd": settings.tab == "mathematics" or bool(step and any(c.startswith("step ") for c in step.check)),
        "fitFirst": bool(step and step.on_the_data),
    }
    message = {
        "ids": ids,
        "fresh": {name: part for name, part in parts.items() if visit.sent_parts.get(name) != part["id"]},
        "moment": moment(visit.shown, visit.bench, parts["ladder"]) | cues,
        "receipt": visit.receipt,
    }
    component().show("player", message, visit.hear)
    first, picture = not visit.sent_parts, (ids, visit.shown.trace.spec)
    visit.sent_parts = ids
    if visit.sent_picture != picture:
        visit.sent_picture = picture
        time.sleep(FIRST_HEAD_START_SECONDS if first else HEAD_START_SECONDS)
