"""A run's fee and rewards economics: all that `fees economics` and the Rewards page show."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from decimal import Decimal
from typing import Any, Self

import numpy as np

from ...core.columns import Array
from ...core.units import DAY, seconds_at
from ...core.vocabulary import FUNDING_OF, Card, Funding
from ...fees.groups import members
from ...fees.settings import FeeSettings, RewardsSettings
from ...fees.shares import Shares
from ..scenario.schema import Scenario
from ..store.run import Run
from ..store.totals.fees import four_party, ratio
from .profit import BreakEven, Profit
from .repricing import Repricer
from .sales import dollars
from .segments import Segments, shopping_years
from .transfers import BOSTON_FED, Transfers, transfers


@dataclass(frozen=True)
class FeeSplit:
    """Where merchants' fees go: to providers, networks and issuers, who pass some of theirs on."""

    spending: Decimal
    merchant_fees: Decimal
    interchange: Decimal
    direct_fees: Decimal  # collected by Amex itself
    network_fees: Decimal
    processing: Decimal
    providers: Decimal  # acquirers and facilitators
    issuers: Decimal  # interchange and direct fees
    rewards: Decimal  # as earned, before any lapse
    partners: Decimal
    issuers_keep: Decimal

    @classmethod
    def of(cls, figure: Callable[[str], Decimal]) -> Self:
        """`figure` gives the total of one of the segments' columns."""
        shares = Shares(*(figure(field.name) for field in fields(Shares)))
        rewards, partners = figure("rewards"), figure("partner_shares")
        return cls(
            spending=figure("spending"),
            **vars(shares),
            providers=shares.providers,
            issuers=shares.issuers,
            rewards=rewards,
            partners=partners,
            issuers_keep=shares.issuers - rewards - partners,
        )

    @classmethod
    def per_hundred(cls, group: Segments) -> Self:
        return cls.of(lambda name: dollars(100 * getattr(group, name).sum() / group.spending.sum()))


@dataclass(frozen=True)
class Economics:
    days: float
    cardholders: int
    eventful: bool  # the run has a surge, an outage or the like, which a year does not repeat
    regulation: str
    earn_scale: float
    adjusted: bool  # flat prices and rewards have followed the change from today's rules
    sample_one_in: int  # of the payments that were priced again; 1 is all of them
    assumptions: dict[str, float]  # the settings behind `transfers` and the adjusted figures
    totals: FeeSplit
    per_hundred: dict[str, FeeSplit]  # by kind of card
    averages: dict[str, float | None]  # with Amex left out
    downgrade_cost: Decimal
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

    today, immediate, settled = repricer.outcome(fees, rewards)
    segments, years = settled if adjusted else immediate, shopping_years(scenario)
    redeemed = 1 - repricer.rewards.column("breakage")
    on_credit = FUNDING_OF[segments.product] == Funding.CREDIT
    credit = segments.take(on_credit)
    steady = segments.in_an_ordinary_quarter()
    lent, cardbase = steady.take(on_credit), repricer.cardbase
    products = [(i, programmes[i], group) for i, group in lent.grouped(lent.programme)]
    bands = [(repricer.rewards.score_bands[i], group) for i, group in lent.grouped(lent.score_band)]
    kinds = {
        "all-cards": segments,
        "rewards-credit": credit.take(credit.programme > 0),
        "plain-credit": credit.take(credit.programme == 0),
        "debit-or-prepaid": segments.take(~on_credit),
    }
    return Economics(
        days=scenario.duration / DAY,
        cardholders=int(cardbase.people.sum()),
        eventful=_is_eventful(scenario),
        regulation=fees.regulation,
        earn_scale=rewards.earn_scale_ppm / 1e6,
        adjusted=adjusted,
        sample_one_in=repricer.one_in,
        assumptions=_assumptions(fees, rewards),
        totals=FeeSplit.of(lambda name: repricer.total(segments, name)),
        per_hundred={k: FeeSplit.per_hundred(g) for k, g in kinds.items() if g.spending.sum() > 0},
        averages=averages(segments),
        downgrade_cost=repricer.downgrade_cost(fees),
        profit_by_programme=[Profit.of(p.label, g, redeemed, years) for _, p, g in products],
        profit_by_score=[Profit.of(b.name, g, redeemed, years) for b, g in bands],
        break_even=[
            BreakEven.of(p, g, lent, cardbase.bonuses.get(i))
            for i, p, g in products
            if i and g.spending.sum() > 0
        ],
        transfers=transfers(steady, cardbase.people, redeemed, years, rewards),
        gains={
            "immediate": _gains(today, immediate, redeemed, 0),
            "adjusted": _gains(today, settled, redeemed, rewards.price_pass_through),
        },
    )


def _is_eventful(scenario: Scenario) -> bool:
    shifts = scenario.fees.shifts.values()
    late = (shift.starts and seconds_at(shift.starts) > scenario.start_time for shift in shifts)
    return any((*scenario.events.values(), *late))


def _assumptions(fees: FeeSettings, rewards: RewardsSettings) -> dict[str, float]:
    names = ("pass_through", "price_pass_through", "cash_share", "cash_cost")
    shares = {name: getattr(rewards, name) for name in names}
    return shares | {"flat_rate_pass_through": fees.flat_rate_pass_through}


def averages(segments: Segments) -> dict[str, float | None]:
    credit, debit = (
        segments.take(four_party(segments.product, funding))
        for funding in (Funding.CREDIT, Funding.DEBIT)
    )
    regulated = debit.take(np.isin(debit.product, list(members(Card, ("regulated",)))))
    return {
        "credit_interchange": ratio(credit.interchange, credit.spending),
        "debit_interchange": ratio(debit.interchange, debit.spending),
        "regulated_share_of_debit": ratio(regulated.spending, debit.spending),
        "rewards_to_credit_interchange": ratio(credit.rewards, credit.interchange),
    }


def _gains(
    before: Segments, after: Segments, redeemed: Array, to_prices: float
) -> dict[str, Decimal]:
    """What one party gains another loses, so these add up to zero."""
    now, then = vars(after.shares), vars(before.shares)
    change = Shares(**{name: dollars((now[name] - then[name]).sum()) for name in now})
    rewards = dollars(((after.rewards - before.rewards) * redeemed[after.programme]).sum())
    prices = dollars(float(change.merchant_fees) * to_prices)
    return {
        "shoppers": 0 - prices,
        "merchants": prices - change.merchant_fees,
        "providers": change.providers,
        "networks": change.network_fees,
        "issuers": change.issuers - rewards,
        "rewards_cardholders": rewards,
    }
