"""What users stored in format version 1 opens whole. Later versions migrate; they never edit it."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from fourparty import sim
from fourparty.cli.main import app
from fourparty.dashboard.pages import PAGES
from fourparty.sim.economics import economics
from fourparty.sim.lessons import tell
from fourparty.sim.report import write_report
from fourparty.sim.report.whatif.comparison import comparison_page
from fourparty.sim.report.whatif.findings import cautions
from fourparty.sim.store.tables import TABLES

STORED = Path(__file__).parent / "format-1"


@pytest.fixture
def run(tmp_path):
    return sim.Run(shutil.copytree(STORED / "run", tmp_path / "runs" / "stored"))


@pytest.mark.parametrize("file", ["typed.toml", "run/scenario.toml"])
def test_a_stored_scenario_means_the_same_and_runs(file, tmp_path):
    scenario = sim.load_scenario(STORED / file)
    assert (scenario.duration, scenario.fraud.rate) == (3 * 86_400, 0.08)
    assert (scenario.incidents[0].start, scenario.incidents[0].down) == (34 * 3_600, True)
    assert sim.run(scenario, tmp_path / "again").summary["audit"]["passed"]


def test_a_stored_run_has_all_its_tables_and_passes_the_audit(run):
    assert all(len(run.table(table)) for table in TABLES)
    assert (len(run.payments), run.payments.cleared_minor.sum()) == (453, 16_269_35)
    assert sim.audit(run).problems == {}


def test_a_stored_run_can_be_analysed_traced_and_reported(run):
    assert sim.review_fraud(run).leaderboard[0].average_precision > 0
    assert economics(run)
    assert any("charge" in step.title.lower() for step in tell(run, 292).steps)
    assert "$16,269" in write_report(run).read_text(encoding="utf-8")


def test_a_stored_run_shows_on_every_page(run, tmp_path, serve, visit):
    server = serve(tmp_path)
    for entry in PAGES:
        expect(visit(entry.path, server).get_by_role("alert")).to_have_count(0)


def test_a_stored_run_opens_though_its_settings_would_now_be_refused(run):
    """The first release ignored a deal after the end, and cut any tip down to 30%."""
    file = run.folder / "scenario.toml"
    text = file.read_text("utf-8").replace('tip = "18%"', 'tip = "100%"')
    file.write_text(text.replace('start = "1h"', 'start = "9d"'), "utf-8")
    for scenario in (sim.Run(run.folder).scenario, sim.load_scenario(run.folder)):
        assert (scenario.lifecycle.tip, scenario.traffic.group_deals) == (0.3, [])


def test_a_stored_run_says_how_its_payments_were_authenticated(run):
    payments = run.payments
    assert list(payments.authentication != "none") == list(payments.authenticated)
    passed = (payments.response_code == "1A") & payments.retried
    stepped_up = payments.authentication == "stepped-up"
    assert set(payments.purchase_id[stepped_up]) == set(payments.purchase_id[passed])


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A working folder with a comparison, a sweep stopped after two of its four runs, and the
    scenario and rate file of both. Their reports, of 5 MB each, are stood in for."""
    shutil.copytree(STORED / "own-rates", tmp_path, dirs_exist_ok=True)
    for name in ("comparison", "sweep"):
        folder = shutil.copytree(STORED / name, tmp_path / name)
        (folder / "report.html").write_text(f"The {name}'s report", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_stored_rate_file_prices_a_sale_as_it_did(stored):
    sale = ["80", "--plan=bank-plus", "--category=restaurant", "--card=visa-signature"]
    done = CliRunner().invoke(app, ["fees", "quote", *sale, "--rates=my-rates.toml", "--json"])
    quote = json.loads(done.stdout)
    # 2.7% of interchange, Visa's 0.14% + $0.0195, and the plan's 0.25% + $0.08.
    assert (quote["interchange"], quote["merchant_fee"]) == ("2.16", "2.57")


def test_a_stored_comparison_opens_with_every_figure_that_it_had(stored):
    before = json.loads((stored / "comparison" / "comparison.json").read_bytes())
    comparison = sim.Comparison.open("comparison")
    after = json.loads(json.dumps(comparison.as_json(), default=str))
    for key, measure in before["measures"].items():
        for figure in ("a", "b", "change"):
            assert after["measures"][key][figure] == pytest.approx(measure[figure]), key
    assert after["settings"] == before["settings"]
    assert after["measures"]["latency_p50_ms"]["low"] is None
    page = comparison_page(comparison)
    assert "Both sides were made with fourparty 0.1.0. This is fourparty" in page
    assert "three_d_secure" not in page.partition("Settings that differ from")[2].split("</pre")[0]


def test_a_half_finished_sweep_is_finished_with_new_runs_only_and_loses_nothing(stored, caplog):
    before, table = contents(stored / "sweep"), (stored / "sweep" / "results.csv").read_bytes()
    for reused in (0, 4):
        sweep = sim.sweep("my-bank.toml", ["fraud.rate=2%,5%"], "sweep", runs=2, workers=1)
        assert (sweep.study.reused, len(sweep.rows)) == (reused, 4)
    assert before <= contents(stored / "sweep")
    assert (stored / "sweep" / "earlier" / "results.csv").read_bytes() == table
    (notice,) = caplog.messages
    assert "made with fourparty 0.1.0" in notice
    assert str(Path("sweep", "earlier")) in notice


def test_a_stored_comparison_that_is_made_again_stays_beside_the_new_one(stored):
    before = contents(stored / "comparison")
    sim.compare("my-bank.toml", changes=["fees.regulation=eu-caps"], out="comparison", workers=1)
    assert before <= contents(stored / "comparison")
    assert sim.Comparison.open("comparison/earlier").runs == 2


def test_a_stored_run_is_not_set_against_a_new_one_as_if_only_a_setting_differed(run, tmp_path):
    result = sim.compare(run, changes=["fees.regulation=eu-caps"], out=tmp_path / "c", workers=1)
    assert result.changes["approval_rate"].verdict == "unchanged"
    assert result.a.made_with == result.b.made_with
    assert "A's saved run was made with fourparty 0.1.0" in " ".join(cautions(result))


def test_a_stored_run_gains_the_columns_that_it_lacks(run):
    payments = run.payments
    assert set(payments) == set(TABLES["payments"].columns)
    assert list(payments.plan) == list(run.table("merchants").plan[payments.merchant_id])
    assert list(payments.programme) == list(run.table("cards").programme[payments.card_id])
    assert list(payments.network) == [card.partition("-")[0] for card in payments.card]
    assert list(payments.processor.notna()) == list(payments.at_processor_ms.notna())
    on_visa = run.table("payments", ["payment_id"], [("network", "==", "visa")])
    assert len(on_visa) == payments.card.str.startswith("visa").sum()
