"""The nightly batch: a day's attempts are captured, priced and turned into movements."""

from dataclasses import dataclass

import numpy as np

from ..core.columns import Array
from ..core.units import DAY
from ..core.vocabulary import AUTHENTICATED, Term
from .calendar import day_of
from .clearing_settings import DisputeSettings
from .disputes import Disputes, Outcome, raise_disputes
from .journal import Attempts
from .lifecycle import Approvals, Lifecycle
from .movements import Kind, Movements
from .pricing import Items, Pricing
from .responses import IS_GOOD, Response
from .victims import Truths


class Fate(Term):
    DECLINED = 0
    VERIFIED = 1
    VOIDED = 2
    NEVER_CAPTURED = 3
    CLEARED = 4


@dataclass
class Records(Attempts):
    """Each attempt with all that became of it."""

    category: Array
    fraud_type: Array
    episode: Array
    fate: Array
    cleared_minor: Array
    days_to_clear: Array
    address_checked: Array
    rule: Array
    direct: Array
    interchange_micro: Array
    network_micro: Array
    merchant_fee_minor: Array
    rewards_micro: Array
    refunded_minor: Array
    dispute: Array  # Outcome


class Clearing:
    """All that will follow from a sale is drawn on its first night, and dated for the books."""

    def __init__(self, lifecycle: Lifecycle, disputes: DisputeSettings, pricing: Pricing) -> None:
        self.lifecycle, self.disputes, self.pricing = lifecycle, disputes, pricing
        self.merchants = pricing.merchants

    def clear(self, attempts: Attempts, truths: Truths, day: int) -> tuple[Records, Movements]:
        records = self._open_records(attempts, truths)
        sales = self._capture(records, truths.reported)
        delivery_days, records.days_to_clear[sales.row] = self.lifecycle.days_to_capture(sales)
        cleared_day = day + delivery_days + records.days_to_clear[sales.row]

        # An attempt that reached the network bears its fees, even if no money follows.
        unsold = np.flatnonzero((records.fate != Fate.CLEARED) & ~np.isnan(records.at_network))
        movements = [
            self._price(records, Kind.SALE, sales.row, sales.amount_minor, cleared_day),
            self._price(records, Kind.AUTHORIZATION, unsold, 0, day),
        ]

        refunded, refund_minor, days = self.lifecycle.refunds(sales)
        records.refunded_minor[sales.row[refunded]] = refund_minor
        refunds = _items(records, sales.row[refunded], refund_minor, cleared_day[refunded] + days)
        movements.append(self.pricing.price(Kind.REFUND, refunds)[0])

        disputes = raise_disputes(sales, refunded, self.disputes, self.lifecycle.seed)
        if len(disputes):
            movements += self._resolve(records, disputes, sales.row, cleared_day)
        return records, Movements.concat(movements)

    def _open_records(self, attempts: Attempts, truths: Truths) -> Records:
        def zeros(dtype: type = np.int64) -> Array:
            return np.zeros(len(attempts), dtype)

        return Records(
            **vars(attempts),
            category=self.merchants.category[attempts.merchant],
            fraud_type=truths.fraud_type,
            episode=truths.episode,
            fate=np.where(IS_GOOD[attempts.response], Fate.VERIFIED, Fate.DECLINED).astype(np.int8),
            cleared_minor=zeros(),
            days_to_clear=zeros(np.int8),
            address_checked=self.lifecycle.address_checked(attempts.purchase_id, attempts.channel),
            rule=zeros(np.int32) - 1,
            direct=zeros(bool),
            interchange_micro=zeros(),
            network_micro=zeros(),
            merchant_fee_minor=zeros(),
            rewards_micro=zeros(),
            refunded_minor=zeros(),
            dispute=zeros(np.int8),
        )

    def _capture(self, records: Records, reported: Array) -> Approvals:
        approved = records.response == Response.APPROVED
        records.fate[approved] = np.where(records.voided, Fate.VOIDED, Fate.NEVER_CAPTURED)[
            approved
        ]
        captured = self.lifecycle.captured(records.purchase_id)
        rows = np.flatnonzero(approved & captured & ~records.voided)
        sales = Approvals(
            row=rows,
            purchase_id=records.purchase_id[rows],
            time=records.time[rows],
            amount_minor=records.amount_minor[rows],
            channel=records.channel[rows],
            category=records.category[rows],
            authenticated=AUTHENTICATED[records.authentication[rows]],
            has_chip_reader=self.merchants.has_chip_reader[records.merchant[rows]],
            fraud_type=records.fraud_type[rows],
            reported=reported[rows],
        )
        sales.amount_minor = records.cleared_minor[rows] = self.lifecycle.final_minor(sales)
        records.fate[rows] = Fate.CLEARED
        return sales

    def _price(
        self, records: Records, kind: Kind, rows: Array, amount_minor: Array | int, day: Array | int
    ) -> Movements:
        movements, fees = self.pricing.price(kind, _items(records, rows, amount_minor, day))
        records.rule[rows], records.direct[rows] = fees.rule, fees.direct
        for name in ("interchange_micro", "network_micro", "merchant_fee_minor", "rewards_micro"):
            getattr(records, name)[rows] = getattr(movements, name)
        return movements

    def _resolve(
        self, records: Records, disputes: Disputes, sale_rows: Array, cleared_day: Array
    ) -> list[Movements]:
        rows, outcome = sale_rows[disputes.sale], disputes.outcome
        records.dispute[rows] = outcome
        filed_day = day_of(disputes.filed, self.pricing.settings.cutoff)
        day = np.maximum(filed_day, cleared_day[disputes.sale] + 1)
        items = _items(records, rows, records.cleared_minor[rows], day)
        written_off, won = outcome == Outcome.WRITTEN_OFF, outcome == Outcome.WON

        wins = items.take(won)
        wins.day += max(1, int(self.disputes.decision // DAY))
        # A cardholder who did make the purchase is charged again. After a theft, the issuer pays.
        recharged_minor = wins.amount_minor * ~disputes.by_thief[won]
        return [
            self.pricing.write_offs(items.take(written_off)),
            self.pricing.chargebacks(items.take(~written_off), won[~written_off]),
            self.pricing.representments(wins, recharged_minor),
        ]


def _items(records: Records, rows: Array, amount_minor: Array | int, day: Array | int) -> Items:
    zeros = np.zeros(len(rows), np.int64)
    return Items(
        payment_id=records.payment_id[rows],
        day=zeros + day,
        time=records.time[rows],
        card=records.card[rows],
        merchant=records.merchant[rows],
        amount_minor=zeros + amount_minor,
        channel=records.channel[rows],
        days_to_clear=records.days_to_clear[rows],
        address_checked=records.address_checked[rows],
        partial=amount_minor < records.cleared_minor[rows],
        direct=records.direct[rows],
    )
