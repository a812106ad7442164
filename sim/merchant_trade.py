"""A simulated merchant's sales, for the fee explorer."""

import numpy as np

from ..core.errors import InputError
from ..core.money import format_money, major
from ..core.vocabulary import Card, Category, Channel
from ..fees.explorer.businesses import Mix
from ..fees.explorer.trade import Trade
from ..fees.takings import Takings, Tickets
from .results import Run

_CLEARED = ("cleared_minor", ">", 0)


def merchants_with_sales(run: Run) -> dict[int, str]:
    """A description of each by its id, the one with most sales in the run first."""
    sales = run.table("payments", ["merchant_id"], [_CLEARED])["merchant_id"].value_counts()
    merchants = run.table("merchants").set_index("merchant_id").loc[sales.index]
    columns = (merchants.index, merchants["category"], merchants["monthly_volume_minor"])
    return {
        number: f"Merchant {number}: {Category.parse(category).label.lower()}, "
        f"{format_money(major(volume_minor), places=0)} a month"
        for number, category, volume_minor in zip(*columns, strict=True)
    }


def merchant_trade(run: Run, merchant_id: int) -> tuple[Trade, str]:
    """The merchant's trade, and the name of the plan that it was on.

    A run sees only a sample of its customers, so the sales count as the part of a month that
    they are of its true volume.
    """
    its_own = ("merchant_id", "==", merchant_id)
    columns = ["card", "channel", "cleared_minor", "refunded_minor"]
    sales = run.table("payments", columns, [its_own, _CLEARED])
    if sales.empty:
        raise InputError(f"Merchant {merchant_id} made no sales in this run. Choose another.")
    merchant = run.table("merchants", filters=[its_own]).iloc[0]
    cards = np.array([Card.parse(card) for card in sales["card"].cat.categories])
    channels = np.array([Channel.parse(channel) for channel in sales["channel"].cat.categories])

    def tickets(column: str) -> Tickets:
        rows = sales.loc[sales[column] > 0]
        return Tickets.of(
            rows[column].to_numpy(),
            card=cards[rows["card"].cat.codes],
            channel=channels[rows["channel"].cat.codes],
            foreign=np.zeros(len(rows), np.int8),
        )

    takings = Takings("USD", tickets("cleared_minor"), tickets("refunded_minor"), None, None)
    months = takings.sales.value_minor / merchant["monthly_volume_minor"]
    return Trade(takings, months, Category.parse(merchant["category"]), Mix()), merchant["plan"]
