"""All that a run's tables say about one purchase."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from ...actors.back_office.parties import AMEX, Party
from ...actors.messages.responses import Response
from ...core.errors import InputError
from ...core.money import major
from ...core.orders import COUNTRIES, HOME
from ...core.units import moment_at, parse_count, seconds_at
from ...core.vocabulary import Card
from ...fees.quotes import Quote, quote
from ...fees.tariff import Tariff
from ..scenario.schema import Scenario
from ..store.reader import Contents
from ..store.run import Run
from .rebooking import ledger_of

# The parties that an authorization passes through, in order.
CHAIN = ["merchant", "gateway", "processor", "network", "issuer"]
_PARTY_OF_ROLE = {"pos": "merchant", "backup-processor": "processor"}
_ID_LABEL = re.compile(r"^(payment|card|merchant)?\s*((number|no|nr|id)[.:]?|№|#)?\s*(?=\d)", re.I)


class Row:
    """A table's row, with its columns as attributes and its times in seconds."""

    def __init__(self, file: Path, record: dict[Any, Any]) -> None:
        cells = {k: seconds_at(v) if isinstance(v, datetime) else v for k, v in record.items()}
        self.cells = Contents.of(file, cells)

    def __getattr__(self, column: str) -> Any:
        return self.cells[column]


@dataclass
class Attempt:
    payment: Row
    card: Row
    merchant: Row
    hold: Row | None
    events: list[Row]
    movements: list[Row]
    lines: list[Row]
    scenario: Scenario

    @property
    def response(self) -> Response:
        return Response.from_code(self.payment.response_code)

    @property
    def product(self) -> Card:
        return Card.parse(self.card.card)

    @property
    def is_closed_loop(self) -> bool:
        """The network is also the issuer, so the two are one party."""
        return Party.issuer(self.card.issuer) == AMEX

    @property
    def finished(self) -> float:
        return self.payment.time + self.payment.latency_ms / 1000

    @property
    def reached(self) -> list[str]:
        """The part of the chain that the request is known to have got through."""
        return [CHAIN[0], *(role for role in CHAIN[1:] if self.time_of(f"at_{role}"))]

    @cached_property
    def sale(self) -> Quote | None:
        """The sale priced again, if it cleared, since a run does not keep its fees' working."""
        payment, merchant = self.payment, self.merchant
        if not payment.cleared_minor:
            return None
        return quote(
            str(major(payment.cleared_minor)),
            payment.plan,
            tariff=Tariff(self.scenario.fees),
            card=payment.card,
            category=payment.category,
            channel=payment.channel,
            volume=str(major(merchant.monthly_volume_minor)),
            foreign=payment.card_country != COUNTRIES[HOME],
            address_checked=payment.address_checked,
            days_to_clear=payment.days_to_clear,
            date=moment_at(payment.time),
        )

    def time_of(self, hop: str) -> float | None:
        since_ms = self.payment.cells.get(f"{hop}_ms")
        return None if since_ms is None else self.payment.time + since_ms / 1000

    def movement(self, *kinds: str) -> Row | None:
        return next((row for row in self.movements if row.kind in kinds), None)

    def happenings(self, message: str, *happenings: str) -> list[Row]:
        return [e for e in self.events if e.message == message and e.happening in happenings]


def parse_id(typed: object) -> int:
    """An id as people type it: 1234, "1,234", "#1234", "No. 1234" or "Merchant 1234"."""
    try:
        return parse_count(_ID_LABEL.sub("", str(typed).strip()))
    except ValueError:
        raise InputError(f'"{typed}" is not an id. Give a whole number, such as 1234.') from None


def read_purchase(run: Run, payment_id: int) -> list[Attempt]:
    """Every attempt at the purchase that this payment belongs to, in order."""
    count = run.summary["payments"]
    if not 0 <= payment_id < count:
        fix = f"Its ids run from 0 to {count - 1}." if count else "It has no payments."
        raise InputError(f"has no payment {payment_id}. {fix}", source=run.folder)
    payments = _rows_where(run, "payments", "payment_id", [payment_id])
    if payments[0].attempt > 1 or payments[0].retried:
        wanted = [("purchase_id", "==", payments[0].purchase_id)]
        ids = run.arrow("payments", ["payment_id"], wanted)["payment_id"].to_pylist()
        payments = _rows_where(run, "payments", "payment_id", ids)

    ids = [payment.payment_id for payment in payments]
    holds, events, movements = (
        _rows_where(run, table, "payment_id", ids) for table in ("holds", "events", "movements")
    )
    for event in events:
        event.cells["role"] = _PARTY_OF_ROLE.get(event.role, event.role)
    cards = _rows_where(run, "cards", "card_id", [payment.card_id for payment in payments])
    [merchant] = _rows_where(run, "merchants", "merchant_id", [payments[0].merchant_id])
    return [
        Attempt(
            payment,
            next(card for card in cards if card.card_id == payment.card_id),
            merchant,
            next(iter(_about(payment, holds)), None),
            sorted(_about(payment, events), key=lambda event: event.time),
            _about(payment, movements),
            _lines(run, payment) if _about(payment, movements) else [],
            run.scenario.at(payment.time),
        )
        for payment in payments
    ]


def _lines(run: Run, payment: Row) -> list[Row]:
    lines = ledger_of(run, payment.payment_id).to_pylist()
    return [Row(run.path("movements"), line) for line in lines]


def _about(payment: Row, rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.payment_id == payment.payment_id]


def _rows_where(run: Run, table: str, column: str, values: list[Any]) -> list[Row]:
    records = run.arrow(table, filters=[(column, "in", values)]).to_pylist()
    return [Row(run.path(table), record) for record in records]
