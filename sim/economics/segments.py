"""A run's money, added up for each group of like cards.

These are reports and not books, so they are floats, in dollars over the run's period.
"""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from ...actors.back_office.movements import MovementKind
from ...actors.back_office.parties import AMEX
from ...core.columns import Array, Columns, Rows, positions
from ...core.money import MILLION
from ...core.units import DAY, YEAR
from ...fees.rewards import Earnings, Rewards
from ...fees.settings import RewardsSettings
from ...fees.shares import Shares
from ..scenario.schema import Scenario
from ..store.run import Run
from ..store.totals.fraud_losses import Bearer, bearer, cleared_fraud
from ..world.rhythm import Rhythm
from ..world.spending import IN_PERSON_HOURS, REMOTE_HOURS
from .bonus_caps import BonusTally, CappedBonus

# The Boston Fed's bands of yearly income, in dollars: each runs up to the next.
INCOME_BANDS = [0, 20_000, 50_000, 75_000, 100_000, 120_000, 150_000]

_MOVED = [
    *("kind", "cleared", "card_id", "merchant_id", "provider", "card_minor", "amount_minor"),
    *("merchant_fee_minor", "interchange_micro", "network_micro", "rewards_micro", "partner_micro"),
    *("gateway_micro", "processor_micro"),
]


@dataclass
class Segments(Columns):
    """One row for each card product, programme, score band and income band that occur together."""

    product: Array
    programme: Array
    score_band: Array
    income_band: Array

    cards: Array
    sales: Array
    spending: Array  # sales less refunds
    merchant_fees: Array  # with monthly fees spread over sales
    interchange: Array
    direct_fees: Array  # what Amex collects itself, in place of interchange
    network_fees: Array
    processing: Array
    rewards: Array  # before breakage
    usual_rewards: Array  # at an earn scale of 100%
    steady_rewards: Array  # as `rewards`, with bonus caps as in an ordinary quarter
    partner_shares: Array
    fraud_losses: Array  # the issuers' part of them
    fraud_squares: Array  # each card's losses squared, for their error
    annual_fees: Array
    interest: Array
    credit_losses: Array
    partner_fees: Array
    funding: Array
    account_costs: Array
    balances: Array  # owed on an average day

    @property
    def shares(self) -> Shares[Array]:
        return Shares(*(getattr(self, field.name) for field in fields(Shares)))

    def in_an_ordinary_quarter(self) -> Self:
        """For yearly figures, which must not hang on how much of a bonus's cap a run used up."""
        return replace(self, rewards=self.steady_rewards)


@dataclass(frozen=True)
class Cardbase:
    """A run's cards in their segments."""

    segments: Segments
    segment: Array  # of each card
    people: Array  # the number of cardholders in each income band
    bonuses: dict[int, CappedBonus]  # by programme, where it has a cap


def shopping_years(scenario: Scenario) -> float:
    """How much of a year's shopping a run holds: a Saturday has more than a Sunday or a night."""
    rhythm = Rhythm.of(IN_PERSON_HOURS + REMOTE_HOURS)
    return rhythm.between(scenario.start_time, scenario.end_time) * DAY / YEAR


def read_cardbase(run: Run, rewards: Rewards) -> Cardbase:
    holders = "cardholder_id", "credit_score", "income_minor"
    spending = "limit_minor", "monthly_spend_minor", "seen_share"
    cards = run.read("cards", "card", "programme", *spending, *holders)
    product, score = cards.card, cards.credit_score
    programme = positions(cards.programme, [p.name for p in rewards.programmes])
    income_band = np.searchsorted(INCOME_BANDS[1:], cards.income_minor / 100, "right")
    keys = np.stack([product, programme, rewards.band_of(score), income_band])
    cells = np.ravel_multi_index(tuple(keys), keys.max(axis=1) + 1)
    _, example, segment = np.unique(cells, return_index=True, return_inverse=True)

    yearly = rewards.yearly(product, programme, score, *(getattr(cards, name) for name in spending))
    years, usual = shopping_years(run.scenario), Rewards(RewardsSettings(), run.scenario.fees)
    a_run, tally = years / 100, BonusTally(usual, programme)
    totals = _movement_totals(run, segment, Earnings(usual, programme), tally)
    steady, bonuses = tally.steady(years)
    capped = np.isin(programme[example], list(bonuses))
    frauds = cleared_fraud(run)
    borne = frauds.take(bearer(frauds.fraud_type, frauds.dispute) == Bearer.ISSUER)
    lost = np.bincount(borne.card_id, borne.cleared_minor / 100, len(segment))
    totals |= {
        "steady_rewards": np.where(capped, np.bincount(segment, steady), totals["usual_rewards"]),
        "fraud_losses": np.bincount(segment, lost),
        "fraud_squares": np.bincount(segment, lost**2),
        "cards": np.bincount(segment),
        "annual_fees": np.bincount(segment, yearly.annual_fee_minor) * a_run,
        "interest": np.bincount(segment, yearly.interest_minor) * a_run,
        "credit_losses": np.bincount(segment, yearly.credit_loss_minor) * a_run,
        "partner_fees": np.bincount(segment, yearly.partner_fee_minor) * a_run,
        "funding": np.bincount(segment, yearly.funding_minor) * a_run,
        "account_costs": np.bincount(segment, yearly.account_cost_minor) * a_run,
        "balances": np.bincount(segment, yearly.balance_minor) / 100,
    }
    first_cards = np.unique(cards.cardholder_id, return_index=True)[1]
    people = np.bincount(income_band[first_cards], minlength=len(INCOME_BANDS))
    return Cardbase(Segments(*keys[:, example], **totals), segment, people, bonuses)


def _movement_totals(
    run: Run, segment: Array, usual: Earnings, bonuses: BonusTally
) -> dict[str, Array]:
    size, scale_ppm = int(segment.max()) + 1, run.scenario.rewards.earn_scale_ppm
    category = run.read("merchants", "category").category
    totals: dict[str, Array] = {}
    monthly_fees = 0.0
    for piece in run.pieces("movements", *_MOVED):
        monthly_fees += piece.merchant_fee_minor[piece.card_id < 0].sum() / 100
        moved = piece.take(piece.card_id >= 0)
        card, columns = moved.card_id, _dollars(moved)
        where, charged = category[moved.merchant_id], moved.card_minor
        bonuses.add(card, where, charged / 100)
        if scale_ppm:
            columns["usual_rewards"] = columns["rewards"] * MILLION / scale_ppm
        else:  # the run earned nothing, so there is nothing to scale
            columns["usual_rewards"] = usual.earn(card, where, charged, moved.cleared)[0] / MILLION
        for name, values in columns.items():
            totals[name] = totals.get(name, 0.0) + np.bincount(segment[card], values, size)
    weight = totals["sales"] if totals["sales"].any() else np.ones(size)
    totals["merchant_fees"] += monthly_fees * weight / weight.sum()
    return totals


def _dollars(moved: Rows) -> dict[str, Array]:
    def dollars(name: str) -> Array:
        return getattr(moved, name) / (100 if name.endswith("_minor") else MILLION)

    kind, amount = moved.kind, dollars("amount_minor")
    direct = moved.provider == str(AMEX)
    return {
        "sales": amount * (kind == MovementKind.SALE),
        "spending": amount * ((kind == MovementKind.SALE) | (kind == MovementKind.REFUND)),
        "merchant_fees": dollars("merchant_fee_minor"),
        "interchange": dollars("interchange_micro"),
        "direct_fees": dollars("merchant_fee_minor") * direct,
        "network_fees": dollars("network_micro"),
        "processing": (dollars("gateway_micro") + dollars("processor_micro")) * ~direct,
        "rewards": dollars("rewards_micro"),
        "partner_shares": dollars("partner_micro"),
    }
