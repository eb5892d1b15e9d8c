"""A visitor's own file. It lives in that visitor's memory and nowhere else."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

MOST_BYTES = 50 * 1024 * 1024
PASTED = "pasted table"


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    data: bytes = field(repr=False)
    in_link: bool = False
    """It arrived inside a link, so the address goes on carrying it."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:12]
