"""The default model on two outside data sets, beside the best figures published for them.

    python benchmarks/handbook.py HANDBOOK_FILE [CARDSIM_FILE]

The files are not part of this project; docs/evaluate.md says where they come from.
Exits with 1 if a target is missed.
"""

import argparse
import sys
from pathlib import Path

from fourparty.fraud import Evaluation, evaluate

PUBLISHED_WEEK = "2018-07-25"
PUBLISHED_COUNTS = 67_240, 598, 58_264, 385  # rows and frauds, in training and then in the test
OTHER_WEEKS = "2018-05-02", "2018-05-30", "2018-06-27", "2018-08-22", "2018-09-05"
HANDBOOK_TARGET, CARDSIM_TARGET = 0.75, 0.20


def show(name: str, done: Evaluation, note: str = "") -> float:
    (result,) = done.results
    print(
        f"{name:36} {result.average_precision:6.3f} {result.roc_auc:8.3f}"
        f" {result.card_precision_at_100:10.3f}  {note}",
        flush=True,
    )
    return result.average_precision or 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("handbook", type=Path)
    parser.add_argument("cardsim", type=Path, nargs="?")
    files = parser.parse_args()

    print(f"{'Data and first day of training':36} {'AP':>6} {'ROC AUC':>8} {'Cards@100':>10}")
    done = evaluate(files.handbook, PUBLISHED_WEEK)
    counts = done.train.rows, done.train.frauds, done.test.rows, done.test.frauds
    note = f"target {HANDBOOK_TARGET}; published best 0.658"
    met = {
        "the published counts": counts == PUBLISHED_COUNTS,
        "the Handbook's AP": show(f"Handbook {PUBLISHED_WEEK}", done, note) >= HANDBOOK_TARGET,
    }
    for week in OTHER_WEEKS:
        show(f"Handbook {week}", evaluate(files.handbook, week))

    if files.cardsim:
        split = {"train_start": "2023-02-01", "train_days": 56, "test_days": 42}
        done = evaluate(files.cardsim, **split, columns={"distance": ""})
        figure = show("CardSim 2023-02-01", done, f"target {CARDSIM_TARGET}")
        met["CardSim's AP"] = figure >= CARDSIM_TARGET
        show("CardSim 2023-02-01, with distance", evaluate(files.cardsim, **split))

    missed = [target for target, is_met in met.items() if not is_met]
    print(f"Missed: {', '.join(missed)}." if missed else "Every target is met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
