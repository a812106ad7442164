"""Format 1's comparisons and sweeps."""

from typing import Any

from ..scenario.differences import Data
from ..scenario.files import scenario_data
from ..scenario.schema import Scenario

# The folder of a sweep or a comparison did not say what had made it.
UNMARKED_STUDY = "fourparty 0.1.0"


def upgrade_comparison(saved: dict[str, Any]) -> None:
    """Its figures stay as they were measured, since it kept no tables to measure them again."""
    if saved["format_version"] != 1:
        return
    for side in saved["a"], saved["b"]:
        side["scenario"] = _with_newer_settings(side["scenario"], scenario_data(Scenario()))
        side["coarse"] = ["latency_p50_ms", "latency_p99_ms"]  # in steps of 4%
        for row in side["runs"]:
            # The least that each count can have been, which can only widen an interval.
            flags = row["challenges"] + row["false_declines"]
            frauds = int(flags * (row["precision"] or 0))
            row |= {"all_attempts": row["payments"], "scored_frauds": frauds, "flags": flags}
            row["supplier_profit"] = "0.00"  # issuers had no such costs


def _with_newer_settings(stored: Data, baseline: Data) -> Data:
    """So that a setting which did not yet exist is not shown as one that was changed."""
    tables = {key for key, value in baseline.items() if isinstance(value, dict) and key in stored}
    return baseline | stored | {k: _with_newer_settings(stored[k], baseline[k]) for k in tables}
