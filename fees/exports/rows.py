"""An export's rows seen through its layout: money, currencies and the rules that fit."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError, suggest
from ...core.money import SYMBOLS
from ...core.tables import Table
from ...core.tables.cells import Cells, compute, key
from .layouts import Layout, RowRule, known_layouts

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
}
AMOUNT_LIMIT = 1e9

_CURRENCY_OF = {symbol: code for code, symbol in SYMBOLS.items()} | {
    **{"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD"},
    **{"R$": "BRL", "MX$": "MXN", "HK$": "HKD", "S$": "SGD", "₹": "INR", "₩": "KRW"},
    **{"ZŁ": "PLN", "円": "JPY", "FR": "CHF", "EURO": "EUR", "US DOLLAR": "USD"},
}
# Three capitals in a column's name are as often VAT or AMT, so only these count as its currency.
_CODES = "|".join({*_CURRENCY_OF.values(), "CZK", "DKK", "HUF", "NOK", "SEK", "THB", "ZAR", "CNY"})
_LABEL_COLUMNS = 3
_SIGNS = {"positive": np.greater, "negative": np.less, "zero": np.equal}


class MissingColumnError(InputError):
    """The user can mend this one by choosing among `columns`."""

    def __init__(self, role: str, layout: Layout, table: Table) -> None:
        known = f'looks like a {layout.name} file but has no "{layout.columns[role][0]}" column'
        lack = f"has no column that is clearly the {role}" if layout.home_made else known
        super().__init__(
            f"{' '.join([f'{lack}.', *table.notes])} Its columns are: {', '.join(table.names)}. "
            f"Choose the one that holds the {role}.",
            source=table.source,
        )
        self.role = role
        self.columns = table.names


def currency_code(text: str) -> str:
    """The code that a cell or an option names, or the empty string."""
    word = key(text).upper()
    known = _CURRENCY_OF.get(text.strip().upper()) or _CURRENCY_OF.get(word)
    return known or (word if re.fullmatch("[A-Z]{3}", word) else "")


class Rows:
    def __init__(self, table: Table, layout: Layout, chosen: Mapping[str, str]) -> None:
        self.layout = layout
        self.names = _choose_columns(table, layout, chosen)
        self._terms = {
            role: [(1, name)]
            + [(1, n) for n in layout.plus.get(role, []) if table.find(n)]
            + [(-1, n) for n in layout.minus.get(role, []) if table.find(n)]
            for role, name in self.names.items()
        }
        labels = table.names[:_LABEL_COLUMNS] if layout.home_made else []
        self._cells = table.read(
            [*labels, *(n for terms in self._terms.values() for _, n in terms)]
        )
        self.labels = [self._cells[name] for name in labels]
        self.numbers = self._cells[self.names["amount"]].rows
        money = [cells for role in ("amount", "fee") if (cells := self.column(role)) is not None]
        self._mark = next(filter(None, (cells.decimal_mark() for cells in money)), None)
        self.amount, self.fee, self.refunded = map(self._money, ("amount", "fee", "refunded"))

    def __len__(self) -> int:
        return len(self.numbers)

    def column(self, role: str) -> Cells | None:
        return self._cells[self.names[role]] if role in self.names else None

    def first_fit(self, rules: Sequence[RowRule]) -> Array:
        """For each row, the position of the first rule that fits, or the number of rules."""
        return np.select([self._fits(rule) for rule in rules], range(len(rules)), len(rules))

    def currencies(self, default: str | None) -> tuple[list[str], Array]:
        """The currencies, "" among them for rows that do not say, and each row's position there."""
        if (cells := self.column("currency")) is not None:
            codes, texts = cells.codes()
            named = [currency_code(text) for text in texts.to_pylist()]
            unread = np.array([not code for code in named], bool)[codes] & ~cells.blank
            cells.refuse(unread & ~np.isnan(self.amount), "is not a currency code such as USD.")
        else:
            cells = self._cells[self.names["amount"]]
            amounts, texts = cells.codes()
            units = compute.replace_substring_regex(texts, r"[\d\s\p{Z}.,'()+−-]+", "")
            codes, texts = replace(cells, values=units).codes()
            codes = codes[amounts]
            # Many currencies are written with a plain $.
            named = [
                default if default and unit == "$" else currency_code(unit)
                for unit in texts.to_pylist()
            ]
        heading = re.search(rf"[€£¥]|(?<![A-Z])({_CODES})(?![A-Z])", self.names["amount"].upper())
        unsaid = currency_code(heading[0]) if heading else default or ""
        found = sorted({code or unsaid for code in named})
        return found, np.array([found.index(code or unsaid) for code in named], int)[codes]

    def _money(self, role: str) -> Array:
        """Major units. A blank is zero, and a cell that cannot be read is NaN."""
        total = np.zeros(len(self))
        for sign, name in self._terms.get(role, []):
            cells = self._cells[name]
            values = cells.numbers(self._mark)
            if re.search(r"\b(cents|pence)\b", key(name)):
                values = values / 100
            cells.refuse(abs(values) > AMOUNT_LIMIT, "is too large to be one payment.")
            if np.isnan(values).any():
                values = np.where(cells.holds(r"^(\p{Sc}? ?[-–—]*|\.\.\.)$"), 0, values)
            total += sign * values
        return np.where(abs(total) < 0.005, 0, total)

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


def _choose_columns(table: Table, layout: Layout, chosen: Mapping[str, str]) -> dict[str, str]:
    """The column for each role that has one. Choosing "" leaves a role without."""
    # People write the unit beside a name, as in "Amount (EUR)".
    unit = re.compile(rf"(?i)\(.*\)|[ _](in[ _])?({_CODES}|cents|pence)$")
    bare = {key(unit.sub("", name)): name for name in table.names[::-1] if layout.home_made}
    usable = [name for name in table.names if "%" not in name]  # "Fee %" is a rate, not a sum
    found = {}
    for role, names in layout.columns.items():
        spellings = (*map(table.find, names), *(bare.get(key(name)) for name in names))
        found[role] = next((name for name in spellings if name in usable), None)
    for role, name in chosen.items():
        if key(role) not in ROLES:
            raise InputError(f'"{role}" is not a role for a column. {suggest(role, ROLES)}')
        found[key(role)] = name and (table.find(name) or name)
    for role in ("amount", *layout.required):
        if not found.get(role):
            raise MissingColumnError(role, layout, table)
    return {role: name for role, name in found.items() if name}
