"""Every figure of the scorecard, by the name that its reference has."""

from typing import Any

import numpy as np

from ...core.units import MONTH, YEAR
from ...core.vocabulary import BRAND_OF, FUNDING_OF, Brand, Card, Funding
from ...fees.groups import members
from ...fees.rewards import Rewards
from ..economics.overview import averages
from ..economics.profit import Profit
from ..economics.segments import read_cardbase, shopping_years
from ..store.run import Run
from ..world.merchants import VOLUME_BOUNDS_MINOR, Size
from .attempts import AttemptTotals

Figures = dict[str, float | None]


def measure(run: Run) -> Figures:
    return _traffic(run) | _parties(run) | _money(run)


def _traffic(run: Run) -> Figures:
    totals, latency = AttemptTotals.of(run), run.summary["latency"]
    months = run.summary["cardholders"] * shopping_years(run.scenario) * YEAR / MONTH
    return totals.means | {
        "payments_a_month": _over(totals.purchases, months),
        "fill_ups_a_month": _over((totals.means["fuel_share"] or 0) * totals.purchases, months),
        "median_sale": totals.ticket_at(0.5),
        "large_sale": totals.ticket_at(0.9),
        "median_latency": _over(latency["p50_ms"], 1_000),
        "latency_tail": _over(latency["p99_ms"], latency["p50_ms"]),
    }


def _parties(run: Run) -> Figures:
    merchants = run.read("merchants", "monthly_volume_minor", "sales_minor")
    is_large = merchants.monthly_volume_minor > VOLUME_BOUNDS_MINOR[Size.CHAIN]
    changes = run.read("cards", "changes").changes
    card_years = len(changes) * run.scenario.duration / YEAR
    return {
        "large_merchants_share": _over(
            merchants.sales_minor @ is_large, merchants.sales_minor.sum()
        ),
        "card_turnover": _over(changes.sum(), card_years) if changes.min() >= 0 else None,
    }


def _money(run: Run) -> Figures:
    scenario, fees = run.scenario, run.summary["fees"]
    rewards = Rewards(scenario.rewards, scenario.fees, scenario.issuing)
    cards = read_cardbase(run, rewards).segments
    on_credit = FUNDING_OF[cards.product] == Funding.CREDIT
    credit, debit = cards.take(on_credit), cards.take(~on_credit)
    is_capped = np.isin(debit.product, list(members(Card, ("regulated",))))
    capped, exempt = debit.take(is_capped), debit.take(~is_capped)
    redeemed, years = 1 - rewards.column("breakage"), shopping_years(scenario)
    profit = Profit.of("", credit.in_an_ordinary_quarter(), redeemed, years) if credit else None
    kept = float(fees["providers"]) + float(fees["processing"])
    return averages(cards) | {
        "merchant_fees": fees["effective_rate"],
        "providers_keep": _over(kept, cards.sales.sum()),
        "credit_fees": _over(credit.merchant_fees.sum(), credit.sales.sum()),
        "debit_fees": _over(debit.merchant_fees.sum(), debit.sales.sum()),
        "capped_debit_interchange": _over(capped.interchange.sum(), capped.spending.sum()),
        "exempt_debit_interchange": _over(exempt.interchange.sum(), exempt.spending.sum()),
        "visa_share": _over(
            cards.sales @ (BRAND_OF[cards.product] == Brand.VISA), cards.sales.sum()
        ),
        "rewards_rate": _over(credit.rewards.sum(), credit.spending.sum()),
        "rewarded_share": _over(credit.sales @ (credit.programme > 0), credit.sales.sum()),
        "return_on_balances": profit.return_on_balances if profit else None,
    }


def _over(part: Any, whole: Any) -> float | None:
    return float(part / whole) if part is not None and whole and whole > 0 else None
