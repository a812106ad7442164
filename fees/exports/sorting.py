"""What each row of an export is, with an account, by value, of what was counted and left out."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from ...core.columns import Array
from ...core.tables.cells import Cells
from ...core.tables.questions import Place
from ...core.tables.totals import find_totals
from .rows import ExportRows

NEITHER = "Neither a sale nor a refund"
BLANK, OTHERS = "(blank)", "(others)"
MOST_VALUES = 8


@dataclass(frozen=True)
class Skipped:
    reason: str
    count: int
    rows: list[int]  # the first few, as a spreadsheet numbers them
    values: dict[str, int] = field(default_factory=dict)  # the words that showed it, and how often

    @property
    def where(self) -> str:
        return str(Place(self.count, self.rows))


class Sorting:
    """Every row starts undecided, and the first decision about it stands."""

    def __init__(self, rows: ExportRows, may_be_card: Array | bool = True) -> None:
        self.rows = rows
        self.undecided = np.ones(len(rows), bool)
        self.sale, self.refund, self.fee = np.zeros((3, len(rows)), bool)
        self.refunded_later = np.zeros(len(rows), bool)  # in full, with no row for the refund
        self._left_out: list[tuple[str, Array, Cells | None]] = []
        self.totals = find_totals(rows.labels, rows.amount, rows.column("date"), may_be_card)
        self.leave_out("A total, or a note", self.totals)
        self.leave_out("The amount cannot be read", np.isnan(rows.amount))

    def count_as(self, kind: str, mask: Array) -> None:
        {"sale": self.sale, "refund": self.refund, "fee": self.fee}[kind][mask & self.undecided] = 1
        self.undecided &= ~mask

    def leave_out(self, reason: str, mask: Array, shown_by: Cells | None = None) -> None:
        if (mask := mask & self.undecided).any():
            self._left_out.append((reason, mask, shown_by))
            self.undecided &= ~mask

    def take_back(self, reason: str, mask: Array) -> None:
        """Leave out rows that had been counted."""
        self.sale &= ~mask
        self.refund &= ~mask
        self.undecided |= mask
        self.leave_out(reason, mask)

    def reasons(self) -> list[tuple[str, Array]]:
        """Why rows were left out, with those rows."""
        return [(reason, mask) for reason, mask, _ in self._left_out]

    def counted(self) -> dict[str, int]:
        """The sales' rows by tender, or else by kind."""
        columns = self.rows.columns("method", "type", "brand", "status")
        filled = (cells for cells in columns if not cells.blank[self.sale].all())
        return _commonest(tally(cells, self.sale)) if (cells := next(filled, None)) else {}

    def skipped(self) -> list[Skipped]:
        found = []
        for reason in dict.fromkeys(reason for reason, _, _ in self._left_out):
            parts = [(mask, cells) for why, mask, cells in self._left_out if why == reason]
            place = Place.of(self.rows.numbers[np.any([mask for mask, _ in parts], axis=0)])
            values = sum((tally(cells, mask) for mask, cells in parts if cells), Counter())
            found.append(Skipped(reason, place.count, place.rows, _commonest(values)))
        return sorted(found, key=lambda each: -each.count)


def sort_by_rules(rows: ExportRows) -> Sorting:
    sorting, rules = Sorting(rows), rows.layout.rows
    fit = rows.first_fit(rules)
    for position, rule in enumerate(rules):
        if rule.then:
            sorting.count_as(rule.then, fit == position)
        else:
            role = next(iter(rule.when | rule.unless), "")
            sorting.leave_out(rule.skip, fit == position, rows.column(role))
    sorting.leave_out(NEITHER, fit == len(rules), rows.column("type"))
    return sorting


def tally(cells: Cells, mask: Array) -> Counter[str]:
    codes, texts = cells.codes()
    counts: Counter[str] = Counter()
    for code, count in zip(*np.unique(codes[mask], return_counts=True), strict=True):
        counts[label(texts[code].as_py())] += int(count)
    return counts


def label(text: str) -> str:
    """A cell's words as they are reported: short, and with no card or account number."""
    words = [word for word in text.split() if sum(map(str.isdigit, word)) < 4]
    return " ".join(words)[:40].rstrip(" *#•-") or (OTHERS if text else BLANK)


def _commonest(counts: Counter[str]) -> dict[str, int]:
    top = Counter(dict(counts.most_common(MOST_VALUES)))
    return dict(top + Counter({OTHERS: counts.total() - top.total()}))
