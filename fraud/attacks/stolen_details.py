"""Card details bought from a breach or a phishing page, spent remotely on goods that resell."""

import numpy as np

from ...core.units import DAY, MINUTE, Share
from ...core.vocabulary import Category, Channel, FraudType
from ...core.world import Purchases
from .attack import Amount, Attack, Attempts, Gap, Targets, Weight
from .episodes import Episodes

RESELLABLE = [
    Category.RETAIL,
    Category.ELECTRONICS,
    Category.DIGITAL,
    Category.ENTERTAINMENT,
    Category.TRAVEL,
]
SUBSCRIBED = [Category.DIGITAL, Category.TELECOM, Category.ENTERTAINMENT]


class StolenDetails(Attack):
    kind = FraudType.STOLEN_DETAILS
    remote = True

    weight: Weight = 30
    attempts: Attempts = 3.5
    gap: Gap = 25 * MINUTE
    amount_minor: Amount = 16_000
    categories: Targets = RESELLABLE
    by_phone: Share = 0.15
    """The share of these cards that are read out over the phone (assumed)."""
    subscriptions: Share = 0.1
    """The share of the purchases that are charges for a thief's subscription (assumed)."""

    def carry_out(self, episodes: Episodes) -> Purchases:
        rng, card = episodes.rng, episodes.victims()
        phoned = episodes.each(rng.random(episodes.count) < self.by_phone)
        billed = rng.random(len(card)) < self.subscriptions
        channel = np.select([billed, phoned], [Channel.RECURRING, Channel.KEYED], Channel.ONLINE)
        billers = episodes.market.merchants(rng, card, episodes.time, SUBSCRIBED)
        merchant = np.where(billed, billers, episodes.targets(card, self.categories))
        purchases = episodes.buy(card, merchant, channel=channel)
        episodes.spend(purchases, self.amount_minor, episodes.careless() & ~billed)
        episodes.use_own_devices(purchases, cards_a_device=3)
        episodes.type_in_details(purchases)
        episodes.ship_elsewhere(purchases)
        purchases.details_age += episodes.each(rng.exponential(10 * DAY, episodes.count))  # on sale
        return purchases
