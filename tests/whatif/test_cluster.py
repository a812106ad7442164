"""A real Dask scheduler and workers, on loopback only and with Dask's web pages off."""

import json
import socket
import subprocess
import sys
from importlib.metadata import version
from unittest import mock

import pytest

from fourparty import sim
from fourparty.core.errors import InputError
from fourparty.sim.scenario.files import scenario_data
from fourparty.sim.whatif import workers

pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
RATES = '[[plans]]\nname = "mine"\nkind = "flat"\nprice = "2%"\n'


@pytest.fixture
def cluster(tmp_path_factory, wait_until):
    """The scheduler's address and two workers, each process in an empty folder of its own."""
    processes, note = [], tmp_path_factory.mktemp("cluster") / "scheduler.json"

    def start(role, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *LOOPBACK]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        processes.append(subprocess.Popen(command, cwd=tmp_path_factory.mktemp(role), **quiet))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", str(note))
        wait_until(lambda: note.exists() and note.read_bytes().endswith(b"}"))
        address = json.loads(note.read_bytes())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        from distributed import Client

        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=180)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_table_of_one_process(cluster, folder):
    address, (victim, _) = cluster
    rates = folder / "rates.toml"
    rates.write_text(RATES, encoding="utf-8")
    options = {"runs": 4, "overrides": ["fees.files=rates.toml", "fees.plan=mine"]}
    vary = ["fraud.rate=1%,5%"]
    alone = sim.sweep("tiny", vary, "alone", workers=1, **options)

    def make_trouble(doing, done):
        rates.unlink(missing_ok=True)  # before the first run goes out: workers cannot read it
        if done >= 0.25:
            victim.kill()

    shared = sim.sweep("tiny", vary, "shared", scheduler=address, progress=make_trouble, **options)
    assert victim.wait() != 0
    assert (shared.problems, len(shared.rows)) == ([], 8)
    assert (shared.folder / "results.csv").read_bytes() == (
        alone.folder / "results.csv"
    ).read_bytes()


def test_workers_replay_a_log_that_they_cannot_read(cluster, folder):
    log = folder / "log.csv"
    log.write_text("time,amount,approved\n2026-03-02 10:00,100,1\n2026-03-03 10:00,50,0\n", "utf-8")
    scenario = sim.load_scenario(overrides={"traffic.file": "log.csv", "lifecycle.refunds": 0})
    tasks = {"only": scenario_data(scenario)}
    logs, results = [workers.logged(scenario.traffic)], []
    with mock.patch.object(workers, "logged", lambda _: logs[0]):
        log.unlink()
        workers.Workers(scheduler=cluster[0]).run(tasks, results.append)
    assert [(each.problem, each.summary["approval_rate"]) for each in results] == [("", 0.5)]


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(InputError, match=f'no Dask scheduler answers at "{address}"'):
            sim.sweep("tiny", ["fraud.rate=1%"], "out", scheduler=address)


def test_a_worker_of_another_version_refuses_the_run():
    outcome = workers.attempt("key", {}, "fourparty 99.0")
    assert outcome.summary is None
    assert outcome.problem.startswith(f"Its worker has fourparty {version('fourparty')}, numpy ")
    assert outcome.problem.endswith("Install fourparty 99.0 there.")
