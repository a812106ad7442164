"""Rows that are the takings of a day or more, which only an average sale can turn into sales."""

from dataclasses import replace

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError
from ...core.money import minor_digits
from ...core.tables.questions import Interview, Place, Question
from ...core.units import DAY
from ..prices import parse_amount
from ..takings import Fit
from .receipts import CLOCK, Payments
from .rows import ExportRows

EACH_ROW = "each-row"

_SMALLEST_DAY = 100  # of takings, in major units
_MANY = 10  # sales or units in a typical row


def average_sale(
    rows: ExportRows,
    payments: Payments,
    times: Array | None,
    currency: str,
    in_cents: bool,
    interview: Interview,
) -> int | None:
    """In minor units, if the rows are a day's or a week's takings. None if each is one sale."""
    if not may_be_takings(rows, payments, times, in_cents, interview):
        return None
    question = Question(
        "ticket",
        "Each row looks like the sum of many sales, and fees depend on the size of each "
        "sale. What is your average sale?",
        {EACH_ROW: "Each row is one sale"},
        None,
        Place.of(rows.numbers[payments.sale]),
        typed="AMOUNT",
        flag="--ticket",
    )
    if (answer := interview.ask(question)) in (None, EACH_ROW):
        return None
    try:
        ticket_minor = parse_amount(answer, currency)
    except ValueError as error:
        raise InputError(f"Average sale: {error}") from None
    scale = 10 ** minor_digits(currency) / (100 if in_cents else 1)
    if not 0 < ticket_minor * 2 <= payments.amount[payments.sale].mean() * scale:
        raise InputError(
            f'Average sale: "{answer}" must be above zero and well under a row\'s takings.'
        )
    return ticket_minor


def may_be_takings(
    rows: ExportRows, payments: Payments, times: Array | None, in_cents: bool, interview: Interview
) -> bool:
    if not rows.layout.by_evidence or rows.columns("payment_id", "order_id"):
        return False
    if in_cents:
        payments = replace(payments, amount=payments.amount / 100, fee=payments.fee / 100)
    return "ticket" in interview.answers or _are_takings(rows, payments, times)


def _are_takings(rows: ExportRows, payments: Payments, times: Array | None) -> bool:
    sale, dates = payments.sale, rows.column("date")
    of_one_sale = ("item", "buyer", "card_number", "clock", "status")
    amounts = payments.amount[sale]
    is_plural = rows.is_named("takings") or rows.is_named("card_amount")
    if len(amounts) < 3:
        return False
    is_even = np.ptp(amounts) < np.median(amounts)  # days differ less than sales do
    if np.median(amounts) < _SMALLEST_DAY / (2 if is_plural and is_even else 1):
        return False
    counts = rows.columns("sales_count") + rows.columns("units") * (
        not rows.columns("buyer", "clock")
    )
    if any(np.median(np.nan_to_num(cells.numbers("."))[sale]) >= _MANY for cells in counts):
        return True
    if rows.columns(*of_one_sale) and not (is_plural and is_even and "item" not in rows.roles):
        return False
    fit = Fit.of(amounts * 100, abs(payments.fee[sale]) * 100, "USD")
    if fit and fit.is_exact and 0.04 < fit.fixed < 0.6:  # one fixed fee in each row
        return False
    if dates is None or times is None:
        return "period" in rows.roles or (dates is not None and len(amounts) <= 31)
    if dates.holds(CLOCK).any():
        return False
    # Takings may be split, as by shop or by brand, but then into as many rows on most days.
    days, rows_a_day = np.unique(times[sale & ~np.isnan(times)], return_counts=True)
    if len(days) < 3 or np.mean(rows_a_day == rows_a_day.max()) < 0.8:
        return False
    parts = (len(np.unique(cells.codes()[0][sale])) for cells in rows.labels)
    if rows_a_day.max() > 1 and rows_a_day.max() not in parts:
        return False
    steps = np.diff(days) / DAY
    is_regular = len(days) >= 5 and (np.median(steps) == 1 or np.ptp(steps) <= 3 < steps.min() - 3)
    return bool(is_regular or is_plural)
