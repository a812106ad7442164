"""The ledger, checked on its own and against the attempts, the cards and the merchants."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.columns import Array
from ..store.run import Run
from .attempts import AuditedAttempts
from .faults import Audit, Fault
from .rows import AuditRows, read

_RETURNS = ("refund", "chargeback", "representment", "write-off")


class LedgerCheck:
    def __init__(self, run: Run, audit: Audit, attempts: AuditedAttempts, cards: int) -> None:
        self.run, self.audit, self.attempts = run, audit, attempts
        self.card_minor = np.zeros(cards, np.int64)
        self.owed_minor, self.paid_minor = np.zeros((2, len(attempts.sold_minor)), np.int64)
        self.charges = np.zeros(len(attempts.approved), np.int8)
        self.returned_minor: Counter[int] = Counter()  # by payment
        self.kept_minor: Counter[str] = Counter()  # by account
        # An entry can straddle two pieces of the table, so the last one read stays open.
        self._open_entry, self._open_minor = np.array([-1]), np.array([0])

    def check(self) -> None:
        columns = "entry_id", "account", "amount_minor", "step", "reason", "payment_id"
        for rows in read(self.run, "ledger", *columns):
            self._read_entries(rows)
            on_card = _add_up(rows, r"card:(?P<id>\d{1,9})", self.card_minor)
            on_merchant = _add_up(rows, r"merchant:(?P<id>\d{1,9})", self.owed_minor)
            _add_up(rows, r"merchant:(?P<id>\d{1,9}):bank", self.paid_minor)
            self._read_card_lines(rows, on_card)
            self._read_go_betweens(rows, ~on_card & ~on_merchant)
        self.audit.find(Fault.UNBALANCED, self._open_minor, self._open_entry)
        keepers = [account for account, kept_minor in self.kept_minor.items() if kept_minor]
        self.audit.find(Fault.NOT_PASSED_ON, bool(keepers), keepers)
        self._check_charges()
        self._check_cards()
        self._check_merchants()

    def _read_entries(self, rows: AuditRows) -> None:
        entry = np.concatenate([self._open_entry, rows["entry_id"]])
        running = np.concatenate([self._open_minor, rows["amount_minor"]]).cumsum()
        self.audit.find(Fault.UNBALANCED, (entry[1:] != entry[:-1]) & (running[:-1] != 0), entry)
        self._open_entry, self._open_minor = entry[-1:], running[-1:]

    def _read_card_lines(self, rows: AuditRows, on_card: Array) -> None:
        ids, amount_minor = rows["payment_id"], rows["amount_minor"]
        sales = np.flatnonzero(on_card & rows.among("reason", "sale"))
        sales = sales[self.audit.known(Fault.NO_SUCH_PAYMENT, ids[sales], len(self.charges))]
        np.add.at(self.charges, ids[sales], np.int8(1))
        cleared_minor = self.attempts.cleared_minor[ids[sales]]
        self.audit.find(Fault.WRONG_CHARGE, -amount_minor[sales] != cleared_minor, ids[sales])
        for line in np.flatnonzero(on_card & rows.among("reason", *_RETURNS)):
            self.returned_minor[int(ids[line])] += int(amount_minor[line])

    def _read_go_betweens(self, rows: AuditRows, between: Array) -> None:
        """Whoever stands between card and merchant must pass on all that it takes in.

        Only a representment may stop with the issuer, which then bears the fraud.
        """
        account, names = rows.words("account")
        is_issuer = _ids(names, "(?:issuer:.*|network:amex)(?P<id>)").is_valid().to_numpy(False)
        passing = rows.among("reason", "sale", "refund", "chargeback")
        passing |= rows.among("reason", "representment") & ~is_issuer[account]
        kept_minor, lines = np.zeros(len(names), np.int64), between & passing
        np.add.at(kept_minor, account[lines], rows["amount_minor"][lines])
        for position in np.flatnonzero(kept_minor):
            self.kept_minor[names[position].as_py()] += int(kept_minor[position])
        settled_minor = rows["amount_minor"][rows.among("step", "settlement")]
        self.kept_minor["the settlement bank"] += int(settled_minor.sum())

    def _check_charges(self) -> None:
        cleared_minor = self.attempts.cleared_minor
        self.audit.find(Fault.CHARGED_TWICE, self.charges > 1)
        self.audit.find(Fault.NEVER_CHARGED, (cleared_minor != 0) & (self.charges == 0))
        returns = np.array([*self.returned_minor.items()], np.int64).reshape(-1, 2)
        real = self.audit.known(Fault.NO_SUCH_PAYMENT, returns[:, 0], len(cleared_minor))
        ids, returned_minor = returns[real].T
        self.audit.find(Fault.RETURNED_TOO_MUCH, returned_minor > cleared_minor[ids], ids)

    def _check_cards(self) -> None:
        """Once every hold is closed, a card's funds have changed by its ledger lines alone."""
        change_minor = np.zeros_like(self.card_minor)
        for rows in read(self.run, "cards", "card_id", "opening_minor", "closing_minor"):
            real = self.audit.known(Fault.FUNDS_STILL_HELD, rows["card_id"], len(change_minor))
            changes = rows["closing_minor"] - rows["opening_minor"]
            change_minor[rows["card_id"][real]] = changes[real]
        self.audit.find(Fault.FUNDS_STILL_HELD, change_minor != self.card_minor)

    def _check_merchants(self) -> None:
        due_minor, sold_minor = np.zeros((2, len(self.owed_minor)), np.int64)
        columns = "merchant_id", "kind", "amount_minor", "merchant_fee_minor"
        for rows in read(self.run, "movements", *columns):
            merchant, amount_minor = rows["merchant_id"], rows["amount_minor"]
            real = self.audit.known(Fault.NO_SUCH_MERCHANT, merchant, len(due_minor))
            np.add.at(due_minor, merchant[real], (amount_minor - rows["merchant_fee_minor"])[real])
            sale = real & rows.among("kind", "sale")
            np.add.at(sold_minor, merchant[sale], amount_minor[sale])
        self.audit.find(Fault.WRONG_SALES, sold_minor != self.attempts.sold_minor)
        self.audit.find(Fault.WRONG_PAYOUTS, self.paid_minor + self.owed_minor != due_minor)
        self.audit.find(Fault.UNPAID, self.owed_minor > 0)  # only a debt may carry forward


def _ids(names: pa.Array, pattern: str) -> pa.Array:
    """For each name, a struct with the pattern's `id`, or null where it does not match."""
    return pc.call_function("extract_regex", [names], pc.ExtractRegexOptions(f"^{pattern}$"))


def _add_up(rows: AuditRows, pattern: str, balances_minor: Array) -> Array:
    """Add the lines of accounts with such names to their balances, and say which lines they are."""
    account, names = rows.words("account")
    owner = _ids(names, pattern).flatten()[0].cast(pa.int64()).fill_null(-1).to_numpy()[account]
    lines = (owner >= 0) & (owner < len(balances_minor))
    np.add.at(balances_minor, owner[lines], rows["amount_minor"][lines])
    return lines
