"""A merchant plan: what a provider charges for a sale, a month, a refund and a dispute."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from ..core import formats
from ..core.columns import Array
from ..core.settings import slug
from ..core.units import Number
from ..core.vocabulary import Term
from .groups import CardNames
from .matching import Entry, entries_of
from .prices import Currency, Price, Sum, TypedPrice, markup_in
from .rule_checks import gap, overlaps
from .rules import Box, Event, MerchantScope, Name, Rule, Titled

GATEWAY = "gateway"
RULE_LIMIT = 200

# The keys that stand for a rule, each with what it covers.
_SHORTHAND: list[tuple[str, str | None, dict[str, Any]]] = [
    ("price", None, {}),
    ("mid_qualified", "Mid-qualified", {"cards": ("not-plain", "not-debit", "not-prepaid")}),
    ("mid_qualified", "Mid-qualified", {"channels": ("remote",), "priority": 1}),
    ("remote_price", "Card not present", {"channels": ("remote",), "priority": 2}),
    ("keyed_price", "Keyed", {"channels": ("keyed",), "priority": 2}),
    ("non_qualified", "Non-qualified", {"cards": ("commercial",), "priority": 3}),
    ("non_qualified", "Non-qualified", {"foreign": True, "priority": 3}),
    (
        "non_qualified",
        "Non-qualified",
        {"channels": ("keyed", "online"), "address_checked": False, "priority": 3},
    ),
    ("foreign_extra", "Foreign card", {"fee": "foreign card", "foreign": True}),
    ("gateway_price", "Gateway", {"fee": GATEWAY, "on": tuple(Event.slugs())}),
    ("decline_fee", "Declined authorization", {"fee": "decline", "on": ("decline",)}),
]


class PlanKind(Term):
    FLAT = 0
    INTERCHANGE_PLUS = 1
    SUBSCRIPTION = 2
    TIERED = 3

    @property
    def label(self) -> str:
        return self.slug.capitalize()


class OnRefund(Term):
    KEEP_FEE = 0
    RETURN_PERCENTAGE = 1
    RETURN_FEE = 2
    RETURN_INTERCHANGE = 3


class Rounding(Term):
    HALF_UP = 0
    HALF_EVEN = 1


class MonthlyFee(MerchantScope):
    """A fixed charge for each month."""

    name: str = "Monthly fee"
    """Its line on a statement."""
    amount: Sum
    """What it costs."""
    in_person_only: bool = False
    """Not charged to a merchant who takes no card in person, as for a terminal."""


class SoldTo(MerchantScope):
    """Simulated merchants who may be on a plan."""

    weight: Annotated[Number, Field(gt=0)] = 1
    """How often they choose it, against the weights of the other plans open to them (assumed)."""


class Plan(Titled):
    """A merchant plan. A name and a price are enough."""

    name: Name
    """What `--plan` and `fees.plan` call it."""
    kind: PlanKind = PlanKind.FLAT
    """flat or tiered, whose prices are all-in; or interchange-plus or subscription, which add
    interchange and network fees to them."""
    currency: Currency = "USD"
    """The only currency that the plan prices."""
    facilitator: Name | None = None
    """The payment facilitator that sells the plan. Left out, the acquirer does."""
    on_sale: bool = True
    """Whether any merchant can sign up for it today."""
    priced_up_to: Sum | None = None
    """The monthly volume above which the provider quotes its own price, and these do not hold."""

    price: TypedPrice | None = None
    """The price of a sale, such as "2.6% + $0.15": the markup, or the qualified rate."""
    remote_price: TypedPrice | None = None
    """The price when the card is not present."""
    keyed_price: TypedPrice | None = None
    """The price when the merchant types the number in."""
    mid_qualified: TypedPrice | None = None
    """A tiered plan's price for rewards cards, and when the card is not present."""
    non_qualified: TypedPrice | None = None
    """A tiered plan's price for commercial and foreign cards, and without an address check."""
    foreign_extra: TypedPrice | None = None
    """Added for a card issued abroad."""
    gateway_price: TypedPrice | None = None
    """A separate gateway's charge for each sale, refund and decline."""
    decline_fee: TypedPrice | None = None
    """Charged for an authorization that never clears."""
    rules: Annotated[list[Rule], Field(max_length=RULE_LIMIT)] = []
    """Further prices. They win over the keys above."""
    all_in_cards: CardNames = ()
    """Cards whose price includes interchange and network fees, whatever the kind of plan."""
    amex_direct_over: Sum | None = None
    """Merchants with more monthly volume than this deal with Amex itself."""
    rounding: Rounding = Rounding.HALF_UP
    """half-up or half-even. A fee is rounded once a payment."""
    on_refund: OnRefund = OnRefund.KEEP_FEE
    """keep-fee, return-percentage, return-fee (the fixed part too, if the whole sale is refunded)
    or return-interchange."""

    monthly_fee: Sum | None = None
    """Charged every month."""
    statement_fee: Sum | None = None
    """Charged every month, for the statement."""
    other_monthly_fees: Annotated[list[MonthlyFee], Field(max_length=RULE_LIMIT)] = []
    """Further monthly charges, which may depend on volume."""
    monthly_minimum: Sum | None = None
    """When a month's fees on payments come to less than this, the merchant pays the rest."""
    dispute_fee: Sum | None = None
    """Charged for a dispute, won or lost."""
    lost_dispute_fee: Sum | None = None
    """Charged on top for a dispute that is lost."""
    sold_to: Annotated[list[SoldTo], Field(max_length=RULE_LIMIT)] = []
    """The simulated merchants who take it. Left out, none do."""

    @model_validator(mode="before")
    @classmethod
    def _let_prices_tell_the_kind(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        spelled = {slug(str(key)): key for key in data}
        kind, price = spelled.get("kind", "kind"), spelled.get("price", "price")
        if markup := markup_in(data.get(price)):
            data = data | {price: markup}
        tiers = any(data.get(spelled.get(key)) for key in ("mid-qualified", "non-qualified"))
        if (markup or tiers) and slug(str(data.get(kind, "flat"))) == "flat":
            return data | {kind: "interchange-plus" if markup else "tiered"}
        return data

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        tables = [*self.rules, *self.other_monthly_fees, *self.sold_to]
        typed = [value for value in vars(self).values() if isinstance(value, Price)]
        if negative := [price for price in typed if price.is_negative]:
            raise ValueError(f'"{negative[0]}" is below zero. Remove the minus sign.')
        for price in (*typed, *(price for table in tables for price in table.prices_typed())):
            price.check_currency(self.currency)
        if self.currency != "USD" and (self.passes_costs or self.sold_to or self.amex_direct_over):
            raise ValueError(
                f"the card costs on file are US ones, so a plan in {self.currency} must be flat or "
                "tiered, with no sold_to or amex_direct_over."
            )
        has_tiers = self.rules or self.mid_qualified or self.non_qualified
        if self.kind == PlanKind.TIERED and not has_tiers:
            raise ValueError("a tiered plan needs its mid-qualified or non-qualified price.")
        if any(fee.categories for fee in self.other_monthly_fees):
            raise ValueError("a monthly fee can depend on volume, but not on categories.")
        if self.rules and (problems := overlaps(entries_of(self.rules, self.currency))):
            raise ValueError(" ".join(problems))
        if self.price is None and (missing := gap(self.entries, currency=self.currency)):
            raise ValueError(f'no price covers {missing}. Add one, as in price = "2.9% + $0.30".')
        return self

    @property
    def passes_costs(self) -> bool:
        """Interchange and network fees go on the merchant's bill."""
        return self.kind in (PlanKind.INTERCHANGE_PLUS, PlanKind.SUBSCRIPTION)

    @property
    def entries(self) -> list[Entry]:
        """Every price for a payment, in the order in which they win."""
        base = {PlanKind.FLAT: "Price", PlanKind.TIERED: "Qualified"}.get(self.kind, "Markup")
        shorthand = [
            Rule.model_construct(name=name or base, price=price, **conditions)
            for key, name, conditions in _SHORTHAND
            if (price := getattr(self, key))
        ]
        entries = [
            entry
            for rules in (self.rules, shorthand)
            for entry in entries_of([rule.under(self) for rule in rules], self.currency)
        ]
        return entries + [r for e in entries if self._gives_back(e.rule) for r in self._returned(e)]

    def _gives_back(self, rule: Rule) -> bool:
        returns = self.on_refund in (OnRefund.RETURN_PERCENTAGE, OnRefund.RETURN_FEE)
        return returns and rule.fee != GATEWAY and rule.covers(Event.SALE)

    def _returned(self, entry: Entry) -> Iterator[Entry]:
        def giving(price: Price, box: Box) -> Entry:
            fee = f"{entry.rule.fee or 'fee'} returned"
            changes = {"on": ("refund",), "fee": fee, "price": -price}
            return Entry(entry.rule.model_copy(update=changes), box, entry.currency)

        if self.on_refund == OnRefund.RETURN_FEE:
            yield giving(entry.price, entry.box | {"partial": frozenset({0})})
        yield giving(entry.price.percentage(), entry.box)

    def minor(self, sum_: Price | None) -> int:
        """One of the plan's fixed sums, in minor units."""
        return sum_.minor(self.currency) if sum_ else 0

    @property
    def most_volume_minor(self) -> float:
        """The largest monthly volume that the prices hold for."""
        return self.minor(self.priced_up_to) if self.priced_up_to else np.inf

    def monthly_lines(
        self,
        volume_minor: Array | int,
        fees_paid_minor: Array | int,
        in_person: Array | bool = True,
    ) -> dict[str, Array]:
        """A whole month's charges by name, given its sales and the fees already paid on them."""
        volume_minor = np.asarray(volume_minor)
        fixed = {"Monthly fee": self.monthly_fee, "Statement fee": self.statement_fee}
        lines = {name: np.full(volume_minor.shape, self.minor(s)) for name, s in fixed.items() if s}
        for fee in self.other_monthly_fees:
            over, up_to = fee.box(self.currency).get("monthly_volume_minor", (-np.inf, np.inf))
            due = ((over < volume_minor) & (volume_minor <= up_to)) * self.minor(fee.amount)
            lines[fee.name] = lines.get(fee.name, 0) + due * (in_person | (not fee.in_person_only))
        if self.monthly_minimum:
            minimum = self.minor(self.monthly_minimum)
            lines["Top-up to the monthly minimum"] = np.clip(minimum - fees_paid_minor, 0, minimum)
        return lines

    def fixed_charges(self) -> list[tuple[str, str]]:
        """The charges that are not on a payment, in words."""
        keys = "monthly_fee statement_fee monthly_minimum dispute_fee lost_dispute_fee priced_up_to"
        charges = [(formats.words(key), getattr(self, key)) for key in keys.split()]
        for fee in self.other_monthly_fees:
            edges = {"over": fee.monthly_volume_over, "up to": fee.monthly_volume_up_to}
            volume = "".join(f", volume {side} {edge}" for side, edge in edges.items() if edge)
            charges.append((f"{fee.name}, a month{volume}", fee.amount))
        return [(name, sum_.money(sum_.fixed_micro)) for name, sum_ in charges if sum_]

    def dispute_minor(self, won: bool) -> int:
        return self.minor(self.dispute_fee) + (0 if won else self.minor(self.lost_dispute_fee))
