"""What a comparison or a sweep rests on, for the end of its report."""

from collections.abc import Sequence

from ...core.units import parse_duration
from ..differences import Data
from ..report import formats, parts
from ..report.assumptions import CAVEATS, changed_settings, rate_date_facts
from ..report.elements import Node
from ..report.timeline import seconds_of
from ..results import SCENARIO
from .findings import seed_range
from .measures import Row

METHOD = (
    "Intervals are 95% intervals by Student's t over seeds, widened for a rare large episode that"
    " these runs may have missed. They cover the luck of the draw, not errors in the assumptions."
    " A difference is within noise when its interval includes zero. Up to one difference in twenty"
    " that is only noise will still stand out."
)


def assumptions() -> Node:
    return parts.card("Method and assumptions", parts.sentences([METHOD, *CAVEATS]))


def provenance(
    title: str, scenario: Data, rows: Sequence[Row], rate_dates: dict[str, str], made_with: str
) -> Node:
    """One scenario's size, seeds, rate dates, audit and settings."""
    import tomlkit

    failed = sum(not row["audit_passed"] for row in rows)
    audit = f"{failed} of {len(rows)} failed" if failed else "Passed by every run"
    length, start = parse_duration(scenario["duration"]), seconds_of(scenario["start"])
    facts = [
        ("Cardholders", formats.count(scenario["population"]["cardholders"])),
        ("Period", f"{formats.duration(length)} from {formats.date(start)}"),
        ("Drawn from", seed_range([row["seed"] for row in rows])),
        ("Audit", parts.badge(audit, "bad" if failed else "good")),
        *rate_date_facts(rate_dates),
        ("Made with", made_with),
    ]
    file = parts.download("Scenario file", SCENARIO, tomlkit.dumps(scenario))
    settings = parts.folded("Settings that differ from the baseline", changed_settings(scenario))
    return parts.card(title, parts.facts(facts), settings, action=file)
