"""The words of card payments. Columns hold their numbers; files and people use their slugs."""

from enum import IntEnum
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic_core import core_schema

from .errors import InputError, suggest
from .settings import slug


class Term(IntEnum):
    """A closed list of words, numbered from 0. Usable as the type of a setting."""

    @cached_property
    def slug(self) -> str:
        return slug(self.name)

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @classmethod
    def slugs(cls) -> list[str]:
        return [term.slug for term in cls]

    @classmethod
    def parse(cls, text: object) -> Self:
        if isinstance(text, cls):
            return text
        if slug(text) not in cls.slugs():
            raise InputError(f'"{text}" is not known. {suggest(slug(text), cls.slugs())}')
        return cls(cls.slugs().index(slug(text)))

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        spell = core_schema.plain_serializer_function_ser_schema(lambda term: term.slug)
        return core_schema.no_info_plain_validator_function(cls.parse, serialization=spell)


class Brand(Term):
    VISA = 0
    MASTERCARD = 1
    DISCOVER = 2
    AMEX = 3


class Funding(Term):
    CREDIT = 0
    DEBIT = 1
    PREPAID = 2


class Card(Term):
    """A card as interchange tables tell them apart."""

    VISA_TRADITIONAL = 0
    VISA_REWARDS = 1
    VISA_SIGNATURE = 2
    VISA_SIGNATURE_PREFERRED = 3
    VISA_INFINITE = 4
    VISA_COMMERCIAL = 5
    VISA_DEBIT_REGULATED = 6
    VISA_DEBIT_EXEMPT = 7
    VISA_PREPAID = 8
    MASTERCARD_CORE = 9
    MASTERCARD_ENHANCED = 10
    MASTERCARD_WORLD = 11
    MASTERCARD_WORLD_ELITE = 12
    MASTERCARD_COMMERCIAL = 13
    MASTERCARD_DEBIT_REGULATED = 14
    MASTERCARD_DEBIT_EXEMPT = 15
    MASTERCARD_PREPAID = 16
    DISCOVER_CORE = 17
    DISCOVER_PREMIUM = 18
    AMEX = 19

    @property
    def brand(self) -> Brand:
        return Brand[self.name.partition("_")[0]]

    @property
    def funding(self) -> Funding:
        return next((kind for kind in Funding if kind.name in self.name), Funding.CREDIT)


class Channel(Term):
    CHIP = 0
    CONTACTLESS = 1
    SWIPE = 2
    KEYED = 3
    ONLINE = 4
    RECURRING = 5  # charged by the merchant to a card on file

    @property
    def card_present(self) -> bool:
        return self <= Channel.SWIPE


class Category(Term):
    RETAIL = 0
    SUPERMARKET = 1
    RESTAURANT = 2
    FAST_FOOD = 3
    FUEL = 4
    ELECTRONICS = 5
    DIGITAL = 6
    TELECOM = 7
    ENTERTAINMENT = 8
    SERVICES = 9
    MEDICAL = 10
    INSURANCE = 11
    UTILITY = 12
    TRANSIT = 13
    TRAVEL = 14
    HOTEL = 15
    CHARITY = 16
    OTHER = 17


class FraudType(Term):
    NONE = 0
    CARD_TESTING = 1
    STOLEN_DETAILS = 2
    SKIMMING = 3
    LOST_OR_STOLEN = 4
    ACCOUNT_TAKEOVER = 5
    FIRST_PARTY = 6
    LABELLED = 7  # by a replayed log, which does not say how it was done


class BadDetails(Term):
    """What is wrong with the card details that a payer presents."""

    NONE = 0
    MISTYPED_NUMBER = 1  # fails the Luhn check
    UNKNOWN_NUMBER = 2  # passes it, but is no open account
    EXPIRED = 3
    WRONG_CODE = 4


class CardChange(Term):
    """How the details printed on a card come to be out of date."""

    RENEWED = 0  # the same number, with a later expiry date
    LOST = 1  # a new number, as for each of the rest
    CLOSED = 2  # and its holder opens another like it
    STOLEN = 3


class Decision(Term):
    """What the network's fraud check makes of an attempt."""

    APPROVE = 0
    CHALLENGE = 1
    DECLINE = 2


class Authentication(Term):
    """What 3-D Secure made of the payer."""

    NONE = 0
    FRICTIONLESS = 1  # the issuer asked them for nothing
    CHALLENGED = 2  # they passed its challenge at the checkout
    STEPPED_UP = 3  # they passed one after the network had answered 1A
    FAILED = 4  # they gave up at the checkout's challenge, or could not pass it


# Index these with a column to look up a property of every row.
BRAND_OF = np.array([card.brand for card in Card], np.int8)
FUNDING_OF = np.array([card.funding for card in Card], np.int8)
CARD_PRESENT = np.array([channel.card_present for channel in Channel])
BY_THIEF = np.array([kind not in (FraudType.NONE, FraudType.FIRST_PARTY) for kind in FraudType])
AUTHENTICATED = np.array(
    [result not in (Authentication.NONE, Authentication.FAILED) for result in Authentication]
)
