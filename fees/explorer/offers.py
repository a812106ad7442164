"""Quotes that a merchant has been given, typed in as plans."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...core.errors import InputError
from ...core.settings import slug
from ..plans import Plan
from ..prices import A_MONTH

OFFER_LIMIT = 10

_MONTHLY_FEE = re.compile(rf"(?i)(?:[+;]|, |plus|and)\s*([$€£¥]?\d[\d,. €]*)(?:{A_MONTH.pattern})")

Offer = Plan | Mapping[str, Any] | str


def offered_plans(offers: Sequence[Offer], currencies: Sequence[str]) -> list[Plan]:
    """Each offer as a plan, in the first of these currencies that its prices allow."""
    if len(offers) > OFFER_LIMIT:
        raise InputError(f"There are more than {OFFER_LIMIT} quotes. Remove some.")
    return [
        offer if isinstance(offer, Plan) else offered_plan(offer, number, currencies)
        for number, offer in enumerate(offers, 1)
    ]


def offered_plan(offer: Mapping[str, Any] | str, number: int, currencies: Sequence[str]) -> Plan:
    typed = _keys_in(offer) if isinstance(offer, str) else offer
    keys = {slug(key): value for key, value in typed.items() if value not in (None, "")}
    keys["title"] = str(keys.pop("name", keys.get("title", f"Quote {number}")))[:60]
    keys = _keys_in(str(keys.pop("price", ""))) | keys  # a price may hold a monthly fee
    errors = []
    for currency in currencies:
        try:
            return Plan.check(
                {"name": f"quote-{number}", "currency": currency} | keys, keys["title"]
            )
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _keys_in(text: str) -> dict[str, str]:
    """Reads "2.5% + $0.10; monthly fee = $15": a price, and any of a plan's keys."""
    keys = {}
    for part in filter(
        str.strip, re.split(r";|,(?=[a-z_ ]+=)", _MONTHLY_FEE.sub(r";monthly_fee=\1", text))
    ):
        key, _, value = part.rpartition("=")
        if slug(key or "price") in keys:
            raise InputError(
                f'"{text}" sets the {key.strip() or "price"} twice. Name each part, as in '
                '"2.5% + $0.10; monthly_fee=$15".'
            )
        keys[slug(key or "price")] = value.strip()
    return keys
