"""A log that is a merchant's sales: a provider's export, or a sheet of its own."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ...actors.messages.responses import Response
from ...core.columns import Array
from ...core.errors import InputError
from ...core.settings import slug
from ...core.tables import TableFile
from ...core.tables.cells import Cells
from ...core.tables.questions import Interview, Place, Question
from ...core.tables.times import read_clock
from ...core.units import DAY
from ...fees.exports.clues import says
from ...fees.exports.coins import is_in_cents
from ...fees.exports.days import EACH_ROW, may_be_takings
from ...fees.exports.period import times_of, without_strays
from ...fees.exports.pooling import traits_of
from ...fees.exports.reading import how_sales_are_read, sort_payments
from ...fees.exports.rows import ExportRows
from ...fraud.labelled import values
from ...fraud.labelled.columns import proposed_columns
from . import roles
from .log import LogOptions, LogRows, TrafficLog
from .tables import (
    REFUND,
    describe,
    in_cents,
    leave_out,
    one_currency,
    refunded_share,
    with_reasons,
)

_BESIDE_THE_SALE = "card", "cardholder", "merchant", "category", "device", "reason"
_ONLY_IF_NAMED = "label", "remote", "distance"
_IN_AN_EXPORT = {  # what the reader of sales calls a log's roles
    **{role: role for role in ("amount", "currency", "brand", "funding")},
    **{
        "time": "date",
        "approved": "status",
        "kind": "type",
        "tender": "method",
        "channel": "entry",
    },
}
_TAKINGS = (
    "Each row looks like the sum of many sales, which cannot be replayed. Export single sales, or"
    " describe the business in a [[merchants]] table."
)


def not_of_exports(columns: Mapping[str, str]) -> set[str]:
    """The named roles that only a table of attempts has, such as the parts of a date."""
    return {*map(slug, columns)} - {*_IN_AN_EXPORT, *_BESIDE_THE_SALE, *_ONLY_IF_NAMED}


def read_export(table: TableFile, options: LogOptions) -> TrafficLog:
    interview, assumed = Interview(options.answers, table.source), [*table.notes]
    try:
        log = _read(table, options, interview, assumed)
    except InputError as trouble:
        raise interview.open_questions() or trouble from None  # it may come of a likely answer
    log.questions = interview.close()
    return log


def _read(
    table: TableFile, options: LogOptions, interview: Interview, assumed: list[str]
) -> TrafficLog:
    named = {slug(role): name.strip() for role, name in options.columns.items()}
    own = {_IN_AN_EXPORT[role]: name for role, name in named.items() if role in _IN_AN_EXPORT}
    sorting, payments = sort_payments(table, own, interview, assumed)
    export, layout = sorting.rows, sorting.rows.layout
    declined = _declined(export) & ~payments.sale
    amount = np.where(declined, export.amount, payments.amount)
    scale = 100 if is_in_cents(export, payments.sale, interview) else 1
    assumed += how_sales_are_read(export, scale > 1)
    time, used = _times(table, export, options.day_first, assumed)
    if layout.by_evidence:
        time = _without_slips(time, next(iter(used.values())), interview)
    if may_be_takings(export, payments, time, scale > 1, interview):
        where = Place.of(export.numbers[payments.sale])
        interview.ask(Question("ticket", _TAKINGS, {EACH_ROW: "Each row is one sale"}, None, where))
    rows = LogRows(
        export.numbers - table.first_row, time, in_cents(amount / scale), **traits_of(export)
    )
    rows.answer[declined] = Response.DO_NOT_HONOR

    left_out = {reason: mask & ~declined for reason, mask in _merged(sorting.reasons()).items()}
    left_out |= {REFUND: sorting.refund, "A fee": sorting.fee}
    left_out |= {
        "Part of another row's payment": ~(payments.sale | declined),
        "No date": np.isnan(time),
    }
    kept, skipped = leave_out(left_out, len(rows))
    kept = one_currency(export.amounts, export.column("currency"), kept, skipped, assumed)

    beside = _other_columns(table, export, named)
    if label := beside.get("label"):
        said = label.map(values.label)
        label.refuse(kept & (said < 0) & ~label.missing, "is no label. Write 1 for fraud, or 0.")
        rows.is_fraud, used["label"] = said == 1, label
    if reason := beside.pop("reason", None):
        rows.answer = with_reasons(rows.answer, reason)
    used |= describe(rows, beside, kept) | {"amount": export.amounts}
    used |= {role: cells for role in ("status", "currency") if (cells := export.column(role))}
    refunds = np.append(payments.amount[payments.refund], payments.refunded[payments.sale])
    shows_refunds = not layout.by_evidence or refunds.any()
    return TrafficLog(
        rows.take(kept),
        layout.name,
        len(rows),
        {role: cells.name for role, cells in used.items()},
        skipped,
        assumed,
        has_labels="label" in beside,
        has_answers=bool(declined.any()),
        plan=layout.plan,
        online_share=layout.online_share,
        refunded_share=refunded_share(abs(refunds), amount[payments.sale].sum())
        if shows_refunds
        else None,
    )


def _without_slips(time: Array, dates: Cells, interview: Interview) -> Array:
    """A row whose date is a slip takes that of the row before it."""
    sound = np.flatnonzero(~np.isnan(without_strays(time, dates, interview)))
    before = sound[(sound.searchsorted(np.arange(len(time)), "right") - 1).clip(0)]
    return np.where(np.isnan(time), time, time[before])


def _merged(reasons: list[tuple[str, Array]]) -> dict[str, Array]:
    return {
        why: np.any([mask for each, mask in reasons if each == why], axis=0) for why, _ in reasons
    }


def _declined(export: ExportRows) -> Array:
    """Rows that would have been card sales, had a bank not refused them."""

    def any_says(role: str, *meanings: str) -> Array:
        said = [says(cells, *meanings) for cells in export.columns(role)]
        return np.any([np.zeros(len(export), bool), *said], axis=0)

    no_sale = any_says("type", "refund", "payout", "dispute", "other")
    no_sale |= any_says("method", "cash", "not_card")
    return (
        (any_says("status", "declined") | any_says("paid_flag", "no"))
        & (export.amount > 0)
        & ~no_sale
    )


def _times(
    table: TableFile, export: ExportRows, day_first: bool | None, assumed: list[str]
) -> tuple[Array, dict[str, Cells]]:
    notes: list[str] = []
    dates = export.column("date")
    if dates is None or (time := times_of(dates, day_first, notes)) is None:
        raise InputError(
            f"has no dates that can be read. Name their column with --column time=NAME. Its columns"
            f" are: {', '.join(table.names)}.",
            source=table.source,
        )
    assumed += notes
    name = table.find("time", "uhrzeit", "hora", "heure", "transaction time")
    if name and name != dates.name and not np.nansum(time % DAY):
        cells = table.read([dates.name, name], keep_totals=True)[name]
        if (clock := read_clock(_beside(cells, export))) is not None:
            return time + np.nan_to_num(clock), {"date": dates, "time": cells}
    return time, {"time": dates}


def _other_columns(
    table: TableFile, export: ExportRows, named: Mapping[str, str]
) -> dict[str, Cells]:
    free = [n for n in table.names if not any(n in names for names in export.roles.values())]
    free += export.roles.get("card_number", []) + export.roles.get("buyer", [])

    def column(name: str) -> Cells:
        return _beside(table.read([export.amounts.name, name], keep_totals=True)[name], export)

    found = {
        role: column(name) for role, name in named.items() if name and role not in _IN_AN_EXPORT
    }
    for role in (role for role in _BESIDE_THE_SALE if role not in named):
        for cells in map(column, proposed_columns(table, role, roles.LOG_ROLES[role], free)):
            if not (cells.missing.all() or roles.LOG_ROLES[role].misfit(cells)):
                found.setdefault(role, cells)
    return found


def _beside(cells: Cells, export: ExportRows) -> Cells:
    """A column that was read apart, with a cell for each of the export's rows."""
    place = cells.rows.searchsorted(export.numbers).clip(max=len(cells) - 1)
    if len(cells) == len(export):
        return cells
    is_missing = cells.rows[place] != export.numbers
    return replace(
        cells,
        values=cells.values.take(pa.array(place, mask=is_missing)).fill_null(""),
        rows=export.numbers,
    )
