"""Quotes that a merchant has been given, typed in as plans."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...core.errors import InputError
from ...core.settings import slug
from ..plans import Plan
from ..prices import A_MONTH, markup_in

OFFER_LIMIT = 10

_PRICES = ("price", "remote-price", "keyed-price")
_PASSING_KINDS = ("interchange-plus", "subscription")
_MONTHLY_FEE = re.compile(rf"(?i)(?:[+;]|, |plus|and)\s*([$€£¥]?\d[\d,. €]*)(?:{A_MONTH.pattern})")

Offer = Plan | Mapping[str, Any] | str


def offered_plans(
    offers: Sequence[Offer], currencies: Sequence[str], in_person: bool = True
) -> list[Plan]:
    """Each offer as a plan, in the first of these currencies that its prices allow.

    A merchant with no sales `in_person` needs only an online price.
    """
    if len(offers) > OFFER_LIMIT:
        raise InputError(f"There are more than {OFFER_LIMIT} quotes. Remove some.")
    return [
        offer if isinstance(offer, Plan) else offered_plan(offer, number, currencies, in_person)
        for number, offer in enumerate(offers, 1)
    ]


def offered_plan(
    offer: Mapping[str, Any] | str, number: int, currencies: Sequence[str], in_person: bool
) -> Plan:
    typed = _keys_in(offer) if isinstance(offer, str) else offer
    keys = {slug(key): value for key, value in typed.items() if value not in (None, "")}
    title = keys["title"] = str(keys.pop("name", keys.get("title", f"Quote {number}")))[:60]
    try:
        keys = _with_markups(_with_a_price(_with_monthly_fee(keys), in_person))
    except InputError as error:
        raise error.within(title) from None
    errors = []
    for currency in currencies:
        try:
            return Plan.check({"name": f"quote-{number}", "currency": currency} | keys, title)
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _with_monthly_fee(keys: dict[str, Any]) -> dict[str, Any]:
    """Any price may end in a monthly fee, as in "2.5% + $25/mo"."""
    for name in [name for name in _PRICES if name in keys]:
        within = _keys_in(str(keys.pop(name)))
        keys |= {name: within.pop("price")} if "price" in within else {}
        for key, value in within.items():
            if _digits(keys.setdefault(key, value)) != _digits(value):
                raise InputError(
                    f'{key.replace("-", "_")}: is "{keys[key]}" here but "{value}" in the price. '
                    "Give it once, as their sum if you pay both."
                )
    return keys


def _with_a_price(keys: dict[str, Any], in_person: bool) -> dict[str, Any]:
    if "price" in keys or "rules" in keys:
        return keys
    if "remote-price" in keys and not in_person:
        return keys | {"price": keys["remote-price"]}
    if slug(str(keys.get("kind"))) == "subscription" and "monthly-fee" in keys:
        return keys | {"price": "0%"}
    why = "some of your sales are in person" if "remote-price" in keys else "a quote needs one"
    raise InputError(f'price: is missing, and {why}. Write it like "2.9% + $0.30".')


def _with_markups(keys: dict[str, Any]) -> dict[str, Any]:
    """A plan passes interchange on for all its sales or for none."""
    passes_costs = markup_in(keys.get("price")) or slug(str(keys.get("kind"))) in _PASSING_KINDS
    for name in _PRICES[1:]:
        if markup := markup_in(keys.get(name)):
            if not passes_costs:
                raise InputError(
                    f"{name.replace('-', '_')}: adds interchange, but the main price does not. "
                    'Write both like "interchange + 0.5% + 25c", or neither.'
                )
            keys[name] = markup
    return keys


def _digits(amount: object) -> str:
    return re.sub(r"[.,]00\b|\D", "", str(amount))


def _keys_in(text: str) -> dict[str, str]:
    """Reads "2.5% + $0.10; monthly fee = $15": a price, and any of a plan's keys."""
    keys = {}
    parts = re.split(r";|,(?=[a-z_ ]+=)", _MONTHLY_FEE.sub(r";monthly_fee=\1", text))
    for part in filter(str.strip, parts):
        key, _, value = part.rpartition("=")
        if slug(key or "price") in keys:
            raise InputError(
                f'"{text}" sets the {key.strip() or "price"} twice. Name each part, as in '
                '"2.5% + $0.10; monthly_fee=$15".'
            )
        keys[slug(key or "price")] = value.strip()
    return keys
