"""The baseline's scorecard over several seeds, and whether the size of the sample moves its fees.

    python benchmarks/realism.py [--seeds 10] [--sizes]

Exits with 1 if the mean of a fitted figure is outside its range, or if the sizes disagree.
"""

import argparse
import sys
from statistics import mean
from tempfile import TemporaryDirectory

from joblib import Parallel, delayed

from fourparty.sim import run, validate
from fourparty.sim.economics import economics
from fourparty.sim.validation import Score, references

# Cardholders and days, for about as many payments in each.
SIZES = {2_000: 90, 20_000: 14, 200_000: 2}
MOST_DISAGREEMENT = 0.0008


def scorecard(seed: int) -> list[float | None]:
    with TemporaryDirectory() as folder:
        result = run("baseline", f"{folder}/run", seed=seed, overrides={"fraud.challengers": []})
        return [row.value for row in validate(result).rows]


def fees(cardholders: int, seed: int) -> tuple[float, float]:
    """Merchant fees as a share of sales, and the share of them that the EU's caps would save."""
    size = {"population.cardholders": cardholders, "duration": f"{SIZES[cardholders]}d"}
    with TemporaryDirectory() as folder:
        result = run(
            "baseline", f"{folder}/run", seed=seed, overrides=size | {"fraud.model": "none"}
        )
        now, capped = (economics(result, law).totals.merchant_fees for law in ("us", "eu-caps"))
        return result.summary["fees"]["effective_rate"], float(1 - capped / now)


def pooled_card(seeds: range) -> bool:
    cards, passed = Parallel(-1)(map(delayed(scorecard), seeds)), True
    for (name, reference), values in zip(
        references().items(), zip(*cards, strict=True), strict=True
    ):
        score, (low, high) = Score(name, mean(values), reference), reference.bounds
        verdict = (
            "holds" if score.holds else "MISSED" if reference.fitted else "an independent miss"
        )
        spread = f"{min(values):.4g} to {max(values):.4g}"
        print(f"{name:30}{score.value:10.4g}  seeds {spread:22} due {low:g} to {high:g}: {verdict}")
        passed &= bool(score.holds) or not reference.fitted
    return passed


def sizes_agree(seeds: range) -> bool:
    rates = []
    for cardholders in SIZES:
        rate, saved = zip(*Parallel(-1)(delayed(fees)(cardholders, s) for s in seeds), strict=True)
        rates.append(mean(rate))
        found = f"fees {mean(rate):.3%} ({min(rate):.3%} to {max(rate):.3%})"
        print(f"{cardholders:7,} cardholders: {found}, caps save {mean(saved):.1%}")
    return max(rates) - min(rates) <= MOST_DISAGREEMENT


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--sizes", action="store_true", help="compare sizes of sample instead")
    arguments = parser.parse_args()
    sys.exit(not (sizes_agree if arguments.sizes else pooled_card)(range(1, arguments.seeds + 1)))
