"""Read a column of cells as numbers, under both decimal marks where they differ."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Floats, Indices, Mask, Readings, Strings, equals, mask, matches, may_hold, spellings_of
from .report import listing, quote
from .spellings import ACCOUNTING_ZERO, COMMA_DIGITS, CURRENCY, FANCY, FLAG, NUMBER, POINT_DIGITS, RESPELLINGS

# A bare number beside one of these may be on another scale.
_SCALED = re.compile(r"[%‰kKMB]|[bm]n|[$€£¥](?:[kKMBm]|[bm]n)")
_SURELY_POINT = r"\.(?:\d{0,2}|\d{4,}|\d*[eE].*)$|(?:^[-+]?0?|\d{4})\."


def plain_numbers(cells: Strings, mark: str = "point", other: str = "comma") -> Readings | None:
    """The fast path: every cell is null or spelled as a program would write it."""
    try:
        pc.cast(cells[:200], pa.float64())  # failing is slow, so fail on a few
        values = _floats(cells)
    except pa.ArrowInvalid:
        return None
    if (sure := matches(cells[:200], _SURELY_POINT).sum() > 10) or not may_hold(cells, b"."):
        return Readings("decimal", {mark: values, other: values}, {mark: len(cells)} if sure else {})
    thousands = np.where(mask(pc.match_substring(cells, ".")), np.round(values.clip(-1e3, 1e3) * 1000), values)
    return Readings.of("decimal", {mark: values, other: np.where(matches(cells, _SURELY_POINT), np.nan, thousands)}, [])


def written_numbers(cells: Strings, name: str) -> Readings:
    """Numbers with thousands marks, currency, units, flags or accounting signs. Other cells become NaN."""
    lists = _are_lists(cells)
    has_commas_only = not may_hold(cells, b".") and not lists.any()
    if has_commas_only and (swapped := plain_numbers(pc.replace_substring(cells, ",", "."), "comma", "point")):
        return swapped
    written, rows = spellings_of(cells)
    digits, sign, units = _take_apart(written)
    valid = {"point": matches(digits, POINT_DIGITS), "comma": matches(digits, COMMA_DIGITS)}
    weights = np.bincount(rows, minlength=len(digits)) * (valid["point"] | valid["comma"])
    flagged = matches(written, FLAG)
    agrees, remarks = _agree_on_unit(units, weights, equals(digits, "0"), flagged, name)
    point = sign * _value(digits, valid["point"] & agrees, ".", ",")
    comma = sign * _value(digits, valid["comma"] & agrees, ",", ".")
    for what, found in {
        "has a dash for an amount of money, read as 0": matches(written, ACCOUNTING_ZERO),
        "is read without the flags after its numbers": flagged & agrees,
        "is read without the uncertainty of its numbers": matches(written, r"±|\+/?-|\d\(\d+\)$"),
    }.items():
        remarks += [f"{what}, as in {quote(written[int(found.argmax())].as_py())}"] if found.any() else []
    readings = Readings.of("decimal", {"point": point[rows], "comma": comma[rows]}, remarks)
    if lists.any():
        readings.values["point"][lists], readings.votes["comma"] = np.nan, 0
    return readings


def _are_lists(cells: Strings) -> Mask:
    """Which cells are ticked answers, such as "1,3" in a column where 1 and 3 also stand alone."""
    answers = set(cells[:2000].drop_null().to_pylist())
    ticks = [answer.split(",") for answer in answers if re.fullmatch(r"[1-9]\d?(,[1-9]\d?)+", answer)]
    codes = {tick for ticked in ticks for tick in ticked}
    is_survey = all(len(set(ticked)) == len(ticked) for ticked in ticks) and len(codes & answers) > 0.7 * len(codes)
    return matches(cells, r"^[1-9]\d?,[1-9]\d?$") if is_survey and len(answers) < 200 else np.zeros(len(cells), bool)


def _floats(cells: Strings) -> Floats:
    values = np.asarray(pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False))
    return values if np.isfinite(values).all() else np.where(np.isfinite(values), values, np.nan)


def _take_apart(cells: Strings) -> tuple[Strings, Floats, Strings]:
    """The digits, sign and unit of each cell; no digits where it is not a number."""
    for pattern, plain in RESPELLINGS if matches(cells, FANCY).any() else []:
        cells = pc.utf8_normalize(pc.replace_substring_regex(cells, pattern, plain), "NFKC")
    if matches(cells, r"^(?:-?[\d.,]*\d)?$").all():  # spares the slow capturing search
        sign = np.where(mask(pc.starts_with(cells, "-")), -1.0, 1.0)
        return pc.ascii_ltrim(cells, "-"), sign, pa.repeat("", len(cells))
    before, digits, after, unit, last = (part.fill_null("") for part in pc.extract_regex(cells, NUMBER).flatten())
    signs = pc.binary_join_element_wise(before, after, last, "")
    negative = matches(signs, r"^[^-+()]*(?:-|\([^-+()]*\))[^-+()]*$")
    digits = pc.if_else(negative | matches(signs, r"^[^-()]*$"), digits, "")
    units = pc.binary_join_element_wise(pc.ascii_trim(before, "-+( "), unit, "")
    return digits, np.where(negative, -1.0, 1.0), units


def _agree_on_unit(units: Strings, weights: Indices, zero: Mask, flagged: Mask, name: str) -> tuple[Mask, list[str]]:
    """Which spellings share the unit of the column's majority. 1.65 m among centimetres must not become 1.65."""
    distinct, which = spellings_of(units)
    totals = np.bincount(which, weights)
    found = {distinct[i].as_py(): totals[i] for i in np.argsort(-totals, kind="stable")[:6] if totals[i]}
    bare, is_bare = found.pop("", 0), equals(units, "")
    unit = next(iter(found), "")
    if len(found) > 1 and totals.sum() - max(found[unit], bare) > max(0.1 * totals.sum(), totals.sum() > 2):
        return np.zeros(len(units), bool), [f"mixes units ({listing([quote(u) for u in found])})"]
    # A currency sign on the first row alone, or the unit that the column's name gives, changes no scale.
    expected = re.fullmatch(CURRENCY, unit) or unit in re.split(r"[\s_()\[\],]+", name)
    if not unit or (bare > found[unit] and not expected):
        return is_bare, []
    is_bare &= ~flagged & (zero if _SCALED.fullmatch(unit) and not expected else True)
    return equals(units, unit) | is_bare, [f"is read without its unit, {quote(unit)}"]


def _value(digits: Strings, valid: Mask, decimal: str, thousands: str) -> Floats:
    digits = pc.if_else(valid, digits, None)
    for old, new in ((thousands, ""), (" ", ""), ("'", ""), ("D", "e"), (decimal, ".")):
        digits = pc.replace_substring(digits, old, new)
    return _floats(digits)
