"""Format 1's summary of traffic."""

from contextlib import suppress

from ...core.errors import InputError
from ..load import hop_medians_ms
from ..results import Run
from ..scenario_files import describe


def upgrade(run: Run) -> None:
    """It timed only the attempts that came back, counted voids among the failures, and kept a
    scenario's description whatever had been changed."""
    summary = run.summary
    summary["hops_ms"] |= hop_medians_ms(summary["actors"])
    # A damaged file is reported by whatever needs it, and does not keep the run from opening.
    with suppress(InputError):
        summary["voids"] = len(run.arrow("payments", ["fate"], [("fate", "==", "voided")]))
        summary["failures"]["reversals"] -= summary["voids"]
    with suppress(InputError):
        summary["description"] = describe(run.scenario)
