"""The columns that format 1's tables lack, worked out from those that they have."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...core.vocabulary import Authentication
from ..results import Run
from ..schema import Words


class Added(NamedTuple):
    sources: list[str]
    make: Callable[[Run, pa.Table], pa.Array]


def _authentication(_: Run, rows: pa.Table) -> pa.Array:
    """Only the network challenged anyone, and it did not score them again."""
    authenticated, attempt = rows["authenticated"].to_numpy(), rows["attempt"].to_numpy()
    unscored = np.isnan(rows["fraud_score"].to_numpy()) & ~np.isnan(
        rows["at_network_ms"].to_numpy()
    )
    stepped_up = unscored & (attempt > 1)
    result = np.where(stepped_up, Authentication.STEPPED_UP, Authentication.FRICTIONLESS)
    return Words.of(Authentication).write(result * authenticated)


ADDED = {
    "payments": {
        "authentication": Added(
            ["authenticated", "attempt", "fraud_score", "at_network_ms"], _authentication
        ),
    },
}
