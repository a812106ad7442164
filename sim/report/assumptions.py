"""What a run rests on: its seed, its rates and their dates, and its settings."""

from collections.abc import Iterator
from typing import Any

from ...fees.rate_files import rate_book
from ..results import SCENARIO, Run
from . import formats, parts
from .elements import Node, element
from .overview import model_label
from .timeline import seconds_of

MOST_SETTINGS = 60
CAVEATS = [
    "Everything here is simulated. People, purchases and fraud are drawn from the seed, and"
    " another seed gives somewhat different figures, above all for fraud.",
    "The cardholders are a sample of each merchant's customers. Monthly fees are shared out to"
    " match, and amounts are the sample's alone.",
    "Capacities, service times and how people react to a decline are assumed, not measured.",
    "When traffic ends, the clock runs on until every hold, payout and dispute is closed.",
]


def scope(run: Run) -> str:
    """Who, when and which seed, in one line."""
    summary = run.summary
    start, end = seconds_of(summary["start"]), seconds_of(summary["end"])
    return (
        f"{formats.counted(summary['cardholders'], 'cardholder')}"
        f" · {formats.duration(end - start)} from {formats.date(start)} · seed {summary['seed']}"
    )


def basis(run: Run) -> Node:
    summary, fees = run.summary, run.summary["fees"]
    dates = [
        (f"{formats.words(kind)} as of", formats.date(seconds_of(day)))
        for kind, day in fees["rate_dates"].items()
    ]
    facts = [
        ("Seed", str(summary["seed"])),
        ("Fraud model", model_label(summary["fraud"]["model"])),
        ("Fee regulation", rate_book(run.scenario.fees.rates).regulation(fees["regulation"]).label),
        *dates,
        ("Made with", f"fourparty {summary['fourparty_version']}"),
    ]
    return parts.card(
        "What this run rests on", parts.facts(facts), element(".note", parts.sentences(CAVEATS))
    )


def settings(run: Run) -> Node:
    identity = {"name", "description", "seed"}
    changed = run.scenario.model_dump(mode="json", exclude_defaults=True, exclude=identity)
    lines = [f"{key} = {value}" for key, value in _flatten(changed)]
    if (hidden := len(lines) - MOST_SETTINGS) > 0:
        lines[MOST_SETTINGS:] = [f"and {formats.count(hidden)} more"]
    text = (run.folder / SCENARIO).read_text(encoding="utf-8")
    return parts.card(
        "Settings that differ from the baseline",
        element("pre", "\n".join(lines)) if lines else element("p", "None."),
        note="The scenario file holds every setting, and runs again to the same result.",
        action=parts.download("Scenario file", SCENARIO, text),
    )


def _flatten(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flatten(inner, f"{key}.{name}" if key else name)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for number, inner in enumerate(value, 1):
            yield from _flatten(inner, f"{key}[{number}]")
    else:
        yield key, str(value).lower() if isinstance(value, bool) else value
