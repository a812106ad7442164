"""Which cards people hold, and which one comes out at the till."""

import numpy as np

from ...core.columns import Array
from ...core.orders import HOME
from ..scenario.parties import NamedIssuer
from ..scenario.world import PopulationSettings
from .cards import Wanted, issue_cards
from .people import People

SLOTS = 8  # a wallet fills these with its cards, in proportion to their use


class Wallets:
    """Everyone has one debit or prepaid card, followed by up to two credit cards."""

    def __init__(
        self,
        rng: np.random.Generator,
        people: People,
        settings: PopulationSettings,
        named: list[NamedIssuer],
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

        self.is_credit, self.country = place > 0, people.country[self.cardholder]
        wanted = Wanted(people.standing[self.cardholder], self.country != HOME, self.is_credit)
        self.product, self.issuer, self.issuers = issue_cards(rng, wanted, settings, named)

    def pick(self, rng: np.random.Generator, person: Array) -> Array:
        return self._slots.take(person * SLOTS + rng.integers(SLOTS, size=len(person)))


def _credit_slots(rng: np.random.Generator, people: People, share: float) -> Array:
    """People of higher standing lean to credit, and `share` of all payments end up on it."""
    order = (-rng.normal(people.standing, 1.0)).argsort()
    payments = people.activity[order] / len(people)
    ahead = np.empty(len(people))
    ahead[order] = payments.cumsum() - rng.random(len(people)) * payments
    mixed = 1.2 * min(share, 1 - share)  # the share of payments from people who use both kinds
    return ahead[:, None] + mixed * (rng.random((len(people), SLOTS)) - 0.5) < share
