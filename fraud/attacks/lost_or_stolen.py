"""The card itself, spent fast in the town where it went missing, until its holder notices."""

from ...core.units import HOUR, MINUTE
from ...core.vocabulary import Category, FraudType
from ...core.world import Purchases
from .attack import Amount, Attack, Attempts, Gap, NeverNoticed, NoticedAfter, Targets, Weight
from .episodes import Episodes


class LostOrStolen(Attack):
    kind = FraudType.LOST_OR_STOLEN
    remote = False

    weight: Weight = 6
    attempts: Attempts = 6
    gap: Gap = 10 * MINUTE
    noticed_after: NoticedAfter = 6 * HOUR
    never_noticed: NeverNoticed = 0.02
    amount_minor: Amount = 7_500
    categories: Targets = [
        Category.RETAIL,
        Category.ELECTRONICS,
        Category.SUPERMARKET,
        Category.FUEL,
    ]

    def carry_out(self, episodes: Episodes) -> Purchases:
        return episodes.spend_on_victims(self.categories, self.amount_minor)
