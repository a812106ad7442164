"""A month's bill under each plan, for several versions of one trade at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.columns import Array
from ...core.money import MICRO_PER_CENT
from ...core.vocabulary import CARD_PRESENT
from ..batches import Sales
from ..plans import Plan
from ..rules import Event
from ..shares import shares_micro
from ..takings import Tickets
from ..tariff import Tariff
from .basket import Basket, basket_of
from .businesses import Mix
from .trade import Trade

LINES = {
    Event.SALE: "Fees on sales",
    Event.REFUND: "Fees on refunds",
    Event.DECLINE: "Fees on declined attempts",
}
SALES_LINE = LINES[Event.SALE]
DISPUTES_LINE = "Dispute fees"
_ROUGH_STEP = 3.0  # refunds and declines cost little, so they are pooled more widely


@dataclass(frozen=True)
class Versions:
    """The same buyers and cards with other totals: a monthly volume and an average sale each."""

    volume_minor: Array
    ticket_minor: Array


@dataclass
class Bill:
    """Minor units a month. Each array has a row for each version and a column for each mix."""

    lines: dict[str, Array]
    interchange: Array  # with whatever is paid straight to Amex, which issues its own cards
    network: Array

    @property
    def total(self) -> Array:
        return np.sum([*self.lines.values()], axis=0)


def monthly_bills(
    tariff: Tariff,
    plans: Sequence[Plan],
    trade: Trade,
    versions: Versions,
    mixes: Sequence[Mix],
    size_step: float,
) -> list[Bill]:
    stretch = versions.ticket_minor / trade.ticket_minor
    busyness = (versions.volume_minor / trade.volume_minor / stretch)[:, None]
    nothing = np.zeros((len(stretch), len(mixes)))
    bills = [Bill({}, nothing.copy(), nothing.copy()) for _ in plans]
    in_person = nothing > 0
    for event, tickets in _events(trade):
        basket = basket_of(tickets, mixes, size_step if event == Event.SALE else _ROUGH_STEP)
        sales = sales_of(basket, trade, stretch, versions.volume_minor)
        costs, weights = tariff.costs(sales, event), basket.weights.T.copy()

        def monthly(column: Array, weights: Array = weights) -> Array:
            # Not `@`, whose threads spin for longer than this small product takes.
            totals = np.einsum("vr,mr->vm", column.reshape(len(stretch), -1), weights)
            return totals * busyness / trade.months

        in_person |= monthly(CARD_PRESENT[sales.channel]) > 0
        for plan, bill in zip(plans, bills, strict=True):
            fees = tariff.price_plan(plan, sales, costs, event)
            bill.lines[LINES[event]] = monthly(fees.merchant_fee_minor)
            bill.interchange += monthly(shares_micro(fees).issuers / MICRO_PER_CENT)
            bill.network += monthly(fees.network_micro) / MICRO_PER_CENT
    volume_minor = np.rint(versions.volume_minor)[:, None] + nothing
    for plan, bill in zip(plans, bills, strict=True):
        bill.lines |= plan.monthly_lines(volume_minor, bill.total, in_person)
        disputes_minor = trade.mix.disputes * plan.dispute_minor(won=False)
        bill.lines[DISPUTES_LINE] = disputes_minor * busyness + nothing
    return bills


def sales_of(basket: Basket, trade: Trade, stretch: Array, volume_minor: Array) -> Sales:
    """The basket once for each version, with its amounts stretched."""
    return Sales.of(
        np.rint(np.outer(stretch, basket.amount_minor)).astype(np.int64).ravel(),
        card=np.tile(basket.card, len(stretch)),
        channel=np.tile(basket.channel, len(stretch)),
        foreign=np.tile(basket.foreign, len(stretch)),
        category=trade.category,
        monthly_volume_minor=np.repeat(np.rint(volume_minor).astype(np.int64), len(basket)),
    )


def _events(trade: Trade) -> Iterator[tuple[Event, Tickets]]:
    sales = trade.takings.sales
    yield Event.SALE, sales
    if len(trade.takings.refunds):
        yield Event.REFUND, trade.takings.refunds
    if trade.mix.declines:
        attempts = sales.pooled(np.zeros(len(sales)))
        yield Event.DECLINE, attempts.times(trade.mix.declines * trade.months / sales.count.sum())
