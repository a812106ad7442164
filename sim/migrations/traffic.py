"""Format 1's summary of traffic."""

from contextlib import suppress

from ...core.errors import InputError
from ...core.units import WEEK
from ..load import hop_medians_ms
from ..results import Run
from ..scenario import Scenario
from ..scenario_files import describe
from ..traffic_tally import no_longer_than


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
        summary["description"] = describe(_with_usual_holds(run.scenario))
        summary["latency"] |= no_longer_than(1000 * run.scenario.pos.timeout, summary["latency"])


def _with_usual_holds(scenario: Scenario) -> Scenario:
    """A week was then the default for every hold, and so is no change to the scenario."""
    if scenario.issuer.hold_validity != WEEK:
        return scenario
    issuer = scenario.issuer.model_copy(update={"hold_validity": None})
    return scenario.model_copy(update={"issuer": issuer})
