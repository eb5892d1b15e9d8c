"""A visitor's own file. It lives in that visitor's memory and nowhere else."""

import hashlib
import zlib
from functools import cached_property

MOST_BYTES = 50 * 1024 * 1024
PASTED = "pasted table"


class Upload:
    def __init__(self, name: str, data: bytes, in_link: bool = False) -> None:
        self.name, self.size = name, len(data)
        self.in_link = in_link  # it arrived inside a link, so the address goes on carrying it
        self._held = (data, False)

    @property
    def data(self) -> bytes:
        held, is_compressed = self._held
        return zlib.decompress(held, bufsize=self.size + 1) if is_compressed else held

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:12]

    def compress(self) -> bytes:
        """The compressed file, which from now on is all that is held. A table shrinks to about half."""
        held, is_compressed = self._held
        self._held = (held if is_compressed else zlib.compress(held, 1), True)
        return self._held[0]
