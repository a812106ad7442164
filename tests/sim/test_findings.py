"""What the terminal, the pages and the report say of a run, against the run's own tables."""

import html
import re
import shutil
from pathlib import Path

import pytest

from fourparty import sim
from fourparty.cli.output import console, show
from fourparty.sim.report import write_report
from fourparty.sim.report.run import findings
from fourparty.sim.report.run.summary import summary_table
from fourparty.sim.store.activity import main_actor

QUICK = {"population.cardholders": 300, "duration": "1d", "fraud.model": "none"}
NOON = {"start": "12h", "duration": "3h", "down": True}
RUNS = {
    "calm": {"lifecycle.voids": "10%", "population.uses_3ds": "100%"},
    "outage": {"incidents": [{"actor": "backup-processor", **NOON}, {"actor": "issuer-2", **NOON}]},
    "all down": {"incidents": [{"actor": "gateway", "duration": "2d", "down": True}]},
    "slow": {"processor.service": "100s", "gateway.failover": False},
    "one merchant": {"population.merchants": 1, "fraud.rate": 0, "fraud.model": "rules"},
    "silent": {"duration": "1s", "population.cardholders": 1},
    "untrained": {"fraud.model": "naive-bayes", "fraud.warm_up": 0, "fraud.rate": "5%"},
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("findings")
    return {name: sim.run("baseline", folder / name, overrides=QUICK | RUNS[name]) for name in RUNS}


def report_text(run):
    page = (run.folder / "report.html").read_text(encoding="utf-8")
    page = re.sub(r"<(script|style)\b.*?</\1>", "", page, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def terminal_text(run):
    with console.capture() as printed:
        show(summary_table(run))
    return " ".join(printed.get().split())


@pytest.mark.parametrize("name", RUNS)
def test_headlines_and_findings_agree_with_the_payments(runs, name):
    run, text = runs[name], report_text(runs[name])
    payments = run.payments
    lost = payments.query("not is_fraud and not approved and not retried")
    failed = payments.response_code.isin(["68", "91", "96"])
    stood_in = (payments.stand_in & payments.approved).sum()
    assert f" on {payments.card_id.nunique()} card" in text
    assert f" at {payments.query('cleared_minor > 0').merchant_id.nunique()} merchant" in text
    assert (f"Merchants lost {len(lost)} genuine sale" in text) == bool(len(lost))
    assert (f"Stand-in approved {stood_in} payment" in text) == bool(stood_in)
    assert ("No attempt met a system failure" in text) == bool(len(payments) and not failed.any())
    assert (run.summary["latency"]["p99_ms"] or 0) <= run.scenario.pos.timeout * 1000
    given_up = lost.response_code.isin(["1A", "3D"]).sum()
    assert (f"In {given_up} of them, the customer gave up" in text) == bool(given_up)
    assert run.summary["voids"] == (payments.fate == "voided").sum()
    assert "–" not in " ".join([terminal_text(run), *findings.findings(run)])


def test_voids_are_not_failures(runs):
    calm = runs["calm"]
    assert calm.summary["voids"] > 10 and calm.summary["failures"]["reversals"] == 0
    assert not re.search("reversal|timed out", " ".join(findings.findings(calm)))


def test_an_outage_leads_with_its_actor_and_time(runs):
    outage, headline = runs["outage"], "Issuer 2 was down for 3 h from 1 Jun 2026, 12:00"
    assert findings.findings(outage)[0].startswith(headline)
    assert main_actor(outage)["actor"] == "Issuer 2"
    assert "Issuer 2: messages turned away" in report_text(outage)
    for text in (report_text(outage), terminal_text(outage)):
        assert headline in text and "no bottleneck" not in text


def test_a_hop_that_outlasts_the_tills_shows(runs):
    slow = runs["slow"]
    assert (slow.payments.response_code == "68").mean() > 0.95
    # The median of a lognormal time with a mean of 100 s and a sigma of 0.4 is 92 s.
    assert slow.summary["hops_ms"]["processor"] == pytest.approx(92_000, rel=0.08)


def test_a_model_that_learned_nothing_shows_no_figures(runs):
    for text in (report_text(runs["untrained"]), terminal_text(runs["untrained"])):
        assert "had nothing to learn from" in text and "sensitivity" not in text.lower()


def test_a_stored_run_is_told_by_todays_definitions(tmp_path):
    run = sim.Run(shutil.copytree(Path(__file__).parents[1] / "format-1" / "run", tmp_path / "run"))
    write_report(run)
    assert (run.summary["voids"], run.summary["failures"]["reversals"]) == (1, 2)
    assert "Issuer 1 was down for 6 h from 2 Jun 2026, 10:00" in report_text(run)
