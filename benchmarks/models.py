"""Every model's average precision on the baseline, beside the figure that the manual prints.

    python benchmarks/models.py

Exits with 1 if the table in docs/fraud-models.md is out of date.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from fourparty.sim import review_fraud, run

MANUAL = Path(__file__).parents[1] / "docs" / "fraud-models.md"
TOLERANCE = 0.02  # another scikit-learn or processor moves the last digit


def main() -> int:
    row = r"(?m)^\| `([\w-]+)` \|.*\| (0\.\d\d) \|$"
    printed = dict(re.findall(row, MANUAL.read_text(encoding="utf-8")))
    with TemporaryDirectory() as folder:
        done = run("baseline", Path(folder, "run"), overrides={"fraud.challengers": "all"})
        leaderboard = review_fraud(done).leaderboard

    print(f"{'Model':22} {'AP':>5} {'Manual':>7}")
    stale = []
    for standing in leaderboard:
        measured, claimed = standing.average_precision or 0, printed.get(standing.name)
        print(f"{standing.name:22} {measured:5.2f} {claimed or 'none':>7}")
        if claimed is None or abs(measured - float(claimed)) > TOLERANCE:
            stale.append(standing.name)
    print(f"Out of date: {', '.join(stale)}." if stale else "The manual is up to date.")
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
