"""The answer, and every plan in order of cost."""

from decimal import Decimal
from functools import partial

from ....core import formats
from ....fees.explorer.comparison import PlanComparison, PlanCost
from .. import colours, parts
from ..elements import Node, element
from ..tables import Column, Table, as_is, rate
from . import wording

PARTS = {
    "Interchange": colours.party("issuer"),
    "Network fees": colours.party("network"),
    "Provider's take": colours.party("acquirer"),
}


def verdict(comparison: PlanComparison, with_usual_mix: PlanComparison | None) -> Node:
    remarks = [_effect_of_changes(comparison, with_usual_mix), comparison.caveat]
    if comparison.paid_monthly and comparison.costs and not comparison.current:
        remarks.append(wording.PAID_CAVEAT)
    return element(
        ".verdict",
        parts.answer(comparison.answer),
        element("p.note", " ".join(filter(None, remarks))),
        role="status",
    )


def _effect_of_changes(comparison: PlanComparison, usual: PlanComparison | None) -> str | None:
    if not (usual and usual.cheapest and comparison.cheapest and comparison.has_rivals):
        return None
    if usual.cheapest.plan.name == comparison.cheapest.plan.name:
        return "Your changes to the mix do not change the winner."
    return f"Your changes to the mix change the winner, which was {usual.cheapest.plan.label}."


def table(comparison: PlanComparison) -> Node:
    if not comparison.costs:
        return None
    trade = comparison.trade
    by_cost = sorted(comparison.costs, key=lambda cost: cost.monthly)
    on_offer = [cost for cost in by_cost if cost.available or cost is comparison.current]
    others = [cost for cost in by_cost if cost not in on_offer]
    csv = wording.comparison_csv(comparison).decode("utf-8")
    about = [wording.describe_month(trade), wording.describe_assumptions(trade)]
    aside = "Examples, and plans that you cannot sign up for"
    return parts.card(
        "Every plan, cheapest first",
        element("p.note", " ".join(filter(None, about))),
        _table(comparison, on_offer, comparison.paid_monthly),
        element("p.note", wording.describe_split(comparison), " Dates are those of the prices."),
        parts.folded(aside, _table(comparison, others)) if others else None,
        action=parts.download("CSV", "plans.csv", csv, "Download the plans as CSV"),
    )


def _table(comparison: PlanComparison, costs: list[PlanCost], paid: Decimal | None = None) -> Node:
    trade, takings = comparison.trade, comparison.trade.takings
    longest = max(max(cost.monthly, cost.interchange + cost.network) for cost in comparison.costs)
    money = partial(formats.money, currency=trade.currency, places=0 if longest >= 10_000 else None)

    def row(cost: PlanCost) -> dict[str, Node]:
        split = dict(zip(PARTS, (cost.interchange, cost.network, cost.provider), strict=True))
        name = cost.plan.label + " (you use this)" * (cost is comparison.current)
        about = f"{wording.KINDS[cost.plan.kind]} · {wording.price_date(cost.plan)}"
        price = wording.describe_price(cost.plan, trade)
        return {
            "Plan": [name, element("small.price", price), element("small", about)],
            "A month": _two_lines(money(cost.monthly), wording.cost_range(comparison, cost)),
            "Share of sales": rate(cost.effective_rate),
            "Fees on these sales": money(cost.period_fees_on_sales),
            "Where it goes": _bar(split, longest),
            **{name: money(amount) for name, amount in split.items()},
        }

    rows = [row(cost) for cost in costs]
    pairs = zip(rows, costs, strict=True)
    winner = next((row for row, cost in pairs if cost is comparison.cheapest), None)
    if paid:
        at = sum(cost.monthly < paid for cost in costs)
        share = float((takings.fees_paid or 0) / takings.gross)
        cells = ("What you paid", money(paid), rate(share), money(takings.fees_paid))
        rows.insert(at, {k: element("em", v) for k, v in zip(rows[0], cells, strict=False)})
    titles = ["Plan", "A month", "Share of sales"]
    titles += ["Fees on these sales"] if takings.fees_paid else []
    titles += ["Where it goes", *PARTS] if comparison.is_split else []
    wordy = ("Plan", "Where it goes")
    columns = [Column(keyed(t, PARTS.get(t)), as_is, numeric=t not in wordy) for t in titles]
    body = [[each.get(title) for title in titles] for each in rows]
    highlight = rows.index(winner) if winner else None
    return element(".ranking", Table(None, columns, body, highlight=highlight))


def keyed(title: str, colour: str | None) -> Node:
    if colour is None:
        return title
    return element("span", element("i.swatch", style={"background": colour}), title)


def _bar(split: dict[str, Decimal], whole: Decimal) -> Node:
    pieces = [
        element("i", style={"width": f"{amount / whole:.2%}", "background": PARTS[name]})
        for name, amount in split.items()
        if amount > 0 < whole
    ]
    return element(".split", pieces, aria_hidden="true")


def _two_lines(main: str, minor: str | None) -> Node:
    return [main, element("small", minor)] if minor else main
