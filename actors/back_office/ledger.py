"""Double-entry books in whole cents. Money only ever moves from one account to another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.columns import Array, Columns, total_by
from ...core.vocabulary import Term
from .parties import ACCOUNT_NAMES, NETWORKS, Account, Party, Role


class Step(Term):
    """The stage of the day's work that an entry belongs to."""

    CLEARING = 0  # issuers post charges and credits to cards
    SETTLEMENT = 1  # members pay each other one net sum a network
    FUNDING = 2  # providers pay their suppliers and credit their merchants
    PAYOUT = 3  # merchants' balances go to their banks
    ACCRUAL = 4  # all that follows from time passing, not from one payment


class Reason(Term):
    SALE = 0
    REFUND = 1
    CHARGEBACK = 2
    REPRESENTMENT = 3
    WRITE_OFF = 4
    INTERCHANGE = 5
    NETWORK_FEE = 6
    MERCHANT_FEE = 7
    DISPUTE_FEE = 8
    MONTHLY_FEE = 9
    GATEWAY_FEE = 10
    PROCESSOR_FEE = 11
    SPONSOR_FEE = 12
    PAYOUT = 13
    TOP_UP = 14
    REWARDS = 15
    REDEMPTION = 16
    BREAKAGE = 17
    PARTNER_SHARE = 18
    ANNUAL_FEE = 19
    INTEREST = 20
    CREDIT_LOSS = 21
    OPENING_BALANCE = 22
    COST_OF_FUNDS = 23
    ACCOUNT_COST = 24


# Every chart begins with these parties' accounts.
_FIRST = [
    *map(Party, (Role.CARDHOLDER, Role.GATEWAY, Role.PROCESSOR, Role.ACQUIRER, Role.SUPPLIER))
]
CARDHOLDERS, GATEWAY, PROCESSOR, ACQUIRER, SUPPLIERS = range(len(_FIRST))


class Chart:
    """The accounts, numbered: the firms', the rewards', two for each merchant and one a card."""

    def __init__(self, issuers: list[Party], providers: list[Party], merchants: int) -> None:
        """`providers` are the facilitators and the rewards partners."""
        own = map(Account, [*_FIRST, *NETWORKS, *issuers, *providers])
        self.accounts = list(dict.fromkeys([*own, *map(Account.rewards, issuers)]))
        self.merchants, self.first_card = merchants, len(self.accounts) + 2 * merchants
        self._numbers = {account: number for number, account in enumerate(self.accounts)}
        # For each of `accounts` that is an issuer's own, that of the rewards which it owes.
        owed = (self._numbers.get(Account.rewards(each.party), -1) for each in self.accounts)
        self.rewards_owed = np.fromiter(owed, np.int16)

    def numbers(self, parties: Sequence[Party]) -> Array:
        return np.array([self._numbers[Account(party)] for party in parties], np.int16)

    def merchant(self, merchant: Array) -> Array:
        return len(self.accounts) + 2 * merchant.astype(np.int64)

    def bank(self, merchant: Array) -> Array:
        return self.merchant(merchant) + 1

    def card(self, card: Array) -> Array:
        return self.first_card + card.astype(np.int64)

    def named(self, accounts: Array) -> tuple[Array, list[str]]:
        """Positions in a list of names. Only those in use are named: there can be millions."""
        used = np.zeros(accounts.max(initial=0) + 1, bool)
        used[accounts] = True
        return (used.cumsum() - 1)[accounts], [*map(self.name, np.flatnonzero(used).tolist())]

    def name(self, account: int) -> str:
        if account >= self.first_card:
            return ACCOUNT_NAMES["card"].format(account - self.first_card)
        if account >= len(self.accounts):
            merchant, is_bank = divmod(account - len(self.accounts), 2)
            return ACCOUNT_NAMES["bank" if is_bank else "balance"].format(merchant)
        return str(self.accounts[account])


class Transfer(NamedTuple):
    """Many movements of money at once. A single value stands for a whole column."""

    reason: Array | int
    source: Array | int
    target: Array | int
    amount_minor: Array


@dataclass
class Lines(Columns):
    entry_id: Array
    time: Array
    step: Array
    account: Array
    reason: Array
    amount_minor: Array  # positive into the account
    payment_id: Array  # -1 on an entry that sums many payments


class Ledger:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self._lines: list[Lines] = []
        self._entries = 0

    def post_each(self, time: float, step: Step, transfer: Transfer, payment_id: Array) -> None:
        """One entry of two lines for each row of the transfer."""
        size = len(transfer.amount_minor)
        account, amount_minor = np.empty((2, size, 2), np.int64)
        account[:, 0], account[:, 1] = transfer.source, transfer.target
        amount_minor[:, 0], amount_minor[:, 1] = -transfer.amount_minor, transfer.amount_minor
        reason = np.broadcast_to(transfer.reason, size).repeat(2)
        entry = np.arange(size).repeat(2)
        self._add(
            entry, time, step, account.ravel(), reason, amount_minor.ravel(), payment_id.repeat(2)
        )

    def post_net(self, time: float, step: Step, transfers: Iterable[Transfer]) -> None:
        """One entry, with one line for the net of each account and reason."""
        keys, amounts = [], []
        for reason, source, target, amount_minor in transfers:
            reasons = np.zeros(len(amount_minor), np.int64) + reason
            keys += [reasons + np.int64(len(Reason)) * side for side in (source, target)]
            amounts += [-amount_minor, amount_minor]
        key, group = np.unique(np.concatenate(keys), return_inverse=True)
        net_minor = total_by(group, np.concatenate(amounts), len(key))
        key, net_minor = key[net_minor != 0], net_minor[net_minor != 0]
        account, reason = np.divmod(key, len(Reason))
        self._add(np.zeros_like(key), time, step, account, reason, net_minor, np.full_like(key, -1))

    def drain(self) -> list[Lines]:
        lines, self._lines = self._lines, []
        return lines

    def _add(
        self,
        entry: Array,
        time: float,
        step: Step,
        account: Array,
        reason: Array,
        amount_minor: Array,
        payment_id: Array,
    ) -> None:
        times, steps = np.full(len(entry), time), np.full(len(entry), step, np.int8)
        entry_id, reason = entry + self._entries, reason.astype(np.int8)
        self._lines.append(Lines(entry_id, times, steps, account, reason, amount_minor, payment_id))
        self._entries += int(entry.max(initial=-1)) + 1
