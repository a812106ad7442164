"""What a group's payments brought to merchants' banks, day by day."""

import datetime
from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal

from ...actors.back_office.calendar import business_days_after, day_of
from ...actors.back_office.movements import MovementKind
from ...actors.back_office.parties import ACCOUNT_NAMES
from ...core.columns import Array
from ...core.money import major
from ...core.units import DAY, moment_at
from ..store.run import Run
from .kinds import Grouping
from .tally import KEYS


@dataclass(frozen=True)
class Deposit:
    day: datetime.date
    sales: Decimal
    returned: Decimal  # refunds, and chargebacks less those won
    fees: Decimal
    due: Decimal
    deposited: Decimal | None  # None where the group is only a part of its merchants' deposits


def deposits(run: Run, grouping: Grouping, name: str) -> list[Deposit]:
    group, settings = grouping.names.index(name), run.scenario.settlement
    days: defaultdict[int, Counter[str]] = defaultdict(Counter)
    money = "amount_minor", "merchant_fee_minor"
    for piece in run.pieces("movements", *KEYS, "kind", "cleared", *money):
        has_money = (piece.amount_minor != 0) | (piece.merchant_fee_minor != 0)
        moved = piece.take((grouping.of(piece) == group) & has_money)
        # An item clears at the cut-off itself, which already belongs to the next day.
        for day, items in moved.grouped(day_of(moved.cleared - 1, settings.cutoff)):
            is_sale = items.kind == MovementKind.SALE
            days[business_days_after(day, settings.payout_days)].update(
                sales=int(items.amount_minor[is_sale].sum()),
                returned=-int(items.amount_minor[~is_sale].sum()),
                fees=int(items.merchant_fee_minor.sum()),
            )
    merchants = grouping.merchants_in(group)
    paid_minor = None if merchants is None else _payouts_minor(run, merchants)

    def deposit(day: int) -> Deposit:
        sales, returned, fees = (major(days[day][key]) for key in ("sales", "returned", "fees"))
        paid = None if paid_minor is None else major(paid_minor[day])
        date = moment_at(day * DAY).date()
        return Deposit(date, sales, returned, fees, sales - returned - fees, paid)

    return [*map(deposit, sorted(days))]


def _payouts_minor(run: Run, merchants: Array) -> Counter[int]:
    """By day, from the ledger, where a merchant's debt has been carried forward."""
    if not len(merchants):
        return Counter()
    banks = [ACCOUNT_NAMES["bank"].format(merchant) for merchant in merchants.tolist()]
    lines = run.read("ledger", "time", "amount_minor", filters=[("account", "in", banks)])
    by_day = lines.grouped((lines.time // DAY).astype(int))
    return Counter({day: int(paid.amount_minor.sum()) for day, paid in by_day})
