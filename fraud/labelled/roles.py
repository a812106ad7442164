"""The roles that a column can play: the names that each goes by, and the values that it holds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...core.columns import Array
from ...core.tables.cells import Cells
from . import values

DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d|\d\d?[-/.]\d\d?[-/.]\d\d|\d[- ][A-Za-z]{3,}[- ,]+\d\d|^[A-Za-z]{3,} \d"
)
COMPACT_DATE = r"^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"
CLOCK = r"^\d\d?:\d\d"
# A spreadsheet keeps six digits of a long number when it saves what it shows.
ROUNDED = r"^-?\d([.,]\d{1,5})?E\+[1-9]\d$"

_COUNT = r"^-?[\d.,]+([eE][-+]?\d+)?$"
_CARD_KINDS = (
    r"^(visa|master ?card|mc|amex|american express|discover|diners|jcb|union ?pay|maestro|elo"
    r"|rupay|credit|debit|prepaid|gold|platinum|classic)( [a-z ]+)?$"
)
_DEVICE_KINDS = (
    r"^(mobile|desktop|tablet|laptop|phone|smartphone|pc|web|pos|atm|android|ios|iphone|windows"
    r"|mac|macos|linux|chrome|safari|firefox|edge)( [a-z ]+)?$"
)
_ID = "( ?(id|ids|no|nr|num|number|token|hash|fingerprint|ref|key|index))"
_PAYMENT = "(transaction|trans|txn|trx|tx|payment|purchase|order|auth|authorization|event) ?"


Misfit = Callable[[Cells], str | None]  # what some cells hold instead, if they do not fit


def holding(what: str, fits: Callable[[Cells], Array], share: float = 0.5) -> Misfit:
    def misfit(cells: Cells) -> str | None:
        if (is_fit := fits(cells)).mean() > share:
            return None
        example = cells.text[int(is_fit.argmin())].as_py()[:40]
        return f'values such as "{example}", not {what}' if example else f"blanks, not {what}"

    return misfit


_of_numbers = holding("numbers", lambda cells: np.isfinite(cells.numbers(".")))
_of_times = holding("times", lambda cells: cells.holds(rf"{DATE}|{CLOCK}|{COMPACT_DATE}|{_COUNT}"))
_of_dates = holding("dates", lambda cells: cells.holds(rf"{DATE}|{COMPACT_DATE}|{_COUNT}"))
_of_labels = holding("1 and 0", lambda cells: cells.map(values.label) >= 0)
_of_channels = holding("channels that we know", lambda cells: cells.map(values.channel) >= 0, 0.1)


def _of_ids(kinds: str = "", what: str = "") -> Misfit:
    def check(cells: Cells) -> str | None:
        if (rounded := cells.holds(ROUNDED)).any():
            return (
                f'numbers such as "{cells.text[int(rounded.argmax())]}" that a spreadsheet has'
                " rounded, so that many are now alike. Export it again with that column as text"
            )
        if kinds and (is_kind := cells.says(kinds)).mean() > 0.5:
            return f'{what} such as "{cells.text[int(is_kind.argmax())]}", not ids'
        return None

    return check


@dataclass(frozen=True)
class ColumnRole:
    names: str  # that it usually goes by, the likeliest first
    words: str = "^$"  # a pattern for other names, as spaced lower-case words
    misfit: Misfit = lambda cells: None


ROLES = {
    "label": ColumnRole(
        "is fraud, fraud, tx fraud, label, fraudulent, fraud flag, class, target",
        r"fraud|charge ?back|\bcbk?\b|\blabel\b|laundering|disputed?\b",
        _of_labels,
    ),
    "time": ColumnRole(
        "timestamp, datetime, tx datetime, transaction time, transaction datetime, "
        "trans date trans time, trans time, transaction dt, time, created at, created, unix time",
        rf"^({_PAYMENT}|local |creat\w+ )?(start )?(date (and )?)?(time ?stamp|date ?time|time|ts"
        r"|hora|heure|uhrzeit)( utc| local| of day)?$|^(created|authori[sz]ed|paid|occurred) at",
        _of_times,
    ),
    "date": ColumnRole(
        "transaction date, date, tx date, trans date",
        rf"^({_PAYMENT}|creat\w+ ?)(date|dt|day)$|^(dia|data|fecha|datum)$",
        _of_dates,
    ),
    "year": ColumnRole("year", rf"^{_PAYMENT}year$", _of_numbers),
    "month": ColumnRole("month", rf"^{_PAYMENT}month$"),
    "day": ColumnRole("day, day of month", rf"^{_PAYMENT}day$", _of_numbers),
    "day-of-year": ColumnRole("day of year, doy", misfit=_of_numbers),
    "hour": ColumnRole("hour, hour of day", rf"^{_PAYMENT}hour$", _of_numbers),
    "minute": ColumnRole("minute, minute of hour", rf"^{_PAYMENT}minute$", _of_numbers),
    "second": ColumnRole("second", rf"^{_PAYMENT}second$", _of_numbers),
    "step": ColumnRole("step"),
    "card": ColumnRole(
        "card id, card number, cc num, pan, card, card 1",
        rf"^((credit|masked|hashed) )?(card|cc|pan){_ID}\b|^(cartao|tarjeta|carte|karte)$",
        _of_ids(_CARD_KINDS, "brands or kinds of card"),
    ),
    "cardholder": ColumnRole(
        "customer id, cardholder id, payer id, account id, user id, customer, cardholder, payer, "
        "account, user, name orig",
        rf"^(customer|cust|client|card ?holder|user|account|acct|sender|buyer|entity)"
        rf"({_ID}| account)$",
        _of_ids(),
    ),
    "merchant": ColumnRole(
        "merchant id, terminal id, payee id, store id, merchant, merchant name, terminal, payee, "
        "store, name dest",
        rf"^(merchant|merch|seller|shop|vendor|retailer|receiver|recipient)"
        rf"({_ID}| account| name)?$",
        _of_ids(),
    ),
    "amount": ColumnRole(
        "amount, amount minor, amount cents, tx amount, transaction amount, transaction amt, amt",
        rf"^({_PAYMENT}|total |[a-z]{{3}} )?(amount|amt)\b|^({_PAYMENT})?(value|price|total)$"
        r"|^(valor|monto|importe|montant|betrag)$",
        _of_numbers,
    ),
    "channel": ColumnRole(
        "channel, entry mode",
        rf"\b(channel|entry|chip|interaction)\b|^{_PAYMENT}(type|mode)$",
        _of_channels,
    ),
    "category": ColumnRole("category, merchant category, mcc, product cd", r"\b(category|mcc)\b"),
    "device": ColumnRole(
        "device id, device", rf"^device{_ID}$", _of_ids(_DEVICE_KINDS, "kinds of device")
    ),
    "distance": ColumnRole(
        "distance km, distance, dist 1", r"^dist(ance)? (from )?home", _of_numbers
    ),
}
# Names that hold a role's words but mean something else: another event, or a guess at the label.
NOT_THE_PAYMENT = (
    r"\b(prev\w*|prior|past|last|history|avg|mean|max|min|std|ratio|count|score|prob\w*|pred\w*"
    r"|flagged|suspected|alert|risk|rule|not|non|no fraud)\b"
)
