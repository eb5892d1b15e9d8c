"""How people write numbers, dates and gaps. Each pattern suits both `re` and Arrow's RE2."""

import re
from typing import Literal

MISSING = (
    r"(?i)^(?:|n/?a|n\.[ad]\.?|n/d|k\.a\.|<na>|[-+]?nan|nat|null|none|nil|missing|unknown|undefined|no data"
    r"|not available|\\n|[-+]?(?:inf|infinity|∞)|[-–—−?*._#:…]+|err:\d+"
    r"|#(?:n/a|n/?v|n/d|div/0|value|ref|name|num|null|spill|calc|error|wert|zahl|bezug|valeur|¡?valor)[!?]?)$"
)
# Written in place of a measurement. Unlike a missing marker, such a word may also name a column.
EXCUSE = re.compile(
    r"(?i)[<>≤≥].*\d|<? ?(?:b?[dq]l|b?lo[dq]|mdl)|n[drt]|tb[acd]|dn[fsq]|dq|tntc|trace|absent|sick|excused|pending"
    r"|closed|void|invalid|error|failed|lost|refused|withheld|suppressed|(?:not|did not|below|no) \w+(?: \w+)?"
)
RULE = r"^[-=:+_─━┼ ]*[-=_─━][-=:+_─━┼ ]*$"
COMMENT = r"^(?:#|//|%)"

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪฿₫₱₦]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|kr\.?)"
_LETTER = r"A-Za-zµμΩ°℃℉㎡Å$€£¥₹₩₽₺₪%‰łčА-я"
NUMBER = (
    rf"^(?P<before>[-+(]? ?(?:{_CURRENCY} *[-+(]? ?)?)"
    r"(?P<digits>(?:\d(?:[\d.,' ]*\d)?\.?|[.,]\d+)(?:[eED][-+]?\d+)?)"
    rf"(?P<after>[-)]?) ?(?P<unit>(?:[{_LETTER}][{_LETTER}/^²³·.]{{0,11}}[23]?)?)(?P<last>[-)]?)$"
)
ACCOUNTING_ZERO = rf"^(?:({_CURRENCY}) *[-–]|[-–] *({_CURRENCY}))$"
# Characters that stand for an ASCII one inside a number.
LOOKALIKES = {
    **dict.fromkeys("−–‒‑－", "-"),
    **dict.fromkeys("\u00a0\u202f\u2009\u2007", " "),
    **dict(zip("０１２３４５６７８９．，％＋’", "0123456789.,%+'", strict=True)),
}
UNIT = (
    r"(?:[kcmµμn]?(?:m|g|s|l|L|V|A|W|J|N|Pa|Hz|mol|Wh)|[MG](?:W|Pa|Hz|B)|hPa|°?[CFK]|°|%|[$€£¥]|USD|EUR|GBP"
    r"|h|hrs?|min|sec|yrs?|in|ft|mi|lbs?|oz|t|ha|hp|mph|mpg|rpm|pp[mb]|psi|bar|deg|rad|k?cal|dB|pcs|sq ?ft"
    r"|(?:year|month|day|hour|minute|second|dollar|euro|unit|meter|metre)s?)\^?[23²³]?"
)


def _digits(decimal: str, thousands: str) -> str:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+|[1-9]\d?(?:{thousands}\d\d)+{thousands}\d{{3}}"
    return rf"^(?:(?:{whole})(?:{decimal}\d*)?|{decimal}\d+)(?:[eED][-+]?\d+)?$"


POINT_DIGITS = _digits(r"\.", ",")
COMMA_DIGITS = _digits(",", r"\.")

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<name>{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>[12]\d{3}|\d\d)"
_FULL_YEAR = r"(?P<year>[12]\d{3})"
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:Z|UTC|GMT)?(?:(?P<zone_sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?"
)
DATES = [
    rf"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{day}{_TIME}$"
    for day in (
        rf"{_FULL_YEAR}[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"(?P<first>\d\d?)[-/](?P<other>\d\d?)[-/]{_YEAR}",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_FULL_YEAR}",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        rf"{_DAY}[-/ ]?{_MONTH}[-/, ]*{_YEAR}",
        rf"{_MONTH}[-/ ]{_DAY}[-/, ]+{_YEAR}",
        rf"{_MONTH}[-/, ]+{_FULL_YEAR}",
        rf"{_FULL_YEAR}[-/ ]{_MONTH}(?:[-/ ]{_DAY})?",
        rf"{_FULL_YEAR}[-/M](?P<month>\d\d)",
        rf"(?P<month>\d\d?)[-/]{_FULL_YEAR}",
        rf"{_FULL_YEAR}[- ]?Q(?P<quarter>[1-4])",
        rf"Q(?P<quarter>[1-4])[- ]{_FULL_YEAR}",
    )
]
SHORT_MONTH = rf"(?i)^{_MONTH}[-/ ]?['’]?(?P<number>\d\d?)$"  # Jan-23, where 23 is a year or a day
# A time of day or a duration. Python and pandas write long ones as "1 day, 2:00:00".
CLOCK = (
    r"(?i)^(?:(?P<days>-?\d{1,5}) days?,? \+?)?(?P<sign>-?)(?P<lead>\d{1,4}):(?P<middle>[0-5]\d)"
    r"(?::(?P<last>[0-5]\d))?(?P<fraction>\.\d+)?(?:[^\w:]?(?P<half>[ap])\.?m\.?)?$"
)

Kind = Literal["gap", "number", "date", "text"]
_TO_ASCII = str.maketrans(LOOKALIKES)
_is_missing, _is_number = re.compile(MISSING).match, re.compile(NUMBER).match
_is_digits = re.compile(f"{POINT_DIGITS}|{COMMA_DIGITS}").match
_is_zero = re.compile(ACCOUNTING_ZERO).match
_is_date = re.compile(
    "(?i)" + "|".join(re.sub(r"\?P<\w+>", "?:", date[4:]) for date in (*DATES, SHORT_MONTH, CLOCK))
).match


def kind_of(cell: str) -> Kind:
    """What one cell looks like. For samples only: whole columns go through Arrow."""
    if len(cell) > 64:
        return "text"
    if _is_missing(cell):
        return "gap"
    number = _is_number(cell.translate(_TO_ASCII))
    if number and _is_digits(number["digits"]) and not number["unit"].startswith("Q"):  # 2024 Q3
        return "number"
    return "date" if _is_date(cell) else "number" if _is_zero(cell) else "text"
