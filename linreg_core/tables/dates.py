"""Read a column of cells as dates or times, under both orders of day and month where they differ."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .grid import Indices, Mask, Readings, Strings, equals, matches, spellings_of
from .model import Century, Question
from .report import quote
from .spellings import CLOCK, DATES, MONTH_NUMBERS, MONTHS, SEASON, SHORT_MONTH

Moments = NDArray[np.datetime64]
_NO_DATE = np.datetime64("NaT", "us")
_FIRST_YEAR = {"1900s": 1900, "2000s": 2000, "split": 1969}


def read_months(cells: Strings) -> Readings:
    """Month names without a year become the numbers 1 to 12."""
    spellings, rows = spellings_of(cells)
    months = np.array([MONTH_NUMBERS.get(cell.lower().rstrip("."), np.nan) for cell in spellings.to_pylist()])[rows]
    remark = "holds month names, read as 1 for January to 12 for December"
    named = months[~np.isnan(months)]
    if len(named) <= 12 and (np.diff(named) % 12 == 1).all() and named[-1] < named[0]:  # a school year, say
        months, remark = months + 12 * (months < named[0]), f"{remark}, and on from 13 in the next year"
    return Readings("decimal", {"point": months, "comma": months}, remarks=[remark])


def read_dates(cells: Strings, name: str, century: Century | None) -> Readings:
    """Cells that are not dates become NaT. The column's name may say what 9:05 means."""
    try:
        pc.cast(cells[:200], pa.timestamp("us"))
        iso = pc.cast(cells, pa.timestamp("us")).to_numpy(zero_copy_only=False)
        return Readings("date_order", {"month_first": iso, "day_first": iso})
    except pa.ArrowInvalid:
        pass
    spellings, rows = spellings_of(cells)
    if matches(spellings[:1000], CLOCK).any():  # a workbook turns times from 24:00 on into days of January 1900
        spellings = pc.replace_substring_regex(spellings, r"^(1900-01-\d\d)$", r"\1 00:00:00")
        spellings = pc.replace_substring_regex(spellings, r"^1900-01-(\d\d) ", r"\1 days ")
    if (timed := matches(spellings, CLOCK))[rows].sum() * 2 > matches(spellings, r"\d")[rows].sum():
        return _read_times(spellings, timed, rows, name)
    spellings, remarks = _complete_seasons(spellings)
    if (short := matches(spellings, SHORT_MONTH)).any():
        spellings, remarks = _complete_months(spellings, short)
    forms = [(found, _parts(spellings.filter(found), p)) for p in DATES if (found := matches(spellings, p)).any()]
    years = np.array([year for _, parts in forms for year in np.unique(_integers(parts, "year")) if year < 100])
    question = None if century else _ask_century(years, name)
    first_year = _FIRST_YEAR[str(question.choices[0][0]) if question else century or "split"]
    remarks |= {f"has two-digit years, read as {first_year} to {first_year + 99}"} if len(years) else set()
    day_first, month_first = np.full((2, len(spellings)), _NO_DATE)
    for found, parts in forms:
        if "first" in parts:
            first, other = _integers(parts, "first"), _integers(parts, "other")
            day_first[found] = _moments(parts, other, first, first_year)
            month_first[found] = _moments(parts, first, other, first_year)
        else:
            moments = _moments(parts, _months(parts), _integers(parts, "day", 1), first_year)
            day_first[found] = month_first[found] = moments
        if matches(parts["zone_sign"], ".").any():
            remarks.add("has time zones, converted to UTC")
    strict = {"month_first": month_first[rows], "day_first": day_first[rows]}
    return replace(Readings.of("date_order", strict, sorted(remarks)), question=question)


def _ask_century(years: Indices, name: str) -> Question | None:
    """Two-digit years are in doubt when 1969 to 2068 tears them apart, or puts them far in the future."""
    late = years[years < 69]
    if not len(late) or (late.max() < 50 and np.ptp(years) >= np.ptp((years - 69) % 100)):
        return None
    year = int(late.max())
    choices = [("1900s", "All in the 1900s"), ("2000s", "All in the 2000s"), ("split", "1969 to 2068")]
    if np.ptp(years) > np.ptp((years - 69) % 100):
        choices.reverse()
    text = f"Does the year “{year:02}” in column {quote(name)} mean {1900 + year} or {2000 + year}?"
    return Question(name, "century", text, tuple(choices))


def _complete_seasons(spellings: Strings) -> tuple[Strings, set[str]]:
    """2003/04 is a season, not April, when most cells name two years in a row."""
    parts = _parts(spellings.filter(found := matches(spellings, SEASON)), SEASON)
    found[found.copy()] = (_integers(parts, "year") + 1) % 100 == _integers(parts, "next")
    if 2 * found.sum() <= matches(spellings, r"\d").sum():
        return spellings, set()
    remark = f"has seasons such as {quote(spellings.filter(found)[0].as_py())}, read as the start of their first year"
    return pc.if_else(found, pc.replace_substring_regex(spellings, SEASON, r"\1-01-01"), ""), {remark}


def _complete_months(spellings: Strings, short: Mask) -> tuple[Strings, set[str]]:
    """Spell Jan-23 as a full date, unless the rows lie closer together with 23 as a day."""
    parts = _parts(spellings.filter(short), SHORT_MONTH)
    month, number = _months(parts), _integers(parts, "number")
    example = quote(spellings[int(short.argmax())].as_py())
    remarks = set()
    if number.min() >= 1 and number.max() <= 31:
        months, days = np.abs(np.diff(12 * number + month)), np.abs(np.diff(30.5 * month + number))
        closer_as_days = len(days) and np.median(np.minimum(days, 366 - days)) < np.median(months)
        if closer_as_days or matches(parts["number"], r"^\d$").any():
            return spellings, {"needs four-digit years, or a cell may be a day without a year"}
        remarks.add(f"has dates such as {example}, read as a month and a year, not as a day of the month")
    return pc.replace_substring_regex(spellings, SHORT_MONTH, r"1 \1 \2"), remarks


def _read_times(spellings: Strings, timed: Mask, rows: Indices, name: str) -> Readings:
    """Times of day and durations, counted from the start of 1970."""
    parts = _parts(spellings.filter(timed), CLOCK)
    lead, middle, last, days = (_integers(parts, part) for part in ("lead", "middle", "last", "days"))
    has_half, has_fraction = ~equals(parts["half"], ""), ~equals(parts["fraction"], "")
    lead = np.where(has_half, lead % 12 + 12 * matches(parts["half"], "[pP]"), lead)
    seconds = 3600 * lead + 60 * middle + last
    remarks = ["holds times of day or durations, counted from 0:00"]
    if (short := equals(parts["last"], "") & ~has_half).any():
        named_hours = re.search(r"(?i)hour|\bhrs?\b|\bh\b|h:mm", name)
        named_minutes = re.search(r"(?i)\b(?:min|mins|minutes|lap|pace|split)\b|m:ss", name.replace("_", " "))
        in_minutes = has_fraction[short].any() or (not named_hours and (named_minutes or lead[short].max() > 24))
        seconds = np.where(short, seconds // 60, seconds) if in_minutes else seconds
        example = quote(spellings.filter(timed)[int(short.argmax())].as_py())
        meant, other = ("minutes:seconds", "hours:minutes")[:: 1 if in_minutes else -1]
        remarks.append(f"has times such as {example}, read as {meant}, not as {other}")
    fraction = np.asarray(pc.cast(pc.binary_join_element_wise("0", parts["fraction"], ""), pa.float64()))
    elapsed = 86_400 * days + np.where(equals(parts["sign"], ""), 1, -1) * (seconds + fraction)
    moments = np.full(len(spellings), _NO_DATE)
    if not (matches(spellings, r"^\d+:\d+$") & ~timed).any():  # beside 1:100, 1:10 is a ratio
        moments[timed] = np.round(elapsed * 1e6).astype("datetime64[us]")
    values = moments[rows]
    steps = np.diff(values[~np.isnat(values)]) / np.timedelta64(1, "h")
    if (steps < 0).any() and (steps[steps < 0] < -12).all():
        remarks.append("seems to pass midnight, where its times start again. Add the date to keep them in order")
    return Readings("date_order", {"month_first": values, "day_first": values}, remarks=remarks)


def _parts(cells: Strings, pattern: str) -> dict[str, Strings]:
    groups = pc.extract_regex(cells, pattern)
    return dict(zip(groups.type.names, groups.flatten(), strict=True))


def _integers(parts: dict[str, Strings], name: str, default: int = 0) -> Indices:
    cells = parts.get(name, pa.repeat("", len(next(iter(parts.values())))))
    return np.asarray(pc.cast(pc.if_else(equals(cells, ""), str(default), cells), pa.int64()))


def _months(parts: dict[str, Strings]) -> Indices:
    if "name" in parts:
        return np.asarray(pc.add(pc.index_in(pc.ascii_lower(parts["name"]), pa.array(MONTHS)).fill_null(-1), 1))
    return 3 * _integers(parts, "quarter") - 2 if "quarter" in parts else _integers(parts, "month")


def _moments(parts: dict[str, Strings], month: Indices, day: Indices, first_year: int) -> Moments:
    year, hour, minute = (_integers(parts, name) for name in ("year", "hour", "minute"))
    year = np.where(year < 100, first_year + (year - first_year) % 100, year)
    second = np.asarray(pc.cast(pc.binary_join_element_wise("0", parts["second"], ""), pa.float64()))
    hour = np.where(equals(parts["half"], ""), hour, hour % 12 + 12 * matches(parts["half"], "^[pP]"))
    zone = 60 * _integers(parts, "zone_hour") + _integers(parts, "zone_minute")
    minutes = 60 * hour + minute - np.where(equals(parts["zone_sign"], "-"), -zone, zone)

    first_of_month = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    date = first_of_month + (day - 1).astype("timedelta64[D]")
    exists = (month >= 1) & (month <= 12) & (date.astype("datetime64[M]") == first_of_month)
    exists &= (hour <= 24) & (minute < 60) & (second < 61)
    return np.where(exists, date + np.round((60 * minutes + second) * 1e6).astype("timedelta64[us]"), _NO_DATE)
