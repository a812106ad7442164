"""One named merchant's trade: its customers, its hours and its amounts.

A merchant knows its sales, and not the purchases that were declined. So more are drawn, by as many
as are expected to be lost. Turns are spread evenly, so that even a small shop's month adds up.
"""

from statistics import NormalDist

import numpy as np

from ...actors.back_office.settings import LifecycleSettings
from ...actors.settings import CustomerSettings, RiskSettings
from ...core.columns import Array
from ...core.settings import slug
from ...core.streams import KeyedDraws, stream
from ...core.units import DAY, HOUR
from ...core.vocabulary import FUNDING_OF, Category, Channel, Funding
from ...core.world import Cards
from ...fraud.attacks.market import Visits
from ..scenario.parties import NamedMerchant
from ..scenario.schema import Scenario
from .economy import Subscriptions
from .prices import as_priced
from .rhythm import Rhythm, busy_hours
from .society import MONTH_DAYS, Society, customers_of
from .spending import IN_PERSON_HOURS, REMOTE_HOURS, SPENDING, WEEKDAYS_FROM_MONDAY
from .weighted import WeightedDraws, evenly

_WAYS = np.array([Channel.CHIP, Channel.ONLINE, Channel.KEYED, Channel.RECURRING], np.int8)
# In the baseline, by way: the purchases lost to wrong details, challenges and voids, and those
# that meet code 05 at a small amount.
_LOST, _SUSPECTED = np.array([[0.005, 0.019, 0.022, 0.028], [0.002, 0.013, 0.022, 0.031]])
_TRIAL_PURCHASES = 10_000
_BANDS = np.append(np.linspace(0, 0.9, 19), np.linspace(0.91, 1, 10))  # of its sales, by size
_LEVELS = np.linspace(0, 1, 401)
_NORMAL = np.array([*map(NormalDist().inv_cdf, _LEVELS.clip(0.0008, 0.9992))])


class NamedBusiness:
    def __init__(self, scenario: Scenario, society: Society, place: int) -> None:
        self.settings = own = scenario.merchants[place]
        self.id, self._society, self._seed = society.made_up + place, society, scenario.seed
        self.volume_minor = max(1, round(own.monthly_volume_minor * scenario.traffic.scale))
        self._name, self._draws = slug(own.name), KeyedDraws(scenario.seed, "named", slug(own.name))
        self.monthly = own.sales_a_month * scenario.traffic.scale  # purchases, once it is settled

        taken_apart = own.subscriptions + own.by_phone
        remote = own.remote_share
        remote = max(SPENDING.remote[own.category], taken_apart) if remote is None else remote
        self._ways = np.array([1 - remote, remote - taken_apart, own.by_phone, own.subscriptions])
        self._ways = self._ways.clip(0)
        usual_pressure = 0.1 + 0.9 * remote
        self.pressure = usual_pressure if own.fraud_pressure is None else own.fraud_pressure
        self.rhythm = _rhythm(own, remote)
        self._shape = _shape(own, float(society.shops.ticket_spread[self.id]))
        self._tried_below = _BANDS  # the share of its purchases below each edge of a band
        self._level = (
            own.ticket_minor / self._unpriced(evenly(np.arange(_TRIAL_PURCHASES), 0)).mean()
        )
        credit_share = own.credit_share
        credit_share = scenario.population.credit_share if credit_share is None else credit_share
        self._cards, self._weights = self._customers(
            customers_of(own, scenario.traffic.scale), credit_share
        )
        self._payers = WeightedDraws(self._weights)

    def add_spending(self, monthly_minor: Array) -> None:
        """Add what each card is expected to spend here."""
        monthly_minor[self._cards] += self.volume_minor * self._payers.chances

    def settle(self, cards: Cards) -> None:
        """Find how many purchases, of what size, leave the sales that were asked for."""
        own, rng, turn = self.settings, self._stream("trial"), np.arange(_TRIAL_PURCHASES)
        card, way = (
            self.payers(rng, len(turn)),
            WeightedDraws(self._ways).pick(rng.random(len(turn))),
        )

        def trial() -> tuple[Array, Array]:
            amount_minor = self.amounts(self._stream("trial prices"), turn)
            return amount_minor, _chance_of_sale(own, cards, card, way, amount_minor).clip(0.05)

        # Large purchases fail more often, so more are tried, and the sales keep their shape.
        for _ in range(2):
            band, (_, sold) = _BANDS[1:-1].searchsorted(self._rank(turn)), trial()
            tries, sales = (np.bincount(band, each, len(_BANDS) - 1) + 1 for each in (None, sold))
            tried = np.append(0, np.diff(_BANDS) * tries / sales)
            self._tried_below = tried.cumsum() / tried.sum()
        for _ in range(4):
            amount_minor, sold = trial()
            ticket_minor = np.average(amount_minor * _final_share(own, way), weights=sold)
            self._level *= own.ticket_minor / ticket_minor
        _, sold = trial()
        drawn, kept = np.bincount(way, minlength=len(_WAYS)), np.bincount(way, sold, len(_WAYS))
        self._ways *= np.divide(drawn, kept, np.ones(len(_WAYS)), where=kept > 0)
        self.monthly *= self._ways.sum()
        self._ways /= self._ways.sum()
        self.subscriptions = self._subscribe(round(self.monthly * self._ways[-1]))

    def on(self, day: int) -> tuple[Visits, Array, Array]:
        """The day's visits, with the way and the amount of each. Subscriptions are apart."""
        rng, daily = self._stream(day), self.monthly * self._ways[:-1].sum() / MONTH_DAYS
        turn = np.arange(*(self._turns_by(each, daily) for each in (day, day + 1)))
        time = self.rhythm.moments(rng.random(len(turn)), day * DAY, (day + 1) * DAY)
        way = _WAYS[WeightedDraws(self._ways[:-1]).pick(rng.random(len(turn)))]
        visits = Visits(time, self.payers(rng, len(turn)), np.full(len(turn), self.id))
        return visits, way, self.amounts(rng, turn)

    def sample(
        self, rng: np.random.Generator, count: int, time: float
    ) -> tuple[Visits, Array, Array]:
        """The same for some purchases of any way, within a week of a time."""
        moments = self.rhythm.moments(rng.random(count), time, time + 7 * DAY)
        way = _WAYS[WeightedDraws(self._ways).pick(rng.random(count))]
        visits = Visits(moments, self.payers(rng, count), np.full(count, self.id))
        return visits, way, self.amounts(rng, np.arange(count))

    def payers(self, rng: np.random.Generator, count: int) -> Array:
        return self._cards[self._payers.pick(rng.random(count))]

    def amounts(self, rng: np.random.Generator, turn: Array) -> Array:
        amount_minor = self._level * self._unpriced(self._rank(turn))
        if self.settings.percentiles:
            return np.rint(amount_minor).clip(1).astype(np.int64)
        shops = self._society.shops
        shops.log_ticket_minor[self.id] = np.log(self._level)  # on which its list of prices hangs
        return as_priced(rng, shops, np.full(len(turn), self.id), amount_minor)

    def _rank(self, turn: Array) -> Array:
        """The share of its sales that are smaller than each purchase."""
        return np.interp(evenly(turn, self._draws.one(0)), self._tried_below, _BANDS)

    def _unpriced(self, uniform: Array) -> Array:
        return np.exp(np.interp(uniform, *self._shape))

    def _turns_by(self, day: int, daily: float) -> int:
        """Days differ by chance, but what one gains the next gives back."""
        done = [daily * self.rhythm.done_by(each * DAY) for each in (day - 1, day, day + 1)]
        room = min(done[1] - done[0], done[2] - done[1])
        return int(done[1] + (self._draws.one(day, 1) - 0.5) * min(room, 2.5 * room**0.5))

    def _customers(self, count: int, credit_share: float) -> tuple[Array, Array]:
        """Their cards, with a weight for each. Dear goods are bought by those who can pay."""
        people, wallets, rng = (
            self._society.people,
            self._society.wallets,
            self._stream("customers"),
        )
        means = np.minimum(people.income_minor / (40 * self.settings.ticket_minor), 1)
        is_customer = np.zeros(len(people), bool)
        is_customer[(rng.exponential(size=len(people)) / means**3).argsort()[:count]] = True
        cards = np.flatnonzero(is_customer[wallets.cardholder])
        holder, on_credit = wallets.cardholder[cards], wallets.is_credit[cards].view(np.int8)
        weights = (people.activity * means**3)[holder] * (wallets.use[cards] + 1e-6)
        shares = np.array([1 - credit_share, credit_share])
        return cards, weights * shares[on_credit] / np.bincount(on_credit, weights)[on_credit]

    def _subscribe(self, count: int) -> Subscriptions:
        rng = self._stream("subscriptions")
        return Subscriptions(
            day=rng.permutation(count) % MONTH_DAYS,
            time_of_day=rng.uniform(0, 23 * HOUR) + rng.uniform(0, HOUR, count),
            card=self.payers(rng, count),
            merchant=np.full(count, self.id),
            amount_minor=self.amounts(rng, np.arange(count)),
        )

    def _stream(self, name: str | int) -> np.random.Generator:
        return stream(self._seed, "named", self._name, name)


def _rhythm(merchant: NamedMerchant, remote: float) -> Rhythm:
    at_tills = IN_PERSON_HOURS * busy_hours()[merchant.category]
    usual = (1 - remote) * at_tills / at_tills.sum() + remote * REMOTE_HOURS / REMOTE_HOURS.sum()
    weekdays = np.array(merchant.weekdays or WEEKDAYS_FROM_MONDAY)
    return Rhythm.of(np.array(merchant.hours or usual), weekdays)


def _shape(merchant: NamedMerchant, spread: float) -> tuple[Array, Array]:
    """Shares of its sales, and the logarithm of the amount that each does not exceed."""
    if not merchant.percentiles:
        return _LEVELS, spread * _NORMAL
    ranks, amounts_minor = np.array(sorted(merchant.percentiles.items())).T
    return ranks / 100, np.log(amounts_minor)


def _chance_of_sale(
    merchant: NamedMerchant, cards: Cards, card: Array, way: Array, amount_minor: Array
) -> Array:
    """Under the usual settings, so that a what-if on them or on 3-D Secure keeps its purchases."""
    is_debit = FUNDING_OF[cards.product] != Funding.CREDIT
    most_minor = np.where(is_debit, RiskSettings().daily_debit_limit_minor, np.inf)
    most_minor = np.minimum(most_minor, cards.available_minor)

    def approved(card: Array) -> Array:
        large_minor = np.maximum(cards.monthly_spend_minor[card] / 5, 100_00)
        wariness = (1 + amount_minor / large_minor) ** 0.72 * np.exp(merchant.risk_points / 10)
        return (
            (card >= 0)
            * (amount_minor <= most_minor[card])
            * (1 - _SUSPECTED[way] * wariness).clip(0)
        )

    first, is_there = approved(card), _WAYS[way] != Channel.RECURRING
    second = is_there * CustomerSettings().other_card * approved(cards.backup[card])
    return (first + (1 - first) * second) * (1 - _LOST[way])


def _final_share(merchant: NamedMerchant, way: Array) -> Array:
    """What clears, over what is asked for."""
    usual = LifecycleSettings()
    tip = usual.tip * (merchant.category is Category.RESTAURANT) * (_WAYS[way] == Channel.CHIP)
    return 1 + tip - usual.hotel_unused * (merchant.category is Category.HOTEL)
