"""An auditor that reads only the run folder and shares no logic with the actors.

It knows the books by their words alone, and reads a piece at a time.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.columns import Array
from .results import Run

CHECKS = {
    "one-outcome": "Every attempt has exactly one outcome",
    "entries-balance": "Every ledger entry balances",
    "settlement-nets": "Settlement nets to zero",
    "charged-once": "Nothing is charged twice",
    "charged-with-approval": "Nothing is charged without approval",
    "refunds-within-sale": "Refunds never exceed their sale",
    "holds-closed": "No hold is left open",
    "funds-respected": "Only stand-in approves more than a card has",
    "payouts": "Payouts equal sales less fees, refunds and chargebacks",
}
_PRINCIPAL = ("sale", "refund", "chargeback", "representment")
_RETURNS = ("refund", "chargeback", "representment", "write-off")


@dataclass(frozen=True)
class Audit:
    problems: dict[str, str]  # the first fault that each failed check found

    @property
    def passed(self) -> bool:
        return not self.problems

    def as_json(self) -> dict[str, Any]:
        checks = [
            {"name": name, "title": title, "passed": name not in self.problems}
            | {"problem": self.problems.get(name)}
            for name, title in CHECKS.items()
        ]
        return {"passed": self.passed, "checks": checks}


def audit(run: Run | str | Path) -> Audit:
    """Check that a run's books are whole and agree with its payments."""
    run = run if isinstance(run, Run) else Run(run)
    auditor = _Auditor(run)
    auditor.read_payments()
    auditor.read_ledger()
    auditor.read_holds()
    auditor.check_cards()
    auditor.check_merchants()
    return Audit(auditor.problems)


class _Rows:
    """A piece of a table, as NumPy columns."""

    def __init__(self, table: pa.Table) -> None:
        self._table = table

    def __getitem__(self, name: str) -> Array:
        return self._table[name].to_numpy()

    def words(self, name: str) -> tuple[Array, pa.Array]:
        """Each row's position in the column's distinct texts, and those texts."""
        column = self._table[name].combine_chunks().dictionary_encode()
        texts = pa.concat_arrays([column.dictionary.cast(pa.string()), pa.array([""])])
        return column.indices.fill_null(len(texts) - 1).to_numpy(), texts

    def among(self, name: str, *wanted: str) -> Array:
        positions, texts = self.words(name)
        return np.array([text in wanted for text in texts.to_pylist()])[positions]


class _Auditor:
    def __init__(self, run: Run) -> None:
        self.run, self.problems = run, dict[str, str]()
        with run.reading("summary.json"):
            size, cards, merchants = (
                int(run.summary[k]) for k in ("payments", "cards", "merchants")
            )
        # By payment id
        self.cleared = np.zeros(size, np.int64)
        self.needs_hold, self.charges = np.zeros(size, bool), np.zeros(size, np.int8)
        self.stand_in = np.zeros(size, bool)
        # By card and by merchant
        self.card_balance = np.zeros(cards, np.int64)
        self.sold, self.owed, self.paid = np.zeros((3, merchants), np.int64)

    def fail(self, check: str, wrong: Array | bool, ids: Any, problem: str) -> None:
        """Record the first fault. `problem` has a {} for the id of the row at fault."""
        if np.any(wrong):
            first = np.argmax(wrong)
            self.problems.setdefault(check, problem.format(first if ids is None else ids[first]))

    def read(self, table: str, columns: str) -> Iterator[_Rows]:
        return map(_Rows, self.run.batches(table, columns.split()))

    def known(self, check: str, ids: Array, size: int, what: str) -> Array:
        """A mask of the ids that exist. Any other is a fault."""
        exists = (ids >= 0) & (ids < size)
        self.fail(check, ~exists, ids, f"{what} {{}} is named, but there is none")
        return exists

    def read_payments(self) -> None:
        columns = "payment_id purchase_id merchant_id category attempt retried response_code"
        rows_read, unfollowed, purchases = 0, 0, [np.empty(0, np.int64)]
        for rows in self.read(
            "payments", f"{columns} approved stand_in amount_minor cleared_minor"
        ):
            ids, approved = rows["payment_id"], rows["approved"]
            amount, cleared = rows["amount_minor"], rows["cleared_minor"]
            expected = rows_read + np.arange(len(ids))
            rows_read += len(ids)
            unfollowed += int(rows["retried"].sum() - (rows["attempt"] > 1).sum())
            self.fail("one-outcome", ids != expected, expected, "payment {} is missing or repeated")
            unclear = rows.among("response_code", "") | (
                rows.among("response_code", "00", "85") != approved
            )
            self.fail(
                "one-outcome",
                unclear,
                ids,
                "payment {} has no code, or one that its approval contradicts",
            )

            self.fail(
                "charged-with-approval",
                (cleared != 0) & ~approved,
                ids,
                "payment {} cleared, but was not approved",
            )
            # A tip or a fill-up may pass the authorization, though never double it.
            most = amount * np.where(rows.among("category", "restaurant", "fuel"), 2, 1)
            self.fail(
                "charged-with-approval",
                cleared > most,
                ids,
                "payment {} cleared for more than was approved",
            )
            purchases.append(rows["purchase_id"][cleared != 0])

            merchant = rows["merchant_id"]
            real = self.known("one-outcome", ids, len(self.cleared), "payment")
            real &= self.known("payouts", merchant, len(self.sold), "merchant")
            self.cleared[ids[real]], self.stand_in[ids[real]] = (
                cleared[real],
                rows["stand_in"][real],
            )
            self.needs_hold[ids[real]] = (approved & (amount > 0))[real]
            np.add.at(self.sold, merchant[real], cleared[real])
        self.fail(
            "one-outcome",
            rows_read != len(self.cleared),
            [rows_read],
            "the table has {} attempts, and the summary another number",
        )
        self.fail(
            "one-outcome",
            unfollowed != 0,
            [abs(unfollowed)],
            "{} retries have no row, or follow no attempt",
        )
        sold = np.concatenate(purchases)
        del purchases
        sold.sort()
        self.fail(
            "charged-once", sold[1:] == sold[:-1], sold, "purchase {} cleared on two attempts"
        )

    def read_ledger(self) -> None:
        open_entry, open_sum = np.array([-1]), np.array([0])
        returned: Counter[int] = Counter()
        passing: Counter[str] = Counter()
        for rows in self.read("ledger", "entry_id account amount_minor step reason payment_id"):
            amount = rows["amount_minor"]
            # An entry can straddle two pieces, so the last one stays open.
            entry = np.concatenate([open_entry, rows["entry_id"]])
            running = np.concatenate([open_sum, amount]).cumsum()
            self.fail(
                "entries-balance",
                (entry[1:] != entry[:-1]) & (running[:-1] != 0),
                entry,
                "entry {} does not sum to zero",
            )
            open_entry, open_sum = entry[-1:], running[-1:]

            account, names = rows.words("account")
            card = self._post(self.card_balance, r"^card:(?P<id>\d{1,9})$", account, names, amount)
            merchant = self._post(self.owed, r"^merchant:(?P<id>\d{1,9})$", account, names, amount)
            self._post(self.paid, r"^merchant:(?P<id>\d{1,9}):bank$", account, names, amount)
            sale = rows.among("reason", "sale")
            self._read_charges(rows["payment_id"][card & sale], -amount[card & sale])
            credits = card & rows.among("reason", *_RETURNS)
            for payment_id, credit in zip(
                rows["payment_id"][credits].tolist(), amount[credits].tolist(), strict=True
            ):
                returned[payment_id] += credit

            # Whoever stands between card and merchant must pass on all that it takes in.
            # Only a representment may stop with the issuer, which then bears the fraud.
            issuer = pc.match_substring_regex(names, "^issuer:|^network:amex$").to_numpy(False)[
                account
            ]
            between = ~card & ~merchant & rows.among("reason", *_PRINCIPAL)
            between &= ~(issuer & rows.among("reason", "representment"))
            nets = np.zeros(len(names), np.int64)
            np.add.at(nets, account[between], amount[between])
            passing.update({names[i].as_py(): int(nets[i]) for i in np.flatnonzero(nets)})
            settling = rows.among("step", "settlement")
            passing["the settlement bank"] += int(amount[settling].sum())

        self.fail("entries-balance", open_sum != 0, open_entry, "entry {} does not sum to zero")
        self.fail(
            "settlement-nets",
            np.array(list(passing.values())) != 0,
            list(passing),
            "{} took in more or less than it passed on",
        )
        self.fail("charged-once", self.charges > 1, None, "payment {} was charged more than once")
        self.fail(
            "settlement-nets",
            (self.cleared != 0) & (self.charges == 0),
            None,
            "payment {} cleared, but no card was charged",
        )
        ids, credit = np.array(list(returned.items()), np.int64).reshape(-1, 2).T
        real = self.known("refunds-within-sale", ids, len(self.cleared), "payment")
        self.fail(
            "refunds-within-sale",
            credit[real] > self.cleared[ids[real]],
            ids[real],
            "payment {} returned more than it cost",
        )

    def read_holds(self) -> None:
        holds = np.zeros(len(self.cleared), np.int8)
        for rows in self.read("holds", "payment_id left_minor closed end"):
            ids = rows["payment_id"]
            still_open = np.isnat(rows["closed"]) | ~rows.among(
                "end", "posted", "reversed", "expired"
            )
            self.fail("holds-closed", still_open, ids, "the hold for payment {} was never closed")
            real = self.known("holds-closed", ids, len(holds), "payment")
            ids = ids[real]
            np.add.at(holds, ids, np.int8(1))
            self.fail(
                "holds-closed",
                rows.among("end", "posted")[real] & (self.cleared[ids] == 0),
                ids,
                "the hold for payment {} was posted, but nothing cleared",
            )
            overdrawn = (rows["left_minor"][real] < 0) & ~self.stand_in[ids] & self.needs_hold[ids]
            self.fail(
                "funds-respected", overdrawn, ids, "payment {} was approved without the funds"
            )
        self.fail("charged-once", holds > 1, None, "payment {} was held more than once")
        # An advice can come after the hold would have expired, and then none is placed.
        self.fail(
            "holds-closed",
            self.needs_hold & ~self.stand_in & (holds == 0),
            None,
            "payment {} was approved, but no hold for it was closed",
        )

    def check_cards(self) -> None:
        """Once every hold is closed, a card's funds have changed by its ledger lines alone."""
        cards = _Rows(self.run.arrow("cards", ["opening_minor", "closing_minor"]))
        change = cards["closing_minor"] - cards["opening_minor"]
        wrong = len(change) != len(self.card_balance) or change != self.card_balance
        self.fail(
            "holds-closed", wrong, None, "card {} has funds held that the ledger does not explain"
        )

    def check_merchants(self) -> None:
        due, sold = np.zeros((2, len(self.sold)), np.int64)
        for rows in self.read("movements", "merchant_id kind amount_minor merchant_fee_minor"):
            merchant, amount = rows["merchant_id"], rows["amount_minor"]
            real = self.known("payouts", merchant, len(due), "merchant")
            np.add.at(due, merchant[real], (amount - rows["merchant_fee_minor"])[real])
            sale = real & rows.among("kind", "sale")
            np.add.at(sold, merchant[sale], amount[sale])
        self.fail(
            "payouts",
            sold != self.sold,
            None,
            "merchant {} was credited with other sales than it made",
        )
        self.fail(
            "payouts",
            self.paid + self.owed != due,
            None,
            "merchant {} was paid more or less than it was due",
        )
        # A debt may carry forward, but nothing may be left unpaid.
        self.fail("payouts", self.owed > 0, None, "merchant {} is still owed money")

    def _post(
        self, balances: Array, pattern: str, account: Array, names: pa.Array, amount: Array
    ) -> Array:
        """Add up the lines of accounts with such names, and return which lines those are."""
        ids = pc.struct_field(pc.extract_regex(names, pattern), "id").cast(pa.int64())
        owner = ids.fill_null(-1).to_numpy()[account]
        lines = (owner >= 0) & (owner < len(balances))
        np.add.at(balances, owner[lines], amount[lines])
        return lines

    def _read_charges(self, ids: Array, amount: Array) -> None:
        real = self.known("charged-with-approval", ids, len(self.cleared), "payment")
        ids = ids[real]
        np.add.at(self.charges, ids, np.int8(1))
        self.fail(
            "charged-with-approval",
            amount[real] != self.cleared[ids],
            ids,
            "payment {} was charged another amount than cleared",
        )
