"""The main settings as fields. Each shows one key of the scenario's text, and writes to it."""

import re
from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc

from ....fees.rate_files import rate_book
from ....fraud.settings import Model
from ....sim.scenario.differences import Data
from ....sim.scenario.files import scenario_data
from ....sim.scenario.schema import Scenario
from ... import kit
from ...drafts.editing import value_at

# Each key's label, and a hint at what to type.
MAIN_SETTINGS = {
    "name": ("Name", "What the run is called"),
    "duration": ("Length of the run", "Such as 30d or 6h"),
    "population.cardholders": ("Cardholders", "About 30 payments a month each"),
    "seed": ("Seed", "Same seed, same people"),
    "fraud.rate": ("Fraud rate", "Share of attempts, such as 0.3%"),
    "fraud.model": ("Fraud model", "Scores every attempt"),
    "fees.regulation": ("Fee regulation", "The law on interchange"),
    "rewards.earn_scale": ("Rewards", "100% is today's earn rates"),
    "issuer.servers": ("Servers at each issuer", "Messages handled at once"),
    "network.stand_in.enabled": ("Stand-in", "Approves for a silent issuer"),
}
_HINTS_FOR_A_LOG = {
    "duration": "Shorten it to replay the first part",
    "seed": "Draws what the log does not say",
    "fraud.rate": "Attacks added to the log's rows",
    "fraud.model": "Learns from labels and attacks",
}

Properties = dict[str, Any]


def controls(properties: Mapping[str, Properties]) -> kit.Node:
    def control(key: str, own: Properties) -> kit.Node:
        about: Properties = {"id": {"setting": key}, "label": MAIN_SETTINGS[key][0], **own}
        return dmc.Select(allowDeselect=False, **about) if "data" in own else dmc.TextInput(**about)

    return kit.fields(*(control(key, own) for key, own in properties.items()))


def as_written(key: str, typed: str) -> str | int | bool | None:
    """What a field puts in the text. An empty one takes its key out."""
    typed = typed.strip()
    if key == "name" or not typed:
        return typed or None
    if re.fullmatch(r"[0-9]{1,15}|[0-9]{1,3}(,[0-9]{3}){1,4}", typed) and key != "duration":
        return typed if key in ("fraud.rate", "rewards.earn_scale") else int(typed.replace(",", ""))
    return {"True": True, "False": False}.get(typed, typed)


def properties(
    written: Data | None, scenario: Scenario | None, typed: Mapping[str, str], kept: set[str]
) -> dict[str, Properties]:
    """Of each field, from the text's settings if it can be read and its scenario if it is valid.

    The fields in `kept` stay as `typed`, so that none is respelled under the user's hands.
    """
    data = scenario_data(scenario) if scenario else written
    is_replay = bool(value_at(data, "traffic.file"))
    has_no_sample = is_replay or value_at(data, "population.merchants") == 0
    laws = rate_book(scenario.fees.rates if scenario else ()).regulations.values()
    choices = {
        "fraud.model": {model.slug: model.label for model in Model},
        "fees.regulation": {law.name: law.label for law in laws},
        "network.stand_in.enabled": {"True": "On", "False": "Off"},
    }

    def of(key: str, hint: str) -> Properties:
        value = value_at(data, key)
        is_count = key == "population.cardholders" and isinstance(value, int)
        shown = f"{value:,}" if is_count else "" if value is None else str(value)
        is_emptied = typed.get(key) == "" and value_at(written, key) is None
        stays = key in kept or value is None or (is_emptied and key not in choices)
        own: Properties = {"value": typed.get(key, "") if stays else shown, "placeholder": shown}
        own |= {"disabled": written is None} | ({"description": hint} if not typed else {})
        if written is not None:
            own["description"] = _HINTS_FOR_A_LOG.get(key, hint) if is_replay else hint
            own["display"] = (
                "none" if key == "population.cardholders" and has_no_sample else "block"
            )
        return own | ({"data": kit.options(choices[key])} if key in choices else {})

    return {key: of(key, hint) for key, (_, hint) in MAIN_SETTINGS.items()}
