"""The player's message: JSON, followed by the arrays in it as raw bytes. web/wire.js reads it."""

import json
import struct
from typing import Any

import numpy as np

_KINDS = {np.dtype(np.float32): "<f4", np.dtype(np.bool_): "|u1", np.dtype(np.uint8): "|u1"}


def encode(message: Any) -> bytes:
    body = bytearray()

    def reference(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        kind, offset = _KINDS.get(value.dtype, "<f8"), len(body)
        body.extend(value.astype(kind, copy=False).tobytes())
        body.extend(bytes(-len(body) % 8))  # typed arrays must start on a multiple of their size
        return {"$array": [kind[1:], offset, value.shape]}

    head = json.dumps(message, default=reference, separators=(",", ":"), allow_nan=False).encode()
    head += b" " * (-len(head) % 8)
    return struct.pack("<Q", len(head)) + head + body
