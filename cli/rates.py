"""`fourparty fees plans` and `fees rules`: the prices on file, with their dates and standing."""

from collections.abc import Iterable
from typing import Annotated, Any

import typer

from .output import JsonOption, console, print_json
from .quote import RatesOption, RegulationOption


def plans(rates: RatesOption = None, json: JsonOption = False) -> None:
    """List the merchant plans."""
    from ..fees.rules import Event
    from ..fees.tariff import Tariff

    found = Tariff.of(files=rates or []).plans
    if json:
        print_json({"plans": [plan.model_dump(mode="json", exclude_none=True) for plan in found]})
        return
    for plan in found:
        prices = dict.fromkeys(
            f"{e.rule.name}{'' if e.rule.covers(Event.SALE) else _on(e.rule.on)}: {e.price}"
            for e in reversed(plan.entries)
        )
        monthly = [f"{name}: {amount}" for name, amount in plan.fixed_charges()]
        costs = ["Interchange and network fees are passed on"] * plan.passes_costs
        heading = f"{plan.name}: {plan.label} ({plan.kind.slug})"
        _print_item(heading, [*costs, *prices, *monthly, f"Source: {plan.citation}"])


def _on(events: Iterable[str]) -> str:
    return f", on a {' or '.join(events)}"


def rules(
    card: Annotated[str | None, typer.Option(help="Only rules for this card or group.")] = None,
    category: Annotated[str | None, typer.Option(help="Only rules for this category.")] = None,
    regulation: RegulationOption = "us",
    rates: RatesOption = None,
    json: JsonOption = False,
) -> None:
    """List the interchange rules, the network fees and the regulation's changes to them."""
    from ..fees.rules import PaymentScope
    from ..fees.tariff import Tariff

    tariff = Tariff.of(regulation, rates or [])
    wanted = PaymentScope.check({"cards": card or [], "categories": category or []}).box()
    sections: dict[str, list[Any]] = {
        "interchange": tariff.rules,
        "network_fees": [entry.rule for entry in tariff.book.network_fees],
        "amex_direct": [entry.rule for entry in tariff.book.amex_direct],
    }
    found = {name: [r for r in items if r.meets(wanted)] for name, items in sections.items()}
    if json:
        dump = {"mode": "json", "exclude_none": True}
        print_json({name: [r.model_dump(**dump) for r in items] for name, items in found.items()})
        return
    for rule in (rule for items in found.values() for rule in items):
        _print_item(f"{rule.name}: {rule.terms}", [rule.conditions, f"Source: {rule.citation}"])


def _print_item(heading: str, lines: list[str]) -> None:
    console.print(heading, style="bold", soft_wrap=True)
    console.print("".join(f"  {line}\n" for line in lines), soft_wrap=True)
