"""The answers to an authorization, with their ISO 8583 response codes."""

import numpy as np

from ...core.vocabulary import CardChange, Term


class Response(Term):
    APPROVED = 0
    CARD_VERIFIED = 1
    INSUFFICIENT_FUNDS = 2
    INVALID_NUMBER = 3
    EXPIRED_CARD = 4
    WRONG_SECURITY_CODE = 5
    BLOCKED_CARD = 6
    SUSPECTED_FRAUD = 7
    AUTHENTICATION_NEEDED = 8
    ALREADY_REVERSED = 9
    ISSUER_UNAVAILABLE = 10
    SYSTEM_OVERLOADED = 11
    NO_ANSWER = 12
    NOT_AUTHENTICATED = 13
    DO_NOT_HONOR = 14
    LOST_CARD = 15
    CLOSED_ACCOUNT = 16
    OVER_AMOUNT_LIMIT = 17
    OVER_COUNT_LIMIT = 18

    @property
    def label(self) -> str:
        return _STANDARD_MEANINGS.get(self, super().label)

    @property
    def code(self) -> str:
        return CODES[self]

    @classmethod
    def from_code(cls, code: str) -> "Response":
        return cls(CODES.index(code))


# "3D" is our own. That attempt ends at the gateway, so no ISO 8583 code exists for it.
CODES = [
    *("00", "85", "51", "14", "54", "N7", "43", "59", "1A", "12", "91", "96", "68", "3D"),
    *("05", "41", "46", "61", "65"),
]
# Where we use a code for one narrow cause, it is still shown under its own meaning.
_STANDARD_MEANINGS = {
    Response.BLOCKED_CARD: "Stolen card",
    Response.ALREADY_REVERSED: "Invalid transaction",
}

APPROVED = Response.APPROVED  # looked up several times a payment, and quicker by this name
GOOD = frozenset({Response.APPROVED, Response.CARD_VERIFIED})
WRONG_DETAILS = frozenset(
    {Response.INVALID_NUMBER, Response.EXPIRED_CARD, Response.WRONG_SECURITY_CODE}
)
# The answer to a number that has given way to another.
RETIRED = {
    CardChange.LOST: Response.LOST_CARD,
    CardChange.CLOSED: Response.CLOSED_ACCOUNT,
    CardChange.STOLEN: Response.BLOCKED_CARD,
}
# Nothing was wrong with the payment itself, so the same one may work a moment later.
SYSTEM_FAILURES = frozenset(
    {Response.ISSUER_UNAVAILABLE, Response.SYSTEM_OVERLOADED, Response.NO_ANSWER}
)

IS_GOOD = np.array([response in GOOD for response in Response])
IS_SYSTEM_FAILURE = np.array([response in SYSTEM_FAILURES for response in Response])
