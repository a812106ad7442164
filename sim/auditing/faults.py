"""What the auditor checks, and every way in which a check can fail."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import numpy as np

from ...core.columns import Array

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


class Fault(Enum):
    """The check that fails, and what to say of the first row at fault."""

    OUT_OF_SEQUENCE = "one-outcome", "payment {} is missing or repeated"
    OUT_OF_ORDER = "one-outcome", "payment {} began before the one ahead of it"
    MISCOUNTED = "one-outcome", "the table has {} attempts, and the summary another number"
    UNCLEAR_OUTCOME = "one-outcome", "payment {} has no code, or one at odds with its approval"
    UNMATCHED_RETRIES = "one-outcome", "{} retries have no row, or follow no attempt"
    UNBALANCED = "entries-balance", "entry {} does not sum to zero"
    NOT_PASSED_ON = "settlement-nets", "{} took in more or less than it passed on"
    NEVER_CHARGED = "settlement-nets", "payment {} cleared, but no card was charged"
    CLEARED_TWICE = "charged-once", "purchase {} cleared on two attempts"
    CHARGED_TWICE = "charged-once", "payment {} was charged more than once"
    HELD_TWICE = "charged-once", "payment {} was held more than once"
    NO_SUCH_PAYMENT = "charged-with-approval", "the books name a payment {} that never was"
    CLEARED_UNAPPROVED = "charged-with-approval", "payment {} cleared, but was not approved"
    CLEARED_ABOVE = "charged-with-approval", "payment {} cleared for more than was approved"
    WRONG_CHARGE = "charged-with-approval", "payment {} was charged another amount than cleared"
    RETURNED_TOO_MUCH = "refunds-within-sale", "payment {} returned more than it cost"
    HOLD_OPEN = "holds-closed", "the hold for payment {} was never closed"
    HOLD_MISSING = "holds-closed", "payment {} was approved, but no hold for it was closed"
    POSTED_UNCLEARED = "holds-closed", "the hold for payment {} was posted, but nothing cleared"
    FUNDS_STILL_HELD = "holds-closed", "card {} has funds that the ledger does not explain"
    OVERDRAWN = "funds-respected", "payment {} was approved without the funds"
    NO_SUCH_MERCHANT = "payouts", "the books name a merchant {} that never was"
    WRONG_SALES = "payouts", "merchant {} was credited with other sales than it made"
    WRONG_PAYOUTS = "payouts", "merchant {} was paid more or less than it was due"
    UNPAID = "payouts", "merchant {} is still owed money"


@dataclass
class Audit:
    problems: dict[str, str] = field(default_factory=dict)  # the first fault of each failed check

    @property
    def passed(self) -> bool:
        return not self.problems

    def find(self, fault: Fault, wrong: Any, ids: Array | Sequence[Any] | None = None) -> None:
        """Note the first row that is `wrong`, by its id or else by its position."""
        if np.any(wrong):
            check, problem = fault.value
            first = int(np.argmax(wrong))
            self.problems.setdefault(check, problem.format(first if ids is None else ids[first]))

    def known(self, fault: Fault, ids: Array, size: int) -> Array:
        """A mask of the ids that exist. Any other is a fault."""
        exists = (ids >= 0) & (ids < size)
        self.find(fault, ~exists, ids)
        return exists

    def as_json(self) -> dict[str, Any]:
        found = self.problems
        checks = [
            {"name": name, "title": title, "passed": name not in found, "problem": found.get(name)}
            for name, title in CHECKS.items()
        ]
        return {"passed": self.passed, "checks": checks}
