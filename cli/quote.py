"""`fourparty fees quote`: one payment's fee, and where each cent of it goes."""

from pathlib import Path
from typing import Annotated

import typer

from .output import JsonOption, console, print_json

RatesOption = Annotated[
    list[Path] | None,
    typer.Option("--rates", metavar="FILE", help="A rate file of your own, with rules or plans."),
]
RegulationOption = Annotated[
    str, typer.Option(help="us, us-uncapped-debit, us-debit-proposal, us-settlement or eu-caps.")
]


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
    from ..sim.report.fees.quote import quote_lines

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
        console.print("\n".join(quote_lines(result, net)), soft_wrap=True)
