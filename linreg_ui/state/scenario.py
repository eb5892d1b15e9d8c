"""A scenario file: a zip of the link's query and, for uploaded data, the file itself."""

import io
import zipfile
import zlib
from dataclasses import replace

from linreg_ui.state import links
from linreg_ui.state.settings import Settings
from linreg_ui.state.upload import MOST_BYTES, Upload

SUFFIX = ".linreg"
_LARGEST = {"settings.txt": 1_000_000, "data": MOST_BYTES}


def save(settings: Settings, upload: Upload | None) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("settings.txt", links.sealed(links.to_query(settings)))
        if upload:
            archive.writestr("data", upload.data)
    return buffer.getvalue()


def load(content: bytes) -> links.Opened:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = {name: _read(archive, name) for name in _LARGEST if name in archive.namelist()}
        query = parts["settings.txt"].decode()
    except (zipfile.BadZipFile, zlib.error, KeyError, UnicodeError, EOFError, RuntimeError, OSError) as error:
        raise ValueError("This scenario file is cut off or damaged. Ask for it to be saved again.") from error
    opened = links.from_query(links.parse(query))
    if "data" not in parts:
        return opened
    return replace(opened, upload=Upload(opened.settings.file or "scenario data", parts["data"]))


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    if entry.file_size > _LARGEST[name]:
        raise ValueError("This scenario file is too large: its data may unpack to 50 MB at most.")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(name)  # other methods unpack without regard to the stated size
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)
