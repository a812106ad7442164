"""What users stored in format version 1 opens whole. Later versions migrate; they never edit it."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fourparty import sim
from fourparty.dashboard.pages import PAGES
from fourparty.sim.economics import economics
from fourparty.sim.lessons import tell
from fourparty.sim.report import write_report
from fourparty.sim.results import TABLES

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
