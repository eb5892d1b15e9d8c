"""Settings to a link's query and back. docs/links.md describes the format."""

import base64
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qs, urlencode

from linreg_ui.state.settings import GENERATED, SPELLINGS, Settings, defaults
from linreg_ui.state.upload import Upload

VERSION = "2"
LONGEST_WITH_DATA = 6000
LONGEST = 32_000
MOST_PACKED_BYTES = 1_000_000
ALWAYS_WRITTEN = ("data", "seed", "lr", "steps")
# Added by Streamlit, or by whichever site the link was posted on.
FOREIGN_KEYS = ("embed", "utm_", "fbclid", "gclid")

Query = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Opened:
    settings: Settings
    upload: Upload | None = None
    notices: tuple[str, ...] = ()


def parse(query: str) -> dict[str, list[str]]:
    return parse_qs(query.removeprefix("?"), keep_blank_values=True)


def to_query(settings: Settings, upload: Upload | None = None) -> dict[str, list[str]]:
    """With `upload`, the data itself goes in."""
    query, usual = {"v": [VERSION]}, defaults(settings.data)
    for name, spelling in SPELLINGS.items():
        value = getattr(settings, name)
        if (name in ALWAYS_WRITTEN or value != getattr(usual, name)) and (texts := spelling.write_all(value)):
            query[name] = texts
    if upload:
        query["packed"] = [pack(upload.data, 9)]
    return query


def sealed(query: Query) -> str:
    """The query as text, with a checksum near the front, where cutting off the end cannot remove it."""
    return urlencode({"v": query["v"], "check": [_checksum(query)], **query}, doseq=True)


def _checksum(query: Query) -> str:
    own = sorted((key, values) for key, values in query.items() if key in (*SPELLINGS, "v", "packed"))
    spelled = "\n".join(f"{key}={value}" for key, values in own for value in values)
    return f"{zlib.crc32(spelled.encode(errors='replace')):08x}"


def read_values(query: Query) -> tuple[dict[str, Any], list[str]]:
    """The settings that the query spells well, and a notice for each that it does not."""
    values, notices = {}, []
    if "surface" in query.get("tab", ()):  # format 1 had the bowl on a tab
        query = {**query, "tab": ["fit"], "bowl": ["1"]}
    for name, texts in query.items():
        if name not in SPELLINGS:
            if name not in ("v", "check", "packed") and not name.startswith(FOREIGN_KEYS):
                notices.append(f"The link's “{name[:40]}” is not a setting, so it was ignored.")
            continue
        spelling = SPELLINGS[name]
        try:
            values[name] = spelling.read_all(texts)
        except ValueError:
            notices.append(
                f"The link has {name}={texts[-1][:40]}, but {name} must be {spelling.expects}. "
                "Its default is used instead."
            )
    return values, notices


def settings_from(values: Mapping[str, Any], version: str = VERSION) -> Settings:
    """The settings that a link of this format version means by these values."""
    settings = defaults(values.get("data", "line"))
    if version == "1":  # it held out a fifth of the rows, and took powers of x as it is
        splits = settings.data in (*GENERATED, "tips", "iris", "gapminder", "file")
        settings = replace(settings, test=None if splits else 0.0, powers="plain")
    return replace(settings, **values)


def from_query(query: Query) -> Opened:
    """Never raises: whatever cannot be read falls back to its default, with a notice."""
    length = sum(len(key) + len(value) + 2 for key, values in query.items() for value in values)
    if length > LONGEST:
        notice = f"This link is too long ({length:,} characters; the limit is {LONGEST:,}), so it was not opened."
        return Opened(defaults(), notices=(notice,))
    values, notices = read_values(query)
    notices = notices[:5]
    if (version := query.get("v", [VERSION])[-1]) not in ("1", VERSION):
        notices.insert(
            0,
            f"This link has format version “{version[:20]}”, which this page does not know, "
            "so it may look different from what was shared.",
        )
    elif "check" in query and query["check"][-1] != _checksum(query):
        notices.insert(0, "This link was cut off or edited after it was shared, so the picture may differ.")
    settings, upload = settings_from(values, version), None
    if "packed" in query:
        try:
            upload = Upload(settings.file or "linked data", unpack(query["packed"][-1]), in_link=True)
        except ValueError:
            notices.append(
                "The data in this link is cut off, damaged or too large. Ask for the link again, or for the file."
            )
    return Opened(settings, upload, tuple(notices))


def pack(data: bytes, effort: int) -> str:
    return base64.urlsafe_b64encode(zlib.compress(data, effort)).decode().rstrip("=")


def unpack(packed: str, most: int = MOST_PACKED_BYTES) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), most + 1)
    except zlib.error as error:
        raise ValueError("damaged") from error
    if not unpacker.eof or len(data) > most:
        raise ValueError("incomplete")
    return data


def share_link(address: str, settings: Settings, upload: Upload | None = None) -> str | None:
    """None if the data was asked for and does not fit."""
    if upload and upload.size > MOST_PACKED_BYTES:
        return None
    link = f"{address}?{sealed(to_query(settings, upload))}"
    return None if upload and len(link) >= LONGEST_WITH_DATA else link
