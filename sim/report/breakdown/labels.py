"""What a group's figures are called, and how a group is named in a table."""

from collections.abc import Callable

from ...breakdowns.groups import GroupTotals
from ..elements import Node

# Draws a group's name. A page gives one that can be clicked.
Naming = Callable[[GroupTotals], Node]

LABELS = {
    "attempts": "Attempts",
    "approved": "Approved",
    "approval_rate": "Approval rate",
    "lost_sales": "Lost sales",
    "sales_count": "Number of sales",
    "sales": "Sales",
    "refunds": "Refunds",
    "chargebacks": "Chargebacks, less those won",
    "sale_fees": "Fees on sales",
    "refund_fees": "Fees on refunds, less those returned",
    "decline_fees": "Fees on attempts that did not clear",
    "dispute_fees": "Dispute fees",
    "monthly_fees": "Monthly fees",
    "merchant_fees": "Merchant fees",
    "interchange": "Interchange, to issuers",
    "direct_fees": "Paid directly to Amex",
    "network_fees": "Network fees",
    "processing": "Processors and gateways",
    "providers": "Left to acquirers and facilitators",
    "effective_rate": "Fees over sales",
    "net": "Net to merchants",
    "issuer_profit": "Issuer's profit",
    "fraud_losses": "Fraud losses",
    "fraud_on_merchants": "Fraud borne by merchants",
    "fraud_on_issuers": "Fraud borne by issuers",
    "fraud_on_cardholders": "Fraud borne by cardholders",
    "downgrade_cost": "Cost of downgrades",
    "late_sales": "Sales downgraded for late capture",
    "late_cost": "Cost of late capture",
    "unchecked_sales": "Sales downgraded for no address check",
    "unchecked_cost": "Cost of no address check",
    "downgrades_passed_on": "Downgrades passed on to merchants",
    "stand_ins": "Stand-in approvals",
    "stand_in_amount": "Approved in stand-in",
    "stand_in_frauds": "Stand-in frauds that cleared",
    "stand_in_fraud": "Stand-in fraud",
    "stand_in_fraud_on_merchants": "Stand-in fraud borne by merchants",
    "stand_in_fraud_on_issuers": "Stand-in fraud borne by issuers",
    "stand_in_fraud_on_cardholders": "Stand-in fraud borne by cardholders",
    "overdrafts": "Stand-in sales that overdrew a card",
    "overdrawn": "Overdrawn in stand-in",
}


def plain_name(group: GroupTotals) -> str:
    return group.label


def full_name(group: GroupTotals) -> str:
    if group.merchant_id is not None:
        return f"{group.label} (merchant {group.merchant_id})"
    kind = group.by.slug
    return group.label if kind in group.label.lower() else f"{group.label} ({kind})"
