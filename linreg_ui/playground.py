"""The playground without a server: for scripts, and for teachers who mark handed-in links."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from linreg_ui.lab.results import closed_form_parameters, closed_form_scores, descent_parameters
from linreg_ui.lessons.book import open_query
from linreg_ui.state import links, scenario
from linreg_ui.state.settings import SPELLINGS, defaults
from linreg_ui.state.upload import Upload
from linreg_ui.text.verdict import verdict
from linreg_ui.visit import Visit


@dataclass(frozen=True)
class Results:
    """What the page shows."""

    target: str
    features: tuple[str, ...]
    rows_fitted: int
    closed_form: dict[str, float]
    descent: dict[str, float]
    r_squared: float
    status: str
    converged_at: int | None
    lr: float
    verdict: str
    advice: dict[str, Any] | None
    questions: tuple[str, ...]


class Playground:
    _visit: Visit

    @classmethod
    def open(cls, source: str | Path = "", **settings: Any) -> Self:
        """`source` is a link or its query, or a Path to a table or a scenario file. `settings` are link keys.

        Raises ValueError with the page's message wherever the page could not show what was asked for.
        """
        playground = cls.__new__(cls)
        playground._start(_opened(source, settings.get("data")), settings)
        return playground

    def _start(self, opened: links.Opened, settings: dict[str, Any]) -> None:
        values = {name: _checked(name, value) for name, value in settings.items()}
        values.setdefault("auto", tuple(name for name in opened.settings.auto if name not in values))
        self._visit = Visit(replace(opened, settings=replace(opened.settings, **values)))
        screen = self._visit.screen
        if problems := [*screen.notices, *filter(None, [screen.trouble])]:
            raise ValueError(" ".join(problems))

    @property
    def results(self) -> Results:
        shown = self._visit.shown
        data, trace, judged = shown.data, shown.trace, verdict(shown)
        advice = judged.advice.settings if judged.advice else None
        closed, descent = (
            dict(zip(data.parameter_names, values.tolist(), strict=True))
            for values in (closed_form_parameters(shown), descent_parameters(shown))
        )
        return Results(
            data.y, data.x, data.design.train, closed, descent, closed_form_scores(shown)["training"].r_squared,
            trace.status, trace.converged_at, trace.spec.lr, judged.text, advice,
            tuple(question.text for question in self._visit.screen.questions),
        )  # fmt: skip

    def link(self, address: str = "http://localhost:8501/") -> str:
        """A link to this screen, on the page at `address`. It holds the data too, if that is small enough."""
        shown = self._visit.shown
        return (
            links.share_link(address, shown.settings, shown.upload) or links.share_link(address, shown.settings) or ""
        )


def _opened(source: str | Path, data: str | None) -> links.Opened:
    if isinstance(source, str):
        is_address = "?" in source.partition("=")[0] or "://" in source.partition("=")[0]
        query = links.parse(source.strip().partition("#")[0].partition("?")[2] if is_address else source.strip())
        if data and [data] != query.get("data"):  # other data brings its own defaults
            query = {key: texts for key, texts in query.items() if key != "check"} | {"data": [data]}
        return open_query(query)
    try:
        content = source.read_bytes()
    except OSError as error:
        raise ValueError(f"“{source}” could not be read: {error.strerror}.") from error
    if source.suffix.lower() == scenario.SUFFIX:
        return scenario.load(content)
    upload = Upload(source.name, content)
    return links.Opened(replace(defaults("file"), file=upload.name, digest=upload.digest), upload)


def _checked(name: str, value: Any) -> Any:
    """A Python value goes through the link's own spelling, so that the same bounds hold."""
    if name not in SPELLINGS:
        raise ValueError(f"“{name}” is not a setting. docs/links.md lists them.")
    spelling, usual = SPELLINGS[name], getattr(defaults(), name)
    if value is None or (hasattr(value, "__len__") and not len(value)):
        return () if name == "x" and value is not None else usual
    try:
        items = list(value) if spelling.repeats and not isinstance(value, str) else [value]
        return spelling.read_all([item if isinstance(item, str) else spelling.write(item) for item in items])
    except (ValueError, TypeError, AttributeError):
        raise ValueError(f"{name} must be {spelling.expects}, not {value!r}.") from None
