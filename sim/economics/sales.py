"""A saved run's cleared sales, as the fee engine takes them."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from ...core.columns import Array, Rows, positions
from ...core.money import major
from ...core.orders import HOME
from ...fees.batches import Sales
from ...fees.tariff import Tariff
from ..store.run import Run

# Few enough to price again between two moves of a slider.
SAMPLE_SIZE = 350_000

PRICED_BY = (
    *("time", "merchant_id", "card", "category", "channel", "plan", "cleared_minor"),
    *("days_to_clear", "address_checked", "card_country"),
)
_COLUMNS = *PRICED_BY, "payment_id", "card_id", "refunded_minor"


@dataclass(frozen=True)
class RunSales:
    sales: Sales
    payment_id: Array
    card_id: Array
    refunded_minor: Array
    one_in: int  # 1 where these are all of the run's sales

    @property
    def refunds(self) -> Sales:
        refunded_minor, sales = self.refunded_minor, self.sales
        partial = refunded_minor < sales.amount_minor
        return replace(sales, amount_minor=refunded_minor, partial=partial).take(refunded_minor > 0)


def read_sales(
    run: Run, tariff: Tariff, most: int | None = SAMPLE_SIZE, merchant_id: int | None = None
) -> RunSales:
    """Every sale, or of a run with more than `most` payments, those at even steps through it."""
    one_in = max(1, -(-run.summary["payments"] // most)) if most else 1

    def is_wanted(rows: Rows) -> Array:
        sampled = (rows.cleared_minor > 0) & (rows.payment_id % one_in == 0)
        return sampled if merchant_id is None else sampled & (rows.merchant_id == merchant_id)

    rows = Rows.concat([each.take(is_wanted(each)) for each in run.pieces("payments", *_COLUMNS)])
    sales = sales_of(rows, run.read("merchants", "monthly_volume_minor"), tariff)
    return RunSales(sales, rows.payment_id, rows.card_id, rows.refunded_minor, one_in)


def sales_of(rows: Rows, merchants: Rows, tariff: Tariff) -> Sales:
    """`rows` are payments with the columns `PRICED_BY`."""
    return Sales.of(
        rows.cleared_minor,
        card=rows.card,
        category=rows.category,
        channel=rows.channel,
        time=rows.time,
        days_to_clear=rows.days_to_clear,
        address_checked=rows.address_checked,
        foreign=rows.card_country != HOME,
        monthly_volume_minor=merchants.monthly_volume_minor[rows.merchant_id],
        plan=positions(rows.plan, list(tariff.book.plans)),
    )


def downgrade_cost_micro(tariff: Tariff, sales: Sales) -> Array:
    """The interchange that prompt clearing and an address check would have saved on each sale."""
    cost_micro, rows = np.zeros(len(sales), int), (sales.days_to_clear > 0) | ~sales.address_checked
    untidy = sales.take(rows)
    every = np.ones(len(untidy), bool)
    tidy = replace(untidy, days_to_clear=np.zeros_like(untidy.days_to_clear), address_checked=every)
    paid, least = (tariff.price_sales(each).interchange_micro for each in (untidy, tidy))
    cost_micro[rows] = paid - least
    return cost_micro


def dollars(amount: Any) -> Decimal:
    """A computed figure, to the cent."""
    return major(round(float(amount) * 100))
