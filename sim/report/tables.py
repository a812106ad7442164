"""The one model of a table, which a page, a file and the terminal each draw in their own way."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from functools import partial
from itertools import starmap
from typing import Any, Self

from ...core import formats
from ...core.money import format_money, major
from ...core.tables import write_csv
from .elements import Node, Part, element
from .parts import card, download, empty

dollars = partial(formats.money, places=0)
rate = partial(formats.percent, places=2)


@dataclass(frozen=True)
class Column:
    """`spell` formats a cell as text or as a part. The CSV has the plain value."""

    title: str
    spell: Any = formats.text
    numeric: bool | None = None  # aligned right; unset, any column that is not text

    @property
    def alignment(self) -> str:
        is_text = self.spell in (formats.text, formats.words)
        return "numeric" if (not is_text if self.numeric is None else self.numeric) else ""


@dataclass(frozen=True)
class Table(Part):
    """On a page it is a card with a download or, with no title, the bare table."""

    title: str | None
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    note: Node = None
    _: KW_ONLY
    nothing: str = ""  # why there are no rows
    total: bool = False  # the last row is set off as a sum
    highlight: int | None = None

    @classmethod
    def by_column(
        cls, title: str | None, cells: Mapping[Column, Iterable[Any]], **options: Any
    ) -> Self:
        return cls(title, [*cells], [*zip(*cells.values(), strict=True)], **options)

    @classmethod
    def of_text(cls, header: Iterable[str], rows: Sequence[Sequence[Any]]) -> Self:
        return cls(None, [*map(Column, header)], rows)

    def draw(self) -> Node:
        if self.title is None:
            return self._grid()
        if not self.rows:
            return card(self.title, empty(self.nothing or "Nothing to show"))
        return card(self.title, self._grid(), note=self.note, action=self.download(self.title))

    def download(self, title: str) -> Node:
        return csv_button(title, [column.title for column in self.columns], self.rows)

    def _grid(self) -> Node:
        def cell(column: Column, value: Any) -> Node:
            is_long = isinstance(value, str) and len(value) > 22
            return element(f"td.{column.alignment}.{'long' * is_long}", column.spell(value))

        def line(number: int, values: Sequence[Any]) -> Node:
            cells = starmap(cell, zip(self.columns, values, strict=True))
            return element("tr.highlight" if number == self.highlight else "tr", cells)

        titles = [element(f"th.{c.alignment}", c.title, scope="col") for c in self.columns]
        body = element("tbody", [line(number, values) for number, values in enumerate(self.rows)])
        tag = "table.with-total" if self.total else "table"
        whole = element(tag, element("thead", element("tr", titles)), body)
        return element(".scroller", whole, tabIndex="0")


def csv_button(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Node:
    cells = ([None if formats.is_missing(cell) else cell for cell in row] for row in rows)
    text = write_csv(header, cells).decode("utf-8")
    return download("CSV", formats.file_name(title, "csv"), text, f"Download {title} as CSV")


def columns(spell: formats.Format, *titles: str) -> list[Column]:
    return [Column(title, spell) for title in titles]


def as_is(cell: Node) -> Node:
    """For a column whose cells are spelled already."""
    return cell


def minor_money(amount_minor: float, currency: str = "USD", places: int | None = None) -> str:
    return format_money(major(round(amount_minor), currency), currency, places)


def signed(amount: Decimal | None) -> str:
    return f"{'+' * (amount is not None and amount >= 0.5)}{dollars(amount)}"
