"""One pass over a run's payments and movements, which adds each to its group's totals."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from ...actors.back_office.movements import MovementKind
from ...actors.back_office.parties import AMEX, Party
from ...actors.messages.responses import CODES, IS_GOOD
from ...core.columns import Array, Rows, total_by
from ...core.vocabulary import FraudType
from ..economics.sales import PRICED_BY
from ..store.run import Run
from ..store.totals.fraud_losses import Bearer, bearer
from .downgrades import Downgrades
from .groups import Breakdown, GroupTotals
from .kinds import Grouping, GroupKind

# A total's name, the rows that add to it, and what each adds.
Addend = tuple[str, Array, Array]

KEYS = ("payment_id", "card_id", "merchant_id")
_PAYMENTS = ("response_code", "amount_minor", "retried", "stand_in", "fraud_type", "dispute")
_MOVEMENTS = (
    *("kind", "provider", "amount_minor", "merchant_fee_minor"),
    *("interchange_micro", "network_micro", "gateway_micro", "processor_micro"),
)
_BEARERS = {
    "merchants": [Bearer.MERCHANT],
    "issuers": [Bearer.ISSUER],
    "cardholders": [Bearer.VICTIM, Bearer.CLAIMANT],
}
_FEES = {
    "sale": [MovementKind.SALE],
    "refund": [MovementKind.REFUND],
    "decline": [MovementKind.AUTHORIZATION],
    "dispute": [MovementKind.CHARGEBACK, MovementKind.REPRESENTMENT],
    "monthly": [MovementKind.MONTHLY_FEE],
}


def tally(run: Run, kinds: Sequence[GroupKind] = tuple(GroupKind)) -> list[Breakdown]:
    sums = [_Sums(Grouping(run, by)) for by in kinds]
    downgrades, overdrafts = Downgrades(run), _overdrafts_minor(run)

    def add(rows: Rows, *addends: Addend) -> None:
        for each in sums:
            each.add(rows, addends)

    for rows in run.pieces("payments", *dict.fromkeys([*KEYS, *_PAYMENTS, *PRICED_BY])):
        add(rows, *_answers(rows), *_losses(rows, overdrafts), *downgrades.of(rows))
    for rows in run.pieces("movements", *KEYS, *_MOVEMENTS):
        add(rows, *_money(rows))
    return [each.breakdown(run) for each in sums]


class _Sums:
    def __init__(self, grouping: Grouping) -> None:
        self.grouping, self.size = grouping, len(grouping.names) + 1
        self.columns: defaultdict[str, Array] = defaultdict(lambda: np.zeros(self.size, np.int64))

    def add(self, rows: Rows, addends: Sequence[Addend]) -> None:
        groups = self.grouping.of(rows)
        for name, chosen, values in addends:
            self.columns[name] += total_by(groups[chosen], values, self.size)

    def breakdown(self, run: Run) -> Breakdown:
        by, totals = self.grouping.by, [Counter[str]() for _ in range(self.size)]
        for name, column in self.columns.items():
            for place in np.flatnonzero(column).tolist():
                totals[place][name] = int(column[place])
        named = zip(self.grouping.names, self.grouping.labels, totals, strict=False)
        groups = [
            GroupTotals(by, *each, merchant_id=place if by is GroupKind.MERCHANT else None)
            for place, each in enumerate(named)
        ]
        for issuer in groups if by is GroupKind.ISSUER else ():
            if books := run.summary["parties"].get(str(Party.issuer(issuer.name))):
                issuer.totals["issuer_profit_minor"] = int(Decimal(books["profit"]) * 100)
        return Breakdown(by, groups, totals[-1])


def _count(name: str, chosen: Array) -> Addend:
    rows = np.flatnonzero(chosen)
    return name, rows, np.ones_like(rows)


def _sum(name: str, chosen: Array, values: Array) -> Addend:
    rows = np.flatnonzero(chosen)
    return name, rows, values[rows]


def _answers(rows: Rows) -> Iterator[Addend]:
    for response in np.flatnonzero(np.bincount(rows.response_code)):
        yield _count(f"code_{CODES[response]}", rows.response_code == response)
    lost = (rows.fraud_type == FraudType.NONE) & ~IS_GOOD[rows.response_code] & ~rows.retried
    yield _sum("lost_sales_minor", lost, rows.amount_minor)


def _losses(rows: Rows, overdrafts_minor: dict[int, int]) -> Iterator[Addend]:
    stood_in = rows.stand_in & IS_GOOD[rows.response_code]
    yield _count("stand_ins", stood_in)
    yield _sum("stand_in_minor", stood_in, rows.amount_minor)

    frauds = np.flatnonzero(rows.fraud_type != FraudType.NONE)
    borne_by = bearer(rows.fraud_type[frauds], rows.dispute[frauds])
    for party, bearers in _BEARERS.items():
        theirs = frauds[np.isin(borne_by, bearers)]
        for name, chosen in ("fraud", theirs), ("stand_in_fraud", theirs[stood_in[theirs]]):
            yield f"{name}_on_{party}_minor", chosen, rows.cleared_minor[chosen]

    sold = np.flatnonzero(stood_in & (rows.cleared_minor > 0))
    over_minor = np.array([overdrafts_minor.get(n, 0) for n in rows.payment_id[sold].tolist()])
    yield "stand_in_frauds", sold, rows.fraud_type[sold] != FraudType.NONE
    yield "overdrafts", sold, over_minor > 0
    yield "overdrawn_minor", sold, over_minor


def _overdrafts_minor(run: Run) -> dict[int, int]:
    """By payment: the part of a stand-in's hold that the card's funds did not cover."""
    pieces = run.pieces("holds", "payment_id", "amount_minor", "left_minor", "advised")
    holds = Rows.concat([each.take(each.advised & (each.left_minor < 0)) for each in pieces])
    over_minor = np.minimum(holds.amount_minor, -holds.left_minor)
    return dict(zip(holds.payment_id.tolist(), over_minor.tolist(), strict=True))


def _money(moved: Rows) -> Iterator[Addend]:
    kinds = {name: np.isin(moved.kind, each) for name, each in _FEES.items()}
    yield _count("sales", kinds["sale"])
    yield _sum("sales_minor", kinds["sale"], moved.amount_minor)
    yield _sum("refunds_minor", kinds["refund"], -moved.amount_minor)
    yield _sum("chargebacks_minor", kinds["dispute"], -moved.amount_minor)
    for name, chosen in kinds.items():
        yield _sum(f"{name}_fees_minor", chosen, moved.merchant_fee_minor)

    direct = moved.provider == str(AMEX)
    yield _sum("direct_fees_minor", direct, moved.merchant_fee_minor)
    yield _sum("interchange_micro", ~direct, moved.interchange_micro)
    yield _sum("network_micro", ~direct, moved.network_micro)
    yield _sum("processing_micro", ~direct, moved.gateway_micro + moved.processor_micro)
