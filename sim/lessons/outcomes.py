"""How an attempt ended, the same in a list of payments and in its story."""

from collections.abc import Mapping
from typing import Any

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
    """When a merchant wins, the issuer charges the card again unless a thief had used it."""
    match payment["dispute"]:
        case "accepted" | "lost":
            return "merchant"
        case "won":
            return "issuer" if by_thief(payment) else "cardholder"
        case "written-off":
            return "issuer"
    return None


def outcome(payment: Payment) -> str:
    if bearer := dispute_bearer(payment):
        return f"Dispute borne by {bearer}"
    if payment["refunded_minor"]:
        return "Refunded"
    if payment["fate"] == "declined" and payment["retried"]:
        return "Tried again"
    return _FATES[payment["fate"]]
