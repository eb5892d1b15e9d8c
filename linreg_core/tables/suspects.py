"""Point out numbers that look like missing markers."""

import re

import numpy as np

from .grid import Floats
from .model import Suspect

_NINES = re.compile(r"-?9{2,}(\.9+)?|-9(\.9+)?|-0\.99+|-?(7{3,}|8{3,})|-3276[78]")
_ROUND = re.compile(r"-1|-[1-9]00+")


def find_suspects(columns: dict[str, Floats]) -> tuple[Suspect, ...]:
    markers = {marker for values in columns.values() for marker in _markers(values)}
    suspects = []
    for marker in sorted(markers):
        # Every column counts, since treating the marker as missing applies to them all.
        hits = {name: n for name, values in columns.items() if (n := int((values == marker).sum()))}
        suspects.append(Suspect(marker, tuple(hits), sum(hits.values())))
    return tuple(suspects)


def _markers(values: Floats) -> list[float]:
    """The column's extremes, where they are spelled like a marker and stand apart from the rest."""
    found = []
    for extreme in (float(np.fmin.reduce(values)), float(np.fmax.reduce(values))):
        spelled = f"{extreme:.12g}"
        nines = _NINES.fullmatch(spelled)
        if not nines and not (_ROUND.fullmatch(spelled) and (values == extreme).sum() > 1):
            continue
        rest = values[(values != extreme) & ~np.isnan(values)]
        if len(rest) < 2:
            continue
        low, high = float(rest.min()), float(rest.max())
        gap = max(low - extreme, extreme - high)
        lone_negative = extreme < 0 <= low and (extreme != -1 or low >= 1)
        if high > low and (lone_negative or gap > (high - low) * (1 if extreme < 0 else 3)):
            found.append(extreme)
    return found
