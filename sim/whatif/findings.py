"""What a comparison or a sweep shows, in sentences that claim no more than its runs support."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..report import formats
from .intervals import Estimate, Verdict
from .measures import Measure

if TYPE_CHECKING:
    from .comparisons import Change, Comparison
    from .sweeps import Point, Sweep

# The measures that get a sentence. The tables have the rest.
_HEADLINES = [
    *("approval_rate", "failure_rate", "latency_p99_ms", "lost_sales", "merchant_fees"),
    *("interchange", "issuer_profit", "fraud_cost", "fraud_losses", "false_declines"),
]
_WORLD = ("start", "duration", "population", "traffic")
_PRICES = ("fees.regulation", "fees.shifts")
MOST_NAMED = 4


def interval(estimate: Estimate, spell: formats.Format) -> str:
    if estimate.low is None:
        return formats.DASH
    return f"{spell(estimate.low)} to {spell(estimate.high)}"


def seed_range(seeds: list[int]) -> str:
    first, last = min(seeds), max(seeds)
    return f"seed {first}" if first == last else f"seeds {first} to {last}"


def sides(comparison: "Comparison") -> str:
    a, b = comparison.a, comparison.b
    if a.seeds != b.seeds:
        return f"A is {a.name}, {seed_range(a.seeds)}. B is {b.name}, {seed_range(b.seeds)}."
    pairs = formats.counted(comparison.runs, "pair")
    return f"A is {a.name}. B is {b.name}. {pairs} of runs, both sides on {seed_range(a.seeds)}."


def conclusion(comparison: "Comparison") -> str:
    verdicts = [change.verdict for change in comparison.changes.values()]
    moved = len(verdicts) - verdicts.count(Verdict.UNCHANGED)
    if not moved:
        return "A and B came out exactly the same on every measure."
    differ = f"B differs from A on {moved} of {len(verdicts)} measures"
    if comparison.runs == 1:
        return f"{differ}, but a single pair of runs cannot tell an effect from noise."
    clear = sum(verdict.is_clear for verdict in verdicts)
    if not clear:
        return (
            f"No difference between A and B stands out from the noise in {comparison.runs} pairs."
        )
    return f"{differ}, and on {'all' if clear == moved else clear} of them by more than noise."


def comparison_findings(comparison: "Comparison") -> list[str]:
    changes = [comparison.changes[key] for key in _HEADLINES]
    told = [c for c in changes if c.verdict.is_clear or c.verdict is Verdict.UNTESTED]
    sentences = [_tell(change) for change in told]
    if noise := [c.measure.label for c in changes if c.verdict is Verdict.WITHIN_NOISE]:
        sentences.append(f"Within noise, so either side may be the higher: {_listed(noise)}.")
    same = [c.measure.label for c in changes if c.verdict is Verdict.UNCHANGED]
    if 0 < len(same) < len(changes):
        sentences.append(f"Exactly the same on both sides: {_listed(same)}.")
    return sentences


def cautions(comparison: "Comparison") -> list[str]:
    """Whatever could make a reader draw the wrong conclusion."""
    a, b = comparison.a, comparison.b
    keys = [difference.key for difference in comparison.differences]
    conditions = {
        "A run failed its audit, so its figures cannot be trusted.": not comparison.audit_passed,
        "The seeds differ, so A and B are different people making different purchases.": (
            a.seeds != b.seeds
        ),
        "The period, population or traffic differs, so the purchases are not the same, and totals"
        " differ for that reason too.": any(key.startswith(_WORLD) for key in keys),
        f"A was run by fourparty {a.fourparty_version} and B by {b.fourparty_version}.": (
            a.fourparty_version != b.fourparty_version
        ),
        "These are the immediate effects of the new rates, before flat prices and rewards adjust."
        " A run's Rewards page also shows the adjusted ones.": any(
            key.startswith(_PRICES) for key in keys
        ),
    }
    return [sentence for sentence, applies in conditions.items() if applies]


def extent(sweep: "Sweep") -> str:
    seeds = [scenario.seed for point in sweep.points for scenario in point.scenarios]
    return (
        f"{formats.counted(len(sweep.points), 'point')},"
        f" {formats.counted(sweep.runs, 'run')} each, {seed_range(seeds)}."
    )


def spell_point(sweep: "Sweep", point: "Point", measure: Measure) -> str:
    estimate, unit = sweep.estimate(point, measure), measure.unit
    margin = f" ± {unit.spell_size(estimate.margin)}" if estimate.margin else ""
    return unit.spell(estimate.mean) + margin


def sweep_findings(sweep: "Sweep") -> list[str]:
    sentences = [" ".join(_tell_extreme(sweep, measure)) for measure in sweep.leading]
    if sweep.runs == 1 and sweep.moved:
        sentences.append("One run a point cannot tell an effect from noise.")
    return sentences


def _tell(change: "Change") -> str:
    unit, estimate = change.measure.unit, change.estimate
    direction = "higher" if (estimate.mean or 0) > 0 else "lower"
    spread = (
        "" if estimate.low is None else f"; 95% interval {interval(estimate, unit.spell_change)}"
    )
    return (
        f"{change.measure.label}: {unit.spell_size(abs(estimate.mean or 0))} {direction} in B"
        f" ({unit.spell(change.b)} against {unit.spell(change.a)}{spread})."
    )


def _tell_extreme(sweep: "Sweep", measure: Measure) -> Iterator[str]:
    means = [(sweep.estimate(point, measure).mean, point) for point in sweep.points]
    known = [(mean, point) for mean, point in means if mean is not None]
    spell, sizes = measure.unit.spell, {mean for mean, _ in known}
    if not known:
        yield f"{measure.label}: not defined at any point."
    elif len(sizes) == 1:
        where = "every point" if len(known) == len(means) else "every point that has it"
        yield f"{measure.label}: {spell(known[0][0])} at {where}."
    else:
        lowest, highest = (pick(known, key=lambda pair: pair[0]) for pick in (min, max))
        ends = [("lowest", *lowest), ("highest", *highest)]
        (word, mean, best), (other_word, other_mean, other) = (
            ends[::-1] if measure.best == "highest" else ends
        )
        yield f"{measure.label}: {word} at {best.label} ({spell(mean)}),"
        yield f"{other_word} at {_short(other)} ({spell(other_mean)})."
        yield from _tell_rivals(sweep, measure, best, word)


def _tell_rivals(sweep: "Sweep", measure: Measure, best: "Point", word: str) -> Iterator[str]:
    """Each other point against the best one, paired seed by seed."""
    reference = sweep.values(best, measure)
    verdicts = [
        (Estimate.of_change(reference, sweep.values(point, measure)).verdict, _short(point))
        for point in sweep.points
        if point is not best
    ]
    if tied := [name for verdict, name in verdicts if verdict is Verdict.UNCHANGED]:
        yield f"Just as {word.removesuffix('est')} at {_some(tied)}."
    if close := [name for verdict, name in verdicts if verdict is Verdict.WITHIN_NOISE]:
        yield f"Within noise of the {word}: {_some(close)}."
    elif all(verdict.is_clear for verdict, _ in verdicts):
        yield f"No other point is within noise of the {word}."


def _short(point: "Point") -> str:
    return " / ".join(point.settings.values())


def _listed(labels: list[str]) -> str:
    return ", ".join(label[0].lower() + label[1:] for label in labels)


def _some(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return "; ".join(names[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
