"""One visitor: what they asked for, and the last picture that could be drawn."""

import secrets
from dataclasses import replace
from threading import RLock, Timer
from typing import Any

from linreg_ui.lab.experiment import Experiment, run_experiment
from linreg_ui.lab.sources import FileNeededError
from linreg_ui.lab.workbench import Workbench
from linreg_ui.lessons.book import open_query
from linreg_ui.player.gestures import after_gesture
from linreg_ui.state import links, scenario
from linreg_ui.state.changes import returning_to, revise, with_source
from linreg_ui.state.settings import STAGES, Settings, defaults
from linreg_ui.state.upload import Upload


class Visit:
    """While `wanted` cannot be fitted, the controls keep it and the stage keeps the last thing that could."""

    wanted: Settings
    shown: Experiment

    def __init__(self, query: links.Query, bench: Workbench) -> None:
        self.bench = bench
        self.upload: Upload | None = None
        self.trouble: str | None = None
        self.needs_file = False
        self.notices: list[str] = []
        self.cue = ""
        """Changes when the playhead should go where the settings say."""
        self.receipt: tuple[str, int] | None = None
        self.sent_parts: dict[str, str] = {}
        self.sent_picture: object = None
        self.address: links.Query = query
        self.sidebar_is_stale = False
        self.farewell: Timer | None = None
        self._kept: tuple[Settings, Upload | None] = (defaults(), None)
        self._earlier: dict[str, Settings] = {}
        """The last settings for each source of data, so that a look at other data loses nothing."""
        self._computed_for: object = None
        self._lock = RLock()  # some hosts start a visitor's next run before the last has ended
        self.open(open_query(query))

    def refresh(self) -> None:
        with self._lock:
            if self._computed_for == (self.wanted, self.upload, self._kept):
                return
            try:
                self.shown = run_experiment(self.wanted, self.upload, self.bench)
                self.wanted, self.trouble, self.needs_file = self.shown.settings, None, False
            except ValueError as error:
                self.trouble, self.needs_file = str(error), isinstance(error, FileNeededError)
                self.shown = self._previous()
            self._kept = (self.shown.settings, self.shown.upload)
            if not self.shown.settings.lesson:
                self._earlier[self.shown.settings.data] = self.shown.settings
            self.notices += [notice for notice in self.shown.notices if notice not in self.notices]
            self._computed_for = (self.wanted, self.upload, self._kept)

    def _previous(self) -> Experiment:
        try:
            return run_experiment(*self._kept, self.bench)
        except ValueError:
            return self.shown if hasattr(self, "shown") else run_experiment(defaults(), None, self.bench)

    def forget(self) -> None:
        """Free the file and every result. The settings stay, so the rest can be worked out again."""
        with self._lock:
            if self._kept[1]:
                self._kept = (defaults(), None)
            self.upload = self._computed_for = self.farewell = None
            vars(self).pop("shown", None)
            self.bench.forget()

    def open(self, opened: links.Opened) -> None:
        with self._lock:
            self.wanted, self.notices = opened.settings, list(opened.notices)
            self.upload = opened.upload or self.upload
            self.cue, self.sidebar_is_stale = secrets.token_hex(4), True

    def change(self, **values: Any) -> None:
        with self._lock:
            if values.get("data", self.wanted.data) != self.wanted.data:
                self.cue = secrets.token_hex(4)
                earlier = None if self.wanted.lesson else self._earlier.get(values["data"])
                if earlier and earlier.digest in (None, self.upload and self.upload.digest):
                    self.wanted = returning_to(earlier, self.wanted)
                elif values["data"] == "file" and self.upload:
                    values |= {"file": self.upload.name, "digest": self.upload.digest}
            self.wanted = revise(self.wanted, **values)
            if any(STAGES[name] != "view" for name in values):
                self.notices, self.sidebar_is_stale = [], True
            if self.trouble and all(STAGES[name] not in ("generate", "read", "design") for name in values):
                self._kept = (revise(self._kept[0], **values), self._kept[1])

    def take_file(self, name: str, data: bytes) -> None:
        with self._lock:
            if name.lower().endswith(scenario.SUFFIX):
                try:
                    self.open(scenario.load(data))
                except ValueError as error:
                    self.notices = [str(error)]
                return
            upload, wanted, notices = Upload(name[:300], data), self.wanted, []
            if wanted.digest != upload.digest:
                if self.needs_file and wanted.file == upload.name:
                    notices = [
                        f"This “{upload.name}” differs from the one that the link was made with, so results may too."
                    ]
                else:
                    wanted = replace(with_source(wanted, "file"), lesson=None, page=1)
            self.open(links.Opened(replace(wanted, file=upload.name, digest=upload.digest), upload, tuple(notices)))

    def drop_file(self) -> None:
        with self._lock:
            kept_settings, kept_upload = self._kept
            if self.trouble and kept_upload is not self.upload:
                self.give_up()
                return
            self.forget()
            self.open(links.Opened(with_source(kept_settings, "line")))

    def give_up(self) -> None:
        """Put the controls back to what the stage shows."""
        with self._lock:
            if self.wanted.data == "file":
                self.upload = self._kept[1]
                self.bench.forget("study")
            self.wanted, self.notices, self.sidebar_is_stale = self._kept[0], [], True

    def hear(self, report: dict[str, Any]) -> None:
        """Follow the player's gestures, skipping any that were only sent again."""
        with self._lock:
            sender = str(report["sender"])[:40]
            for gesture in report["gestures"][:300]:
                if self.receipt and self.receipt[0] == sender and gesture["number"] <= self.receipt[1]:
                    continue
                self.receipt = (sender, int(gesture["number"]))
                self._follow(gesture)

    def _follow(self, gesture: dict[str, Any]) -> None:
        if "resend" in gesture:
            self.sent_parts = {}
        elif "link" in gesture:  # the browser's back or forward button
            self.address = links.parse(str(gesture["link"]))
            self.open(open_query(self.address))
        else:
            before = self._kept[0] if self.trouble else self.wanted
            try:
                after = after_gesture(before, gesture)
            except ValueError as error:
                self.notices = [str(error)]
                return
            if after.of("design", "run") != before.of("design", "run"):
                self.notices = []
            self.sidebar_is_stale |= (after.start, after.edits) != (before.start, before.edits)
            if self.trouble and self.wanted.of("read") == before.of("read") and after.edits != before.edits:
                # An edit may have caused the trouble. The stage never showed it, so that is the one to undo.
                self.wanted = before if "undo" in gesture and self.wanted.edits != before.edits else after
            elif self.trouble:
                self._kept = (after, self._kept[1])
            else:
                self.wanted = after

    def link_query(self) -> dict[str, list[str]]:
        """For the address bar. Settings that wait for a file stay there, so that a reload does not lose them."""
        if self.needs_file and self.wanted.file:
            return links.to_query(self.wanted)
        upload = self.shown.upload
        return links.to_query(self.shown.settings, upload if upload and upload.in_link else None)
