"""A day's genuine purchases: shopping, subscriptions, flash sales, surges and group deals."""

from collections.abc import Iterator

import numpy as np

from ...core.streams import stream
from ...core.units import DAY, MINUTE, resolve
from ...core.world import Purchases
from ...fraud.attacks.market import Visits
from ..scenario.world import GroupDeal, Surge, TrafficSettings
from .checkout import Checkout
from .economy import Economy
from .shopping import Shopping
from .society import MONTH_DAYS
from .spending import HABITUAL

# All assumed.
FLASH_SALE_SHARE = 0.015  # of remote purchases
FLASH_SALE_BUYERS = 30
FLASH_SALE_LENGTH = 8 * MINUTE


class Traffic:
    def __init__(
        self, seed: int, economy: Economy, settings: TrafficSettings, start: float
    ) -> None:
        self._seed, self._economy, self._settings, self._start = seed, economy, settings, start
        self._checkout = Checkout(seed, economy, settings)
        self.in_person = Shopping(seed, economy, self._checkout, remote=False)
        self.remote = Shopping(seed, economy, self._checkout, remote=True)

    def exposure(self, remote: bool) -> float:
        return 1.0

    def expected(self, start: float, end: float) -> float:
        """How many purchases a period holds on average, without surges and deals."""
        bills = len(self._economy.subscriptions) * (end - start) / (MONTH_DAYS * DAY)
        ways = (self.in_person, self.remote)
        return bills + sum(way.daily * way.rhythm.between(start, end) for way in ways)

    def on(self, day: int) -> Iterator[Purchases]:
        """The day's purchases, in several batches and in no order."""
        rng = stream(self._seed, "traffic", day)
        yield self.in_person.pay(rng, self.in_person.visits(day))
        yield self._remote_purchases(rng, day)
        subscriptions = self._economy.subscriptions
        due = slice(*subscriptions.day.searchsorted([day % MONTH_DAYS, day % MONTH_DAYS + 1]))
        yield self._checkout.bill(rng, subscriptions.take(due), day)
        for number, surge in enumerate(self._settings.surges):
            yield from self._surge(number, surge, day)
        for number, deal in enumerate(self._settings.group_deals):
            yield from self._sign_ups(number, deal, day)

    def _remote_purchases(self, rng: np.random.Generator, day: int) -> Purchases:
        """Some buyers are drawn to a flash sale or an appeal: one merchant, moment and price."""
        visits = self.remote.visits(day)
        casual = np.flatnonzero(HABITUAL[self.remote.category[visits.merchant]])
        sales = rng.poisson(len(casual) * FLASH_SALE_SHARE / FLASH_SALE_BUYERS)
        opener = np.repeat(rng.choice(casual, sales), FLASH_SALE_BUYERS)
        buyer = rng.choice(casual, len(opener))
        visits.merchant[buyer] = visits.merchant[opener]
        rush = visits.time[opener] + rng.exponential(FLASH_SALE_LENGTH, len(buyer))
        visits.time[buyer] = np.where(rush < (day + 1) * DAY, rush, visits.time[buyer])
        purchases = self.remote.pay(rng, visits)
        purchases.amount_minor[buyer] = purchases.amount_minor[opener]
        return purchases

    def _surge(self, number: int, surge: Surge, day: int) -> Iterator[Purchases]:
        begins = resolve(surge.start, self._start)
        start, end = max(begins, day * DAY), min(begins + surge.duration, (day + 1) * DAY)
        if start >= end:
            return
        rng = stream(self._seed, "surge", number, day)
        for way in (self.in_person, self.remote):
            count = rng.poisson((surge.multiplier - 1) * way.daily * way.rhythm.between(start, end))
            time, card = way.moments(rng.random(count), start, end), way.cards(rng, count)
            visits = Visits(time, card, way.usual_merchants(rng, card, time))
            if surge.categories:
                visits = visits.take(np.isin(way.category[visits.merchant], surge.categories))
            yield way.pay(rng, visits)

    def _sign_ups(self, number: int, deal: GroupDeal, day: int) -> Iterator[Purchases]:
        opens = resolve(deal.start, self._start)
        closes = opens + deal.duration
        if closes <= day * DAY or opens >= (day + 1) * DAY:
            return
        rng, economy = stream(self._seed, "group-deal", number), self._economy
        person = np.flatnonzero(rng.random(len(economy.people)) < deal.share * economy.shops_around)
        time = self.remote.moments(rng.random(len(person)), opens, closes)
        card = economy.wallets.pick(rng, person)
        merchant = self.remote.merchants(rng, card[:1], time[:1], [deal.category])
        visits = Visits(time, card, merchant.repeat(len(card))).take(time // DAY == day)
        purchases = self._checkout.sign_up(stream(self._seed, "group-deal", number, day), visits)
        purchases.amount_minor[:] = deal.price_minor
        purchases.charge_delay[:] = closes - purchases.time
        yield purchases
