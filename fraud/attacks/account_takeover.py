"""A victim's shopping accounts, entered with a stolen password and used with the saved card."""

from ...core.orders import Check
from ...core.units import DAY, MINUTE
from ...core.vocabulary import BadDetails, FraudType
from ...core.world import Purchases
from .attack import Amount, Attack, Attempts, Gap, NoticedAfter, Targets, Weight
from .episodes import Episodes


class AccountTakeover(Attack):
    kind = FraudType.ACCOUNT_TAKEOVER
    remote = True

    weight: Weight = 10
    attempts: Attempts = 3
    gap: Gap = 40 * MINUTE
    noticed_after: NoticedAfter = 3 * DAY
    amount_minor: Amount = 25_000
    categories: Targets = []

    def carry_out(self, episodes: Episodes) -> Purchases:
        purchases = episodes.spend_on_victims(self.categories, self.amount_minor)
        episodes.use_own_devices(purchases, cards_a_device=1)
        episodes.ship_elsewhere(purchases)
        purchases.flaw[:], purchases.code_check[:] = (
            BadDetails.NONE,
            Check.NOT_PROVIDED,
        )  # no typing
        return purchases
