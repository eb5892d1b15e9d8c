"""Read a column of cells as numbers, under both decimal marks where they differ."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .grid import Mask, Strings, equals, listing, mask, matches, may_hold, quote
from .spellings import ACCOUNTING_ZERO, COMMA_DIGITS, LOOKALIKES, NUMBER, POINT_DIGITS, UNIT

Floats = NDArray[np.float64]
# A bare number beside one of these may be on another scale.
_SCALED = re.compile(r"[%‰kKMB]|[bm]n|[$€£¥](?:[kKMBm]|[bm]n)")


@dataclass(frozen=True)
class Readings:
    """A column's values under each setting of one option. They differ only where a cell is ambiguous."""

    values: dict[str, NDArray[np.generic]]
    evidence: set[str] = field(default_factory=set)  # the settings that some cell requires
    remarks: list[str] = field(default_factory=list)


def plain_numbers(cells: Strings) -> Readings | None:
    """The fast path: every cell is null or spelled as a program would write it."""
    try:
        pc.cast(cells[:200], pa.float64())  # failing is slow, so fail on a few
        point = _floats(cells)
    except pa.ArrowInvalid:
        return None
    if not np.isfinite(point).all():
        point = np.where(np.isfinite(point), point, np.nan)
    settles = r"\.(?:\d{0,2}|\d{4,}|\d*[eE].*)$|(?:^[-+]?0?|\d{4})\."
    if matches(cells[:200], settles).any():
        return Readings({"point": point, "comma": point}, {"point"})
    if not may_hold(cells, b"."):
        return Readings({"point": point, "comma": point})
    if matches(cells, settles).any():
        return Readings({"point": point, "comma": point}, {"point"})
    dotted = mask(pc.match_substring(cells, "."))
    return Readings({"point": point, "comma": np.where(dotted, np.round(point * dotted * 1000), point)})


def written_numbers(cells: Strings) -> Readings:
    """Numbers with thousands marks, currency, units or accounting signs. Other cells become NaN."""
    if not may_hold(cells, b".") and (swapped := plain_numbers(pc.replace_substring(cells, ",", "."))):
        values = {"point": swapped.values["comma"], "comma": swapped.values["point"]}
        return Readings(values, {"comma"} if swapped.evidence else set())
    encoded = pc.dictionary_encode(cells.fill_null(""))
    spellings, rows = _to_ascii(encoded.dictionary), encoded.indices.to_numpy()
    if has_dashes := matches(spellings, ACCOUNTING_ZERO).any():
        spellings = pc.replace_substring_regex(spellings, ACCOUNTING_ZERO, r"\1\2 0")
    digits, sign, units = _take_apart(spellings)
    is_point, is_comma = matches(digits, POINT_DIGITS), matches(digits, COMMA_DIGITS)
    agrees, remarks = _agree_on_unit(units, np.bincount(rows, minlength=len(digits)) * (is_point | is_comma), digits)
    is_point, is_comma = is_point & agrees, is_comma & agrees
    point, comma = sign * _value(digits, is_point, ".", ","), sign * _value(digits, is_comma, ",", ".")
    evidence = {mark for mark, only in (("point", is_point > is_comma), ("comma", is_comma > is_point)) if only.any()}
    if has_dashes:
        remarks.append("has a dash for an amount of money, read as 0")
    if len(evidence) == 2:
        remarks.append("mixes decimal points and decimal commas, so each cell is read by its own mark")
    return Readings(
        {"point": np.where(is_point, point, comma)[rows], "comma": np.where(is_comma, comma, point)[rows]},
        evidence,
        remarks,
    )


def _floats(cells: Strings) -> Floats:
    return np.asarray(pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False))


def _to_ascii(cells: Strings) -> Strings:
    unusual = cells.filter(pc.invert(pc.string_is_ascii(cells)))
    for character, plain in LOOKALIKES.items():
        if len(unusual) and mask(pc.match_substring(unusual, character)).any():
            cells = pc.replace_substring(cells, character, plain)
    return cells


def _take_apart(cells: Strings) -> tuple[Strings, Floats, Strings]:
    """The digits, sign and unit of each cell; no digits where it is not a number."""
    if matches(cells, r"^(?:-?[\d.,]*\d)?$").all():  # spares the slow capturing search
        sign = np.where(mask(pc.starts_with(cells, "-")), -1.0, 1.0)
        return pc.ascii_ltrim(cells, "-"), sign, pa.repeat("", len(cells))
    before, digits, after, unit, last = (part.fill_null("") for part in pc.extract_regex(cells, NUMBER).flatten())
    signs = pc.binary_join_element_wise(before, after, last, "")
    negative = matches(signs, r"^[^-+()]*(?:-|\([^-+()]*\))[^-+()]*$")
    digits = pc.if_else(negative | matches(signs, r"^[^-()]*$"), digits, "")
    units = pc.binary_join_element_wise(pc.ascii_trim(before, "-+( "), unit, "")
    return digits, np.where(negative, -1.0, 1.0), units


def _agree_on_unit(units: Strings, weights: NDArray[np.int64], digits: Strings) -> tuple[Mask, list[str]]:
    """Which spellings share the column's unit. 5 kg and 300 g must not become 5 and 300."""
    encoded = pc.dictionary_encode(units)
    totals = np.bincount(encoded.indices.to_numpy(), weights)
    commonest = np.argsort(-totals, kind="stable")[:6]
    found = {encoded.dictionary[i].as_py(): totals[i] for i in commonest if totals[i]}
    bare = found.pop("", 0)
    if not found:
        return np.ones(len(units), bool), []
    unit, *others = found
    if others and max(found[unit], bare) < 0.9 * totals.sum():
        return np.zeros(len(units), bool), [f"mixes units ({listing([quote(u) for u in found])})"]
    is_bare = equals(units, "")
    scaled = _SCALED.fullmatch(unit)
    if bare > found[unit] and (scaled or others or not re.fullmatch(UNIT, unit)):
        return is_bare, []
    if scaled:
        is_bare &= equals(digits, "0")
    return equals(units, unit) | is_bare, [f"is read without its unit, {quote(unit)}"]


def _value(digits: Strings, valid: Mask, decimal: str, thousands: str) -> Floats:
    digits = pc.if_else(valid, digits, None)
    for old, new in ((thousands, ""), (" ", ""), ("'", ""), ("D", "e"), (decimal, ".")):
        digits = pc.replace_substring(digits, old, new)
    values = _floats(digits)
    return np.where(np.isfinite(values), values, np.nan)
