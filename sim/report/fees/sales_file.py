"""What was understood of a sales file, in plain words."""

from collections import Counter
from decimal import Decimal

from ....core.formats import counted, day
from ....core.money import format_money
from ....core.tables.questions import Question
from ....fees.exports.period import Period
from ....fees.exports.reading import Export
from ....fees.takings import Takings
from ..tables import rate


def describe_period(period: Period) -> str:
    if not (period.first_day and period.last_day):
        return "No full dates"
    return f"{day(period.first_day)} to {day(period.last_day)} ({counted(period.days, 'day')})"


def describe_takings(takings: Takings) -> str:
    def money(amount: Decimal) -> str:
        return format_money(amount, takings.currency)

    sales = f"{counted(takings.count, 'card sale')} for {money(takings.gross)}"
    refunds = f"{counted(takings.refund_count, 'refund')} for {money(-takings.refund_gross)}"
    if part := takings.known_fees:
        return (
            f"{sales} and {refunds}. Only {part.count:,} of the sales have a fee filled in, at "
            f"{rate(part.fees / part.gross)} on average, so what you paid in all is not known."
        )
    if takings.fees_paid is None:
        return f"{sales} and {refunds}. The file does not say what fees you paid."
    share = rate(takings.fees_paid / takings.gross if takings.gross else 0)
    return f"{sales} and {refunds}. You paid {money(takings.fees_paid)} on the sales ({share})."


def describe_count(export: Export) -> str:
    """Such as "Counted 225 Card; left out 75 Cash."."""
    count = sum(takings.count for takings in export.takings)
    sales = ", ".join(f"{n:,} {value}" for value, n in export.counted.items())
    left_out: Counter[str] = Counter()
    for skipped in export.skipped:
        left_out.update(skipped.values)
        left_out[f"({skipped.reason.lower()})"] += skipped.count - sum(skipped.values.values())
    others = ", ".join(f"{n:,} {value}" for value, n in (+left_out).most_common())
    return f"Counted {sales or counted(count, 'sale')}; left out {others or 'nothing'}."


def describe_assumed(question: Question) -> str | None:
    """An answer that was taken for granted, unless the count by value already shows it."""
    if ":" in question.key or question.likely is None:
        return None
    other = next(choice for choice in question.choices if choice != question.likely)
    return (
        f"{question.text} {question.choices[question.likely]}. If not, add {question.option(other)}"
    )


def describe_fit(takings: Takings) -> str | None:
    if not (fit := takings.fit):
        return None
    fixed = format_money(f"{abs(fit.fixed):f}", takings.currency)
    price = f"{rate(fit.rate)} {'−' if round(fit.fixed, 2) < 0 else '+'} {fixed} a sale"
    doubt = " Your sales are not all on one price, so read it as an average."
    return (
        f"The closest simple price to your fees is {price} (r² = {fit.r_squared:.4f}, where 1 is "
        f"a perfect fit).{doubt * (not fit.is_exact)}"
    )
