"""Breakdowns, against pandas on the run's own tables."""

import csv
import json
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from fourparty import sim
from fourparty.cli.main import app
from fourparty.core.errors import InputError
from fourparty.sim.report.breakdown.changes import folded_changes
from fourparty.sim.report.elements import to_html

OLD = Path(__file__).parent.parent / "format-1"
KINDS = ["merchant", "category", "plan", "issuer", "channel"]
TINY = {
    "duration": "3d",
    "population.cardholders": 300,
    "population.merchants": 120,
    "fraud.model": "none",
}
OUTAGE = TINY | {
    "duration": "7d",
    "population.cardholders": 1_000,
    "population.merchants": 15,
    "fraud.rate": "5%",
    "incidents": [{"actor": "issuer-1", "start": "2d", "duration": "4d", "down": True}],
}
CAPS = {"fees.regulation": "eu-caps"}
TIDY = {"lifecycle.captured_late": 0, "lifecycle.no_address_check": 0}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return sim.run("baseline", tmp_path_factory.mktemp("breakdown") / "run", overrides=OUTAGE)


def cents(amount):
    return int(Decimal(amount) * 100)


def payments_of(run):
    payments = run.table("payments").set_index("payment_id")
    payments["merchant"] = payments.merchant_id.map(run.table("merchants")["name"])
    payments["issuer"] = payments.card_id.map(run.table("cards").issuer)
    return payments.astype(dict.fromkeys(KINDS, str))


def fees_by(run, by):
    moved, merchants = run.table("movements"), run.table("merchants")
    merchants["merchant"] = merchants["name"]
    monthly = (
        moved.merchant_id.map(merchants[by].astype(str)) if by in merchants else "monthly-fees"
    )
    group = moved.payment_id.map(payments_of(run)[by]).fillna(monthly)
    return moved.groupby(group).merchant_fee_minor.sum()


def command(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False).stdout


@pytest.mark.parametrize("by", KINDS)
def test_each_group_has_its_own_payments_and_fees(run, by):
    fees, payments = fees_by(run, by), payments_of(run)
    groups = sim.breakdown(run, by).as_json()["groups"]
    assert {group["name"] for group in groups} >= set(fees.index)
    for group in groups:
        own = payments[payments[by] == group["name"]]
        assert group["responses"] == own.response_code.astype(str).value_counts().to_dict()
        assert group["approved"] == own.approved.sum()
        assert cents(group["sales"]) == own.cleared_minor.sum()
        assert cents(group["refunds"]) == own.refunded_minor.sum()
        assert cents(group["fraud_losses"]) == own.cleared_minor[own.is_fraud].sum()
        assert cents(group["merchant_fees"]) == fees.get(group["name"], 0)


@pytest.mark.parametrize("by", KINDS)
@pytest.mark.parametrize("is_old", [False, True])
def test_groups_add_up_to_the_summary(run, by, is_old):
    run = sim.Run(OLD / "run") if is_old else run
    total, summary = pd.DataFrame(sim.breakdown(run, by).rows), run.summary
    for key, expected in {
        "sales": summary["money"]["cleared"],
        "refunds": summary["money"]["refunded"],
        "chargebacks": summary["money"]["charged_back"],
        "merchant_fees": summary["fees"]["merchant_fees"],
        "direct_fees": summary["fees"]["direct_fees"],
        "fraud_losses": summary["fraud"]["losses"]["total"],
        "fraud_on_issuers": summary["fraud"]["losses"]["issuers"],
        "lost_sales": summary["lost_sales"]["amount"],
        "stand_in_amount": summary["failures"]["stand_in_amount"],
    }.items():
        assert total[key].sum() == Decimal(expected), key
    for key in ("interchange", "network_fees", "processing", "providers"):
        assert abs(total[key].sum() - Decimal(summary["fees"][key])) < 1, key


def test_a_merchants_deposits_are_its_payouts_with_debts_carried_forward(run):
    ledger, debts = run.ledger, 0
    for merchant in range(5):
        paid = ledger[ledger.account == f"merchant:{merchant}:bank"]
        days, balance = sim.group_detail(run, "merchant", merchant).deposits, 0
        deposited = {day.day: cents(day.deposited) for day in days if day.deposited}
        assert deposited == dict(zip(paid.time.dt.date, paid.amount_minor, strict=True))
        for day in days:
            balance += day.due
            assert day.deposited == max(balance, 0)
            balance, debts = min(balance, 0), debts + (balance < 0)
    assert debts


def test_stand_in_losses_and_overdrafts_fall_to_the_issuer_that_was_down(run):
    payments = payments_of(run).query("issuer == 'issuer-1' and stand_in and cleared_minor > 0")
    fraud = payments[payments.is_fraud]
    holds = run.table("holds").query("advised and left_minor < 0")
    holds = holds[holds.payment_id.isin(payments.index)]
    detail = sim.group_detail(run, "issuer", "Issuer 1")
    figures = detail.group.figures
    assert cents(figures["stand_in_fraud"]) == fraud.cleared_minor.sum() > 0
    charged_back = fraud.cleared_minor[fraud.dispute.isin(["accepted", "lost"])]
    assert cents(figures["stand_in_fraud_on_merchants"]) == charged_back.sum()
    assert cents(figures["overdrawn"]) == (-holds.left_minor).clip(upper=holds.amount_minor).sum()
    assert figures["overdrafts"] == len(holds) > 0
    assert detail.books == run.summary["parties"]["issuer:1"]


def test_downgrades_cost_what_tidy_merchants_would_save(run, tmp_path):
    tidy = sim.run("baseline", tmp_path / "tidy", overrides=OUTAGE | TIDY).table("payments")
    both = run.payments.merge(tidy, on=["purchase_id", "attempt"], suffixes=("", "_tidy"))
    sold = both.query("cleared_minor > 0 and cleared_minor == cleared_minor_tidy")
    extra = (sold.interchange_micro - sold.interchange_micro_tidy) / 1e6
    figures = sim.breakdown(run, "channel").total.figures
    assert float(figures["downgrade_cost"]) == pytest.approx(extra.sum(), rel=0.02)
    unchecked, late = extra[sold.days_to_clear == 0].sum(), extra[sold.address_checked].sum()
    assert figures["unchecked_cost"] >= round(unchecked, 2) - 0.01 > 0
    assert figures["late_cost"] >= round(late, 2) - 0.01 > 0


def test_a_group_is_found_by_name_or_id_and_a_slip_gets_a_suggestion(run):
    name = run.table("merchants")["name"][3]
    merchants = sim.breakdown(run, "merchant")
    assert merchants.find(name.upper()).merchant_id == merchants.find("3").merchant_id == 3
    with pytest.raises(InputError, match=f'Did you mean "{name}"'):
        merchants.find(name[:-1])
    with pytest.raises(InputError, match='Did you mean "issuer"'):
        sim.breakdown(run, "isuer")
    with pytest.raises(InputError, match="needs --by"):
        command("run", "--only", "fuel")


def test_the_terminal_and_the_report_show_it(run):
    printed = json.loads(command("breakdown", run.folder, "--by", "channel", "--json"))
    assert printed["total"]["sales"] == run.summary["money"]["cleared"]
    words = command("breakdown", run.folder, "--by", "issuer", "--only", "issuer-1")
    for title in ("Profit and loss: Issuer 1", "Insufficient funds", "Deposits by day"):
        assert title in words
    assert "By merchant" in (run.folder / "report.html").read_text(encoding="utf-8")


def test_a_comparison_has_each_groups_mean_change_and_its_range(tmp_path):
    result = sim.compare(
        "baseline", changes=CAPS, overrides=TINY, runs=2, out=tmp_path / "c", workers=1
    )
    changes = []
    for seed in (1, 2):
        a, b = (
            sim.run("baseline", tmp_path / "run", seed=seed, overrides=TINY | more)
            .payments.query("category == 'fuel' and cleared_minor > 0")
            .merchant_fee_minor.sum()
            for more in ({}, CAPS)
        )
        changes.append(int(b - a))
    fuel = sim.Comparison.open(result.folder).breakdown("category").find("Fuel").figure("sale_fees")
    assert [cents(fuel.least), cents(fuel.most)] == sorted(changes)
    assert cents(fuel.change) == pytest.approx(sum(changes) / 2, abs=0.5)
    assert {len(change.pairs) for change in result.breakdown("merchant").groups} == {1}


def test_a_record_keeps_the_largest_merchants_unless_all_are_asked_for(tmp_path):
    for by, rows in (None, 101), ("merchant", 120):
        result = sim.compare(
            "baseline", changes=CAPS, overrides=TINY, by=by, out=tmp_path / "c", workers=1
        )
        groups = result.breakdown("merchant").as_json()["groups"]
        assert len(groups) == rows
        fees = sum(group["figures"]["merchant_fees"]["b"] for group in groups)
        assert fees == result.b.runs[0]["merchant_fees"]


def test_saved_runs_are_read_from_their_folders(run, tmp_path):
    arguments = "--by", "channel", "--only", "online", "--json", "--out", tmp_path / "c"
    online = json.loads(command("compare", run.folder, OLD / "run", *arguments))["breakdown"]
    for side, each in ("a", run), ("b", sim.Run(OLD / "run")):
        approved = each.payments.query("channel == 'online' and response_code == '00'")
        assert online["responses"]["00"][side] == len(approved)


def test_an_old_comparison_says_that_it_has_none():
    old = sim.Comparison.open(OLD / "comparison")
    assert "without a breakdown" in to_html(folded_changes(old))
    with pytest.raises(InputError, match="without a breakdown"):
        old.breakdown("plan")


def test_a_sweep_writes_a_table_by_group_and_runs_again_what_lacks_it(tmp_path):
    for by, reused in (None, 0), ("plan", 0), ("issuer", 2):
        vary = ["fees.regulation=us,eu-caps"]
        result = sim.sweep("baseline", vary, tmp_path / "s", overrides=TINY, by=by, workers=1)
        assert result.study.reused == reused
    with (tmp_path / "s" / "by-issuer.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for whole in result.rows:
        own = [row for row in rows if row["fees.regulation"] == whole["fees.regulation"]]
        assert sum(Decimal(row["merchant_fees"]) for row in own) == whole["merchant_fees"]
        assert "issuer-1" in [row["issuer"] for row in own]
