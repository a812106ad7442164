"""What a comparison or a sweep shows, in sentences that claim no more than its runs support."""

from collections import defaultdict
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
    extent = f"{differ}, and on {'all' if clear == moved else clear} of them by more than noise."
    headlines = [c for key in _HEADLINES if (c := comparison.changes[key]).verdict.is_clear]
    if not headlines:
        return extent
    largest = max(headlines, key=_relative_size)
    a, b = map(largest.measure.unit.spell, (largest.a, largest.b))
    return f"{largest.measure.label} went from {a} to {b}. {extent}"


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
    if not sweep.whole_points:
        return ["No point has all of its runs yet. Give the same command again to finish."]
    sentences = [f"{measure.label}: {_tell_extremes(sweep, measure)}" for measure in sweep.leading]
    sentences += [f"{key} made no difference to any measure." for key in sweep.idle]
    if short := len(sweep.points) - len(sweep.whole_points):
        sentences.append(f"This leaves out {formats.counted(short, 'point')} with runs missing.")
    if sweep.runs == 1 and sweep.moved:
        sentences.append("One run a point cannot tell an effect from noise.")
    return sentences


def _relative_size(change: "Change") -> float:
    return abs(change.estimate.mean or 0) / max(abs(change.a or 0), abs(change.b or 0))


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


def _tell_extremes(sweep: "Sweep", measure: Measure) -> str:
    means = [(sweep.estimate(point, measure).mean, point) for point in sweep.points]
    known = [(mean, point) for mean, point in means if mean is not None]
    if not known:
        return "not defined at any point."
    spell, word, opposite, sign = measure.unit.spell, "lowest", "highest", 1
    if measure.best == "highest":
        word, opposite, sign = opposite, word, -1
    (mean, best), (far, worst) = (end(known, key=lambda k: sign * k[0]) for end in (min, max))
    if mean == far:
        return f"{spell(mean)} at every point{'' if len(known) == len(means) else ' that has it'}."

    # Each other point against the best one, paired seed by seed.
    rivals: defaultdict[Verdict, list[str]] = defaultdict(list)
    for point in (point for _, point in known if point is not best):
        change = Estimate.of_change(sweep.values(best, measure), sweep.values(point, measure))
        rivals[change.verdict].append(_short(point))
    tied, close = rivals[Verdict.UNCHANGED], rivals[Verdict.WITHIN_NOISE]
    if len(tied) + len(close) == len(known) - 1:
        return f"from {spell(mean)} to {spell(far)}, but every point is within noise of the {word}."
    sentences = {
        f"{word} at {best.label} ({spell(mean)}),": True,
        f"{opposite} at {_short(worst)} ({spell(far)}).": True,
        f"Just as {word.removesuffix('est')} at {_some(tied)}.": tied,
        f"Within noise of the {word}: {_some(close)}.": close,
        f"No other point is within noise of the {word}.": sweep.runs > 1 and not tied + close,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _short(point: "Point") -> str:
    return " / ".join(point.settings.values())


def _listed(labels: list[str]) -> str:
    return ", ".join(label[0].lower() + label[1:] for label in labels)


def _some(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return "; ".join(names[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
