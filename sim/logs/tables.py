"""A log that is a record of attempts: a warehouse table, or a labelled data set."""

from collections.abc import Mapping

import numpy as np

from ...core.columns import Array
from ...core.money import divide_half_up
from ...core.tables import TableFile
from ...core.tables.cells import Cells, key
from ...fees.exports.clues import NOT_CARD, UNPAID, says
from ...fees.exports.currencies import split_by_currency
from ...fees.exports.sorting import NEITHER
from ...fraud.labelled import card_columns, moments, numbered, values
from ...fraud.labelled.columns import find_columns
from . import roles
from .log import LogOptions, LogRows, TrafficLog

LARGEST_AMOUNT = 1e9
REFUND = "A refund"


def read_table(table: TableFile, options: LogOptions) -> TrafficLog:
    found = find_columns(table, options.columns, (), roles.LOG_ROLES, ("time", "amount")).roles
    assumed = [*table.notes]
    time, used = moments.read_moments(found, options.day_first, options.time_unit, assumed)
    cells = found["amount"]
    amount = values.numbers(cells) / (100 if key(cells.name).endswith(("minor", "cents")) else 1)
    cells.refuse(abs(amount) > LARGEST_AMOUNT, "is too large to be one payment.")
    if (amount < 0).sum() > (amount > 0).sum():  # the file writes spending as negative
        amount = -amount
    rows = LogRows(cells.rows - table.first_row, time, in_cents(amount))
    if "approved" in found:
        rows.answer = answers_of(found)
    if "label" in found:
        rows.is_fraud = values.labels(found["label"])

    is_refund = amount < 0
    if kind := found.get("kind"):
        is_refund |= says(kind, "refund")
    left_out = {
        "No amount": np.isnan(amount),
        REFUND: is_refund,
        NEITHER: kind
        and says(kind, "payout", "dispute", "card_fee", "void") | kind.says("^fees?$"),
        NOT_CARD: (tender := found.get("tender")) and says(tender, "cash", "not_card"),
        UNPAID: rows.answer == roles.NOT_COMPLETED,
    }
    kept, skipped = leave_out(left_out, len(rows))
    kept = one_currency(cells, found.get("currency"), kept, skipped, assumed)
    used |= describe(rows, found, kept) | {"amount": cells}
    used |= {role: found[role] for role in ("approved", "label", "currency") if role in found}
    sold = amount[kept & (rows.answer == 0)].sum()
    return TrafficLog(
        rows.take(kept),
        "Labelled attempts" if "label" in found else "Table of attempts",
        len(rows),
        {role: column.name for role, column in used.items()},
        skipped,
        assumed,
        has_labels="label" in found,
        has_answers="approved" in found,
        refunded_share=refunded_share(abs(amount[is_refund]), sold) if is_refund.any() else None,
    )


def in_cents(amount: Array) -> Array:
    """Rounding to hundredths of a cent first undoes the float's error."""
    return divide_half_up(np.rint(abs(np.nan_to_num(amount)) * 10_000).astype(np.int64), 100)


def refunded_share(refunds: Array, sold: float) -> float:
    return round(min(float(np.nansum(refunds)) / sold, 1), 4) if sold else 0.0


def answers_of(found: Mapping[str, Cells]) -> Array:
    answer = roles.answers(cells := found["approved"]).astype(np.int8)
    fix = "is neither an approval nor a decline. Write yes or no, or name another column."
    cells.refuse(answer == roles.UNKNOWN, fix)
    if "reason" in found:
        answer = with_reasons(answer, found["reason"])
    return answer


def with_reasons(answer: Array, cells: Cells) -> Array:
    reason = roles.reasons(cells)
    return np.where((answer > 0) & (reason > 0), reason, answer)


def leave_out(reasons: Mapping[str, Array | None], count: int) -> tuple[Array, dict[str, int]]:
    """The rows that are kept, and how many of the others each reason is the first to fit."""
    kept, skipped = np.ones(count, bool), {}
    for reason, rows in reasons.items():
        if rows is not None:
            skipped[reason], kept = int((kept & rows).sum()), kept & ~rows
    return kept, skipped


def one_currency(
    amounts: Cells, codes: Cells | None, kept: Array, skipped: dict[str, int], assumed: list[str]
) -> Array:
    """A run has one currency, so only the rows of the log's commonest are kept."""
    if codes is None and not amounts.holds(r"[^\d\s.,()+-]").any():
        return kept
    by_currency = split_by_currency(amounts, codes, kept, None, [])
    usual = max(by_currency, key=lambda code: (by_currency[code] & kept).sum())
    skipped[f"Not in {usual}"] = int((kept & ~by_currency[usual]).sum())
    if usual != "USD":
        assumed.append(f"Its amounts are in {usual}. They are replayed as dollars, at US prices.")
    return kept & by_currency[usual]


def describe(rows: LogRows, found: dict[str, Cells], kept: Array) -> dict[str, Cells]:
    """Fill in who paid whom, and how. Returns the columns that told it."""
    used = card_columns(found) | {role: found[role] for role in _DESCRIBING if role in found}
    for role in {"card", "merchant"} & used.keys():
        getattr(rows, role)[kept] = numbered(used, role, kept)
    for role, read in (
        ("category", roles.category),
        ("brand", roles.brand),
        ("funding", roles.funding),
    ):
        if role in used:
            setattr(rows, role, used[role].map(read, np.int8))
    if (channel := roles.channels(used)) is not None:
        rows.channel = channel
    if "device" in used:
        rows.device[kept] = values.devices(used["device"], kept)
    if "distance" in used:
        rows.distance_km = abs(values.numbers(used["distance"]))
    return used


_DESCRIBING = "merchant", "category", "brand", "funding", "channel", "remote", "device", "distance"
