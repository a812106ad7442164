"""From clearing to payout: how movements become ledger entries, day by day."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ...core.columns import Array, total_by
from ...core.money import MICRO_PER_CENT, Integers, divide_half_up
from ...core.units import DAY, HOUR
from .calendar import business_days_after
from .ledger import ACQUIRER, GATEWAY, PROCESSOR, Ledger, Reason, Step, Transfer
from .movements import AMOUNT_REASON, FEE_REASON, MovementKind, Movements
from .parties import Role
from .settings import SettlementSettings

_SETTLEMENT_TIME, _PAYOUT_TIME = 10 * HOUR, 15 * HOUR


def cents(amount_micro: Integers) -> Integers:
    return divide_half_up(amount_micro, MICRO_PER_CENT)


class Books:
    """Knows nothing of the clock, so one payment's movements can be booked again on their own."""

    def __init__(self, ledger: Ledger, settings: SettlementSettings) -> None:
        self.ledger, self.chart, self.settings = ledger, ledger.chart, settings
        # A facilitator is no member of a network, so its acquirer settles for it.
        sponsored = [account.party.role is Role.FACILITATOR for account in self.chart.accounts]
        self._member = np.where(sponsored, ACQUIRER, range(len(sponsored)))
        self._to_clear: defaultdict[int, list[Movements]] = defaultdict(list)
        self._to_settle: defaultdict[int, list[Movements]] = defaultdict(list)
        self._to_pay: defaultdict[int, list[Movements]] = defaultdict(list)
        self._payable_minor = np.zeros(self.chart.merchants, np.int64)

    @property
    def next_day(self) -> int | None:
        """The first day on which something is due."""
        return min([*self._to_clear, *self._to_settle, *self._to_pay], default=None)

    def add(self, movements: Movements) -> None:
        for day, due in movements.grouped(movements.day):
            self._to_clear[day].append(due)

    def close(self, day: int) -> Movements | None:
        """Do the day's work, and return the movements that cleared."""
        cutoff, midnight = self.settings.cutoff, day * DAY
        if due := self._to_settle.pop(day, None):
            self._settle(Movements.concat(due), midnight + min(_SETTLEMENT_TIME, cutoff))
        if due := self._to_pay.pop(day, None):
            self._pay_out(Movements.concat(due), midnight + min(_PAYOUT_TIME, cutoff))
        if due := self._to_clear.pop(day, None):
            cleared = Movements.concat(due)
            self._clear(cleared, day, midnight + cutoff)
            return cleared
        return None

    def _clear(self, movements: Movements, day: int, time: float) -> None:
        rows = np.flatnonzero(movements.card_minor)
        reason, card = AMOUNT_REASON[movements.kind[rows]], self.chart.card(movements.card[rows])
        charges = Transfer(reason, card, movements.issuer[rows], movements.card_minor[rows])
        self.ledger.post_each(time, Step.CLEARING, charges, movements.payment_id[rows])

        earned = movements.totals(self._key(movements.issuer, movements.partner))
        owed = self.chart.rewards_owed[earned.issuer]
        rewards = Transfer(Reason.REWARDS, earned.issuer, owed, cents(earned.rewards_micro))
        shares = Transfer(
            Reason.PARTNER_SHARE, earned.issuer, earned.partner, cents(earned.partner_micro)
        )
        self.ledger.post_net(time, Step.CLEARING, [rewards, shares])

        self._to_settle[business_days_after(day, 1)].append(movements)
        self._to_pay[business_days_after(day, self.settings.payout_days)].append(movements)

    def _settle(self, movements: Movements, time: float) -> None:
        """Fees below the cent are added up between each pair of parties, then rounded once."""
        key = self._key(movements.network, movements.issuer, movements.provider)
        items = movements.totals(key * len(MovementKind) + movements.kind)
        pairs = items.totals(self._key(items.network, items.issuer, items.provider))
        dues = pairs.totals(self._key(pairs.network, pairs.provider))
        for network in np.unique(dues.network):
            own = (totals.take(totals.network == network) for totals in (items, pairs, dues))
            self.ledger.post_net(time, Step.SETTLEMENT, self._between_members(*own))
        funding = [*self._behind_the_merchant(items, pairs, dues), *self._with_merchants(movements)]
        self.ledger.post_net(time, Step.FUNDING, funding)

    def _between_members(
        self, items: Movements, pairs: Movements, dues: Movements
    ) -> Iterator[Transfer]:
        member, interchange_minor = self._member, cents(pairs.interchange_micro)
        reason = AMOUNT_REASON[items.kind]
        yield Transfer(reason, items.issuer, member[items.provider], items.amount_minor)
        yield Transfer(Reason.INTERCHANGE, member[pairs.provider], pairs.issuer, interchange_minor)
        network_minor = cents(dues.network_micro)
        yield Transfer(Reason.NETWORK_FEE, member[dues.provider], dues.network, network_minor)

    def _behind_the_merchant(
        self, items: Movements, pairs: Movements, dues: Movements
    ) -> Iterator[Transfer]:
        """A facilitator gets its sales from its acquirer, and repays what they cost."""
        member, interchange_minor = self._member, cents(pairs.interchange_micro)
        reason = AMOUNT_REASON[items.kind]
        yield Transfer(reason, member[items.provider], items.provider, items.amount_minor)
        yield Transfer(
            Reason.INTERCHANGE, pairs.provider, member[pairs.provider], interchange_minor
        )
        provider, acquirer = dues.provider, member[dues.provider]
        yield Transfer(Reason.NETWORK_FEE, provider, acquirer, cents(dues.network_micro))
        yield Transfer(Reason.SPONSOR_FEE, provider, acquirer, cents(dues.sponsor_micro))
        yield Transfer(Reason.PROCESSOR_FEE, acquirer, PROCESSOR, cents(dues.processor_micro))
        yield Transfer(Reason.GATEWAY_FEE, provider, GATEWAY, cents(dues.gateway_micro))

    def _with_merchants(self, moved: Movements) -> Iterator[Transfer]:
        merchant = self.chart.merchant(moved.merchant)
        yield Transfer(AMOUNT_REASON[moved.kind], moved.provider, merchant, moved.amount_minor)
        yield Transfer(FEE_REASON[moved.kind], merchant, moved.provider, moved.merchant_fee_minor)

    def _pay_out(self, movements: Movements, time: float) -> None:
        """A merchant who owes more than it has sold is paid nothing, and the debt carries over."""
        net_minor = movements.amount_minor - movements.merchant_fee_minor
        self._payable_minor += total_by(movements.merchant, net_minor, self.chart.merchants)
        paid = np.flatnonzero(self._payable_minor > 0)
        balance, bank = self.chart.merchant(paid), self.chart.bank(paid)
        payouts = Transfer(Reason.PAYOUT, balance, bank, self._payable_minor[paid])
        self.ledger.post_each(time, Step.PAYOUT, payouts, np.full_like(paid, -1))
        self._payable_minor[paid] = 0

    def _key(self, *accounts: Array) -> Array:
        return np.ravel_multi_index(accounts, [len(self.chart.accounts)] * len(accounts))
