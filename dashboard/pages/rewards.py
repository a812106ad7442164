"""The Rewards page: from the merchant's fee to the cardholder's points, and who pays for them."""

from functools import lru_cache
from math import ceil
from pathlib import Path

import dash_mantine_components as dmc
from dash import Input, Output, callback

from ...core import formats
from ...core.errors import InputError, suggest
from ...fees.rate_files import rate_book
from ...fees.settings import FeeSettings, RewardsSettings
from ...sim.economics.overview import Economics, economics
from ...sim.economics.repricing import Repricer
from ...sim.report import charts, colours
from ...sim.report.charts import MONEY, Series
from ...sim.report.fees import economics as report
from ...sim.report.tables import signed
from ...sim.store.reader import SUMMARY
from ...sim.store.run import Run
from .. import kit
from ..visit import QUERY, Visit

_NO_SALES = "No sale cleared in this run"
_GAIN = MONEY("", spell=signed)
_STAGES = {"immediate": "At once", "adjusted": "After adjusting"}
_KEYS = ("regulation", "earn", "when")  # in the address
_LABELS = {"regulation": "Regulation", "earn_scale": "Earn rates", "when": "Show the result"}


def layout(visit: Visit) -> kit.Node:
    scenario = visit.run.scenario
    own = scenario.fees.regulation, scenario.rewards.earn_scale_ppm / 10_000, "immediate"
    try:
        regulation, percent, when = _choices(
            visit, *(visit.query.get(*pair) for pair in zip(_KEYS, own, strict=True))
        )
        trouble = None
    except InputError as error:
        (regulation, percent, when), trouble = (
            own,
            kit.error(error.problems, "The run is shown as it was"),
        )
    most = max(200, 100 * ceil(percent / 100))
    slider = dmc.Slider(
        id="rewards-earn",
        value=percent,
        max=most,
        step=5,
        marks=[{"value": v, "label": f"{v}%"} for v in (0, 100, most)],
        thumbLabel="Earn rates",
        mx="sm",
        mt="xs",
        mb="lg",
    )
    laws = {name: law.label for name, law in rate_book(scenario.fees.rates).regulations.items()}
    controls = kit.fields(
        kit.choice("rewards-regulation", _LABELS["regulation"], laws, regulation),
        dmc.InputWrapper(slider, label=_LABELS["earn_scale"]),
        kit.choice("rewards-when", _LABELS["when"], _STAGES, when),
    )
    lead = "Who pays for the points? Change a rule, and the same payments are priced again."
    body = kit.slot("rewards-body", trouble, _body(visit, regulation, percent, when))
    return [visit.header("Rewards", lead), kit.card(None, controls), body]


def _choices(
    visit: Visit, regulation: object, percent: object, when: object
) -> tuple[str, float, str]:
    """Checked, since an address can hold anything."""
    with kit.labelled(_LABELS):
        rates = visit.run.scenario.fees.rates
        fees = FeeSettings.check({"rates": rates, "regulation": regulation})
        rewards = RewardsSettings.check({"earn_scale": f"{str(percent).removesuffix('%')}%"})
        if when not in _STAGES:
            raise InputError(f'when: "{when}" is not known. {suggest(str(when), _STAGES)}')
    return fees.regulation, rewards.earn_scale_ppm / 10_000, str(when)


for _key in _KEYS:
    kit.keep_in_address(f"rewards-{_key}", _key)


@callback(
    Output("rewards-body", "children"),
    Input("rewards-regulation", "value"),
    Input("rewards-earn", "value"),
    Input("rewards-when", "value"),
    QUERY,
    prevent_initial_call=True,
)
@kit.shows_errors
def reprice(regulation: str, percent: float, when: str, search: str) -> kit.Node:
    visit = Visit(search)
    return _body(visit, *_choices(visit, regulation, percent, when))


@lru_cache(maxsize=3)
def _repricer(folder: Path, saved_ns: int) -> Repricer:
    """`saved_ns` tells a run from an earlier one in the same folder."""
    return Repricer(Run(folder))


def _body(visit: Visit, regulation: str, percent: float, when: str) -> kit.Node:
    folder = visit.run.folder
    repricer = _repricer(folder, (folder / SUMMARY).stat().st_mtime_ns)
    result = economics(repricer, regulation, f"{percent}%", when == "adjusted")
    if not result.per_hundred:
        return kit.empty(_NO_SALES, "There are no fees to follow. Run a longer scenario.")
    return kit.stack(
        kit.answer(report.follow_the_money(result)),
        _headlines(result),
        _gains(result),
        kit.grid(_fee_chart(result), report.averages(result)),
        report.per_hundred(result),
        kit.section(
            "What a card makes for its issuer",
            kit.notice(caveat, tone="warning")
            if (caveat := report.yearly_caveat(result))
            else None,
            _profit_chart(result),
            report.profit(result.profit_by_programme, "card product"),
            kit.folded(
                "By credit score, and when a card breaks even",
                report.profit(result.profit_by_score, "credit score"),
                report.break_even(result),
            ),
        ),
        kit.section(
            "Who pays",
            kit.grid(_income_chart(result), report.beside_boston_fed(result)),
            report.by_income(result),
            note=report.who_pays_method(result),
        ),
    )


def _headlines(result: Economics) -> kit.Node:
    totals, direct = result.totals, result.totals.direct_fees
    to_amex = f"; Amex collects {formats.round_money(direct)} more itself" * bool(direct)
    figures = [
        ("Card spending", totals.spending, report.sampling(result.sample_one_in) or "less refunds"),
        ("Merchant fees", totals.merchant_fees, "all that merchants pay"),
        ("Interchange", totals.interchange, f"to issuers{to_amex}"),
        ("Rewards", totals.rewards, "cash back, points and miles"),
    ]
    return kit.headlines(*(kit.headline(a, formats.round_money(b), c) for a, b, c in figures))


def _fee_chart(result: Economics) -> kit.Node:
    splits = result.per_hundred.values()
    parts = [
        Series("Provider", [s.providers for s in splits], colours.party("acquirer")),
        Series("Processing", [s.processing for s in splits], colours.party("processor")),
        Series("Network", [s.network_fees for s in splits], colours.party("network")),
        Series("Issuer", [s.issuers_keep + s.partners for s in splits], colours.party("issuer")),
        Series("Rewards", [s.rewards for s in splits], colours.party("cardholder")),
    ]
    figure = charts.stacked_bars([*map(formats.words, result.per_hundred)], parts, MONEY)
    note = "The issuer's part is what is left after rewards, and before any partner's share."
    if any(split.issuers < split.rewards for split in splits):
        note += " Left of zero, rewards cost it more than it gets."
    return kit.chart("Who ends up with the fee on $100", figure, note)


def _gains(result: Economics) -> kit.Node:
    if not (table := report.gains(result)).rows:
        return None
    names, immediate, adjusted = zip(*table.rows, strict=True)
    stages = [
        Series("At once", immediate, colours.MUTED),
        Series(report.ADJUSTED, adjusted, colours.ACCENT),
    ]
    figure = charts.stacked_bars(names, stages, MONEY)
    figure["layout"] |= {"barmode": "group", "bargap": 0.2, "height": 360}
    figure["layout"]["xaxis"]["nticks"] = 3  # more would overlap in half a page
    return kit.grid(
        kit.chart("Who gains and who loses", figure, "Against today's US rules."), table
    )


def _profit_chart(result: Economics) -> kit.Node:
    rows = result.profit_by_programme
    parts = [
        Series(
            "From merchants, and annual fee",
            [r.interchange + r.annual_fees for r in rows],
            colours.GAIN,
        ),
        Series("Interest (assumed)", [r.interest for r in rows], colours.CHALLENGED),
        Series(
            "Rewards and partner",
            [-r.rewards - r.partner_payments for r in rows],
            colours.party("cardholder"),
        ),
        Series("Losses", [-r.fraud_losses - r.credit_losses for r in rows], colours.LOSS),
    ]
    figure = charts.stacked_bars([row.name for row in rows], parts, MONEY) if rows else None
    return kit.chart("Income and costs of one card in a year", figure, nothing=report.NO_CREDIT)


def _income_chart(result: Economics) -> kit.Node:
    bands = result.transfers.by_income
    tones = [colours.GAIN if band.gain >= 0 else colours.LOSS for band in bands]
    figure = charts.bars([band.name for band in bands], [band.gain for band in bands], _GAIN, tones)
    return kit.chart("Yearly gain or loss a person, by income", figure)
