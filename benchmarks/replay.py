"""Replay a log beside a generated run of as many payments: `python benchmarks/replay.py LOG`."""

import sys
import tempfile
from pathlib import Path

from pages import FOURPARTY
from speed import Cost, measure

BASELINE_PAYMENTS_A_DAY = 10_250


def run(folder: str, setting: str) -> Cost:
    return measure(FOURPARTY, "run", "--out", Path(folder, "run"), "--json", "--set", setting)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        replayed = run(folder, f"traffic.file={sys.argv[1]}")
        drawn = run(folder, f"duration={max(1, replayed.payments // BASELINE_PAYMENTS_A_DAY)}d")
    ratio = (replayed.payments / replayed.cpu) / (drawn.payments / drawn.cpu)
    print(f"{replayed.payments:,} payments at {ratio:.2f} times a generated run's speed")
    print(f"Peak memory: {replayed.peak_mb / 1_000:.2f} GB")
