"""A comparison in plain words, as the terminal, the page and the download all give it."""

from datetime import date
from decimal import Decimal

from ...core.money import format_money, major
from ...core.tables import write_csv
from ..exports.period import Period
from ..plans import Kind, Plan
from ..takings import UNKNOWN, Takings
from .businesses import presets
from .comparison import EXAMPLES, Comparison, PlanCost
from .curves import Curve
from .trade import Trade

KINDS = {
    Kind.FLAT: "Flat price",
    Kind.INTERCHANGE_PLUS: "Interchange-plus",
    Kind.SUBSCRIPTION: "Subscription",
    Kind.TIERED: "Tiered",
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


def comparison_csv(*comparisons: Comparison) -> bytes:
    rows = [
        [*map(cost.to_dict().get, _CSV_COLUMNS), comparison.trade.currency]
        for comparison in comparisons
        for cost in comparison.costs
    ]
    return write_csv([*_CSV_COLUMNS.values(), "Currency"], rows)


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if round(count) == 1 else 's'}"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def price_date(plan: Plan) -> str:
    """How fresh a plan's prices are, or why they are not a provider's own."""
    if plan.status in EXAMPLES:
        return "Example"
    return day(plan.as_of) if plan.as_of else "Your quote"


def describe_period(period: Period) -> str:
    if not (period.first_day and period.last_day):
        return "No dates"
    return f"{day(period.first_day)} to {day(period.last_day)} ({counted(period.days, 'day')})"


def describe_takings(takings: Takings) -> str:
    def money(amount: Decimal) -> str:
        return format_money(amount, takings.currency)

    sales = f"{counted(takings.count, 'card sale')} for {money(takings.gross)}"
    refunds = f"{counted(takings.refund_count, 'refund')} for {money(-takings.refund_gross)}"
    if takings.fees_paid is None:
        return f"{sales} and {refunds}. The file does not say what fees you paid."
    rate = takings.fees_paid / takings.gross if takings.gross else 0
    return f"{sales} and {refunds}. You paid {money(takings.fees_paid)} on the sales ({rate:.2%})."


def describe_fit(takings: Takings) -> str | None:
    if not (fit := takings.fit):
        return None
    fixed = format_money(f"{abs(fit.fixed):f}", takings.currency)
    price = f"{fit.rate:.2%} {'−' if round(fit.fixed, 2) < 0 else '+'} {fixed} a sale"
    doubt = " Your sales are not all on one price, so read it as an average."
    return (
        f"The closest simple price to your fees is {price} (r² = {fit.r_squared:.4f}, where 1 is "
        f"a perfect fit).{doubt * (fit.r_squared < 0.999 or round(fit.fixed, 2) < 0)}"
    )


def describe_month(trade: Trade) -> str:
    volume, ticket = (
        major(round(m), trade.currency) for m in (trade.volume_minor, trade.ticket_minor)
    )
    return (
        f"{format_money(volume, trade.currency, 0)} of card sales a month, at "
        f"{format_money(ticket, trade.currency)} a sale on average."
    )


def describe_assumptions(trade: Trade) -> str | None:
    """The parts of the mix that stand in for what the sales do not say."""
    mix, sales = trade.mix, trade.takings.sales
    cards = (
        f"{mix.debit:.0%} debit, {mix.premium:.0%} premium, {mix.commercial:.0%} business and "
        f"{mix.amex:.0%} American Express cards, the rest ordinary credit"
    )
    parts = [
        (sales.card, cards),
        (sales.channel, f"{mix.online:.0%} online and {mix.keyed:.0%} typed in"),
        (sales.foreign, f"{mix.foreign:.0%} foreign cards"),
    ]
    assumed = "; ".join(words for trait, words in parts if (trait == UNKNOWN).any())
    return f"Assumed where not known: {assumed}." if assumed else None


def describe_curve(curve: Curve) -> str:
    stretches = curve.cheapest()
    if len(stretches) > 1:
        return f"Cheapest: {'; '.join(f'{s.plan.label} {curve.span(s)}' for s in stretches)}."
    low, high = (format_money(f"{end:f}", curve.currency, 0) for end in curve.points[[0, -1]])
    return f"{stretches[0].plan.label} is never beaten between {low} and {high}."


def describe_bill(cost: PlanCost, currency: str) -> str:
    lines = (f"{name.lower()} {format_money(fee, currency)}" for name, fee in cost.lines.items())
    return f"A month on {cost.plan.label}: {'; '.join(lines)}."


def describe_tiers(tiers: dict[str, float]) -> str:
    return f"{', '.join(f'{share:.0%} of sales at {price}' for price, share in tiers.items())}."


def describe_split(comparison: Comparison) -> str:
    if not comparison.is_split:
        return "The interchange and network fees on file are US ones, so costs are not split."
    return (
        "Interchange goes to the customer's bank and network fees to the card's brand. Only the "
        "provider's take can be negotiated. Interchange-plus and subscription plans pass the "
        "first two on to you, and tiered plans charge more for some cards, so their ranges run "
        f"between {' and '.join(presets().extremes)}."
    )


def cost_range(comparison: Comparison, cost: PlanCost) -> str | None:
    """Where the cost depends on cards that are not known."""
    places = 0 if cost.high >= 50 else None
    low, high = (
        format_money(end, comparison.trade.currency, places) for end in (cost.low, cost.high)
    )
    return None if low == high else f"{low}–{high}"
