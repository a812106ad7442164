"""A bot tries a list of cards with tiny payments at one merchant. Live cards are spent later."""

from typing import Annotated

import numpy as np
from pydantic import Field

from ...core.columns import Array
from ...core.units import DAY, MINUTE, Count, Duration, Share, at_most
from ...core.vocabulary import BadDetails, Category, FraudType
from ...core.world import Purchases
from .attack import Amount, Attack, Attempts, Categories, Gap, NeverNoticed, Targets, Weight
from .episodes import Episodes
from .market import SHORT_IDS, far_address
from .stolen_details import RESELLABLE

LARGEST_TEST_MINOR = 200
SLOW_BOT = 60  # a careful bot leaves this many times longer between cards (assumed)


class CardTesting(Attack):
    kind = FraudType.CARD_TESTING
    remote = True

    weight: Weight = 39
    attempts: Attempts = 3
    gap: Gap = 25 * MINUTE
    never_noticed: NeverNoticed = 0.2
    amount_minor: Amount = 16_000
    categories: Targets = RESELLABLE
    tested_at: Categories = [Category.DIGITAL, Category.CHARITY, Category.TRANSIT]
    """The kinds of merchant whose checkout the bot uses (assumed)."""
    cards_a_burst: Count = Field(default=15, ge=1, le=1_000_000)
    """How many cards a bot tries at one merchant (assumed)."""
    test_gap: Annotated[Duration, Field(gt=0), at_most(DAY)] = 6
    """The time from one card's test to the next (assumed)."""
    bad_details: Share = 0.5
    """The share of the cards not spent later whose number, date or code is wrong (assumed)."""
    cashed_out: Share = 0.2
    """The share of tested cards that are then spent (assumed: a third of the live ones)."""
    cash_out_after: Annotated[Duration, Field(gt=0), at_most(5 * DAY)] = 1.5 * DAY
    """The median time from a card's test to its first purchase (assumed)."""

    def sizes(self, rng: np.random.Generator, count: int) -> Array:
        return 1 + super().sizes(rng, count) * (rng.random(count) < self.cashed_out)

    def gaps(self, rng: np.random.Generator, step: Array, patient: Array) -> Array:
        wait = rng.lognormal(np.log(self.cash_out_after), 0.7, len(step))
        return np.where(step == 1, wait, super().gaps(rng, step, patient))

    def starts(self, episodes: Episodes) -> Array:
        rng, burst = episodes.rng, self._bursts(episodes)
        bursts, length = burst[-1] + 1, episodes.end - episodes.start
        pace = self.test_gap * np.where(rng.random(bursts) < episodes.difficulty, SLOW_BOT, 1)
        begins = (np.arange(bursts) + rng.random(bursts)) * length / bursts
        turn = np.arange(episodes.count) - burst.searchsorted(burst) + rng.random(episodes.count)
        return episodes.start + (begins[burst] + turn * pace[burst]) % length

    def carry_out(self, episodes: Episodes) -> Purchases:
        rng, market, burst = episodes.rng, episodes.market, self._bursts(episodes)
        listed = market.cards(rng, episodes.count)
        listed = listed[market.issuer[listed].argsort(kind="stable")]  # lists are sold by bank
        card, test = episodes.each(listed), np.flatnonzero(episodes.step == 0)
        merchant = episodes.targets(card, self.categories)
        merchant[test] = market.merchants(rng, listed, episodes.time[test], self.tested_at)[burst]
        purchases = episodes.buy(card, merchant)
        episodes.spend(purchases, self.amount_minor, episodes.careless())
        episodes.use_own_devices(purchases, cards_a_device=3)
        episodes.type_in_details(purchases)
        episodes.ship_elsewhere(purchases)

        tiny_minor = rng.uniform(50, LARGEST_TEST_MINOR, len(test))
        priced_minor = market.price(rng, merchant[test], tiny_minor)
        purchases.amount_minor[test] = priced_minor.clip(max=LARGEST_TEST_MINOR)
        # A careful bot takes a new fingerprint and a nearby address for every card.
        one_bot = (rng.random(len(test)) >= episodes.difficulty)[burst]
        device = rng.integers(SHORT_IDS, size=len(test))
        purchases.device[test] = np.where(one_bot, device[burst], device)
        bot, address = test[one_bot], rng.random(len(test))[burst[one_bot]]
        purchases.distance_km[bot], purchases.ip_country[bot] = far_address(address)
        dead = (np.bincount(episodes.episode) == 1) & (rng.random(len(test)) < self.bad_details)
        flaws = [BadDetails.UNKNOWN_NUMBER, BadDetails.EXPIRED, BadDetails.WRONG_CODE]
        purchases.flaw[test] = np.where(dead, rng.choice(flaws, len(test)), BadDetails.NONE)
        return purchases

    def _bursts(self, episodes: Episodes) -> Array:
        """The burst in which each episode's card is tested."""
        bursts = max(1, round(episodes.count / self.cards_a_burst))
        return np.arange(episodes.count) * bursts // episodes.count
