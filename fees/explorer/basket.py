"""Sales with gaps in what is known of them, as whole sales that the fee engine can price.

A sale on an unknown card should cost the mean over every card that it might be, but pricing each
sale twenty ways is too slow for a large file. So each is priced once, at its exact amount, on a
likely card. Sales of nearly one size are then pooled and priced both that way and every way, and
the difference is added. A plan that ignores the card is therefore right to the cent.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, Columns
from ...core.vocabulary import BRAND_OF, FUNDING_OF, Card
from ..takings import UNKNOWN, Tickets
from .businesses import Mix

_MISMATCH = 1e-30  # so that a debit card of a brand that has none here is still that brand


@dataclass
class Basket(Columns):
    amount_minor: Array
    card: Array
    channel: Array
    foreign: Array
    weights: Array  # how many sales the row stands for, a column for each mix of cards


def basket_of(tickets: Tickets, mixes: Sequence[Mix], size_step: float) -> Basket:
    """`size_step` is the ratio of amounts that may share a pool. Mixes differ only in cards."""
    pools = tickets.pooled(np.log(np.maximum(tickets.amount_minor, 1)) // np.log(size_step))
    return Basket.concat(
        [_likely(tickets, mixes), _likely(pools, mixes, sign=-1), _every_way(pools, mixes)]
    )


def _likely(tickets: Tickets, mixes: Sequence[Mix], sign: int = 1) -> Basket:
    card = _card_chances(mixes[0]).argmax(axis=-1)[tickets.brand, tickets.funding]
    channel = mixes[0].channel_shares().argmax()
    return Basket(
        tickets.amount_minor,
        np.where(tickets.card == UNKNOWN, card, tickets.card),
        np.where(tickets.channel == UNKNOWN, channel, tickets.channel),
        tickets.foreign == 1,
        np.repeat(sign * tickets.count[:, None], len(mixes), axis=1),
    )


def _card_chances(mix: Mix) -> Array:
    """By brand, funding and card. The last brand and the last funding are the unknown ones."""
    brand_fits = np.vstack([np.unique(BRAND_OF)[:, None] == BRAND_OF, np.ones(len(Card))])
    funding_fits = np.vstack([np.unique(FUNDING_OF)[:, None] == FUNDING_OF, np.ones(len(Card))])
    chances = mix.card_shares() * brand_fits[:, None] * np.maximum(funding_fits, _MISMATCH)
    return chances / chances.sum(axis=-1, keepdims=True)


def _every_way(pools: Tickets, mixes: Sequence[Mix]) -> Basket:
    def chances(known: Array, otherwise: Array) -> Array:
        certain = known[:, None] == np.arange(otherwise.shape[-1])
        return np.where(known[:, None] == UNKNOWN, otherwise, certain)

    cards = np.stack(
        [chances(pools.card, _card_chances(mix)[pools.brand, pools.funding]) for mix in mixes], -1
    )
    channels = chances(pools.channel, mixes[0].channel_shares())
    origins = chances(pools.foreign, np.array([1 - mixes[0].foreign, mixes[0].foreign]))
    possible = cards.sum(-1)[:, :, None, None] * channels[:, None, :, None] * origins[:, None, None]
    pool, card, channel, foreign = np.nonzero(possible)
    weights = pools.count[pool] * channels[pool, channel] * origins[pool, foreign]
    return Basket(
        pools.amount_minor[pool], card, channel, foreign == 1, cards[pool, card] * weights[:, None]
    )
