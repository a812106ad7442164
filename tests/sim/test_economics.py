import json
from decimal import Decimal

import numpy as np
import pytest
from typer.testing import CliRunner

from fourparty.cli.main import app
from fourparty.core.errors import InputError
from fourparty.core.vocabulary import Card
from fourparty.fees import Rewards, RewardsSettings
from fourparty.sim import run
from fourparty.sim.economics import Repricer, economics, margins, payment_margins, statements
from fourparty.sim.economics.bonus_caps import CappedBonus
from fourparty.sim.economics.profit import BreakEven, Profit
from fourparty.sim.economics.segments import Segments
from fourparty.sim.economics.transfers import transfers
from fourparty.sim.report.fees.economics import basis, follow_the_money, yearly_caveat

# With no fraud model, fees change nothing else that happens.
WEEK = {"duration": "7d", "population.cardholders": 2_000, "fraud.model": "none"}


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    def make(scenario="baseline", **changes):
        return run(scenario, tmp_path_factory.mktemp("fees") / "run", overrides=WEEK | changes)

    return make


@pytest.fixture(scope="module")
def usual(week):
    return week()


@pytest.fixture(scope="module")
def capped(week):
    return week("interchange-cap")


def near(value, expected, cents=2):
    return abs(Decimal(value) - Decimal(expected)) <= Decimal(cents) / 100


def segments(**columns):
    size = len(next(iter(columns.values())))
    whole = dict.fromkeys(Segments.__dataclass_fields__, [0] * size) | columns
    return Segments(**{name: np.array(values) for name, values in whole.items()})


def test_the_baseline_matches_us_averages(usual):
    averages = economics(usual).averages
    assert 0.58 < averages["regulated_share_of_debit"] < 0.72
    assert 0.0175 < averages["credit_interchange"] < 0.024
    assert 0.0055 < averages["debit_interchange"] < 0.0095
    assert 0.60 < averages["rewards_to_credit_interchange"] < 0.90


def test_nobody_gains_while_nothing_changes(usual):
    result = economics(usual)
    assert not any(result.gains["immediate"].values())
    assert not any(result.gains["adjusted"].values())


def test_issuer_profit_agrees_with_the_ledger(usual):
    issuers = [p["lines"] for name, p in usual.summary["parties"].items() if name != "cardholders"]
    result = economics(usual)
    for rows in (result.profit_by_programme, result.profit_by_score):
        for line, field in [
            ("interest", "interest"),
            ("annual-fee", "annual_fees"),
            ("credit-loss", "credit_losses"),
        ]:
            booked = abs(sum(float(lines.get(line, 0)) for lines in issuers))
            yearly = sum(float(getattr(row, field)) * row.cards for row in rows)
            assert yearly * 7 / 365 == pytest.approx(booked, rel=0.001), line


def test_pricing_again_equals_running_again(usual, capped):
    for again, ran in [
        (economics(usual, "eu-caps"), economics(capped)),
        (economics(capped, "us"), economics(usual)),
    ]:
        # The ledger rounds each day's net between each pair of parties.
        assert near(again.totals.interchange, ran.totals.interchange, cents=50)
        assert again.downgrade_cost == ran.downgrade_cost
        assert again.averages == pytest.approx(ran.averages)
        assert [e.margin for e in again.break_even] == pytest.approx(
            [e.margin for e in ran.break_even]
        )
        # A monthly minimum is not worked out again.
        assert float(again.totals.merchant_fees) == pytest.approx(
            float(ran.totals.merchant_fees), rel=1e-3
        )


def test_a_run_with_no_rewards_can_be_given_them(week, usual):
    none = week(**{"rewards.earn_scale": "0%"})
    assert economics(none).totals.rewards == 0
    doubled = economics(none, earn_scale="200%").totals.rewards
    assert float(doubled) == pytest.approx(2 * float(usual.summary["fees"]["rewards"]), rel=1e-3)


def test_a_sample_keeps_the_totals_and_comes_close_on_a_change(usual):
    sampled = Repricer(usual, sample_size=usual.summary["payments"] // 2)
    assert sampled.one_in > 1
    assert economics(sampled).totals == economics(usual).totals
    estimate, exact = (
        economics(r, "eu-caps").gains["immediate"]["issuers"] for r in (sampled, usual)
    )
    assert float(estimate) == pytest.approx(float(exact), rel=0.03)


def test_interchange_cap_moves_money_from_issuers_and_later_from_cardholders(capped):
    at_once, later = economics(capped).gains.values()
    assert at_once["issuers"] < 0 < at_once["providers"] < at_once["merchants"]
    assert at_once["rewards_cardholders"] == at_once["shoppers"] == 0
    assert later["rewards_cardholders"] < 0 < at_once["merchants"] < later["shoppers"]
    assert float(later["providers"]) == pytest.approx(float(at_once["providers"]) / 2, rel=0.01)
    assert sum(at_once.values()) == sum(later.values()) == 0


def test_rewards_war_is_paid_for_by_issuers_and_by_people_with_no_rewards(week, usual):
    war, peace = economics(week("rewards-war"), adjusted=True), economics(usual)
    gains = war.gains["adjusted"]
    assert max(gains["issuers"], gains["shoppers"]) < 0 < gains["rewards_cardholders"]
    assert near(war.totals.rewards, peace.totals.rewards * Decimal("1.5"), cents=50)
    assert war.transfers.cash_and_debit < peace.transfers.cash_and_debit < 0


def test_amex_arbitrage_helps_small_merchants_and_is_paid_for_by_debit(week):
    result = margins(week("amex-arbitrage"))
    amex = {choice.name: choice for choice in result.amex}
    restaurants = amex["Amex direct, restaurant, in person"]
    assert (restaurants.plan_rate, restaurants.direct_rate) == pytest.approx(
        (0.0275, 0.035), abs=1e-4
    )
    assert restaurants.provider_margin < restaurants.sales / 1000
    assert amex["Amex direct, shop, in person"].saving > 0
    assert amex["Amex direct, large merchant, in person"].saving < 0
    assert max(result.by_card, key=lambda row: row.margin_rate).name == "Regulated debit"


def test_each_payments_margin_is_its_fee_less_its_costs(usual):
    each = payment_margins(usual).set_index("payment_id")
    paid = usual.payments.set_index("payment_id").loc[each.index]
    expected = (
        paid["merchant_fee_minor"] * 10_000 - paid["interchange_micro"] - paid["network_micro"]
    )
    assert len(each) > 1_000
    assert (each["margin_micro"] == expected).all()
    assert near(margins(usual).total.margin, Decimal(int(expected.sum())) / 10**6)
    with pytest.raises(InputError, match="not a flat or tiered plan"):
        margins(usual, "helcim")


def test_a_lower_debit_cap_widens_only_the_margin_on_regulated_debit(usual):
    before, after = margins(usual), margins(usual, regulation="us-debit-proposal")
    debit = before.by_card[0]
    saved = debit.count * Decimal("0.063") + debit.sales / 10_000  # 22c to 15.7c, 0.05% to 0.04%
    assert near(after.total.margin - before.total.margin, saved)
    assert after.by_card[1:] == before.by_card[1:]
    assert sum(row.sales for row in after.by_plan) == after.total.sales


def test_statements_add_up_to_what_the_merchant_was_paid(usual):
    busiest = usual.table("merchants").nlargest(5, "sales")
    for merchant in busiest.itertuples():
        months = statements(usual, merchant.merchant_id).months
        net = (
            merchant.sales_minor
            - merchant.refunds_minor
            - merchant.chargebacks_minor
            - merchant.fees_minor
        )
        assert sum(month.total.net for month in months) * 100 == net
        assert all(sum(line.fees for line in m.lines) == m.total.fees for m in months)
    with pytest.raises(InputError, match="has no merchant 5000"):
        statements(usual, 5_000)


def test_transfers_follow_the_boston_feds_accounting():
    """Two people spend $8,000 by card at 2% and $2,000 in cash at 0.5%, so prices hold 1.7%."""
    cards = segments(
        product=[Card.VISA_SIGNATURE], programme=[1], income_band=[6],
        spending=[8_000.0], merchant_fees=[160.0], rewards=[80.0],
    )  # fmt: skip
    people = np.array([1, 0, 0, 0, 0, 0, 1])
    result = transfers(cards, people, np.ones(2), 1, RewardsSettings())
    poor, rich = result.by_income
    assert (poor.name, poor.gain) == ("Under $20k", 5 - 17)
    assert (rich.name, rich.gain) == ("$150k and over", (5 - 17) + (160 - 136) + 80)
    assert (result.cash_and_debit, result.credit) == (-60, 65)  # on the average $5,000

    absorbed = RewardsSettings.check({"price_pass_through": "0%"})
    assert [band.gain for band in transfers(cards, people, np.ones(2), 1, absorbed).by_income] == [
        0,
        80,
    ]


def test_break_even_and_profit_of_a_co_brand_card():
    miles = next(p for p in Rewards().programmes if p.name == "airline-miles")
    card = segments(
        cards=[1], sales=[10_000.0], spending=[10_000.0], interchange=[230.0], rewards=[200.0],
        partner_shares=[20.0], fraud_losses=[10.0], annual_fees=[99.0], partner_fees=[40.0],
        interest=[300.0], credit_losses=[50.0],
    )  # fmt: skip
    # 230 - 170 after breakage - 20 - 10 leaves 0.3%, to cover 110 + 40 - 99.
    even = BreakEven.of(miles, card, card)
    assert (even.yearly_spending, even.credit_limit) == (17_000, Decimal("2833.33"))
    assert Profit.of("", card, np.array([0.85]), 1).profit == 30 + 99 - 40 + 300 - 50
    card.interchange[0] = 30
    assert BreakEven.of(miles, card, card).yearly_spending is None


def test_a_capped_bonus_breaks_even_on_the_spending_beyond_its_cap():
    five = next(p for p in Rewards().programmes if p.name == "cash-5")
    # Half of spending is on groceries, and half of that is under the cap: 1% + 4% / 4.
    bonus = CappedBonus(share_of_rewards=0.5, under_cap=0.5, capped_at=12_000)
    card = segments(sales=[10_000.0], spending=[10_000.0], interchange=[198.0], rewards=[200.0])
    # A dollar leaves 1.98% - 0.98%, to cover $60 and a bonus of 4% of $6,000 less 2% breakage.
    even = BreakEven.of(five, card, card, bonus)
    assert (even.yearly_spending, even.too_close) == (29_520, False)
    card.interchange[0] = 394  # 1% is left even under the cap
    assert BreakEven.of(five, card, card, bonus).yearly_spending == 6_000


def test_a_margin_within_the_luck_of_fraud_gets_no_verdict():
    two = next(p for p in Rewards().programmes if p.name == "cash-2")
    card = segments(
        sales=[1e6], spending=[1e6], interchange=[21_000.0], rewards=[20_000.0],
        fraud_losses=[1_000.0], fraud_squares=[4 * 250.0**2],
    )  # fmt: skip
    assert BreakEven.of(two, card, card).too_close  # it keeps $200, give or take $980


def test_an_adjusted_figure_is_worded_as_an_assumption(usual):
    repricer = Repricer(usual)
    assert follow_the_money(economics(repricer, "eu-caps")).startswith("Of $100")
    assert "adjust as assumed" in follow_the_money(economics(repricer, "eu-caps", adjusted=True))
    assert "changes nothing" in basis(economics(repricer, adjusted=True))


def test_issuers_bear_the_fraud_that_the_summary_gives_them(usual):
    lost = Repricer(usual).as_run.fraud_losses.sum()
    assert lost == pytest.approx(float(usual.summary["fraud"]["losses"]["issuers"]))


@pytest.mark.parametrize(
    ("arguments", "heading", "key"),
    [
        (["economics", "--regulation", "eu-caps"], "beside the Boston Fed's", "break_even"),
        (["margins", "--plan", "square"], "margin by size of sale", "by_card"),
        (["statement", "7"], "Statement for June 2026", "months"),
    ],
)
def test_the_commands_print_tables_or_json(usual, arguments, heading, key):
    command = ["fees", arguments[0], str(usual.folder), *arguments[1:]]
    assert heading in CliRunner().invoke(app, command, catch_exceptions=False).stdout
    assert json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)[key]


def test_a_run_with_no_sales_has_nothing_to_report(week):
    empty = week(**{"duration": "1s", "population.cardholders": 1})
    result = economics(empty, "eu-caps")
    assert (result.per_hundred, result.break_even, result.transfers.by_income) == ({}, [], [])
    assert result.averages["credit_interchange"] is None
    assert "scaled up from only 1 s" in yearly_caveat(result)
    assert statements(empty, 0).months == []
    with pytest.raises(InputError, match="has no sale"):
        margins(empty)
