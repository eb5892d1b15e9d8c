"""One visitor: their state, and the results that it leads to. Every host drives the playground through this."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from threading import RLock
from typing import Any

from linreg_ui.figures.style import Json
from linreg_ui.lab.cache import CACHE
from linreg_ui.lab.experiment import Experiment, run_experiment
from linreg_ui.lab.sources import Dataset, FileNeededError, load
from linreg_ui.lessons.guide import lesson_event, staging
from linreg_ui.player.gestures import event_of
from linreg_ui.player.payload import lasting_parts, moment
from linreg_ui.state import events, links, scenario
from linreg_ui.state.reducer import State, data_key, reduce
from linreg_ui.state.settings import Settings, defaults
from linreg_ui.state.upload import Upload
from linreg_ui.text.questions import Question, questions


@dataclass(frozen=True)
class Screen:
    """What there is to show. While the request cannot be fitted, `shown` is the last thing that could."""

    shown: Experiment
    trouble: str | None
    needs_file: bool
    notices: tuple[str, ...]
    dataset: Dataset | None
    """The table that the controls are about, which can be readable even when it cannot be fitted."""
    questions: list[Question]


class Visit:
    def __init__(self, opened: links.Opened) -> None:
        self.state = reduce(State(opened.settings), opened)
        self.lock = RLock()  # some hosts start a visitor's next run before the last has ended
        self._identity = secrets.token_hex(4)
        self._receipt: tuple[str, int] | None = None
        self._refusal: tuple[int, str] | None = None
        self._sent: dict[str, str] = {}
        self._screen: tuple[State, Screen] | None = None
        self._dismissed: tuple[str, ...] = ()

    @property
    def requested(self) -> Settings:
        return self.state.requested

    @property
    def shown(self) -> Experiment:
        return self.screen.shown

    @property
    def screen(self) -> Screen:
        with self.lock:
            if self._screen is None or self._screen[0] is not self.state:
                screen = self._fit()
                self._screen = (self.state, screen)
            return self._screen[1]

    def _fit(self) -> Screen:
        trouble, needs_file, upload = None, False, self.state.file_of(self.requested)
        try:
            shown = run_experiment(self.requested, upload)
            self.dispatch(events.Fitted(shown.settings.auto))
        except ValueError as error:
            trouble, needs_file = str(error), isinstance(error, FileNeededError)
            self.dispatch(events.Failed())
            try:
                shown = run_experiment(self.state.shown, self.state.file_of(self.state.shown))
            except ValueError:
                shown = run_experiment(defaults())
        try:
            dataset = load(self.requested.source, upload)
            asked = questions(self.requested, dataset, None if trouble else shown.data)
        except ValueError:
            dataset, asked = None, []
        notices = (*self.state.notices, *(notice for notice in shown.notices if notice not in self._dismissed))
        return Screen(shown, trouble, needs_file, notices, dataset, asked)

    def dispatch(self, event: events.Event) -> None:
        with self.lock:
            files, self.state = self.state.files, reduce(self.state, event)
            for file in set(files) - set(self.state.files):
                self._screen = None
                CACHE.forget(file)

    def change(self, **values: Any) -> None:
        self.dispatch(events.Change(values))

    def dismiss(self) -> None:
        self._dismissed = self.shown.notices
        self.dispatch(events.Tell())

    def take_file(self, name: str, data: bytes) -> None:
        try:
            is_scenario = name.lower().endswith(scenario.SUFFIX)
            self.dispatch(scenario.load(data) if is_scenario else events.TakeFile(Upload(name[:300], data)))
        except ValueError as error:
            self.dispatch(events.Tell((str(error),)))

    def rest(self) -> None:
        """Let go of the results, which can be worked out again."""
        self._screen = None

    def forget_files(self) -> None:
        self.dispatch(events.ForgetFiles())

    def hear(self, report: Mapping[str, Any]) -> list[Mapping[str, Any]]:
        """Follow the player's gestures, skipping any that were only sent again. Returns those meant for the host."""
        with self.lock:
            sender, unknown = str(report["sender"])[:40], []
            for gesture in report["gestures"][:300]:
                if self._receipt and self._receipt[0] == sender and gesture["number"] <= self._receipt[1]:
                    continue
                self._receipt = (sender, int(gesture["number"]))
                try:
                    if "resend" in gesture:
                        self._sent = {}
                    elif event := event_of(gesture, lambda: self.shown) or lesson_event(
                        gesture, self.state, lambda: self.shown
                    ):
                        self.dispatch(event)
                    else:
                        unknown.append(gesture)
                except ValueError as error:
                    self._refusal = (self._receipt[1], str(error))
            return unknown

    def message(self) -> Json:
        """The player's next message. It holds only those large parts that the player does not have yet."""
        with self.lock:
            shown, parts = self.shown, lasting_parts(self.shown)
            fresh = {name: part for name, part in parts.items() if self._sent.get(name) != part["id"]}
            self._sent = {name: part["id"] for name, part in parts.items()}
            situation = {
                "cue": f"{self._identity}-{self.state.cue}",
                "on": data_key(shown.settings),
                "canUndo": bool(self.state.past or self.state.failed),
                "canRedo": bool(self.state.future) and not self.state.failed,
                "refusal": self._refusal,
            }
            now = moment(shown, staging(self.state, shown)) | situation
            return {"ids": self._sent, "fresh": fresh, "moment": now, "receipt": self._receipt}

    def link(self, address: str) -> str:
        return f"{address}?{links.sealed(self.query())}"

    def class_link(self, address: str) -> str:
        """What a class scans from the projector: this screen, for their own phones."""
        settings = replace(self.shown.settings, projector=False, qr=False, hide=False, step=None, lesson=None, page=1)
        return links.share_link(address, settings) or address

    def query(self) -> dict[str, list[str]]:
        """For the address bar. Settings that wait for a file stay there, so that a reload does not lose them."""
        if self.screen.needs_file and self.requested.file:
            return links.to_query(self.requested)
        upload = self.shown.upload
        return links.to_query(self.shown.settings, upload if upload and upload.in_link else None)
