"""The currency of each row, from a column of codes, a symbol or a column's name."""

import re
from dataclasses import replace

import numpy as np

from ...core.columns import Array
from ...core.money import SYMBOLS
from ...core.tables.cells import Cells, compute, key
from ...core.tables.survey import CURRENCY_CODES

_CURRENCY_OF = {symbol: code for code, symbol in SYMBOLS.items()} | {
    **{"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD"},
    **{"R$": "BRL", "MX$": "MXN", "HK$": "HKD", "S$": "SGD", "₹": "INR", "₩": "KRW", "₱": "PHP"},
    **{"ZŁ": "PLN", "円": "JPY", "FR": "CHF", "EURO": "EUR", "US DOLLAR": "USD", "KC": "CZK"},
    **{"FT": "HUF", "LEI": "RON", "RP": "IDR", "RM": "MYR", "R": "ZAR", "₺": "TRY", "₽": "RUB"},
    **{"EUROS": "EUR", "DOLLAR": "USD", "DOLLARS": "USD", "POUNDS": "GBP", "STERLING": "GBP"},
    **{"₦": "NGN", "₪": "ILS", "฿": "THB", "₫": "VND", "元": "CNY"},
}
_IN_A_NAME = re.compile(rf"[€£¥₹円]|(?<![A-Z])({CURRENCY_CODES})(?![A-Z])")


def currency_code(text: str) -> str:
    """The code that a cell or an option names, or the empty string."""
    word = key(text).upper()
    known = _CURRENCY_OF.get(text.strip().upper()) or _CURRENCY_OF.get(word)
    return known or (word if re.fullmatch("[A-Z]{3}", word) else "")


def split_by_currency(
    amounts: Cells, codes: Cells | None, used: Array, told: str | None, notes: list[str]
) -> dict[str, Array]:
    """The rows of each currency. Only the `used` rows must have one."""
    cells = amounts if codes is None else codes
    position, named = _symbols(amounts, told) if codes is None else _codes(codes, used)
    heading = _IN_A_NAME.search(amounts.name.upper())
    named = np.array([c or (currency_code(heading[0]) if heading else told or "") for c in named])
    masks = {str(code): (named == code)[position] for code in np.unique(named)}
    unsaid = masks.pop("", np.zeros_like(used))
    has_amount = used if codes is None else used | amounts.holds(r"\d")  # "#DIV/0!" is no symbol
    masks = {code: mask for code, mask in masks.items() if (mask & has_amount).any()}
    if len(masks) > 1:
        cells.refuse(unsaid & used, "names no currency, and the file has several. Fill it in.")
    elif codes is not None and {*masks} - {"USD"} and (unsaid & used).sum() * 2 > used.sum():
        cells.refuse(unsaid & used, "names no currency, as most rows do not. Fill it in.")
    usual = max(masks, key=lambda code: masks[code].sum(), default="USD")
    if usual == "USD" and not (told or heading) and (not masks or codes is None):
        notes.append("The file has no currency column, so its amounts are taken as US dollars.")
    others = [mask for code, mask in masks.items() if code != usual]
    return masks | {usual: ~np.any([np.zeros_like(used), *others], axis=0)}


def _codes(cells: Cells, used: Array) -> tuple[Array, list[str]]:
    position, texts = cells.codes()
    named = [currency_code(text) for text in texts.to_pylist()]
    unread = np.array([not code for code in named], bool)[position] & ~cells.missing
    cells.refuse(unread & used, "is not a currency code such as USD.")
    return position, named


def _symbols(amounts: Cells, told: str | None) -> tuple[Array, list[str]]:
    position, texts = amounts.codes()
    units = compute.replace_substring_regex(texts, r"[\d\s\p{Z}.,'()+−-]+", "")
    unit_of, units = replace(amounts, values=units).codes()
    # Many currencies are written with a plain $.
    named = [told if told and unit == "$" else currency_code(unit) for unit in units.to_pylist()]
    return unit_of[position], named
