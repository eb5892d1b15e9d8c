"""The playground without a server: for notebooks, for scripts, and for teachers who mark handed-in links."""

import csv
import io
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.analysis.checking.check import DescentCheck
from linreg_core.analysis.checking.printout import as_printout, spread_over
from linreg_core.data.checks import as_data, column_names
from linreg_core.data.design import MAX_FEATURES
from linreg_core.numerics.arrays import Array
from linreg_ui.lab.experiment import resolve
from linreg_ui.lab.my_run import matching_settings
from linreg_ui.lab.results import closed_form_parameters, closed_form_scores, descent_parameters
from linreg_ui.lessons.book import open_query
from linreg_ui.state import links, scenario
from linreg_ui.state.settings import LONGEST_PRINTOUT, SPELLINGS, Settings, defaults
from linreg_ui.state.upload import Upload
from linreg_ui.text.verdict import verdict
from linreg_ui.visit import Visit

if TYPE_CHECKING:
    from linreg_ui.notebook import PlayerWidget

NOTEBOOK_FILE = "notebook.csv"
NEEDS_ANYWIDGET = (
    "To see the player here, run  %pip install anywidget  and reload the notebook's page. "
    ".results and .link() work without it."
)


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
    """Shows the player when it is the last value of a notebook's cell."""

    _visit: Visit
    _widget: "PlayerWidget | None" = None

    def __init__(self, X: ArrayLike, y: ArrayLike, path: ArrayLike | str | None = None, **settings: Any) -> None:
        """Every column of X is a feature, unscaled. `path` holds the parameters of your own loop, a row per step."""
        features, target = as_data(X, y)
        if (count := features.shape[1]) > MAX_FEATURES:
            raise ValueError(f"X has {count:,} columns, and the limit is {MAX_FEATURES}.")
        *x_names, y_name = names = _names(X, y, count)
        upload = _as_file(names, np.column_stack([features, target]))
        opened = links.Opened(replace(_defaults_for(upload), y=y_name, x=tuple(x_names), scaling="raw"), upload)
        if path is not None:
            theirs = {"mine": path} if isinstance(path, str) else _printed(as_printout(path, None, count).rows, count)
            settings = theirs | {"mylr": settings.get("lr")} | settings
        self._start(opened, settings)
        if check := self.check:  # the stage's own run becomes the right loop, under the student's conventions
            objective = resolve(replace(self._visit.requested, scaling=check.scaling), upload).objective
            if settings.get("scaling", check.scaling) == check.scaling:
                self._start(opened, matching_settings(check, objective) | settings)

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

    @property
    def check(self) -> DescentCheck | None:
        """Whether the loop that gave `path` is right, and if not, why. None without a path."""
        return self._visit.shown.check

    def link(self, address: str = "http://localhost:8501/") -> str:
        """A link to this screen, on the page at `address`. It holds the data too, if that is small enough."""
        shown = self._visit.shown
        return (
            links.share_link(address, shown.settings, shown.upload) or links.share_link(address, shown.settings) or ""
        )

    def _player(self) -> "PlayerWidget | None":
        """One widget serves every cell that shows this playground, so that they stay in step."""
        try:
            from linreg_ui.notebook import PlayerWidget
        except ModuleNotFoundError:
            return None
        if self._widget is None or self._widget.comm is None:
            self._widget = PlayerWidget(self._visit)
        return self._widget

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Jupyter, Colab and VS Code call this to show a value."""
        player = self._player()
        return player._repr_mimebundle_(**options) if player else {"text/plain": NEEDS_ANYWIDGET}

    def _display_(self) -> "PlayerWidget | str":
        """marimo calls this instead. It closes a cell's widget when the cell runs again, so each needs a new one."""
        self._widget = None
        return self._player() or NEEDS_ANYWIDGET


def _names(X: ArrayLike, y: ArrayLike, count: int) -> list[str]:
    """The features' names and then the target's, from pandas where it has them, and all different."""

    def own(values: ArrayLike) -> tuple[str, ...]:
        return column_names(values) or (() if (name := getattr(values, "name", None)) is None else (str(name),))

    usual = ["x"] if count == 1 else [f"x{j + 1}" for j in range(count)]
    names: list[str] = []
    for given, fallback in zip([*(own(X) or usual), *(own(y) or ["y"])], [*usual, "y"], strict=True):
        name = " ".join("".join(c if c.isprintable() else " " for c in given[:1000]).split()) or fallback
        while name in names:
            name += "′"
        names.append(name)
    return names


def _as_file(names: list[str], rows: Array) -> Upload:
    """As a file, the arrays can be edited, undone and put in a link like any other table."""
    from linreg_core.tables import EXACT  # it brings in pandas, which the page loads only for files

    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows([names, *rows.tolist()])
    return Upload(NOTEBOOK_FILE, EXACT + text.getvalue().encode())


def _printed(path: Array, features: int) -> dict[str, Any]:
    """The settings for a path: its rows as a loop would print them, with every digit."""
    text = "\n".join(map(str, path.tolist()))
    if len(text) > LONGEST_PRINTOUT:
        room = LONGEST_PRINTOUT // (26 * path.shape[1] + 20)
        text = "\n".join(f"step {step}: {path[step].tolist()}" for step in spread_over(len(path), room - 5))
    return {"mine": text, "origin": path.shape[1] == features}


def _defaults_for(upload: Upload) -> Settings:
    return replace(defaults("file"), file=upload.name, digest=upload.digest)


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
    return links.Opened(_defaults_for(upload), upload)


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
