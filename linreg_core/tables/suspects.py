"""Point out numbers that look like missing markers."""

import re

import numpy as np

from .grid import Floats
from .model import Suspect

_NINES = re.compile(r"-?9{2,}(\.9+)?|-9(\.9+)?|-0\.99+|-?(7{3,}|8{3,})|-3276[78]")
_ROUND = re.compile(r"-1|-[1-9]00+")


def find_suspects(columns: dict[str, Floats]) -> tuple[Suspect, ...]:
    extremes = [(float(end.reduce(values)), values) for values in columns.values() for end in (np.fmin, np.fmax)]
    suspects = []
    for marker in sorted({extreme for extreme, values in extremes if _is_marker(extreme, values)}):
        # Every column counts, since treating the marker as missing applies to them all.
        hits = {name: n for name, values in columns.items() if (n := int((values == marker).sum()))}
        suspects.append(Suspect(marker, tuple(hits), sum(hits.values())))
    return tuple(suspects)


def _is_marker(extreme: float, values: Floats) -> bool:
    """Whether a column's lowest or highest value is spelled like a marker, and stands apart from the rest."""
    spelled = f"{extreme:.12g}"
    if not (_NINES.fullmatch(spelled) or (_ROUND.fullmatch(spelled) and (values == extreme).sum() > 1)):
        return False
    rest = values[(values != extreme) & ~np.isnan(values)]
    low, high = float(rest.min(initial=np.inf)), float(rest.max(initial=-np.inf))
    gap, lone_negative = max(low - extreme, extreme - high), extreme < 0 <= low and (extreme != -1 or low >= 1)
    return high > low and (lone_negative or gap > (high - low) * (1 if extreme < 0 else 3))
