"""What a log brings to the scenario that names it: its period, and defaults that add nothing."""

from typing import Any

from ...core.errors import InputError
from ...core.units import DAY, format_duration, format_percent, moment_at, parse_date, seconds_at
from .differences import Data
from .merging import merge
from .world import TrafficSettings

# A log's amounts are final, and its timeouts, false reports and fraud are already in it.
_AS_LOGGED = {
    "population": {"uses_3ds": 0},
    "fraud": {"rate": 0, "false_reports": 0},
    "gateway": {"stalls": 0},
    "issuer": {"stalls": 0, "spread": 0.6},  # no answer is so slow as to time out
    "lifecycle": dict.fromkeys(
        ("tip", "tip_spread", "fuel_spread", "hotel_unused", "voids", "never_captured"), 0
    ),
}


def with_log(data: Data) -> Data:
    """`data` over the defaults of its log, if it names one that has not been read for it yet."""
    traffic = data.get("traffic")
    if not isinstance(traffic, dict) or not traffic.get("file") or traffic.get("digest"):
        return data
    from ..logs import open_log

    try:
        settings = TrafficSettings.check(traffic)
    except InputError:
        return data  # whose own check will list every mistake
    log = open_log(settings)
    first, last = log.rows.time[0] // DAY * DAY, log.rows.time[-1] // DAY * DAY + DAY
    own: dict[str, Any] = {"start": str(moment_at(first))}
    try:
        start = seconds_at(parse_date(data.get("start", own["start"])))
    except ValueError:
        return data
    own["duration"] = format_duration(max(last - start, DAY))
    if not log.has_labels:
        own["fraud"] = {"model": "none"}
    if log.plan:
        own["fees"] = {"plan": log.plan}
    if log.refunded_share is not None:
        own["lifecycle"] = {"refunds": format_percent(log.refunded_share), "partial_refunds": 0}
    return merge(merge(merge(_AS_LOGGED, own), data), {"traffic": {"digest": log.digest}})
