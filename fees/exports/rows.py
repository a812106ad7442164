"""An export's rows seen through its layout: columns by role, money, and the rules that fit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError, suggest
from ...core.tables import TableFile
from ...core.tables.cells import Cells, compute, key
from ...core.tables.questions import Interview
from ...core.tables.survey import Survey
from ...core.tables.totals import is_called_total
from .charges import Charges
from .columns import Roles, ask_for_tender, currency_column, recognise_columns
from .layouts import Layout, RowRule, known_layouts, vocabulary

# The roles that a user may give to a column, and what each holds.
ROLES = {
    "amount": "Amount charged",
    "fee": "Fee paid",
    "date": "Date",
    "currency": "Currency",
    "type": "Sale or refund",
    "status": "Completed or not",
    "refunded": "Amount refunded",
    "method": "Card or cash",
    "brand": "Card brand",
    "funding": "Debit or credit",
    "entry": "In person or online",
    "tip": "Tip to add",
    "receipt": "Receipt number",
}
# What may be added to the amount. The last is the fee, where the amount is net of it.
ADDED = ("tip", "tax", "shipping", "surcharge", "taken_off")

_LABEL_COLUMNS = 8  # among which a total's label is looked for
_NOTHING = r"^(\p{Sc}? ?[-–—]*|\.\.\.)$"
_SIGNS = {"positive": np.greater, "negative": np.less, "zero": np.equal}


class MissingColumnError(InputError):
    """The user can mend this one by choosing among `columns`."""

    def __init__(self, role: str, layout: Layout, table: TableFile) -> None:
        lack = f"has no column that is clearly the {role}"
        if not layout.by_evidence:
            lack = f'looks like a {layout.name} file but has no "{layout.columns[role][0]}" column'
        super().__init__(
            f"{' '.join([f'{lack}.', *table.notes])} Its columns are: {', '.join(table.names)}. "
            f"Choose the one that holds the {role}.",
            source=table.source,
        )
        self.role = role
        self.columns = table.names


class ExportRows:
    """Money is as the file writes it. It is NaN where a cell cannot be read."""

    def __init__(
        self, table: TableFile, layout: Layout, chosen: Mapping[str, str], interview: Interview
    ) -> None:
        self.layout = layout
        roles = _named_columns(table, layout, chosen)
        labels = table.names[: _LABEL_COLUMNS if layout.by_evidence else 1]
        debits = [name for name in layout.minus.get("amount", []) if table.find(name)]
        wanted = [*labels, *debits, *(name for names in roles.values() for name in names)]
        self._cells = table.read(wanted + table.names * layout.by_evidence, keep_totals=True)
        if layout.by_evidence and len(self._cells[labels[0]]):
            self._survey = Survey(self._cells, vocabulary().names)
            roles = _recognised(self._survey, roles, interview)
        elif layout.by_evidence:
            raise InputError("has no rows below its column names.", source=table.source)
        self.roles = {role: names for role, names in roles.items() if names}
        for role in ("amount", *layout.required):
            if role not in self.roles:
                raise MissingColumnError(role, layout, table)
        if layout.by_evidence:
            self._join_dates()
            self._fill_down_receipts()
        self.labels = [self._cells[name] for name in labels]
        self.amounts = self._cells[self.roles["amount"][0]]
        self.numbers = self.amounts.rows
        marks = (cells.decimal_mark() for cells in self.columns("amount", "fee"))
        self._mark = next(filter(None, marks), None)
        self.amount = self._charged() - sum(self._values(self._cells[n]) for n in debits)
        self.fee, self.refunded = self._money("fee"), self._money("refunded")
        if layout.by_evidence:  # a refund may have a row, and a column, of its own
            apart = self.amounts.blank & (np.nan_to_num(self.refunded) != 0)
            self.amount = np.where(apart, -abs(self.refunded), self.amount)
            self.refunded = np.where(apart, 0, self.refunded)
        self.has_fee = np.zeros(len(self), bool)  # a blank fee is not known, which is not zero
        if fees := self.columns("fee"):
            self.has_fee = fees[0].holds(r"\d") | (self.fee != 0)
        elif nets := self.columns("net"):
            self.has_fee = nets[0].holds("[1-9]") & ~np.isnan(net := self._money("net"))
            self.fee = np.where(self.has_fee, np.round(abs(self.amount) - abs(net), 4), 0)
        self.gives_fees = bool(self.columns("fee", "net"))

    def __len__(self) -> int:
        return len(self.numbers)

    def column(self, role: str) -> Cells | None:
        return next(iter(self.columns(role)), None)

    def columns(self, *roles: str) -> list[Cells]:
        return [self._cells[name] for role in roles for name in self.roles.get(role, [])]

    def is_named(self, role: str) -> bool:
        """Whether the amount's column has one of a role's names in the vocabulary."""
        return self.amounts.name in self._survey.named(role)

    def first_fit(self, rules: Sequence[RowRule]) -> Array:
        """For each row, the position of the first rule that fits, or the number of rules."""
        return np.select([self._fits(rule) for rule in rules], range(len(rules)), len(rules))

    def _join_dates(self) -> None:
        """Some tables keep the year, the month and the day in columns of their own."""
        parts = [self._survey.named(part)[:1] for part in ("year", "month", "day")]
        if "date" in self.roles or not all(parts):
            return
        year, month, day = (self._cells[name] for (name,) in parts)
        joined = compute.binary_join_element_wise(year.text, month.text, day.text, "-")
        name = f"{year.name}-{month.name}-{day.name}"
        self._cells[name], self.roles["date"] = replace(day, values=joined, name=name), [name]

    def _fill_down_receipts(self) -> None:
        """Often only a receipt's first item says when and how it was paid."""
        ids, items = self.columns("receipt", "payment_id", "order_id"), self.columns("item")
        if not (ids and items):
            return
        goes_on = np.r_[False, np.diff(ids[0].codes()[0]) == 0] & ~ids[0].missing
        for dates in self.columns("date"):  # or even which receipt it is on
            goes_on |= ids[0].blank & dates.blank & ~items[0].blank & ~is_called_total(items[0])
        for role in ("date", "method", "status", "currency", "receipt", "payment_id", "order_id"):
            for name in self.roles.get(role, []):
                cells = self._cells[name]
                if (ditto := goes_on & cells.blank).any():
                    source = np.maximum.accumulate(np.where(ditto, 0, np.arange(len(ditto))))
                    self._cells[name] = replace(cells, values=cells.values.take(source))

    def _charged(self) -> Array:
        amount = self._money("amount")
        if "quantity" in self.roles:
            amount = np.where(amount < 0, -1, np.sign(self._money("quantity"))) * abs(
                amount * self._money("quantity")
            )
        share = self._money("discount_share") + self._money("discount_percent") / 100
        share -= np.nan_to_num(self._money("added_percent")) / 100
        extras = sum(abs(np.nan_to_num(self._money(role))) for role in ADDED)
        return amount * (1 - share) + np.sign(amount) * (extras - abs(self._money("discount_sum")))

    def _money(self, role: str) -> Array:
        total = sum(map(self._values, self.columns(role)), np.zeros(len(self)))
        return np.where(abs(total) < 0.005, 0, total)

    def _values(self, cells: Cells) -> Array:
        values = cells.numbers(self._mark)
        if np.isnan(values).any():
            is_nothing = cells.holds(_NOTHING) | (cells.missing & (cells is not self.amounts))
            values = np.where(is_nothing, 0, values)
        return values

    def _fits(self, rule: RowRule) -> Array:
        fits = np.ones(len(self), bool)
        for role, pattern in rule.when.items():
            fits &= self._matches(role, pattern)
        for role, pattern in rule.unless.items():
            fits &= self._matches(role, ".") & ~self._matches(role, pattern)
        for values, sign in ((self.amount, rule.amount), (self.fee, rule.fee)):
            if sign:
                fits &= _SIGNS[sign](values, 0)
        return fits

    def _matches(self, role: str, pattern: str) -> Array:
        cells = self.column(role)
        if cells is None:
            return np.zeros(len(self), bool)
        return cells.says(known_layouts().pattern(pattern))


def _named_columns(table: TableFile, layout: Layout, chosen: Mapping[str, str]) -> Roles:
    """The columns that the layout or the user names. Choosing "" leaves a role without."""
    roles: Roles = {role: [] for role, names in layout.columns.items() if not names}
    roles |= {role: [n] for role, names in layout.columns.items() if (n := table.find(*names))}
    for role, name in chosen.items():
        if key(role) not in ROLES:
            raise InputError(f'"{role}" is not a role for a column. {suggest(role, ROLES)}')
        roles[key(role)] = [table.find(name) or name] if name else []
    for role, names in layout.plus.items():
        if roles.get(role):
            roles[role] += filter(None, map(table.find, names))
    return roles


def _recognised(survey: Survey, named: Roles, interview: Interview) -> Roles:
    roles = recognise_columns(survey, Charges(survey, named, interview).roles())
    if amount := roles.get("amount"):
        roles.setdefault("currency", currency_column(survey, amount[0]))
        if "method" not in roles and not roles.get("fee"):
            roles["method"] = ask_for_tender(survey, roles, interview)
    roles["balance"] = [name for name in survey.named("balance") if name in survey.figures]
    return roles
