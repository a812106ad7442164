"""The POS's record of how each attempt ended."""

from dataclasses import fields

from ...core.columns import Rows
from ...core.orders import Order
from ..engine.log import Log
from ..messages.message import Trail
from ..messages.payment import ANONYMOUS, Payment
from ..messages.responses import Response

# Every field of a payment, its order and its trail becomes a column, but for the card's details.
_COLUMNS = {
    "payment": {f.name: f.type for f in fields(Payment) if f.name not in ("details", "order")},
    "payment.order": Order.__annotations__,
    "trail": {field.name: field.type for field in fields(Trail)},
}
_FIELDS = [f"{owner}.{name}" for owner, columns in _COLUMNS.items() for name in columns]
# Written out as `dataclasses` writes its methods, since `attrgetter` would slow a run by 3%.
_packed = eval(f"lambda pack, payment, trail: pack({', '.join(_FIELDS)})")


class Journal:
    def __init__(self) -> None:
        self.background = Log(time=float, finished=float, response=Response)
        self._log = Log(**{name: kind for each in _COLUMNS.values() for name, kind in each.items()})
        self._carried = self._log.drain()

    def add(self, payment: Payment, trail: Trail) -> None:
        if payment.card == ANONYMOUS:
            self.background.add(payment.time, trail.finished, payment.response or 0)
        else:
            self._log.buffer += _packed(self._log.pack, payment, trail)

    @property
    def empty(self) -> bool:
        return not (self._log.buffer or self.background.buffer or len(self._carried))

    def take(self, before: float) -> Rows:
        """Hand over the attempts that started before a cut-off, in the order they started."""
        attempts = Rows.concat([self._carried, self._log.drain()])
        order = attempts.payment_id.argsort(kind="stable")
        started = int((attempts.time < before).sum())
        self._carried = attempts.take(order[started:])
        return attempts.take(order[:started])
