"""Who pays for rewards, as the parts of a page: the economics' tables, with charts beside them."""

from ....core import formats
from ...economics.overview import Economics
from .. import charts, colours, parts
from ..charts import MONEY, Series
from ..elements import Node
from ..tables import signed
from . import economics

_GAIN = MONEY("", spell=signed)


def rewards_parts(result: Economics) -> Node:
    if not result.per_hundred:
        advice = "There are no fees to follow. Run a longer scenario."
        return parts.empty("No sale cleared in this run", advice)
    caveat = economics.yearly_caveat(result)
    return parts.stack(
        parts.answer(economics.follow_the_money(result)),
        _headlines(result),
        _gains(result),
        parts.grid(_fee_chart(result), economics.averages(result)),
        economics.per_hundred(result),
        parts.section(
            "What a card makes for its issuer",
            parts.notice(caveat, tone="warning") if caveat else None,
            _profit_chart(result),
            economics.profit(result.profit_by_programme, "card product"),
            parts.folded(
                "By credit score, and when a card breaks even",
                economics.profit(result.profit_by_score, "credit score"),
                economics.break_even(result),
            ),
        ),
        parts.section(
            "Who pays",
            parts.grid(_income_chart(result), economics.beside_boston_fed(result)),
            economics.by_income(result),
            note=economics.who_pays_method(result),
        ),
    )


def _headlines(result: Economics) -> Node:
    totals, direct = result.totals, result.totals.direct_fees
    to_amex = f"; Amex collects {formats.round_money(direct)} more itself" * bool(direct)
    sampled = economics.sampling(result.sample_one_in)
    figures = [
        ("Card spending", totals.spending, sampled or "less refunds"),
        ("Merchant fees", totals.merchant_fees, "all that merchants pay"),
        ("Interchange", totals.interchange, f"to issuers{to_amex}"),
        ("Rewards", totals.rewards, "cash back, points and miles"),
    ]
    return parts.headlines(*(parts.headline(a, formats.round_money(b), c) for a, b, c in figures))


def _fee_chart(result: Economics) -> Node:
    splits = result.per_hundred.values()
    series = [
        Series("Provider", [s.providers for s in splits], colours.party("acquirer")),
        Series("Processing", [s.processing for s in splits], colours.party("processor")),
        Series("Network", [s.network_fees for s in splits], colours.party("network")),
        Series("Issuer", [s.issuers_keep + s.partners for s in splits], colours.party("issuer")),
        Series("Rewards", [s.rewards for s in splits], colours.party("cardholder")),
    ]
    figure = charts.stacked_bars([*map(formats.words, result.per_hundred)], series, MONEY)
    note = "The issuer's part is what is left after rewards, and before any partner's share."
    if any(split.issuers < split.rewards for split in splits):
        note += " Left of zero, rewards cost it more than it gets."
    return parts.chart("Who ends up with the fee on $100", figure, note)


def _gains(result: Economics) -> Node:
    if not (table := economics.gains(result)).rows:
        return None
    names, immediate, adjusted = zip(*table.rows, strict=True)
    stages = [
        Series("At once", immediate, colours.MUTED),
        Series(economics.ADJUSTED, adjusted, colours.ACCENT),
    ]
    figure = charts.stacked_bars(names, stages, MONEY)
    figure["layout"] |= {"barmode": "group", "bargap": 0.2, "height": 360}
    figure["layout"]["xaxis"]["nticks"] = 3  # more would overlap in half a page
    chart = parts.chart("Who gains and who loses", figure, "Against today's US rules.")
    return parts.grid(chart, table)


def _profit_chart(result: Economics) -> Node:
    rows = result.profit_by_programme
    income = [r.interchange + r.annual_fees for r in rows]
    rewards = [-r.rewards - r.partner_payments for r in rows]
    upkeep = [-r.cost_of_funds - r.account_costs for r in rows]
    series = [
        Series("From merchants, and annual fee", income, colours.GAIN),
        Series("Interest (assumed)", [r.interest for r in rows], colours.CHALLENGED),
        Series("Rewards and partner", rewards, colours.party("cardholder")),
        Series("Losses", [-r.fraud_losses - r.credit_losses for r in rows], colours.LOSS),
        Series("Funds and the account", upkeep, colours.MUTED),
    ]
    figure = charts.stacked_bars([row.name for row in rows], series, MONEY) if rows else None
    title = "Income and costs of one card in a year"
    return parts.chart(title, figure, nothing=economics.NO_CREDIT)


def _income_chart(result: Economics) -> Node:
    bands = result.transfers.by_income
    tones = [colours.GAIN if band.gain >= 0 else colours.LOSS for band in bands]
    figure = charts.bars([band.name for band in bands], [band.gain for band in bands], _GAIN, tones)
    return parts.chart("Yearly gain or loss a person, by income", figure)
