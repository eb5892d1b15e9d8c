"""Read a column of cells as dates or times, under both orders of day and month where they differ."""

import re
from collections import defaultdict
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .grid import Floats, Indices, Mask, Readings, Strings, equals, matches, spellings_of
from .model import Question, ReadOptions
from .report import quote
from .spellings import CLOCK, DATES, MONTH_NUMBERS, MONTHS, SEASON, SHORT_MONTH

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


def read_dates(cells: Strings, name: str, options: ReadOptions) -> Readings:
    """Cells that are not dates become NaT. The column's name may say what 9:05 means."""
    with suppress(pa.ArrowInvalid):
        pc.cast(cells[:200], pa.timestamp("us"))  # failing is slow, so fail on a few
        iso = pc.cast(cells, pa.timestamp("us")).to_numpy(zero_copy_only=False)
        return Readings("date_order", {"month_first": iso, "day_first": iso})
    spellings, rows = spellings_of(cells)
    if matches(spellings[:1000], CLOCK).any():  # a workbook turns times from 24:00 on into days of January 1900
        spellings = pc.replace_substring_regex(spellings, r"^(1900-01-\d\d)$", r"\1 00:00:00")
        spellings = pc.replace_substring_regex(spellings, r"^1900-01-(\d\d) ", r"\1 days ")
    if (timed := matches(spellings, CLOCK))[rows].sum() * 2 > matches(spellings, r"\d")[rows].sum():
        return _read_times(spellings, timed, rows, name, options.midnight)
    spellings, remarks = _complete_seasons(spellings)
    if (short := matches(spellings, SHORT_MONTH)).any():
        spellings, remarks = _complete_months(spellings, short)
    parts = _parts(spellings, *DATES)
    year, day = _numbers(parts["year"], 1970).astype(int), _numbers(parts["day"], 1).astype(int)
    years = np.unique(year[year < 100])
    question = None if options.century else _ask_century(years, name)
    first_year = _FIRST_YEAR[str(question.choices[0][0]) if question else options.century or "split"]
    remarks |= {f"has two-digit years, read as {first_year} to {first_year + 99}"} if len(years) else set()
    remarks |= {"has time zones, converted to UTC"} if matches(parts["zone_sign"], ".").any() else set()
    year = np.where(year < 100, first_year + (year - first_year) % 100, year)
    month, time = _months(parts), _time_of_day(parts)
    month_first = (_dates(year, month, day) + time)[rows]
    day_first = np.where(equals(parts["either_order"], "")[rows], month_first, (_dates(year, day, month) + time)[rows])
    return Readings.of("date_order", {"month_first": month_first, "day_first": day_first}, sorted(remarks), question)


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
    parts = _parts(spellings, SEASON)
    found = (_numbers(parts["year"]) + 1) % 100 == _numbers(parts["next"], -1)
    if 2 * found.sum() <= matches(spellings, r"\d").sum():
        return spellings, set()
    remark = f"has seasons such as {quote(spellings.filter(found)[0].as_py())}, read as the start of their first year"
    return pc.if_else(found, pc.replace_substring_regex(spellings, SEASON, r"\1-01-01"), ""), {remark}


def _complete_months(spellings: Strings, short: Mask) -> tuple[Strings, set[str]]:
    """Spell Jan-23 as a full date, unless the rows lie closer together with 23 as a day."""
    parts = _parts(spellings.filter(short), SHORT_MONTH)
    month, number = _months(parts), _numbers(parts["number"])
    example = quote(spellings[int(short.argmax())].as_py())
    remarks = set()
    if number.min() >= 1 and number.max() <= 31:
        months, days = np.abs(np.diff(12 * number + month)), np.abs(np.diff(30.5 * month + number))
        closer_as_days = len(days) and np.median(np.minimum(days, 366 - days)) < np.median(months)
        if closer_as_days or matches(parts["number"], r"^\d$").any():
            return spellings, {"needs four-digit years, or a cell may be a day without a year"}
        remarks.add(f"has dates such as {example}, read as a month and a year, not as a day of the month")
    return pc.replace_substring_regex(spellings, SHORT_MONTH, r"1 \1 \2"), remarks


def _read_times(spellings: Strings, timed: Mask, rows: Indices, name: str, midnight: str | None) -> Readings:
    """Times of day and durations, counted from the start of 1970."""
    parts = _parts(spellings, CLOCK)
    seconds = _seconds(parts)
    remarks = ["holds times of day or durations, counted from 0:00"]
    if (short := timed & equals(parts["second"], "") & equals(parts["half"], "")).any():
        named_hours = re.search(r"(?i)hour|\bhrs?\b|\bh\b|h:mm", name)
        named_minutes = re.search(r"(?i)\b(?:min|mins|minutes|lap|pace|split)\b|m:ss", name.replace("_", " "))
        has_fraction = matches(parts["fraction"], ".")[short].any()
        in_minutes = has_fraction or (not named_hours and (named_minutes or seconds[short].max() >= 25 * 3600))
        seconds = np.where(short, seconds // 60, seconds) if in_minutes else seconds
        example = quote(spellings[int(short.argmax())].as_py())
        meant, other = ("minutes:seconds", "hours:minutes")[:: 1 if in_minutes else -1]
        remarks.append(f"has times such as {example}, read as {meant}, not as {other}")
    seconds = (seconds + _numbers(parts["fraction"])) * np.where(equals(parts["sign"], ""), 1, -1)
    moments = np.round((86_400 * _numbers(parts["days"]) + seconds) * 1e6).astype("datetime64[us]")
    are_ratios = (matches(spellings, r"^\d+:\d+$") & ~timed).any()  # beside 1:100, 1:10 is a ratio
    values = np.where(timed & ~are_ratios, moments, np.datetime64("NaT"))[rows]
    known, question = ~np.isnat(values), None
    hours = (values[known] - np.datetime64(0, "us")) / np.timedelta64(1, "h")
    if (days := _midnights_passed(hours)).any():
        choices = [("continue", "Yes, it is the next day"), ("restart", "No, only the time of day counts")]
        if np.ptp(hours + 24 * days) >= 24:  # over several days, the time of day is usually what matters
            choices.reverse()
        cell = quote(spellings[int(rows[known][np.argmax(days > 0)])].as_py())
        text = f"Column {quote(name)} passes midnight. Does {cell} count as later than the evening before it?"
        question = None if midnight else Question(name, "midnight", text, tuple(choices))
        if (midnight or choices[0][0]) == "continue":
            values[known] += days.astype("timedelta64[D]")
            remarks.append("passes midnight, and goes on counting from 24:00")
    return Readings("date_order", {"month_first": values, "day_first": values}, remarks=remarks, question=question)


def _midnights_passed(hours: Floats) -> Indices:
    """For each time of day in a log that runs on through the night, or among times around midnight, like bedtimes."""
    steps, none = np.diff(hours, prepend=hours[:1]), np.zeros(len(hours), np.intp)
    if ((hours < 0) | (hours >= 24)).any():  # durations
        return none
    if (hours >= 18).any() and ((hours < 6) | (hours >= 18)).all():
        return none + (hours < 6)
    return np.cumsum(steps < 0) if (steps[steps < 0] < -12).all() else none


def _parts(cells: Strings, *patterns: str) -> dict[str, Strings]:
    """The named groups of whichever pattern each cell matches, with "" for a group that it lacks."""
    parts: dict[str, Strings] = defaultdict(lambda: pa.repeat("", len(cells)))
    for groups in (pc.extract_regex(cells, pattern) for pattern in patterns if matches(cells, pattern).any()):
        parts |= {name: pc.struct_field(groups, name).fill_null(parts[name]) for name in groups.type.names}
    return parts


def _numbers(cells: Strings, default: int = 0) -> Floats:
    return np.asarray(pc.cast(pc.if_else(pc.equal(cells, ""), str(default), cells), pa.float64()))


def _months(parts: dict[str, Strings]) -> Indices:
    """A date gives its month by name, by number or by quarter. The other two count as 0."""
    named = pc.index_in(pc.ascii_lower(parts["name"]), pa.array(["", *MONTHS])).fill_null(0).to_numpy()
    return np.asarray(named + _numbers(parts["month"]) + np.maximum(3 * _numbers(parts["quarter"]) - 2, 0), int)


def _seconds(parts: dict[str, Strings]) -> Floats:
    hour = _numbers(parts["hour"])
    hour = np.where(equals(parts["half"], ""), hour, hour % 12 + 12 * matches(parts["half"], "^[pP]"))
    return 3600 * hour + 60 * _numbers(parts["minute"]) + _numbers(parts["second"])


def _time_of_day(parts: dict[str, Strings]) -> NDArray[np.timedelta64]:
    """In UTC, and NaT for a time that no clock shows."""
    zone = 3600 * _numbers(parts["zone_hour"]) + 60 * _numbers(parts["zone_minute"])
    seconds = _seconds(parts) - np.where(equals(parts["zone_sign"], "-"), -zone, zone)
    exists = (_numbers(parts["hour"]) <= 24) & (_numbers(parts["minute"]) < 60) & (_numbers(parts["second"]) < 61)
    return np.where(exists, np.round(seconds * 1e6).astype("timedelta64[us]"), np.timedelta64("NaT"))


def _dates(year: Indices, month: Indices, day: Indices) -> NDArray[np.datetime64]:
    first_of_month = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    date = first_of_month + (day - 1).astype("timedelta64[D]")
    exists = (month >= 1) & (month <= 12) & (date.astype("datetime64[M]") == first_of_month)
    return np.where(exists, date, np.datetime64("NaT"))
