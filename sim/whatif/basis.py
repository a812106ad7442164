"""What a comparison or a sweep rests on, for the end of its report."""

from collections.abc import Sequence

from ..report import formats, parts
from ..report.assumptions import CAVEATS
from ..report.elements import Node, element
from ..report.timeline import seconds_of
from ..results import SCENARIO
from ..scenario import Scenario
from ..scenario_files import Data, scenario_data
from .differences import differences
from .findings import seed_range
from .measures import Row

MOST_SETTINGS = 60
METHOD = (
    "Intervals are 95% intervals by Student's t, over seeds. They cover the luck of the draw, not"
    " errors in the assumptions. A difference is within noise when its interval includes zero."
    " About one difference in twenty that is only noise will still stand out."
)


def assumptions() -> Node:
    return parts.card("Method and assumptions", parts.sentences([METHOD, *CAVEATS]))


def provenance(
    title: str, scenario: Data, rows: Sequence[Row], rate_dates: dict[str, str], version: str
) -> Node:
    """One scenario's size, seeds, rate dates, audit and settings."""
    import tomlkit

    failed = sum(not row["audit_passed"] for row in rows)
    audit = f"{failed} of {len(rows)} failed" if failed else "Passed by every run"
    facts = [
        ("Cardholders", formats.count(scenario["population"]["cardholders"])),
        ("Period", f"{scenario['duration']} from {formats.date(seconds_of(scenario['start']))}"),
        ("Drawn from", seed_range([row["seed"] for row in rows])),
        ("Audit", parts.badge(audit, "bad" if failed else "good")),
        *(
            (f"{formats.words(kind)} as of", formats.date(seconds_of(day)))
            for kind, day in rate_dates.items()
        ),
        ("Made with", f"fourparty {version}"),
    ]
    file = parts.download("Scenario file", SCENARIO, tomlkit.dumps(scenario))
    return parts.card(title, parts.facts(facts), _unusual_settings(scenario), action=file)


def _unusual_settings(scenario: Data) -> Node:
    changed = differences(scenario_data(Scenario()), scenario)
    lines = [f"{key} = {value}" for key, _, value in changed if value is not None]
    if (hidden := len(lines) - MOST_SETTINGS) > 0:
        lines[MOST_SETTINGS:] = [f"and {formats.count(hidden)} more"]
    if not lines:
        return element("p.note", "Every setting is the baseline's.")
    return parts.folded("Settings that differ from the baseline", element("pre", "\n".join(lines)))
