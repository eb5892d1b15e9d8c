"""Take uploads from Streamlit, which would hold any number of them in memory, and hold each until its visit ends."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import streamlit as st
from starlette.datastructures import UploadFile
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from linreg_ui.lab.jobs import working
from linreg_ui.lab.memory import NoRoomError
from linreg_ui.lab.sources import memory_to_read

# Streamlit shows nothing of why an upload failed, so a refused one arrives as this mark and the reason.
_REFUSED = b"\0refused\0"


def _read_if_room(upload: UploadFile) -> bytes:
    """A file is taken only if there is also room to read it, judging by its beginning, and a little to spare."""
    size, beginning = upload.size or 0, upload.file.read(2**18)
    upload.file.seek(0)
    try:
        with working("", 0, size * (1.5 + memory_to_read(beginning) / max(1, len(beginning)))):
            return upload.file.read()
    except NoRoomError as error:
        return _REFUSED + str(error).encode()


def admit_uploads_by_size() -> None:
    """Streamlit reads an upload in one call, and until then a large one waits in a nameless temporary file."""

    async def read(self: UploadFile, size: int = -1) -> bytes:
        # A thread of its own, so that a small file never waits for one that large files are holding.
        own = ThreadPoolExecutor(1)
        try:
            return await asyncio.wrap_future(own.submit(_read_if_room, self))
        finally:
            own.shutdown(wait=False)

    UploadFile.read = read  # type: ignore[method-assign]


def take_upload(key: str) -> tuple[str, bytes] | None:
    """The uploader's file, which Streamlit then no longer has. Raises NoRoomError if it was refused."""
    file, context = st.session_state.get(key), get_script_run_ctx()
    if not isinstance(file, UploadedFile) or context is None:
        return None
    if isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    if (data := file.getvalue()).startswith(_REFUSED):
        raise NoRoomError(f"“{file.name[:100]}” was not taken. {data[len(_REFUSED) :][:300].decode(errors='replace')}")
    return file.name, data
