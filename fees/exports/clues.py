"""What is known of each row so far, and the settling of rows by the words that they share."""

import numpy as np

from ...core.columns import Array
from ...core.tables.cells import Cells, key
from ...core.tables.questions import Interview, Place, Question
from .layouts import vocabulary
from .rows import ExportRows
from .sorting import MOST_VALUES, OTHERS, Sorting, label, tally

NOT_CARD = "Not paid by card"
NOT_KNOWN = "Not known to be a card sale"
UNPAID = "Not completed"
CHOICES = {"sale": "Card sales", "refund": "Refunds to cards", "skip": "Neither: leave them out"}


def says(cells: Cells, *meanings: str) -> Array:
    return cells.says(vocabulary().pattern(*meanings))


class Clues:
    def __init__(self, rows: ExportRows, interview: Interview) -> None:
        self.rows, self.interview = rows, interview
        self.methods = rows.columns("method")
        self.charged_a_fee = np.nan_to_num(rows.fee) != 0
        self.not_card = self.any_says("method", "cash", "not_card")
        self.card: Array = self.any_says("method", "card", "card_hint") & ~self.not_card
        self.called_refund: Array = self.any_says("method", "refund") | self.any_says(
            "type", "refund"
        )
        self.called_refund |= self.any_says("return_flag", "yes")
        for units in () if "item" in rows.roles else rows.columns("units"):
            if (returned := units.holds(r"^-\d")).mean() < 0.5:  # a stock ledger's sales go out
                self.called_refund |= returned
        self.called_sale = self.any_says("type", "sale") & ~self.called_refund
        if self.called_sale.any():  # without sales beside it, "Credit" is a card
            self.called_refund |= self.any_says("type", "credit")
        self.called_refund |= self._repeats_a_sale_as_refunded()
        self.sorting = Sorting(rows, ~self.not_card)

    def any_says(self, role: str, *meanings: str) -> Array:
        said = [says(cells, *meanings) for cells in self.rows.columns(role)]
        return np.any([np.zeros(len(self.rows), bool), *said], axis=0)

    def _repeats_a_sale_as_refunded(self) -> Array:
        """A "Refunded" row is a sale, unless its order has a paid row too."""
        refunded = self.any_says("status", "refund") & ~self.any_says("status", "settling")
        ids = self.rows.columns("order_id", "payment_id")
        if not ids or "item" in self.rows.roles:
            return np.zeros_like(refunded)
        codes, paid = (
            ids[0].codes()[0],
            self.any_says("status", "paid") & ~refunded & ~ids[0].missing,
        )
        return refunded & np.isin(codes, codes[paid])

    def settle_commonest_first(self, cells: Cells, mask: Array, reason: str) -> None:
        """Of words that are all unknown, the commonest most likely means a card sale."""
        usual = [value for value, _ in tally(cells, self.sorting.undecided & mask).most_common(1)]
        is_usual = np.isin(cells.map(label), usual) if usual else mask
        self.settle(cells, mask & is_usual, reason, "sale", doubtful=True)
        self.settle(cells, mask & ~is_usual, reason, doubtful=True)

    def settle(
        self, cells: Cells, mask: Array, reason: str, likely: str = "skip", doubtful: bool = False
    ) -> None:
        """Settle these rows one value at a time, so that the user can say otherwise of each."""
        if not (mask := mask & self.sorting.undecided).any():
            return
        names = {key(name): name for name, _ in tally(cells, mask).most_common(MOST_VALUES)[::-1]}
        values = [*dict.fromkeys([*reversed(names.values()), OTHERS])]
        positions = {key(value): position for position, value in enumerate(values)}
        position_of = cells.map(lambda t: positions.get(key(label(t)), positions[key(OTHERS)]), int)
        for position, value in enumerate(values):
            if not (these := mask & (position_of == position)).any():
                continue
            text = f'What are the rows where "{cells.name}" is "{value}"?'
            place = Place.of(self.rows.numbers[these])
            question = Question(f"{cells.name}:{value}", text, CHOICES, likely, place, doubtful)
            answer = self.interview.ask(question)
            if answer == "skip":
                self.sorting.leave_out(reason, these, cells)
            self.called_refund |= these & (answer == "refund")
            self.card |= these & (answer == "sale") & (reason in (NOT_CARD, NOT_KNOWN))
