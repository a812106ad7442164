"""Disputes: who complains, whom the rules hold liable, and how it ends."""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, Columns, Rows
from ...core.streams import KeyedDraws
from ...core.vocabulary import BY_THIEF, CARD_PRESENT, FraudType, Term
from .lifecycle import delays, is_undoubted
from .settings import DisputeSettings


class DisputeOutcome(Term):
    NONE = 0
    WRITTEN_OFF = 1  # the issuer repays the cardholder
    ACCEPTED = 2  # the merchant does, without a fight
    LOST = 3  # the merchant does, after contesting it
    WON = 4  # the merchant gets the money back


@dataclass
class Disputes(Columns):
    sale: Array  # position among the sales
    filed: Array
    outcome: Array
    by_thief: Array


def merchant_is_liable(sales: Rows) -> Array:
    """For fraud, the party that was the less secure pays. For poor service, the merchant does."""
    in_person = CARD_PRESENT[sales.channel]
    # A chip reader would have refused a copied card, but not a stolen one.
    counterfeit = in_person & ~sales.has_chip_reader & (sales.fraud_type == FraudType.SKIMMING)
    unauthenticated = ~in_person & ~sales.authenticated
    return np.isinf(sales.reported) | counterfeit | unauthenticated


def raise_disputes(sales: Rows, refunded: Array, settings: DisputeSettings, seed: int) -> Disputes:
    unhappy = KeyedDraws(seed, "dispute").each(sales.purchase_id) < settings.rate
    unhappy &= is_undoubted(sales)
    unhappy[refunded] = False
    rows = np.flatnonzero(unhappy | np.isfinite(sales.reported))
    sales, ids = sales.take(rows), sales.purchase_id[rows]

    complained = sales.time + delays(KeyedDraws(seed, "dispute delay"), ids, settings.delay)
    filed = np.where(unhappy[rows], complained, sales.reported) + settings.filing
    charged_back = (
        merchant_is_liable(sales)
        & (sales.amount_minor >= settings.write_off_below_minor)
        & (filed - sales.time <= settings.window)
    )
    by_thief = BY_THIEF[sales.fraud_type]
    contested = KeyedDraws(seed, "contest").each(ids) < settings.contested
    won = KeyedDraws(seed, "verdict").each(ids) < np.where(
        by_thief, settings.won_on_fraud, settings.won
    )
    outcome = np.select(
        [~charged_back, ~contested, ~won],
        [DisputeOutcome.WRITTEN_OFF, DisputeOutcome.ACCEPTED, DisputeOutcome.LOST],
        DisputeOutcome.WON,
    )
    return Disputes(rows, filed, outcome, by_thief)
