"""Send the stage its next picture."""

from linreg_ui.panels.page import component
from linreg_ui.player.payload import lasting_parts, moment
from linreg_ui.visit import Visit


def stage(visit: Visit) -> None:
    parts = lasting_parts(visit.shown, visit.bench)
    ids = {name: part["id"] for name, part in parts.items()}
    message = {
        "ids": ids,
        "fresh": {name: part for name, part in parts.items() if visit.sent_parts.get(name) != part["id"]},
        "moment": moment(visit.shown, visit.bench, parts["ladder"]) | {"cue": visit.cue},
        "receipt": visit.receipt,
    }
    component().show("player", message, visit.hear)
    visit.sent_parts = ids
