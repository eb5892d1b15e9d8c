"""Read a column of cells as dates, under both orders of day and month where they differ."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .grid import Indices, Strings, equals, matches
from .numerals import Readings
from .spellings import DATES, MONTHS

Moments = NDArray[np.datetime64]
_NO_DATE = np.datetime64("NaT", "us")


def read_dates(cells: Strings) -> Readings:
    """Cells that are not dates become NaT."""
    try:
        pc.cast(cells[:200], pa.timestamp("us"))
        iso = pc.cast(cells, pa.timestamp("us")).to_numpy(zero_copy_only=False)
        return Readings({"month_first": iso, "day_first": iso})
    except pa.ArrowInvalid:
        pass
    encoded = pc.dictionary_encode(cells.fill_null(""))
    spellings, rows = encoded.dictionary, encoded.indices.to_numpy()
    day_first, month_first = np.full((2, len(spellings)), _NO_DATE)
    remarks = set()
    for pattern in DATES:
        if not (found := matches(spellings, pattern)).any():
            continue
        groups = pc.extract_regex(spellings.filter(found), pattern)
        parts = dict(zip(groups.type.names, groups.flatten(), strict=True))
        if "first" in parts:
            first, other = _integers(parts, "first"), _integers(parts, "other")
            day_first[found], month_first[found] = (_moments(parts, other, first), _moments(parts, first, other))
        else:
            day_first[found] = month_first[found] = _moments(parts, _months(parts), _integers(parts, "day", 1))
        if matches(parts["year"], r"^\d\d$").any():
            remarks.add("has two-digit years, read as 1969 to 2068")
        if matches(parts["zone_sign"], ".").any():
            remarks.add("has time zones, converted to UTC")

    no_day_first, no_month_first = np.isnat(day_first), np.isnat(month_first)
    required = {"day_first": no_month_first > no_day_first, "month_first": no_day_first > no_month_first}
    evidence = {order for order, cells_requiring in required.items() if cells_requiring.any()}
    if len(evidence) == 2:
        remarks.add("mixes day-first and month-first dates")
    return Readings(
        {
            "month_first": np.where(no_month_first, day_first, month_first)[rows],
            "day_first": np.where(no_day_first, month_first, day_first)[rows],
        },
        evidence,
        sorted(remarks),
    )


def _integers(parts: dict[str, Strings], name: str, default: int = 0) -> Indices:
    cells = parts.get(name, pa.repeat("", len(parts["year"])))
    return np.asarray(pc.cast(pc.if_else(equals(cells, ""), str(default), cells), pa.int64()))


def _months(parts: dict[str, Strings]) -> Indices:
    if "name" in parts:
        return np.asarray(pc.add(pc.index_in(pc.ascii_lower(parts["name"]), pa.array(MONTHS)).fill_null(-1), 1))
    return 3 * _integers(parts, "quarter") - 2 if "quarter" in parts else _integers(parts, "month")


def _moments(parts: dict[str, Strings], month: Indices, day: Indices) -> Moments:
    year, hour, minute = (_integers(parts, name) for name in ("year", "hour", "minute"))
    year = np.where(year < 100, 1969 + (year - 69) % 100, year)
    second = np.asarray(pc.cast(pc.binary_join_element_wise("0", parts["second"], ""), pa.float64()))
    hour = np.where(equals(parts["half"], ""), hour, hour % 12 + 12 * matches(parts["half"], "^[pP]"))
    zone = 60 * _integers(parts, "zone_hour") + _integers(parts, "zone_minute")
    minutes = 60 * hour + minute - np.where(equals(parts["zone_sign"], "-"), -zone, zone)

    first_of_month = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    date = first_of_month + (day - 1).astype("timedelta64[D]")
    exists = (month >= 1) & (month <= 12) & (date.astype("datetime64[M]") == first_of_month)
    exists &= (hour <= 24) & (minute < 60) & (second < 61)
    return np.where(exists, date + np.round((60 * minutes + second) * 1e6).astype("timedelta64[us]"), _NO_DATE)
