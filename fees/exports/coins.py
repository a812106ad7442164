"""Whether a file counts money in whole units or, as programs do, in cents."""

import re

import numpy as np

from ...core.columns import Array
from ...core.tables.cells import key
from ...core.tables.questions import Interview, Place, Question
from ..takings import Fit
from .rows import ExportRows

_UNIX_TIME = r"^1\d{9}(\d{3})?$"
_LARGEST_FIXED_FEE = 4  # no plan charges more whole dollars or euros than this for each sale


def is_in_cents(rows: ExportRows, sale: Array, interview: Interview) -> bool:
    """Only a file with no fraction anywhere can be. It is, if it also looks like a program's."""
    if re.search(r"\b(cents|pence|minor)\b", key(rows.amounts.name)):
        return True
    amounts, fees = rows.amount[sale], abs(rows.fee[sale])
    money = rows.columns("amount", "fee")
    if (amounts % 1).any() or (fees % 1).any() or np.median(amounts) < 100:
        return False
    if any(cells.holds(r"[^\d-]")[sale].any() for cells in money):
        return False
    dates, codes = rows.column("date"), rows.column("currency")
    signs = [
        dates is not None and dates.holds(_UNIX_TIME)[sale].all(),
        codes is not None and codes.holds("^[a-z]{3}$")[sale].all(),
        rows.labels[0].holds(r"^(txn|ch|pi|py|pay)_")[sale].all(),
        (fit := Fit.of(amounts, fees, "JPY")) and fit.is_exact and fit.fixed > _LARGEST_FIXED_FEE,
        "money" in key(rows.amounts.name) and "amount" in key(rows.amounts.name),
    ]
    count = sum(map(bool, signs))
    if not (signs[0] or (count and rows.layout.by_evidence)):
        return False
    example = f"{amounts[0]:.0f}"
    question = Question(
        "unit",
        f'No amount in "{rows.amounts.name}" has a fraction. What does {example} mean?',
        {"cents": f"{amounts[0] / 100:,.2f}, in cents", "whole": f"{amounts[0]:,.2f}"},
        "cents",
        Place.of(rows.numbers[sale]),
        doubtful=count < 2,
    )
    return interview.ask(question) == "cents"
