"""Finding payments among a run's millions, a page at a time."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BeforeValidator, Field

from ...actors.back_office.clearing import Disposition
from ...actors.back_office.disputes import DisputeOutcome
from ...actors.messages.responses import Response
from ...core.columns import Array
from ...core.errors import InputError
from ...core.orders import HOME
from ...core.settings import Settings, one_of, slug
from ...core.units import DAY, Cents, Count, Moment, seconds_at
from ...core.vocabulary import Category, Channel, Decision
from ..store.run import Run
from ..store.tables import PAYMENTS
from .outcomes import OUTCOME_COLUMNS
from .records import parse_id

PAGE_ROWS = 20
LISTED = [
    *("payment_id", "time", "card_id", "merchant_id", "category", "channel", "amount_minor"),
    *("response_code", "fraud_score", *OUTCOME_COLUMNS),
]
_CACHED_PIECES = 1_200  # each is one column of one row group, under half a megabyte


@dataclass(frozen=True)
class Piece:
    """One row group of a run's payments. Each column is read once, when it is first needed."""

    version: tuple[Path, int]  # its file and when that was written, since a run can be made again
    number: int
    run: Run = field(compare=False)
    metadata: pq.FileMetaData = field(compare=False)

    def __getitem__(self, name: str) -> pa.ChunkedArray:
        return _read(self, name)

    def row(self, position: int) -> dict[str, Any]:
        return {name: self[name][position].as_py() for name in LISTED}

    def __getattr__(self, name: str) -> Array:
        """A column as the simulation has it."""
        return PAYMENTS.columns[name].type.read(self[name])


Test = Callable[[Piece], Array]

# Kinds of payment worth opening, each with its label and its test.
KINDS: dict[str, tuple[str, Test]] = {
    "approved": ("Approved", lambda rows: rows.approved),
    "declined": ("Not approved", lambda rows: ~rows.approved),
    "retried": ("Tried again", lambda rows: rows.retried),
    "stand-in": ("Stand-in approvals", lambda r: r.stand_in & r.approved),
    "voided": ("Cancelled", lambda rows: rows.fate == Disposition.VOIDED),
    "never-captured": ("Never captured", lambda rows: rows.fate == Disposition.NEVER_CAPTURED),
    "refunded": ("Refunded", lambda rows: rows.refunded_minor > 0),
    "disputed": ("Disputed", lambda rows: rows.dispute != DisputeOutcome.NONE),
    "fraud": ("Fraud", lambda rows: rows.is_fraud),
    "false-report": (
        "Genuine, but reported as fraud",
        lambda rows: ~rows.is_fraud & np.isfinite(rows.reported),
    ),
    "foreign": ("On a foreign card", lambda rows: rows.card_country != HOME),
    "flagged": ("Flagged as fraud", lambda rows: rows.decision > Decision.APPROVE),
    "missed": ("Fraud that cleared", lambda r: r.is_fraud & (r.fate == Disposition.CLEARED)),
    "false-alarm": (
        "Genuine, but flagged",
        lambda rows: ~rows.is_fraud & (rows.decision > Decision.APPROVE),
    ),
}
# Each order with its label and the column whose largest values come first.
ORDERS = {
    "time": ("Earliest first", None),
    "amount": ("Largest first", "amount_minor"),
    "score": ("Riskiest first", "fraud_score"),
    "latency": ("Slowest first", "latency_ms"),
}

Id = Annotated[int, BeforeValidator(parse_id)]


class Search(Settings):
    payment: Id | None = None
    card: Id | None = None
    merchant: str | None = None  # an id, or a part of a name
    day: Moment | None = None
    least: Cents | None = None
    most: Cents | None = None
    category: Category | None = None
    channel: Channel | None = None
    response: Response | None = None
    show: Annotated[str, one_of(*KINDS)] | None = None
    order: Annotated[str, one_of(*ORDERS)] = "time"
    page: Annotated[Count, Field(ge=1, le=10**9)] = 1

    def tests(self, names: Array) -> list[Test]:
        def within(name: str, low: float, high: float) -> Test:
            return lambda rows: (getattr(rows, name) >= low) & (getattr(rows, name) <= high)

        exact = {
            "payment_id": self.payment,
            "card_id": self.card,
            "category": self.category,
            "channel": self.channel,
            "response_code": self.response,
        }
        tests = [within(name, value, value) for name, value in exact.items() if value is not None]
        if self.merchant:
            is_wanted = _named(names, self.merchant)
            tests.append(lambda rows: is_wanted[rows.merchant_id])
        if self.day:
            midnight = seconds_at(self.day) // DAY * DAY
            tests.append(within("time", midnight, midnight + DAY - 1e-6))
        if self.least is not None or self.most is not None:
            most = np.inf if self.most is None else self.most
            tests.append(within("amount_minor", self.least or 0, most))
        return [*tests, KINDS[self.show][1]] if self.show else tests


def _named(names: Array, typed: str) -> Array:
    with suppress(InputError):
        return np.arange(len(names)) == parse_id(typed)
    return np.array([slug(typed) in slug(name) for name in names])


@dataclass(frozen=True)
class Found:
    total: int
    page: int
    pages: int
    rows: list[dict[str, Any]]


def search_payments(run: Run, search: Search) -> Found:
    """Each row group gives up only the rows that could reach the page, so little is ever sorted."""
    pieces, names = _pieces(run), run.read("merchants", "name").name
    sizes = [piece.metadata.row_group(piece.number).num_rows for piece in pieces]
    starts, tests = np.cumsum([0, *sizes]), search.tests(names)
    column, depth = ORDERS[search.order][1], search.page * PAGE_ROWS
    total, positions, keys = 0, [np.empty(0, np.int64)], [np.empty(0)]
    for piece, start, size in zip(pieces, starts, sizes, strict=False):
        matches = np.ones(size, bool)
        for test in tests:
            matches &= test(piece)
        rows = np.flatnonzero(matches)
        if column and len(rows):
            falling = np.fmin(-getattr(piece, column)[rows], np.inf)  # a missing value comes last
            kept = _least(falling, depth)
            keys.append(falling[kept])
        else:
            kept = slice(max(depth - total, 0))
        positions.append(start + rows[kept])
        total += len(rows)

    pages = max(1, -(-total // PAGE_ROWS))
    page, ordered = min(search.page, pages), np.concatenate(positions)
    if column:
        ordered = ordered[np.concatenate(keys).argsort(kind="stable")]
    shown = ordered[(page - 1) * PAGE_ROWS : page * PAGE_ROWS]
    numbers = starts.searchsorted(shown, "right") - 1
    # A sorted page has rows from all over the file, and Arrow decodes them side by side.
    with ThreadPoolExecutor() as pool:
        list(pool.map(Piece.row, {pieces[number] for number in numbers}, repeat(0)))
    rows = [pieces[n].row(row) for n, row in zip(numbers, shown - starts[numbers], strict=True)]
    return Found(total, page, pages, [r | {"merchant": names[r["merchant_id"]]} for r in rows])


def _least(keys: Array, count: int) -> Array:
    """Positions of the `count` least, with all that tie for last place, so that pages agree."""
    last = min(count, len(keys)) - 1
    return np.flatnonzero(keys <= np.partition(keys, last)[last])


def _pieces(run: Run) -> list[Piece]:
    path = run.path("payments")
    with run.open("payments") as file:
        version, metadata = (path.resolve(), path.stat().st_mtime_ns), pq.read_metadata(file)
    return [Piece(version, number, run, metadata) for number in range(metadata.num_row_groups)]


@lru_cache(_CACHED_PIECES)
def _read(piece: Piece, name: str) -> pa.ChunkedArray:
    with piece.run.open("payments") as file:
        reader = pq.ParquetFile(file, metadata=piece.metadata)
        return reader.read_row_group(piece.number, [name], use_threads=False)[0]
