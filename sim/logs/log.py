"""What is kept of a log. Cards, merchants and devices are only counted, so no row's text is."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import nan
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ...core.columns import Array, Filled, usual
from ...core.tables.questions import Question


class LogOptions(Protocol):
    """The keys of `[traffic]` that say which file to read, and how."""

    file: Path | None
    digest: str | None
    columns: dict[str, str]
    answers: dict[str, str]
    day_first: bool | None
    time_unit: float | None
    encoding: str | None


@dataclass
class LogRows(Filled):
    """The attempts. What a row does not say is -1, or NaN."""

    source_row: Array  # among the rows below the header, from 0
    time: Array
    amount_minor: Array
    answer: Array = usual(0, np.int8)  # Response
    is_fraud: Array = usual(False)
    card: Array = usual(-1, np.int32)
    merchant: Array = usual(0, np.int32)
    category: Array = usual(-1, np.int8)
    channel: Array = usual(-1, np.int8)
    device: Array = usual(-1)
    distance_km: Array = usual(nan)
    brand: Array = usual(-1, np.int8)
    funding: Array = usual(-1, np.int8)
    foreign: Array = usual(-1, np.int8)


@dataclass
class TrafficLog:
    rows: LogRows  # in time order
    layout: str  # what kind of file it is
    total_rows: int
    columns: Mapping[str, str]  # by role
    skipped: dict[str, int]  # rows, by reason
    assumed: list[str]
    has_labels: bool = False
    has_answers: bool = False
    has_hours: bool = True
    plan: str | None = None  # that of the provider whose export it is
    online_share: float | None = None  # to assume where rows do not say
    refunded_share: float | None = None  # of its sales by value, if it shows refunds
    questions: list[Question] = field(default_factory=list)  # that were settled in reading it
    all_columns: list[str] = field(default_factory=list)
    name: str = ""
    digest: str = field(default="", repr=False)

    @property
    def account(self) -> dict[str, Any]:
        return {
            "file": self.name,
            "layout": self.layout,
            "rows": self.total_rows,
            "columns": dict(self.columns),
            "skipped": [{"reason": why, "count": n} for why, n in self.skipped.items() if n],
            "assumed": self.assumed,
        }
