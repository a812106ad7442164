"""Which cards people hold, who issued them, and which one comes out at the till."""

import numpy as np

from ...actors.settings import issuer_names
from ...core.columns import Array
from ...core.orders import HOME
from ...core.vocabulary import BRAND_OF, FUNDING_OF, Brand, Card, Funding
from ..scenario.world import PopulationSettings
from .people import People
from .weighted import WeightedDraws

SLOTS = 8  # a wallet fills these with its cards, in proportion to their use
PREPAID_SHARE = 0.04  # of the cards that are not credit (assumed)

# The product for each tier of `CreditTiers` and each `Brand`. Elite has a lower and an upper half.
_CREDIT = np.array(
    [
        [Card.VISA_TRADITIONAL, Card.MASTERCARD_CORE, Card.DISCOVER_CORE, Card.AMEX],
        [Card.VISA_REWARDS, Card.MASTERCARD_ENHANCED, Card.DISCOVER_CORE, Card.AMEX],
        [Card.VISA_SIGNATURE, Card.MASTERCARD_WORLD, Card.DISCOVER_PREMIUM, Card.AMEX],
        [Card.VISA_SIGNATURE_PREFERRED, Card.MASTERCARD_WORLD_ELITE, Card.DISCOVER_PREMIUM,
         Card.AMEX],
        [Card.VISA_INFINITE, Card.MASTERCARD_WORLD_ELITE, Card.DISCOVER_PREMIUM, Card.AMEX],
        [Card.VISA_COMMERCIAL, Card.MASTERCARD_COMMERCIAL, Card.DISCOVER_PREMIUM, Card.AMEX],
    ]
)  # fmt: skip
_REGULATED, _EXEMPT, _PREPAID = range(3)
_DEBIT = np.array(
    [
        [Card.VISA_DEBIT_REGULATED, Card.MASTERCARD_DEBIT_REGULATED],
        [Card.VISA_DEBIT_EXEMPT, Card.MASTERCARD_DEBIT_EXEMPT],
        [Card.VISA_PREPAID, Card.MASTERCARD_PREPAID],
    ]
)


class Wallets:
    """Everyone has one debit or prepaid card, followed by up to two credit cards."""

    def __init__(
        self, rng: np.random.Generator, people: People, settings: PopulationSettings
    ) -> None:
        on_credit = _credit_slots(rng, people, settings.credit_share)
        spare = rng.random(len(people)) < np.interp(people.credit_score, [550, 780], [0.1, 0.6])
        held = 1 + on_credit.any(axis=1) + spare * (settings.credit_share > 0)
        first = held.cumsum() - held
        on_second = on_credit & (rng.random(on_credit.shape) < 0.3) & (held == 3)[:, None]
        self._slots = (first[:, None] + on_credit + on_second).astype(np.int32)

        self.cardholder = np.repeat(np.arange(len(people), dtype=np.int32), held)
        place = np.arange(held.sum()) - first[self.cardholder]
        backup = first[self.cardholder] + (place + 1) % held[self.cardholder]
        self.backup = np.where(held[self.cardholder] > 1, backup, -1).astype(np.int32)
        # The share of its holder's payments that each card takes.
        self.use = np.bincount(self._slots.ravel(), minlength=len(place)) / SLOTS

        standing, credit = people.standing[self.cardholder], place > 0
        self.is_credit, self.country = credit, people.country[self.cardholder]
        foreign, self.product = self.country != HOME, np.empty(len(place), np.int8)
        self.product[credit] = _credit_products(rng, standing[credit], foreign[credit], settings)
        self.product[~credit] = _debit_products(rng, standing[~credit], foreign[~credit], settings)
        self.issuers = issuer_names(settings.issuers)
        self.issuer = _issuers(rng, self.product, settings.issuers)
        self.issuer[foreign] = len(self.issuers) - 1

    def pick(self, rng: np.random.Generator, person: Array) -> Array:
        return self._slots.take(person * SLOTS + rng.integers(SLOTS, size=len(person)))


def _ranks(rng: np.random.Generator, values: Array) -> Array:
    """Uniform draws in the order of `values`, one from each of as many equal steps."""
    ranks = np.empty(len(values))
    ranks[values.argsort()] = np.arange(len(values)) + rng.random(len(values))
    return ranks / max(1, len(values))


def _credit_slots(rng: np.random.Generator, people: People, share: float) -> Array:
    """People of higher standing lean to credit, and `share` of all payments end up on it."""
    order = (-rng.normal(people.standing, 1.0)).argsort()
    payments = people.activity[order] / len(people)
    ahead = np.empty(len(people))
    ahead[order] = payments.cumsum() - rng.random(len(people)) * payments
    mixed = 1.2 * min(share, 1 - share)  # the share of payments from people who use both kinds
    return ahead[:, None] + mixed * (rng.random((len(people), SLOTS)) - 0.5) < share


def _credit_products(
    rng: np.random.Generator, standing: Array, foreign: Array, settings: PopulationSettings
) -> Array:
    basic, rewards, premium, elite, business = settings.credit_tiers.shares()
    consumer = WeightedDraws(np.array([basic, rewards, premium, elite * 0.6, elite * 0.4]))
    tier = consumer.pick(_ranks(rng, rng.normal(standing, 0.4)))
    tier[rng.random(len(tier)) < business] = len(_CREDIT) - 1
    brand = WeightedDraws(np.array(settings.brands.shares())).pick(rng.random(len(tier)))
    brand[foreign] = _bank_brands(rng, foreign.sum(), settings)
    return _CREDIT[tier, brand]


def _debit_products(
    rng: np.random.Generator, standing: Array, foreign: Array, settings: PopulationSettings
) -> Array:
    is_capped = (rng.random(len(standing)) < settings.regulated_debit) & ~foreign
    kind = np.where(is_capped, _REGULATED, _EXEMPT)
    kind[_ranks(rng, rng.normal(standing, 1.0)) < PREPAID_SHARE] = _PREPAID
    return _DEBIT[kind, _bank_brands(rng, len(kind), settings)]


def _bank_brands(rng: np.random.Generator, count: int, settings: PopulationSettings) -> Array:
    """Visa or Mastercard."""
    return WeightedDraws(np.array(settings.brands.shares()[:2])).pick(rng.random(count))


def _issuers(rng: np.random.Generator, product: Array, banks: int) -> Array:
    """Banks shrink by Zipf's law. A bank's debit cards are all capped, or none are."""
    rank, uniform = np.arange(banks), rng.random(len(product))
    size, small = 1 / (rank + 1), (rank >= banks // 2).astype(int)
    exempt = ~np.isin(product, _DEBIT[_REGULATED])
    issuer = np.where(
        FUNDING_OF[product] == Funding.CREDIT,
        WeightedDraws(size).pick(uniform),
        WeightedDraws(size, small).pick(uniform, exempt),
    )
    own = BRAND_OF[product] - Brand.DISCOVER  # Discover and Amex follow the banks
    return np.where(own >= 0, banks + own, issuer).astype(np.int16)
