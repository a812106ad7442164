"""Running totals of where the money went."""

from collections import Counter, defaultdict
from decimal import Decimal
from typing import Any

import numpy as np

from ....actors.back_office.disputes import DisputeOutcome
from ....actors.back_office.ledger import CARDHOLDERS, Chart, Lines, Reason
from ....actors.back_office.movements import MovementKind, Movements
from ....actors.back_office.parties import Party, Role
from ....actors.messages.responses import Response
from ....core.columns import Array, Rows, total_by
from ....core.money import major
from ....core.units import DAY, MONTH
from ....core.world import Population
from ...scenario.schema import Scenario
from .fees import FundingTally, Parties, booked, share_totals
from .fraud_losses import LossTally
from .monitoring import CaseTally, Standing, Standings

_STAGES = ("authorized_minor", "cleared_minor", "settled_minor", "paid_out_minor")
_BY_MERCHANT = [
    *("sales", "sales_minor", "refunds_minor", "chargebacks_minor", "fees_minor"),
    *("fraud_reports", "chargebacks"),
]


class MoneyTally:
    def __init__(self, scenario: Scenario, population: Population, chart: Chart) -> None:
        self.scenario, self.population = scenario, population
        self.chart = chart
        owners = [account.party for account in chart.accounts]
        self.parties = list(dict.fromkeys([Party(Role.MERCHANT), *owners]))
        # Every account past those is a merchant's, or past those a card's.
        self._party_of = np.array([*map(self.parties.index, owners), 0])
        self.statements = np.zeros((len(self.parties), len(Reason)), np.int64)
        self.days: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self.merchants = {name: np.zeros(chart.merchants, np.int64) for name in _BY_MERCHANT}
        self.by_funding, self.losses = FundingTally(), LossTally()
        self.cases = CaseTally(chart.merchants)
        self.disputes = np.zeros(len(DisputeOutcome), np.int64)
        self.kinds_minor = np.zeros(len(MovementKind), np.int64)

    def add_payments(self, records: Rows) -> None:
        approved = records.response == Response.APPROVED
        self._add_by_day("authorized_minor", records.time[approved], records.amount_minor[approved])
        self.losses.add(records)

        self.disputes += np.bincount(records.dispute, minlength=len(DisputeOutcome))
        self.cases.add(records.merchant, self.population.cards.product[records.card], records)
        reported = np.isfinite(records.reported) & (records.dispute != DisputeOutcome.NONE)
        np.add.at(self.merchants["fraud_reports"], records.merchant[reported], 1)

    def add_movements(self, moved: Movements) -> None:
        np.add.at(self.kinds_minor, moved.kind, moved.amount_minor)
        self.by_funding.add(self.population.cards.product[moved.card], moved)
        shape = self.chart.merchants, len(MovementKind)
        cell, size = moved.merchant * len(MovementKind) + moved.kind, shape[0] * shape[1]
        counts = np.bincount(cell, minlength=size).reshape(shape)
        amounts, totals = total_by(cell, moved.amount_minor, size).reshape(shape), self.merchants
        totals["sales"] += counts[:, MovementKind.SALE]
        totals["chargebacks"] += counts[:, MovementKind.CHARGEBACK]
        totals["sales_minor"] += amounts[:, MovementKind.SALE]
        totals["refunds_minor"] -= amounts[:, MovementKind.REFUND]
        totals["chargebacks_minor"] -= (
            amounts[:, MovementKind.CHARGEBACK] + amounts[:, MovementKind.REPRESENTMENT]
        )
        np.add.at(totals["fees_minor"], moved.merchant, moved.merchant_fee_minor)

    def add_lines(self, lines: Lines) -> None:
        named, on_card = len(self.chart.accounts), lines.account >= self.chart.first_card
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

    def money_table(self) -> Rows:
        """Sales at each stage on their way to the merchants' banks, by calendar day."""
        days = np.arange(min(self.days, default=0), max(self.days, default=-1) + 1)
        stages = {
            s: np.array([self.days[day][s] for day in days.tolist()], np.int64) for s in _STAGES
        }
        return Rows(time=days * DAY, **stages)

    def merchant_columns(self) -> dict[str, Array]:
        """The ratio and the monthly count are of all cards. The verdict is of those monitored."""
        totals = self.merchants
        cases = totals["fraud_reports"] + totals["chargebacks"]
        months = self.population.merchants.sampled_share * self.scenario.duration / MONTH
        return totals | {
            "dispute_ratio": cases / np.maximum(totals["sales"], 1),
            "monthly_disputes": np.divide(cases, months, np.zeros(len(cases)), where=months > 0),
            "over_threshold": self._standings().standing == Standing.OVER,
        }

    def summary(self) -> dict[str, Any]:
        total = {stage: sum(day[stage] for day in self.days.values()) for stage in _STAGES}
        statements = sorted(
            zip(self.parties, self.statements, strict=True), key=lambda s: s[0].role
        )
        parties = {
            str(party): {"profit": major(row.sum()), "lines": _lines(row)}
            for party, row in statements
            if row.any()
        }
        outcomes = {
            each.name.lower(): int(self.disputes[each]) for each in list(DisputeOutcome)[1:]
        }
        return {
            "money": {
                **{stage.removesuffix("_minor"): major(total[stage]) for stage in _STAGES},
                "refunded": major(-self.kinds_minor[MovementKind.REFUND]),
                "charged_back": major(self.merchants["chargebacks_minor"].sum()),
            },
            "fees": self._fees(parties, major(total["cleared_minor"])),
            "disputes": outcomes | self._standings().summary(),
            "parties": parties,
        }

    def fraud_losses(self) -> dict[str, Any]:
        return self.losses.summary(major(self.kinds_minor[MovementKind.SALE]))

    def _standings(self) -> Standings:
        scenario, sampled_share = self.scenario, self.population.merchants.sampled_share
        return self.cases.standings(sampled_share, scenario.duration, scenario.disputes)

    def _fees(self, parties: Parties, sales: Decimal) -> dict[str, Any]:
        shares = share_totals(parties)
        return {
            **shares,
            "effective_rate": float(shares["merchant_fees"] / sales) if sales else None,
            "rewards": 0 - booked(parties, [Role.ISSUER, Role.NETWORK], Reason.REWARDS),
            "by_funding": self.by_funding.summary(),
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
