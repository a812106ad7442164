"""What a comparison or a sweep shows, in sentences that claim no more than its runs support."""

from collections import defaultdict
from collections.abc import Sequence

from ....core import formats
from ...store.versions import installed, made_with
from ...whatif.comparisons import Change, Comparison
from ...whatif.intervals import Estimate, Verdict
from ...whatif.measures import Measure, Row
from ...whatif.sweeps import Point, Sweep

# The measures that get a sentence. The tables have the rest.
_HEADLINES = [
    *("approval_rate", "failure_rate", "latency_p99_ms", "lost_sales", "merchant_fees"),
    *("interchange", "issuer_profit", "fraud_cost", "fraud_losses", "false_declines"),
]
# The settings that decide who sets out to buy what. The rest decide what becomes of it.
PURCHASE_SETTINGS = (
    *("start", "duration", "population.cardholders", "population.merchants"),
    "population.credit_share",  # since large purchases go on credit
    *("traffic.payments_a_month", "traffic.remote_share", "traffic.surges", "traffic.group_deals"),
    *("traffic.scale", "traffic.file", "traffic.digest", "traffic.columns", "traffic.answers"),
    *("traffic.day_first", "traffic.time_unit", "merchants"),
)
_MERCHANTS_TERMS = (".plan", ".uses_3ds", ".fraud_pressure")
_PRICES = ("fees.regulation", "fees.shifts")
MOST_NAMED = 4


def interval(estimate: Estimate, spell: formats.Format) -> str:
    if estimate.low is None:
        return formats.DASH
    return f"{spell(estimate.low)} to {spell(estimate.high)}"


def seed_range(seeds: list[int]) -> str:
    first, last = min(seeds), max(seeds)
    return f"seed {first}" if first == last else f"seeds {first} to {last}"


def sides(comparison: Comparison) -> str:
    a, b = comparison.a, comparison.b
    if a.seeds != b.seeds:
        return f"A is {a.name}, {seed_range(a.seeds)}. B is {b.name}, {seed_range(b.seeds)}."
    pairs = formats.counted(comparison.runs, "pair")
    return f"A is {a.name}. B is {b.name}. {pairs} of runs, both sides on {seed_range(a.seeds)}."


def conclusion(comparison: Comparison) -> str:
    verdicts = [change.verdict for change in comparison.changes.values()]
    moved = len(verdicts) - verdicts.count(Verdict.UNCHANGED)
    if not moved:
        return "A and B came out exactly the same on every measure."
    differ = f"B differs from A on {moved} of {len(verdicts)} measures"
    if comparison.runs == 1:
        return f"{differ}, but a single pair of runs cannot tell an effect from noise."
    clear = sum(verdict.is_clear for verdict in verdicts)
    untested = verdicts.count(Verdict.UNTESTED)
    more = f" More pairs are needed for {formats.counted(untested, 'measure')}." * bool(untested)
    if untested == moved:
        return f"{differ}, but more pairs are needed to tell an effect from noise."
    if not clear:
        nothing = "No difference between A and B stands out from the noise"
        return f"{nothing} in {comparison.runs} pairs.{more}"
    share = "all" if clear == moved else clear
    extent = f"{differ}, and on {share} of them by more than noise.{more}"
    headlines = [c for key in _HEADLINES if (c := comparison.changes[key]).verdict.is_clear]
    if not headlines:
        return extent
    largest = max(headlines, key=_relative_size)
    a, b = map(largest.measure.unit.spell, (largest.a, largest.b))
    return f"{largest.measure.label} went from {a} to {b}. {extent}"


def comparison_findings(comparison: Comparison) -> list[str]:
    changes = [comparison.changes[key] for key in _HEADLINES]
    is_single = comparison.runs == 1

    def labels(verdict: Verdict) -> str:
        return _listed([change.measure.label for change in changes if change.verdict is verdict])

    told = [Verdict.UNTESTED] if is_single else [Verdict.HIGHER, Verdict.LOWER]
    sentences = [_tell(change) for change in changes if change.verdict in told]
    if noise := labels(Verdict.WITHIN_NOISE):
        sentences.append(f"Within noise, so either side may be the higher: {noise}.")
    if not is_single and (untested := labels(Verdict.UNTESTED)):
        sentences.append(f"More pairs are needed to judge: {untested}.")
    if sentences and (same := labels(Verdict.UNCHANGED)):
        sentences.append(f"Exactly the same on both sides in these runs: {same}.")
    return sentences


def _moves_purchases(key: str) -> bool:
    return key.startswith(PURCHASE_SETTINGS) and not key.endswith(_MERCHANTS_TERMS)


def cautions(comparison: Comparison) -> list[str]:
    """Whatever could make a reader draw the wrong conclusion."""
    a, b, ours = comparison.a, comparison.b, made_with(installed())
    keys = [difference.key for difference in comparison.differences]
    conditions = {
        "A run failed its audit, so its figures cannot be trusted.": not comparison.audit_passed,
        "The seeds differ, so A and B are different people making different purchases.": (
            a.seeds != b.seeds
        ),
        "The period, population or traffic differs, so the purchases are not the same, and totals"
        " differ for that reason too.": any(map(_moves_purchases, keys)),
        f"A was made with {a.made_with}, and B with {b.made_with}. That alone can change the"
        " results.": a.made_with != b.made_with,
        f"Both sides were made with {a.made_with}. This is {ours}, which may simulate and measure"
        " differently.": a.made_with == b.made_with != ours,
        "Latency was kept too roughly for an interval. Compare again to get one.": (
            a.coarse and comparison.runs > 1
        ),
        "These are the immediate effects of the new rates, before flat prices and rewards adjust."
        " A run's Rewards page also shows the adjusted ones.": any(
            key.startswith(_PRICES) for key in keys
        ),
    }
    sentences = [sentence for sentence, applies in conditions.items() if applies]
    for letter, side in ("A", a), ("B", b):
        if side.remade_from:
            sentences.append(
                f"{letter}'s saved run was made with {side.remade_from}, so its scenario was run"
                " again here. The figures may differ from the saved run's, which is untouched."
            )
        sentences += _untrained(f"In {letter}", side.runs)
    return sentences


def extent(sweep: Sweep) -> str:
    seeds = [scenario.seed for point in sweep.points for scenario in point.scenarios]
    return (
        f"{formats.counted(len(sweep.points), 'point')},"
        f" {formats.counted(sweep.runs, 'run')} each, {seed_range(seeds)}."
    )


def spell_point(sweep: Sweep, point: Point, measure: Measure) -> str:
    estimate, unit = sweep.estimate(point, measure), measure.unit
    if sweep.runs == 1 or estimate.mean is None or estimate.is_always_zero:
        return unit.spell(estimate.mean)
    margin = "?" if estimate.margin is None else unit.spell_size(estimate.margin)
    return f"{unit.spell(estimate.mean)} ± {margin}"


def margins_note(sweep: Sweep) -> str:
    estimates = [sweep.estimate(point, m) for point in sweep.points for m in sweep.leading]
    is_short = any(estimate.verdict is Verdict.UNTESTED for estimate in estimates)
    return "± is the 95% interval of a mean." + " ± ? needs more runs." * is_short


def sweep_findings(sweep: Sweep) -> list[str]:
    if not sweep.whole_points:
        return ["No point has all of its runs yet. Give the same command again to finish."]
    sentences = [f"{measure.label}: {_tell_extremes(sweep, measure)}" for measure in sweep.leading]
    sentences += [f"{key} made no difference to any measure." for key in sweep.idle]
    untrained = [p for p in sweep.points if any(row.get("untrained") for row in sweep.rows_at(p))]
    if untrained:
        where = f"At {_some([point.label for point in untrained])}"
        sentences += _untrained(where, [row for point in untrained for row in sweep.rows_at(point)])
    if short := len(sweep.points) - len(sweep.whole_points):
        sentences.append(f"This leaves out {formats.counted(short, 'point')} with runs missing.")
    if sweep.runs == 1 and sweep.moved:
        sentences.append("One run a point cannot tell an effect from noise.")
    return sentences


def _untrained(where: str, rows: Sequence[Row]) -> list[str]:
    rows_without = [row for row in rows if row.get("untrained")]
    if not rows_without:
        return []
    first, runs = rows_without[0], formats.counted(len(rows), "run")
    return [
        f"{where}, the fraud model had too little to learn from in {len(rows_without):,} of {runs}."
        f" Seed {first['seed']}: {first['untrained']}"
    ]


def _relative_size(change: Change) -> float:
    return abs(change.estimate.mean or 0) / max(abs(change.a or 0), abs(change.b or 0))


def _tell(change: Change) -> str:
    unit, estimate = change.measure.unit, change.estimate
    direction = "higher" if (estimate.mean or 0) > 0 else "lower"
    spread = (
        "" if estimate.low is None else f"; 95% interval {interval(estimate, unit.spell_change)}"
    )
    return (
        f"{change.measure.label}: {unit.spell_size(abs(estimate.mean or 0))} {direction} in B"
        f" ({unit.spell(change.b)} against {unit.spell(change.a)}{spread})."
    )


def _tell_extremes(sweep: Sweep, measure: Measure) -> str:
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
        rivals[sweep.change(best, point, measure).verdict].append(_short(point))
    tied, close = rivals[Verdict.UNCHANGED], rivals[Verdict.WITHIN_NOISE]
    untested = rivals[Verdict.UNTESTED] if sweep.runs > 1 else []
    if len(tied + close + untested) == len(known) - 1:
        doubt = f"every point is within noise of the {word}"
        doubt = "more runs are needed to tell the points apart" if untested else doubt
        return f"from {spell(mean)} to {spell(far)}, but {doubt}."
    sentences = {
        f"{word} at {best.label} ({spell(mean)}),": True,
        f"{opposite} at {_short(worst)} ({spell(far)}).": True,
        f"Just as {word.removesuffix('est')} at {_some(tied)}.": tied,
        f"Within noise of the {word}: {_some(close)}.": close,
        f"More runs are needed to tell the {word} from {_some(untested)}.": untested,
        f"No other point is within noise of the {word}.": (
            sweep.runs > 1 and not tied + close + untested
        ),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _short(point: Point) -> str:
    return " / ".join(point.settings.values())


def _listed(labels: list[str]) -> str:
    return ", ".join(label[0].lower() + label[1:] for label in labels)


def _some(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return "; ".join(names[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
