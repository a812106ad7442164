"""`fourparty fees quote`: one payment's fee, and where each cent of it goes."""

from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.money import format_money
from .output import JsonOption, console, print_json

if TYPE_CHECKING:
    from ..fees.quotes import Quote
    from ..fees.working import Step

RatesOption = Annotated[
    list[Path] | None,
    typer.Option("--rates", metavar="FILE", help="A rate file of your own, with rules or plans."),
]
RegulationOption = Annotated[
    str, typer.Option(help="us, us-uncapped-debit, us-debit-proposal, us-settlement or eu-caps.")
]

_PARTIES = {
    "issuer": "Card issuer (interchange)",
    "network": "Card network",
    "gateway": "Gateway",
    "provider": "Payment provider",
    "amex": "Amex, dealt with directly",
}


def quote(
    amount: Annotated[str, typer.Argument(help="The sale, such as 12.50. A refund is negative.")],
    plan: Annotated[str | None, typer.Option(help="A plan that `fees plans` lists.")] = None,
    rate: Annotated[
        str | None,
        typer.Option(help='In place of a plan: "2.9% + 0.30" or "interchange + 0.3% + 8c".'),
    ] = None,
    currency: Annotated[str | None, typer.Option(help="The currency, if not USD.")] = None,
    card: Annotated[str, typer.Option(help="The kind of card.")] = "visa-signature",
    category: Annotated[str, typer.Option(help="The kind of merchant.")] = "retail",
    channel: Annotated[
        str, typer.Option(help="chip, contactless, swipe, keyed, online or recurring.")
    ] = "chip",
    net: Annotated[bool, typer.Option("--net", help="Find what to charge to net AMOUNT.")] = False,
    on_refund: Annotated[
        str | None,
        typer.Option(
            help="What a rate gives back on a refund: keep-fee (the default), return-percentage,"
            " return-fee or return-interchange."
        ),
    ] = None,
    partial: Annotated[bool, typer.Option("--partial", help="A refund of part of a sale.")] = False,
    volume: Annotated[
        str | None, typer.Option(help="The merchant's card sales in a month, for volume tiers.")
    ] = None,
    foreign: Annotated[bool, typer.Option("--foreign", help="A card issued abroad.")] = False,
    address_check: Annotated[bool, typer.Option(help="Whether the address was checked.")] = True,
    days_to_clear: Annotated[int, typer.Option(min=0, help="Days until the sale cleared.")] = 1,
    date: Annotated[str | None, typer.Option(help="For rules that start on a date.")] = None,
    regulation: RegulationOption = "us",
    rates: RatesOption = None,
    json: JsonOption = False,
) -> None:
    """Price one sale: the rules that match, the arithmetic and each party's share."""
    from ..fees import quotes
    from ..fees.tariff import Tariff

    result = quotes.quote(
        amount,
        plan,
        rate=rate,
        currency=currency,
        net=net,
        on_refund=on_refund,
        partial=partial,
        tariff=Tariff.of(regulation, rates or []),
        card=card,
        category=category,
        channel=channel,
        volume=volume,
        foreign=foreign,
        address_checked=address_check,
        days_to_clear=days_to_clear,
        date=date,
    )
    if json:
        print_json(result.to_json())
    else:
        console.print("\n".join(_lines(result, net)), soft_wrap=True)


def _lines(result: "Quote", net: bool) -> list[str]:
    from ..fees.working import exact_money

    def money(amount: Decimal) -> str:
        return exact_money(amount, result.currency)

    fee, kept = money(result.merchant_fee), money(result.net)
    if result.amount < 0:
        headline = f"On a refund of {money(-result.amount)}, {_refund_outcome(result)}."
        if result.fee_kept is not None:
            headline += f" With the sale, the fees come to {money(result.fee_kept)}."
    elif net:
        headline = f"Charge {money(result.amount)}: the fee is {fee} and the merchant keeps {kept}."
    else:
        share = f" ({result.merchant_fee / result.amount:.2%})" if result.amount else ""
        headline = (
            f"On {money(result.amount)} the fee is {fee}{share} and the merchant keeps {kept}."
        )
    lines = [headline, f"{result.plan}: {result.card}, {result.category}, {result.channel}"]
    lines += result.notes

    lines += ["", f"Merchant fee: {fee}, rounded once", *_steps(result.working["merchant_fee"])]
    if result.costs_passed_on:
        lines.append(f"  Card costs passed on: {money(result.costs_passed_on)}")
    if result.interchange is None:
        return [*lines, "", "Interchange and network fees are on file only for US dollars."]
    for title, key in [("Interchange", "interchange"), ("Network fees", "network_fees")]:
        if steps := result.working[key]:
            lines += ["", f"{title}: {money(getattr(result, key))}", *_steps(steps)]
    title = "Who gains or loses by the refund" if result.amount < 0 else "Who keeps the fee"
    shares = result.rounded_shares.items()
    return [*lines, "", title, *(f"  {_PARTIES[party]:<27}{money(s)}" for party, s in shares)]


def _refund_outcome(result: "Quote") -> str:
    fee = format_money(abs(result.merchant_fee), result.currency)
    if result.merchant_fee < 0:
        return f"{fee} of the fee comes back"
    return "no fee comes back" + f", and the refund itself costs {fee}" * bool(result.merchant_fee)


def _steps(steps: "list[Step]") -> list[str]:
    lines = []
    for step in steps:
        lines.append(f"  {step.rule}: {step.arithmetic}")
        if cited := [str(part) for part in (step.source, step.as_of, step.status) if part]:
            lines.append(f"    Source: {', '.join(cited)}")
    return lines
