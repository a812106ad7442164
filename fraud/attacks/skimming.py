"""A skimmer copies the cards used at one merchant. The copies are swiped later, often far away."""

from math import ceil, floor
from typing import Annotated

import numpy as np
from pydantic import Field

from ...core.columns import Array
from ...core.units import DAY, MINUTE, Duration, at_most
from ...core.vocabulary import Category, Channel, FraudType
from ...core.world import Purchases
from .attack import Amount, Attack, Attempts, Gap, Targets, Weight
from .episodes import Episodes
from .market import Visits


class Skimming(Attack):
    kind = FraudType.SKIMMING
    remote = False

    weight: Weight = 6
    attempts: Attempts = 4
    gap: Gap = 20 * MINUTE
    amount_minor: Amount = 16_000
    categories: Targets = [Category.RETAIL, Category.ELECTRONICS, Category.SUPERMARKET]
    planted_at: Category = Category.FUEL
    """The kind of merchant whose terminal is tampered with."""
    planted_for: Annotated[Duration, Field(gt=0), at_most(30 * DAY)] = 2 * DAY
    """How many whole days a skimmer copies cards, before the week of their use (assumed)."""

    def carry_out(self, episodes: Episodes) -> Purchases:
        copied = self._copy_cards(episodes)
        card = episodes.each(copied.card)
        stranger = episodes.victims()  # whose town the copy is taken to
        near = np.where(episodes.careless(), stranger, card)
        purchases = episodes.buy(card, episodes.targets(card, self.categories, near), near)
        # An ordinary purchase first, to see that the copy works.
        episodes.spend(purchases, self.amount_minor, episodes.careless() & (episodes.step > 0))
        purchases.channel[:] = Channel.SWIPE  # a chip cannot be copied
        purchases.details_age[:] = purchases.time - episodes.each(copied.time)
        return purchases

    def _copy_cards(self, episodes: Episodes) -> Visits:
        """A real visit for each episode, from as few merchants as can supply them."""
        rng, market, today = episodes.rng, episodes.market, floor(episodes.start / DAY)
        days = range(today - ceil(self.planted_for / DAY), today)
        visits = Visits.concat([market.visits(day) for day in days])
        if not len(visits):  # a world so small that nobody went out
            time = np.full(episodes.count, days[0] * DAY)
            card = market.cards(rng, episodes.count)
            return Visits(time, card, market.usual_merchants(rng, card, time))
        customers = np.bincount(visits.merchant, minlength=len(market.category))
        appeal = customers * rng.uniform(0.3, 1, len(customers))
        # One branch of a chain cannot be told from the rest, so a chain is the last resort.
        sites = np.lexsort((-appeal, market.is_chain, market.category != self.planted_at))
        # Twice as many visits as cards are needed, since regulars come back.
        enough = sites[: customers[sites].cumsum().searchsorted(2 * episodes.count) + 1]
        visits = visits.take(np.isin(visits.merchant, enough))
        one_a_card: Array = np.unique(visits.card, return_index=True)[1]
        return visits.take(np.resize(rng.permutation(one_a_card), episodes.count))
