"""`fourparty fees compare`: which plan is cheapest, for a kind of business or on its own sales."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..core.errors import InputError
from ..core.files import write_whole
from .output import DayFirstOption, JsonOption, console, option, print_json, show
from .quote import RatesOption, RegulationOption

if TYPE_CHECKING:
    from ..fees.exports.reading import Export


def compare(
    file: Annotated[
        Path | None, typer.Argument(help="An export of your sales: CSV, Excel or ZIP.")
    ] = None,
    volume: Annotated[str | None, option("Card sales in a month.", "AMOUNT")] = None,
    ticket: Annotated[str | None, option("The average sale.", "AMOUNT")] = None,
    business: Annotated[str | None, option("Such as cafe or online-shop.", "KIND")] = None,
    quote: Annotated[
        list[str] | None, option('An offer, such as "2.5% + 10c; monthly_fee=15".', "PRICE")
    ] = None,
    current: Annotated[str | None, option("The plan that you use now.", "PLAN")] = None,
    mix: Annotated[
        list[str] | None, option("Such as debit=60% or disputes=5.", "KEY=VALUE")
    ] = None,
    column: Annotated[list[str] | None, option("Such as amount=Takings.", "ROLE=NAME")] = None,
    answer: Annotated[
        list[str] | None, option("To a question that the file raises.", "KEY=VALUE")
    ] = None,
    encoding: Annotated[str | None, option("Such as cp1250 or shift_jis.", "NAME")] = None,
    currency: Annotated[str | None, option("Where the file does not say.", "CODE")] = None,
    months: Annotated[float | None, option("How long a time the file covers.", "N")] = None,
    day_first: DayFirstOption = None,
    regulation: RegulationOption = "us",
    rates: RatesOption = None,
    csv: Annotated[Path | None, option("Also save the ranking here.", "FILE")] = None,
    json: JsonOption = False,
) -> None:
    """Rank merchant plans by what they would cost you."""
    from ..fees.explorer.businesses import DEFAULT_BUSINESS
    from ..fees.explorer.comparison import compare_plans
    from ..fees.explorer.curves import ticket_curve, volume_curve
    from ..fees.explorer.offers import offered_plans
    from ..fees.explorer.trade import Trade
    from ..fees.tariff import Tariff
    from ..sim.report.fees import in_brief
    from ..sim.report.fees.wording import comparison_csv

    changes, kind = _pairs("--mix", mix), business or DEFAULT_BUSINESS
    tariff = Tariff.of(regulation, rates or [])
    read = [path for path in (file, *(rates or [])) if path and path.exists()]
    if csv and csv.exists() and any(map(csv.samefile, read)):
        raise InputError("is one of the files to read. Give --csv another name.", source=csv)
    if file:
        if volume:
            raise InputError("Give a file, or --volume and --ticket, but not both.")
        export = _read(
            file,
            columns=_pairs("--column", column),
            answers=_pairs("--answer", answer) | ({"ticket": ticket} if ticket else {}),
            currency=currency,
            day_first=day_first,
            months=months,
            encoding=encoding,
        )
        sold = [takings.currency for takings in export.takings if takings.count]
        sold.sort(key=lambda code: code != (currency or "").upper())
        trades = [Trade.recorded(export, kind, currency=code, mix=changes) for code in sold]
    elif column or answer or encoding or months is not None or day_first is not None:
        raise InputError(
            "--column, --answer, --encoding, --months and --day-first describe a file. Name one."
        )
    elif volume or ticket or business:
        export = None
        options = {"volume": volume, "ticket": ticket, "currency": currency or "USD"}
        trades = [Trade.typical(kind, mix=changes, **options)]
    else:
        raise InputError("Give a file of your sales, or say --volume 20000 --ticket 8.")
    in_person = any(trade.sells_in_person for trade in trades)
    quotes = offered_plans(quote or [], [trade.currency for trade in trades], in_person)
    results = [compare_plans(trade, quotes, current=current, tariff=tariff) for trade in trades]
    curves = [
        {"volume": volume_curve(result), "ticket": ticket_curve(result)}
        if result.has_rivals
        else {}
        for result in results
    ]
    if csv:
        write_whole(csv, comparison_csv(*results))
    if json:
        comparisons = [
            result.to_dict() | {"cheapest_by": {axis: c.to_dict() for axis, c in by_axis.items()}}
            for result, by_axis in zip(results, curves, strict=True)
        ]
        print_json((export.to_dict() if export else {}) | {"comparisons": comparisons})
        return
    if export:
        show(*in_brief.export_lines(export))
    for result, by_axis in zip(results, curves, strict=True):
        console.print(f"\n{result.answer}", style="bold")
        show(*in_brief.comparison_lines(result, by_axis))


def _read(file: Path, **options: Any) -> "Export":
    from ..core.tables.questions import UnaskedError
    from ..core.text import EncodingError
    from ..fees.exports.reading import read_sales
    from ..fees.exports.rows import MissingColumnError

    try:
        return read_sales(file, **options)
    except MissingColumnError as error:
        first, *others = error.problems
        raise InputError(
            f'{first.rstrip(".")}, with --column {error.role}="NAME".', *others
        ) from None
    except UnaskedError as error:
        if "ticket" not in error.keys:
            raise
        raise InputError("lists each sale, so leave --ticket out.", source=file) from None
    except EncodingError as error:
        fix = "Name its encoding with --encoding cp1250, --encoding shift_jis or the like."
        raise InputError(f"{error} {fix}") from None


def _pairs(option: str, typed: list[str] | None) -> dict[str, str]:
    if bad := [pair for pair in typed or [] if "=" not in pair]:
        raise InputError(f'{option} {bad[0]}: write it as a name, "=" and a value.')
    split = str.rsplit if option == "--answer" else str.split  # a file's own words may hold "="
    return {key.strip(): value.strip() for key, value in (split(p, "=", 1) for p in typed or [])}
