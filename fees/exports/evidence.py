"""Sorting rows by what they say of themselves. A row that says something unknown is asked about."""

from difflib import get_close_matches

import numpy as np

from ...core.columns import Array
from ...core.tables.cells import Cells, key
from ...core.tables.questions import Interview, Place, Question
from .columns import TELLING
from .layouts import vocabulary
from .rows import Rows
from .shapes import ask_about_slips, leave_out_a_second_table, refuse_a_bank_statement
from .sorting import MOST_VALUES, NEITHER, OTHERS, Sorting, label, tally

NOT_CARD = "Not paid by card"
NOT_KNOWN = "Not known to be a card sale"
UNPAID = "Not completed"

_NO_SALES = {
    "unpaid": UNPAID,
    "dispute": "Dispute",
    "cash": NOT_CARD,
    "payout": "Payout or transfer",
    "other": NEITHER,
}
_TICKS = {
    "paid_flag": ("no", UNPAID),
    "void_flag": ("yes", UNPAID),
    "card_flag": ("no", NOT_CARD),
    "cash_flag": ("yes", NOT_CARD),
}
_CHOICES = {"sale": "Card sales", "refund": "Refunds to cards", "skip": "Neither: leave them out"}


def sort_by_evidence(rows: Rows, interview: Interview) -> Sorting:
    return _Evidence(rows, interview).sort()


def _says(cells: Cells, *meanings: str) -> Array:
    return cells.says(vocabulary().pattern(*meanings))


def _is_nearly_card(text: str) -> bool:
    return bool(get_close_matches(text.lower(), ("card", "credit card", "debit card"), 1, 0.75))


class _Evidence:
    def __init__(self, rows: Rows, interview: Interview) -> None:
        self.rows, self.interview = rows, interview
        self.methods = rows.columns("method")
        self.charged_a_fee = np.nan_to_num(rows.fee) != 0
        self.not_card = self._any("method", "cash", "not_card")
        self.card = self._any("method", "card", "card_hint") & ~self.not_card
        self.called_refund = self._any("method", "refund") | self._any("type", "refund")
        self.called_sale = self._any("type", "sale") & ~self.called_refund
        if self.called_sale.any():  # without sales beside it, "Credit" is a card
            self.called_refund |= self._any("type", "credit")
        self.called_refund |= self._repeats_a_sale_as_refunded()
        self.sorting = Sorting(rows, ~self.not_card)

    def sort(self) -> Sorting:
        rows, sorting = self.rows, self.sorting
        if "balance" in rows.roles and not (rows.gives_fees or self.not_card.any()):
            refuse_a_bank_statement(rows, self.interview)
        leave_out_a_second_table(sorting, self.interview)
        ask_about_slips(sorting, ~self.not_card, self.interview)
        self._leave_out_by_words()
        sorting.leave_out("Nothing was charged", rows.amount == 0)
        self._weigh_tenders()
        self._weigh_remarks()
        self._weigh_unknown_words()
        self._weigh_money_going_out()
        self._weigh_missing_fees()
        sorting.count_as("refund", self.called_refund | (rows.amount < 0))
        sorting.count_as("sale", rows.amount > 0)
        if not (sorting.refund.any() or "refunded" in rows.roles):
            in_full = self._any("status", "refund") & ~self._any("status", "settling")
            sorting.refunded_later = sorting.sale & (in_full | self._any("refund_flag", "yes"))
        return sorting

    def _any(self, role: str, *meanings: str) -> Array:
        said = [_says(cells, *meanings) for cells in self.rows.columns(role)]
        return np.any([np.zeros(len(self.rows), bool), *said], axis=0)

    def _repeats_a_sale_as_refunded(self) -> Array:
        """A "Refunded" row is a sale, unless its order has a paid row too."""
        refunded = self._any("status", "refund") & ~self._any("status", "settling")
        ids = self.rows.columns("order_id", "payment_id")
        if not ids or "item" in self.rows.roles:
            return np.zeros_like(refunded)
        codes, paid = ids[0].codes()[0], self._any("status", "paid") & ~refunded & ~ids[0].missing
        return refunded & np.isin(codes, codes[paid])

    def _leave_out_by_words(self) -> None:
        rows, sorting = self.rows, self.sorting
        for cells in rows.columns("type"):
            self._leave_out_by_kind(cells)
        for cells in rows.columns("status"):
            # Where nothing is called paid, "Authorized" is as far as a payment gets.
            unpaid = ("unpaid", "authorized") if _says(cells, "paid").any() else ("unpaid",)
            self._by_value(cells, _says(cells, *unpaid) & ~_says(cells, "settling"), UNPAID)
            self._by_value(cells, _says(cells, "dispute") & (rows.amount < 0), "Dispute")
        for role, (meaning, reason) in _TICKS.items():
            for cells in rows.columns(role):
                unticked = cells.blank & (role == "card_flag")
                self._by_value(cells, _says(cells, meaning) | unticked, reason)
        for cells in rows.columns("void_note"):
            sorting.leave_out(UNPAID, ~cells.missing & ~_says(cells, "no", "paid"))
        for cells in self.methods:
            is_split = cells.holds(vocabulary().one_of_several("card")) & self.not_card
            self._by_value(cells, is_split, NOT_CARD, doubtful=True)
            self._by_value(cells, _says(cells, "cash", "not_card"), NOT_CARD)
        for cells in rows.columns("note"):
            sorting.leave_out(NEITHER, cells.holds(vocabulary().pattern("no_sale")))
            if not self.methods:
                noted = cells.holds(vocabulary().pattern("cash", "noted_tender"))
                sorting.leave_out("Noted as not paid by card", noted & ~self.charged_a_fee)

    def _leave_out_by_kind(self, cells: Cells) -> None:
        rows = self.rows
        if not rows.gives_fees:
            # A plain "Fee" is the card's where most sales have one.
            plain = cells.says("^(transaction )?fees?$") & (rows.amount < 0)
            plain &= plain.sum() * 2 > self.called_sale.sum()
            self.sorting.count_as("fee", _says(cells, "card_fee") | plain)
        # A buyer can pay an "Entry fee" or a "Deposit" by card.
        billed = self.card & (rows.amount > 0) & _says(cells, "billed") & ~_says(cells, "dispute")
        if billed.any():
            is_small = rows.amount < 0.1 * np.median(rows.amount[rows.amount > 0])
            self._by_value(cells, billed & is_small, NEITHER, doubtful=True)
            self._by_value(cells, billed & ~is_small & ~cells.says(" "), NEITHER, "sale", True)
        for meaning, reason in _NO_SALES.items():
            said = _says(cells, meaning) & ~billed
            if meaning in ("other", "cash"):  # "Sale with tax", "Authorization and capture"
                said &= ~cells.says("^(sales?|purchase|refund) (with|incl)|capture|cash back")
            self._by_value(cells, said, reason)
        if self.called_sale.any():  # without sales beside them, "Supplies" are goods
            self._by_value(cells, _says(cells, "spending") & ~self.called_sale, NEITHER)

    def _weigh_remarks(self) -> None:
        """Any other column may speak against a row, but only the user knows that it does."""
        rows = self.rows
        unproven = (rows.amount > 0) & ~self.charged_a_fee & ~self.called_refund
        for cells in rows.columns("remark"):
            for meaning, likely in (("noted_unpaid", "skip"), ("noted_refund", "refund")):
                words = cells.found(vocabulary().opening(meaning))
                self._by_value(words, unproven & ~words.blank, NEITHER, likely, doubtful=True)
        unproven &= ~self._any("status", "paid", "refund") & ~self.card
        for cells in rows.columns("paid_flag", "paid_date"):
            self._by_value(cells, unproven & cells.missing, UNPAID, doubtful=True)

    def _weigh_tenders(self) -> None:
        """Where the file names tenders, a row needs a card's name, a card's number or a fee."""
        numbers = self.rows.columns("card_number")
        for cells in numbers:
            self.card |= ~cells.missing
        if not (columns := self.methods or numbers):
            return
        names_cards = bool(self.card.any())
        unsaid = ~self.card
        for cells in self.methods:
            strange = unsaid & ~cells.missing & ~_says(cells, "unsaid", "refund")
            paid_for = strange & self.charged_a_fee
            hinted = strange & (_says(cells, "maybe_card") | cells.map(_is_nearly_card, bool))
            if names_cards:  # beside "Card", another word is another tender unless it has a fee
                self._by_value(cells, hinted, NOT_KNOWN, "sale", doubtful=True)
                self._by_value(cells, paid_for & ~hinted, NOT_KNOWN, doubtful=True)
                rest, codes = strange & ~paid_for & ~hinted, cells.codes()[0]
                # One that is commoner than cards may be what the owner calls the terminal.
                common = np.bincount(codes, rest)[codes] > max(1, self.card.sum())
                common &= not self.charged_a_fee.any()
                self._by_value(cells, rest & common, NOT_KNOWN, doubtful=True)
                self._by_value(cells, rest & ~common, NOT_KNOWN)
            else:
                self._commonest_first(cells, strange & ~paid_for, NOT_KNOWN)
            self.card |= strange
            unsaid &= ~strange
        unsaid &= ~self.called_refund & ~(self.charged_a_fee & (self.rows.amount > 0))
        # A blank beside both "Card" and "Cash" is neither. Beside only one, it may be the other.
        is_plain = names_cards and (self.not_card.any() or self.charged_a_fee.any())
        doubted = unsaid & columns[0].missing & (self.rows.amount > 0) & (not is_plain)
        likely = "skip" if names_cards else "sale"
        if self.not_card.any() or names_cards:
            self._by_value(columns[0], doubted, NOT_KNOWN, likely, doubtful=True)
            self._by_value(columns[0], unsaid & ~doubted, NOT_KNOWN)

    def _weigh_unknown_words(self) -> None:
        """A kind of row or a status that is not known. Its fees may tell what it is."""
        rows, has_fees = self.rows, bool(self.charged_a_fee.any())
        for cells in rows.columns("type"):
            known = _says(cells, "sale", "card", *_NO_SALES) | self.called_refund | cells.missing
            if self.card.any():
                known |= self.card & (not self.called_sale.any())
            strange, incoming = ~known, rows.amount > 0
            self._by_value(
                cells, strange & ~incoming, NEITHER, "skip" if has_fees else "refund", True
            )
            if has_fees:
                self._by_value(cells, strange & incoming & ~self.charged_a_fee, NEITHER)
            elif len(tally(cells, strange)) > 1 or known.any():
                likely = "skip" if self.called_sale.sum() > strange.sum() else "sale"
                self._by_value(cells, strange & incoming, NEITHER, likely, doubtful=True)
        for cells in rows.columns("status"):
            known = _says(cells, *TELLING["status"], "dispute", "yes") | cells.missing
            strange = ~known & ~self.charged_a_fee
            if (known & ~cells.missing & self.sorting.undecided).any() or has_fees:
                self._by_value(cells, strange, UNPAID, doubtful=not has_fees)
            elif len(tally(cells, strange)) > 1 or known.any():
                self._commonest_first(cells, strange, UNPAID)

    def _weigh_money_going_out(self) -> None:
        """A negative row is a refund, unless its words say that it is something else."""
        rows = self.rows
        outgoing = self.sorting.undecided & (rows.amount < 0) & ~self.called_refund
        for cells in rows.columns("note") if outgoing.any() else ():
            notes, said = cells.take(outgoing), np.zeros_like(outgoing)
            said[outgoing] = _says(notes, "payout", "dispute", "other") & ~_says(notes, "refund")
            self.sorting.leave_out(NEITHER, said)
        incoming = self.sorting.undecided & (rows.amount > 0)
        outgoing &= self.sorting.undecided & ~self.card
        for cells in rows.labels if outgoing.any() and incoming.sum() > 4 else ():
            # Whatever its language, a word that only negative rows have is what they are.
            codes = cells.codes()[0]
            usual = np.unique(codes[incoming])
            if len(usual) <= 3 and (apart := outgoing & ~np.isin(codes, usual)).any():
                apart &= cells.holds(r"^\pL") & ~_says(cells, "refund")
                self._by_value(cells, apart, NEITHER, doubtful=True)
        outgoing &= ~self.called_refund
        exceeds_every_sale = -rows.amount > rows.amount[incoming].max(initial=0)
        exceeds_every_sale &= incoming.sum() > 2
        spent = outgoing & (self.called_sale | exceeds_every_sale) & self.sorting.undecided
        if spent.any():
            is_wallet = "balance" in rows.roles or (self.charged_a_fee | exceeds_every_sale).any()
            text = "Some payments are negative. What are they?"
            choices = {"refund": _CHOICES["refund"], "skip": "Money that you spent or withdrew"}
            place, likely = Place.of(rows.numbers[spent]), "skip" if is_wallet else "refund"
            question = Question(
                "negative", text, choices, likely, place, "balance" not in rows.roles
            )
            if self.interview.ask(question) == "skip":
                self.sorting.leave_out("Money that you spent or sent", spent)

    def _weigh_missing_fees(self) -> None:
        """With no tender named, rows with no fee among rows that have one may be cash."""
        incoming = self.sorting.undecided & (self.rows.amount > 0) & ~self.called_refund
        free = incoming & ~self.charged_a_fee & ~self.card
        if not free.any() or not (incoming & self.charged_a_fee).any() or self.methods:
            return
        # One blank is an oversight, unless its row is large enough to be a payout.
        if (
            free.sum() == 1
            and self.rows.amount[free][0] <= self.rows.amount[incoming & ~free].max()
        ):
            return
        # One stretch of blanks is a column that was not kept up.
        is_a_stretch = np.count_nonzero(np.diff(free[incoming])) == 1
        is_a_stretch &= free.sum() > 1 and not self.rows.has_fee[free].any()
        is_rare = free.sum() < 0.05 * incoming.sum()
        answer = self.interview.ask(
            Question(
                "no-fee",
                "Some rows have no fee. Were they paid by card?",
                {"sale": "Yes, they are card sales", "skip": "No, leave them out"},
                "sale" if is_a_stretch or is_rare or "order_id" in self.rows.roles else "skip",
                Place.of(self.rows.numbers[free]),
                doubtful=not is_a_stretch,
            )
        )
        if answer == "skip":
            self.sorting.leave_out("No fee was charged, so not paid by card", free)

    def _commonest_first(self, cells: Cells, mask: Array, reason: str) -> None:
        """Of words that are all unknown, the commonest most likely means a card sale."""
        usual = [value for value, _ in tally(cells, self.sorting.undecided & mask).most_common(1)]
        is_usual = np.isin(cells.map(label), usual) if usual else mask
        self._by_value(cells, mask & is_usual, reason, "sale", doubtful=True)
        self._by_value(cells, mask & ~is_usual, reason, doubtful=True)

    def _by_value(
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
            question = Question(f"{cells.name}:{value}", text, _CHOICES, likely, place, doubtful)
            answer = self.interview.ask(question)
            if answer == "skip":
                self.sorting.leave_out(reason, these, cells)
            self.called_refund |= these & (answer == "refund")
            self.card |= these & (answer == "sale") & (reason in (NOT_CARD, NOT_KNOWN))
