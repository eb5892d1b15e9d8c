"""A visitor without a browser, speaking Streamlit's own websocket protocol."""

import asyncio
import json
import struct
import time
import urllib.request
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http.cookies import SimpleCookie
from typing import Any

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.harness import direct

PATIENCE = 60


class Visitor:
    """Each method returns the seconds until Streamlit had finished answering."""

    def __init__(self, socket: ClientConnection, url: str, query: str) -> None:
        self.socket, self.url, self.query = socket, url, query
        self.player = self.fragment = self.uploader = self.session = self.page = ""
        self.stage: dict[str, Any] = {}
        self.gestures = 0

    def _rerun(self) -> BackMsg:
        message = BackMsg()
        message.rerun_script.query_string, message.rerun_script.page_script_hash = self.query, self.page
        return message

    async def _ask(self, message: BackMsg, last: str = "script_finished") -> ForwardMsg:
        await self.socket.send(message.SerializeToString())
        async with asyncio.timeout(PATIENCE):
            while True:
                answer = ForwardMsg.FromString(await self.socket.recv(decode=False))
                self._note(answer)
                if answer.WhichOneof("type") == last and answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return answer

    def _note(self, answer: ForwardMsg) -> None:
        element = answer.delta.new_element
        if answer.HasField("new_session"):
            self.session, self.page = answer.new_session.initialize.session_id, answer.new_session.page_script_hash
        elif answer.HasField("page_info_changed"):
            self.query = answer.page_info_changed.query_string
        elif element.HasField("exception"):
            raise RuntimeError("The page raised an exception.")
        elif element.HasField("file_uploader"):
            self.uploader = element.file_uploader.id
        elif element.bidi_component.id.endswith("-player"):
            self.player, self.fragment, data = (
                element.bidi_component.id,
                answer.delta.fragment_id,
                element.bidi_component.bytes,
            )
            self.stage = json.loads(data[8 : 8 + struct.unpack_from("<Q", data)[0]])

    async def arrive(self) -> float:
        began = time.perf_counter()
        await self._ask(self._rerun())
        return time.perf_counter() - began

    async def set_rate(self, rate: float) -> float:
        self.gestures += 1
        report = {"sender": "load", "gestures": [{"number": self.gestures, "set": {"lr": repr(rate)}}]}
        message, began = self._rerun(), time.perf_counter()
        message.rerun_script.fragment_id = self.fragment
        trigger = message.rerun_script.widget_states.widgets.add(id=_make_trigger_id(self.player, "events"))
        trigger.json_trigger_value = json.dumps([{"event": "report", "value": report}])
        await self._ask(message)
        if self.stage["moment"]["runs"][0]["lr"] != rate:
            raise RuntimeError("The answer was for another rate.")
        return time.perf_counter() - began

    async def upload(self, data: bytes) -> float:
        message, began = BackMsg(), time.perf_counter()
        request = message.file_urls_request
        request.request_id, request.session_id = "upload", self.session
        request.file_names.append("table.csv")
        urls = (await self._ask(message, "file_urls_response")).file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, data)
        message = self._rerun()
        state = message.rerun_script.widget_states.widgets.add(id=self.uploader).file_uploader_state_value
        state.uploaded_file_info.add(name="table.csv", size=len(data), file_id=urls.file_id, file_urls=urls)
        await self._ask(message)
        if "file=table.csv" not in self.query:
            raise RuntimeError("The upload was not taken.")
        return time.perf_counter() - began

    def _put(self, path: str, data: bytes) -> None:
        with direct.open(f"{self.url}_stcore/health") as answer:
            token = SimpleCookie(answer.headers["Set-Cookie"])["_streamlit_xsrf"].value
        head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="table.csv"\r\n\r\n'
        headers = {
            "Content-Type": "multipart/form-data; boundary=edge",
            "Cookie": f"_streamlit_xsrf={token}",
            "X-Xsrftoken": token,
        }
        body = head + data + b"\r\n--edge--\r\n"
        direct.open(
            urllib.request.Request(self.url + path.lstrip("/"), body, headers, method="PUT"), timeout=PATIENCE
        ).close()


@asynccontextmanager
async def visiting(url: str, query: str) -> AsyncIterator[Visitor]:
    address = f"{url.replace('http', 'ws', 1)}_stcore/stream"
    async with connect(
        address, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None, open_timeout=PATIENCE
    ) as socket:
        yield Visitor(socket, url, query)
