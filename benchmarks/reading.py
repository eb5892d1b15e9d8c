"""The table reader against pandas.read_csv."""

import io

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv

from benchmarks.report import best_seconds, ratio
from linreg_core.tables import read_table


def clean_csv(rows: int, features: int = 4, labelled: bool = False) -> bytes:
    rng, buffer = np.random.default_rng(), io.BytesIO()
    X = rng.normal(5, 2, (features, rows)).round(4)
    columns = {"group": rng.choice(["north", "south", "east"], rows)} if labelled else {}
    columns |= {f"x{j + 1}": values for j, values in enumerate(X)}
    pyarrow.csv.write_csv(pyarrow.table(columns | {"y": (X.sum(axis=0) + rng.normal(size=rows)).round(4)}), buffer)
    return buffer.getvalue()


def compare(what: str, data: bytes) -> None:
    ours, theirs = (
        best_seconds(lambda: read_table(data, "a.csv"), 3),
        best_seconds(lambda: pd.read_csv(io.BytesIO(data)), 3),
    )
    ratio(f"Reading {what} ({len(data) / 1e6:.0f} MB)", 1e3 * ours, 1e3 * theirs, target=1 / 3)


def main() -> None:
    compare("a million rows of numbers", clean_csv(1_000_000))
    compare("a million rows with a text column", clean_csv(1_000_000, labelled=True))
