"""Where a table starts among the titles above it, and what is known of it from then on."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import InputError

ROW_LIMIT = 20_000_000
COLUMN_LIMIT = 2_000
HEAD_ROWS = 60

_FIGURE = re.compile(r"\W*([A-Z]{3})?\W*\d[\d\W]*([A-Z]{1,3}[\d\W]*)?")

Grid = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    first_row: int  # of the data, counted from 1
    read: Callable[[list[int]], list[Any]]  # the columns at these positions, as chunked arrays
    usual_mark: str | None = None
    note: str | None = None
    encoding: str | None = None


def find_header(head: Grid, source: object) -> tuple[list[str], int]:
    """The column names, and the position of the first row of data."""
    if not any(cell.strip() for row in head for cell in row):
        raise InputError("is empty. Export it again.", source=source)
    top = _header_position(head)
    header = [" ".join(cell.split()) for cell in head[top]]
    if len(header) > COLUMN_LIMIT:
        raise InputError(f"is over the limit of {COLUMN_LIMIT:,} columns.", source=source)
    if not count_words(header) or any(
        re.fullmatch(r"\W*\d+[-/.,]\d[\d\W]*", name) for name in header
    ):
        raise InputError("has no row of column names. Add one above the data.", source=source)
    below = [_has_digit(row) for row in head[top + 1 : top + 3]]
    return header, top + (2 if below == [False, True] else 1)  # past a row of units


def check_rows(count: int, source: object) -> None:
    if count > ROW_LIMIT:
        raise InputError(f"is over the limit of {ROW_LIMIT:,} rows.", source=source)


def count_words(row: Sequence[str]) -> int:
    return len({cell for cell in row if cell.strip() and not _FIGURE.fullmatch(cell[:80])})


def _has_digit(row: Sequence[str]) -> bool:
    return any(map(str.isdigit, "".join(row)))


def _header_position(head: Grid) -> int:
    """Titles have fewer words than the header, and so have data rows, which hold figures."""

    def likeness(position: int) -> tuple[int, bool]:
        row, below = head[position], head[position + 1 : position + 2]
        figures = sum(bool(_FIGURE.fullmatch(cell[:80])) for cell in row)
        return count_words(row) * 2 - (figures > 0), any(map(_has_digit, below))

    return max(range(len(head)), key=likeness)
