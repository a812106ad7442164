"""A run as a whole: the same every time, and whole or absent on disk."""

import errno
import gc
import json
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from fourparty import sim
from fourparty.actors.pos import Pos
from fourparty.core.errors import InputError
from fourparty.sim.lessons.rebooking import ledger_of
from fourparty.sim.store.folder import new_run_folder, replacing
from fourparty.sim.store.tables import TABLES

TINY = {"population.cardholders": 100, "duration": "3d", "fraud.model": "none"}
COMMAND = [sys.executable, "-c", "from fourparty.cli.main import main; main()"]


def assert_same_tables(one, other):
    for table in TABLES:
        assert_frame_equal(one.table(table), other.table(table), check_categorical=False, obj=table)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_saved_scenario_gives_the_same_tables_in_another_process(small_run, tmp_path):
    awkward = {"PYTHONHASHSEED": "7", "OMP_NUM_THREADS": "2", "LC_ALL": "C", "PYTHONUTF8": "0"}
    out = tmp_path / "déjà vu"
    command = [*COMMAND, "run", small_run.folder / "scenario.toml", "--out", out, "--json"]
    printed = subprocess.run(command, env=os.environ | awkward, capture_output=True, check=True)
    assert json.loads(printed.stdout).items() >= small_run.summary.items()
    assert_same_tables(small_run, sim.Run(out))


def test_results_do_not_depend_on_chunk_sizes(small_run, tmp_path, monkeypatch):
    for size in (
        "sim.store.parquet.BATCH_ROWS",
        "sim.store.recorder.BATCH_ROWS",
        "actors.engine.station._BLOCK",
    ):
        monkeypatch.setattr(f"fourparty.{size}", 500)
    monkeypatch.setattr("fourparty.actors.customers.customers._ROWS_AT_ONCE", 7)
    assert_same_tables(small_run, sim.run(small_run.scenario, tmp_path / "run"))


def test_capacity_and_fees_do_not_change_who_sets_out_to_buy_what(tmp_path):
    def intended(name, changes):
        payments = sim.run("baseline", tmp_path / name, overrides=TINY | changes).payments
        first = payments[(payments.attempt == 1) & ~payments.is_fraud]
        return (
            first[["purchase_id", "time", "card_id", "merchant_id", "amount_minor"]]
            .to_numpy()
            .tolist()
        )

    changes = {"issuer.service": "20s", "fees.regulation": "eu-caps", "pos.retries": 3}
    assert intended("a", {}) == intended("b", changes)


def test_the_summary_agrees_with_the_tables(small_run):
    summary, payments = small_run.summary, small_run.payments
    assert (summary["payments"], summary["approved"]) == (len(payments), payments.approved.sum())
    assert summary["money"]["cleared"] == f"{payments.cleared_minor.sum() / 100:.2f}"
    scored = payments[payments.fraud_score.notna()]
    flagged, fraud = scored.response_code.isin(["59", "1A"]), scored.is_fraud
    cells = {
        "tp": flagged & fraud,
        "fp": flagged & ~fraud,
        "fn": ~flagged & fraud,
        "tn": ~flagged & ~fraud,
    }
    assert summary["fraud"]["confusion"] == {name: rows.sum() for name, rows in cells.items()}
    assert summary["latency"]["p50_ms"] == pytest.approx(payments.latency_ms.median(), rel=0.03)
    assert small_run.table("timeline").attempts.sum() == (payments.time < summary["end"]).sum()
    fees_minor = small_run.table("movements").merchant_fee_minor.sum()
    assert summary["fees"]["merchant_fees"] == f"{fees_minor / 100:.2f}"
    assert sum(round(float(party["profit"]) * 100) for party in summary["parties"].values()) == 0


def test_one_payments_own_ledger_has_its_lines_of_the_runs(small_run):
    payment_id = int(small_run.payments.query("refunded_minor > 0").payment_id.iloc[0])
    alone, columns = (
        ledger_of(small_run, payment_id).to_pandas(),
        ["time", "account", "amount_minor"],
    )
    own = [lines[lines.payment_id == payment_id][columns] for lines in (alone, small_run.ledger)]
    assert len(own[0]) == 4
    assert own[0].to_numpy().tolist() == own[1].to_numpy().tolist()
    assert alone.amount_minor.sum() == 0


def test_a_finished_run_leaves_no_actors_in_memory(tmp_path):
    sim.run("baseline", tmp_path / "run", overrides=TINY)
    assert not any(type(thing) is Pos for thing in gc.get_objects())


def test_a_run_with_no_payments_has_every_table(tmp_path):
    run = sim.run("baseline", tmp_path / "run", overrides=TINY | {"duration": "1s"})
    assert (run.summary["payments"], run.summary["approval_rate"]) == (0, None)
    assert run.summary["audit"]["passed"]
    assert all(len(run.table(table).columns) for table in TABLES)


SPELLINGS = {
    "duration": ["1s", "5 min", "2d", "0", "3", "11y"],
    "start": ["2028-02-29 23:59:30", "1 Jan 2000", "3/4/2026", "1900-01-01"],
    "population.cardholders": [1, 30, "0", "1e9"],
    "population.merchants": [1, "2k"],
    "population.issuers": [2, 100],
    "population.credit_share": ["0%", "100%"],
    "traffic.remote_share": ["0%", "100%", "101%"],
    "traffic.payments_a_month": [0.01, 900],
    "fraud.rate": ["0%", "2,5 %", "20%", "100%", 0.5],
    "fraud.model": ["none", "Rules", "os.system"],
    "fees.regulation": ["EU caps", "us-settlement", "mars"],
    "fees.plan": ["stax", "tiered", "merchant-account", "square-original"],
    "pos.timeout": ["1ms", "10min", "0"],
    "pos.queue": [0, -1],
    "issuer.service": ["0", "1h"],
    "network.link": ["0", "1h"],
    "customers.pause": ["0", "1h"],
    "lifecycle.hotel_unused": ["100%"],
    "lifecycle.fuel_spread": ["100%"],
    "lifecycle.tip": ["100%"],
    "lifecycle.refunds": ["100%"],
    "lifecycle.refund_delay": ["0", "1y"],
    "lifecycle.voids": ["100%"],
    "disputes.rate": ["100%"],
    "disputes.decision": ["0"],
    "disputes.filing": ["0"],
    "settlement.cutoff": ["00:00", "11:59pm", "24:00"],
    "settlement.payout_days": [1, 30],
}
CHANGES = st.sampled_from([(key, text) for key, texts in SPELLINGS.items() for text in texts])


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.lists(CHANGES, min_size=1, max_size=6).map(dict))
def test_any_scenario_is_refused_by_key_or_runs_and_passes_the_audit(tmp_path, changes):
    try:
        scenario = sim.load_scenario(overrides=TINY | {"population.cardholders": 20} | changes)
    except InputError as error:
        assert all(any(f": {key}" in problem for key in changes) for problem in error.problems)
    else:
        assert sim.run(scenario, tmp_path / "run").summary["audit"]["passed"]


@pytest.fixture
def earlier(tmp_path):
    return sim.run("baseline", tmp_path / "run", overrides=TINY)


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_a_run_that_stops_keeps_the_earlier_one_and_leaves_nothing(earlier, failure):
    def fail_halfway(doing, done):
        if done > 0.6:
            raise failure

    with pytest.raises(type(failure)):
        sim.run("baseline", earlier.folder, seed=2, overrides=TINY, progress=fail_halfway)
    assert sim.Run(earlier.folder).summary == earlier.summary
    assert names(earlier.folder.parent) == ["run"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT for one process")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_process_loses_nothing_and_the_next_run_tidies_up(earlier, stop):
    command = [*COMMAND, "run", "--out", earlier.folder, "--set", "fraud.model=none"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "Simulating" in line)
        process.send_signal(getattr(signal, stop))
        assert "Traceback" not in process.stderr.read()
    assert sim.Run(earlier.folder).summary == earlier.summary
    sim.run("baseline", earlier.folder, overrides=TINY)
    assert names(earlier.folder.parent) == ["run"]


def test_replacing_a_run_keeps_the_users_own_files(earlier):
    (earlier.folder / "notes.txt").write_text("mine", encoding="utf-8")
    assert sim.run("baseline", earlier.folder, seed=2, overrides=TINY).summary["seed"] == 2
    assert (earlier.folder / "notes.txt").read_text(encoding="utf-8") == "mine"


def test_a_folder_that_is_not_a_run_is_left_alone(tmp_path):
    (tmp_path / "summary.json").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="is not a run"):
        sim.run("baseline", tmp_path, overrides=TINY)
    assert names(tmp_path) == ["summary.json"]


def test_two_runs_never_share_a_folder(tmp_path):
    with replacing(tmp_path / "baseline"):
        with pytest.raises(InputError, match="another run"):
            sim.run("baseline", tmp_path / "baseline", overrides=TINY)
        assert new_run_folder("Baseline", tmp_path).name == "baseline-2"


def test_a_scenarios_name_cannot_steer_its_folder(tmp_path):
    assert new_run_folder("../../etc", tmp_path) == tmp_path / "etc"
