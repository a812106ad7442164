"""What merchants do with an approval: capture it, for how much and when, and perhaps refund it.

Each draw is keyed by the purchase, so it is the same in every scenario that shares the seed.
"""

import numpy as np

from ...core.columns import Array, Rows
from ...core.money import MILLION, divide_half_up
from ...core.streams import KeyedDraws
from ...core.units import DAY
from ...core.vocabulary import CARD_PRESENT, Category, Channel, FraudType
from ...core.world import Purchases
from .settings import LARGEST_TIP, LifecycleSettings

_LATE_DAYS = 4
_DELAY_SIGMA = 0.8
# The share of sales that are refunded, in person and when ordered remotely (assumed, around the
# National Retail Federation's 19% of online sales returned).
_REFUND_SHARES = {
    Category.RETAIL: (0.07, 0.18),
    Category.ELECTRONICS: (0.07, 0.11),
    Category.SUPERMARKET: (0.004, 0.008),
    Category.RESTAURANT: (0.002, 0.008),
    Category.FAST_FOOD: (0.002, 0.008),
    Category.FUEL: (0.001, 0.002),
    Category.DIGITAL: (0.01, 0.035),
    Category.ENTERTAINMENT: (0.01, 0.035),
    Category.TRAVEL: (0.05, 0.06),
    Category.HOTEL: (0.015, 0.05),
}
_OTHER_REFUNDS, _SUBSCRIPTION_REFUNDS = (0.01, 0.015), 0.008
_REFUNDS = np.array([_REFUND_SHARES.get(each, _OTHER_REFUNDS) for each in Category])[
    :, 1 - CARD_PRESENT
]
_REFUNDS[:, Channel.RECURRING] = _SUBSCRIPTION_REFUNDS


class Lifecycle:
    def __init__(self, settings: LifecycleSettings, seed: int) -> None:
        self.settings, self.seed = settings, seed

    def captured(self, purchase_id: Array) -> Array:
        return ~self._happens("forgotten", purchase_id, self.settings.never_captured)

    def address_checked(self, purchase_id: Array, channel: Array) -> Array:
        skipped = self._happens("address", purchase_id, self.settings.no_address_check)
        return CARD_PRESENT[channel] | ~skipped

    def tips_up_front(self, purchases: Purchases, category: Array) -> Array:
        """A tap cannot be added to later, so its tip is part of the amount to authorize."""
        taps = (purchases.channel == Channel.CONTACTLESS) & (category == Category.RESTAURANT)
        return _part(purchases.amount_minor, taps * self._tip(self._swing(purchases.purchase_id)))

    def final_minor(self, sales: Rows) -> Array:
        """Tips, fill-ups and hotel bills are known only after the authorization."""
        settings, in_person = self.settings, CARD_PRESENT[sales.channel]
        swing = self._swing(sales.purchase_id)
        change = np.select(
            [
                in_person & (sales.category == Category.RESTAURANT),
                in_person & (sales.category == Category.FUEL),
                sales.category == Category.HOTEL,
            ],
            [
                self._tip(swing) * (sales.channel != Channel.CONTACTLESS),
                swing * settings.fuel_spread,
                -settings.hotel_unused,
            ],
        )
        return np.maximum(sales.amount_minor + _part(sales.amount_minor, change), 1)

    def days_to_capture(self, sales: Rows) -> tuple[Array, Array]:
        """Days until the goods or the stay are delivered, and days by which capture is late."""
        settings, draw = self.settings, KeyedDraws(self.seed, "delivery").each(sales.purchase_id)
        ships_later = (sales.channel == Channel.ONLINE) & (draw < settings.shipped_next_day)
        nights = 1 + (draw * settings.hotel_nights).astype(np.int64)
        late = self._happens("late", sales.purchase_id, settings.captured_late)
        return np.where(sales.category == Category.HOTEL, nights, ships_later), late * _LATE_DAYS

    def refunds(self, sales: Rows) -> tuple[Array, Array, Array]:
        """The positions of the sales that are refunded, by how much, and how many days later."""
        settings = self.settings
        usual = _REFUNDS[sales.category, sales.channel]
        chance = usual if settings.refunds is None else settings.refunds
        wanted = self._happens("refund", sales.purchase_id, chance)
        rows = np.flatnonzero(wanted & is_undoubted(sales))
        ids, sold_minor = sales.purchase_id[rows], sales.amount_minor[rows]
        part = 0.1 + 0.8 * KeyedDraws(self.seed, "refunded part").each(ids)
        share = np.where(self._happens("partial", ids, settings.partial_refunds), part, 1.0)
        days = delays(KeyedDraws(self.seed, "refund delay"), ids, settings.refund_delay) // DAY
        return rows, np.maximum(_part(sold_minor, share), 1), np.maximum(days.astype(np.int64), 1)

    def _swing(self, purchase_id: Array) -> Array:
        return 2 * KeyedDraws(self.seed, "final amount").each(purchase_id) - 1

    def _tip(self, swing: Array) -> Array:
        """The spread narrows on both sides near a limit, so that the mean stays as it was set."""
        tip = self.settings.tip
        return tip + swing * min(self.settings.tip_spread, tip, LARGEST_TIP - tip)

    def _happens(self, name: str, purchase_id: Array, chance: Array | float) -> Array:
        return KeyedDraws(self.seed, name).each(purchase_id) < chance


def is_undoubted(sales: Rows) -> Array:
    """Genuine, and never taken for fraud."""
    return (sales.fraud_type == FraudType.NONE) & np.isinf(sales.reported)


def delays(draws: KeyedDraws, keys: Array, median: float) -> Array:
    """Lognormal delays by the Box-Muller method, cut at five times the median."""
    normal = np.sqrt(-2 * np.log1p(-draws.each(keys))) * np.cos(2 * np.pi * draws.each(keys, 1))
    return median * np.minimum(np.exp(_DELAY_SIGMA * normal), 5)


def _part(amount_minor: Array, share: Array) -> Array:
    return divide_half_up(amount_minor * np.rint(share * MILLION).astype(np.int64), MILLION)
