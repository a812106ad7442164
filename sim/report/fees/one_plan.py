"""One plan up close: a month's bill, and where each cent of one sale's fee goes."""

from collections.abc import Mapping
from functools import partial

from ....core import formats
from ....core.money import major
from ....core.tables import write_csv
from ....fees.explorer.comparison import PlanComparison, PlanCost
from ....fees.plans import OnRefund
from ....fees.quotes import quote
from ....fees.rules import Status
from ....fees.working import exact_money
from .. import parts
from ..elements import Node, element
from ..tables import Column, Table, as_is
from . import wording

_TRUST: dict[Status | None, str] = {
    Status.SECOND_HAND: "second-hand, so check them before you sign",
    Status.ILLUSTRATION: "only an example",
    Status.ASSUMED: "assumed",
}
_KEEPERS = {
    "issuer": "The customer's bank (interchange)",
    "network": "The card network",
    "gateway": "The gateway that passes it on",
    "provider": "Your provider",
    "amex": "American Express",
}


def bill(comparison: PlanComparison, cost: PlanCost) -> Node:
    plan, currency = cost.plan, comparison.trade.currency
    money = partial(formats.money, currency=currency)
    columns = [Column("Charge", as_is, numeric=False), Column("A month", money)]
    kept = "The fee on a sale is not given back when you refund it."
    notes = [
        kept if plan.on_refund == OnRefund.KEEP_FEE else None,
        f"Source: {plan.source}." if plan.source else None,
        f"These prices are {_TRUST[plan.status]}." if plan.status in _TRUST else None,
    ]
    basis = wording.describe_lines(cost, comparison.trade)
    rows = [
        ([name, element("small.basis", basis[name])] if name in basis else name, amount)
        for name, amount in (*cost.lines.items(), ("Total", cost.monthly))
    ]
    note = " ".join(filter(None, notes))
    table = Table(None, columns, rows, total=True)
    lines = [(name, basis.get(name), amount) for name, amount in cost.lines.items()]
    csv = write_csv(["Charge", "For", "A month"], [*lines, ("Total", None, cost.monthly)])
    download = parts.download("CSV", "bill.csv", csv.decode(), "Download the bill as CSV")
    return parts.card(f"A month on {plan.label}", table, element("p.note", note), action=download)


def sale(comparison: PlanComparison, cost: PlanCost, typed: Mapping[str, str]) -> Node:
    trade, is_net = comparison.trade, typed["way"] == "net"
    priced = quote(
        typed.get("amount", major(round(trade.ticket_minor), trade.currency)),
        cost.plan,
        net=is_net,
        tariff=comparison.tariff,
        card=typed["card"],
        channel=typed.get("channel", trade.usual_channel),
        category=trade.category,
        volume=major(round(trade.volume_minor), trade.currency),
    )
    money = partial(exact_money, currency=trade.currency)
    amount, fee, kept = map(money, (priced.amount, priced.merchant_fee, priced.net))
    lead = f"Charge {amount}: the" if is_net else f"On {amount} the"
    working = [(step.rule, step.arithmetic) for step in priced.working["merchant_fee"]]
    if priced.costs_passed_on:
        working.append(("Interchange and network fees", money(priced.costs_passed_on)))
    shares = [(_KEEPERS[party], share) for party, share in priced.rounded_shares.items()]
    columns = [Column("Who gets the fee"), Column("Amount", money)]
    rules = "Rules on passing fees to customers vary by state and card. Check yours first."
    return [
        element("p", element("strong", f"{lead} fee is {fee} and you keep {kept}.")),
        parts.facts(working),
        Table(None, columns, [*shares, ("Total", priced.merchant_fee)], total=True),
        element("p.note", rules) if is_net else None,
    ]
