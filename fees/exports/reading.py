"""From a file to takings by currency, with an account of every row that was left out."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError
from ...core.money import minor_digits
from ...core.tables import TableFile
from ...core.tables.questions import Interview, OpenQuestionsError, Question
from ...core.text import EncodingError
from ..takings import Takings
from .coins import is_in_cents
from .currencies import currency_code, split_by_currency
from .days import average_sale
from .evidence import sort_by_evidence
from .layouts import known_layouts
from .period import Period, lacks_years, times_of, without_strays
from .pooling import at_average_sale, takings_in, traits_of
from .receipts import Payments, gather_payments
from .rows import ADDED, ROLES, ExportRows, MissingColumnError
from .sorting import Skipped, Sorting, sort_by_rules

FILE_LIMIT_BYTES = 500_000_000
AMOUNT_LIMIT = 1e9
ENCODING_FIX = "Name it, as in --encoding cp1250."


@dataclass(frozen=True)
class Export:
    """What was understood of a file. Of its text it holds only words such as "Cash"."""

    layout: str
    columns: dict[str, str]  # by role
    all_columns: list[str]
    takings: list[Takings]  # the currency with most sales first
    counted: dict[str, int]  # the rows of the sales, by their tender or kind if they name one
    skipped: list[Skipped]
    period: Period
    online_share: float | None  # to assume where rows do not say
    notes: list[str]
    questions: list[Question]  # all that were settled, by an answer or by their likely one

    def to_dict(self) -> dict[str, Any]:
        return {
            "layout": self.layout,
            "columns": self.columns,
            "period": asdict(self.period),
            "sales": [takings.to_dict() for takings in self.takings],
            "counted": self.counted,
            "skipped": [asdict(skipped) for skipped in self.skipped],
            "answers": {each.key: each.answer or each.likely for each in self.questions},
            "notes": self.notes,
        }


def read_sales(
    file: str | Path | bytes,
    *,
    columns: Mapping[str, str] | None = None,
    answers: Mapping[str, str] | None = None,
    currency: str | None = None,
    day_first: bool | None = None,
    months: float | None = None,
    encoding: str | None = None,
    name: str | None = None,
) -> Export:
    """Read a provider's export, or any table of sales.

    A doubt that would change the totals raises `OpenQuestionsError`. Call again with `answers`,
    by each question's key. `columns` names a column for a role, as in `{"amount": "Takings"}`.
    `currency` and `day_first` apply where the file does not say, and `months` replaces what its
    dates say. `name` is for messages.
    """
    if currency and not currency_code(currency):
        raise InputError(f'"{currency}" is not a currency. Give its code, such as USD or EUR.')
    table = TableFile(
        Path(file) if isinstance(file, str) else file, name, FILE_LIMIT_BYTES, encoding
    )
    interview = Interview(answers or {}, table.source)
    try:
        told = currency and currency_code(currency)
        return _read(table, columns or {}, interview, told, day_first, months)
    except InputError as trouble:
        error = interview.open_questions() or trouble  # the trouble may come of a likely answer
        is_unread = isinstance(error, OpenQuestionsError | MissingColumnError | _NoSalesError)
        if is_unread and encoding is None and table.encoding == "cp1252":
            _doubt_the_encoding(table, error)
        if type(error) in (InputError, _NoSalesError):
            error = UnpricedError(error.problems, interview.asked)
        raise error from None


class UnpricedError(InputError):
    """The file cannot be priced with the answers in `settled`, of which one may be to blame."""

    def __init__(self, problems: list[str], settled: list[Question]) -> None:
        super().__init__(*problems)
        self.settled = settled


class _NoSalesError(InputError):
    def __init__(self, sorting: Sorting, source: object) -> None:
        found = [f"{each.reason} ({each.where})." for each in sorting.skipped()]
        if sorting.refund.any():
            found.append(f"Refunds or negative amounts ({sorting.refund.sum():,}).")
        holds = (
            f"It holds: {' '.join(found)}" if found else "It has no rows below its column names."
        )
        fix = "Export a period in which you took card payments."
        super().__init__(f"has no card sales to price. {holds} {fix}", source=source)


def _doubt_the_encoding(table: TableFile, error: InputError) -> None:
    """Most bytes can be read as Western European text, so a wrong guess shows only as nonsense."""
    if not (odd := [name for name in table.names if not name.isascii()]):
        return
    advice = (
        f'was read as Western European text, in which a column is called "{odd[0]}". If that is '
        "garbled, the file is in another encoding."
    )
    if isinstance(error, _NoSalesError):
        raise EncodingError(advice, source=table.source) from None
    error.problems.append(f"{table.source}: {advice} {ENCODING_FIX}")
    error.args = ("\n".join(error.problems),)


def sort_payments(
    table: TableFile, columns: Mapping[str, str], interview: Interview, notes: list[str]
) -> tuple[Sorting, Payments]:
    """What each row is, and the payments that the rows make up."""
    layout = known_layouts().recognise(table)
    if layout.refusal:
        raise InputError(layout.refusal, source=table.source)
    rows = ExportRows(table, layout, columns, interview)
    sorting = sort_by_evidence(rows, interview) if layout.by_evidence else sort_by_rules(rows)
    _check_money(sorting)
    payments = gather_payments(sorting, interview, notes)
    if not payments.sale.any():
        raise _NoSalesError(sorting, table.source)
    return sorting, payments


def _read(
    table: TableFile,
    columns: Mapping[str, str],
    interview: Interview,
    currency: str | None,
    day_first: bool | None,
    months: float | None,
) -> Export:
    notes = [*table.notes]
    sorting, payments = sort_payments(table, columns, interview, notes)
    rows, layout, dates = sorting.rows, sorting.rows.layout, sorting.rows.column("date")
    times = times_of(dates, day_first, notes if months is None else [])
    if times is not None and dates and layout.by_evidence and months is None:
        times = without_strays(times, dates, interview)
    period = Period.of(times) if months is None else replace(Period.of(times), months=months)
    if times is not None and dates and lacks_years(dates):
        notes.append(f"The dates have no year. They are taken to span {period.days} days.")
        period = Period(months=period.months)
    used = sorting.sale | sorting.refund
    currencies = split_by_currency(rows.amounts, rows.column("currency"), used, currency, notes)
    in_cents = any(map(minor_digits, currencies)) and is_in_cents(rows, payments.sale, interview)
    traits = traits_of(rows)
    takings = [
        takings_in(*each, sorting, payments, traits, in_cents) for each in currencies.items()
    ]
    takings.sort(key=lambda each: -each.count)
    if ticket := average_sale(rows, payments, times, takings[0].currency, in_cents, interview):
        takings = [at_average_sale(each, ticket) for each in takings]
        notes.append("The rows are takings, so the number of sales comes from your average sale.")
    notes += _caveats(sorting, payments.sale, period, in_cents)
    is_shipped = "shipped" in rows.roles and layout.online_share is None
    return Export(
        layout.name,
        {role: names[0] for role, names in rows.roles.items() if role in ROLES},
        table.names,
        takings,
        sorting.counted(),
        sorting.skipped(),
        period,
        1.0 if is_shipped else layout.online_share,
        notes,
        interview.close(),
    )


def _check_money(sorting: Sorting) -> None:
    rows, used = sorting.rows, sorting.sale | sorting.refund | sorting.fee
    for role in ("amount", "fee", "refunded"):
        if (cells := rows.column(role)) is not None:
            values = getattr(rows, role)
            cells.refuse(used & (abs(values) > AMOUNT_LIMIT), "is too large to be one payment.")
            cells.refuse(
                sorting.sale & np.isnan(values), "is not an amount. Correct it or empty it."
            )


def _caveats(sorting: Sorting, sale: Array, period: Period, in_cents: bool) -> Iterator[str]:
    rows = sorting.rows
    layout, dates = rows.layout, rows.column("date")
    if period.months < 1 and period.days:
        yield "The file covers under a month, so monthly figures are scaled up from it."
    if layout.note:
        yield layout.note
    if dates and 0 < (undated := sale & dates.blank).sum() < sale.sum():
        first = rows.numbers[undated][0]
        yield f"Rows with no date, such as row {first}, count as sales. Remove any that are totals."
    if not layout.by_evidence:
        if "refunded" not in rows.roles and all(rule.then != "refund" for rule in layout.rows):
            yield f'There is no "{layout.columns["refunded"][0]}" column to count refunds from.'
    else:
        for cells in rows.columns("net"):
            yield f'Each fee is "{rows.amounts.name}" less "{cells.name}".'
    yield from how_sales_are_read(rows, in_cents)


def how_sales_are_read(rows: ExportRows, in_cents: bool) -> Iterator[str]:
    if in_cents:
        yield "The amounts are read as cents."
    if not rows.layout.by_evidence:
        return
    added = " plus ".join(
        f'"{cells.name}"' for cells in rows.columns("amount", *ADDED, "added_percent")[1:]
    )
    times = "".join(f' times "{cells.name}"' for cells in rows.columns("quantity"))
    if added or times:
        yield f'Each sale is "{rows.amounts.name}"{times}{" plus " * bool(added)}{added}.'
    if not (
        rows.columns("method", "fee", "net", "card_number", "card_flag", "cash_flag")
        or rows.is_named("card_amount")
    ):
        yield "The file does not say how buyers paid, so every sale is taken as paid by card."
