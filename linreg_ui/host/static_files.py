"""Serve Streamlit's own scripts from memory, compressed once.

Streamlit reads them from disk in small pieces for every visitor, which costs more than all the rest of a visit.
"""

import asyncio
import gzip
from collections.abc import AsyncIterator
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

PIECE = 2**17  # a slow connection holds only this much of a file at a time
_from_disk = StaticFiles.get_response
_kept: dict[tuple[StaticFiles, str], tuple["asyncio.Future[bytes]", str | None]] = {}


def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


async def _pieces(body: bytes) -> AsyncIterator[bytes]:
    for start in range(0, len(body), PIECE):
        yield body[start : start + PIECE]


async def _from_memory(self: StaticFiles, path: str, scope: Scope) -> Response:
    headers = Headers(scope=scope)
    if scope["method"] != "GET" or "gzip" not in headers.get("accept-encoding", "") or "range" in headers:
        return await _from_disk(self, path, scope)
    if (self, path) not in _kept:
        found = await _from_disk(self, path, scope)
        if not isinstance(found, FileResponse):
            return found
        if (self, path) not in _kept:
            _kept[self, path] = asyncio.create_task(asyncio.to_thread(_compressed, Path(found.path))), found.media_type
    compressing, kind = _kept[self, path]
    body = await asyncio.shield(compressing)
    told = {"Content-Encoding": "gzip", "Vary": "Accept-Encoding", "Content-Length": str(len(body))}
    return Response(body, 200, told, kind) if len(body) <= PIECE else StreamingResponse(_pieces(body), 200, told, kind)


def serve_from_memory() -> None:
    StaticFiles.get_response = _from_memory  # type: ignore[method-assign]
