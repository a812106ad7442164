"""The scorecard, against the run's own tables."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from fourparty import sim
from fourparty.cli.main import app
from fourparty.sim.economics import economics
from fourparty.sim.validation import references


def test_the_references_are_enough_and_each_has_a_range_and_a_source():
    rows = references().values()
    assert len(rows) >= 30 and sum(not row.fitted for row in rows) >= 8
    assert all(row.bounds[0] < row.bounds[1] and row.source for row in rows)


def test_the_figures_are_what_pandas_makes_of_the_tables(small_run):
    values = {row.measure: row.value for row in sim.validate(small_run).rows}
    payments = small_run.payments
    sales, declines = payments.query("cleared_minor > 0"), payments.query("not approved")
    remote = declines[~declines.card_present & ~declines.response_code.isin(["68", "91", "96"])]
    bills = payments.query("channel == 'recurring' and attempt == 1 and not is_fraud")
    shop = sales.query("category == 'retail' and channel == 'online'")
    theft = sales.query("is_fraud and fraud_type != 'first-party'")
    expected = {
        "debit_sale": sales.cleared_minor[sales.funding != "credit"].mean() / 100,
        "median_sale": sales.cleared_minor.quantile(0.5, "lower") / 100,
        "do_not_honor_share": (remote.response_code == "05").mean(),
        "subscription_failures": 1 - bills.approved.mean(),
        "online_retail_refunds": shop.refunded_minor.sum() / shop.cleared_minor.sum(),
        "remote_theft_share": theft.cleared_minor[~theft.card_present].sum()
        / theft.cleared_minor.sum(),
    }
    assert {name: values[name] for name in expected} == pytest.approx(expected)


def test_the_return_on_balances_is_of_the_costs_that_the_ledger_books(small_run):
    """Funds cost 4% of balances a year, so the ledger gives the balances."""
    lines = small_run.ledger.query("account == 'suppliers'").groupby("reason").amount_minor.sum()
    balances = lines["cost-of-funds"] / 100 / 0.04 * 365 / 7
    rows = economics(small_run).profit_by_score
    implied = sum(float(row.profit) * row.cards / row.return_on_balances for row in rows)
    assert implied == pytest.approx(balances, rel=0.005)
    assert lines["account-cost"] > 0


def test_a_miss_stays_on_the_card_and_is_no_error(small_run):
    done = CliRunner().invoke(app, ["validate", str(small_run.folder), "--json"])
    rows = {row["measure"]: row for row in json.loads(done.stdout)["rows"]}
    assert done.exit_code == 0 and len(rows) == len(references())
    losses = rows["fraud_losses"]  # the run has seven times the usual fraud
    assert losses["value"] > losses["high"] and losses["holds"] is False
    assert {"measure", "value", "low", "high", "source", "fitted", "holds"} <= losses.keys()


def test_a_run_with_no_payments_has_no_verdict_on_them(tmp_path):
    settings = {"duration": "1s", "population.cardholders": 1, "fraud.model": "none"}
    rows = {
        r.measure: r for r in sim.validate(sim.run(out=tmp_path / "r", overrides=settings)).rows
    }
    assert rows["debit_sale"].holds is rows["merchant_fees"].holds is None


def test_a_run_of_the_first_release_is_scored_on_what_it_recorded(tmp_path):
    stored = shutil.copytree(Path(__file__).parents[1] / "format-1" / "run", tmp_path / "run")
    values = {row.measure: row.value for row in sim.validate(stored).rows}
    assert (values["card_turnover"], values["do_not_honor_share"]) == (None, 0)


def test_the_page_and_the_report_show_every_row(small_run, visit):
    expect(visit("/validation").locator("tbody tr")).to_have_count(len(references()))
    report = (small_run.folder / "report.html").read_text(encoding="utf-8")
    assert report.count(">Independent<") == sum(not row.fitted for row in references().values())
