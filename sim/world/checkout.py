"""How a purchase is paid for: its channel, the details given, and what is wrong with them.

Fraud is written over purchases made here, so whatever a fraudster does not change looks genuine.
Every figure is assumed.
"""

import numpy as np

from ...core.columns import Array
from ...core.orders import HOME, Check, Shipping
from ...core.streams import KeyedDraws
from ...core.units import DAY, YEAR
from ...core.vocabulary import BadDetails, Category, Channel
from ...core.world import Purchases
from ...fraud.attacks.market import Visits, email_domain
from ..scenario.world import TrafficSettings
from .devices import Devices
from .economy import Subscriptions
from .prices import as_billed
from .society import Society
from .spending import SPENDING
from .turnover import OLDEST_DETAILS

WORN_CHIP_SHARE = 0.015
SAVED_CARD_SHARE = 0.4  # of the pairs of a card and an online shop
# After a card changes, some holders tell a merchant at once. The rest do so only in time.
UPDATED_AT_ONCE, MEAN_UPDATE_DELAY = 0.35, 60 * DAY
OLD_ADDRESS_SHARE = 0.04  # of cards, whose issuer has another address than its holder gives
ADDRESS_SLIP_SHARE = 0.03
SECOND_EMAIL_SHARE = 0.07  # a new or throwaway address, kept for one merchant
_SHIPPING_SHARES = np.cumsum([0.85, 0.14])  # in the order of `Shipping`
_SHIPS = np.isin(list(Category), [Category.RETAIL, Category.ELECTRONICS, Category.SUPERMARKET])


class Checkout:
    def __init__(self, seed: int, society: Society, traffic: TrafficSettings) -> None:
        self._society, self._devices = society, Devices(seed, society)
        self._typed_flaws = np.cumsum(  # in the order of `BadDetails`
            [
                traffic.mistyped_number,
                traffic.unknown_number,
                traffic.expired_card,
                traffic.wrong_code,
            ]
        )
        self._accounts, self._people = KeyedDraws(seed, "accounts"), KeyedDraws(seed, "emails")

    def in_person(self, rng: np.random.Generator, visits: Visits, near: Array) -> Purchases:
        """A chain is visited in the town where the holder of the card in `near` is."""
        purchases, person = self._begin(rng, visits)
        tap, wear = rng.random((2, len(visits)), np.float32)
        purchases.channel[tap < self._society.people.taps[person]] = Channel.CONTACTLESS
        swiped = (wear < WORN_CHIP_SHARE) | ~self._society.shops.has_chip_reader[visits.merchant]
        purchases.channel[swiped] = Channel.SWIPE
        purchases.distance_km[:] = self._to_merchant_km(visits, near)
        return purchases

    def remotely(
        self,
        rng: np.random.Generator,
        visits: Visits,
        channel: Array | Channel | None,
        saved_share: float = SAVED_CARD_SHARE,
    ) -> Purchases:
        """With no channel given, most are online and some by phone."""
        purchases, person = self._begin(rng, visits)
        category, (call, typing) = self._category(visits), rng.random((2, len(visits)))
        if channel is None:
            channel = np.where(call < SPENDING.keyed[category], Channel.KEYED, Channel.ONLINE)
        purchases.channel[:] = channel
        online, keyed = (purchases.channel == each for each in (Channel.ONLINE, Channel.KEYED))
        purchases.device[online], purchases.distance_km[online], purchases.ip_country[online] = (
            self._devices.at(person[online], visits.time[online])
        )
        purchases.distance_km[keyed] = self._to_merchant_km(visits.take(keyed), visits.card[keyed])

        account = visits.card.astype(np.int64) << 20 | visits.merchant  # a card at a merchant
        is_saved = ~keyed & (~online | (self._accounts.each(account) < saved_share))
        lag = -np.log((1 - self._accounts.each(account, 1)) / (1 - UPDATED_AT_ONCE))
        purchases.details_age[:] = is_saved * (lag * MEAN_UPDATE_DELAY).clip(0, OLDEST_DETAILS)
        flaw = (self._typed_flaws.searchsorted(typing, "right") + 1) % len(BadDetails)
        purchases.flaw[:] = flaw * ~is_saved
        purchases.code_check[:] = np.where(is_saved, Check.NOT_PROVIDED, Check.PASS)
        self._give_addresses(rng, purchases, _SHIPS[category] & (online | keyed))
        purchases.email_domain[~keyed], purchases.email_age_days[~keyed] = self._emails(
            person[~keyed], account[~keyed], visits.time[~keyed]
        )
        return purchases

    def sign_up(self, rng: np.random.Generator, visits: Visits) -> Purchases:
        return self.remotely(rng, visits, Channel.ONLINE, saved_share=0)

    def bill(self, rng: np.random.Generator, due: Subscriptions, day: int) -> Purchases:
        visits = Visits(day * DAY + due.time_of_day, due.card, due.merchant)
        purchases = self.remotely(rng, visits, Channel.RECURRING)
        purchases.amount_minor[:] = as_billed(rng, self._category(visits), due.amount_minor)
        return purchases

    def _begin(self, rng: np.random.Generator, visits: Visits) -> tuple[Purchases, Array]:
        purchases = Purchases(
            purchase_id=rng.integers(2**62, size=len(visits)),
            time=visits.time,
            card=visits.card.astype(np.int32),
            merchant=visits.merchant.astype(np.int32),
            amount_minor=self._society.amounts(rng, visits.card, visits.merchant),
        )
        return purchases, self._society.wallets.cardholder[visits.card].astype(np.intp)

    def _give_addresses(self, rng: np.random.Generator, purchases: Purchases, ships: Array) -> None:
        slip, parcel = rng.random((2, len(purchases)), np.float32)
        has_moved = self._people.each(purchases.card, 2) < OLD_ADDRESS_SHARE
        check = np.where(has_moved | (slip < ADDRESS_SLIP_SHARE), Check.FAIL, Check.PASS)
        is_foreign = self._society.wallets.country[purchases.card] != HOME
        purchases.address_check[:] = np.where(is_foreign, Check.UNAVAILABLE, check)
        # A foreign card is billed in its own country, so what comes here has gone abroad.
        shipping = np.where(is_foreign, Shipping.ABROAD, _SHIPPING_SHARES.searchsorted(parcel))
        purchases.shipping[:] = np.where(ships, shipping, -1)

    def _emails(self, person: Array, account: Array, time: Array) -> tuple[Array, Array]:
        """The domain and the age in days. An address is kept for years, a second for months."""
        is_second = self._accounts.each(account, 2) < SECOND_EMAIL_SHARE
        owner, life = (
            np.where(is_second, ~account, person),
            np.where(is_second, YEAR / 2, 15 * YEAR),
        )
        age = (time + self._people.each(owner, 1) * life) % life
        return email_domain(self._people.each(owner), is_second), age // DAY

    def _category(self, visits: Visits) -> Array:
        return self._society.shops.category[visits.merchant]

    def _to_merchant_km(self, visits: Visits, near: Array) -> Array:
        society, shops, merchant = self._society, self._society.shops, visits.merchant
        holder, town = society.wallets.cardholder, shops.town[merchant]
        branch = np.flatnonzero(town < 0)
        town[branch] = society.town_on(
            holder[near[branch]], (visits.time[branch] / DAY).astype(int)
        )
        x_km, y_km = society.towns_km[:, town] + [shops.x_km[merchant], shops.y_km[merchant]]
        return society.people.from_home_km(holder[visits.card], x_km, y_km)


def check_details(purchases: Purchases) -> None:
    """Make the results of the checks agree with whatever is wrong with the card's details."""
    rows = np.flatnonzero(purchases.flaw)
    flaw = purchases.flaw[rows]
    purchases.code_check[rows[flaw == BadDetails.WRONG_CODE]] = Check.FAIL
    unknown = rows[flaw <= BadDetails.UNKNOWN_NUMBER]
    purchases.code_check[unknown] = purchases.address_check[unknown] = Check.UNAVAILABLE
