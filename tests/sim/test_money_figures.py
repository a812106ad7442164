"""Each figure of money has one definition, in a run of today and in one stored in format 1."""

from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

from fourparty import sim
from fourparty.actors.back_office.disputes import DisputeOutcome
from fourparty.actors.back_office.settings import DisputeSettings
from fourparty.core.columns import Rows
from fourparty.core.units import MONTH
from fourparty.core.vocabulary import Card, Channel
from fourparty.fees import Trade, compare_plans, quote
from fourparty.sim.economics import economics, statements
from fourparty.sim.store.totals.monitoring import (
    CaseTally,
    Standing,
    case_interval,
    dispute_standings,
)

PARTS = ["interchange", "direct_fees", "network_fees", "processing", "providers"]


@pytest.fixture(scope="module", params=["today", "format 1"])
def run(request, small_run):
    stored = Path(__file__).parents[1] / "format-1" / "run"
    return small_run if request.param == "today" else sim.Run(stored)


def test_the_summary_and_economics_agree_on_who_keeps_the_fee(run):
    fees, totals = run.summary["fees"], economics(run).totals
    for name in [*PARTS, "merchant_fees", "rewards"]:
        assert str(getattr(totals, name)) == fees[name], name
    assert sum(Decimal(fees[name]) for name in PARTS) == Decimal(fees["merchant_fees"])


def test_the_shares_are_those_in_the_ledger(run):
    fees, ledger = run.summary["fees"], run.ledger
    providers = ledger.account.str.match("acquirer|facilitator")
    by_amex = (ledger.account == "network:amex") & ledger.reason.isin(
        ["merchant-fee", "dispute-fee"]
    )
    assert int(Decimal(fees["providers"]) * 100) == ledger.amount_minor[providers].sum()
    assert int(Decimal(fees["direct_fees"]) * 100) == ledger.amount_minor[by_amex].sum() > 0


def test_there_is_one_average_rate_of_interchange(run):
    moved = run.table("movements").merge(run.table("cards")[["card_id", "card"]])
    moved = moved[moved.kind.isin(["sale", "refund"]) & ~moved.card.str.contains("amex|debit|prep")]
    by_hand = moved.interchange_micro.sum() / moved.amount_minor.sum() / 10_000
    by_funding, averages = run.summary["fees"]["by_funding"], economics(run).averages
    assert averages["credit_interchange"] == pytest.approx(by_hand)
    for kind in ("credit", "debit"):
        assert by_funding[kind]["interchange_rate"] == pytest.approx(
            averages[f"{kind}_interchange"]
        )
    for name in ("interchange", "rewards"):
        parts = sum(float(kind[name]) for kind in by_funding.values())
        assert parts == pytest.approx(float(run.summary["fees"][name]), abs=0.5)


def test_a_statement_and_a_quote_do_not_call_amexs_own_fee_a_markup(run):
    paid = run.payments[run.payments.direct & (run.payments.cleared_minor > 0)]
    merchant = int(paid.merchant_id.iloc[0])
    months = statements(run, merchant).months
    direct = paid.merchant_fee_minor[paid.merchant_id == merchant].sum()
    assert sum(month.direct_fees for month in months) * 100 == int(direct)
    assert all(
        m.interchange + m.direct_fees + m.network_fees + m.markup == m.total.fees for m in months
    )
    assert quote(100, "merchant-account", card="amex").shares == {"amex": Decimal("2.99")}


@pytest.mark.parametrize("plan", ["merchant-account", "square"])
def test_the_explorer_splits_a_fee_as_a_quote_does(plan):
    mix = {"amex": "100%", "refunds": 0, "online": 0, "keyed": 0, "foreign": 0, "declines": 0}
    trade = Trade.typical(volume=100_000, ticket=100, mix=mix)
    cost = next(cost for cost in compare_plans(trade).costs if cost.plan.name == plan)
    shares = quote(100, plan, card="amex", category=trade.category, volume=100_000).shares
    issuers = shares.get("amex") or shares["issuer"]
    # The explorer's sales vary in size around $100, and Amex's wholesale rate goes by size.
    assert float(cost.interchange) == pytest.approx(1_000 * float(issuers), rel=0.1)


def test_fraud_losses_are_the_fraud_that_cleared(run):
    losses, payments = run.summary["fraud"]["losses"], run.payments
    assert (
        int(Decimal(losses["total"]) * 100) == payments.cleared_minor[payments.is_fraud].sum() > 0
    )
    borne = [Decimal(losses[party]) for party in ("merchants", "issuers", "cardholders")]
    assert sum(borne) == Decimal(losses["total"])


def test_only_remote_visa_sales_are_monitored(run):
    sales = run.payments[run.payments.cleared_minor > 0]
    sales = sales[sales.card.str.startswith("visa") & ~sales.card_present]
    reports = (sales.is_fraud & (sales.dispute != "none")).sum()
    chargebacks = sales.dispute.isin(["accepted", "lost", "won"]).sum()
    judged = dispute_standings(run)
    assert (judged.sales.sum(), judged.cases.sum()) == (len(sales), reports + chargebacks)
    over = (judged.standing == Standing.OVER).sum()
    assert run.summary["disputes"]["merchants_over_threshold"] == over


@pytest.mark.parametrize(
    ("thefts", "sales", "sampled_share", "card", "channel", "standing"),
    [
        (40, 1_000, 0.01, "visa-signature", "online", "over"),
        (40, 1_000, 0.01, "mastercard-core", "online", "under"),
        (40, 1_000, 0.01, "visa-signature", "chip", "under"),
        (40, 1_000, 0.5, "visa-signature", "online", "under"),  # 8%, but 160 a month
        (40, 20_000, 0.01, "visa-signature", "online", "under"),  # 8,000 a month, but 0.4%
        (2, 208, 0.001, "visa-signature", "online", "too-few-cases"),  # 1.92% and 4,000
        (7, 500, 0.001, "visa-signature", "online", "too-few-cases"),  # 14 apart would be over
        (750, 100_000, 1.0, "visa-signature", "keyed", "over"),  # a whole month needs no interval
        (749, 50_000, 1.0, "visa-signature", "keyed", "under"),
    ],
)
def test_a_verdict_needs_enough_cases(thefts, sales, sampled_share, card, channel, standing):
    tally, stolen, each = CaseTally(1), np.arange(sales) < thefts, np.ones(sales, int)
    attempts = Rows(
        channel=each * Channel.parse(channel),
        cleared_minor=each,
        reported=np.where(stolen, 0, np.inf),
        dispute=stolen * DisputeOutcome.ACCEPTED,
    )
    tally.add(0 * each, each * Card.parse(card), attempts)
    judged = tally.standings(np.array([sampled_share]), MONTH, DisputeSettings())
    assert judged.standing[0] == Standing.parse(standing)


@pytest.mark.parametrize(("singles", "doubles"), [(0, 1), (0, 6), (3, 3), (20, 2), (50, 200)])
def test_the_interval_of_cases_covers_their_mean(singles, doubles):
    once, twice = np.random.default_rng(1).poisson([singles, doubles], (20_000, 2)).T
    low, high = case_interval(once + 2 * twice, once + 4 * twice)
    mean = singles + 2 * doubles
    assert ((low <= mean) & (mean <= high)).mean() >= 0.94
