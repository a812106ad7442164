"""A simulated merchant's sales, for the fee explorer."""

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError
from ...core.money import format_money, major
from ...core.orders import HOME
from ...core.vocabulary import Category
from ...fees.explorer.businesses import Mix
from ...fees.explorer.trade import Trade
from ...fees.takings import Takings, Tickets
from ..store.run import Run


def merchants_with_sales(run: Run) -> dict[int, str]:
    """A description of each by its id, the one with most sales in the run first."""
    merchants = run.read("merchants", "name", "category", "monthly_volume_minor", "sales")
    volumes_minor = merchants.monthly_volume_minor.tolist()
    busiest = (-merchants.sales).argsort(kind="stable")[: np.count_nonzero(merchants.sales)]
    return {
        number: f"{merchants.name[number]}: {Category(merchants.category[number]).label.lower()}, "
        f"{format_money(major(volumes_minor[number]), places=0)} a month"
        for number in busiest.tolist()
    }


def merchant_trade(run: Run, merchant_id: int) -> tuple[Trade, str]:
    """The merchant's trade, and the name of the plan that it was on.

    A run sees only a sample of its customers, so the sales count as the part of a month that
    they are of its true volume.
    """
    its_own = ("merchant_id", "==", merchant_id)
    columns = "card", "card_country", "channel", "cleared_minor", "refunded_minor"
    sales = run.read("payments", *columns, filters=[its_own, ("cleared_minor", ">", 0)])
    if not sales:
        raise InputError(f"Merchant {merchant_id} made no sales in this run. Choose another.")
    merchant = run.read("merchants", filters=[its_own])

    def tickets(amount_minor: Array) -> Tickets:
        sold = sales.take(rows := amount_minor > 0)
        abroad = (sold.card_country != HOME).astype(np.int8)
        return Tickets.of(amount_minor[rows], card=sold.card, channel=sold.channel, foreign=abroad)

    cleared, refunded = tickets(sales.cleared_minor), tickets(sales.refunded_minor)
    takings = Takings("USD", cleared, refunded, None, None)
    months = takings.sales.value_minor / merchant.monthly_volume_minor[0]
    return Trade(takings, months, Category(merchant.category[0]), Mix()), merchant.plan[0]
