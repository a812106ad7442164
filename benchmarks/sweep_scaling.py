"""Wall time of a sweep of eight baseline runs on one worker and on two. Needs two idle cores.

Usage: python benchmarks/sweep_scaling.py [KEY=VALUE]...
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

FOURPARTY = [sys.executable, "-c", "from fourparty.cli.main import main; main()"]
TARGET = 1.7


def seconds(out: Path, seeds: int, workers: int, *settings: str) -> float:
    vary = "seed=" + ",".join(str(seed + 1) for seed in range(seeds))
    options = ["--vary", vary, "--out", str(out), "--workers", str(workers)]
    changes = [f"--set={setting}" for setting in settings]
    began = time.perf_counter()
    subprocess.run([*FOURPARTY, "sweep", *options, *changes], check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Fills Numba's cache, which would otherwise count against whichever went first.
        seconds(folder / "warm-up", 1, 1, "population.cardholders=1000", "duration=1d")
        one, two = (seconds(folder / str(n), 8, n, *sys.argv[1:]) for n in (1, 2))
        same = len({(folder / n / "results.csv").read_bytes() for n in "12"}) == 1
    print(f"One worker:  {one:.1f} s\nTwo workers: {two:.1f} s")
    print(f"Speed-up:    {one / two:.2f} (target {TARGET})")
    print(f"The tables are {'identical' if same else 'DIFFERENT'}.")
    sys.exit(0 if same and one / two >= TARGET else 1)


if __name__ == "__main__":
    main()
