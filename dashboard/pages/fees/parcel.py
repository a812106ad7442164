"""An upload's amounts and kinds of card, packed for its own browser to hold.

The server keeps nothing between requests, so there is nothing there for another browser to see.
"""

import base64
import io
from typing import Any

import numpy as np

from ....fees.exports.reading import Export
from ....fees.takings import Takings, Tickets


def pack(export: Export, takings: Takings) -> dict[str, Any]:
    return {
        "currency": takings.currency,
        "sales": _packed(takings.sales),
        "refunds": _packed(takings.refunds),
        "fees_paid_minor": takings.fees_paid_minor,
        "months": export.period.months,
        "online_share": export.online_share,
    }


def unpack(parcel: dict[str, Any]) -> tuple[Takings, float, float | None]:
    """The takings, the months that they cover and the share to assume is online."""
    sales, refunds = _unpacked(parcel["sales"]), _unpacked(parcel["refunds"])
    takings = Takings(parcel["currency"], sales, refunds, parcel["fees_paid_minor"], fit=None)
    return takings, parcel["months"], parcel["online_share"]


def _packed(tickets: Tickets) -> str:
    data = io.BytesIO()
    np.savez_compressed(data, **vars(tickets))
    return base64.b64encode(data.getvalue()).decode()


def _unpacked(text: str) -> Tickets:
    return Tickets(**np.load(io.BytesIO(base64.b64decode(text)), allow_pickle=False))
