"""A run's fee and rewards economics: all that `fees economics` and the Rewards page show."""

from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from ...core.columns import Array
from ...core.units import DAY, YEAR
from ...core.vocabulary import FUNDING_OF, Card, Funding
from ...fees.groups import members
from ...fees.settings import FeeSettings, RewardsSettings
from ..results import Run
from .profit import BreakEven, Profit
from .repricing import Repricer
from .sales import dollars
from .segments import Segments
from .transfers import BOSTON_FED, Transfers, transfers


@dataclass(frozen=True)
class Split:
    """Where merchants' fees go: to providers, networks and issuers, who pass some of theirs on."""

    spending: Decimal
    merchant_fees: Decimal
    providers: Decimal  # acquirers, facilitators, processors and gateways
    network_fees: Decimal
    interchange: Decimal
    direct_fees: Decimal  # collected by Amex itself
    rewards: Decimal
    partners: Decimal
    issuers_keep: Decimal

    @classmethod
    def of(cls, group: Segments, per: float | None = None) -> "Split":
        """In all, or `per` so many dollars of spending."""
        scale = per / (group.spending.sum() or np.inf) if per else 1
        spending, fees, network, interchange, direct, rewards, partners = (
            dollars(column.sum() * scale)
            for column in (
                *(group.spending, group.merchant_fees, group.network_fees, group.interchange),
                *(group.direct_fees, group.rewards, group.partner_shares),
            )
        )
        providers, kept = (
            fees - network - interchange - direct,
            interchange + direct - rewards - partners,
        )
        return cls(spending, fees, providers, network, interchange, direct, rewards, partners, kept)


@dataclass(frozen=True)
class Economics:
    days: float
    regulation: str
    earn_scale: float
    adjusted: bool  # flat prices and rewards have followed the change from today's rules
    sample_one_in: int  # of the payments that were priced again; 1 is all of them
    assumptions: dict[str, float]  # the settings behind `transfers` and the adjusted figures
    totals: Split
    per_hundred: dict[str, Split]  # by kind of card
    averages: dict[str, float | None]  # with Amex left out
    downgrade_cost: Decimal  # in the run as it was
    profit_by_programme: list[Profit]
    profit_by_score: list[Profit]
    break_even: list[BreakEven]
    transfers: Transfers
    gains: dict[str, dict[str, Decimal]]  # immediate and adjusted, by party, against today's rules

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"boston_fed": BOSTON_FED}


def economics(
    run: Run | Repricer,
    regulation: str | None = None,
    earn_scale: str | None = None,
    adjusted: bool = False,
) -> Economics:
    """A run as it was, or its payments under another `regulation` or `earn_scale` ("150%").

    To try many, make one `Repricer(run)` and pass that.
    """
    repricer = run if isinstance(run, Repricer) else Repricer(run)
    scenario, programmes = repricer.scenario, repricer.rewards.programmes
    fees, rewards = scenario.fees.under(regulation), scenario.rewards
    if earn_scale is not None:
        rewards = RewardsSettings.check(rewards.model_dump() | {"earn_scale": earn_scale})

    outcome, years = repricer.outcome(fees, rewards), scenario.duration / YEAR
    segments = outcome.adjusted if adjusted else outcome.immediate
    redeemed = 1 - repricer.rewards.column("breakage")
    on_credit = FUNDING_OF[segments.product] == Funding.CREDIT
    credit = segments.take(on_credit)
    products = [(p, credit.take(credit.programme == i)) for i, p in enumerate(programmes)]
    bands = [
        (b, credit.take(credit.score_band == i)) for i, b in enumerate(repricer.rewards.score_bands)
    ]
    kinds = {
        "all-cards": segments,
        "rewards-credit": credit.take(credit.programme > 0),
        "plain-credit": credit.take(credit.programme == 0),
        "debit-or-prepaid": segments.take(~on_credit),
    }
    return Economics(
        days=scenario.duration / DAY,
        regulation=fees.regulation,
        earn_scale=rewards.earn_scale_ppm / 1e6,
        adjusted=adjusted,
        sample_one_in=repricer.one_in,
        assumptions=_assumptions(fees, rewards),
        totals=Split.of(segments),
        per_hundred={k: Split.of(g, 100) for k, g in kinds.items() if g.spending.sum() > 0},
        averages=_averages(segments),
        downgrade_cost=dollars(repricer.downgrade_cost),
        profit_by_programme=[Profit.of(p.label, g, redeemed, years) for p, g in products if len(g)],
        profit_by_score=[Profit.of(b.name, g, redeemed, years) for b, g in bands if len(g)],
        break_even=[BreakEven.of(p, g, credit) for p, g in products[1:] if g.spending.sum() > 0],
        transfers=transfers(segments, repricer.people, redeemed, years, rewards),
        gains={
            "immediate": _gains(outcome.today, outcome.immediate, redeemed, 0),
            "adjusted": _gains(
                outcome.today, outcome.adjusted, redeemed, rewards.price_pass_through
            ),
        },
    )


def _assumptions(fees: FeeSettings, rewards: RewardsSettings) -> dict[str, float]:
    names = ("pass_through", "price_pass_through", "cash_share", "cash_cost")
    shares = {name: getattr(rewards, name) for name in names}
    return shares | {"flat_rate_pass_through": fees.flat_rate_pass_through}


def _averages(segments: Segments) -> dict[str, float | None]:
    def among(*groups: str) -> Segments:
        return segments.take(np.isin(segments.product, list(members(Card, groups))))

    def ratio(part: Array, whole: Array) -> float | None:
        return float(part.sum() / whole.sum()) if whole.sum() > 0 else None

    credit, debit = among("credit", "not-amex"), among("debit")
    return {
        "credit_interchange": ratio(credit.interchange, credit.spending),
        "debit_interchange": ratio(debit.interchange, debit.spending),
        "regulated_share_of_debit": ratio(among("regulated").spending, debit.spending),
        "rewards_to_credit_interchange": ratio(credit.rewards, credit.interchange),
    }


def _gains(
    before: Segments, after: Segments, redeemed: Array, to_prices: float
) -> dict[str, Decimal]:
    """What one party gains another loses, so these add up to zero."""
    fees = dollars((after.merchant_fees - before.merchant_fees).sum())
    interchange = dollars((after.interchange - before.interchange).sum())
    network = dollars((after.network_fees - before.network_fees).sum())
    rewards = dollars(((after.rewards - before.rewards) * redeemed[after.programme]).sum())
    prices = dollars(float(fees) * to_prices)
    return {
        "shoppers": 0 - prices,
        "merchants": prices - fees,
        "providers": fees - interchange - network,
        "networks": network,
        "issuers": interchange - rewards,
        "rewards_cardholders": rewards,
    }
