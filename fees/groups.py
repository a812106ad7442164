"""Names for groups of cards and channels, such as "visa premium", "remote" and "not amex"."""

from collections.abc import Mapping
from functools import cache, reduce
from typing import Annotated, Any

from pydantic import BeforeValidator

from ..core.errors import suggest
from ..core.settings import slug
from ..core.vocabulary import Brand, Card, Category, Channel, Funding, Term

_COMMERCIAL = {Card.VISA_COMMERCIAL, Card.MASTERCARD_COMMERCIAL}
_PLAIN = {Card.VISA_TRADITIONAL, Card.MASTERCARD_CORE, Card.DISCOVER_CORE}
_STANDARD = _PLAIN | {Card.VISA_REWARDS, Card.MASTERCARD_ENHANCED}
_CREDIT = {card for card in Card if card.funding == Funding.CREDIT}
_GROUPS: dict[type[Term], Mapping[str, set[Any]]] = {
    Card: {
        **{brand.slug: {card for card in Card if card.brand == brand} for brand in Brand},
        **{kind.slug: {card for card in Card if card.funding == kind} for kind in Funding},
        "consumer": set(Card) - _COMMERCIAL,
        "commercial": _COMMERCIAL,
        "plain": _PLAIN,
        "standard": _STANDARD,
        "premium": _CREDIT - _STANDARD - _COMMERCIAL - {Card.AMEX},
        "regulated": {Card.VISA_DEBIT_REGULATED, Card.MASTERCARD_DEBIT_REGULATED},
        "exempt": {Card.VISA_DEBIT_EXEMPT, Card.MASTERCARD_DEBIT_EXEMPT},
    },
    Channel: {
        "present": {channel for channel in Channel if channel.card_present},
        "remote": {channel for channel in Channel if not channel.card_present},
    },
}


@cache
def members(terms: type[Term], names: tuple[str, ...]) -> frozenset[int]:
    """The terms that a list names. "visa-premium" is both of its groups; "not-amex" takes away."""
    groups = _GROUPS.get(terms, {})

    def named(name: str) -> set[Any]:
        if name in terms.slugs():
            return {terms.parse(name)}
        if found := reduce(set.intersection, (groups.get(w, set()) for w in name.split("-"))):
            return found
        raise ValueError(f'"{name}" is not known. {suggest(name, [*terms.slugs(), *groups])}')

    wanted = [named(name) for name in names if not name.startswith("not-")] or [set(terms)]
    unwanted = [named(name[4:]) for name in names if name.startswith("not-")]
    if not (chosen := frozenset().union(*wanted).difference(*unwanted)):
        raise ValueError("leaves nothing to match. Remove a name that begins with not.")
    return chosen


def names_of(terms: type[Term]) -> BeforeValidator:
    """Accepts a list of terms and groups, or one text with commas."""

    def parse(value: object) -> tuple[str, ...]:
        typed = value if isinstance(value, list | tuple) else str(value).split(",")
        members(terms, names := tuple(map(slug, typed)))
        return names

    return BeforeValidator(parse)


CardNames = Annotated[tuple[str, ...], names_of(Card)]
CategoryNames = Annotated[tuple[str, ...], names_of(Category)]
