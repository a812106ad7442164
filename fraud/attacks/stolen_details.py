"""Card details bought from a breach or a phishing page, spent online on goods that resell."""

from ...core.units import DAY, MINUTE
from ...core.vocabulary import Category, FraudType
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


class StolenDetails(Attack):
    kind = FraudType.STOLEN_DETAILS
    remote = True

    weight: Weight = 23
    attempts: Attempts = 3.5
    gap: Gap = 25 * MINUTE
    amount_minor: Amount = 16_000
    categories: Targets = RESELLABLE

    def carry_out(self, episodes: Episodes) -> Purchases:
        purchases = episodes.spend_on_victims(self.categories, self.amount_minor)
        episodes.use_own_devices(purchases, cards_a_device=3)
        on_sale_for = episodes.rng.exponential(10 * DAY, episodes.count)
        purchases.details_time -= episodes.each(on_sale_for)
        return purchases
