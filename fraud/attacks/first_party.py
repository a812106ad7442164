"""An ordinary online purchase by the cardholder, who later disputes it as fraud."""

import numpy as np

from ...core.columns import Array
from ...core.units import DAY
from ...core.vocabulary import BadDetails, FraudType
from ...core.world import Purchases
from .attack import Attack, Gap, NeverNoticed, NoticedAfter, Weight
from .episodes import Episodes


class FirstParty(Attack):
    kind = FraudType.FIRST_PARTY
    remote = True

    weight: Weight = 9
    gap: Gap = DAY
    noticed_after: NoticedAfter = 20 * DAY
    never_noticed: NeverNoticed = 0

    def starts(self, episodes: Episodes) -> Array:
        position = episodes.rng.random(episodes.count)
        return episodes.market.moments(position, episodes.start, episodes.end)

    def carry_out(self, episodes: Episodes) -> Purchases:
        card = episodes.victims()
        purchases = episodes.buy(card, episodes.targets(card, categories=[]))
        # People dispute the purchases that hurt: the dearer of two.
        other = episodes.buy(card, purchases.merchant)
        purchases.amount_minor[:] = np.maximum(purchases.amount_minor, other.amount_minor)
        purchases.flaw[:] = BadDetails.NONE  # only a purchase that went through can be disputed
        return purchases
