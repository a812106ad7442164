"""Print the speed table of docs/speed.md. Every figure is a ratio taken within this one run.

Usage: speed.py [PART...], with parts from: run scenarios dataset scaling huge commands dashboard.
All of them take about a quarter of an hour, on a Unix system with 3 GB of free disk.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median

import pyarrow.parquet as pq
from pages import FOURPARTY, time_pages
from textbook import payments_per_cpu_second

from fourparty.sim.scenario.files import built_in_scenarios

Rows = Iterator[tuple[str, str, str]]  # the work, its target and what was measured


@dataclass
class Cost:
    cpu: float
    peak_mb: float
    output: bytes

    @property
    def payments(self) -> int:
        return json.loads(self.output)["payments"]


def measure(*command: object) -> Cost:
    """A whole process, with every thread that it starts."""
    words = list(map(str, command))
    process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(usage.ru_utime + usage.ru_stime, peak_mb, output)


@cache
def run(scenario: str = "baseline", *settings: str) -> Cost:
    changes = [word for setting in settings for word in ("--set", setting)]
    out = Path("runs", "-".join([scenario, *settings]).replace("=", "-"))
    return measure(FOURPARTY, "run", scenario, "--out", out, "--json", *changes)


@cache
def yardstick() -> float:
    return median(payments_per_cpu_second() for _ in range(3))


def cpu_a_payment(cost: Cost) -> float:
    return cost.cpu / cost.payments


def whole_runs() -> Rows:
    month, season = run(), run("baseline", "duration=120d")
    rate = (season.payments - month.payments) / (season.cpu - month.cpu) / yardstick()
    yield "`run`: each extra payment, from 30 to 120 days", "2 Y; goal 3 Y", f"{rate:.1f} Y"
    rate = 1 / cpu_a_payment(month) / yardstick()
    yield "`run baseline`, whole process with training", "1 Y", f"{rate:.1f} Y"


def scenarios() -> Rows:
    for name in list(built_in_scenarios())[1:]:
        limit = 4 if name in ("black-friday", "concept-drift") else 2
        yield f"`run {name}`", f"{limit} x baseline", f"{run(name).cpu / run().cpu:.1f} x"


def dataset() -> Rows:
    for options, target in (([], "36 Y"), (["--features"], "12 Y")):
        command = ["fraud", "dataset", "--out", "rows.parquet", "--set", "duration=310d", *options]
        cpu, rows = measure(FOURPARTY, *command).cpu, pq.read_metadata("rows.parquet").num_rows
        Path("rows.parquet").unlink()
        work = f"`{' '.join(['fraud dataset', *options])}`, {rows / 1e6:.1f} million rows"
        yield work, target, f"{rows / cpu / yardstick():.0f} Y"


def scaling() -> Rows:
    base, long = run(), run("baseline", "duration=300d")
    yield "Ten times the days: time", "11 x", f"{long.cpu / base.cpu:.1f} x"
    yield "Ten times the days: peak memory", "1.5 x", f"{long.peak_mb / base.peak_mb:.2f} x"
    ratio = cpu_a_payment(run("baseline", "population.cardholders=100000")) / cpu_a_payment(base)
    yield "Ten times the cardholders: time a payment", "1.5 x", f"{ratio:.2f} x"


def huge() -> Rows:
    cost = run("baseline", "population.cardholders=100000", "duration=102d")
    work = f"{cost.payments / 1e6:.1f} million payments: peak memory"
    yield work, "2 GB", f"{cost.peak_mb / 1000:.2f} GB"


def commands() -> Rows:
    def quickest(*command: object) -> float:
        return min(measure(*command).cpu for _ in range(5))

    pandas = quickest(sys.executable, "-c", "import pandas")
    for command in ("--help", "scenarios check baseline", "fees quote 100 --plan helcim"):
        ratio = quickest(FOURPARTY, *command.split()) / pandas
        yield f"`{command}`", "2 x `import pandas`", f"{ratio:.1f} x"


def dashboard() -> Rows:
    millions = run("baseline", "duration=300d").payments / 1e6
    pages, controls = time_pages(Path("runs", "baseline-duration-300d"))
    slowest, heaviest = (max(pages, key=lambda page: page[n]) for n in (1, 2))
    control = max(controls, key=lambda each: each[1])
    work = f"Dashboard on {millions:.1f} million payments"
    yield f"{work}: slowest page", "2 s", f"{slowest[1]:.1f} s ({slowest[0]})"
    yield f"{work}: slowest control", "300 ms", f"{control[1] * 1000:.0f} ms ({control[0]})"
    yield f"{work}: most data", "1 MB", f"{heaviest[2] / 1e6:.2f} MB ({heaviest[0]})"


PARTS = {"run": whole_runs} | {
    part.__name__: part for part in (scenarios, dataset, scaling, huge, commands, dashboard)
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        run("baseline", "duration=1d")  # fills the cache of compiled code
        print(f"Y = {yardstick():,.0f} payments a CPU-second\n")
        print("| Work | Target | Measured |\n|---|---|---|")
        for part in sys.argv[1:] or PARTS:
            for row in PARTS[part]():
                print(f"| {' | '.join(row)} |", flush=True)
