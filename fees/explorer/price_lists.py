"""Which of a plan's prices apply: to one ordinary sale, and across a trade."""

from dataclasses import replace

import numpy as np

from ...core.columns import Array
from ...core.money import SYMBOLS
from ...core.vocabulary import Channel
from ..batches import Sales
from ..matching import tables_of
from ..plans import Plan
from ..prices import Price
from ..rules import Event
from .basket import basket_of
from .bills import sales_of
from .trade import Trade

SIZE_STEP = 1.05


def list_price(plan: Plan, channel: Channel, trade: Trade) -> Price:
    """What the plan itself charges this merchant on an ordinary credit card."""
    ticket_minor, volume_minor = round(trade.ticket_minor), round(trade.volume_minor)
    sale = Sales.of(
        ticket_minor, channel=channel, category=trade.category, monthly_volume_minor=volume_minor
    )
    prices, chosen = _prices_for(plan, sale)
    return prices[chosen[0]]


def price_shares(plan: Plan, trade: Trade) -> dict[str, float]:
    """The share of the sales at each price."""
    basket = basket_of(trade.takings.sales.thinned(), [trade.mix], SIZE_STEP)
    sales = sales_of(basket, trade, np.ones(1), np.array([trade.volume_minor]))
    prices, chosen = _prices_for(plan, sales)
    counts = np.bincount(chosen, basket.weights[:, 0], len(prices))
    shares: dict[Price, float] = {}
    for price, count in zip(prices, counts, strict=True):
        shares[price] = shares.get(price, 0) + float(count / counts.sum())
    # A tier that no sale reaches stays in, above all if it is the advertised one.
    return {str(p): round(shares[p], 4) for p in sorted(shares, key=lambda p: p.rate_ppm)}


def _prices_for(plan: Plan, sales: Sales) -> tuple[list[Price], Array]:
    """The plan's main prices, and the position among them of each sale's."""
    (table,) = tables_of([e for e in plan.entries if not e.rule.fee], Event.SALE).values()
    symbol = SYMBOLS.get(plan.currency, plan.currency)
    prices = [replace(entry.price, symbol=symbol) for entry in table.entries]
    return prices, table.price(vars(sales))[0]
