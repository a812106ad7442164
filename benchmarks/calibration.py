"""Is the baseline's fraud as hard, and its defence as good, as they are meant to be?

    python benchmarks/calibration.py [--seeds 10] [--set KEY=VALUE]...

One month holds a few hundred episodes, so every figure is pooled over several seeds. Each seed is
generated undefended, run with the default model, and run with none. Exits with 1 on a miss.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import average_precision_score, roc_auc_score

from fourparty.sim import Run, load_scenario, run, write_dataset

RAW = ["amount_minor", "hour", "category", "channel"]
IDS = ["payment_id", "card_id", "merchant_id", "device"]
TRAINING_SHARE = 2 / 3


def raw_precision(attempts: pd.DataFrame) -> float:
    """Boosting on four raw columns, trained on the early days of all the seeds together."""
    attempts = attempts.assign(hour=attempts.time.dt.hour)
    early = attempts.time < attempts.time.quantile(TRAINING_SHARE)
    model = HistGradientBoostingClassifier(
        learning_rate=0.05, max_iter=150, max_depth=6, l2_regularization=5, random_state=0
    ).fit(attempts.loc[early, RAW], attempts.is_fraud[early])
    scores = model.predict_proba(attempts.loc[~early, RAW])[:, 1]
    return float(average_precision_score(attempts.is_fraud[~early], scores))


def id_leak(attempts: pd.DataFrame) -> float:
    """How far the most telling id is from a coin's ROC AUC of 0.5, where it has a value."""
    known = {name: attempts[attempts[name] >= 0] for name in IDS}
    return max(abs(roc_auc_score(rows.is_fraud, rows[name]) - 0.5) for name, rows in known.items())


def totals(defended: Run, undefended: Run) -> dict[str, float]:
    fraud, payments = defended.summary["fraud"], defended.payments
    return {
        "stolen": float(fraud["losses"]["third_party"]),
        "stolen_undefended": float(undefended.summary["fraud"]["losses"]["third_party"]),
        "fraud_cleared": payments.cleared_minor[payments.is_fraud].sum(),
        "cleared": payments.cleared_minor.sum(),
        "turned_away": fraud["false_declines"] + fraud["abandoned_challenges"],
        "genuine": (~payments.is_fraud).sum(),
        "live_frauds": undefended.summary["fraud"]["attempts"],
        "live_attempts": undefended.summary["payments"],
    }


def measure(seeds: int, overrides: list[str]) -> list[tuple[str, float, float, float, str]]:
    """Each figure, with the bounds that it should lie in and its format."""
    generated, scored, sums = [], [], []
    with TemporaryDirectory() as folder:
        for seed in range(1, seeds + 1):
            scenario = load_scenario("baseline", seed, overrides)
            dataset = write_dataset(scenario, Path(folder, "a.parquet"))
            generated.append(pd.read_parquet(dataset.path))
            defended = run(scenario, Path(folder, "defended"), overrides={"fraud.challengers": []})
            undefended = run(
                scenario, Path(folder, "undefended"), overrides={"fraud.model": "none"}
            )
            scored.append(defended.payments[["is_fraud", "fraud_score"]].dropna())
            sums.append(totals(defended, undefended))
    attempts, scores = pd.concat(generated, ignore_index=True), pd.concat(scored)
    total, rate = pd.DataFrame(sums).sum(), scenario.fraud.rate
    raw = raw_precision(attempts)
    live = float(average_precision_score(scores.is_fraud, scores.fraud_score))
    tiny = (attempts.amount_minor[attempts.is_fraud] <= 200).mean()
    live_share = total.live_frauds / total.live_attempts
    let_through_bp = 1e4 * total.fraud_cleared / total.cleared
    return [
        ("Fraud among generated attempts", attempts.is_fraud.mean(), 0.8 * rate, 1.2 * rate, ".3%"),
        ("Fraud in a run with no model", live_share, 0.8 * rate, 1.2 * rate, ".3%"),
        ("Fraud attempts of $2 or less", tiny, 0.2, 1, ".1%"),
        ("The most telling id, ROC AUC away from 0.5", id_leak(attempts), 0, 0.05, ".3f"),
        ("Average precision on four raw columns", raw, 0, 0.3, ".3f"),
        ("Average precision of the default model", live, 2 * raw, 0.9, ".3f"),
        ("Third-party losses cut", 1 - total.stolen / total.stolen_undefended, 0.6, 1, ".1%"),
        ("Genuine attempts lost", total.turned_away / total.genuine, 0, 0.005, ".3%"),
        ("Fraud let through, basis points", let_through_bp, 8, 25, ".1f"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    figures = measure(arguments.seeds, arguments.set)
    for name, value, low, high, form in figures:
        verdict = "met" if low <= value <= high else "MISSED"
        print(f"{name:45}{value:9{form}}   {low:{form}} to {high:{form}}   {verdict}")
    sys.exit(not all(low <= value <= high for _, value, low, high, _ in figures))


if __name__ == "__main__":
    main()
