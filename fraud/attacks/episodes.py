"""Episodes under way: the rows that an attack fills in, and the moves that attacks share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.columns import Array
from ...core.orders import Check, Shipping
from ...core.vocabulary import Category, Channel
from ...core.world import Purchases
from .market import SHORT_IDS, Market, Visits, email_domain, far_address

# All assumed.
AMOUNT_SPREAD = 0.8  # the standard deviation of log amounts
OLDEST_EMAIL_DAYS = 1_500  # thieves buy old addresses too
GUESSED_ADDRESS = 0.35
SHIPPED_ABROAD = 0.1


@dataclass
class Episodes:
    """An episode is one attack on one card. Arrays have a row for each attempt."""

    rng: np.random.Generator
    market: Market
    start: float  # of the period in which they begin
    end: float
    difficulty: float
    count: int
    episode: Array  # counts up from 0
    step: Array  # 0 for an episode's first attempt
    time: Array

    def each(self, by_episode: Array) -> Array:
        return by_episode[self.episode]

    def careless(self) -> Array:
        """Who lets one more sign show. The others copy their victim in that respect."""
        return self.each(self.rng.random(self.count) >= self.difficulty)

    def victims(self) -> Array:
        return self.each(self.market.cards(self.rng, self.count))

    def targets(
        self, card: Array, categories: Sequence[Category], near: Array | None = None
    ) -> Array:
        """Merchants of the categories that the fraudster favours, or else the victim's own."""
        usual = self.market.usual_merchants(self.rng, card, self.time)
        if not categories:
            return usual
        near = card if near is None else near
        chosen = self.market.merchants(self.rng, near, self.time, categories)
        # A merchant that worked once is often tried again.
        again = self.rng.random(len(card)) < 0.4
        chosen = np.where(again, self.each(chosen[self.step == 0]), chosen)
        return np.where(self.careless(), chosen, usual)

    def buy(
        self,
        card: Array,
        merchant: Array,
        near: Array | None = None,
        channel: Array | Channel = Channel.ONLINE,
    ) -> Purchases:
        """Purchases just as the victims would make them, for an attack to alter."""
        purchases = self.market.pay(self.rng, Visits(self.time, card, merchant), near, channel)
        purchases.details_age[:] = self.time - self.each(self.time[self.step == 0])
        return purchases

    def spend(self, purchases: Purchases, median_minor: int, rows: Array) -> None:
        amount_minor = self.rng.lognormal(np.log(median_minor), AMOUNT_SPREAD, len(rows))
        price = self.market.price(self.rng, purchases.merchant, amount_minor)
        purchases.amount_minor[rows] = price[rows]

    def spend_on_victims(self, categories: Sequence[Category], median_minor: int) -> Purchases:
        """The plainest attack: any cards, on which the careless spend more and elsewhere."""
        card = self.victims()
        purchases = self.buy(card, self.targets(card, categories))
        self.spend(purchases, median_minor, self.careless())
        return purchases

    def use_own_devices(self, purchases: Purchases, cards_a_device: int) -> None:
        """The careless show a device of their own, and a distant internet address."""
        gangs = self.count // cards_a_device + 1
        gang = self.each(self.rng.integers(gangs, size=self.count))
        device = self.rng.integers(SHORT_IDS, size=gangs)
        distance_km, country = far_address(self.rng.random(gangs))
        online = purchases.channel == Channel.ONLINE
        np.copyto(purchases.device, device[gang], where=online & self.careless())
        is_distant = online & self.careless()
        np.copyto(purchases.distance_km, distance_km[gang], where=is_distant)
        np.copyto(purchases.ip_country, country[gang], where=is_distant)

    def type_in_details(self, purchases: Purchases) -> None:
        """A thief has no saved card. The careless use a new email, and some guess the address."""
        age, domain, guess = map(self.each, self.rng.random((3, self.count)))
        purchases.code_check[purchases.channel != Channel.RECURRING] = Check.PASS
        own = self.careless() & (purchases.email_domain >= 0)
        purchases.email_domain[own] = email_domain(domain[own], is_spare=True)
        purchases.email_age_days[own] = np.floor(OLDEST_EMAIL_DAYS * age[own] ** 3)
        guessed = self.careless() & (guess < GUESSED_ADDRESS)
        purchases.address_check[guessed & (purchases.address_check == Check.PASS)] = Check.FAIL

    def ship_elsewhere(self, purchases: Purchases) -> None:
        """The careful have the goods sent to the victim, and take them from the doorstep."""
        rows = self.careless() & (purchases.shipping == Shipping.BILLING)
        abroad = self.each(self.rng.random(self.count) < SHIPPED_ABROAD)
        purchases.shipping[rows] = np.where(abroad[rows], Shipping.ABROAD, Shipping.ELSEWHERE)
