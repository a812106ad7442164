"""Running totals of where the money went."""

from collections import Counter, defaultdict
from decimal import Decimal
from typing import Any

import numpy as np

from ..actors.books import cents
from ..actors.clearing import Records
from ..actors.disputes import Outcome
from ..actors.ledger import CARDHOLDERS, Lines, Reason, party_of
from ..actors.movements import Kind, Movements
from ..actors.responses import Response
from ..core.columns import Array, total_by
from ..core.money import MICRO_PER_CENT, major
from ..core.units import DAY, MONTH
from ..core.vocabulary import FUNDING_OF, FraudType, Funding
from ..fraud.metrics import share
from .parquet import moments
from .system import System

_CHAIN = [
    *("cardholders", "merchants", "facilitator", "acquirer", "gateway", "processor"),
    *("network", "issuer", "partner"),
]
_STAGES = ("authorized_minor", "cleared_minor", "settled_minor", "paid_out_minor")
_BY_MERCHANT = [
    *("sales", "sales_minor", "refunds_minor", "chargebacks_minor", "fees_minor"),
    *("fraud_reports", "chargebacks"),
]


class MoneyTally:
    def __init__(self, system: System) -> None:
        self.scenario, self.population = system.scenario, system.population
        self.chart = chart = system.pricing.chart
        self.parties = list(dict.fromkeys(["merchants", *map(party_of, chart.names)]))
        # Every account past the named ones is a merchant's, or past those a card's.
        self._party_of = np.array(
            [self.parties.index(party_of(name)) for name in chart.names] + [0]
        )
        self.statements = np.zeros((len(self.parties), len(Reason)), np.int64)
        self.days: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self.merchants = {name: np.zeros(chart.merchants, np.int64) for name in _BY_MERCHANT}
        self.by_funding = np.zeros((3, len(Funding)), np.int64)
        self.disputes, self.fraud_minor, self.theft_minor = np.zeros((3, len(Outcome)), np.int64)
        self.kinds_minor = np.zeros(len(Kind), np.int64)

    def add_payments(self, records: Records) -> None:
        approved = records.response == Response.APPROVED
        self._add_by_day("authorized_minor", records.time[approved], records.amount_minor[approved])
        funding = FUNDING_OF[self.population.cards.product[records.card]]
        columns = records.cleared_minor, records.interchange_micro, records.rewards_micro
        self.by_funding += [total_by(funding, column, len(Funding)) for column in columns]

        self.disputes += np.bincount(records.dispute, minlength=len(Outcome))
        fraud = np.flatnonzero(records.fraud_type != FraudType.NONE)
        theft = fraud[records.fraud_type[fraud] != FraudType.FIRST_PARTY]
        for totals, rows in ((self.fraud_minor, fraud), (self.theft_minor, theft)):
            np.add.at(totals, records.dispute[rows], records.cleared_minor[rows])
        reported = fraud[records.dispute[fraud] != Outcome.NONE]
        np.add.at(self.merchants["fraud_reports"], records.merchant[reported], 1)

    def add_movements(self, moved: Movements) -> None:
        np.add.at(self.kinds_minor, moved.kind, moved.amount_minor)
        shape = self.chart.merchants, len(Kind)
        cell, size = moved.merchant * len(Kind) + moved.kind, shape[0] * shape[1]
        counts = np.bincount(cell, minlength=size).reshape(shape)
        amounts, totals = total_by(cell, moved.amount_minor, size).reshape(shape), self.merchants
        totals["sales"] += counts[:, Kind.SALE]
        totals["chargebacks"] += counts[:, Kind.CHARGEBACK]
        totals["sales_minor"] += amounts[:, Kind.SALE]
        totals["refunds_minor"] -= amounts[:, Kind.REFUND]
        totals["chargebacks_minor"] -= amounts[:, Kind.CHARGEBACK] + amounts[:, Kind.REPRESENTMENT]
        np.add.at(totals["fees_minor"], moved.merchant, moved.merchant_fee_minor)

    def add_lines(self, lines: Lines) -> None:
        named, on_card = len(self.chart.names), lines.account >= self.chart.first_card
        party = self._party_of[np.where(on_card, CARDHOLDERS, np.minimum(lines.account, named))]
        np.add.at(
            self.statements.reshape(-1), party * len(Reason) + lines.reason, lines.amount_minor
        )
        sale, to_merchant = lines.reason == Reason.SALE, (party == 0) & (lines.amount_minor > 0)
        for stage, rows in [
            ("cleared_minor", sale & on_card),
            ("settled_minor", sale & to_merchant),
            ("paid_out_minor", to_merchant & (lines.reason == Reason.PAYOUT)),
        ]:
            self._add_by_day(stage, lines.time[rows], abs(lines.amount_minor[rows]))

    def money_table(self) -> dict[str, Any]:
        """Sales at each stage on their way to the merchants' banks, by calendar day."""
        days = np.arange(min(self.days, default=0), max(self.days, default=-1) + 1)
        stages = {
            s: np.array([self.days[day][s] for day in days.tolist()], np.int64) for s in _STAGES
        }
        return {"time": moments(days * DAY), **stages}

    def merchant_columns(self) -> dict[str, Array]:
        """A merchant's ratio is the sample's, but its monthly count is at its true volume."""
        totals, rules = self.merchants, self.scenario.disputes
        events = totals["fraud_reports"] + totals["chargebacks"]
        ratio = events / np.maximum(totals["sales"], 1)
        sampled = self.population.merchants.sampled_share * self.scenario.duration / MONTH
        monthly = np.divide(events, sampled, out=np.zeros(len(events)), where=sampled > 0)
        # Two cases in a small sample scale up to thousands, so judge by the low end of a 95%
        # Poisson interval.
        surely = np.maximum(np.sqrt(events) - 0.98, 0) ** 2 / np.maximum(events, 1)
        over = (surely * ratio >= rules.threshold) & (surely * monthly >= rules.threshold_count)
        return totals | {
            "dispute_ratio": ratio,
            "monthly_disputes": monthly,
            "over_threshold": over & (events > 0),
        }

    def summary(self) -> dict[str, Any]:
        total = {stage: sum(day[stage] for day in self.days.values()) for stage in _STAGES}
        return {
            "money": {
                **{stage.removesuffix("_minor"): major(total[stage]) for stage in _STAGES},
                "refunded": major(-self.kinds_minor[Kind.REFUND]),
                "charged_back": major(self.merchants["chargebacks_minor"].sum()),
            },
            "fees": self._fees(total["cleared_minor"]),
            "disputes": {
                **{
                    outcome.name.lower(): int(self.disputes[outcome])
                    for outcome in list(Outcome)[1:]
                },
                "merchants_over_threshold": int(self.merchant_columns()["over_threshold"].sum()),
            },
            "parties": {
                party: {"profit": major(row.sum()), "lines": _lines(row)}
                for party, row in sorted(
                    zip(self.parties, self.statements, strict=True), key=_order
                )
                if row.any()
            },
        }

    def fraud_losses(self) -> dict[str, Any]:
        """Fraud that cleared, by who was left with the loss."""
        fraud, theft = self.fraud_minor, self.theft_minor
        losses = {
            "merchants": fraud[Outcome.ACCEPTED] + fraud[Outcome.LOST],
            "issuers": fraud[Outcome.WRITTEN_OFF] + theft[Outcome.WON],
            "cardholders": theft[Outcome.NONE],
        }
        total = int(sum(losses.values()))
        return {
            "total": major(total),
            "third_party": major(theft.sum()),
            **{party: major(amount) for party, amount in losses.items()},
            "share_of_sales": share(total, int(self.kinds_minor[Kind.SALE])),
        }

    def _fees(self, cleared_minor: int) -> dict[str, Any]:
        """The ledger's own figures: what merchants paid, and who received it."""
        merchants, received = self.statements[0], np.maximum(self.statements, 0).sum(axis=0)
        paid = -int(merchants[[Reason.MERCHANT_FEE, Reason.DISPUTE_FEE, Reason.MONTHLY_FEE]].sum())
        shares = {
            "interchange": received[Reason.INTERCHANGE],
            "network_fees": received[Reason.NETWORK_FEE],
            "processing": received[Reason.PROCESSOR_FEE] + received[Reason.GATEWAY_FEE],
        }
        sold, interchange, rewards = self.by_funding.tolist()
        return {
            "merchant_fees": major(paid),
            "effective_rate": share(paid, cleared_minor),
            **{name: major(amount) for name, amount in shares.items()},
            "providers": major(paid - sum(shares.values())),
            "rewards": major(received[Reason.REWARDS]),
            "by_funding": {
                funding.slug: {
                    "sales": major(sold[funding]),
                    "interchange": major(cents(interchange[funding])),
                    "interchange_rate": share(interchange[funding] / MICRO_PER_CENT, sold[funding]),
                    "rewards": major(cents(rewards[funding])),
                }
                for funding in Funding
            },
        }

    def _add_by_day(self, stage: str, time: Array, amount_minor: Array) -> None:
        if len(time):
            day = (time / DAY).astype(np.int64)
            first = int(day.min())
            for offset, total in enumerate(
                total_by(day - first, amount_minor, day.max() - first + 1)
            ):
                self.days[first + offset][stage] += int(total)


def _lines(by_reason: Array) -> dict[str, Decimal]:
    return {reason.slug: major(by_reason[reason]) for reason in Reason if by_reason[reason]}


def _order(statement: tuple[str, Array]) -> int:
    """From the payer's end of the chain to the issuer's."""
    return _CHAIN.index(statement[0].partition(":")[0])
