"""The Fees page's controls. Each one's name is also its key in the address."""

from collections.abc import Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc

from ....core.vocabulary import Card
from ....fees.explorer.businesses import DEFAULT_BUSINESS, presets
from ....fees.tariff import Tariff
from ....sim.report.fees.wording import KINDS
from ... import kit

QUOTES = (1, 2, 3, 4)
CURRENCIES = ["USD", "EUR", "GBP", "CAD", "AUD", "NZD", "CHF", "JPY", "MXN", "SEK", "NOK", "DKK"]
DEFAULTS = {
    "source": "business",
    "business": DEFAULT_BUSINESS,
    "currency": "USD",
    "way": "charge",
    "card": Card.VISA_SIGNATURE.slug,
    **{f"quote{number}.kind": "flat" for number in QUOTES},
}
SHARES = {
    "debit": "Debit cards",
    "premium": "Premium rewards cards",
    "commercial": "Business cards",
    "amex": "American Express",
    "foreign": "Cards from abroad",
    "online": "Sales made online",
    "keyed": "Card numbers typed in",
    "refunds": "Sales refunded",
}
COUNTS = {"disputes": "Disputes a month", "declines": "Declined attempts a month"}
# A plan's key, its label and an example.
QUOTE_FIELDS = {
    "price": ("Price of a sale", "Such as 2.5% + 0.10"),
    "mid_qualified": ("Mid-qualified price", "Such as 2.3% + 0.20"),
    "non_qualified": ("Non-qualified price", "Such as 3.2% + 0.20"),
    "remote_price": ("Price online or typed in", "The same"),
    "monthly_fee": ("Monthly fee", "None"),
    "statement_fee": ("Statement fee", "None"),
    "monthly_minimum": ("Monthly minimum", "None"),
    "dispute_fee": ("Fee for a dispute", "None"),
    "decline_fee": ("Fee for a declined attempt", "None"),
    "name": ("Who it is from", "Optional"),
}
TIER_FIELDS = ("mid_qualified", "non_qualified")

_SOURCES = {"business": "My business", "file": "My sales file", "run": "Simulated"}
_WAYS = {"charge": "What I charge", "net": "What I want to keep"}
_CHANNELS = {
    "chip": "In person",
    "keyed": "Number typed in",
    "online": "Online",
    "recurring": "Card on file",
}
_CARD_WORDS = {"Debit Regulated": "debit, large bank", "Debit Exempt": "debit, small bank"}
_TYPING_PAUSE_MS = 80


def control_id(name: str, group: Any = "trade") -> dict[str, Any]:
    return {"fees": group, "name": name}


def plan_labels(quote_names: Sequence[str | None]) -> dict[str, str]:
    quotes = {
        f"quote-{number}": (name or "").strip()[:60] or f"Your quote {number}"
        for number, name in zip(QUOTES, quote_names, strict=True)
    }
    return {plan.name: plan.label for plan in Tariff().plans} | quotes


class Form:
    """Builds controls that start with the values in the address."""

    def __init__(self, query: Mapping[str, str]) -> None:
        self.values = {**DEFAULTS, **query}
        self._plans = plan_labels([query.get(f"quote{number}.name") for number in QUOTES])

    def text(self, name: str, label: str, hint: str = "", group: str = "trade") -> kit.Node:
        return dmc.TextInput(
            id=control_id(name, group),
            label=label,
            placeholder=hint,
            value=self.values.get(name, ""),
            debounce=_TYPING_PAUSE_MS,
        )

    def choice(
        self, name: str, label: str, options: Mapping[str, str], group: str = "trade", **more: Any
    ) -> kit.Node:
        value = self.values.get(name)
        return dmc.Select(
            id=control_id(name, group),
            label=label,
            data=kit.options(options),
            value=value if value in options else DEFAULTS.get(name),
            allowDeselect=name not in DEFAULTS,
            maxDropdownHeight=320,
            **more,
        )

    def source(self) -> kit.Node:
        chosen = self.values["source"]
        return dmc.SegmentedControl(
            id=control_id("source"),
            data=kit.options(_SOURCES),
            value=chosen if chosen in _SOURCES else DEFAULTS["source"],
        )

    def basics(self) -> kit.Node:
        businesses = {name: business.label for name, business in presets().businesses.items()}
        return kit.fields(
            only("business file", self.choice("business", "Kind of business", businesses)),
            only("business", self.text("volume", "Card sales a month")),
            only("business", self.text("ticket", "Average sale")),
            only("file", self.text("months", "Months in the file", "From its dates")),
            only("file", dmc.Select(id="fees-file-currency", label="Currency", data=[])),
            self.choice("current", "What you use now", self._plans, placeholder="Optional"),
        )

    def mix(self) -> kit.Node:
        controls = {name: self.text(name, label) for name, label in (SHARES | COUNTS).items()}
        controls["refunds"] = only("business", controls["refunds"])
        currency = self.choice("currency", "Currency", {code: code for code in CURRENCIES})
        advice = (
            "Grey figures are assumed for your kind of business: type over any that you know."
            " They shrink if yours need the room. Other cards are ordinary credit cards, and"
            " other sales are in person."
        )
        return kit.folded(
            "Change the cards, online share, refunds and disputes",
            kit.element("p.note", advice),
            kit.fields(*controls.values(), only("business", currency)),
        )

    def quotes(self) -> kit.Node:
        tabs = [dmc.TabsTab(f"Quote {number}", value=str(number)) for number in QUOTES]
        panels = [dmc.TabsPanel(self._quote(n), value=str(n), pt="md") for n in QUOTES]
        return kit.folded(
            "Add quotes that you have been given",
            dmc.Tabs([dmc.TabsList(tabs), *panels], value="1"),
        )

    def _quote(self, number: int) -> kit.Node:
        kinds = {kind.slug: words for kind, words in KINDS.items()}
        controls = [
            kit.element(
                ".tier" if key in TIER_FIELDS else "div",
                self.text(f"quote{number}.{key}", label, hint),
            )
            for key, (label, hint) in QUOTE_FIELDS.items()
        ]
        kind = self.choice(f"quote{number}.kind", "Kind of plan", kinds)
        advice = (
            "For interchange-plus or a subscription, the price is only what the provider adds."
            " For a tiered plan it is the advertised, or qualified, price. Rewards cards and sales"
            " that are not in person are taken as mid-qualified, and business and foreign cards as"
            " non-qualified."
        )
        return kit.element(
            ".stack.quote",
            kit.field_group(f"Quote {number}", kit.fields(kit.element(".kind", kind), *controls)),
            kit.element("p.note", advice),
        )

    def plan(self) -> kit.Node:
        return kit.fields(
            self.choice("plan", "Plan", self._plans, "sale", placeholder="The cheapest")
        )

    def sale(self) -> kit.Node:
        return kit.element(
            ".fields.pairs",
            self.text("amount", "Amount", "Your average sale", "sale"),
            self.choice("way", "The amount is", _WAYS, "sale"),
            self.choice("card", "Card", {card.slug: _card_label(card) for card in Card}, "sale"),
            self.choice("channel", "How it is paid", _CHANNELS, "sale", placeholder="As most are"),
        )


def only(sources: str, *children: kit.Node) -> kit.Node:
    """Shown for these sources of sales alone. assets/fees.css does the hiding."""
    return kit.element("div", children, data_for=sources)


def _card_label(card: Card) -> str:
    brand, _, tier = card.label.title().partition(" ")
    return f"{brand} {_CARD_WORDS.get(tier, tier)}".strip()
