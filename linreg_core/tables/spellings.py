"""How people write numbers, dates and gaps. Each pattern suits both `re` and Arrow's RE2."""

import re
import unicodedata
from typing import Literal

MISSING = (
    r"(?i)^(?:|n/?a|n\.[ad]\.?|n/d|k\.a\.|<na>|[-+]?nan|nat|null|none|nil|missing|unknown|undefined|no data"
    r"|not available|\\n|[-+]?(?:inf|infinity|∞)|[-–—−?*._#:…]+|err:\d+|: [a-z]{1,3}"
    r"|#(?:n/a|n/?v|n/d|div/0|value|ref|name|num|null|spill|calc|error|wert|zahl|bezug|valeur|¡?valor)[!?]?)$"
)
# Written in place of a measurement. Unlike a missing marker, such a word may also name a column.
EXCUSE = (
    r"(?i)^(?:[<>≤≥].*\d|<? ?(?:b?[dq]l|b?lo[dq]|mdl)|n[drt]|tb[acd]|dn[fsq]|dq|tntc|trace|absent|sick|excused|pending"
    r"|closed|void|invalid|error|failed|lost|refused|withheld|suppressed|(?:not|did not|below|no) \w+(?: \w+)?)$"
)
DITTOS = ['"', "''", "〃", "”", "“", "„", "″", '-"-', "ditto", "Ditto", "idem", "同上"]
DITTO = f"^(?:{'|'.join(DITTOS)})$"
RULE = r"^[-=:+_─━┼ ]*[-=_─━][-=:+_─━┼ ]*$"
COMMENT = r"^(?:#|//|%)"

CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪฿₫₱₦]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|kr\.?)"
_LETTER = r"A-Za-zµμΩ°Å$€£¥₹₩₽₺₪%‰łčА-я"
NUMBER = (
    rf"^(?P<before>[-+(]? ?(?:{CURRENCY} *[-+(]? ?)?)"
    r"(?P<digits>(?:\d(?:[\d.,' ]*\d)?\.?|[.,]\d+)(?:[eED][-+]?\d+)?)"
    rf"(?P<after>[-)]?) ?(?P<unit>(?:[{_LETTER}][{_LETTER}/^·.]{{0,11}}[23]?)?)(?P<last>[-)]?)$"
)
ACCOUNTING_ZERO = rf"^(?:({CURRENCY}) *[-–]|[-–] *({CURRENCY}))$"
FLAG = r"([\d%]) ?(?:\*+|[†‡]| [a-fprzuEP]{1,2}|[(\[][a-zA-Z][)\]])$"  # 3.7 b: a break in the series, say
# Applied in order, each followed by Unicode's own simplification of wide digits, thin spaces and the like.
RESPELLINGS = [
    (r"([⁻⁰¹²³⁴-⁹]+)", r"^\1"),
    (r"[−–‒‑‐]", "-"),
    (r"’", "'"),
    (r"^\((.*±.*)\)", r"\1"),
    (r"([\d%]) ?(?:(?:±|\+/?-) ?[\d.,]+(?:[eE][-+]?\d+)?|\(\d\d?\)$)", r"\1"),
    (r"^10\^", "1×10^"),
    (r" ?[×xX*·⋅] ?10(?:\^|\*\*)[({]?([-+]?\d+)[)}]?", r"e\1"),
    (FLAG, r"\1"),
    (ACCOUNTING_ZERO, r"\1\2 0"),
]
FANCY = rf"[^ -~€£]|[*^]|\+/?-|\d\(|{FLAG}|{ACCOUNTING_ZERO}"  # only such cells need respelling
UNIT = (
    r"(?:[kcmµμn]?(?:m|g|s|l|L|V|A|W|J|N|Pa|Hz|mol|Wh)|[MG](?:W|Pa|Hz|B)|hPa|°?[CFK]|°|%|[$€£¥]|USD|EUR|GBP"
    r"|h|hrs?|min|sec|yrs?|in|ft|mi|lbs?|oz|t|ha|hp|mph|mpg|rpm|pp[mb]|psi|bar|deg|rad|k?cal|dB|pcs|sq ?ft"
    r"|(?:year|month|day|hour|minute|second|dollar|euro|unit|meter|metre)s?)\^?[23²³]?"
)
_WHOLE = r"\d+|[1-9]\d?\d?(?:[,' ]\d{3})+|[1-9]\d?(?:[,]\d\d)+[,]\d{3}"  # 1234, 1,234 or India's 1,23,456
POINT_DIGITS = rf"^(?:(?:{_WHOLE})(?:[.]\d*)?|[.]\d+)(?:[eED][-+]?\d+)?$"
COMMA_DIGITS = POINT_DIGITS.translate(str.maketrans(".,", ",."))

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
MONTH_NUMBERS = {name[:n]: i for names in _MONTH_NAMES for i, name in enumerate(names.split(), 1) for n in (3, 4, 10)}
MONTHS = [name[:3] for name in _MONTH_NAMES[0].split()]
_MONTH = rf"(?P<name>{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>[12]\d{3}|\d\d)"
_FULL_YEAR = r"(?P<year>[12]\d{3})"
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?):?(?P<minute>\d\d)(?::?(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:Z|UTC|GMT)?(?:(?P<zone_sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?"
)
DATES = [
    rf"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{day}{_TIME}$"
    for day in (
        rf"{_FULL_YEAR}[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"{_FULL_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<month>\d\d?)(?P<either_order>[-/])(?P<day>\d\d?)[-/]{_YEAR}",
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
SEASON = rf"(?i)^(?:FY ?)?{_FULL_YEAR} ?[-–/] ?(?:[12]\d)?(?P<next>\d\d)$"  # 2003/04 or 2003–2004
SHORT_MONTH = rf"(?i)^{_MONTH}[-/ ]?['’]?(?P<number>\d\d?)$"  # Jan-23, where 23 is a year or a day
# A time of day or a duration. Python and pandas write long ones as "1 day, 2:00:00".
CLOCK = (
    r"(?i)^(?:(?P<days>-?\d{1,5}) days?,? \+?)?(?P<sign>-?)(?P<hour>\d{1,4}):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d))?(?P<fraction>\.\d+)?(?:[^\w:]?(?P<half>[ap])\.?m\.?)?$"
)

VALUE_KINDS = {"number", "date"}
_is_missing, _is_number = re.compile(f"{MISSING}|{DITTO}").match, re.compile(NUMBER).match
_is_digits = re.compile(f"{POINT_DIGITS}|{COMMA_DIGITS}").match
_is_label = re.compile(rf"\d(?!(?:{UNIT}|bn|mn)$)[A-Za-z]{{2,}}$|.*Q\d$").match  # 1Fam, 2WD, 2024 Q3
_is_date = re.compile(
    "(?i)" + "|".join(re.sub(r"\?P<\w+>", "?:", date[4:]) for date in (*DATES, SEASON, SHORT_MONTH, CLOCK))
).match


def kind_of(cell: str) -> Literal["gap", "number", "date", "text"]:
    """What one cell looks like. For samples only: whole columns go through Arrow."""
    if len(cell) > 64:
        return "text"
    if cell.isascii() and cell.replace(".", "", 1).isdigit():  # by far the commonest case
        return "number"
    if _is_missing(cell):
        return "gap"
    plain = cell
    for pattern, replacement in RESPELLINGS if re.search(FANCY, cell) else []:
        plain = unicodedata.normalize("NFKC", re.sub(pattern, replacement, plain))
    if (number := _is_number(plain)) and _is_digits(number["digits"]) and not _is_label(cell):
        return "number"
    return "date" if _is_date(cell) else "text"
