"""How an attempt ended, the same in a list of payments and in its story."""

from collections.abc import Mapping
from typing import Any

from ...actors.back_office.disputes import DisputeOutcome
from ...core.vocabulary import FraudType
from ..store.totals.fraud_losses import Bearer, bearer

Payment = Mapping[str, Any]  # a row of the payments table

OUTCOME_COLUMNS = ["fate", "dispute", "fraud_type", "refunded_minor", "retried"]
_FATES = {
    "declined": "No sale",
    "verified": "Card checked",
    "voided": "Cancelled",
    "never-captured": "Never captured",
    "cleared": "Paid",
}


def by_thief(payment: Payment) -> bool:
    return payment["fraud_type"] not in ("none", "first-party")


def dispute_bearer(payment: Payment) -> str | None:
    if payment["dispute"] == "none":
        return None
    who = bearer(FraudType.parse(payment["fraud_type"]), DisputeOutcome.parse(payment["dispute"]))
    return "cardholder" if who > Bearer.ISSUER else Bearer(int(who)).slug


def outcome(payment: Payment) -> str:
    if who := dispute_bearer(payment):
        return f"Dispute borne by {who}"
    if payment["refunded_minor"]:
        return "Refunded"
    if payment["fate"] == "declined" and payment["retried"]:
        return "Tried again"
    return _FATES[payment["fate"]]
