"""From a file to takings by currency, with an account of every row that was left out."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError
from ...core.money import divide_half_up, minor_digits
from ...core.tables import Table
from ...core.vocabulary import Brand, Channel, Funding
from ..takings import UNKNOWN, Fit, Takings, Tickets
from .layouts import known_layouts
from .period import Period
from .rows import Rows, currency_code
from .totals import find_totals

FILE_LIMIT_BYTES = 500_000_000
EXAMPLE_ROWS = 5

_TRAITS = {
    "brand": Brand.slugs(),
    "funding": Funding.slugs(),
    "channel": Channel.slugs(),
    "foreign": ["no", "yes"],
}


@dataclass(frozen=True)
class Skipped:
    reason: str
    count: int
    rows: list[int]  # the first few, as a spreadsheet numbers them

    @property
    def where(self) -> str:
        rows = ", ".join(map(str, self.rows))
        return f"row{'s' * (self.count > 1)} {rows}{', …' * (self.count > len(self.rows))}"


@dataclass(frozen=True)
class Export:
    """What was understood of a file. It holds no name, address or other text from the rows."""

    layout: str
    columns: dict[str, str]  # by role
    all_columns: list[str]
    takings: list[Takings]  # the currency with most sales first
    skipped: list[Skipped]
    period: Period
    online_share: float | None  # to assume where rows do not say
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {
            "layout": self.layout,
            "columns": self.columns,
            "period": asdict(self.period),
            "sales": [takings.to_dict() for takings in self.takings],
            "skipped": [asdict(skipped) for skipped in self.skipped],
            "notes": self.notes,
        }


def read_sales(
    file: str | Path | bytes,
    *,
    columns: Mapping[str, str] | None = None,
    currency: str | None = None,
    day_first: bool | None = None,
    name: str | None = None,
) -> Export:
    """Read a provider's export, or any table of sales.

    `columns` names a column for each role that is not recognised, as in `{"amount": "Takings"}`.
    `currency` and `day_first` apply where the file does not say. `name` is for messages.
    """
    if currency and not currency_code(currency):
        raise InputError(f'"{currency}" is not a currency. Give its code, such as USD or EUR.')
    table = Table(Path(file) if isinstance(file, str) else file, name, FILE_LIMIT_BYTES)
    layout = known_layouts().recognise(table)
    if layout.refusal:
        raise InputError(layout.refusal, source=table.source)
    rows = Rows(table, layout, columns or {})
    is_sale, is_refund, skipped = _sort_rows(rows)
    if not is_sale.any():
        raise InputError(_explain_no_sales(skipped, is_refund), source=table.source)
    for role, values in (("fee", rows.fee), ("refunded", rows.refunded)):
        if (cells := rows.column(role)) is not None:
            cells.refuse(is_sale & np.isnan(values), "is not an amount. Correct it or empty it.")
    notes = [*table.notes]
    period = Period.of(rows.column("date"), day_first, notes)
    notes += _caveats(rows, is_sale, period)
    by_currency = _by_currency(rows, is_sale | is_refund, currency, notes)
    traits = _traits(rows)
    takings = [_takings(rows, traits, *each, is_sale, is_refund) for each in by_currency.items()]
    takings.sort(key=lambda each: -each.count)
    return Export(
        layout.name, rows.names, table.names, takings, skipped, period, layout.online_share, notes
    )


def _caveats(rows: Rows, is_sale: Array, period: Period) -> Iterator[str]:
    layout, dates = rows.layout, rows.column("date")
    if layout.note:
        yield layout.note
    if "refunded" not in rows.names and all(rule.then != "refund" for rule in layout.rows):
        yield f'There is no "{layout.columns["refunded"][0]}" column to count refunds from.'
    if dates and 0 < (undated := is_sale & dates.blank).sum() < is_sale.sum():
        first = rows.numbers[undated][0]
        yield f"Rows with no date, such as row {first}, count as sales. Remove any that are totals."
    if layout.home_made and max(7, period.days * 0.7) <= is_sale.sum() <= period.days:
        yield (
            "There is about one row a day, and each is priced as one sale. If they are a day's "
            "takings, give your monthly card sales and average sale in place of the file."
        )


def _sort_rows(rows: Rows) -> tuple[Array, Array, list[Skipped]]:
    rules = rows.layout.rows
    verdicts = [rule.then or rule.skip for rule in rules]
    verdicts += ["Neither a sale nor a refund", "The amount cannot be read", "A total, or a note"]
    verdict = rows.first_fit(rules)
    verdict[np.isnan(rows.amount)] = len(rules) + 1
    is_card = np.isin(verdicts, ["sale", "refund"])[verdict]
    verdict[find_totals(rows, is_card)] = len(rules) + 2
    masks = {name: (np.array(verdicts) == name)[verdict] for name in dict.fromkeys(verdicts)}
    is_sale, is_refund = (masks.pop(name, np.zeros(len(rows), bool)) for name in ("sale", "refund"))
    skipped = [
        Skipped(reason, int(mask.sum()), rows.numbers[mask][:EXAMPLE_ROWS].tolist())
        for reason, mask in masks.items()
        if mask.any()
    ]
    return is_sale, is_refund, sorted(skipped, key=lambda each: -each.count)


def _explain_no_sales(skipped: list[Skipped], is_refund: Array) -> str:
    found = [f"{each.reason} ({each.where})." for each in skipped]
    found += [f"Refunds or negative amounts ({is_refund.sum():,})."] * bool(is_refund.any())
    holds = f"It holds: {' '.join(found)}" if found else "It has no rows below its column names."
    return f"has no card sales to price. {holds} Export a period in which you took card payments."


def _by_currency(rows: Rows, used: Array, told: str | None, notes: list[str]) -> dict[str, Array]:
    """The rows of each currency."""
    codes, position = rows.currencies(told and currency_code(told))
    masks = {code: position == index for index, code in enumerate(codes)}
    unsaid = masks.pop("", np.zeros(len(rows), bool))
    masks = {code: mask for code, mask in masks.items() if not np.isnan(rows.amount[mask]).all()}
    if len(masks) > 1 and (cells := rows.column("currency") or rows.column("amount")):
        cells.refuse(unsaid & used, "names no currency, and the file has several. Fill it in.")
    usual = max(masks, key=lambda code: masks[code].sum(), default="USD")
    if usual == "USD" and not told and (not masks or "currency" not in rows.names):
        notes.append("The file has no currency column, so its amounts are taken as US dollars.")
    others = [mask for code, mask in masks.items() if code != usual]
    return masks | {usual: ~np.any([np.zeros(len(rows), bool), *others], axis=0)}


def _traits(rows: Rows) -> dict[str, Array]:
    return {
        trait: np.array([_TRAITS[trait].index(rule.then) for rule in rules] + [UNKNOWN], np.int8)[
            rows.first_fit(rules)
        ]
        for trait, rules in known_layouts().traits.items()
    }


def _takings(
    rows: Rows, traits: dict[str, Array], currency: str, mine: Array, sale: Array, refund: Array
) -> Takings:
    def minor(values: Array) -> Array:
        # Rounding to hundredths of a coin first undoes the float's error, so ties round up.
        fine = np.rint(abs(values) * 10 ** (minor_digits(currency) + 2)).astype(np.int64)
        return divide_half_up(fine, 100)

    def tickets(values: Array, mask: Array) -> Tickets:
        known = {trait: column[mask] for trait, column in traits.items()}
        if currency != "USD":  # the rules know a foreign card only as the United States sees it
            del known["foreign"]
        return Tickets.of(minor(values[mask]), **known)

    sale, refund = sale & mine, refund & mine
    fees = minor(rows.fee[sale])
    return Takings(
        currency,
        sales=tickets(rows.amount, sale),
        refunds=tickets(
            np.where(refund, rows.amount, rows.refunded), refund | (sale & (rows.refunded != 0))
        ),
        fees_paid_minor=int(fees.sum()) if "fee" in rows.names else None,
        fit=Fit.of(minor(rows.amount[sale]), fees, currency),
        rows_skipped=int((mine & ~sale & ~refund).sum()),
    )
