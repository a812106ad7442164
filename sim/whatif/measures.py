"""The figures that comparisons and sweeps report, each read from a run's summary."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from operator import getitem
from typing import Any, Literal

from ...actors.back_office.parties import AMEX, Party, Role
from ...actors.messages.responses import Response
from ...core import formats
from ...core.errors import InputError, suggest
from ...core.settings import slug
from ...fraud.costs import FraudCost
from ..scenario.schema import Scenario
from ..store.totals.fees import profits

Summary = dict[str, Any]
# One run, by the names in COLUMNS. Money is a Decimal.
Row = dict[str, Any]

CENT = Decimal("0.01")


@dataclass(frozen=True)
class Unit:
    name: str
    spell: formats.Format
    spell_size: formats.Format  # of a change

    def spell_change(self, change: Any) -> str:
        if not change:
            return formats.DASH if change is None else "0"
        return f"{'+' if change > 0 else '-'}{self.spell_size(abs(change))}"

    def plain(self, value: Any) -> Any:
        """For JSON and CSV: money to the cent, and no trace of floating-point rounding."""
        if value is None or isinstance(value, int):
            return value
        return Decimal(str(value)).quantize(CENT) + 0 if self is MONEY else float(f"{value:.12g}")


def _spell_count(value: float) -> str:
    """A mean of counts keeps a decimal where that is much of it."""
    return formats.count(value) if value % 1 == 0 else formats.number(value, 2)


def _spell_points(fraction: float) -> str:
    return f"{formats.number(100 * fraction, 2)} pts"


MONEY = Unit("dollars", formats.round_money, formats.round_money)
COUNT = Unit("count", _spell_count, _spell_count)
SHARE = Unit("fraction", lambda share: formats.percent(share, 2), _spell_points)
TIME = Unit("milliseconds", formats.milliseconds, formats.milliseconds)


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    unit: Unit
    source: str | Callable[[Summary, Scenario], Any]  # a dotted path in the summary, or a function
    best: Literal["lowest", "highest"] | None = None  # unset where it depends on who is asking

    def read(self, summary: Summary, scenario: Scenario) -> Any:
        if isinstance(self.source, str):
            value: Any = reduce(getitem, self.source.split("."), summary)
        else:
            value = self.source(summary, scenario)
        return self.unit.plain(value)


def _peak_load(summary: Summary, _: Scenario) -> float:
    return max((actor["peak_load"] for actor in summary["actors"]), default=0.0)


def _fraud_cost(summary: Summary, scenario: Scenario) -> Decimal:
    """Fraud and the fight against it, at the prices by which the network itself decides."""
    fraud, prices = summary["fraud"], scenario.fraud
    refusals = (Response.SUSPECTED_FRAUD.code, Response.AUTHENTICATION_NEEDED.code)
    lost = sum(Decimal(r["lost_amount"]) for r in summary["responses"] if r["code"] in refusals)
    turned_away = fraud["false_declines"] + fraud["abandoned_challenges"]
    missed = fraud["approved"], float(100 * Decimal(fraud["losses"]["total"]))
    cost = FraudCost.of(prices, missed, (turned_away, float(100 * lost)), fraud["challenged"])
    return Decimal(f"{sum(cost):.4f}") / 100


def _profit(party: Party, label: str) -> Measure:
    key = f"{party.name or party.role.slug}_profit"
    return Measure(key, label, MONEY, lambda summary, _: profits(summary["parties"])[party])


PAYMENTS = [
    Measure("payments", "Attempts", COUNT, "payments"),
    Measure("approval_rate", "Approval rate", SHARE, "approval_rate", "highest"),
    Measure(
        "first_approval_rate",
        "Genuine purchases approved at once",
        SHARE,
        "genuine_approval.first_attempt",
        "highest",
    ),
    Measure(
        "final_approval_rate",
        "Genuine purchases approved in the end",
        SHARE,
        "genuine_approval.final",
        "highest",
    ),
    Measure("failure_rate", "System failure rate", SHARE, "failures.rate", "lowest"),
    Measure("stand_ins", "Stand-in approvals", COUNT, "failures.stand_ins", "lowest"),
    Measure("latency_p50_ms", "Median latency", TIME, "latency.p50_ms", "lowest"),
    Measure("latency_p99_ms", "99th percentile latency", TIME, "latency.p99_ms", "lowest"),
    Measure("peak_load", "Peak load on the busiest actor", SHARE, _peak_load),
    Measure("lost_sales", "Lost sales", MONEY, "lost_sales.amount", "lowest"),
    Measure(
        "lost_to_failures",
        "Sales lost to system failures",
        MONEY,
        "lost_sales.to_failures_amount",
        "lowest",
    ),
]
FEES = [
    Measure("sales", "Sales", MONEY, "money.cleared", "highest"),
    Measure("merchant_fees", "Merchant fees", MONEY, "fees.merchant_fees"),
    Measure("effective_rate", "Merchant fees as a share of sales", SHARE, "fees.effective_rate"),
    Measure("interchange", "Interchange", MONEY, "fees.interchange"),
    Measure("network_fees", "Network fees", MONEY, "fees.network_fees"),
    Measure("rewards", "Rewards", MONEY, "fees.rewards"),
]
PROFITS = [
    _profit(Party(Role.CARDHOLDER), "Cardholders' balance"),
    _profit(Party(Role.MERCHANT), "Merchants' takings"),
    _profit(Party(Role.FACILITATOR), "Facilitators' profit"),
    _profit(Party(Role.ACQUIRER), "Acquirer's profit"),
    _profit(Party(Role.GATEWAY), "Gateway's profit"),
    _profit(Party(Role.PROCESSOR), "Processor's profit"),
    _profit(Party(Role.NETWORK), "Networks' profit"),
    _profit(Party(Role.ISSUER), "Issuers' profit"),
    _profit(AMEX, "Amex's profit"),
    _profit(Party(Role.PARTNER), "Reward partners' profit"),
    _profit(Party(Role.SUPPLIER), "Issuers' funders and suppliers"),
]
FRAUD = [
    Measure("fraud_cost", "Total cost of fraud", MONEY, _fraud_cost, "lowest"),
    Measure("fraud_losses", "Fraud losses", MONEY, "fraud.losses.total", "lowest"),
    Measure("false_declines", "False declines", COUNT, "fraud.false_declines", "lowest"),
    Measure("challenges", "Challenges", COUNT, "fraud.challenged", "lowest"),
    Measure("sensitivity", "Share of fraud flagged", SHARE, "fraud.rates.sensitivity", "highest"),
    Measure(
        "precision", "Share of flags that were fraud", SHARE, "fraud.rates.precision", "highest"
    ),
]

MEASURES = {measure.key: measure for measure in PAYMENTS + FEES + PROFITS + FRAUD}
# After the measures come the counts behind three of the rates, and why a model learned nothing.
COLUMNS = ["seed", "audit_passed", *MEASURES, "all_attempts", "scored_frauds", "flags", "untrained"]


def read_row(summary: Summary, scenario: Scenario) -> Row:
    confusion = summary["fraud"]["confusion"]
    return {
        "seed": summary["seed"],
        "audit_passed": summary["audit"]["passed"],
        **{key: measure.read(summary, scenario) for key, measure in MEASURES.items()},
        "all_attempts": summary["payments"] + summary["throughput"]["background"],
        "scored_frauds": confusion["tp"] + confusion["fn"],
        "flags": confusion["tp"] + confusion["fp"],
        "untrained": summary["fraud"]["untrained"],
    }


def find_measures(names: Iterable[str]) -> list[Measure]:
    """By key or by label, in any letter case. One name may list several, with commas."""
    known = {slug(name): m for m in MEASURES.values() for name in (m.key, m.label)}
    typed = [name.strip() for text in names for name in text.split(",") if name.strip()]
    if unknown := [name for name in typed if slug(name) not in known]:
        raise InputError(*(f'There is no measure "{n}". {suggest(n, MEASURES)}' for n in unknown))
    return list(dict.fromkeys(known[slug(name)] for name in typed))
