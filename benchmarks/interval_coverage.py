"""How often the 95% intervals of `compare` and `sweep` cover the truth.

Usage: python benchmarks/interval_coverage.py POOL_FOLDER [tuned | held-out]

Each change is run on many seeds, once, into POOL_FOLDER. The mean of that pool is the truth. Pairs
are then drawn from it with replacement and judged as `compare` would judge them. The allowance for
rare episodes was chosen on the `tuned` changes, and the `held-out` ones were never used for that.
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from fourparty import sim
from fourparty.sim.whatif.estimates import estimate_change, estimate_level
from fourparty.sim.whatif.intervals import Estimate, Verdict
from fourparty.sim.whatif.measures import MEASURES, Measure

PAIRS, RESAMPLES, TARGET = (2, 3, 5, 10, 20), 400, 0.9
FEWEST_JUDGED = 40  # a share of fewer says little, so such a case counts only in the totals
KINDS = ("change", "point")

# For each draw: its verdict, and whether its interval covered the truth.
Outcomes = list[tuple[Verdict, bool]]


@dataclass(frozen=True)
class World:
    first_seed: int
    seeds: int
    settings: dict[str, Any]
    changes: dict[str, dict[str, Any]]


def world(days: int, people: int, shops: int, model: str, **fraud: Any) -> dict[str, Any]:
    return {
        "duration": f"{days}d",
        "population": {"cardholders": people, "merchants": shops},
        "fraud": {"model": model, "warm_up": "20d", "challengers": [], **fraud},
    }


def incident(actor: str, duration: str, **effect: Any) -> dict[str, Any]:
    return {"incidents": [{"actor": actor, "start": "1d 10h", "duration": duration, **effect}]}


WEEK = {
    "caps": {"fees.regulation": "eu-caps"},
    "quicker issuer": {"issuer.service": "106ms"},
    "no model": {"fraud.model": "none"},
    "more fraud": {"fraud.rate": "1%"},
    "fewer retries": {"customers.other_card": "30%"},
    "issuer outage": incident("issuer-1", "2h", down=True),
    "more contests": {"disputes.contested": "90%"},
    "more credit": {"population.credit_share": "70%"},
}
SHORT = {
    "debit cap": {"fees.regulation": "us-debit-proposal"},
    "3-D Secure": {"population.uses_3ds": "100%"},
    "gateway outage": incident("gateway", "20min", down=True),
    "slower processor": {"processor.service": "35ms"},
    "fewer people": {"population.cardholders": 200},
}
LONG = {
    "threshold": {"fraud.threshold": "10%"},
    "harder fraud": {"fraud.difficulty": "70%"},
    "tighter funds": {"population.stretched": "45%"},
}
UNSEEN = {
    "network outage": incident("visa", "1h", down=True),
    "short timeout": {"pos.timeout": "650ms"},
    "more expired cards": {"traffic.expired_card": "6%"},
    "no stolen cards": {"fraud.lost_or_stolen.weight": 0},
    "richer rewards": {"rewards.earn_scale": "130%"},
}
WORLDS = {
    "held-out": [World(3_001, 70, world(5, 400, 150, "none", rate="0.6%"), UNSEEN)],
    "tuned": [
        World(1, 90, world(7, 500, 100, "rules"), WEEK),
        World(1_001, 100, world(3, 300, 60, "none", rate="1%"), SHORT),
        World(2_001, 60, world(21, 800, 200, "rules", rate="0.5%"), LONG),
    ],
}


def pool(folder: Path, world: World, name: str) -> sim.Comparison:
    """A world's changes share one folder, so that its unchanged side is run only once."""
    saved = folder / name
    if not saved.exists():
        made = sim.compare(
            "baseline",
            overrides=world.settings,
            changes=world.changes[name],
            runs=world.seeds,
            seed=world.first_seed,
            out=folder / "runs",
            workers=1,
        )
        saved.mkdir()
        (made.folder / "comparison.json").rename(saved / "comparison.json")
    return sim.Comparison.open(saved)


def resample(pool: sim.Comparison, measure: Measure, kind: str, pairs: int) -> Outcomes:
    """Of the change from A to B, or of B's own mean as a point of a sweep."""
    both = zip(pool.a.runs, pool.b.runs, strict=True)
    rows = [(a, b) for a, b in both if None not in (a[measure.key], b[measure.key])]

    def estimate(chosen: Iterable[int]) -> Estimate:
        a, b = zip(*(rows[n] for n in chosen), strict=True)
        if kind == "point":
            return estimate_level(measure, b)
        return estimate_change(measure, a, b, pool.differences)

    if not rows or (truth := estimate(range(len(rows)))).is_always_zero:
        return []  # too easily covered to count
    draws = np.random.default_rng(pairs).integers(len(rows), size=(RESAMPLES, pairs))
    estimates = map(estimate, draws.tolist())
    return [(e.verdict, e.low is not None and e.low <= truth.mean <= e.high) for e in estimates]


def judged(outcomes: Outcomes) -> list[bool]:
    return [covered for verdict, covered in outcomes if verdict is not Verdict.UNTESTED]


def summarise(cases: list[Outcomes]) -> str:
    every = [outcome for case in cases for outcome in case]
    if not judged(every):
        return f"{'-':>18}"
    shares = [np.mean(judged(case)) for case in cases if len(judged(case)) >= FEWEST_JUDGED]
    worst = f"{min(shares):.0%}" if shares else "-"
    return f"{np.mean(judged(every)):8.1%}{worst:>5}{len(judged(every)) / len(every):5.0%}"


def main(folder: str, which: str = "held-out") -> None:
    pools = {name: pool(Path(folder), w, name) for w in WORLDS[which] for name in w.changes}
    cases = {
        (kind, key, pairs, name): resample(pools[name], MEASURES[key], kind, pairs)
        for kind, key, pairs, name in product(KINDS, MEASURES, PAIRS, pools)
    }
    every = list(product(MEASURES, pools))
    for kind in KINDS:
        print(f"\nA {kind}: coverage where judged, that of the worst case, and the share judged")
        print(f"{'Pairs':20}", *(f"{pairs:18}" for pairs in PAIRS))
        for label, keys in [*((key, [key]) for key in MEASURES), ("All", MEASURES)]:
            columns = ([cases[kind, k, n, name] for k in keys for name in pools] for n in PAIRS)
            print(f"{label:20}", *map(summarise, columns))
        clear = (
            [[o for o in cases[kind, key, n, name] if o[0].is_clear] for key, name in every]
            for n in PAIRS
        )
        print(f"{'Higher or lower only':20}", *map(summarise, clear))

    enough = {case: judged(o) for case, o in cases.items() if len(judged(o)) >= FEWEST_JUDGED}
    short = {case: np.mean(given) for case, given in enough.items() if np.mean(given) < TARGET}
    print(f"\n{len(short)} of {len(enough):,} cases are under {TARGET:.0%}.")
    for case, share in short.items():
        print(f"{share:.0%}", *case)
    sys.exit(1 if short else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
