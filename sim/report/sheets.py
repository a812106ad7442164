"""A table of money that the terminal and a page can both show."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from . import formats
from .parts import Column

dollars = partial(formats.money, places=0)
rate = partial(formats.percent, places=2)


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    note: str | None = None
    nothing: str = ""  # why there are no rows


def signed(amount: Decimal | None) -> str:
    return f"{'+' * (amount is not None and amount >= 0.5)}{dollars(amount)}"


def columns(first: str, spell: formats.Format, *titles: str) -> list[Column]:
    return [Column(first), *(Column(title, spell) for title in titles)]
