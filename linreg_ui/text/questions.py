"""Whatever a file leaves in doubt, as a question with its answers."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from linreg_ui.lab.model_data import ModelData, restating_columns
from linreg_ui.lab.sources import READ_OPTIONS, Dataset
from linreg_ui.state.settings import Settings
from linreg_ui.state.spelling import MOST_EDITS
from linreg_ui.text.names import short, shortened
from linreg_ui.text.numbers import count, exactly, listed

Answers = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Question:
    text: str
    answers: Answers
    """A button's label, and the settings that it applies. The first is what the stage shows meanwhile."""


def questions(settings: Settings, dataset: Dataset, data: ModelData | None) -> list[Question]:
    """`data` is None while the table cannot be fitted. An answer that changes nothing is remembered in `seen`."""
    found = []
    if settings.textbook:
        conventions = {"By n": "mse", "By 2n": "half_mse"}
        answers: Answers = {label: {"loss": loss, "textbook": False} for label, loss in conventions.items()}
        text = "The features are now raw, and all rows are fitted. Does your course divide the loss by n or by 2n?"
        found.append(Question(text, answers))
    for text, answers in _doubts(settings, dataset, data):
        key = f"{zlib.crc32(text.encode(errors='replace')):08x}"
        if key not in settings.seen:
            seen = {"seen": (*settings.seen[-99:], key)}
            found.append(Question(text, {label: changes or seen for label, changes in answers.items()}))
    return found


def _doubts(settings: Settings, dataset: Dataset, data: ModelData | None) -> Iterator[tuple[str, Answers]]:
    if (table := dataset.table) is None:
        return
    used = {data.y, *data.x} if data else set(dataset.columns)
    for option, name in READ_OPTIONS.items():
        if asked := [question for question in table.questions if question.option == option]:
            others = shortened([question.column for question in asked[1:] if question.column])
            text = asked[0].text + f" The same goes for {listed(others)}." * bool(others)
            yield text, {label: {name: value} for value, label in asked[0].choices}

    if rows := table.left_out:
        noun = "Line" if table.used.sheet is None else "Row"
        label = short(next(filter(None, rows[0].cells), ""))
        first = f"{noun} {rows[0].line} (“{label}”) is left out because it {rows[0].reason}."
        lines = (*settings.keep, *(row.line for row in rows))
        more = f" {count(len(rows) - 1, 'more row')} also left out: see the Data tab." * (len(rows) > 1)
        them = "them" if len(rows) > 1 else "it"
        put_in = {f"Put {them} in": {"keep": lines}} if len(lines) <= MOST_EDITS else {}
        yield first + more, {f"Leave {them} out": {}, **put_in}

    for suspect in table.suspects:
        if used & set(suspect.columns) and len(settings.missing) < 20:
            value, where = exactly(suspect.value), listed(shortened(suspect.columns))
            text = f"{value} appears {count(suspect.count, 'time')} in {where}. Does it mean “missing”?"
            same_model = {"y": data.y, "x": data.x} if data else {}  # or new gaps could change what is suggested
            missing = {"missing": (*settings.missing, suspect.value), **same_model}
            yield text, {"It is a real value": {}, "It means missing": missing}

    doubts = [doubt for name, doubt in table.doubts.items() if name in used or dataset.columns[name].kind == "category"]
    if doubts and data:
        yield " ".join(doubts[:2]) + f" The Data tab lists {len(doubts) - 2} more." * (len(doubts) > 2), {"OK": {}}

    if data and data.x and (parts := restating_columns(dataset, data.y)):
        fact = f"{short(data.y)} can be worked out exactly from {listed(shortened(parts))}"
        them, rest = "them" if len(parts) > 1 else "it", tuple(name for name in data.x if name not in parts)
        if set(parts) <= set(data.x) and rest:
            yield f"{fact}, so the fit only restates that.", {f"Keep {them}": {}, f"Drop {them}": {"x": rest}}
        elif settings.x is None:
            answers = {f"Leave {them} out": {}, f"Use {them}": {"x": (*rest, *parts)}}
            yield f"{fact}, so the model leaves {them} out.", answers
