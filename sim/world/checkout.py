"""How a purchase is paid for: its channel, its device, its distance and its flaws.

Fraud is written over purchases made here, so whatever a fraudster does not change looks genuine.
"""

import numpy as np

from ...core.columns import Array
from ...core.streams import KeyedDraws
from ...core.units import DAY, HOUR
from ...core.vocabulary import BadDetails, Channel
from ...core.world import Purchases
from ...fraud.attacks.market import FARTHEST_KM, SHORT_IDS, Visits, far_km
from ..scenario.world import TrafficSettings
from .economy import MONTH_DAYS, Economy, Subscriptions
from .spending import SPENDING

# All assumed.
WORN_CHIP_SHARE = 0.015
VPN_SHARE = 0.06
# Phone, computer, one shared at home, a fingerprint that strangers share, one never seen again.
_DEVICE_SHARES = np.cumsum([0.48, 0.30, 0.08, 0.06])
_COMPUTER = 1
PEOPLE_A_COMMON_DEVICE = 200


class Checkout:
    def __init__(self, seed: int, economy: Economy, traffic: TrafficSettings) -> None:
        self._economy = economy
        self._expired = traffic.expired_card
        self._typed_flaws = np.cumsum(  # in the order of `BadDetails`
            [traffic.mistyped_number, traffic.unknown_number, self._expired, traffic.wrong_code]
        )
        self._kinds = KeyedDraws(seed, "device kinds")
        self._addresses = KeyedDraws(seed, "addresses")
        self._fingerprints = KeyedDraws(seed, "fingerprints")

    def in_person(self, rng: np.random.Generator, visits: Visits) -> Purchases:
        purchases, person = self._begin(rng, visits)
        tap, wear, age = rng.random((3, len(visits)), np.float32)
        purchases.channel[tap < self._economy.people.taps[person]] = Channel.CONTACTLESS
        swiped = (wear < WORN_CHIP_SHARE) | ~self._economy.shops.has_chip_reader[visits.merchant]
        purchases.channel[swiped] = Channel.SWIPE
        purchases.flaw[age < self._expired / 10] = BadDetails.EXPIRED
        purchases.distance_km[:] = self._to_merchant_km(person, visits.merchant)
        return purchases

    def remotely(self, rng: np.random.Generator, visits: Visits, phone: bool) -> Purchases:
        purchases, person = self._begin(rng, visits)
        call, typing = rng.random((2, len(visits)))
        purchases.channel[:] = Channel.ONLINE
        purchases.flaw[:] = (self._typed_flaws.searchsorted(typing, "right") + 1) % len(BadDetails)
        purchases.device[:], purchases.distance_km[:] = self._devices(person, visits.time)
        category = self._economy.shops.category[visits.merchant]
        keyed = np.flatnonzero(call < phone * SPENDING.keyed[category])
        purchases.channel[keyed] = Channel.KEYED
        purchases.device[keyed] = -1
        purchases.distance_km[keyed] = self._to_merchant_km(person[keyed], visits.merchant[keyed])
        return purchases

    def bill(self, rng: np.random.Generator, due: Subscriptions, day: int) -> Purchases:
        purchases, _ = self._begin(rng, Visits(day * DAY + due.time_of_day, due.card, due.merchant))
        purchases.amount_minor[:] = due.amount_minor
        purchases.channel[:] = Channel.RECURRING
        purchases.flaw[rng.random(len(due)) < self._expired] = BadDetails.EXPIRED
        # A blocked card fails once, and then its holder gives the merchant the new number.
        purchases.details_time -= MONTH_DAYS * DAY
        return purchases

    def _begin(self, rng: np.random.Generator, visits: Visits) -> tuple[Purchases, Array]:
        count, person = len(visits), self._economy.wallets.cardholder[visits.card].astype(np.intp)
        purchases = Purchases(
            purchase_id=rng.integers(2**62, size=count),
            time=visits.time,
            card=visits.card.astype(np.int32),
            merchant=visits.merchant.astype(np.int32),
            amount_minor=self._economy.amounts(rng, person, visits.merchant),
            channel=np.full(count, Channel.CHIP, np.int8),
            device=np.full(count, -1),
            distance_km=np.full(count, np.nan),
            flaw=np.zeros(count, np.int8),
            details_time=visits.time.copy(),
            charge_delay=np.zeros(count),
            fraud_type=np.zeros(count, np.int8),
            episode=np.full(count, -1),
            report_delay=np.full(count, np.inf),
            report_time=np.full(count, np.inf),
        )
        return purchases, person

    def _devices(self, person: Array, time: Array) -> tuple[Array, Array]:
        """Each payer's device, and how far from home its internet address seems to be."""
        people, day = self._economy.people, (time / DAY).astype(int)
        sitting = (person << 24) + (time / (3 * HOUR)).astype(int)  # one device for a while
        kind = _DEVICE_SHARES.searchsorted(self._kinds.each(sitting))
        replaced = (people.phase_days[person] * (kind + 1) + day) // people.device_days[person]
        own = (person << 24) + replaced
        common = (person // 2) % (len(people) // PEOPLE_A_COMMON_DEVICE + 1)
        device = np.choose(kind, [own, own, person // 2, common, sitting]) * 8 + kind
        # A computer keeps its address, as a fraudster's does. The others get one for a sitting.
        address = np.where(kind == _COMPUTER, -own, sitting)
        return self._fingerprints.each(device) * SHORT_IDS, self._address_km(person, day, address)

    def _address_km(self, person: Array, day: Array, address: Array) -> Array:
        economy, uniform = self._economy, self._addresses.each(address)
        distance_km = 12 * (uniform / (1 - uniform)) ** 0.6  # addresses are only roughly placed
        town = economy.town_on(person, day)
        away = np.flatnonzero(town != economy.people.town[person])
        distance_km[away] += self._from_home_km(person[away], *economy.towns_km[:, town[away]])
        hidden = np.flatnonzero(self._addresses.each(address, 1) < VPN_SHARE)
        distance_km[hidden] = far_km(uniform[hidden])
        return distance_km.clip(max=FARTHEST_KM)

    def _to_merchant_km(self, person: Array, merchant: Array) -> Array:
        shops = self._economy.shops
        return self._from_home_km(person, shops.x_km[merchant], shops.y_km[merchant])

    def _from_home_km(self, person: Array, x_km: Array, y_km: Array) -> Array:
        people = self._economy.people
        return np.sqrt(
            (x_km - people.home_x_km[person]) ** 2 + (y_km - people.home_y_km[person]) ** 2
        )
