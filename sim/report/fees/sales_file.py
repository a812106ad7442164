"""What was understood of a sales file, in plain words."""

from collections import Counter
from functools import partial

from ....core.formats import count, counted, day
from ....core.money import format_money
from ....core.tables.questions import Question
from ....fees.exports.period import Period
from ....fees.exports.reading import Export
from ....fees.exports.rows import ROLES
from ....fees.takings import Takings
from .. import parts
from ..elements import Node
from ..tables import Column, Table, rate


def understood(export: Export, name: str, currency: str) -> list[Node]:
    """The whole account, for a page that compares plans in `currency`."""
    roles = [role for role in ("amount", "fee") if role in export.columns]
    notes = list(export.notes)
    if sum(bool(takings.count) for takings in export.takings) > 1:
        notes.append(f"Currencies are never added together. The plans are compared in {currency}.")
    facts = [
        ("File", f"{name}: {export.layout}, {describe_period(export.period)}"),
        ("Columns", "; ".join(f'{ROLES[role]}: "{export.columns[role]}"' for role in roles)),
        *((f"Sales in {code}", said) for code, said in describe_currencies(export).items()),
        ("Rows", describe_count(export)),
        *(("Note", note) for note in notes),
    ]
    rows = [(each.reason, each.count, each.where) for each in export.skipped]
    table = Table(None, [Column("Reason"), Column("Rows", count), Column("Where")], rows)
    title = f"{counted(sum(each.count for each in export.skipped), 'row')} skipped"
    return [parts.facts(facts), parts.folded(title, table) if rows else None]


def describe_period(period: Period) -> str:
    if not (period.first_day and period.last_day):
        return "No full dates"
    return f"{day(period.first_day)} to {day(period.last_day)} ({counted(period.days, 'day')})"


def describe_currencies(export: Export) -> dict[str, str]:
    """For each that has sales or refunds, what they came to and the price that they suggest."""
    return {
        takings.currency: f"{describe_takings(takings)} {describe_fit(takings) or ''}".rstrip()
        for takings in export.takings
        if takings.count or takings.refund_count
    }


def describe_takings(takings: Takings) -> str:
    money = partial(format_money, currency=takings.currency)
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
    total = sum(takings.count for takings in export.takings)
    sales = ", ".join(f"{n:,} {value}" for value, n in export.counted.items())
    left_out: Counter[str] = Counter()
    for skipped in export.skipped:
        left_out.update(skipped.values)
        left_out[f"({skipped.reason.lower()})"] += skipped.count - sum(skipped.values.values())
    others = ", ".join(f"{n:,} {value}" for value, n in (+left_out).most_common())
    return f"Counted {sales or counted(total, 'sale')}; left out {others or 'nothing'}."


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
