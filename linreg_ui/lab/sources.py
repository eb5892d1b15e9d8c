"""Where the data comes from: a generator, a stored example, a public data set or the visitor's file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from linreg_core.arrays import Array
from linreg_core.features import Column
from linreg_core.model import LinearModel
from linreg_core.synthetic import generate_features, generate_line
from linreg_ui.state.settings import ANSCOMBE, GENERATED, Settings
from linreg_ui.state.upload import Upload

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
_TRUTHS = {
    "one-feature": LinearModel(3.0, np.array([2.0])),
    "three-features": LinearModel(0.3, np.array([1.5, -2.0, 0.7])),
}


class FileNeededError(ValueError):
    """Not a fault: the settings are waiting for a file."""


@dataclass(frozen=True)
class Source:
    columns: dict[str, Column]
    truth: LinearModel | None = None
    """The parameters behind the last column, as a function of all the others."""
    table: "Table | None" = None


def load_source(settings: Settings, upload: Upload | None) -> Source:
    if settings.data == "file":
        return _read(settings, upload)
    if settings.data not in GENERATED:
        return _stored(settings.data)
    s = settings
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
    return Source(_numbers([*names, "y"], [*sample.X.T, sample.y]), sample.truth)


def _numbers(names: list[str], values: list[Array]) -> dict[str, Column]:
    return {name: Column(name, column) for name, column in zip(names, values, strict=True)}


@cache
def _stored(name: str) -> Source:
    if name in PUBLIC:
        import plotly.data

        return Source(_columns_of(getattr(plotly.data, name)()))
    # Stored, not drawn afresh, so that no NumPy release can change them.
    header, *lines = (Path(__file__).parent / "examples" / f"{name}.csv").read_text().splitlines()
    return Source(_numbers(header.split(","), list(np.loadtxt(lines, delimiter=",").T)), _TRUTHS.get(name))


def _read(settings: Settings, upload: Upload | None) -> Source:
    if upload is None or upload.digest != settings.digest:
        if settings.file is None:
            raise FileNeededError("Drop a file in the sidebar, or paste a table there.")
        raise FileNeededError(
            f"These settings need the file “{settings.file}”, which this page does not have. "
            "Upload it in the sidebar and everything comes back as it was."
        )
    # Imported here because pandas costs a tenth of the server's memory, and most visitors bring no file.
    import pyarrow

    from linreg_core.tables import ReadOptions, read_table

    options: dict[str, Any] = {
        "separator": settings.separator, "decimal": settings.decimal, "header_row": settings.header,
        "encoding": settings.encoding, "sheet": settings.sheet, "date_order": settings.dates,
    }  # fmt: skip
    try:
        table = read_table(upload.data, upload.name, ReadOptions(missing=settings.missing, **options))
        return Source(_columns_of(table.frame), table=table)
    finally:
        pyarrow.default_memory_pool().release_unused()  # or the reader's scratch, four times the file, stays


def _columns_of(frame: "pd.DataFrame") -> dict[str, Column]:
    return {str(name): _column(str(name), series) for name, series in frame.items()}


def _column(name: str, series: "pd.Series[Any]") -> Column:
    if series.dtype.kind in "iuf":
        return Column(name, series.to_numpy(np.float64))
    if series.dtype.kind == "M":
        return Column(name, (series.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s"), "date")
    codes, labels = series.factorize()
    if len(labels) > 10_000:
        # Free text can never be a feature, so it need not be sorted or kept as Python strings.
        return Column(name, np.where(codes < 0, np.nan, codes), "category", ("…",) * len(labels))
    order = np.argsort(np.array(labels, dtype=object))
    values = np.append(np.argsort(order), np.nan)[codes]
    return Column(name, values, "category", tuple(str(labels[position]) for position in order))
