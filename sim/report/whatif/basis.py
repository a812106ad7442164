"""What a comparison or a sweep rests on, for the end of its report."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from ....core import formats
from ....core.units import parse_duration
from ...scenario.differences import Data
from ...scenario.files import SCENARIO
from ...whatif.measures import FEES, FRAUD, PAYMENTS, PROFITS, Measure, Row
from .. import parts
from ..elements import Node
from ..run.assumptions import caveats, changed_settings, rate_date_facts
from ..run.timeline import seconds_of
from .findings import seed_range

METHOD = (
    "Intervals are 95% intervals by Student's t over seeds, widened for a rare large episode that"
    " these runs may have missed. They cover the luck of the draw, not errors in the assumptions."
    " A difference is within noise when its interval includes zero. Up to one difference in twenty"
    " that is only noise will still stand out."
)


class Group(NamedTuple):
    title: str
    measures: list[Measure]
    note: str


GROUPS = [
    Group(
        "Payments",
        PAYMENTS,
        "A system failure is a timeout or an actor out of service. A stand-in approval is one that"
        " the network gave because the issuer did not answer."
        " Changes in rates are in percentage points (pts).",
    ),
    Group("Fees", FEES, "Interchange is the part of the merchant's fee that goes to the issuer."),
    Group(
        "Each party",
        PROFITS,
        "Money in less money out, so the parties sum to zero. Cardholders' balance counts what"
        " they spent, and merchants' takings are before the cost of their goods.",
    ),
    Group(
        "Fraud",
        FRAUD,
        "A flag is a challenge or a decline by the network's fraud check. The total cost adds to"
        " the losses the assumed costs of each missed fraud, and of each challenge and genuine"
        " customer turned away by that check. Merchants' own 3-D Secure shows in lost sales.",
    ),
]


def assumptions(*scenarios: Data) -> Node:
    each_once = dict.fromkeys(caveat for scenario in scenarios for caveat in caveats(scenario))
    return parts.card("Method and assumptions", parts.sentences([METHOD, *each_once]))


def _who(scenario: Data) -> tuple[str, str]:
    if log := scenario["traffic"].get("file"):
        return "Log", PurePath(log).name
    if scenario["population"].get("merchants") == 0:
        return "Merchants", ", ".join(merchant["name"] for merchant in scenario["merchants"])
    return "Cardholders", formats.count(scenario["population"]["cardholders"])


def provenance(
    title: str, scenario: Data, rows: Sequence[Row], rate_dates: dict[str, str], made_with: str
) -> Node:
    """One scenario's size, seeds, rate dates, audit and settings."""
    import tomlkit

    failed = sum(not row["audit_passed"] for row in rows)
    audit = f"{failed} of {len(rows)} failed" if failed else "Passed by every run"
    length, start = parse_duration(scenario["duration"]), seconds_of(scenario["start"])
    facts = [
        _who(scenario),
        ("Period", f"{formats.duration(length)} from {formats.date(start)}"),
        ("Drawn from", seed_range([row["seed"] for row in rows])),
        ("Audit", parts.badge(audit, "bad" if failed else "good")),
        *rate_date_facts(rate_dates),
        ("Made with", made_with),
    ]
    file = parts.download("Scenario file", SCENARIO, tomlkit.dumps(scenario))
    settings = parts.folded("Settings that differ from the baseline", changed_settings(scenario))
    return parts.card(title, parts.facts(facts), settings, action=file)
