"""A comparison in plain words, as the terminal, the page and the download all give it."""

from ....core import formats
from ....core.formats import counted
from ....core.money import format_money
from ....core.tables import write_csv
from ....core.vocabulary import Channel
from ....fees.explorer.bills import DISPUTES_LINE, LINES
from ....fees.explorer.businesses import presets
from ....fees.explorer.comparison import EXAMPLES, PlanComparison, PlanCost
from ....fees.explorer.curves import Curve
from ....fees.explorer.price_lists import list_price, price_shares
from ....fees.explorer.trade import Trade
from ....fees.plans import Plan, PlanKind
from ....fees.rules import Event
from ....fees.takings import UNKNOWN
from ..tables import minor_money

KINDS = {
    PlanKind.FLAT: "Flat price",
    PlanKind.INTERCHANGE_PLUS: "Interchange-plus",
    PlanKind.SUBSCRIPTION: "Subscription",
    PlanKind.TIERED: "Tiered",
}
PAID_CAVEAT = (
    "What you paid counts only the fees on these sales. If you also pay a monthly fee, a switch "
    "saves that too."
)

_CSV_COLUMNS = {
    "title": "Plan",
    "kind": "Kind",
    "monthly": "Monthly cost",
    "effective_rate": "Effective rate",
    "interchange": "Interchange",
    "network": "Network fees",
    "provider": "Provider's take",
    "low": "Lowest monthly cost",
    "high": "Highest monthly cost",
    "period_fees_on_sales": "Fees on sales, whole period",
    "available": "Available",
    "as_of": "Prices as of",
    "status": "Status",
    "source": "Source",
}


def comparison_csv(*comparisons: PlanComparison) -> bytes:
    rows = [
        [*map(cost.to_dict().get, _CSV_COLUMNS), comparison.trade.currency]
        for comparison in comparisons
        for cost in comparison.costs
    ]
    return write_csv([*_CSV_COLUMNS.values(), "Currency"], rows)


def price_date(plan: Plan) -> str:
    """How fresh a plan's prices are, or why they are not a provider's own."""
    if plan.status in EXAMPLES:
        return "Example"
    return formats.day(plan.as_of) if plan.as_of else "Your quote"


def describe_price(plan: Plan, trade: Trade) -> str:
    """The price of an ordinary sale in person and online, and any monthly fees at this volume."""
    in_person, online = (
        list_price(plan, channel, trade) for channel in (Channel.CHIP, Channel.ONLINE)
    )
    costs = "interchange + " * plan.passes_costs
    parts = [f"{costs}{in_person}"]
    if plan.kind == PlanKind.TIERED:
        parts = [f"from {next(iter(price_shares(plan, trade)))}"]
    elif online != in_person:
        parts.append(f"online {costs}{online}")
    # A minimum is no fee of its own, so it is taken as met.
    met_minor = plan.minor(plan.monthly_minimum)
    fixed = plan.monthly_lines(round(trade.volume_minor), met_minor, trade.sells_in_person)
    if monthly := int(sum(fixed.values())):
        fee = minor_money(monthly, plan.currency).removesuffix(".00")
        parts.append(f"{fee} a month")
    return "; ".join(parts)


def describe_lines(cost: PlanCost, trade: Trade) -> dict[str, str]:
    """For the lines of a bill that are not fixed, the count and the rate to check them by."""
    takings, plan, mix = trade.takings, cost.plan, trade.mix
    volume = minor_money(trade.volume_minor, trade.currency, 0)
    shares = {price: share for price, share in price_shares(plan, trade).items() if share >= 0.005}
    prices = ", ".join(
        f"{formats.percent(share, 0)} at {price}" if len(shares) > 1 else f"at {price}"
        for price, share in shares.items()
    )
    sales = counted(takings.sales.count.sum() / trade.months, "sale")
    passed_on = ", plus interchange and network fees" * plan.passes_costs
    extras = sorted({e.rule.fee for e in plan.entries if e.rule.fee and e.rule.covers(Event.SALE)})
    if not (mix.foreign or (takings.sales.foreign == 1).any()):
        extras = [fee for fee in extras if fee != "foreign card"]
    passed_on += f", plus any {' or '.join(extras)} fee" if extras else ""
    dispute_fee = minor_money(plan.dispute_minor(False), plan.currency)
    return {
        LINES[Event.SALE]: f"{sales} for {volume}, {prices}{passed_on}",
        LINES[Event.REFUND]: counted(takings.refunds.count.sum() / trade.months, "refund"),
        LINES[Event.DECLINE]: counted(mix.declines, "declined attempt"),
        DISPUTES_LINE: f"{counted(mix.disputes, 'dispute')} at {dispute_fee}",
    }


def describe_month(trade: Trade) -> str:
    return (
        f"{minor_money(trade.volume_minor, trade.currency, 0)} of card sales a month, at "
        f"{minor_money(trade.ticket_minor, trade.currency)} a sale on average."
    )


def describe_assumptions(trade: Trade) -> str | None:
    """The parts of the mix that stand in for what the sales do not say."""
    mix, sales = trade.mix, trade.takings.sales
    whole = {name: formats.percent(share, 0) for name, share in mix}
    cards = (
        f"{whole['debit']} debit, {whole['premium']} premium, {whole['commercial']} business and "
        f"{whole['amex']} American Express cards, the rest ordinary credit"
    )
    parts = [
        (sales.card, cards),
        (sales.channel, f"{whole['online']} online and {whole['keyed']} typed in"),
        (sales.foreign, f"{whole['foreign']} foreign cards"),
    ]
    assumed = "; ".join(words for trait, words in parts if (trait == UNKNOWN).any())
    return f"Assumed where not known: {assumed}." if assumed else None


def describe_curve(curve: Curve) -> str:
    stretches = curve.cheapest()
    if len(stretches) > 1:
        return f"Cheapest: {'; '.join(f'{s.plan.label} {curve.span(s)}' for s in stretches)}."
    low, high = (format_money(f"{end:f}", curve.currency, 0) for end in curve.points[[0, -1]])
    return f"{stretches[0].plan.label} is never beaten between {low} and {high}."


def describe_bill(cost: PlanCost, trade: Trade) -> str:
    basis = {name: f" ({words})" for name, words in describe_lines(cost, trade).items()}
    lines = (
        f"{name.lower()} {format_money(fee, trade.currency)}{basis.get(name, '')}"
        for name, fee in cost.lines.items()
    )
    return f"A month on {cost.plan.label}: {'; '.join(lines)}."


def describe_tiers(tiers: dict[str, float]) -> str:
    shares = (f"{formats.percent(share, 0)} of sales at {price}" for price, share in tiers.items())
    return f"{', '.join(shares)}."


def describe_split(comparison: PlanComparison) -> str:
    if not comparison.is_split:
        return "The interchange and network fees on file are US ones, so costs are not split."
    return (
        "Interchange goes to the customer's bank and network fees to the card's brand. Only the "
        "provider's take can be negotiated. Interchange-plus and subscription plans pass the "
        "first two on to you, and tiered plans charge more for some cards, so their ranges run "
        f"between {' and '.join(presets().extremes)}."
    )


def cost_range(comparison: PlanComparison, cost: PlanCost) -> str | None:
    """Where the cost depends on cards that are not known."""
    places = 0 if cost.high >= 50 else None
    low, high = (
        format_money(end, comparison.trade.currency, places) for end in (cost.low, cost.high)
    )
    return None if low == high else f"{low}–{high}"
