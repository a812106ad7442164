"""A run's fees in all: who received them, and what each kind of card cost."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from ....actors.back_office.books import cents
from ....actors.back_office.ledger import Reason
from ....actors.back_office.movements import MovementKind, Movements
from ....actors.back_office.parties import AMEX, Party, Role
from ....core.columns import Array, Rows, total_by
from ....core.money import MICRO_PER_CENT, major
from ....core.vocabulary import FUNDING_OF, Card, Funding
from ....fees.shares import Shares

# Each party's profit and loss, as a summary holds them.
Parties = Mapping[str, Mapping[str, Any]]

_FEES = (Reason.MERCHANT_FEE, Reason.DISPUTE_FEE, Reason.MONTHLY_FEE)


def booked(parties: Parties, roles: Sequence[Role], *reasons: Reason) -> Decimal:
    """What parties in these roles received in all for these reasons."""
    return sum(
        (
            Decimal(books["lines"].get(reason.slug, 0))
            for party, books in parties.items()
            for reason in reasons
            if Party.parse(party).role in roles
        ),
        major(0),
    )


def profits(parties: Parties) -> dict[Party, Decimal]:
    """By role. Amex stands apart, since it is both a network and an issuer."""
    totals: defaultdict[Party, Decimal] = defaultdict(Decimal)
    for name, books in parties.items():
        party = Party.parse(name)
        totals[party if party == AMEX else Party(party.role)] += Decimal(books["profit"])
    return totals


def share_totals(parties: Parties) -> dict[str, Decimal]:
    """The ledger's own figures, so that `providers` is the acquirer's and facilitators' profit."""
    providers = (Role.ACQUIRER, Role.FACILITATOR)
    shares = Shares(
        merchant_fees=0 - booked(parties, [Role.MERCHANT], *_FEES),
        interchange=0 - booked(parties, providers, Reason.INTERCHANGE),
        direct_fees=booked(parties, [Role.NETWORK], *_FEES),
        network_fees=0 - booked(parties, providers, Reason.NETWORK_FEE),
        processing=0 - booked(parties, providers, Reason.PROCESSOR_FEE, Reason.GATEWAY_FEE),
    )
    return vars(shares) | {"providers": shares.providers}


def four_party(card: Array, funding: Funding) -> Array:
    """The cards that an average interchange rate is over. Much of Amex's trade bears none."""
    return (FUNDING_OF[card] == funding) & (card != Card.AMEX)


def ratio(part: Array, whole: Array) -> float | None:
    return float(part.sum() / whole.sum()) if whole.sum() > 0 else None


class FundingTally:
    """Sales on credit, debit and prepaid cards, with their interchange and rewards."""

    def __init__(self) -> None:
        self._by_card = np.zeros((4, len(Card)), np.int64)

    def add(self, card: Array, moved: Movements | Rows) -> None:
        """Movements, with the kind of card that each was on."""
        sold_minor = moved.amount_minor * (moved.kind == MovementKind.SALE)
        spent_minor = sold_minor + moved.amount_minor * (moved.kind == MovementKind.REFUND)
        columns = sold_minor, spent_minor, moved.interchange_micro, moved.rewards_micro
        self._by_card += [total_by(card, column, len(Card)) for column in columns]

    def summary(self) -> dict[str, Any]:
        return {funding.slug: self._of(funding) for funding in Funding}

    def _of(self, funding: Funding) -> dict[str, Any]:
        sold, _, interchange, rewards = self._by_card[:, funding == FUNDING_OF].sum(axis=1)
        _, spent, earned, _ = self._by_card[:, four_party(np.arange(len(Card)), funding)]
        return {
            "sales": major(sold),
            "interchange": major(cents(interchange)),
            "interchange_rate": ratio(earned, spent * MICRO_PER_CENT),
            "rewards": major(cents(rewards)),
        }
