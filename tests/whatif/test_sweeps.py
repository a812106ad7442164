import json
import os
import signal
import sys
from pathlib import Path

import pytest

from fourparty import sim
from fourparty.core.errors import InputError
from fourparty.sim import simulation
from fourparty.sim.report.whatif import findings
from fourparty.sim.store.versions import installed
from fourparty.sim.whatif.study import open_study

RATES = {"fraud.rate": ["1%", "5%"]}
posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


def sweep(vary=RATES, out="out", **options):
    return sim.sweep("tiny", vary, out, **{"workers": 1, **options})


def saved_runs(out="out"):
    return {path: path.stat().st_mtime_ns for path in Path(out, "sweep-runs").glob("*.json")}


def test_each_row_is_what_the_same_run_gives_alone(read_results):
    rows = read_results(sweep(runs=2).folder)
    alone = sim.run("tiny", seed=2, overrides={"fraud.rate": "5%"}).summary
    assert [(r["fraud.rate"], r["seed"]) for r in rows] == [
        *(("1%", "1"), ("1%", "2"), ("5%", "1"), ("5%", "2"))
    ]
    assert int(rows[3]["payments"]) == alone["payments"]
    assert rows[3]["fraud_losses"] == alone["fraud"]["losses"]["total"]


def test_a_larger_sweep_does_only_what_is_missing():
    sweep()
    before = saved_runs()
    result = sweep({"fraud.rate": ["1%", "3%", "5 %"]}, runs=2)
    assert (result.study.reused, len(result.rows)) == (2, 6)
    assert before.items() <= saved_runs().items()


def test_other_settings_or_another_version_never_mix_in(monkeypatch):
    first = sweep()
    table = (first.folder / "results.csv").read_bytes()
    other = sweep(overrides=["duration=1d"])
    assert other.study.reused == 0
    assert all(a["payments"] > b["payments"] for a, b in zip(first.rows, other.rows, strict=True))
    assert sweep().study.reused == 2
    assert (first.folder / "results.csv").read_bytes() == table
    monkeypatch.setitem(installed()["library_versions"], "scikit-learn", "99.0")
    assert sweep().study.reused == 0


def test_an_edited_rate_file_counts_as_other_settings(folder):
    rates = '[[plans]]\nname = "mine"\nkind = "flat"\nprice = "{}"\n'
    own = ["fees.files=rates.toml", "fees.plan=mine"]
    fees = []
    for price in ("2%", "3%"):
        (folder / "rates.toml").write_text(rates.format(price), encoding="utf-8")
        fees.append(sweep({"fraud.rate": ["1%"]}, overrides=own).rows[0]["effective_rate"])
    assert fees == pytest.approx([0.02, 0.03], abs=0.001)


def test_a_damaged_run_is_made_again():
    rows = sweep().rows
    next(iter(saved_runs())).write_bytes(b'{"summ')
    again = sweep()
    assert (again.study.reused, again.rows) == (1, rows)


def test_one_bad_point_stops_the_sweep_before_any_run(folder):
    with pytest.raises(InputError, match="200%"):
        sweep({"fraud.rate": ["1%", "200%"]})
    assert not (folder / "out").exists()


def test_a_failing_point_stops_no_other_and_is_tried_again(monkeypatch, read_results):
    simulate = simulation.simulate

    def fragile(scenario, *arguments):
        if scenario.fraud.rate == 0.01:
            raise MemoryError("too big")
        return simulate(scenario, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(simulation, "simulate", fragile)
        result = sweep(runs=2)
    assert result.problems[0].startswith("fraud.rate = 1%, seed 1: It ran out of memory. Use")
    assert [row["fraud.rate"] for row in read_results(result.folder)] == ["5%", "5%"]
    assert "2 runs failed" in (result.folder / "report.html").read_text(encoding="utf-8")
    assert "leaves out 1 point" in findings.sweep_findings(result)[-1]
    again = sweep(runs=2)
    assert (again.study.reused, again.problems, len(again.rows)) == (2, [], 4)


@pytest.mark.parametrize("out", ["notes", "notes/results.csv", "."])
def test_a_folder_that_is_not_a_sweep_is_left_alone(out, folder):
    (folder / "notes").mkdir()
    (folder / "notes" / "results.csv").write_text("mine", encoding="utf-8")
    before = sorted(folder.rglob("*"))
    with pytest.raises(InputError, match="is not a sweep"):
        sweep(out=out)
    assert sorted(folder.rglob("*")) == before
    assert (folder / "notes" / "results.csv").read_text(encoding="utf-8") == "mine"


def test_two_sweeps_cannot_share_a_folder_at_once():
    with open_study(Path("out"), "sweep"), pytest.raises(InputError, match="another sweep"):
        sweep()


def test_findings_name_the_best_point_and_its_equals():
    result = sweep({"pos.timeout": ["400ms", "20s", "30s"]}, runs=3, measures=["Failure rate"])
    (sentence,) = findings.sweep_findings(result)
    assert sentence.startswith("System failure rate: lowest at pos.timeout = 20s (0.00%)")
    assert sentence.endswith("Just as low at 30s.")


def test_findings_crown_no_point_that_only_noise_favours():
    result = sweep(runs=2, measures=["approval_rate"])
    for row, rate in zip(result.rows, [0.95, 0.97, 0.97, 0.96], strict=True):
        result.study.rows[row["run"]]["approval_rate"] = rate
    assert findings.sweep_findings(result) == [
        "Approval rate: from 96.50% to 96.00%, but every point is within noise of the highest."
    ]


@posix
def test_ctrl_c_keeps_finished_runs_and_the_same_command_resumes(launch, wait_until, folder):
    command = ["sweep", "tiny", "--vary", "fraud.rate=1%,5%", "--runs", "6", "--out", "é out"]
    first = launch(*command, "--workers", "2")
    wait_until(lambda: saved_runs("é out"))
    os.killpg(first.pid, signal.SIGINT)  # as a terminal does
    errors, kept = first.communicate()[1], saved_runs("é out")
    assert first.returncode == 130
    assert "of 12 runs saved" in errors
    assert "Traceback" not in errors
    assert "Warning" not in errors

    second = json.loads(launch(*command, "--workers", "2", "--json").communicate()[0])
    assert (second["reused"], second["finished"]) == (len(kept), 12)
    alone = sweep(runs=6).folder / "results.csv"
    assert (folder / "é out" / "results.csv").read_bytes() == alone.read_bytes()


def test_a_killed_sweep_leaves_no_worker_and_no_lock(launch, wait_until, monkeypatch, folder):
    monkeypatch.setenv("TMPDIR", str(folder))
    process = launch(
        "sweep", "tiny", "--vary=fraud.rate=1%", "--runs=99", "--out=out", "--workers=2"
    )
    wait_until(saved_runs)
    process.kill()
    process.communicate(timeout=120)  # its workers hold the pipes open for as long as they live
    kept = saved_runs()
    assert len(sweep({"fraud.rate": ["1%"]}, runs=2).rows) == 2
    assert kept.items() <= saved_runs().items()


def test_a_point_that_kills_its_worker_is_singled_out(launch, folder, monkeypatch, read_results):
    """Every process that starts here dies as soon as it is handed seed 2."""
    (folder / "sitecustomize.py").write_text(
        "import os\n"
        "from fourparty.sim import simulation\n"
        "simulate = simulation.simulate\n"
        "simulation.simulate = lambda s, *a: os._exit(9) if s.seed == 2 else simulate(s, *a)",
        encoding="utf-8",
    )
    monkeypatch.setenv("PYTHONPATH", str(folder))
    process = launch("sweep", "tiny", "--vary", "seed=1,2,3", "--out", "out", "--workers", "2")
    errors = process.communicate()[1]
    assert process.returncode == 1
    assert "seed 2: Its worker was killed" in errors
    assert "Traceback" not in errors
    assert [row["seed"] for row in read_results(folder / "out")] == ["1", "3"]


def test_a_key_that_changes_nothing_is_named():
    result = sweep({"fees.regulation": ["us", "eu-caps"], "issuer.queue": [1_000, 2_000]})
    assert result.idle == ["issuer.queue"]
    assert "issuer.queue made no difference to any measure." in findings.sweep_findings(result)
