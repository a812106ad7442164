"""Rate files, the built-in ones and the user's own, and the book that they add up to."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ..core.errors import InputError, suggest
from ..core.settings import read_toml, slug
from ..core.vocabulary import Card, Term
from .groups import members, names_of
from .matching import Entry, entries_of
from .plans import Plan
from .programmes import Programme, ScoreBand
from .rule_checks import gap, overlaps
from .rules import Adjustment, Box, Name, Rule, Sourced, Titled

BUILT_IN = Path(__file__).parent / "rates" / "us"
RULE_LIMIT = 2_000
ITEM_LIMIT = 100

Rules = Annotated[list[Rule], Field(max_length=RULE_LIMIT)]


class Section(Term):
    INTERCHANGE = 0
    NETWORK_FEES = 1
    AMEX_DIRECT = 2
    PLANS = 3
    PROGRAMMES = 4


class Regulation(Titled):
    """A law or a settlement, as changes to the tables."""

    name: Name
    """What `fees.regulation` calls it."""
    changes: Annotated[list[Adjustment], Field(max_length=ITEM_LIMIT)] = []
    """Applied in order."""


class RateFile(Sourced):
    """Rates, plans and programmes. They win over those of earlier files and the built-in ones."""

    replaces: Annotated[tuple[str, ...], names_of(Section)] = ()
    """Sections to start afresh: interchange, network-fees, amex-direct, plans or programmes."""
    interchange: Rules = []
    """What the acquirer pays the issuer on a sale, and gets back on a refund."""
    network_fees: Rules = []
    """What the acquirer pays the network."""
    amex_direct: Rules = []
    """What a merchant pays who deals with Amex itself."""
    regulations: Annotated[list[Regulation], Field(max_length=ITEM_LIMIT)] = []
    """Laws that `fees.regulation` can name."""
    plans: Annotated[list[Plan], Field(max_length=ITEM_LIMIT)] = []
    """Merchant plans."""
    programmes: Annotated[list[Programme], Field(max_length=ITEM_LIMIT)] = []
    """Rewards programmes."""
    score_bands: Annotated[list[ScoreBand], Field(max_length=ITEM_LIMIT)] = []
    """Borrowing and losses by credit score."""

    @classmethod
    def read(cls, path: Path) -> Self:
        if not (data := read_toml(path)):
            raise InputError("is empty. Add a [[plans]] or an [[interchange]] table.", source=path)
        unsourced = {"source": path.name} if "source" not in map(slug, data) else {}
        return cls.check(data | unsourced, path)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for section, items in vars(self).items():
            names = Counter(item.name for item in items) if isinstance(items, list) else {}
            if twice := [name for name, count in names.items() if count > 1]:
                raise ValueError(f'{section}: "{twice[0]}" is there twice. Rename one.')
        for rule in (*self.interchange, *self.network_fees, *self.amex_direct):
            for price in rule.prices_typed():
                price.check_currency("USD")
                if price.is_negative:
                    raise ValueError(f'"{rule.name}" is below zero. Remove the minus sign.')
        if named := [rule for rule in (*self.interchange, *self.amex_direct) if rule.fee]:
            raise ValueError(f'"{named[0].name}" is the only charge of its section. Remove `fee`.')
        for rules in (self.interchange, self.network_fees, self.amex_direct):
            if sum(len(rule.prices) or 1 for rule in rules) > RULE_LIMIT:
                raise ValueError(f"a section is over the limit of {RULE_LIMIT:,} prices.")
            if problems := overlaps(entries_of(rules)):
                raise ValueError(" ".join(problems))
        return self


class RateBook:
    """Rate files laid over one another. An item takes the place of any of the same name."""

    def __init__(self, files: Sequence[RateFile]) -> None:
        self.files = files
        self.interchange = self._entries("interchange")
        self.network_fees = self._entries("network_fees")
        self.amex_direct = self._entries("amex_direct")
        self.regulations: dict[str, Regulation] = self._named("regulations")
        self.plans: dict[str, Plan] = self._named("plans")
        self.programmes: dict[str, Programme] = self._named("programmes")
        self.score_bands: dict[str, ScoreBand] = self._named("score_bands")

    def _layers(self, section: str) -> list[list[Any]]:
        layers = []
        for file in self.files:
            if slug(section) in file.replaces:
                layers.clear()
            layers.append([item.under(file) for item in getattr(file, section)])
        return layers

    def _named(self, section: str) -> dict[str, Any]:
        return {item.name: item for layer in self._layers(section) for item in layer}

    def _entries(self, section: str) -> list[Entry]:
        """Downgrades come first. Then a later file's new rules come before an earlier file's."""
        entries: dict[str, Entry] = {}
        for layer in self._layers(section):
            later = {entry.rule.name: entry for entry in entries_of(layer)}
            entries = {name: later[name] for name in later if name not in entries} | entries | later
        return sorted(entries.values(), key=lambda entry: not entry.rule.is_downgrade)

    def check_complete(self) -> None:
        if missing := gap(self.interchange):
            raise ValueError(f"no interchange rule covers {missing}. Add a rule that does.")
        other_cards: Box = {"card": members(Card, ("not-amex",))}
        deals_direct = any(plan.amex_direct_over for plan in self.plans.values())
        if deals_direct and (missing := gap(self.amex_direct, [other_cards])):
            raise ValueError(f"no amex_direct rule covers {missing}. Add a rule that does.")
        if not any(plan.currency == "USD" for plan in self.plans.values()):
            raise ValueError("no plan in US dollars is left. Add one.")

    def plan(self, name: str) -> Plan:
        return _pick(self.plans, name, "plan")

    def regulation(self, name: str) -> Regulation:
        return _pick(self.regulations, name, "regulation")


def _pick(items: dict[str, Any], name: str, kind: str) -> Any:
    if slug(name) not in items:
        raise InputError(f'"{name}" is not a known {kind}. {suggest(slug(name), items)}')
    return items[slug(name)]


@cache
def built_in() -> RateBook:
    return RateBook([RateFile.read(path) for path in sorted(BUILT_IN.glob("*.toml"))])


def rate_book(own: Sequence[RateFile] = ()) -> RateBook:
    return RateBook([*built_in().files, *own]) if own else built_in()
