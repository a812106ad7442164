"""Which product each card is, and who issued it."""

from dataclasses import dataclass

import numpy as np

from ...actors.settings import issuer_names
from ...core.columns import Array, Filled, usual
from ...core.vocabulary import BRAND_OF, FUNDING_OF, Brand, Card, Funding
from ..scenario.consistency import USUAL_ISSUER_SHARE
from ..scenario.parties import NamedIssuer
from ..scenario.world import PopulationSettings
from .weighted import WeightedDraws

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


@dataclass
class Wanted(Filled):
    """What is settled about some cards. Only a log knows the last two, and else they are -1."""

    standing: Array  # of the holder
    foreign: Array
    is_credit: Array
    brand: Array = usual(-1)
    is_prepaid: Array = usual(-1)


def issue_cards(
    rng: np.random.Generator, wanted: Wanted, settings: PopulationSettings, named: list[NamedIssuer]
) -> tuple[Array, Array, list[str]]:
    """Each card's product, its issuer, and the issuers' names."""
    product, credit = np.empty(len(wanted), np.int8), wanted.is_credit
    product[credit] = _credit_products(rng, wanted.take(credit), settings)
    product[~credit] = _debit_products(rng, wanted.take(~credit), settings)
    issuer, names = _issuers(rng, product, settings.issuers), issuer_names(settings.issuers)
    issuer[wanted.foreign & (issuer < settings.issuers)] = len(names) - 1

    shares = [USUAL_ISSUER_SHARE if each.share is None else each.share for each in named]
    bank = np.cumsum(shares).searchsorted(rng.random(len(wanted)), "right")
    for place, each in enumerate(named):
        own = (bank == place) & (issuer < settings.issuers)
        issuer[own] = len(names) + place
        before, after = _DEBIT[
            [_REGULATED, _EXEMPT] if each.size == "small" else [_EXEMPT, _REGULATED]
        ]
        for old, new in zip(before, after, strict=True):
            product[own & (product == old)] = new
    return product, issuer, [*names, *(each.name for each in named)]


def _ranks(rng: np.random.Generator, values: Array) -> Array:
    """Uniform draws in the order of `values`, one from each of as many equal steps."""
    ranks = np.empty(len(values))
    ranks[values.argsort()] = np.arange(len(values)) + rng.random(len(values))
    return ranks / max(1, len(values))


def _credit_products(
    rng: np.random.Generator, wanted: Wanted, settings: PopulationSettings
) -> Array:
    basic, rewards, premium, elite, business = settings.credit_tiers.shares()
    consumer = WeightedDraws(np.array([basic, rewards, premium, elite * 0.6, elite * 0.4]))
    tier = consumer.pick(_ranks(rng, rng.normal(wanted.standing, 0.4)))
    tier[rng.random(len(tier)) < business] = len(_CREDIT) - 1
    brand = WeightedDraws(np.array(settings.brands.shares())).pick(rng.random(len(tier)))
    brand[wanted.foreign] = _bank_brands(rng, wanted.foreign.sum(), settings)
    return _CREDIT[tier, np.where(wanted.brand < 0, brand, wanted.brand)]


def _debit_products(
    rng: np.random.Generator, wanted: Wanted, settings: PopulationSettings
) -> Array:
    is_capped = (rng.random(len(wanted)) < settings.regulated_debit) & ~wanted.foreign
    kind = np.where(is_capped, _REGULATED, _EXEMPT)
    is_prepaid = _ranks(rng, rng.normal(wanted.standing, 1.0)) < PREPAID_SHARE
    kind[np.where(wanted.is_prepaid < 0, is_prepaid, wanted.is_prepaid > 0)] = _PREPAID
    brand = _bank_brands(rng, len(kind), settings)
    return _DEBIT[kind, np.where(wanted.brand < 0, brand, wanted.brand)]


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
