"""Rows that are not one sale each: the items of a receipt, or one payment listed again."""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array
from ...core.tables.cells import Cells, compute, key
from ...core.tables.questions import Interview, Place, Question
from .rows import ExportRows
from .sorting import Sorting

_LONGEST_RECEIPT = 60  # lines on average; a number shared by more is a till's or a batch's
CLOCK = r"[1-9]\d?:\d\d|:\d[1-9]|:[1-9]0"  # any time but midnight


@dataclass(frozen=True)
class Payments:
    """For each row of the file, the payment that it starts. A receipt's other rows start none."""

    sale: Array
    refund: Array
    amount: Array
    fee: Array
    has_fee: Array
    refunded: Array


def gather_payments(sorting: Sorting, interview: Interview, notes: list[str]) -> Payments:
    rows = sorting.rows
    amount, fee, has_fee, refunded = rows.amount, rows.fee, rows.has_fee, rows.refunded
    used = sorting.sale | sorting.refund
    name, first = _receipts(rows, used, sorting.refund & (amount > 0))
    later = first != np.arange(len(rows))
    answer = _ask_about_repeats(rows, name, first, later, interview) if later.any() else "separate"
    if answer == "once":
        sorting.take_back("Repeats an earlier row's payment", later)
        # Of a payment's stages, such as captured and settled, only one may give its fee.
        fee, has_fee, giving = fee.copy(), has_fee.copy(), later & (fee != 0)
        fee[first[giving]], has_fee[first[giving]] = rows.fee[giving], True
    sale, refund = sorting.sale, sorting.refund
    if answer == "items":
        amount, fee, has_fee, refunded = (
            np.bincount(first[used], values[used], len(rows))
            for values in (amount, fee, has_fee, refunded)
        )
        refund = refund & ~later & (amount > 0) | used & ~later & (amount < 0)
        sale = used & ~later & ~refund & (amount > 0)
        notes.append(
            f'Rows that share a "{name}" are the items of one payment: {used.sum():,} rows make '
            f"{(sale | refund).sum():,}."
        )
    refunded = np.where(sorting.refunded_later, amount, refunded)
    has_fee = has_fee > 0
    if rows.layout.by_evidence and "method" in rows.roles:
        has_fee &= ~_unfilled_zeros(rows, sale & has_fee, fee, interview)
    return Payments(sale, refund, amount, fee, has_fee, refunded)


def _unfilled_zeros(rows: ExportRows, known: Array, fee: Array, interview: Interview) -> Array:
    """Cards are seldom free, so many fees of zero may be a column that was not kept up."""
    free = known & (fee == 0)
    if free.sum() < max(3, known.sum() / 4):
        return np.zeros_like(free)
    text = "Many card sales have a fee of zero. Were they free?"
    choices = {"unknown": "No, their fees are not filled in", "free": "Yes"}
    question = Question("zero-fee", text, choices, "unknown", Place.of(rows.numbers[free]))
    return free & (interview.ask(question) == "unknown")


def _receipts(rows: ExportRows, used: Array, called_refund: Array) -> tuple[str, Array]:
    """The column that ties rows together, and for each row the first row that it is tied to."""
    if (cells := _receipt_column(rows, used)) is None:
        return "", np.arange(len(rows))
    tied = used & ~cells.missing
    # Receipt numbers start again each day, and a bill split between cards is several payments.
    parts = [cells.codes()[0], *(c.codes()[0] for c in rows.columns("method", "currency"))]
    parts.append(called_refund if "item" in rows.roles else called_refund | (rows.amount < 0))
    first = _first_alike(parts, tied)
    later = first != np.arange(len(rows))
    # But a payment that is captured on one day and settled on the next is still one.
    is_staged = (rows.amount == rows.amount[first])[later].all() and any(
        (c.codes()[0] != c.codes()[0][first])[later].all() for c in rows.columns("type", "status")
    )
    if not is_staged and (dates := rows.column("date")) is not None:
        days = compute.replace_substring_regex(dates.text, r"[T ]+\d\d?:\d\d.*", "")
        first = _first_alike([first, days.dictionary_encode().indices.to_numpy()], tied)
    is_receipt = tied.sum() <= len(np.unique(first[tied])) * _LONGEST_RECEIPT
    return cells.name, first if is_receipt else np.arange(len(rows))


def _first_alike(parts: list[Array], among: Array) -> Array:
    """For each row among some, the first with the same codes. Any other row is its own."""
    first, group = np.arange(len(among)), np.zeros(among.sum(), np.int64)
    for part in parts:
        group = np.unique(group * (len(among) + 1) + part[among], return_inverse=True)[1]
    first[among] = first[among][np.unique(group, return_index=True)[1]][group]
    return first


def _receipt_column(rows: ExportRows, used: Array) -> Cells | None:
    """A payment's own id outranks its order's, which outranks the moment of a list of items."""
    ids = rows.columns("receipt", "payment_id", "order_id", "run_id")
    if ids or not rows.layout.by_evidence:
        # A spreadsheet rounds long numbers, as to 4.1E+15, and then different ones look alike.
        cells = next((c for c in ids if not c.holds(r"^\d[.,]\d+E\+\d+$").any()), None)
        codes = np.zeros(0) if cells is None else cells.codes()[0][used]
        return cells if len(codes) and np.bincount(codes).max() > 1 else None
    dates = rows.column("date")
    if dates and "item" in rows.roles and not rows.gives_fees and dates.holds(CLOCK).all():
        return dates if np.mean(np.diff(dates.codes()[0]) == 0) > 0.1 else None
    return None


def _ask_about_repeats(
    rows: ExportRows, name: str, first: Array, later: Array, ask: Interview
) -> str:
    alike = bool((rows.amount == rows.amount[first])[later].all())
    items = rows.columns("item", "quantity")
    items = items or [cells for cells in rows.columns("note") if not _is_same(cells, first, later)]
    is_payment = name in rows.roles.get("payment_id", [])
    stages = [c for c in rows.columns("type", "status") if not _is_same(c, first, later)]
    if stages:
        likely, doubtful = ("once", False) if alike else ("separate", True)
    elif items:
        same_item = all(_is_same(cells, first, later) for cells in items)
        # Different items always at one amount: that is the order's total, on each of its lines.
        is_sure = later.sum() > 2 or key(rows.amounts.name).startswith(("order", "grand"))
        likely = "once" if alike and (same_item or is_sure) else "items"
        is_guessed = any(cells.name == name for cells in rows.columns("date", "run_id"))
        doubtful = is_guessed or (alike and (same_item or not is_sure))
    else:
        likely = "once" if alike else "separate" if rows.has_fee[later].all() else "items"
        doubtful = not (alike and is_payment) and likely != "separate"
    choices = {
        "items": "The items of one payment: add them up",
        "once": "One payment, repeated: count it once",
        "separate": "Separate payments",
    }
    text = f'Some rows have the same "{name}". What are they?'
    place = Place.of(rows.numbers[np.union1d(first[later], np.flatnonzero(later))])
    doubtful &= "receipt" not in rows.roles
    return ask.ask(Question("repeats", text, choices, likely, place, doubtful)) or likely


def _is_same(cells: Cells, first: Array, later: Array) -> bool:
    codes = cells.codes()[0]
    return bool((codes == codes[first])[later].all())
