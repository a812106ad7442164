"""From a file's payments to its takings in each currency."""

from dataclasses import replace

import numpy as np

from ...core.columns import Array
from ...core.money import divide_half_up, major, minor_digits
from ...core.vocabulary import Brand, Channel, Funding
from ..takings import UNKNOWN, Fit, KnownFees, Takings, Tickets
from .layouts import known_layouts
from .receipts import Payments
from .rows import ExportRows
from .sorting import Sorting

_SIZES = 101
_TRAITS = {
    "brand": Brand.slugs(),
    "funding": Funding.slugs(),
    "channel": Channel.slugs(),
    "foreign": ["no", "yes"],
}


def traits_of(rows: ExportRows) -> dict[str, Array]:
    return {
        trait: np.array([_TRAITS[trait].index(rule.then) for rule in rules] + [UNKNOWN], np.int8)[
            rows.first_fit(rules)
        ]
        for trait, rules in known_layouts().traits.items()
    }


def takings_in(
    currency: str,
    mine: Array,
    sorting: Sorting,
    payments: Payments,
    traits: dict[str, Array],
    in_cents: bool,
) -> Takings:
    def minor(values: Array) -> Array:
        # Rounding to hundredths of a coin first undoes the float's error, so ties round up.
        digits = 0 if in_cents else minor_digits(currency)
        return divide_half_up(np.rint(abs(values) * 10 ** (digits + 2)).astype(np.int64), 100)

    def tickets(values: Array, mask: Array) -> Tickets:
        known = {trait: column[mask] for trait, column in traits.items()}
        if currency != "USD":  # the rules know a foreign card only as the United States sees it
            del known["foreign"]
        return Tickets.of(minor(values[mask]), **known)

    rows, sale, refund = sorting.rows, payments.sale & mine, payments.refund & mine
    known = sale & payments.has_fee
    amounts, fees = minor(payments.amount[known]), minor(payments.fee[known])
    billed_apart = minor(np.where(rows.fee != 0, rows.fee, rows.amount)[sorting.fee & mine])
    is_whole = known.sum() == sale.sum() and rows.gives_fees
    is_whole |= bool(len(billed_apart)) and not known.any()
    in_part = KnownFees(len(fees), major(amounts.sum(), currency), major(fees.sum(), currency))
    return Takings(
        currency,
        sales=tickets(payments.amount, sale),
        refunds=tickets(
            np.where(refund, payments.amount, payments.refunded),
            refund | (sale & (payments.refunded != 0)),
        ),
        fees_paid_minor=int(fees.sum() + billed_apart.sum()) if is_whole else None,
        fit=None if len(billed_apart) else Fit.of(amounts, fees, currency),
        rows_skipped=int((mine & ~(sorting.sale | sorting.refund | sorting.fee)).sum()),
        known_fees=in_part if known.any() and not is_whole else None,
    )


def at_average_sale(takings: Takings, ticket_minor: int) -> Takings:
    """The same money, as sales of many sizes around an average, so that rounding evens out."""
    sizes = np.maximum(np.rint(np.linspace(0.5, 1.5, _SIZES) * ticket_minor), 1).astype(np.int64)
    kinds = takings.sales.pooled(np.zeros(len(takings.sales)))
    sales = kinds.take(np.repeat(np.arange(len(kinds)), _SIZES))
    sales.count, sales.amount_minor = sales.count * sales.amount_minor, np.tile(sizes, len(kinds))
    sales = sales.times(takings.sales.value_minor / sales.value_minor)
    return replace(takings, sales=sales, fit=None, known_fees=None)
