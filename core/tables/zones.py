"""Times that name their zones, put on one clock so that they fall in the order they happened."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ..columns import Array
from ..units import HOUR, MINUTE
from .cells import Cells, compute
from .times import in_seconds, spelled_out

_MAY_END_IN_A_ZONE = r"([^\d]|[-+]\d\d?(:?\d\d)?)$"
_UP_TO_THE_ZONE = r"^.*?\d:\d\d(:\d\d([.,]\d+)?)?( ?[AaPp]\.?[Mm]\b\.?)?\s*"
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([-+])(\d\d?):?(\d\d)?\b.*")
# American and European names. CST is read as America's.
_HOURS_AHEAD = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}


def offsets(cells: Cells) -> Array | None:
    """The seconds by which each cell's clock is ahead of UTC, or None if all keep one clock."""
    kind = cells.values.type
    if pa.types.is_timestamp(kind) and kind.tz:
        ahead = np.rint(
            in_seconds(compute.local_timestamp(cells.values)) - in_seconds(cells.values)
        )
    elif pa.types.is_string(kind) and cells.holds(_MAY_END_IN_A_ZONE).any():
        text = spelled_out(cells).text
        tails = compute.replace_substring_regex(text, _UP_TO_THE_ZONE, "")
        zones = replace(cells, values=compute.if_else(compute.equal(tails, text), "", tails))
        if np.count_nonzero(np.asarray(zones.codes()[1]) != "") < 2:
            return None
        ahead = zones.map(_seconds_ahead, float)
        if len(np.unique(ahead[~zones.blank])) == 1 and not np.isnan(ahead[~zones.blank]).any():
            return None
        cells.refuse(
            np.isnan(ahead),
            "gives no offset from UTC, and the rows are in several time zones. Write it like"
            " 2026-11-27T14:30:00-05:00.",
        )
    else:
        return None
    return ahead if np.ptp(ahead) else None


def _seconds_ahead(zone: str) -> float:
    if offset := _OFFSET.fullmatch(zone):
        seconds = int(offset[2]) * HOUR + int(offset[3] or 0) * MINUTE
        return -seconds if offset[1] == "-" else seconds
    return _HOURS_AHEAD.get(zone.upper(), np.nan) * HOUR
