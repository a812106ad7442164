"""A saved run's cleared sales, as the fee engine takes them."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.columns import Array
from ...core.money import major
from ...core.units import EPOCH
from ...core.vocabulary import Card, Category, Channel
from ...fees.batches import Sales
from ...fees.tariff import Tariff
from ..results import Run
from .columns import positions

# Few enough to price again between two moves of a slider.
SAMPLE_SIZE = 350_000

_COLUMNS = [
    *("payment_id", "time", "card_id", "merchant_id", "card", "category", "channel"),
    *("cleared_minor", "refunded_minor", "days_to_clear", "address_checked"),
]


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
    pieces = [run.arrow("payments", _COLUMNS, [("payment_id", "<", 0)])]  # so that there is one
    for batch in run.batches("payments", _COLUMNS):
        wanted = (batch["cleared_minor"].to_numpy() > 0) & (
            batch["payment_id"].to_numpy() % one_in == 0
        )
        if merchant_id is not None:
            wanted &= batch["merchant_id"].to_numpy() == merchant_id
        pieces.append(batch.filter(pa.array(wanted)))
    rows = pa.concat_tables(pieces)
    merchants = run.arrow("merchants", ["plan", "monthly_volume_minor"])

    def whole(column: str) -> Array:
        return rows[column].to_numpy().astype(np.int64)

    sales = Sales.of(
        whole("cleared_minor"),
        card=positions(rows["card"], Card.slugs()),
        category=positions(rows["category"], Category.slugs()),
        channel=positions(rows["channel"], Channel.slugs()),
        time=(rows["time"].to_numpy() - np.datetime64(EPOCH)) / np.timedelta64(1, "s"),
        days_to_clear=whole("days_to_clear"),
        address_checked=rows["address_checked"].to_numpy(),
        monthly_volume_minor=merchants["monthly_volume_minor"].to_numpy()[whole("merchant_id")],
        plan=positions(merchants["plan"], list(tariff.book.plans))[whole("merchant_id")],
    )
    return RunSales(sales, whole("payment_id"), whole("card_id"), whole("refunded_minor"), one_in)


def downgrade_cost_micro(tariff: Tariff, sales: Sales) -> Array:
    """The interchange that prompt clearing and an address check would have saved on each sale."""
    cost_micro, rows = np.zeros(len(sales), int), (sales.days_to_clear > 0) | ~sales.address_checked
    untidy = sales.take(rows)
    tidy = replace(
        untidy,
        days_to_clear=0 * untidy.days_to_clear,
        address_checked=untidy.address_checked | True,
    )
    paid, least = (tariff.price_sales(each).interchange_micro for each in (untidy, tidy))
    cost_micro[rows] = paid - least
    return cost_micro


def dollars(amount: Any) -> Decimal:
    """A computed figure, to the cent."""
    return major(round(float(amount) * 100))
