"""A visitor without a browser, who fetches the page's files and speaks Streamlit's own websocket protocol."""

import asyncio
import json
import re
import struct
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect
from websockets.typing import Subprotocol

PATIENCE = 90
CONNECTIONS = 6  # as many as a browser opens to one host


class Http:
    """One connection. A full HTTP client would take more processor time than the server that it measures."""

    def __init__(self, host: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.host, self.reader, self.writer = host, reader, writer

    async def ask(self, request: str, headers: str = "", body: bytes = b"") -> str:
        """The answer's headers. Its body is read and dropped."""
        headers += f"Host: {self.host}\r\nAccept-Encoding: gzip\r\nContent-Length: {len(body)}\r\n"
        self.writer.write(f"{request} HTTP/1.1\r\n{headers}\r\n".encode())
        for start in range(0, len(body), 2**18):
            self.writer.write(body[start : start + 2**18])
            await self.writer.drain()
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        if not head.startswith("HTTP/1.1 2"):
            raise RuntimeError(f"{request}: {head.splitlines()[0]}")
        if length := re.search(r"content-length: (\d+)", head):
            await self.reader.readexactly(int(length[1]))
        elif "chunked" in head:
            while len(await self.reader.readexactly(int(await self.reader.readline(), 16) + 2)) > 2:
                pass
        return head


@asynccontextmanager
async def http(url: str) -> AsyncIterator[Http]:
    parts = urlsplit(url)
    reader, writer = await asyncio.open_connection(parts.hostname, parts.port, limit=2**20)
    try:
        async with asyncio.timeout(PATIENCE):
            yield Http(parts.netloc, reader, writer)
    finally:
        writer.close()


class Visitor:
    """Each action returns the seconds until Streamlit had finished answering."""

    def __init__(self, url: str, query: str) -> None:
        self.url, self.query = url, query
        self.session = self.page = ""
        self.widgets: dict[str, tuple[str, str]] = {}  # by label: its id, and its fragment's
        self.stage: dict[str, Any] = {}
        self.text = ""
        """The HTML of the last answer."""
        self.gestures = self.downloaded = 0

    async def connect(self) -> None:
        """After the first time, this asks for the same session again, as a browser does."""
        names = ["streamlit", "none", self.session] if self.session else ["streamlit"]
        self.socket = await connect(
            f"{self.url.replace('http', 'ws', 1)}_stcore/stream",
            subprotocols=[Subprotocol(name) for name in names],
            max_size=None,
            proxy=None,
            open_timeout=PATIENCE,
            ping_interval=None,
        )

    def _rerun(self, fragment: str = "") -> BackMsg:
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_script_hash, state.fragment_id = self.query, self.page, fragment
        return message

    async def _ask(self, message: BackMsg, last: str = "script_finished") -> ForwardMsg:
        self.text = ""
        await self.socket.send(message.SerializeToString())
        async with asyncio.timeout(PATIENCE):
            while True:
                answer = ForwardMsg.FromString(await self.socket.recv(decode=False))
                self._note(answer)
                if answer.WhichOneof("type") == last and answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return answer

    def _note(self, answer: ForwardMsg) -> None:
        element, fragment = answer.delta.new_element, answer.delta.fragment_id
        if answer.HasField("new_session"):
            self.session, self.page = answer.new_session.initialize.session_id, answer.new_session.page_script_hash
        elif answer.HasField("page_info_changed"):
            self.query = answer.page_info_changed.query_string
        match element.WhichOneof("type"):
            case "exception":
                raise RuntimeError("The page raised an exception.")
            case "html":
                self.text += element.html.body
            case "alert":
                self.text += element.alert.body
            case "button":
                self.widgets[element.button.label] = element.button.id, fragment
            case "file_uploader":
                self.widgets["uploader"] = element.file_uploader.id, fragment
            case "bidi_component":
                data = element.bidi_component.bytes
                message = json.loads(data[8 : 8 + struct.unpack_from("<Q", data)[0]])
                if "moment" in message:
                    self.widgets["player"], self.stage = (element.bidi_component.id, fragment), message
                elif "download" in message:
                    self.downloaded += message["download"]["content"]["$array"][2][0]

    async def arrive(self, files: Sequence[str] = ()) -> float:
        """`files` are the paths that a browser with an empty cache would fetch."""

        async def fetch(paths: Iterator[str]) -> None:
            async with http(self.url) as connection:
                for path in paths:
                    await connection.ask(f"GET {path}")

        began = time.perf_counter()
        await asyncio.gather(*map(fetch, [iter(files)] * min(CONNECTIONS, len(files))))
        await self.connect()
        await self._ask(self._rerun())
        if not self.stage:
            raise RuntimeError(f"No stage arrived: {self.text[-100:]}")
        return time.perf_counter() - began

    async def gesture(self, **gesture: object) -> float:
        self.gestures += 1
        report = {"sender": "load", "gestures": [{"number": self.gestures, **gesture}]}
        (player, fragment), began = self.widgets["player"], time.perf_counter()
        message = self._rerun(fragment)
        trigger = message.rerun_script.widget_states.widgets.add(id=_make_trigger_id(player, "events"))
        trigger.json_trigger_value = json.dumps([{"event": "report", "value": report}])
        await self._ask(message)
        return time.perf_counter() - began

    async def set_rate(self, rate: float) -> float:
        seconds = await self.gesture(set={"lr": [repr(rate)]})
        if self.stage["moment"]["runs"][0]["lr"] != rate:
            raise RuntimeError("The answer was for another rate.")
        return seconds

    async def press(self, label: str) -> float:
        (button, fragment), began = self.widgets[label], time.perf_counter()
        message = self._rerun(fragment)
        message.rerun_script.widget_states.widgets.add(id=button, trigger_value=True)
        await self._ask(message)
        return time.perf_counter() - began

    async def download(self, label: str) -> float:
        self.downloaded = 0
        seconds = await self.press("Share") + await self.press(label)
        if not self.downloaded:
            raise RuntimeError(f"“{label}” did not arrive: {self.text[-200:]}")
        return seconds

    async def upload(self, data: bytes) -> float:
        message, began = BackMsg(), time.perf_counter()
        request = message.file_urls_request
        request.request_id, request.session_id = "upload", self.session
        request.file_names.append("table.csv")
        urls = (await self._ask(message, "file_urls_response")).file_urls_response.file_urls[0]
        await self._put(urls.upload_url, data)
        message = self._rerun()
        state = message.rerun_script.widget_states.widgets.add(id=self.widgets["uploader"][0])
        state.file_uploader_state_value.uploaded_file_info.add(
            name="table.csv", size=len(data), file_id=urls.file_id, file_urls=urls
        )
        await self._ask(message)
        return time.perf_counter() - began

    @property
    def shows_file(self) -> bool:
        return "file=table.csv" in self.query and "Meanwhile the stage shows" not in self.text

    async def _put(self, path: str, data: bytes) -> None:
        async with http(self.url) as connection:
            token = re.findall(r"_streamlit_xsrf=([^;]+)", await connection.ask("GET /_stcore/health"))[0]
            headers = f"Cookie: _streamlit_xsrf={token}\r\nX-Xsrftoken: {token}\r\n"
            headers += "Content-Type: multipart/form-data; boundary=edge\r\n"
            head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="table.csv"\r\n\r\n'
            await connection.ask(f"PUT {path}", headers, b"".join([head, data, b"\r\n--edge--\r\n"]))


@asynccontextmanager
async def visiting(url: str, query: str = "", files: Sequence[str] = ()) -> AsyncIterator[tuple[Visitor, float]]:
    """A visitor who has arrived, and the seconds that it took."""
    visitor = Visitor(url, query)
    try:
        yield visitor, await visitor.arrive(files)
    finally:
        if hasattr(visitor, "socket"):
            await visitor.socket.close()
