"""One payment's own ledger.

A run's ledger nets many payments into each settlement. Booking one payment's movements again,
through the same books, shows its part in them.
"""

from types import SimpleNamespace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ..actors.back_office.books import Books
from ..actors.back_office.ledger import Chart, Ledger, Lines
from ..actors.back_office.movements import MONEY, Kind, Movements
from ..core.units import DAY
from .results import Run
from .run_tables import LEDGER

if TYPE_CHECKING:
    import pandas as pd

_PARTIES = ("issuer", "network", "provider", "partner")
_COLUMNS = ["payment_id", "kind", "cleared", "card_id", "merchant_id", *_PARTIES, *MONEY]


def ledger_of(run: Run, payment_id: int) -> "pd.DataFrame":
    """Lines like those of `run.ledger`, as they would be had this been the run's only payment."""
    rows = run.arrow("movements", _COLUMNS, filters=[("payment_id", "==", payment_id)])
    if not len(rows):
        return run.table("ledger", filters=[("payment_id", "<", -1)])
    parties = {party: rows[party].to_pylist() for party in _PARTIES}
    owed = [f"{issuer}:rewards" for issuer in parties["issuer"]]
    named = [name for names in parties.values() for name in names]
    chart = Chart.of([], [*named, *owed], run.summary["merchants"])
    seconds = rows["cleared"].to_numpy().astype("datetime64[s]").astype(np.int64)

    ledger = Ledger(chart)
    books = Books(ledger, run.scenario.settlement)
    books.add(
        Movements(
            payment_id=rows["payment_id"].to_numpy(),
            kind=np.array([Kind.parse(kind) for kind in rows["kind"].to_pylist()], np.int8),
            day=seconds // int(DAY),
            card=rows["card_id"].to_numpy(),
            merchant=rows["merchant_id"].to_numpy(),
            **{party: chart.numbers(names) for party, names in parties.items()},
            **{name: rows[name].to_numpy() for name in MONEY},
        )
    )
    while (day := books.next_day) is not None:
        books.close(day)
    return pa.table(
        LEDGER.write(
            Lines.concat(ledger.drain()), SimpleNamespace(pricing=SimpleNamespace(chart=chart))
        )
    ).to_pandas()
