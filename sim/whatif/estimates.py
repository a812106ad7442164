"""A measure's estimate over runs, allowing for the rare episode that those runs may have missed.

A stolen card, or a big spender turned away, can move a total more than all else in a run. A few
runs that met no such episode agree closely with each other, and are all wrong.
"""

from collections.abc import Sequence
from typing import Any

from ..scenario.differences import Difference
from .intervals import Estimate
from .measures import COUNT, FEES, PROFITS, Measure, Row

# One large episode (assumed). `benchmarks/interval_coverage.py` tests whether it is enough.
EPISODE_ATTEMPTS = 10
EPISODE_DOLLARS = 5_000
# How much of an episode's amount reaches a measure. The others may bear all of it.
_SHARE_OF_AMOUNT = {
    **dict.fromkeys(["merchant_fees", "interchange", "rewards"], 0.03),
    **dict.fromkeys(["facilitator_profit", "acquirer_profit"], 0.03),
    **dict.fromkeys(["network_fees", "network_profit", "partner_profit"], 0.003),
    **dict.fromkeys(["gateway_profit", "processor_profit"], 0.003),
}
# The count that each rate is a share of.
_OUT_OF = {
    **dict.fromkeys(["approval_rate", "first_approval_rate", "final_approval_rate"], "payments"),
    "failure_rate": "all_attempts",
    "sensitivity": "scored_frauds",
    "precision": "flags",
}
_TIMEOUT_MS = 30_000  # how long a till usually waits
_PEAK_SHARE = 0.01  # of a run's attempts, roughly, in its busiest moment

_PRICES = (
    *("fees.", "rewards."),
    *("settlement.processor_fee", "settlement.gateway_fee", "settlement.sponsor_"),
)
_PRICED = {measure.key for measure in FEES + PROFITS} - {"sales"}


def values_of(measure: Measure, rows: Sequence[Row]) -> list[Any]:
    return [measure.unit.plain(row.get(measure.key)) for row in rows]


def estimate_level(measure: Measure, rows: Sequence[Row]) -> Estimate:
    values = values_of(measure, rows)
    return Estimate() if None in values else Estimate.of(values, _episode(measure, rows))


def estimate_change(
    measure: Measure, a: Sequence[Row], b: Sequence[Row], settings: Sequence[Difference]
) -> Estimate:
    """B less A, where `settings` are those that differ between them."""
    before, after = values_of(measure, a), values_of(measure, b)
    if None in before + after:
        return Estimate(is_always_zero=before == after)
    changes = {second - first for first, second in zip(before, after, strict=True)}
    # A price that reaches only a rare payment, as a dispute's fee does, leaves ties and zeros.
    is_steady = len(changes) > 1 and 0 not in changes
    is_exact = _are_same_payments(a, b, settings) and (
        is_steady or not settings or measure.key not in _PRICED
    )
    if is_exact:
        return Estimate.of_change(before, after)
    estimate = Estimate.of_change(before, after, _episode(measure, [*a, *b]))
    # Of two pairs, those that stand out are too often two that happen to agree.
    return Estimate(estimate.mean) if len(a) == 2 and estimate.verdict.is_clear else estimate


def _are_same_payments(a: Sequence[Row], b: Sequence[Row], settings: Sequence[Difference]) -> bool:
    """True if only prices differ, so that every episode falls on both sides alike."""
    return all(setting.key.startswith(_PRICES) for setting in settings) and all(
        first["seed"] == second["seed"] and first.get("payments") == second.get("payments")
        for first, second in zip(a, b, strict=True)
    )


def _episode(measure: Measure, rows: Sequence[Row]) -> float:
    """How far one episode could move the measure in one of these runs."""
    return max(_episode_in(measure, row) for row in rows)


def _episode_in(measure: Measure, row: Row) -> float:
    match measure.key:
        case "latency_p99_ms" if 0.002 < _unanswered_share(row) < 0.05:
            # The percentile leaps to a timeout once one attempt in a hundred must wait for it.
            # By the rule of three, N runs can all miss a leap that 3 runs in N would make.
            return 3 * max(_TIMEOUT_MS, row["latency_p99_ms"])
        case "latency_p50_ms" | "latency_p99_ms":
            return 1
        case "peak_load":
            return row["peak_load"] * max(0.1, _share_of(_PEAK_SHARE * row["all_attempts"]))
        case "effective_rate":
            fees = EPISODE_DOLLARS * _SHARE_OF_AMOUNT["merchant_fees"]
            return fees / max(float(row["sales"]), EPISODE_DOLLARS)
        case key if key in _OUT_OF:
            return _share_of(row.get(_OUT_OF[key], 0))
        case _ if measure.unit is COUNT:
            return EPISODE_ATTEMPTS
        case key:
            return EPISODE_DOLLARS * _SHARE_OF_AMOUNT.get(key, 1)


def _share_of(attempts: float) -> float:
    return EPISODE_ATTEMPTS / max(attempts, EPISODE_ATTEMPTS)


def _unanswered_share(row: Row) -> float:
    return (row["failure_rate"] or 0) + row["stand_ins"] / max(row["payments"], 1)
