"""Whose money it is: the parties, and their accounts. Files hold both by their names."""

from dataclasses import dataclass
from typing import Literal, Self

from ...core import formats
from ...core.vocabulary import Brand, Term


class Role(Term):
    """From the payer's end of the chain to the issuer's."""

    CARDHOLDER = 0
    MERCHANT = 1
    FACILITATOR = 2
    ACQUIRER = 3
    GATEWAY = 4
    PROCESSOR = 5
    NETWORK = 6
    ISSUER = 7
    PARTNER = 8
    SUPPLIER = 9  # of issuers: those who lend them funds and run their accounts


_CROWDS = (Role.CARDHOLDER, Role.MERCHANT, Role.SUPPLIER)


@dataclass(frozen=True)
class Party:
    """A firm, such as `issuer:1`. All cardholders are one party, as are merchants and suppliers."""

    role: Role
    name: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        role, _, name = text.partition(":")
        return cls(Role.parse(role.removesuffix("s")), name)

    @classmethod
    def issuer(cls, name: str) -> "Party":
        """American Express is its own issuer, so in both roles it is one party."""
        return AMEX if name == AMEX.name else cls(Role.ISSUER, name.removeprefix("issuer-"))

    @property
    def is_firm(self) -> bool:
        return self.role not in _CROWDS

    @property
    def brand(self) -> str:
        return "PayPal" if self.name == "paypal" else formats.words(self.name)

    @property
    def label(self) -> str:
        """As in "Issuer 3" and "Visa (network)"."""
        if not self.name or self.name.isdecimal():
            return formats.words(str(self).replace(":", " "))
        return f"{self.brand} ({'network and issuer' if self == AMEX else self.role.slug})"

    def __str__(self) -> str:
        return self.role.slug + "s" * (not self.is_firm) + f":{self.name}" * bool(self.name)


NETWORKS = [Party(Role.NETWORK, brand.slug) for brand in Brand]
AMEX = NETWORKS[Brand.AMEX]


@dataclass(frozen=True)
class Account:
    """A party's own money, or one of the kinds that is kept for it by someone else.

    A `balance` is what a merchant's provider owes it, and its `bank` what it has been paid.
    `rewards` are what an issuer owes its cardholders.
    """

    party: Party
    kind: Literal["own", "card", "rewards", "balance", "bank"] = "own"
    of: Party | int | None = None  # the card, the issuer or the merchant

    @classmethod
    def rewards(cls, issuer: Party) -> Self:
        return cls(Party(Role.CARDHOLDER), "rewards", issuer)

    @classmethod
    def parse(cls, name: str) -> Self:
        match name.split(":"):
            case ["card", card]:
                return cls(Party(Role.CARDHOLDER), "card", int(card))
            case ["merchant", merchant, *bank]:
                return cls(Party(Role.MERCHANT), "bank" if bank else "balance", int(merchant))
            case [role, issuer, "rewards"]:
                return cls.rewards(Party(Role.parse(role), issuer))
        return cls(Party.parse(name))

    def __str__(self) -> str:
        return ACCOUNT_NAMES[self.kind].format(self.party if self.of is None else self.of)


ACCOUNT_NAMES = {
    "own": "{}",
    "card": "card:{}",
    "rewards": "{}:rewards",
    "balance": "merchant:{}",
    "bank": "merchant:{}:bank",
}
