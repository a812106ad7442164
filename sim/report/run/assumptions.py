"""What a run rests on: its seed, its rates and their dates, and its settings."""

from ....core import formats
from ....fees.rate_files import rate_book
from ....fraud.settings import Model
from ...scenario.differences import Data, differences
from ...scenario.files import SCENARIO, scenario_data
from ...scenario.schema import Scenario
from ...store.run import Run
from ...store.versions import made_with
from .. import parts
from ..elements import Node, element
from .overview import model_label
from .timeline import seconds_of

MOST_SETTINGS = 60
_DRAWN = (
    "Everything here is simulated. People, purchases and fraud are drawn from the seed, and"
    " another seed gives somewhat different figures, above all for fraud."
)
_REPLAYED = (
    "The purchases are the log's. Whatever it does not say, such as each card's tier and which"
    " sales are refunded or disputed, is drawn from the seed. Merchants' names are made up."
)
_SAMPLED = (
    "The cardholders are a sample of each made-up merchant's customers. Monthly fees are shared out"
    " to match, and amounts are the sample's alone."
)
_WHOLE = "All of a named merchant's customers are simulated, so its figures are whole."
_PART_OF_A_CARD = (
    "The run sees only a part of what some cards spend, and gives their issuers that part of each"
    " account's interest, fees and costs."
)
_ALWAYS = [
    "Capacities, service times and how people react to a decline are assumed, not measured.",
    "When traffic ends, the clock runs on until every hold, payout and dispute is closed.",
]


def caveats(scenario: Data) -> list[str]:
    if scenario["traffic"].get("file"):
        return [_REPLAYED, _PART_OF_A_CARD, *_ALWAYS]
    made_up, named = scenario["population"].get("merchants") != 0, bool(scenario.get("merchants"))
    return [_DRAWN, *[_SAMPLED] * made_up, *[_WHOLE, _PART_OF_A_CARD] * named, *_ALWAYS]


def scope(run: Run) -> str:
    """Who, when and which seed, in one line."""
    summary = run.summary
    start, end = seconds_of(summary["start"]), seconds_of(summary["end"])
    who, log = formats.counted(summary["cardholders"], "cardholder"), summary["log"]
    who = f"a replay of {log['file']}" if log else who
    when = f"{formats.duration(end - start)} from {formats.date(start)}"
    return f"{who} · {when} · seed {summary['seed']}"


def basis(run: Run) -> Node:
    summary = run.summary
    facts = [
        ("Seed", str(summary["seed"])),
        ("Fraud model", model_label(summary["fraud"]["model"])),
        ("Fee regulation", regulation_label(run)),
        *rate_date_facts(summary["fees"]["rate_dates"]),
        ("Made with", made_with(summary)),
    ]
    notes = element(".note", parts.sentences(caveats(scenario_data(run.scenario))))
    return parts.card("What this run rests on", parts.facts(facts), notes)


def settings(run: Run) -> Node:
    text = (run.folder / SCENARIO).read_text(encoding="utf-8")
    needs = f"fourparty {run.summary['fourparty_version']} and the same libraries"
    if run.summary["fraud"]["model"] not in Model.slugs():
        needs = f"your own model, {needs}"
    if run.summary["log"]:
        needs = f"the same log, {needs}"
    return parts.card(
        "Settings that differ from the baseline",
        changed_settings(scenario_data(run.scenario)),
        note=f"The scenario file holds every setting. It gives this result again with {needs}.",
        action=parts.download("Scenario file", SCENARIO, text),
    )


def changed_settings(scenario: Data) -> Node:
    changed = differences(scenario_data(Scenario()), scenario)
    lines = [f"{key} = {'[]' if value is None else value}" for key, _, value in changed]
    if (hidden := len(lines) - MOST_SETTINGS) > 0:
        lines[MOST_SETTINGS:] = [f"and {formats.count(hidden)} more"]
    return element("pre", "\n".join(lines)) if lines else element("p", "None.")


def regulation_label(run: Run) -> str:
    return rate_book(run.scenario.fees.rates).regulation(run.summary["fees"]["regulation"]).label


def rate_date_facts(dates: dict[str, str]) -> list[tuple[str, str]]:
    return [
        (f"{formats.words(kind)} as of", formats.date(seconds_of(dates[kind]))) for kind in dates
    ]
