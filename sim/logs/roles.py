"""The roles that a log's columns play beyond a labelled file's, and how their cells are read."""

import re
from collections.abc import Mapping

import numpy as np

from ...actors.messages.responses import CODES, Response
from ...core.columns import Array
from ...core.settings import slug
from ...core.tables.cells import Cells, key
from ...core.trades import CATEGORY_OF_MCC
from ...core.vocabulary import Brand, Category, Channel, Funding
from ...fees.exports.clues import says
from ...fraud.labelled import values
from ...fraud.labelled.roles import ROLES, ColumnRole, holding

UNKNOWN, NOT_COMPLETED = -1, -2
# A logged decline keeps its reason only where an issuer of ours could give it.
_REASONS = {
    Response.INSUFFICIENT_FUNDS: "insufficient|funds|balance",
    Response.EXPIRED_CARD: "expir",
    Response.WRONG_SECURITY_CODE: "cv[vc]|security code",
    Response.INVALID_NUMBER: "(invalid|incorrect|bad) (card |account )?number",
    Response.BLOCKED_CARD: "stolen",
    Response.LOST_CARD: r"\blost\b",
    Response.CLOSED_ACCOUNT: "closed account|account closed",
    Response.OVER_AMOUNT_LIMIT: "^$",
    Response.OVER_COUNT_LIMIT: "^$",
}
_CODES = {CODES[response]: response for response in _REASONS} | {"00": 0, "85": 0, "10": 0}
_OF_DECLINES = r"declin|error|fail|reject|refus"
_CATEGORY_WORDS = {
    Category.SUPERMARKET: "grocer|supermarket",
    Category.FAST_FOOD: "fast food|coffee|cafe",
    Category.RESTAURANT: r"restaurant|dining|\bbars?\b",
    Category.FUEL: r"fuel|\bgas\b|petrol",
    Category.RETAIL: "retail|shopping|clothing|apparel",
    Category.MEDICAL: "medical|health|pharma",
    Category.TRAVEL: "travel|airline",
    Category.HOTEL: "hotel|lodging",
}
_BRAND_WORDS = {Brand.VISA: "visa", Brand.MASTERCARD: "master|^mc$", Brand.DISCOVER: "discover"}
_BRAND_WORDS[Brand.AMEX] = "amex|american"


def answers(cells: Cells) -> Array:
    """A `Response` for each row, from yes and no, a status, a response code or a reason."""
    reason = reasons(cells)
    if re.search(_OF_DECLINES, key(cells.name)):  # it says what went wrong, if anything did
        return np.where(cells.missing | (cells.map(values.label) == 0), 0, reason)
    is_code, is_yes = cells.holds(r"^[0-9A-Z]?\d(\.0)?$"), cells.map(values.label)
    if (is_code & (is_yes < 0)).any() or "code" in key(cells.name):
        return np.where(is_code, reason, _by_words(cells, reason))
    return np.select([is_yes == 1, is_yes == 0], [0, reason], _by_words(cells, reason))


def reasons(cells: Cells) -> Array:
    """The code of each row, if it were a decline."""

    def reason(text: str) -> int:
        if (code := text.removesuffix(".0").upper().zfill(2)) in _CODES and text:
            return _CODES[code]
        return (
            _first_match(_REASONS, text, Response.DO_NOT_HONOR) if text else Response.DO_NOT_HONOR
        )

    found = cells.map(reason, np.int8)
    is_flag = not re.search("code", key(cells.name)) and (cells.map(values.label) >= 0).all()
    return np.where(is_flag, Response.DO_NOT_HONOR, found).astype(np.int8)


def _by_words(cells: Cells, reason: Array) -> Array:
    paid = says(cells, "paid", "authorized", "refund", "settling", "dispute")
    is_declined = says(cells, "declined") | (reason != Response.DO_NOT_HONOR) & ~paid
    is_unpaid = says(cells, "unpaid") & ~says(cells, "settling")
    return np.select([is_declined, is_unpaid, paid], [reason, NOT_COMPLETED, 0], UNKNOWN)


def category(text: str) -> int:
    if (code := text.removesuffix(".0")).isdecimal():
        if 3000 <= int(code) < 4000:  # airlines, car hire and hotels have codes of their own
            return Category.HOTEL if int(code) >= 3500 else Category.TRAVEL
        return CATEGORY_OF_MCC.get(int(code), UNKNOWN)
    if slug(text) in Category.slugs():
        return Category.parse(text)
    return _first_match(_CATEGORY_WORDS, text)


def brand(text: str) -> int:
    return _first_match(_BRAND_WORDS, text)


def funding(text: str) -> int:
    """A yes or no is of a column such as "credit card"."""
    if (is_credit := values.label(text)) >= 0:
        return Funding.CREDIT if is_credit else Funding.DEBIT
    return _first_match({each: each.slug for each in reversed(Funding)}, text)


def channels(roles: Mapping[str, Cells]) -> Array | None:
    if "channel" in roles:
        return roles["channel"].map(values.channel, np.int8)
    if (cells := roles.get("remote")) is None:
        return None
    ways = (
        [Channel.ONLINE, Channel.CHIP]
        if "present" in key(cells.name)
        else [Channel.CHIP, Channel.ONLINE]
    )
    return np.array([*ways, UNKNOWN], np.int8)[cells.map(values.label)]


def _first_match(patterns: Mapping, text: str, otherwise: int = UNKNOWN) -> int:
    return next(
        (term for term, words in patterns.items() if re.search(words, key(text))), otherwise
    )


_APPROVAL = (
    "approved, is approved, authorized, is authorized, auth result, response code, auth response, "
    "declined, is declined, success, is success, decline code, errors"
)
LOG_ROLES = ROLES | {
    "approved": ColumnRole(
        f"{_APPROVAL}, status, outcome, result, state",
        r"^((payment|transaction|txn|auth\w*) )?(status|result|outcome|response( code)?)$",
        holding("approvals and declines", lambda cells: answers(cells) != UNKNOWN),
    ),
    "reason": ColumnRole(
        "decline reason, decline code, failure code, failure reason, seller message, response code"
    ),
    "remote": ColumnRole(
        "remote, is remote, online, is online, card present, is card present, ecommerce",
        misfit=holding("1 and 0", lambda cells: cells.map(values.label) >= 0),
    ),
    "brand": ColumnRole(
        "brand, card brand, scheme, card scheme, network, card network, card type",
        misfit=holding("card brands", lambda cells: cells.map(brand) >= 0),
    ),
    "funding": ColumnRole(
        "funding, card funding, credit card, is credit, card type",
        misfit=holding("credit and debit", lambda cells: cells.map(funding) >= 0),
    ),
    "currency": ColumnRole("currency, currency code, ccy"),
    "kind": ColumnRole("type, transaction type, kind, event type"),
    "tender": ColumnRole("payment method, tender, tender type, payment type, method"),
}
# With a label or one of these, a table is a record of attempts and no list of a merchant's sales.
OF_ATTEMPTS = ColumnRole(_APPROVAL)
