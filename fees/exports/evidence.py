"""Sorting rows by what they say of themselves. A row that says something unknown is asked about."""

from difflib import get_close_matches

import numpy as np

from ...core.tables.cells import Cells
from ...core.tables.questions import Interview, Place, Question
from .clues import CHOICES, NOT_CARD, NOT_KNOWN, UNPAID, Clues, says
from .columns import TELLING
from .layouts import vocabulary
from .rows import ExportRows
from .shapes import ask_about_slips, leave_out_a_second_table, refuse_a_bank_statement
from .sorting import NEITHER, Sorting, tally

_NO_SALES = {
    "unpaid": UNPAID,
    "dispute": "Dispute",
    "cash": NOT_CARD,
    "payout": "Payout or transfer",
    "other": NEITHER,
}
_VOID_ROWS = 500  # a sale can be voided only on its own day
_TICKS = {
    "paid_flag": ("no", UNPAID),
    "void_flag": ("yes", UNPAID),
    "card_flag": ("no", NOT_CARD),
    "cash_flag": ("yes", NOT_CARD),
}


def sort_by_evidence(rows: ExportRows, interview: Interview) -> Sorting:
    return _Evidence(rows, interview).sort()


def _is_nearly_card(text: str) -> bool:
    return bool(get_close_matches(text.lower(), ("card", "credit card", "debit card"), 1, 0.75))


class _Evidence(Clues):
    def sort(self) -> Sorting:
        rows, sorting = self.rows, self.sorting
        if "balance" in rows.roles and not (rows.gives_fees or self.not_card.any()):
            refuse_a_bank_statement(rows, self.interview)
        leave_out_a_second_table(sorting, self.interview)
        ask_about_slips(sorting, ~self.not_card, self.interview)
        self._leave_out_voided_sales()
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
            in_full = self.any_says("status", "refund") & ~self.any_says("status", "settling")
            sorting.refunded_later = sorting.sale & (in_full | self.any_says("refund_flag", "yes"))
        return sorting

    def _leave_out_voided_sales(self) -> None:
        """A negative "Void" undoes the nearest sale of its amount, which is then no sale."""
        amount, is_void = self.rows.amount, self.any_says("type", "void")
        undone = np.zeros_like(is_void)
        for row in np.flatnonzero(is_void & (amount < 0)):
            start = max(0, row - _VOID_ROWS)
            near = slice(start, row + _VOID_ROWS)
            alike = (amount[near] == -amount[row]) & ~is_void[near] & ~undone[near]
            if len(sales := start + np.flatnonzero(alike)):
                undone[sales[abs(sales - row).argmin()]] = True
        self.sorting.leave_out("Voided by another row", undone & self.called_sale)

    def _leave_out_by_words(self) -> None:
        rows, sorting = self.rows, self.sorting
        for cells in rows.columns("type"):
            self._leave_out_by_kind(cells)
        for cells in rows.columns("status"):
            # Where nothing is called paid, "Authorized" is as far as a payment gets.
            unpaid = ("unpaid", "authorized") if says(cells, "paid").any() else ("unpaid",)
            self.settle(cells, says(cells, *unpaid) & ~says(cells, "settling"), UNPAID)
            self.settle(cells, says(cells, "dispute") & (rows.amount < 0), "Dispute")
        for role, (meaning, reason) in _TICKS.items():
            for cells in rows.columns(role):
                unticked = cells.blank & (role == "card_flag")
                self.settle(cells, says(cells, meaning) | unticked, reason)
        for cells in rows.columns("void_note"):
            sorting.leave_out(UNPAID, ~cells.missing & ~says(cells, "no", "paid"))
        for cells in self.methods:
            is_split = cells.holds(vocabulary().one_of_several("card")) & self.not_card
            self.settle(cells, is_split, NOT_CARD, doubtful=True)
            self.settle(cells, says(cells, "cash", "not_card"), NOT_CARD)
        for cells in rows.columns("note", "buyer"):
            sorting.leave_out(NEITHER, cells.holds(vocabulary().pattern("no_sale")))
        for cells in () if self.methods else rows.columns("note", "status", "type"):
            noted = cells.holds(vocabulary().pattern("cash", "noted_tender"))
            sorting.leave_out("Noted as not paid by card", noted & ~self.charged_a_fee)

    def _leave_out_by_kind(self, cells: Cells) -> None:
        rows = self.rows
        if not rows.gives_fees:
            # A plain "Fee" is the card's where most sales have one.
            plain = cells.says("^(transaction )?fees?$") & (rows.amount < 0)
            plain &= plain.sum() * 2 > self.called_sale.sum()
            self.sorting.count_as("fee", says(cells, "card_fee") | plain)
        # A buyer can pay an "Entry fee" or a "Deposit" by card.
        billed = self.card & (rows.amount > 0) & says(cells, "billed") & ~says(cells, "dispute")
        if billed.any():
            is_small = rows.amount < 0.1 * np.median(rows.amount[rows.amount > 0])
            self.settle(cells, billed & is_small, NEITHER, doubtful=True)
            self.settle(cells, billed & ~is_small & ~cells.says(" "), NEITHER, "sale", True)
        for meaning, reason in _NO_SALES.items():
            said = says(cells, meaning) & ~billed
            if meaning in ("other", "cash"):  # "Sale with tax", "Authorization and capture"
                said &= ~cells.says("^(sales?|purchase|refund) (with|incl)|capture|cash back")
            self.settle(cells, said, reason)
        if self.called_sale.any():  # without sales beside them, "Supplies" are goods
            self.settle(cells, says(cells, "spending") & ~self.called_sale, NEITHER)

    def _weigh_remarks(self) -> None:
        """Any other column may speak against a row, but only the user knows that it does."""
        rows = self.rows
        unproven = (rows.amount > 0) & ~self.charged_a_fee & ~self.called_refund
        for cells in rows.columns("remark"):
            for meaning, likely in (("noted_unpaid", "skip"), ("noted_refund", "refund")):
                words = cells.found(vocabulary().opening(meaning))
                self.settle(words, unproven & ~words.blank, NEITHER, likely, doubtful=True)
        unproven &= ~self.any_says("status", "paid", "refund")
        for cells in rows.columns("paid_flag", "paid_date"):
            self.settle(cells, unproven & ~self.card & cells.missing, UNPAID, doubtful=True)
        for cells in () if "status" in rows.roles else rows.columns("approval"):
            self.settle(cells, unproven & cells.missing, UNPAID, doubtful=True)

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
            strange = unsaid & ~cells.missing & ~says(cells, "unsaid", "refund")
            paid_for = strange & self.charged_a_fee
            hinted = strange & (says(cells, "maybe_card") | cells.map(_is_nearly_card, bool))
            if names_cards:  # beside "Card", another word is another tender unless it has a fee
                self.settle(cells, hinted, NOT_KNOWN, "sale", doubtful=True)
                self.settle(cells, paid_for & ~hinted, NOT_KNOWN, doubtful=True)
                rest, codes = strange & ~paid_for & ~hinted, cells.codes()[0]
                # It may be a card after all if it is commoner than cards, or a code among brands.
                common = np.bincount(codes, rest)[codes] > max(1, self.card.sum())
                is_code = says(cells, "brand").any() & ~cells.holds(r"\p{Ll}{2}")
                suspect = (common | is_code | ~cells.holds(r"\pL")) & ~self.charged_a_fee.any()
                self.settle(cells, rest & suspect, NOT_KNOWN, doubtful=True)
                self.settle(cells, rest & ~suspect, NOT_KNOWN)
            else:
                self.settle_commonest_first(cells, strange & ~paid_for, NOT_KNOWN)
            self.card |= strange
            unsaid &= ~strange
        unsaid &= ~self.called_refund & ~(self.charged_a_fee & (self.rows.amount > 0))
        # A blank beside both "Card" and "Cash" is neither. Beside only one, it may be the other.
        is_plain = names_cards and (self.not_card.any() or self.charged_a_fee.any())
        doubted = unsaid & columns[0].missing & (self.rows.amount > 0) & (not is_plain)
        likely = "skip" if names_cards else "sale"
        if self.not_card.any() or names_cards:
            self.settle(columns[0], doubted, NOT_KNOWN, likely, doubtful=True)
            self.settle(columns[0], unsaid & ~doubted, NOT_KNOWN)

    def _weigh_unknown_words(self) -> None:
        """A kind of row or a status that is not known. Its fees may tell what it is."""
        rows, has_fees = self.rows, bool(self.charged_a_fee.any())
        for cells in rows.columns("type"):
            known = says(cells, "sale", "card", *_NO_SALES) | self.called_refund | cells.missing
            if self.card.any():
                known |= self.card & (not self.called_sale.any())
            strange, incoming = ~known, rows.amount > 0
            self.settle(cells, strange & ~incoming, NEITHER, "skip" if has_fees else "refund", True)
            if has_fees:
                self.settle(cells, strange & incoming & ~self.charged_a_fee, NEITHER)
            elif len(tally(cells, strange)) > 1 or known.any():
                is_twin = np.isclose(
                    *(rows.amount[each].sum() for each in (strange, self.called_sale))
                )
                likely = "skip" if is_twin or self.called_sale.sum() > strange.sum() else "sale"
                self.settle(cells, strange & incoming, NEITHER, likely, doubtful=True)
        for cells in rows.columns("status"):
            known = says(cells, *TELLING["status"], "dispute", "yes") | cells.missing
            strange = ~known & ~self.charged_a_fee
            if (known & ~cells.missing & self.sorting.undecided).any() or has_fees:
                self.settle(cells, strange, UNPAID, doubtful=not has_fees)
            elif len(tally(cells, strange)) > 1 or known.any():
                self.settle_commonest_first(cells, strange, UNPAID)

    def _weigh_money_going_out(self) -> None:
        """A negative row is a refund, unless its words say that it is something else."""
        rows = self.rows
        outgoing = self.sorting.undecided & (rows.amount < 0) & ~self.called_refund
        for cells in rows.columns("note") if outgoing.any() else ():
            notes, said = cells.take(outgoing), np.zeros_like(outgoing)
            said[outgoing] = says(notes, "payout", "dispute", "other") & ~says(notes, "refund")
            self.sorting.leave_out(NEITHER, said)
        incoming = self.sorting.undecided & (rows.amount > 0)
        outgoing &= self.sorting.undecided & ~self.card
        for cells in rows.labels if outgoing.any() and incoming.sum() > 4 else ():
            # Whatever its language, a word that only negative rows have is what they are.
            codes = cells.codes()[0]
            usual = np.unique(codes[incoming])
            if len(usual) <= 3 and (apart := outgoing & ~np.isin(codes, usual)).any():
                apart &= cells.holds(r"^\pL") & ~says(cells, "refund")
                self.settle(cells, apart, NEITHER, doubtful=True)
        outgoing &= ~self.called_refund
        exceeds_every_sale = -rows.amount > rows.amount[incoming].max(initial=0)
        exceeds_every_sale &= incoming.sum() > 2
        spent = outgoing & (self.called_sale | exceeds_every_sale) & self.sorting.undecided
        if spent.any():
            is_wallet = "balance" in rows.roles or (self.charged_a_fee | exceeds_every_sale).any()
            text = "Some payments are negative. What are they?"
            choices = {"refund": CHOICES["refund"], "skip": "Money that you spent or withdrew"}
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
