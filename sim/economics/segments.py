"""A run's money, added up for each group of like cards.

These are reports and not books, so they are floats, in dollars over the run's period.
"""

from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa

from ...actors.back_office.ledger import issuer_account
from ...actors.back_office.movements import Kind
from ...core.columns import Array, Columns
from ...core.money import MILLION
from ...core.units import DAY, YEAR
from ...core.vocabulary import Card, Category
from ...fees.rewards import Earnings, Rewards
from ...fees.settings import RewardsSettings
from ...fees.shares import Shares
from ..results import Run
from ..scenario import Scenario
from ..world.rhythm import Rhythm
from ..world.spending import IN_PERSON_HOURS, REMOTE_HOURS
from .bonus_caps import BonusTally, CappedBonus
from .columns import positions
from .disputes import cleared_fraud
from .fraud_losses import Bearer, bearer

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
    steady_rewards: Array  # as `rewards`, with bonus caps as used as in an ordinary quarter
    partner_shares: Array
    fraud_losses: Array  # the issuers' part of them
    fraud_squares: Array  # each card's losses squared, for their error
    annual_fees: Array
    interest: Array
    credit_losses: Array
    partner_fees: Array

    @property
    def shares(self) -> Shares[Array]:
        return Shares(*(getattr(self, field.name) for field in fields(Shares)))


@dataclass(frozen=True)
class Cardbase:
    """A run's cards in their segments."""

    segments: Segments
    segment: Array  # of each card
    people: Array  # the number of cardholders in each income band
    bonuses: dict[int, CappedBonus]  # by programme, where it has a cap


def shopping_years(scenario: Scenario) -> float:
    """How much of a year's shopping a run holds: a Saturday has more than a Sunday or a night."""
    rhythm = Rhythm(IN_PERSON_HOURS + REMOTE_HOURS, np.full(len(Category), 1 / len(Category)), 0)
    return rhythm.between(scenario.start_time, scenario.end_time) * DAY / YEAR


def read_cardbase(run: Run, rewards: Rewards) -> Cardbase:
    holder = ["cardholder_id", "credit_score", "income_minor"]
    cards = run.arrow("cards", ["card", "programme", "limit_minor", *holder])
    product = positions(cards["card"], Card.slugs())
    programme = positions(cards["programme"], [p.name for p in rewards.programmes])
    score = cards["credit_score"].to_numpy()
    income_band = np.searchsorted(INCOME_BANDS[1:], cards["income_minor"].to_numpy() / 100, "right")
    keys = np.stack([product, programme, rewards.band_of(score), income_band])
    _, example, segment = np.unique(
        np.ravel_multi_index(tuple(keys), keys.max(axis=1) + 1), True, True
    )

    yearly = rewards.yearly(product, programme, score, cards["limit_minor"].to_numpy())
    years, usual = shopping_years(run.scenario), Rewards(RewardsSettings(), run.scenario.fees)
    a_run, tally = years / 100, BonusTally(usual, programme)
    totals = _movement_totals(run, segment, Earnings(usual, programme), tally)
    steady, bonuses = tally.steady(years)
    capped = np.isin(programme[example], list(bonuses))
    card, fraud_type, dispute, lost_minor = cleared_fraud(run)
    borne = bearer(fraud_type, dispute) == Bearer.ISSUER
    lost = np.bincount(card[borne], lost_minor[borne] / 100, len(segment))
    totals |= {
        "steady_rewards": np.where(capped, np.bincount(segment, steady), totals["usual_rewards"]),
        "fraud_losses": np.bincount(segment, lost),
        "fraud_squares": np.bincount(segment, lost**2),
        "cards": np.bincount(segment),
        "annual_fees": np.bincount(segment, yearly.annual_fee_minor) * a_run,
        "interest": np.bincount(segment, yearly.interest_minor) * a_run,
        "credit_losses": np.bincount(segment, yearly.credit_loss_minor) * a_run,
        "partner_fees": np.bincount(segment, yearly.partner_fee_minor) * a_run,
    }
    first_cards = np.unique(cards["cardholder_id"].to_numpy(), return_index=True)[1]
    people = np.bincount(income_band[first_cards], minlength=len(INCOME_BANDS))
    return Cardbase(Segments(*keys[:, example], **totals), segment, people, bonuses)


def _movement_totals(
    run: Run, segment: Array, usual: Earnings, bonuses: BonusTally
) -> dict[str, Array]:
    size, scale_ppm = int(segment.max()) + 1, run.scenario.rewards.earn_scale_ppm
    category = positions(run.arrow("merchants", ["category"])["category"], Category.slugs())
    totals: dict[str, Array] = {}
    monthly_fees = 0.0
    nothing = run.arrow("movements", _MOVED, [("card_id", "<", -1)])  # so that no column is missing
    for batch in (nothing, *run.batches("movements", _MOVED)):
        on_card = batch["card_id"].to_numpy() >= 0
        monthly_fees += batch["merchant_fee_minor"].to_numpy()[~on_card].sum() / 100
        moved = batch.filter(pa.array(on_card))
        card, columns = moved["card_id"].to_numpy(), _dollars(moved)
        where, charged = category[moved["merchant_id"].to_numpy()], moved["card_minor"].to_numpy()
        bonuses.add(card, where, charged / 100)
        if scale_ppm:
            columns["usual_rewards"] = columns["rewards"] * MILLION / scale_ppm
        else:  # the run earned nothing, so there is nothing to scale
            time = moved["cleared"].to_numpy().astype("datetime64[s]").astype(float)
            columns["usual_rewards"] = usual.earn(card, where, charged, time)[0] / MILLION
        for name, values in columns.items():
            totals[name] = totals.get(name, 0.0) + np.bincount(segment[card], values, size)
    weight = totals["sales"] if totals["sales"].any() else np.ones(size)
    totals["merchant_fees"] += monthly_fees * weight / weight.sum()
    return totals


def _dollars(moved: pa.Table) -> dict[str, Array]:
    def dollars(name: str) -> Array:
        return moved[name].to_numpy() / (100 if name.endswith("_minor") else MILLION)

    kind, amount = positions(moved["kind"], Kind.slugs()), dollars("amount_minor")
    direct = positions(moved["provider"], [issuer_account("amex")]) == 0
    return {
        "sales": amount * (kind == Kind.SALE),
        "spending": amount * ((kind == Kind.SALE) | (kind == Kind.REFUND)),
        "merchant_fees": dollars("merchant_fee_minor"),
        "interchange": dollars("interchange_micro"),
        "direct_fees": dollars("merchant_fee_minor") * direct,
        "network_fees": dollars("network_micro"),
        "processing": (dollars("gateway_micro") + dollars("processor_micro")) * ~direct,
        "rewards": dollars("rewards_micro"),
        "partner_shares": dollars("partner_micro"),
    }
