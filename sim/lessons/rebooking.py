"""One payment's own ledger.

A run's ledger nets many payments into each settlement. Booking one payment's movements again,
through the same books, shows its part in them.
"""

from itertools import chain
from types import SimpleNamespace

import numpy as np
import pyarrow as pa

from ...actors.back_office.books import Books
from ...actors.back_office.ledger import Chart, Ledger, Lines
from ...actors.back_office.movements import MONEY, Movements
from ...actors.back_office.parties import Party
from ...core.units import DAY
from ..store.run import Run
from ..store.tables import LEDGER

_PARTIES = ("issuer", "network", "provider", "partner")


def ledger_of(run: Run, payment_id: int) -> pa.Table:
    """Lines like those of `run.ledger`, as they would be had this been the run's only payment."""
    rows = run.read("movements", filters=[("payment_id", "==", payment_id)])
    if not rows:
        return run.arrow("ledger", filters=[("payment_id", "<", -1)])
    parties = {name: [*map(Party.parse, getattr(rows, name))] for name in _PARTIES}
    chart = Chart(parties["issuer"], [*chain(*parties.values())], run.summary["merchants"])
    ledger = Ledger(chart)
    books = Books(ledger, run.scenario.settlement)
    books.add(
        Movements(
            payment_id=rows.payment_id,
            kind=rows.kind,
            day=(rows.cleared // DAY).astype(np.int64),
            card=rows.card_id,
            merchant=rows.merchant_id,
            **{name: chart.numbers(each) for name, each in parties.items()},
            **{name: getattr(rows, name) for name in MONEY},
        )
    )
    while (day := books.next_day) is not None:
        books.close(day)
    return pa.table(LEDGER.write(Lines.concat(ledger.drain()), SimpleNamespace(chart=chart)))
