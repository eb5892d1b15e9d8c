"""Where the data comes from: a generator, a stored example, a public data set or the visitor's file."""

import io
import zipfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from linreg_core.data.features import Column
from linreg_core.data.synthetic import generate_features, generate_line
from linreg_core.model import LinearModel
from linreg_core.numerics.arrays import Array
from linreg_ui.lab.cache import cached
from linreg_ui.lab.jobs import working
from linreg_ui.state.settings import ANSCOMBE, GENERATED, Settings
from linreg_ui.state.upload import PASTED, Upload

if TYPE_CHECKING:
    import pandas as pd

    from linreg_core.tables import Table

PUBLIC = ("tips", "iris", "gapminder")
LABELS = {
    "line": "Generated: one feature",
    "many": "Generated: many features",
    "one-feature": "Worked example: one feature",
    "three-features": "Worked example: three features",
    **{name: f"Anscombe's quartet, set {name[-1]}" for name in ANSCOMBE},
    "tips": "Real: restaurant tips",
    "iris": "Real: iris flowers",
    "gapminder": "Real: income and life span",
    "file": "Your own file or table",
}
CREDITS = {
    **dict.fromkeys(ANSCOMBE, "Data: F. J. Anscombe, “Graphs in Statistical Analysis” (1973)."),
    "tips": "Data: Bryant and Smith, “Practical Data Analysis” (1995), as shipped with Plotly.",
    "iris": "Data: Edgar Anderson (1935) and R. A. Fisher (1936), as shipped with Plotly.",
    "gapminder": "Data: Gapminder (gapminder.org/data, CC BY), as shipped with Plotly.",
}
# The reader's options, and the setting that holds each.
READ_OPTIONS = {
    "encoding": "encoding", "sheet": "sheet", "separator": "separator", "layout": "layout", "header_row": "header",
    "decimal": "decimal", "date_order": "dates", "century": "century", "midnight": "midnight", "missing": "missing",
    "keep": "keep",
}  # fmt: skip
# Remembered, so that a crowd need not all unpack their files just to join the queue.
_READING_COSTS: WeakKeyDictionary[Upload, int] = WeakKeyDictionary()
_TRUTHS = {
    "one-feature": LinearModel(3.0, np.array([2.0])),
    "three-features": LinearModel(0.3, np.array([1.5, -2.0, 0.7])),
}


class FileNeededError(ValueError):
    """Not a fault: the settings are waiting for a file."""


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: dict[str, Column]
    truth: LinearModel | None = None
    """The parameters behind the last column, as a function of all the others."""
    bend: tuple[float, float, float] | None = None
    """The truth also has the term bend[0]·(x − bend[1])² + bend[2]."""
    table: "Table | None" = None
    """How a file was read. Its frame is emptied, because `columns` holds the values."""

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values())).values)


@cached
def load(settings: Settings, upload: Upload | None) -> Dataset:
    if settings.data == "file":
        return _read(settings, upload)
    if settings.data not in GENERATED:
        return _stored(settings.data)
    cells = settings.rows * (1 + (settings.features if settings.data == "many" else 1))
    with working("Drawing the sample…", 20 * cells, 32 * cells):
        return _generated(settings)


def _generated(s: Settings) -> Dataset:
    if s.data == "line":
        sample = generate_line(
            s.rows, slope=s.slope, intercept=s.intercept, noise=s.noise, centre=s.centre, spread=s.spread,
            outliers=s.outliers, curve=s.curve, uneven=s.uneven, seed=s.seed,
        )  # fmt: skip
        names = ["x"]
    else:
        sample = generate_features(
            s.rows, s.features, noise=s.noise, correlation=s.correlation, scales=s.scales,
            duplicate=s.duplicate, seed=s.seed,
        )  # fmt: skip
        names = [f"x{j + 1}" for j in range(s.features)]
    bend = (s.curve / s.spread**2, s.centre, -s.curve) if s.data == "line" and s.curve else None
    return Dataset(_numbers([*names, "y"], [*sample.X.T, sample.y]), sample.truth, bend)


def _numbers(names: list[str], values: list[Array]) -> dict[str, Column]:
    return {name: Column(name, column) for name, column in zip(names, values, strict=True)}


def _stored(name: str) -> Dataset:
    if name in PUBLIC:
        import plotly.data

        return Dataset(_columns_of(getattr(plotly.data, name)()))
    # Stored, not drawn afresh, so that no NumPy release can change them.
    header, *lines = (Path(__file__).parent / "examples" / f"{name}.csv").read_text().splitlines()
    return Dataset(_numbers(header.split(","), list(np.loadtxt(lines, delimiter=",").T)), _TRUTHS.get(name))


def _read(settings: Settings, upload: Upload | None) -> Dataset:
    if upload is None or upload.digest != settings.digest:
        if settings.file is None:
            raise FileNeededError("Drop a file in the sidebar, or paste a table there.")
        what, how = (
            ("a pasted table", "Paste") if settings.file == PASTED else (f"the file “{settings.file}”", "Upload")
        )
        raise FileNeededError(
            f"These settings need {what}, which this page does not have. "
            f"{how} it in the sidebar and everything comes back as it was."
        )
    # Imported here because pandas costs a tenth of the server's memory, and most visitors bring no file.
    import pyarrow

    from linreg_core.tables import ReadOptions, read_table

    options: dict[str, Any] = {option: getattr(settings, name) for option, name in READ_OPTIONS.items()}
    if upload not in _READING_COSTS:
        _READING_COSTS[upload] = memory_to_read(upload.data)
    try:
        with working("Reading the file…", 10 * upload.size, _READING_COSTS[upload]):
            table = read_table(upload.data, upload.name, ReadOptions(**options))
            return Dataset(_columns_of(table.frame), table=replace(table, frame=type(table.frame)()))
    finally:
        pyarrow.default_memory_pool().release_unused()  # or the reader's scratch, four times the file, stays


def memory_to_read(data: bytes) -> int:
    """About the most bytes that the reader holds at once, from measurements of it."""
    if data.startswith(b"PK"):
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(io.BytesIO(data)) as book:
            unpacked = sum(member.file_size for member in book.infolist())
            return 6 * unpacked if unpacked <= 200 * 2**20 else 0  # the reader refuses a larger one unread
    if data.startswith(b"\xd0\xcf"):  # an old Excel file
        return 15 * len(data)
    separators = max(map(data.count, (b",", b";", b"\t", b"|"))) or data.count(b" ")
    return 2 * len(data) + 20 * separators + 50 * data.count(b"\n")


def _columns_of(frame: "pd.DataFrame") -> dict[str, Column]:
    return {str(name): _column(str(name), series) for name, series in frame.items()}


def _column(name: str, series: "pd.Series[Any]") -> Column:
    if series.dtype.kind in "iuf":
        return Column(name, series.to_numpy(np.float64))
    if series.dtype.kind == "M":
        return Column(name, (series.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s"), "date")
    codes, labels = series.factorize()
    if len(labels) > 10_000:
        # Free text can never be a feature, so it is not sorted, and only its first rows are kept to show.
        first = tuple(map(str, labels[:1000]))
        return Column(name, np.where(codes < 0, np.nan, codes), "category", first + ("…",) * (len(labels) - 1000))
    order = np.argsort(np.array(labels, dtype=object))
    values = np.append(np.argsort(order), np.nan)[codes]
    return Column(name, values, "category", tuple(str(labels[position]) for position in order))
